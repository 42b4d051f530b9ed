import { type FileHandle, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type Kysely,
  PostgresDialect,
  type PostgresPool,
  type PostgresPoolClient,
  type QueryResult,
  sql,
  SqliteDialect,
} from "kysely";
import { LRUCache } from "lru-cache";
import type { Pool } from "pg";
import { codeOf, KnackError } from "../base/errors.ts";
import { explainFailure, throwExplained } from "./failures.ts";
import type Sqlite from "better-sqlite3";

export type Engine = "sqlite" | "postgres";

/** Tables are typed where they are used, through `db.withTables`. */
export type Connection = Kysely<Record<never, never>>;

/** An open database, before it is migrated or unlocked. */
export interface Link {
  db: Connection;
  engine: Engine;
  /** The engine's own handle, for what Kysely cannot do, such as loading an extension. */
  sqlite?: Sqlite.Database;
  pool?: Pool;
}

/** A transaction that no other of the same name overlaps, in any process. On SQLite no two overlap at all. */
export function exclusively<T>({ db, engine }: Link, name: string, work: (db: Connection) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (inside) => {
    if (engine === "postgres") await sql`select pg_advisory_xact_lock(hashtext(${`knack/${name}`}))`.execute(inside);
    return work(inside);
  });
}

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

const LONGEST_LOCK_WAIT_MS = 30_000;

/**
 * Kysely's own driver will not do beside a second process. It waits for a lock by blocking the event loop, and its
 * transactions start as readers, which fail at their first write if anyone else has written meanwhile.
 */
function createDriver(sqlite: Sqlite.Database): Driver {
  const statements = new LRUCache<string, Sqlite.Statement>({ max: 500, memoMethod: (sql) => sqlite.prepare(sql) });

  function run<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const statement = statements.memo(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
    const { changes, lastInsertRowid } = statement.run(parameters);
    return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
  }

  async function executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const deadline = performance.now() + LONGEST_LOCK_WAIT_MS;
    for (;;) {
      try {
        return run(query);
      } catch (error) {
        if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadline) throw explainFailure(error);
      }
      await sleep(1 + Math.random() * 4);
    }
  }

  const connection: DatabaseConnection = {
    executeQuery,
    async *streamQuery(query) {
      yield await executeQuery(query);
    },
  };
  const command = async (sql: string): Promise<void> => void (await executeQuery(CompiledQuery.raw(sql)));
  return {
    init: async () => void sqlite.pragma("busy_timeout = 0"),
    acquireConnection: async () => connection,
    releaseConnection: async () => {},
    beginTransaction: () => command("begin immediate"),
    commitTransaction: () => command("commit"),
    // On a full disk SQLite has rolled back by itself.
    rollbackTransaction: async () => (sqlite.inTransaction ? command("rollback") : undefined),
    destroy: async () => void sqlite.close(),
  };
}

export function sqliteDialect(sqlite: Sqlite.Database): Dialect {
  const dialect = new SqliteDialect({ database: sqlite });
  dialect.createDriver = () => createDriver(sqlite);
  return dialect;
}

interface Flusher {
  flush(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Puts SQLite's log on the disk. SQLite could do so at every commit, but would hold up the event loop each time. This
 * runs beside it, and callers that come together share one sync. The log is in order, so it covers all earlier commits.
 */
export function createFlusher(databasePath: string): Flusher {
  let log: FileHandle | undefined;
  let underWay: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  async function sync(): Promise<void> {
    // A sync that has begun may miss what is committed from now on.
    next = undefined;
    // SQLite keeps no lock on this file, and removes it only when its last connection closes.
    log ??= await open(`${databasePath}-wal`, "r+");
    await log.datasync();
  }

  return {
    flush(): Promise<void> {
      next ??= underWay.then(sync).catch(throwExplained);
      underWay = next.catch(() => {});
      return next;
    },
    async close(): Promise<void> {
      await underWay;
      await log?.close();
    },
  };
}
