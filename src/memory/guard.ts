import { randomUUID } from "node:crypto";
import type { Clock } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { type Audience, mayShow, Person, placeKey, type Task, TEAM } from "../base/task.ts";
import type { Embedder, Model } from "../model/types.ts";
import type { Store } from "../store/store.ts";
import type { Table } from "../store/table.ts";
import { entitiesOf, type Fact, type Item, type Note, Scope, type Source } from "./records.ts";
import type { NoteIndex } from "./search/note-index.ts";
import { type FactKeys, findFactIds, type MemoryTables, openMemoryTables } from "./tables.ts";
import type { Vocabulary } from "./vocabulary.ts";
import { isTeammate, personEntity } from "./words.ts";

/** What memory's functions need. Other folders only pass it to them. */
export interface Memory {
  store: Store;
  model?: Model | undefined;
  embedder?: Embedder | undefined;
  clock: Clock;
  log: Log;
  vocabulary: Vocabulary;
  tables: MemoryTables;
  index: NoteIndex;
  close(): Promise<void>;
}

/** Who is reading or writing, and who else can see the result. */
export interface Viewer {
  person: Person;
  audience: Audience;
  thread?: string;
  taskId?: string;
}

export function viewerOf(task: Task): Viewer {
  return { person: task.asker, audience: task.audience, thread: placeKey(task.place), taskId: task.id };
}

/** A person on their own, as in a DM or on a page that only they see. */
export function alone(person: Person): Viewer {
  return { person, audience: `person:${person.id}` };
}

const MOST_FACTS = 2000;
const MOST_AUDITED_IDS = 200;

/** Knack itself, as it tidies or erases. It reads every audience, so nothing that it reads may be passed on. */
export const SYSTEM: Viewer = { person: Person.parse({ id: "knack", name: "Knack", isAdmin: true }), audience: TEAM };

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
    const isAllowed = viewer === SYSTEM || mayRead(policy, viewer, item, uses);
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
      const refusal = viewer !== SYSTEM && items.map((item) => refusalToAdd(policy, viewer, item)).find(Boolean);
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

export interface Policy {
  workspace: string;
  vocabulary: Vocabulary;
  /** The scopes that each teammate has withdrawn, by entity id. */
  withdrawn: ReadonlyMap<string, Scope[]>;
}

/** The teammates whose consent an item needs: whoever said it, and whoever it is about. */
function peopleOf(item: Item): string[] {
  const about = entitiesOf(item);
  return [...about.filter(isTeammate), ...(item.source.by ? [personEntity(item.source.by)] : [])].map(({ id }) => id);
}

export function hasConsent({ withdrawn, vocabulary }: Policy, item: Item, scope: Scope): boolean {
  if (!item.consent.includes(scope)) return false;
  if (scope === "model" && item.tags.some((tag) => vocabulary.tags.get(tag)?.model === false)) return false;
  return !peopleOf(item).some((id) => withdrawn.get(id)?.includes(scope));
}

const isAlone = ({ person, audience }: Viewer): boolean => audience === `person:${person.id}`;

function mayReadTag({ vocabulary }: Policy, viewer: Viewer, item: Item, tag: string): boolean {
  const readers = vocabulary.tags.get(tag)?.readers;
  if (!readers) return true;
  const { id, userGroups, isAdmin } = viewer.person;
  const roles = [id, ...userGroups, ...(isAdmin ? ["admins"] : [])];
  return isAlone(viewer) && (item.source.by?.id === id || roles.some((role) => readers.includes(role)));
}

/** With no `uses`, the item is only to be shown. */
function mayRead(policy: Policy, viewer: Viewer, item: Item, uses: Scope[]): boolean {
  if (item.workspace !== policy.workspace || !mayShow(item.audience, viewer.audience)) return false;
  if (!item.tags.every((tag) => mayReadTag(policy, viewer, item, tag))) return false;
  // Whatever they have withdrawn, people can look at what concerns them, so that they can have it forgotten.
  const isOwn = isAlone(viewer) && peopleOf(item).includes(personEntity(viewer.person).id);
  return [...uses, ...(isOwn ? [] : ["share" as const])].every((scope) => hasConsent(policy, item, scope));
}

/** Why the viewer may not add this item, if they may not. */
export function refusalToAdd(policy: Policy, viewer: Viewer, item: Item): string | undefined {
  if (item.workspace !== policy.workspace || ![viewer.audience, `person:${viewer.person.id}`].includes(item.audience))
    return "What is said here can only be kept for those who can read it here.";
  if (!hasConsent(policy, item, "keep")) return "I did not keep that: someone it concerns has withdrawn their consent.";
  const isSetting = item.kind === "fact" && policy.vocabulary.predicates.get(item.predicate)?.setting;
  if (isSetting && item.subject.id !== personEntity(viewer.person).id) return "People choose that for themselves.";
  return undefined;
}

/** Reading a fact about a teammate gives no right to forget or restore it. */
export function requireRightToRetire({ person }: Viewer, items: Item[]): void {
  for (const item of items) {
    const isPersonal = item.kind === "fact" && isTeammate(item.subject);
    if (!isPersonal || person.isAdmin || peopleOf(item).includes(personEntity(person).id)) continue;
    throw new KnackError("refused", `Only ${item.subject.name}, whoever said it, or an admin can change that.`);
  }
}

interface ConsentChange {
  personId: string;
  change: "grant" | "withdraw";
  scopes: Scope[];
}

export async function grantedScopes({ tables }: Memory, personId: string): Promise<Scope[]> {
  const consent = await tables.consents.get(personId);
  return Scope.options.filter((scope) => !consent?.withdrawn.includes(scope));
}

/** Takes effect on the next read, for all that the person said and all that is about them. Resolves to what is granted. */
export function setConsent(
  memory: Memory,
  viewer: Viewer,
  { personId, change, scopes }: ConsentChange,
): Promise<Scope[]> {
  return guarded(memory, viewer, { action: `${change} ${scopes.join(" ")} for ${personId}` }, async () => {
    if (viewer.person.id !== personId && !viewer.person.isAdmin)
      throw new KnackError("refused", "Only an admin can record someone else's consent.");
    await memory.tables.consents.add(personId, { personId, withdrawn: [] });
    await memory.tables.consents.update(personId, (consent) => ({
      ...consent,
      withdrawn: Scope.options.filter((scope) =>
        scopes.includes(scope) ? change === "withdraw" : consent.withdrawn.includes(scope),
      ),
    }));
    return grantedScopes(memory, personId);
  });
}
