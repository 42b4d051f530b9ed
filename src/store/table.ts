import type { Generated, Kysely } from "kysely";
import { LRUCache } from "lru-cache";
import type { z } from "zod";
import type { Clock } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { batchesOf } from "../base/json.ts";
import type { Database } from "./database.ts";

interface Row {
  seq: Generated<number>;
  workspace: string;
  id: string;
  revision: number;
  created_at: string;
  body: Buffer;
}

interface ListOptions {
  limit?: number;
  newestFirst?: boolean;
  /** How many to pass over. It needs a `limit`. */
  skip?: number;
}

/** Records of one kind in one workspace, validated as they are read and encrypted at rest. */
export interface Table<T, Column extends string = never> {
  get(id: string): Promise<T | undefined>;
  /** For an id that another record points to. */
  require(id: string): Promise<T>;
  getMany(ids: string[]): Promise<Map<string, T>>;
  /** Resolves to false, and changes nothing, if the id is taken. */
  add(id: string, record: T): Promise<boolean>;
  put(id: string, record: T): Promise<void>;
  /** Compare-and-swap: `change` runs again if another writer came first. It returns undefined to change nothing. */
  update(id: string, change: (record: T) => T | undefined): Promise<T | undefined>;
  /** Oldest first. */
  list(where?: Partial<Record<Column, string>>, options?: ListOptions): Promise<T[]>;
  count(where?: Partial<Record<Column, string>>): Promise<number>;
  /** Every record, a page at a time. */
  scan(): AsyncGenerator<[id: string, record: T]>;
  /** Of the records that were first stored before this time. */
  idsBefore(time: Date, where?: Partial<Record<Column, string>>): Promise<string[]>;
  /** Works this column out again from the records, wherever it is empty. */
  refill(column: Column): Promise<void>;
  remove(id: string): Promise<void>;
  /** Resolves to how many there were. */
  removeMany(ids: string[]): Promise<number>;
}

interface TableOptions {
  /** For a few large records that every task reads. Readers then share one copy, which is frozen. */
  decoded?: Decoded;
  afterAdd?: () => Promise<void>;
}

const PAGE = 200;
const DECODED_AT_ONCE = 25;

