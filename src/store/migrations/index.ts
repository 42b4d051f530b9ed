import { type Kysely, sql } from "kysely";
import { KnackError } from "../../base/errors.ts";
import { type Connection, exclusively, type Link } from "../connection.ts";
import { createLoopTables } from "./001-loop.ts";
import { createMemoryTables } from "./002-memory.ts";
import { createHistoryTable } from "./003-history.ts";
import type { Migration } from "./migration.ts";

/** A released migration is never changed: add another. */
const MIGRATIONS: Record<string, Migration> = {
  "001-loop": createLoopTables,
  "002-memory": createMemoryTables,
  "003-history": createHistoryTable,
};

const ledger = (db: Connection): Kysely<{ knack_migrations: { name: string } }> =>
  db.withTables<{ knack_migrations: { name: string } }>();

/** Only reads. It refuses a database that a newer release has changed. */
export async function pendingMigrations({ db, engine }: Link): Promise<[string, Migration][]> {
  const findLedger =
    engine === "sqlite"
      ? sql`select 1 from sqlite_master where name = 'knack_migrations'`
      : sql`select 1 from pg_tables where tablename = 'knack_migrations' and schemaname = current_schema()`;
  const isNew = (await findLedger.execute(db)).rows.length === 0;
  const rows = isNew ? [] : await ledger(db).selectFrom("knack_migrations").select("name").execute();
  const unknown = rows.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    const remedy = "Upgrade Knack, or restore a backup from before the upgrade. Nothing was changed.";
    throw new KnackError("refused", `The store was written by a newer release of Knack (${unknown.name}). ${remedy}`);
  }
  return Object.entries(MIGRATIONS).filter(([name]) => !rows.some((row) => row.name === name));
}

/** All or nothing, and one process at a time. On SQLite, Kysely's own migrator is neither. */
export function migrate(target: Link): Promise<void> {
  const { engine } = target;
  return exclusively(target, "migrate", async (db) => {
    await sql`create table if not exists knack_migrations (name text primary key)`.execute(db);
    for (const [name, up] of await pendingMigrations({ db, engine })) {
      await up(db, engine);
      await ledger(db).insertInto("knack_migrations").values({ name }).execute();
    }
  });
}
