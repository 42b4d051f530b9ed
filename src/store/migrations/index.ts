import type { Kysely } from "kysely";
import { Migrator } from "kysely/migration";
import { createLoopTables } from "./001-loop.ts";
import type { Engine, Migration } from "./migration.ts";

export type { Engine };

/** A released migration is never changed: add another. */
const MIGRATIONS: Record<string, Migration> = {
  "001-loop": createLoopTables,
};

export async function migrate(db: Kysely<Record<never, never>>, engine: Engine): Promise<void> {
  const migrations = Object.entries(MIGRATIONS).map(([name, up]) => [name, { up: (on: typeof db) => up(on, engine) }]);
  const migrator = new Migrator({ db, provider: { getMigrations: async () => Object.fromEntries(migrations) } });
  const { error } = await migrator.migrateToLatest();
  if (error) throw error;
}
