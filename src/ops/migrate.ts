import { existsSync } from "node:fs";
import { join } from "node:path";
import { systemClock } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { closeWith } from "../base/resources.ts";
import { openMemory } from "../memory/index.ts";
import { DATABASE_FILE, type DatabaseOptions } from "../store/database.ts";
import { openStore, type Store } from "../store/store.ts";
import { type Transfer, transfer } from "../store/transfer.ts";

export interface Migrated extends Transfer {
  source: string;
  /** The generated key's place, when none is set. */
  keyFile: string | undefined;
}

/** Copies the SQLite store in the data folder to the PostgreSQL database in the settings, and leaves it as it is. */
export async function migrateStore(settings: DatabaseOptions & { memoryFile?: string }, log: Log): Promise<Migrated> {
  const path = join(settings.dataDir, DATABASE_FILE);
  if (!settings.databaseUrl) throw new KnackError("usage", "Set KNACK_DATABASE_URL to the database to move to.");
  if (!existsSync(path)) throw new KnackError("refused", `There is no store at ${path}. Check KNACK_DATA_DIR.`);

  await using resources = new AsyncDisposableStack();
  const open = async (databaseUrl: string | undefined): Promise<Store> =>
    closeWith(resources, await openStore({ ...settings, databaseUrl, clock: systemClock, log }));
  const source = await open(undefined);
  const target = await open(settings.databaseUrl);
  const moved = await transfer(source, target);
  // Opening memory builds its search index, which would otherwise hold up the first start.
  await (await openMemory({ store: target, clock: systemClock, log, vocabularyFile: settings.memoryFile })).close();
  return { ...moved, source: path, keyFile: source.database.keyFile };
}
