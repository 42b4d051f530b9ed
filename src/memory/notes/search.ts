import { findPeriod } from "../dates.ts";
import { entitiesIn } from "../facts/read.ts";
import type { Guard } from "../guard.ts";
import { entityTerm } from "../search/note-index.ts";
import { personEntity } from "../names.ts";
import type { Entity, Note } from "../records.ts";
import { termsOf } from "../words.ts";
import { embedTexts } from "./embed.ts";
import { type Hit, type Query, rank } from "./rank.ts";

const MOST_TERMS = 40;
const BY_WORDS = 60;
const BY_MEANING = 60;
/** How many of the best candidates bring in the notes around them and those that they link to. */
const FOLLOWED = 20;

interface SearchOptions {
  limit: number;
  /** Leaves out the embedding model, which is a call over the network. */
  isLocal?: boolean;
  /** What the text is known to name. By default they are looked up. */
  entities?: Entity[];
}

export async function activeNotes(guard: Guard, ids: string[]): Promise<Note[]> {
  return (await guard.notes([...new Set(ids)])).filter(({ state }) => state === "active");
}

/** Words, meaning and entities each offer candidates, and one ranking orders them. */
export async function searchNotes(guard: Guard, text: string, options: SearchOptions): Promise<Hit[]> {
  const { memory, viewer, policy } = guard;
  const { limit, isLocal, entities = await entitiesIn(guard, text) } = options;
  const terms = [...new Set([...entities.map(entityTerm), ...termsOf(text)])].slice(0, MOST_TERMS);
  const { ids, weights } = await memory.index.matching(terms, viewer.audience, Math.max(limit, BY_WORDS));
  const maySend = !isLocal && !policy.withdrawn.get(personEntity(viewer.person).id)?.includes("model");
  const [embedding = null] = maySend ? await embedTexts(memory, [text]) : [];
  const near = embedding ? await memory.index.nearest(embedding, viewer.audience, Math.max(limit, BY_MEANING)) : [];

  const candidates = await activeNotes(guard, [...ids, ...near]);
  if (candidates.length === 0) return [];
  const query: Query = { text, weights, entities, embedding, period: findPeriod(text, memory.clock()) };
  const seen = new Set([...ids, ...near]);
  const around = rank(candidates, query)
    .slice(0, FOLLOWED)
    .flatMap(({ note }) => [...note.before, ...note.after, ...note.links])
    .filter((id) => !seen.has(id));
  return rank([...candidates, ...(await activeNotes(guard, around))], query).slice(0, limit);
}
