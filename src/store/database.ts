import { access, constants, mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Kysely, sql } from "kysely";
import { codeOf, KnackError } from "../base/errors.ts";
import { type Bursts, watchBursts } from "./bursts.ts";
import { type Link, createFlusher, openPool, postgresDialect, sqliteDialect } from "./connection.ts";
import { type Cipher, KEY_FILE, unlock } from "./encryption.ts";
import { explainFailure } from "./failures.ts";
import { migrate, pendingMigrations } from "./migrations.ts";
import Sqlite from "better-sqlite3";

export const DATABASE_FILE = "knack.db";
export const INDEX_FILE = "memory-index.db";

export interface Database extends Link {
  dataDir: string;
  /** Every row carries it, and every query filters on it. */
  workspace: string;
  cipher: Cipher;
  bursts: Bursts;
  /** Where the generated key is kept, when none was set. */
  keyFile: string | undefined;
  /** A commit survives a crash at once, and a power cut once this has resolved. On PostgreSQL there is no gap. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  dataDir: string;
  workspace: string;
  encryptionKey?: string | undefined;
  /** A PostgreSQL database, in place of the SQLite file in `dataDir`. */
  databaseUrl?: string | undefined;
}

/** Reaches the database and changes nothing in it. */
export async function connect({
  dataDir,
  databaseUrl,
}: Pick<DatabaseOptions, "dataDir" | "databaseUrl">): Promise<Link> {
  if (databaseUrl) {
    const pool = await openPool(databaseUrl);
    return { db: new Kysely({ dialect: postgresDialect(pool) }), engine: "postgres", pool };
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const sqlite = new Sqlite(join(dataDir, DATABASE_FILE));
  return { db: new Kysely({ dialect: sqliteDialect(sqlite) }), engine: "sqlite", sqlite };
}

/** What a server on SQLite writes in its data folder: the store, the locks of its workers, and memory's index. */
const WRITTEN = [
  ".",
  "workers",
  ...[DATABASE_FILE, INDEX_FILE].flatMap((file) => [file, `${file}-wal`, `${file}-shm`]),
];

/** Changes nothing. SQLite opens a read-only file without a word, and fails only at the first write. */
export async function requireWritableFiles({ dataDir, databaseUrl }: DatabaseOptions): Promise<void> {
  for (const path of databaseUrl ? [] : WRITTEN.map((name) => resolve(dataDir, name))) {
    await access(path, constants.W_OK).catch((error: unknown) => {
      if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error))) return;
      const remedy = "Let the user that runs Knack write to the data folder and all in it, or change KNACK_DATA_DIR.";
      throw new KnackError("refused", `The store cannot be written: ${path} is read-only. ${remedy}`, { cause: error });
    });
  }
}

export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const { dataDir, workspace, encryptionKey } = options;
  const keyFile = join(dataDir, KEY_FILE);
  let link: Link | undefined;
  try {
    link = await connect(options);
    const { db, engine } = link;
    // First, since it refuses a newer database while that is still untouched.
    const pending = await pendingMigrations(link);
    if (engine === "sqlite") {
      await sql`pragma journal_mode = wal`.execute(db);
      await sql`pragma synchronous = normal`.execute(db);
      // The driver's 16 MB would mostly hold what the system has cached already.
      await sql`pragma cache_size = -2000`.execute(db);
    }
    if (pending.length > 0) await migrate(link);
    const cipher = await unlock(db, { workspace, encryptionKey, keyFile });
    const flusher = engine === "sqlite" ? createFlusher(join(dataDir, DATABASE_FILE)) : undefined;
    return {
      ...link,
      dataDir,
      workspace,
      cipher,
      bursts: watchBursts(),
      keyFile: encryptionKey ? undefined : keyFile,
      flush: async () => flusher?.flush(),
      async close(): Promise<void> {
        try {
          await flusher?.flush();
        } finally {
          await flusher?.close();
          await db.destroy();
        }
      },
    };
  } catch (error) {
    await link?.db.destroy();
    throw explainFailure(error);
  }
}
