import { messageOf } from "../../base/errors.ts";
import { type ClosedPeriod, findPeriod } from "../dates.ts";
import { entitiesIn } from "../facts/read.ts";
import { type Guard, hasConsent, type Memory } from "../guard.ts";
import { type Entity, headingOf, type Note } from "../records.ts";
import { entityTerm, indexTermsOf } from "../search/note-index.ts";
import { cosine, pack, unpack } from "../search/engine.ts";
import { mentions, personEntity, termsOf } from "../words.ts";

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

interface Query {
  text: string;
  /** Each term's weight. */
  weights: Map<string, number>;
  entities: Entity[];
  period: ClosedPeriod | undefined;
  embedding: Note["embedding"];
}

export interface Hit {
  note: Note;
  score: number;
  /** The share of the query's terms, by weight, that the note itself has. */
  coverage: number;
  similarity: number;
  isAboutEntity: boolean;
}

// BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.5;
/** What a word counts for when it stands in a note nearby, nearest first. What came before sets a passage's subject. */
const BEFORE = [0.6, 0.4];
const AFTER = [0.4, 0.2];
const LINKED = 0.2;
/** The share of the score that comes from embeddings, where there are any. */
const MEANING = 0.5;
/** For a note by or about someone whom the query names, and for one from the time that it names. */
const NAMED_BOOST = 1.5;
const DATED_BOOST = 2;

interface Evidence {
  terms: Map<string, number>;
  similarity: number;
}

function evidenceOf(notes: Note[], { weights, embedding }: Query): Map<string, Evidence> {
  const asked = embedding && unpack(embedding.vector);
  const texts = notes.map(indexTermsOf);
  const usualLength = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length || 1;
  return new Map(
    notes.map((note, at) => {
      const all = texts[at] ?? [];
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * all.length) / usualLength);
      const terms = new Map<string, number>();
      const wanted = all.filter((term) => weights.has(term));
      for (const [term, { length }] of Map.groupBy(wanted, (term) => term))
        terms.set(term, ((weights.get(term) ?? 0) * length) / (length + damping));
      const isComparable = asked && note.embedding?.model === embedding.model;
      const similarity = isComparable && note.embedding ? Math.max(0, cosine(asked, unpack(note.embedding.vector))) : 0;
      return [note.id, { terms, similarity }];
    }),
  );
}

/** Each term counts once, where it is strongest: in the note itself or, for less, in one around it. */
function withSurroundings(note: Note, evidence: Map<string, Evidence>): { words: number; meaning: number } {
  const around: [string, number][] = [
    [note.id, 1],
    ...note.before.map((id, at): [string, number] => [id, BEFORE[at] ?? 0]),
    ...note.after.map((id, at): [string, number] => [id, AFTER[at] ?? 0]),
    ...note.links.map((id): [string, number] => [id, LINKED]),
  ];
  const strongest = new Map<string, number>();
  const own = evidence.get(note.id)?.similarity ?? 0;
  let meaning = own;
  for (const [id, share] of around) {
    const { terms = [], similarity = 0 } = evidence.get(id) ?? {};
    for (const [term, score] of terms) strongest.set(term, Math.max(strongest.get(term) ?? 0, score * share));
    meaning = Math.max(meaning, own + share * (similarity - own));
  }
  return { words: [...strongest.values()].reduce((sum, score) => sum + score, 0), meaning };
}

/** Best first. Only the notes that are given lend weight to each other, so one that the guard withheld moves nothing. */
function rank(notes: Note[], query: Query): Hit[] {
  const evidence = evidenceOf(notes, query);
  const scored = notes.map((note) => ({ note, ...withSurroundings(note, evidence) }));
  const bestWords = Math.max(...scored.map(({ words }) => words)) || 1;
  const bestMeaning = Math.max(...scored.map(({ meaning }) => meaning)) || 1;
  const wholeWeight = [...query.weights.values()].reduce((sum, weight) => sum + weight, 0) || 1;
  const speakers = new Set(notes.flatMap(({ source }) => source.by?.name ?? []));
  const named = new Set([...speakers].filter((name) => mentions(query.text, name)));

  return scored
    .map(({ note, words, meaning }): Hit => {
      const { terms = new Map<string, number>(), similarity = 0 } = evidence.get(note.id) ?? {};
      const isAboutEntity = query.entities.some((entity) => terms.has(entityTerm(entity)));
      const isNamed = isAboutEntity || named.has(note.source.by?.name ?? "");
      const isDated = query.period && query.period.from <= note.learnedAt && note.learnedAt < query.period.to;
      const relevance = ((1 - MEANING) * words) / bestWords + (MEANING * meaning) / bestMeaning;
      const score = relevance * (isNamed ? NAMED_BOOST : 1) * (isDated ? DATED_BOOST : 1);
      const coverage = [...terms.keys()].reduce((sum, term) => sum + (query.weights.get(term) ?? 0), 0) / wholeWeight;
      return { note, score, coverage, similarity, isAboutEntity };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** Null where there is no embedding model, or it is down: memory works on the rest, and catches up as it tidies. */
async function embedTexts({ embedder, log }: Memory, texts: string[]): Promise<Note["embedding"][]> {
  if (!embedder || texts.length === 0) return texts.map(() => null);
  try {
    return (await embedder.embed(texts)).map((vector) => ({ model: embedder.name, vector: pack(vector) }));
  } catch (error) {
    log.warn({ cause: messageOf(error) }, "Memory goes on without embeddings");
    return texts.map(() => null);
  }
}

export function lacksEmbedding({ memory: { embedder }, policy }: Guard, note: Note): boolean {
  return embedder !== undefined && note.embedding?.model !== embedder.name && hasConsent(policy, note, "model");
}

export async function withEmbeddings(guard: Guard, notes: Note[]): Promise<Note[]> {
  const wanting = notes.filter((note) => lacksEmbedding(guard, note));
  const texts = wanting.map((note) => `${headingOf(note)}\n${note.text}`.trim());
  const embeddings = await embedTexts(guard.memory, texts);
  const found = new Map(wanting.map(({ id }, at) => [id, embeddings[at]]));
  return notes.map((note) => ({ ...note, embedding: found.get(note.id) ?? note.embedding }));
}
