// The index that runs are searched by. It holds keyed hashes of terms, and nothing that can be read without the key.
//
// Runs are taken in blocks of neighbouring `seq` numbers. A row says, as bits, which runs of one block have one term, so
// a search rules out a whole block in one step. Any write to a run clears its `in_index` column, which costs an answer
// nothing, and the run's block is built again later.
import { type RawBuilder, sql } from "kysely";
import { batchesOf } from "../base/json.ts";
import type { Audience } from "../base/task.ts";
import { exclusively } from "./connection.ts";
import type { Database } from "./database.ts";

/** The bits of a block fit a JavaScript number. */
const BLOCK = 48;
/** Change it when the terms of a run change, and every index is built again. */
const FORMAT = "run-index 1";
const HASH_CHARS = 16;
const ROWS_AT_ONCE = 200;
const BLOCKS_AT_ONCE = 32;
/** Enough to tell a rare term from a common one. */
const MOST_COUNTED = 100;
const MOST_CHECKED_AT_ONCE = 96;

/** They follow from the runs and their `seq`, so they are built again and never copied. */
export const RUN_INDEX_TABLES = ["run_blocks", "run_terms"];

type IndexTables = {
  runs: {
    workspace: string;
    seq: number;
    id: string;
    revision: number;
    audience: string;
    method_id: string | null;
    in_index: string | null;
  };
  run_blocks: { workspace: string; block: number; bits: number; earliest: string; latest: string; stamp: string };
  run_terms: { workspace: string; block: number; term: string; bits: number };
};

export interface IndexEntry {
  terms: Iterable<string>;
  startedAt: string;
}

export interface IndexQuery {
  /** A run must have them all. */
  terms: string[];
  audiences: Audience[];
  /** Null admits the runs that no method did. */
  methodIds: (string | null)[];
  /** Times narrow the search to whole blocks, so the caller still has to compare each run's own. */
  since?: string | undefined;
  until?: string | undefined;
  /** The position to go on from, which is left out. */
  after?: number | undefined;
  isOldestFirst: boolean;
}

export interface Hit {
  id: string;
  position: number;
}

export interface RunIndex {
  /** Builds the newest block with a run that is not indexed. Resolves to false if there is none. */
  buildNext(describe: (runIds: string[]) => Promise<Map<string, IndexEntry>>): Promise<boolean>;
  countPending(): Promise<number>;
  /** In batches, in the order in which the runs were stored or its reverse. */
  find(query: IndexQuery): AsyncGenerator<Hit[]>;
  /** Empties the index, and marks every run as not indexed. */
  clear(): Promise<void>;
}

function positionsIn({ block, bits }: { block: number; bits: number }): number[] {
  return [...bits.toString(2)].reverse().flatMap((bit, at) => (bit === "1" ? [block * BLOCK + at] : []));
}

