import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, copyFile, mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { codeOf, KnackError, messageOf } from "../base/errors.ts";
import { DATABASE_FILE, type DatabaseOptions } from "./database.ts";
import { KEY_FILE } from "./encryption.ts";

const DUMP_FILE = "knack.dump";

export interface Backup {
  file: string;
  /** Where the key that opens it is: a setting's name, or a file. */
  key: string;
  includesKey: boolean;
}

/** One snapshot, which holds up no writer. The store is not opened as such, so its format stays as it is. */
function copySqlite(source: string, target: string): void {
  using closing = new DisposableStack();
  const original = closing.adopt(new Sqlite(source, { fileMustExist: true }), (sqlite) => sqlite.close());
  original.prepare("vacuum into ?").run(target);
  const copy = closing.adopt(new Sqlite(target, { readonly: true }), (sqlite) => sqlite.close());
  const verdict = copy.pragma("quick_check", { simple: true });
  if (verdict !== "ok") throw new Error(`the copy is damaged: ${String(verdict)}`);
}

async function dumpPostgres(databaseUrl: string, target: string): Promise<void> {
  // Other users can read a program's arguments, so the password goes through its environment.
  const [, start = databaseUrl, password, rest = ""] = /^(\w+:\/\/[^:@/]*):([^/]*)(@.*)$/.exec(databaseUrl) ?? [];
  const env = { ...process.env, ...(password ? { PGPASSWORD: decodeURIComponent(password) } : {}) };
  const args = ["--format=custom", "--no-password", `--file=${target}`, `--dbname=${start}${rest}`];
  await promisify(execFile)("pg_dump", args, { env }).catch((error: Error & { stderr?: string }) => {
    if (codeOf(error) === "ENOENT") throw new Error("it needs pg_dump, from PostgreSQL's client programs, on the PATH");
    throw new Error(error.stderr?.trim() || "pg_dump was stopped");
  });
}

/** Writes into a new or empty folder. The backup has its final name only once it is whole and on the disk. */
export async function backUp(options: DatabaseOptions, folder: string, includesKey: boolean): Promise<Backup> {
  const { dataDir, databaseUrl, encryptionKey } = options;
  const [source, keyFile] = [join(dataDir, DATABASE_FILE), resolve(dataDir, KEY_FILE)];
  if (!databaseUrl && !existsSync(source)) {
    throw new KnackError("refused", `There is no store at ${source}. Check KNACK_DATA_DIR.`);
  }
  if (includesKey && (encryptionKey || !existsSync(keyFile))) {
    throw new KnackError("usage", "There is no key file to include: the key belongs in KNACK_ENCRYPTION_KEY.");
  }
  if (existsSync(folder) && (await readdir(folder).catch(() => [folder])).length > 0) {
    throw new KnackError("refused", `${folder} is not an empty folder, and a backup never replaces anything.`);
  }

  const file = resolve(folder, databaseUrl ? DUMP_FILE : DATABASE_FILE);
  const draft = `${file}.partial`;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (databaseUrl) await dumpPostgres(databaseUrl, draft);
    else copySqlite(source, draft);
    await chmod(draft, 0o600);
    await using written = await open(draft, "r+");
    await written.sync();
    if (includesKey) await copyFile(keyFile, join(folder, KEY_FILE));
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new KnackError("refused", `No backup was written to ${folder}: ${messageOf(error)}.`, { cause: error });
  }
  return { file, key: encryptionKey ? "KNACK_ENCRYPTION_KEY" : keyFile, includesKey };
}
