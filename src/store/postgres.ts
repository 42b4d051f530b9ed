import { PostgresDialect, type Dialect, type PostgresPool, type PostgresPoolClient } from "kysely";
import type { Pool } from "pg";
import { KnackError } from "../base/errors.ts";
import { throwExplained } from "./failures.ts";

const MOST_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 10_000;

export async function openPool(url: string): Promise<Pool> {
  // Loaded here, since most installations never need it.
  const { Client, Pool, TypeOverrides, types: standard } = await import("pg");
  try {
    new Client(url);
  } catch (error) {
    const remedy = "Percent-encode any #, / or ? in its password, and check the files that it names.";
    throw new KnackError("usage", `KNACK_DATABASE_URL cannot be read. ${remedy}`, { cause: error });
  }
  // As on SQLite, a sequence number or a count is a number. None comes near 2^53.
  const types = new TypeOverrides();
  types.setTypeParser(standard.builtins.INT8, Number);
  const pool = new Pool({
    connectionString: url,
    application_name: "knack",
    max: MOST_CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    types,
  });
  // A broken connection fails its query and is replaced. Unheard, its event would also end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export function postgresDialect(pool: Pool): Dialect {
  const explaining: PostgresPool = {
    options: pool.options,
    async connect() {
      const client = await pool.connect().catch(throwExplained);
      const query = (text: string, values: unknown[]) => client.query(text, values).catch(throwExplained);
      // Kysely asks for more only to stream rows, which the store never does.
      return { query, release: () => client.release() } as unknown as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
  return new PostgresDialect({ pool: explaining });
}
