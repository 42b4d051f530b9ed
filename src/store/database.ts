import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { type Cipher, createCipher } from "./cipher.ts";
import { type Engine, migrate } from "./migrations/index.ts";

/** Tables are typed where they are used, through `db.withTables`. */
export type Connection = Kysely<Record<never, never>>;

export interface Database {
  db: Connection;
  engine: Engine;
  /** Every row carries it, and every query filters on it. */
  workspace: string;
  cipher: Cipher;
  /** Where the generated key is kept, when none was set. */
  keyFile: string | undefined;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  dataDir: string;
  workspace: string;
  encryptionKey?: string | undefined;
}

async function readOrCreateKey(path: string): Promise<string> {
  if (!existsSync(path)) await writeFile(path, `${randomBytes(32).toString("base64")}\n`, { mode: 0o600, flag: "wx" });
  return (await readFile(path, "utf8")).trim();
}

export async function openDatabase({ dataDir, workspace, encryptionKey }: DatabaseOptions): Promise<Database> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const keyFile = join(dataDir, "encryption.key");
  const cipher = createCipher(encryptionKey ?? (await readOrCreateKey(keyFile)));
  const sqlite = new Sqlite(join(dataDir, "knack.db"));
  sqlite.pragma("journal_mode = WAL");
  const db: Connection = new Kysely({ dialect: new SqliteDialect({ database: sqlite }) });
  await migrate(db, "sqlite");
  return {
    db,
    engine: "sqlite",
    workspace,
    cipher,
    keyFile: encryptionKey ? undefined : keyFile,
    close: () => db.destroy(),
  };
}
