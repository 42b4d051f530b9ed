import { canonical } from "../../base/json.ts";
import { applyChange, proposeChange } from "../curation/changes.ts";
import { showDay } from "../dates.ts";
import type { Guard } from "../guard.ts";
import { hasConsent } from "../policy.ts";
import { type Change, type Note, Scope } from "../records.ts";
import { termsOf } from "../words.ts";
import { relate } from "./compare.ts";
import { activeNotes } from "./search.ts";

const CANDIDATES = 12;
const MOST_LINKS = 8;
const MOST_TERMS = 40;
const MOST_HISTORY = 20;

interface Tended {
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
export async function tendNote(guard: Guard, note: Note): Promise<Tended> {
  const changes: Tended["changes"] = [];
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
