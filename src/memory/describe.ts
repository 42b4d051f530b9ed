import { showDay, showPeriod } from "./dates.ts";
import type { Belief } from "./facts/read.ts";
import { type Fact, headingOf, type Item, type Note } from "./records.ts";
import { phrasesOf, type Vocabulary } from "./vocabulary.ts";

/** A fact or a note, ready to show. All of it is plain text. */
export interface Remembered {
  id: string;
  kind: Item["kind"];
  text: string;
  /** Such as "said by Kim, 5 Nov 2026". */
  source: string;
  /** Why it should not be relied on as it stands. */
  caveat: string | null;
  isPrivate: boolean;
}

/** Matches the end of every recalled line, so that one that is pasted back is not taken for a teammate's word. */
export const SOURCE_MARK = /\((?:said by|read from|from) .{0,300}, \d{1,2} [A-Z][a-z]{2} \d{4}[;)]/;

function showSource({ source: { kind, by, document, message }, learnedAt }: Item): string {
  const origin = {
    told: `said by ${by?.name ?? "a former teammate"}`,
    extracted: `said by ${by?.name ?? "a former teammate"}`,
    record: `read from the records in ${message}`,
    document: `from ${document}`,
  }[kind];
  return `${origin}, ${showDay(learnedAt)}`;
}

export function showFact({ predicates }: Vocabulary, fact: Fact, belief?: Belief): string {
  const { during = fact.valid, isOver = fact.valid.to !== null && fact.valid.to <= fact.learnedAt } = belief ?? {};
  const predicate = predicates.get(fact.predicate);
  const [phrase = `{subject}'s ${fact.predicate} is {value}`] = predicate ? phrasesOf(predicate) : [];
  const slots = { subject: fact.subject.name, value: predicate?.type === "date" ? showDay(fact.object) : fact.object };
  const sentence = phrase
    .replaceAll(/\(([^|)]*)[^)]*\)/g, "$1")
    .replaceAll(/ +/g, " ")
    .replace(" is ", isOver ? " was " : " is ")
    .trim()
    .replace(/^[a-z]/, (letter) => letter.toUpperCase())
    .replaceAll(/\{(subject|value)\}/g, (_, slot: keyof typeof slots) => slots[slot]);
  // With no date given, a fact holds from when it was learned, which its source already tells.
  const isDated = during.to !== null || during.from !== fact.learnedAt;
  return isDated ? `${sentence}, ${showPeriod(during)}` : sentence;
}

export function describeItem(vocabulary: Vocabulary, item: Item): Remembered {
  return {
    id: item.id,
    kind: item.kind,
    text: item.kind === "fact" ? showFact(vocabulary, item) : showNote(item),
    source: showSource(item),
    caveat: item.kind === "note" && item.disputedBy.length > 0 ? "a later note may say otherwise" : null,
    isPrivate: item.audience !== "team",
  };
}

function showNote(note: Note): string {
  return [headingOf(note), note.text].filter(Boolean).join(": ");
}

export function describeBelief(vocabulary: Vocabulary, belief: Belief): Remembered {
  const { fact, isStale } = belief;
  const limit = fact.level === "session" ? "for this thread only" : null;
  const caveat = isStale ? "may be out of date" : limit;
  return { ...describeItem(vocabulary, fact), text: showFact(vocabulary, fact, belief), caveat };
}

export function asLine({ text, source, caveat }: Remembered): string {
  return `${text.replaceAll(/\s+/g, " ")} (${source}${caveat ? `; ${caveat}` : ""})`;
}

/** The first items that fit, at about four characters a token. One that is too long gives way to shorter ones. */
export function withinBudget(items: Remembered[], tokens: number): Remembered[] {
  let left = tokens;
  return items.filter((item) => {
    const cost = Math.ceil(asLine(item).length / 4);
    if (cost > left) return false;
    left -= cost;
    return true;
  });
}
