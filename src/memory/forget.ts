import { randomUUID } from "node:crypto";
import { KnackError } from "../base/errors.ts";
import { distinctById } from "../base/json.ts";
import { notesAbout } from "./ask.ts";
import { applyChange, proposeChange } from "./curation/changes.ts";
import { describeItem, type Remembered } from "./describe.ts";
import { believe, entitiesFor, entitiesIn, factsAbout } from "./facts/read.ts";
import { alone, type Guard, guarded, type Memory, requireRightToRetire, type Viewer } from "./guard.ts";
import { searchNotes } from "./notes/search.ts";
import type { Item } from "./records.ts";
import { isBareName, isSameEntity, mentions, personEntity, termsOf } from "./words.ts";

const MOST_NOTES = 500;
const MOST_CANDIDATES = 20;

export type Forgetting =
  /** `changeId` undoes it. */
  | { kind: "forgotten"; items: Remembered[]; changeId: string }
  /** Several things fit, and nothing was forgotten. */
  | { kind: "unclear"; items: Remembered[] }
  | { kind: "unknown" };

async function everythingAbout(guard: Guard, name: string): Promise<Item[]> {
  const entities = await entitiesFor(guard, name);
  const confirmed = entities.filter((entity) => !isBareName(entity));
  if (confirmed.length > 1)
    throw new KnackError(
      "usage",
      `“${name}” could be any of: ${confirmed.map((one) => one.name).join(", ")}. Give the full name.`,
    );
  const hits = await searchNotes(guard, name, { limit: MOST_NOTES, isLocal: true, entities });
  const named = hits.map(({ note }) => note).filter(({ context, text }) => mentions(`${context}. ${text}`, name));
  const facts = (await factsAbout(guard, entities)).filter(({ state }) => state === "active" || state === "parked");
  const items = [...facts, ...named, ...(await notesAbout(guard, entities, MOST_NOTES))];
  return distinctById(items);
}

/** What has every word of the request in it. A near miss is not forgotten. */
async function matching(guard: Guard, words: string): Promise<Item[]> {
  const { memory, viewer } = guard;
  const self = personEntity(viewer.person);
  const entities = [...(/\b(i|my|me)\b/i.test(words) ? [self] : []), ...(await entitiesIn(guard, words))];
  const beliefs = believe(guard, await factsAbout(guard, entities), { during: { from: guard.now, to: null } });
  const hits = await searchNotes(guard, words, { limit: MOST_CANDIDATES, isLocal: true, entities });
  const wanted = new Set(termsOf(words.replace(/\btime-?zone\b/i, "time zone")));
  const termsIn = (item: Item): Set<string> => {
    const label = item.kind === "fact" ? memory.vocabulary.predicates.get(item.predicate)?.label : "";
    const aliases = beliefs.filter(
      ({ fact }) => item.kind === "fact" && fact.isAlias && isSameEntity(fact.subject, item.subject),
    );
    return new Set(
      termsOf([describeItem(memory.vocabulary, item).text, label, ...aliases.map(({ fact }) => fact.object)].join(" ")),
    );
  };
  const isAboutOthers = (item: Item): boolean =>
    entities.includes(self) && item.kind === "note" && item.source.by?.id !== viewer.person.id;
  const candidates = [...new Set(beliefs.map(({ fact }) => fact)), ...hits.map(({ note }) => note)];
  const fitting = candidates.filter(
    (item) => wanted.size > 0 && wanted.isSubsetOf(termsIn(item)) && !isAboutOthers(item),
  );
  const exact = fitting.filter((item) => termsIn(item).size === wanted.size);
  return exact.length === 1 ? exact : fitting;
}

async function forgetAs(guard: Guard, words: string): Promise<Forgetting> {
  const name = /^(?:everything|all|what you know)(?: (?:that )?you know)? about (.+)$|^(me)$/i
    .exec(words)
    ?.slice(1)
    .join("");
  const byId = (await guard.items([words])).filter(({ state }) => state === "active");
  let items = byId;
  if (name) items = await everythingAbout(guard, name);
  else if (byId.length === 0) items = await matching(guard, words);
  if (items.length === 0) return { kind: "unknown" };
  guard.disclose(items);
  const described = items.map((item) => describeItem(guard.memory.vocabulary, item));
  if (!name && items.length > 1) return { kind: "unclear", items: described };
  requireRightToRetire(guard.viewer, items);
  const change = await proposeChange(guard, { kind: "forget", retires: items, occasion: randomUUID() });
  return change
    ? { kind: "forgotten", items: described, changeId: (await applyChange(guard, change)).id }
    : { kind: "unknown" };
}

/** Takes an id, words that fit one thing, or "everything about NAME". */
export function forget(memory: Memory, viewer: Viewer, words: string): Promise<Forgetting> {
  return guarded(memory, viewer, { action: "forget" }, (guard) => forgetAs(guard, words.trim()));
}

/** A setting applies wherever its owner asks, so they can drop it anywhere. Nothing is returned that could be quoted. */
export function forgetSetting(memory: Memory, { person, taskId }: Viewer, words: string): Promise<boolean> {
  return guarded(memory, { ...alone(person), taskId }, { action: "forget" }, async (guard) => {
    const isSetting = (item: Item): boolean =>
      item.kind === "fact" && !!memory.vocabulary.predicates.get(item.predicate)?.setting;
    const meant = (await matching(guard, words)).filter(isSetting);
    // A value from a channel may lie under the one from a DM, and would take its place.
    const retires = (await factsAbout(guard, [personEntity(person)])).filter(
      (fact) => fact.state === "active" && meant.some((one) => one.kind === "fact" && one.predicate === fact.predicate),
    );
    const change =
      retires.length > 0 && (await proposeChange(guard, { kind: "forget", retires, occasion: randomUUID() }));
    if (change) await applyChange(guard, change);
    return retires.length > 0;
  });
}
