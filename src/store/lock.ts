import { sql } from "kysely";
import type { Connection } from "./database.ts";
import type { Engine } from "./migrations/migration.ts";

/** A transaction that no other of the same name overlaps, in any process. On SQLite that holds for all of them. */
export function exclusively<T>(
  { db, engine }: { db: Connection; engine: Engine },
  name: string,
  work: (db: Connection) => Promise<T>,
): Promise<T> {
  return db.transaction().execute(async (inside) => {
    if (engine === "postgres") await sql`select pg_advisory_xact_lock(hashtext(${`knack/${name}`}))`.execute(inside);
    return work(inside);
  });
}
