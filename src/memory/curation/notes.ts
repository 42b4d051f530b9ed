import { canonical, idFor } from "../../base/json.ts";
import { NEGATION, withoutTrailing } from "../../base/text.ts";
import { showDay } from "../dates.ts";
import { type Guard, hasConsent } from "../guard.ts";
import { activeNotes } from "../notes/search.ts";
import { type Change, headingOf, type Note, Scope } from "../records.ts";
import { cosine, unpack } from "../search/engine.ts";
import {
  CALENDAR_WORDS,
  fullName,
  isTeammate,
  keywordsOf,
  mentions,
  sentencesOf,
  STOP_WORDS,
  termsOf,
  wordsOf,
} from "../words.ts";
import { applyChange, proposeChange } from "./changes.ts";

/** `duplicate` is safe to merge. `similar` and `contradicts` are for a person to judge. */
type Relation = "duplicate" | "similar" | "contradicts" | "related" | "unrelated";

const SAME_CLAIM = 0.75;
const SAME_TOPIC = 0.25;
const NEAR_IN_MEANING = 0.6;
const LONGEST_ANSWER = 2;
const AUXILIARIES = new Set(["never", "cannot", "without", "longer", "now", "won"]);

const isValue = (word: string): boolean => /^\d/.test(word) || CALENDAR_WORDS.has(word);
const valuesOf = (text: string): string => wordsOf(text).filter(isValue).join(" ");
const claimOf = (text: string): Set<string> =>
  new Set(
    termsOf(
      wordsOf(text)
        .filter((word) => !isValue(word) && !AUXILIARIES.has(word))
        .join(" "),
    ),
  );

/** The words that are written as names. A first word may be either, so it counts. */
function namesOf(text: string): Set<string> {
  const capitals = wordsOf((text.match(/\p{Lu}[\p{L}\p{N}]*/gu) ?? []).join(" "));
  return new Set(
    termsOf(capitals.filter((word) => !STOP_WORDS.has(word) && !isValue(word) && !AUXILIARIES.has(word)).join(" ")),
  );
}

function overlap(a: Set<string>, b: Set<string>): number {
  return a.intersection(b).size / (a.union(b).size || 1);
}

function similarity({ embedding: a }: Note, { embedding: b }: Note): number {
  return a && b && a.model === b.model ? cosine(unpack(a.vector), unpack(b.vector)) : 0;
}

/** Signs and symbols stay: "$5" is not "€5". */
const plainly = (text: string): string => withoutTrailing(text.toLowerCase().replaceAll(/\s+/g, " "), ".!");

/** "The billing contact is Kim" and "The billing contact is Raj": one opening, and two short answers to it. */
function fillSameBlank(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const parting = first.findIndex((word, at) => word !== second[at]);
  const opening = first.slice(0, Math.max(0, parting));
  const isShort = [first, second].every(({ length }) => length > parting && length - parting <= LONGEST_ANSWER);
  const isSpecific = termsOf(opening.join(" ")).length >= (opening.at(-1) === "on" ? 1 : 2);
  return isShort && isSpecific && /^(is|are|on|at|by|prefers?)$/.test(opening.at(-1) ?? "");
}

/** "Northwind likes calls" and "Northwind hates calls": one subject and one object, with another verb between them. */
function differInVerb(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const [at = 0, another] = first.flatMap((word, index) => (word === second[index] ? [] : index));
  const subject = a.split(/\s+/).slice(0, at);
  const isVerb = [first[at], second[at]].every(
    (word) => word?.endsWith("s") && !STOP_WORDS.has(word) && a.concat(b).includes(word),
  );
  const isBetween =
    at > 0 && at < first.length - 1 && subject.every((word, index) => index === 0 || /^\p{Lu}/u.test(word));
  return first.length === second.length && another === undefined && isVerb && isBetween;
}

function relate(a: Note, b: Note): Relation {
  const [claimA, claimB] = [claimOf(a.text), claimOf(b.text)];
  const shared = overlap(claimA, claimB);
  // The same sentence about two customers, from two people about themselves, or under two headings says two things.
  const speakerOf = ({ text, source }: Note): string => (/\b(I|[Mm]y|me)\b/.test(text) && source.by?.id) || "";
  const [headingA, headingB] = [fullName(headingOf(a)), fullName(headingOf(b))];
  const isSameSetting = speakerOf(a) === speakerOf(b) && (headingA === headingB || !headingA || !headingB);
  if (isSameSetting && (fillSameBlank(a.text, b.text) || differInVerb(a.text, b.text))) return "contradicts";
  const isSameSubject = isSameSetting && namesOf(a.text).isSubsetOf(claimB) && namesOf(b.text).isSubsetOf(claimA);
  if (isSameSubject && plainly(a.text) === plainly(b.text)) return headingA === headingB ? "duplicate" : "similar";
  if (isSameSubject && shared >= SAME_CLAIM) {
    const isOpposed = NEGATION.test(a.text) !== NEGATION.test(b.text);
    return isOpposed || valuesOf(a.text) !== valuesOf(b.text) ? "contradicts" : "similar";
  }
  const sharesEntity = a.entities.some((entity) => b.entities.some(({ id }) => id === entity.id));
  const sharesWords = claimA.intersection(claimB).size >= 2 && (sharesEntity || shared >= SAME_TOPIC);
  return sharesWords || similarity(a, b) >= NEAR_IN_MEANING ? "related" : "unrelated";
}

