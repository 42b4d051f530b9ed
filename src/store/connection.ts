import type Sqlite from "better-sqlite3";
import { type Kysely, sql } from "kysely";
import type { Pool } from "pg";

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
