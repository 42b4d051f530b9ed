import { distinctById } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { describeBelief, describeItem, type Remembered, withinBudget } from "./describe.ts";
import {
  type Belief,
  believe,
  type Clocks,
  entitiesFor,
  entitiesIn,
  factsAbout,
  isSelf,
  relationsTo,
} from "./facts/read.ts";
import { type Guard, guarded, type Memory, type Viewer } from "./guard.ts";
import { activeNotes, type Hit, searchNotes } from "./notes/search.ts";
import type { AuditEntry, Entity, Item, Note } from "./records.ts";
import { entityTerm } from "./search/note-index.ts";
import { mentions, personEntity, termsOf } from "./words.ts";

const DEFAULT_TOKENS = 1500;
const MOST_NOTES = 10;
const MOST_OWN_NOTES = 100;
const ENOUGH_COVERAGE = 0.4;
const ENOUGH_SIMILARITY = 0.4;

export interface Asking extends Clocks {
  /** Only facts of this kind, and no notes. */
  predicate?: string | undefined;
  tokens?: number | undefined;
}

export interface Knowledge {
  items: Remembered[];
  /** How many more there were than the budget had room for. */
  omitted: number;
}

export function isRelevant({ coverage, similarity, isAboutEntity }: Hit): boolean {
  return isAboutEntity || coverage >= ENOUGH_COVERAGE || similarity >= ENOUGH_SIMILARITY;
}

/** Describes what fits the budget, facts first, and names it in the audit. */
export function discloseWithin(guard: Guard, beliefs: Belief[], notes: Note[], tokens: number): Knowledge {
  const { vocabulary } = guard.memory;
  const all = [
    ...beliefs.map((belief) => describeBelief(vocabulary, belief)),
    ...notes.map((note) => describeItem(vocabulary, note)),
  ];
  const items = withinBudget(all, tokens);
  const sources: Item[] = [...beliefs.map(({ fact }) => fact), ...notes];
  guard.disclose(sources.filter(({ id }) => items.some((item) => item.id === id)));
  return { items, omitted: all.length - items.length };
}

export async function notesAbout(guard: Guard, entities: Entity[], limit: number): Promise<Note[]> {
  const { ids } = await guard.memory.index.matching(entities.map(entityTerm), guard.viewer.audience, limit);
  return activeNotes(guard, ids);
}

/** "Northwind's plan" asks for one kind of fact, and "Northwind" for all of them. */
function narrowed({ memory }: Guard, beliefs: Belief[], topic: string): Belief[] {
  const asked = new Set(termsOf(topic));
  const named = beliefs.filter(({ fact }) => {
    const label = memory.vocabulary.predicates.get(fact.predicate)?.label ?? "";
    return termsOf(label).every((term) => asked.has(term));
  });
  return named.length > 0 ? named : beliefs;
}

async function beliefsAbout(
  guard: Guard,
  topic: string,
  asking: Asking,
): Promise<{ entities: Entity[]; beliefs: Belief[] }> {
  const called = await entitiesFor(guard, topic);
  const own = /^my /i.test(topic) ? [personEntity(guard.viewer.person)] : [];
  const entities = called.length > 0 ? called : [...own, ...(await entitiesIn(guard, topic))];
  // A fact about the future is part of what is known now.
  const during = asking.during ?? (asking.knownAt ? undefined : { from: guard.now, to: null });
  const clocks = { during, knownAt: asking.knownAt };
  const beliefs = believe(guard, await factsAbout(guard, entities), clocks);
  const name = isSelf(guard, topic) ? guard.viewer.person.name : topic;
  const relations = asking.predicate ? [] : await relationsTo(guard, name, clocks);
  return { entities, beliefs: [...(called.length > 0 ? beliefs : narrowed(guard, beliefs, topic)), ...relations] };
}

/** Facts and notes about a name or a topic, each with its source. With no topic, the newest facts. */
export function knowledgeAbout(
  memory: Memory,
  viewer: Viewer,
  topic: string | undefined,
  asking: Asking = {},
): Promise<Knowledge> {
  const { predicate, knownAt, during, tokens = DEFAULT_TOKENS } = asking;
  return guarded(memory, viewer, { action: "ask" }, async (guard) => {
    if (topic === undefined) {
      const facts = await guard.facts({ audience: [TEAM, viewer.audience] });
      return discloseWithin(guard, believe(guard, facts, asking).reverse(), [], tokens);
    }
    const { entities, beliefs } = await beliefsAbout(guard, topic, asking);
    const ofPredicate = beliefs.filter(({ fact }) => fact.predicate === predicate);
    if (predicate) return discloseWithin(guard, ofPredicate, [], tokens);
    const hits = isSelf(guard, topic) ? undefined : await searchNotes(guard, topic, { limit: MOST_NOTES, entities });
    // A note that is older than the first fact about someone has their name, but no link to them.
    const names = [topic, ...entities.map(({ name }) => name)];
    const bears = (hit: Hit): boolean => isRelevant(hit) || names.some((name) => mentions(hit.note.text, name));
    const notes = hits?.filter(bears).map(({ note }) => note) ?? (await notesAbout(guard, entities, MOST_NOTES));
    // A note has no period of validity, so the time when it was written stands in for one.
    const isInTime = ({ learnedAt }: Note): boolean =>
      learnedAt <= (knownAt ?? learnedAt) &&
      learnedAt >= (during?.from ?? "") &&
      !(during?.to && learnedAt >= during.to);
    return discloseWithin(guard, beliefs, notes.filter(isInTime), tokens);
  });
}

/** The best notes for a query, however weak, with the whole of each. */
export function findNotes(memory: Memory, viewer: Viewer, query: string, limit: number = MOST_NOTES): Promise<Note[]> {
  return guarded(memory, viewer, { action: "search" }, async (guard) => {
    const notes = (await searchNotes(guard, query, { limit })).map(({ note }) => note);
    guard.disclose(notes);
    return notes;
  });
}

/** All that is remembered about the viewer, and the notes that they gave. For a page of their own, pass `alone(person)`. */
export function rememberedAbout(memory: Memory, viewer: Viewer): Promise<Remembered[]> {
  return guarded(memory, viewer, { action: "ask" }, async (guard) => {
    const { entities, beliefs } = await beliefsAbout(guard, "me", {});
    const said = await guard.notesBy("speaker", viewer.person.id, MOST_OWN_NOTES);
    const notes = [
      ...(await notesAbout(guard, entities, MOST_OWN_NOTES)),
      ...said.filter(({ state }) => state === "active"),
    ];
    return discloseWithin(guard, beliefs, distinctById(notes), Infinity).items;
  });
}

/** One fact or note with every field, in any state. */
export function inspect(memory: Memory, viewer: Viewer, id: string): Promise<Item | undefined> {
  return guarded(memory, viewer, { action: "inspect" }, async (guard) => {
    const [item] = await guard.items([id]);
    if (item) guard.disclose([item]);
    return item;
  });
}

/** Newest last. Entries hold ids and counts, never content. */
export async function auditTrail(
  { tables }: Memory,
  { taskId, limit }: { taskId?: string; limit?: number },
): Promise<AuditEntry[]> {
  return (await tables.audit.list({ task_id: taskId }, { limit, newestFirst: true })).reverse();
}
