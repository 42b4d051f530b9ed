import { type RawBuilder, sql } from "kysely";
import { batchesOf } from "../../base/json.ts";
import type { Log } from "../../base/log.ts";
import { exclusively } from "../../store/connection.ts";
import type { Database } from "../../store/database.ts";
import { type IndexEngine, SKETCH_BITS } from "./engine.ts";

const ROWS_AT_ONCE = 500;
const BITS = sql.raw(`bit(${SKETCH_BITS})`);

const asBits = (sketch: Buffer): RawBuilder<unknown> => sql`${`x${sketch.toString("hex")}`}::${BITS}`;

async function createTable(database: Database): Promise<void> {
  // Two processes that start together would otherwise race, even with "if not exists".
  await exclusively(database, "memory_index", async (alone) => {
    await sql`create table if not exists memory_index (
      workspace text, id text, shelf text not null, terms text[] not null, sketch ${BITS}, primary key (workspace, id)
    )`.execute(alone);
    await sql`create index if not exists memory_index_terms on memory_index using gin (terms)`.execute(alone);
    await sql`create index if not exists memory_index_shelf on memory_index (workspace, shelf)`.execute(alone);
  });
}

async function hasPgvector({ db }: Database): Promise<boolean> {
  // The extension may be missing, or need rights that this role lacks. The query below tells either way.
  await sql`create extension if not exists vector`.execute(db).catch(() => undefined);
  const { rows } = await sql`select 1 where to_regoperator('<~>(bit,bit)') is not null`.execute(db);
  return rows.length > 0;
}

/** A GIN index of terms, and pgvector's Hamming distance. The scan is exact, so no audience crowds out another. */
export async function openPostgresIndex(database: Database, log: Log): Promise<IndexEngine> {
  const { db, workspace } = database;
  await createTable(database);
  const isPgvector = await hasPgvector(database);
  if (!isPgvector) log.info("pgvector 0.7 or later is not installed, so memory compares vectors in plain SQL");
  const mine = sql`memory_index where workspace = ${workspace}`;
  const idsOf = async (query: RawBuilder<{ id: string }>): Promise<string[]> =>
    (await query.execute(db)).rows.map(({ id }) => id);

  return {
    async put(entries) {
      for (const batch of batchesOf(entries, ROWS_AT_ONCE)) {
        const rows = batch.map(({ id, shelf, terms, sketch }) => {
          return sql`(${workspace}, ${id}, ${shelf}, ${[...new Set(terms)]}::text[], ${sketch && asBits(sketch)})`;
        });
        await sql`insert into memory_index values ${sql.join(rows)} on conflict (workspace, id)
          do update set shelf = excluded.shelf, terms = excluded.terms, sketch = excluded.sketch`.execute(db);
      }
    },
    remove: async (ids) => void (await sql`delete from ${mine} and id = any(${ids}::text[])`.execute(db)),
    ids: () => idsOf(sql`select id from ${mine}`),
    async size(shelves) {
      const onShelves = shelves ? sql`and shelf = any(${shelves}::text[])` : sql``;
      const { rows } = await sql<{ size: number }>`select count(*)::int as size from ${mine} ${onShelves}`.execute(db);
      return rows[0]?.size ?? 0;
    },
    async frequencies(terms) {
      const { rows } = await sql<{ count: number }>`
        select (select count(*)::int from ${mine} and terms @> array[term]) as count
        from unnest(${terms}::text[]) with ordinality as asked (term, place) order by place`.execute(db);
      return rows.map(({ count }) => count);
    },
    matching(weighted, limit) {
      const weights = weighted.map(({ term, weight }) => sql`(${term} = any(terms))::int * ${weight}::float8`);
      return idsOf(sql`
        select id from ${mine} and terms && ${weighted.map(({ term }) => term)}::text[]
        order by ${sql.join(weights, sql` + `)} desc, cardinality(terms), id limit ${limit}`);
    },
    nearest(sketch, shelves, limit) {
      const distance = isPgvector ? sql`sketch <~> ${asBits(sketch)}` : sql`bit_count(sketch # ${asBits(sketch)})`;
      return idsOf(sql`
        select id from ${mine} and shelf = any(${shelves}::text[]) and sketch is not null
        order by ${distance}, id limit ${limit}`);
    },
    close: async () => undefined,
  };
}
