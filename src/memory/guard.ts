import { randomUUID } from "node:crypto";
import { KnackError } from "../base/errors.ts";
import { Person, TEAM } from "../base/task.ts";
import type { Table } from "../store/table.ts";
import { personEntity } from "./names.ts";
import { mayRead, type Policy, refusalToAdd } from "./policy.ts";
import type { Fact, Item, Note, Scope, Source } from "./records.ts";
import { type FactKeys, findFactIds, openMemoryTables } from "./tables.ts";
import type { Memory, Viewer } from "./types.ts";

const MOST_FACTS = 2000;
const MOST_AUDITED_IDS = 200;

/** Knack itself, tidying or erasing. It reads every audience, so nothing that it reads may be passed on. */
export const KEEPER: Viewer = { person: Person.parse({ id: "knack", name: "Knack", isAdmin: true }), audience: TEAM };

/** The only way to facts and notes. Every read leaves out what the viewer may not have. */
export interface Guard {
  memory: Memory;
  viewer: Viewer;
  policy: Policy;
  now: string;
  /** Oldest first, in any state. */
  facts(keys: FactKeys): Promise<Fact[]>;
  notes(ids: string[]): Promise<Note[]>;
  notesBy(column: "document" | "speaker", value: string, limit?: number): Promise<Note[]>;
  items(ids: string[]): Promise<Item[]>;
  scan<Kind extends Item["kind"]>(kind: Kind): AsyncGenerator<Extract<Item, { kind: Kind }>>;
  /** Throws a "refused" `KnackError`, having added nothing, unless all may be added. */
  add(items: Item[]): Promise<void>;
  update<T extends Item>(item: T, change: (latest: T) => T): Promise<void>;
  remove(item: Item): Promise<void>;
  /** Names, for the audit, what leaves memory. */
  disclose(items: Item[]): void;
}

export interface Request {
  action: string;
  uses?: Scope[];
}

async function loadPolicy({ store, tables, vocabulary }: Memory): Promise<Policy> {
  const consents = await tables.consents.list();
  const withdrawn = new Map(consents.map((one) => [personEntity({ id: one.personId, name: "" }).id, one.withdrawn]));
  return { workspace: store.database.workspace, vocabulary, withdrawn };
}

async function storeAll({ store: { database }, clock }: Memory, items: Item[]): Promise<void> {
  await database.db.transaction().execute(async (db) => {
    const { facts, notes } = openMemoryTables({ ...database, db }, clock);
    for (const item of items) await (item.kind === "fact" ? facts.put(item.id, item) : notes.put(item.id, item));
  });
}

/** Runs one operation on memory, and leaves one audit entry for it however it ends. */
export async function guarded<T>(
  memory: Memory,
  viewer: Viewer,
  { action, uses = [] }: Request,
  work: (guard: Guard) => Promise<T>,
): Promise<T> {
  const { tables, index, store } = memory;
  const [policy, now] = [await loadPolicy(memory), memory.clock().toISOString()];
  const [disclosed, written, withheld] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const tableOf = <I extends Item>(kind: Item["kind"]) => (kind === "fact" ? tables.facts : tables.notes) as Table<I>;

  function admits(item: Item): boolean {
    const isAllowed = viewer === KEEPER || mayRead(policy, viewer, item, uses);
    if (!isAllowed) withheld.add(item.id);
    return isAllowed;
  }

  async function load<I extends Item>(kind: I["kind"], ids: string[]): Promise<I[]> {
    const found = await tableOf<I>(kind).getMany(ids);
    return ids.flatMap((id) => found.get(id) ?? []).filter(admits);
  }

  const guard: Guard = {
    memory,
    viewer,
    policy,
    now,
    facts: async (keys) => load("fact", await findFactIds(store.database, keys, MOST_FACTS)),
    notes: (ids) => load("note", ids),
    async notesBy(column, value, limit) {
      const where = { [column]: store.database.cipher.blind(value) };
      return (await tables.notes.list(where, { limit, newestFirst: true })).filter(admits);
    },
    items: async (ids) => [...(await load("fact", ids)), ...(await load("note", ids))],
    async *scan<Kind extends Item["kind"]>(kind: Kind) {
      for await (const [, item] of tableOf<Extract<Item, { kind: Kind }>>(kind).scan()) if (admits(item)) yield item;
    },
    async add(items) {
      const refusal = viewer !== KEEPER && items.map((item) => refusalToAdd(policy, viewer, item)).find(Boolean);
      if (refusal) throw new KnackError("refused", refusal);
      await storeAll(memory, items);
      await index.put(items.filter((item) => item.kind === "note"));
      for (const { id } of items) written.add(id);
    },
    async update<I extends Item>(item: I, change: (latest: I) => I) {
      const changed = await tableOf<I>(item.kind).update(item.id, (latest) =>
        admits(latest) ? change(latest) : undefined,
      );
      if (changed?.kind === "note") await index.put([changed]);
      if (changed) written.add(item.id);
    },
    async remove(item) {
      if (!admits(item)) return;
      await tableOf(item.kind).remove(item.id);
      if (item.kind === "note") await index.remove([item.id]);
      written.add(item.id);
    },
    disclose(items) {
      for (const { id } of items) disclosed.add(id);
    },
  };

  let isRefused = false;
  try {
    return await work(guard);
  } catch (error) {
    isRefused = error instanceof KnackError && error.fault === "refused";
    throw error;
  } finally {
    const id = randomUUID();
    await tables.audit.add(id, {
      id,
      at: now,
      personId: viewer.person.id,
      audience: viewer.audience,
      taskId: viewer.taskId ?? null,
      action,
      disclosed: [...disclosed].slice(0, MOST_AUDITED_IDS),
      written: [...written].slice(0, MOST_AUDITED_IDS),
      withheld: withheld.size,
      isRefused,
    });
  }
}

/** Provenance for what the viewer is saying now. */
export function sourceOf({ person, thread, taskId }: Viewer, kind: Source["kind"]): Source {
  const by = { id: person.id, name: person.name };
  return { kind, by, thread: thread ?? null, message: taskId ?? null, document: null, promptVersion: null };
}