export function openTable<T, Column extends string = never>(
  { db, workspace, cipher, bursts, clock }: Database & { clock: Clock },
  name: string,
  schema: z.ZodType<T>,
  columns?: (record: T) => Record<Column, string | null>,
  { decoded, afterAdd }: TableOptions = {},
): Table<T, Column> {
  // One row type serves every table; the name and the searchable columns are only known at run time.
  const sql = db as unknown as Kysely<{ records: Row }>;
  const table = name as "records";
  const rows = sql.selectFrom(table).select(["seq", "id", "revision", "body"]).where("workspace", "=", workspace);
  const parse = (body: Buffer): T => schema.parse(JSON.parse(cipher.open(body)));
  const decode = ({ body }: { body: Buffer }): T => (decoded ? decoded(body, parse) : parse(body));
  const encode = (record: T): { body: Buffer } => ({ ...columns?.(record), body: cipher.seal(JSON.stringify(record)) });
  const insert = (id: string, fields: { body: Buffer }) =>
    sql.insertInto(table).values({ workspace, id, revision: 1, created_at: clock().toISOString(), ...fields });

  async function get(id: string): Promise<T | undefined> {
    const row = await rows.where("id", "=", id).executeTakeFirst();
    return row && decode(row);
  }

  /** Thousands of records take seconds. Inside a transaction, though, a pause would hold up everyone else. */
  async function decodeAll(found: { id: string; body: Buffer }[]): Promise<[id: string, record: T][]> {
    const records: [string, T][] = [];
    for (const row of found) {
      if (records.push([row.id, decode(row)]) % DECODED_AT_ONCE === 0 && !db.isTransaction) await bursts.giveWay();
    }
    return records;
  }

  function matching(where: Partial<Record<Column, string>>): typeof rows {
    let query = rows;
    for (const [column, value] of Object.entries<string | undefined>(where)) {
      if (value !== undefined) query = query.where(sql.dynamic.ref(column), "=", value);
    }
    return query;
  }

  async function removeMany(ids: string[]): Promise<number> {
    let count = 0;
    for (const batch of batchesOf(ids, PAGE)) {
      const page = sql.deleteFrom(table).where("workspace", "=", workspace).where("id", "in", batch);
      count += Number((await page.executeTakeFirst()).numDeletedRows);
    }
    return count;
  }

  return {
    get,
    async require(id: string): Promise<T> {
      const record = await get(id);
      if (record === undefined) throw new KnackError("refused", `There is no "${id}" among the stored ${name}.`);
      return record;
    },
    async getMany(ids: string[]): Promise<Map<string, T>> {
      const found = new Map<string, T>();
      for (const batch of batchesOf(ids, PAGE)) {
        const page = await rows.where("id", "in", batch).execute();
        for (const [id, record] of await decodeAll(page)) found.set(id, record);
      }
      return found;
    },
    async add(id: string, record: T): Promise<boolean> {
      const result = await insert(id, encode(record))
        .onConflict((conflict) => conflict.columns(["workspace", "id"]).doNothing())
        .executeTakeFirst();
      await afterAdd?.();
      return result.numInsertedOrUpdatedRows === 1n;
    },
    async put(id: string, record: T): Promise<void> {
      const fields = encode(record);
      await insert(id, fields)
        .onConflict((conflict) =>
          conflict
            .columns(["workspace", "id"])
            .doUpdateSet((row) => ({ ...fields, revision: row(`${table}.revision`, "+", 1) })),
        )
        .execute();
    },
    async update(id: string, change: (record: T) => T | undefined): Promise<T | undefined> {
      for (;;) {
        const row = await rows.where("id", "=", id).executeTakeFirst();
        const changed = row && change(decode(row));
        if (!row || changed === undefined) return undefined;
        const result = await sql
          .updateTable(table)
          .set({ ...encode(changed), revision: row.revision + 1 })
          .where("seq", "=", row.seq)
          .where("revision", "=", row.revision)
          .executeTakeFirst();
        if (result.numUpdatedRows === 1n) return changed;
      }
    },
    async list(where = {}, { limit, newestFirst, skip = 0 } = {}): Promise<T[]> {
      const query = matching(where).orderBy("seq", newestFirst ? "desc" : "asc");
      const found = await (limit === undefined ? query : query.limit(limit).offset(skip)).execute();
      return (await decodeAll(found)).map(([, record]) => record);
    },
    async count(where: Partial<Record<Column, string>> = {}): Promise<number> {
      const counting = matching(where)
        .clearSelect()
        .select(({ fn }) => fn.countAll<number>().as("count"));
      return (await counting.executeTakeFirstOrThrow()).count;
    },
    async *scan(): AsyncGenerator<[string, T]> {
      for (let after: number | undefined = 0; after !== undefined;) {
        const page: { seq: number; id: string; body: Buffer }[] = await rows
          .where("seq", ">", after)
          .orderBy("seq")
          .limit(PAGE)
          .execute();
        yield* await decodeAll(page);
        after = page.at(-1)?.seq;
      }
    },
    async idsBefore(time: Date, where: Partial<Record<Column, string>> = {}): Promise<string[]> {
      const old = matching(where).clearSelect().select("id").where("created_at", "<", time.toISOString());
      return (await old.execute()).map(({ id }) => id);
    },
    async refill(column: Column): Promise<void> {
      const empty = await rows.clearSelect().select("id").where(sql.dynamic.ref(column), "is", null).execute();
      for (const { id } of empty) await this.update(id, (record) => record);
    },
    remove: async (id: string): Promise<void> => void (await removeMany([id])),
    removeMany,
  };
}

const MOST_BYTES = 4 * 1024 * 1024;
/** A sealed body starts with random bytes, so these identify one state of one record, in any process. */
const KEY_BYTES = 32;

/** Gives the record for a sealed body, and parses it only the first time. */
export type Decoded = <T>(body: Buffer, parse: (body: Buffer) => T) => T;

function freeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

export function createDecoded(): Decoded {
  const records = new LRUCache<string, { record: unknown }>({ maxSize: MOST_BYTES });
  return <T>(body: Buffer, parse: (body: Buffer) => T): T => {
    const key = body.toString("latin1", 0, KEY_BYTES);
    const known = records.get(key) ?? { record: freeze(parse(body)) };
    records.set(key, known, { size: body.length });
    return known.record as T;
  };
}