const CANDIDATES = 12;
const MOST_LINKS = 8;
const MOST_TERMS = 40;
const MOST_HISTORY = 20;

interface Curated {
  linked: number;
  /** What came of comparing it, each with the other note. */
  changes: { change: Change; other: Note }[];
}

/** Only notes with the very same readers may change each other. */
function arePeers({ policy }: Guard, a: Note, b: Note): boolean {
  const readersOf = (note: Note): string =>
    canonical([
      note.audience,
      note.tags.filter((tag) => policy.vocabulary.tags.has(tag)).sort(),
      Scope.options.map((scope) => hasConsent(policy, note, scope)),
    ]);
  return readersOf(a) === readersOf(b);
}

async function neighboursOf(guard: Guard, note: Note): Promise<Note[]> {
  const { index } = guard.memory;
  const { ids } = await index.matching(
    [...new Set(termsOf(note.text))].slice(0, MOST_TERMS),
    note.audience,
    CANDIDATES,
  );
  const near = note.embedding ? await index.nearest(note.embedding, note.audience, CANDIDATES) : [];
  return activeNotes(
    guard,
    [...ids, ...near].filter((id) => id !== note.id),
  );
}

/** The new context uses only words that the neighbour already has, so forgetting the new note leaves nothing of it. */
function linkedBack(neighbour: Note, note: Note, now: string): Note {
  if (neighbour.links.includes(note.id)) return neighbour;
  const links = [note.id, ...neighbour.links].slice(0, MOST_LINKS);
  const theirs = new Set(termsOf(note.text));
  const topic = neighbour.keywords.filter((word) => termsOf(word).some((term) => theirs.has(term)));
  if (topic.length === 0) return { ...neighbour, links };
  const [first, ...rest] = [...neighbour.history, { at: now, context: neighbour.context, causeId: note.id }];
  const pointer = `See also a note of ${showDay(note.learnedAt)} on ${topic.join(", ")}`;
  const context = [first?.context, pointer].filter(Boolean).join(". ");
  return { ...neighbour, links, context, history: first ? [first, ...rest.slice(1 - MOST_HISTORY)] : [] };
}

/** Compares a note with its nearest neighbours: merges a duplicate, raises a contradiction, links what is related. */
export async function curateNote(guard: Guard, note: Note): Promise<Curated> {
  const changes: Curated["changes"] = [];
  const links: string[] = [];
  for (const other of await neighboursOf(guard, note)) {
    const relation = relate(note, other);
    // The passages of one document know each other by their order, and each import decides which of them stay.
    const isOneDocument = note.source.document !== null && note.source.document === other.source.document;
    if (relation === "unrelated" || isOneDocument) continue;
    const isPeer = arePeers(guard, note, other);
    const isNewer = other.learnedAt === note.learnedAt ? other.isTended : other.learnedAt < note.learnedAt;
    const [older, newer] = isNewer ? [other, note] : [note, other];
    if (isPeer && relation !== "related") {
      const isSafe = relation === "duplicate" && newer.source.document === null && older.source.document === null;
      const [gone, kept] = isSafe ? [newer, older] : [older, newer];
      const kind = relation === "contradicts" ? "contradiction" : "merge";
      const change = await proposeChange(guard, { kind, retires: [gone], keeps: [kept] });
      if (change) changes.push({ change: isSafe ? await applyChange(guard, change) : change, other });
      if (change && isSafe && gone === note) return { linked: 0, changes };
    }
    if (links.push(other.id) <= MOST_LINKS && isPeer)
      await guard.update(other, (latest) => linkedBack(latest, note, guard.now));
  }
  await guard.update(note, (latest) => ({
    ...latest,
    links: [...new Set([...latest.links, ...links])].slice(0, MOST_LINKS),
    isTended: true,
  }));
  return { linked: Math.min(links.length, MOST_LINKS), changes };
}

const FEWEST_TOPICS = 3;
const LEANS_BACK =
  /^(it|its|they|their|he|she|his|her|this|that|these|those|but|so|then|otherwise|however|unless|except)\b/i;

/** A sentence stays with the one before it if it shares a word with that topic, or points back to it. */
function topicsOf(text: string): string[] {
  const topics: string[] = [];
  for (const sentence of sentencesOf(text)) {
    const current = topics.at(-1);
    const continues =
      current && (LEANS_BACK.test(sentence) || !new Set(termsOf(current)).isDisjointFrom(new Set(termsOf(sentence))));
    if (continues) topics[topics.length - 1] = `${current} ${sentence}`;
    else topics.push(sentence);
  }
  return topics;
}

/** A split can part a sentence from what it depends on, so it waits for a person. Documents are split as they come in. */
export async function proposeSplit(guard: Guard, note: Note): Promise<void> {
  const topics = note.source.document === null ? topicsOf(note.text) : [];
  if (topics.length < FEWEST_TOPICS) return;
  const ids = topics.map((_, at) => idFor("note", note.id, at));
  const parts = topics.map((text, at): Note => ({
    ...note,
    id: ids[at] ?? "",
    state: "held",
    text,
    context: headingOf(note),
    history: [],
    keywords: keywordsOf(text),
    entities: note.entities.filter((entity) => isTeammate(entity) || mentions(text, entity.name)),
    before: ids.slice(Math.max(0, at - 1), at),
    after: ids.slice(at + 1, at + 2),
    links: [],
    embedding: null,
    isTended: false,
  }));
  if (await proposeChange(guard, { kind: "split", retires: [note], activates: parts })) await guard.add(parts);
}
