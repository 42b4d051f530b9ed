import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf } from "../../base/errors.ts";

// A process that works on jobs keeps a file locked, and the system frees the lock when the process dies. Unlike a
// lease, that is seen at once and never taken from a process that is only slow. Unlike a process id, it is not reused,
// and it holds between containers. Node has no file locks, so each file is an empty SQLite database.

/** A younger file may be one whose lock is about to be taken. */
const SWEPT_AFTER_MS = 60_000;

export interface Holder {
  id: string;
  release(): void;
}

const folderIn = (dataDir: string): string => join(dataDir, "workers");

export function becomeHolder(dataDir: string): Holder {
  const folder = folderIn(dataDir);
  mkdirSync(folder, { recursive: true });
  for (const id of readdirSync(folder)) {
    const madeAt = statSync(join(folder, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - madeAt > SWEPT_AFTER_MS && !isAlive(dataDir, id)) rmSync(join(folder, id), { force: true });
  }
  const id = randomUUID();
  const lock = new Sqlite(join(folder, id));
  lock.exec("pragma journal_mode = memory; begin exclusive");
  return {
    id,
    release(): void {
      lock.close();
      rmSync(join(folder, id), { force: true });
    },
  };
}

export function isAlive(dataDir: string, id: string): boolean {
  const path = join(folderIn(dataDir), id);
  let probe: Sqlite.Database | undefined;
  try {
    probe = new Sqlite(path, { readonly: true, fileMustExist: true, timeout: 0 });
    probe.pragma("schema_version");
    return false;
  } catch (error) {
    if (codeOf(error).startsWith("SQLITE_BUSY")) return true;
    if (!existsSync(path)) return false;
    throw error;
  } finally {
    probe?.close();
  }
}

export function hasLiveHolder(dataDir: string): boolean {
  return existsSync(folderIn(dataDir)) && readdirSync(folderIn(dataDir)).some((id) => isAlive(dataDir, id));
}