export function openRunIndex(database: Database): RunIndex {
  const { workspace, cipher } = database;
  const db = database.db.withTables<IndexTables>();
  const hashOf = (term: string): string => cipher.blind(`${FORMAT} ${workspace} ${term}`).slice(0, HASH_CHARS);
  const pending = db.selectFrom("runs").where("workspace", "=", workspace).where("in_index", "is", null);
  const runsOf = (from: typeof db, block: number): Promise<{ seq: number; id: string; revision: number }[]> =>
    from
      .selectFrom("runs")
      .select(["seq", "id", "revision"])
      .where("workspace", "=", workspace)
      .where("seq", ">=", block * BLOCK)
      .where("seq", "<", (block + 1) * BLOCK)
      .orderBy("seq")
      .execute();

  async function clear(from: typeof db): Promise<void> {
    await from.deleteFrom("run_terms").where("workspace", "=", workspace).execute();
    await from.deleteFrom("run_blocks").where("workspace", "=", workspace).execute();
    // The new revision also stops a block that is being built from what was there before.
    const unindexed = from.updateTable("runs").set((row) => ({ in_index: null, revision: row("revision", "+", 1) }));
    await unindexed.where("workspace", "=", workspace).execute();
  }

  /** An index that was built with another key, or in another format, would find nothing and say nothing. */
  async function clearIfForeign(): Promise<void> {
    const any = db.selectFrom("run_blocks").select("stamp").where("workspace", "=", workspace).limit(1);
    const stamp = (await any.executeTakeFirst())?.stamp;
    if (stamp !== undefined && stamp !== hashOf(""))
      await exclusively(database, workspace, (inside) => clear(inside.withTables<IndexTables>()));
  }

  const buildNext: RunIndex["buildNext"] = async (describe) => {
    await clearIfForeign();
    // In the order of `runs_unindexed`, or PostgreSQL with old statistics reads every run to find that none waits.
    const inOrder = pending.select("seq").orderBy("in_index", "desc").orderBy("seq", "desc");
    const newest = await inOrder.limit(1).executeTakeFirst();
    if (!newest) return false;
    const block = Math.floor(newest.seq / BLOCK);
    const runs = await runsOf(db, block);
    const entries = await describe(runs.map(({ id }) => id));
    const bitsByTerm = new Map<string, number>();
    for (const { seq, id } of runs)
      for (const term of new Set(entries.get(id)?.terms))
        bitsByTerm.set(term, (bitsByTerm.get(term) ?? 0) + 2 ** (seq % BLOCK));
    const rows = Array.from(bitsByTerm, ([term, bits]) => ({ workspace, block, term: hashOf(term), bits }));
    const times = Array.from(entries.values(), ({ startedAt }) => startedAt).sort();
    const bits = runs.reduce((sum, { seq }) => sum + 2 ** (seq % BLOCK), 0);
    const whole = { workspace, block, bits, earliest: times[0] ?? "", latest: times.at(-1) ?? "", stamp: hashOf("") };

    await exclusively(database, workspace, async (connection) => {
      const inside = connection.withTables<IndexTables>();
      if (runs.length === 0 || JSON.stringify(await runsOf(inside, block)) !== JSON.stringify(runs)) return;
      for (const table of ["run_terms", "run_blocks"] as const)
        await inside.deleteFrom(table).where("workspace", "=", workspace).where("block", "=", block).execute();
      await inside.insertInto("run_blocks").values(whole).execute();
      for (const batch of batchesOf(rows, ROWS_AT_ONCE)) await inside.insertInto("run_terms").values(batch).execute();
      // On PostgreSQL a run can change even now, outside any transaction. It then stays marked.
      for (const [revision, same] of Map.groupBy(runs, (run) => run.revision)) {
        const positions = same.map(({ seq }) => seq);
        const marked = inside.updateTable("runs").set({ in_index: "yes" }).where("seq", "in", positions);
        await marked.where("revision", "=", revision).execute();
      }
    });
    return true;
  };

  async function rarestFirst(terms: string[]): Promise<string[]> {
    const counted = terms.map(async (term) => {
      const { rows } = await sql<{ count: number }>`select count(*) as count from (
        select 1 from run_terms where workspace = ${workspace} and term = ${term} limit ${MOST_COUNTED}) as few`.execute(
        db,
      );
      return { term, count: rows[0]?.count ?? 0 };
    });
    return (await Promise.all(counted)).sort((a, b) => a.count - b.count).map(({ term }) => term);
  }

  /** The next blocks, from this one on, in which some run has every term. The first term leads the search. */
  async function blocksFrom(block: number, [lead, ...others]: string[], query: IndexQuery): Promise<number[][]> {
    const { since = "", until = "9", isOldestFirst } = query;
    const isAhead = (table: string): RawBuilder<boolean> =>
      sql`${sql.id(table)}.workspace = ${workspace} and ${sql.id(table)}.block ${sql.raw(isOldestFirst ? ">=" : "<=")} ${block}`;
    // SQLite keeps cross joins in this order, and PostgreSQL can merge them, which beats a look-up for each block.
    const joined = others.map((term, at) => ({ term, name: `other${at}`, table: sql.id(`other${at}`) }));
    const joins = joined.map(({ table }) => sql`cross join run_terms as ${table}`);
    const hits = sql.join([sql`found.bits`, ...joined.map(({ table }) => sql`${table}.bits`)], sql` & `);
    const isInTime = sql`latest >= ${since} and earliest < ${until}`;
    const isBlockInTime = sql`(select ${isInTime} from run_blocks where workspace = ${workspace} and block = found.block)`;
    const conditions = [
      isAhead("found"),
      lead === undefined ? isInTime : sql`found.term = ${lead}`,
      ...(lead !== undefined && (query.since || query.until) ? [isBlockInTime] : []),
      ...joined.map(
        ({ term, name, table }) => sql`${isAhead(name)} and ${table}.term = ${term} and ${table}.block = found.block`,
      ),
    ];
    const { rows } = await sql<{ block: number; bits: number }>`
      select found.block, ${hits} as bits
      from ${sql.table(lead === undefined ? "run_blocks" : "run_terms")} as found ${sql.join(joins, sql` `)}
      where ${sql.join(conditions, sql` and `)} and (${hits}) <> 0
      order by found.block ${sql.raw(isOldestFirst ? "asc" : "desc")} limit ${BLOCKS_AT_ONCE}`.execute(db);
    return rows.map((row) => (isOldestFirst ? positionsIn(row) : positionsIn(row).reverse()));
  }

  async function* find(query: IndexQuery): AsyncGenerator<Hit[]> {
    const { audiences, methodIds, isOldestFirst, after } = query;
    if (audiences.length === 0 || methodIds.length === 0) return;
    const terms = await rarestFirst([...new Set(query.terms)].map(hashOf));
    const step = isOldestFirst ? 1 : -1;
    const start = after ?? (isOldestFirst ? 0 : Number.MAX_SAFE_INTEGER);
    for (let block = Math.floor(start / BLOCK); ;) {
      const blocks = await blocksFrom(block, terms, query);
      const positions = blocks.flat().filter((position) => (position - start) * step > 0);
      for (const batch of batchesOf(positions, MOST_CHECKED_AT_ONCE)) {
        // By `seq` alone, so that no planner takes a longer way. Positions come only from this workspace's blocks.
        const rows = db.selectFrom("runs").select(["id", "seq as position", "audience", "method_id"]);
        const found = await rows.where("seq", "in", batch).execute();
        yield found
          .filter(({ audience, method_id }) => audiences.includes(audience) && methodIds.includes(method_id))
          .sort((a, b) => (a.position - b.position) * step);
      }
      if (blocks.length < BLOCKS_AT_ONCE) return;
      block = Math.floor((blocks.at(-1)?.[0] ?? 0) / BLOCK) + step;
      await database.bursts.giveWay();
    }
  }

  return {
    buildNext,
    find,
    clear: () => clear(db),
    countPending: async () =>
      (await pending.select(({ fn }) => fn.countAll<number>().as("count")).executeTakeFirstOrThrow()).count,
  };
}
