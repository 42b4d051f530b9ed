import { LRUCache } from "lru-cache";
import type { Log } from "../../base/log.ts";
import { type Audience, TEAM } from "../../base/task.ts";
import type { Database } from "../../store/database.ts";
import { type Entity, headingOf, type Note } from "../records.ts";
import { termsOf } from "../words.ts";
import { type Entry, type IndexEngine, sketchOf, unpack, type WeightedTerm } from "./engine.ts";
import { openPostgresIndex } from "./postgres.ts";
import { openSqliteIndex } from "./sqlite.ts";

/** Ranking costs time for each note that has a term, and the commonest terms tell the least. */
const MOST_POSTINGS = 5000;

type Embedding = NonNullable<Note["embedding"]>;

interface TextMatches {
  ids: string[];
  /** How rare each term is among the notes that this audience can read. */
  weights: Map<string, number>;
}

/** Finds candidates, and no more: the guard decides which of them are read. */
export interface NoteIndex extends Pick<IndexEngine, "remove" | "ids" | "size" | "compact" | "close"> {
  /** A note that is not active is taken out. */
  put(notes: Note[]): Promise<void>;
  matching(terms: string[], audience: Audience, limit: number): Promise<TextMatches>;
  nearest(embedding: Embedding, audience: Audience, limit: number): Promise<string[]>;
}

/** No word has a colon in it, so this cannot be mistaken for one. */
export const entityTerm = ({ id }: Entity): string => id;

export function indexTermsOf(note: Note): string[] {
  return [...termsOf([note.text, headingOf(note), ...note.tags].join("\n")), ...note.entities.map(entityTerm)];
}

/** `refill` puts every note into the index again, after a damaged one was dropped. */
export async function openNoteIndex(database: Database, log: Log, refill: () => Promise<void>): Promise<NoteIndex> {
  const { cipher, workspace } = database;
  const engine =
    database.engine === "sqlite" ? openSqliteIndex(database, refill) : await openPostgresIndex(database, log);
  const hashes = new LRUCache<string, string>({ max: 100_000, memoMethod: (text) => cipher.blind(text).slice(0, 16) });
  // A word is hashed with its audience, so a search cannot even match what another audience said.
  const blind = (audience: Audience, term: string): string => hashes.memo(`${workspace}\n${audience}\n${term}`);
  const shelfOf = (audience: Audience): string => blind(audience, "");
  const readableBy = (audience: Audience): Audience[] => [...new Set([TEAM, audience])];
  const sketch = ({ model, vector }: Embedding): Buffer => sketchOf(unpack(vector), cipher.blind(`rotation ${model}`));

  const entryOf = (note: Note): Entry => ({
    id: note.id,
    shelf: shelfOf(note.audience),
    // Sorted, so that the order of the words is not kept.
    terms: indexTermsOf(note)
      .map((term) => blind(note.audience, term))
      .sort(),
    sketch: note.embedding && sketch(note.embedding),
  });

  async function matching(terms: string[], audience: Audience, limit: number): Promise<TextMatches> {
    const audiences = readableBy(audience);
    const size = await engine.size(audiences.map(shelfOf));
    const hashed = terms.map((term) => audiences.map((one) => blind(one, term)));
    const counts = size > 0 ? await engine.frequencies(hashed.flat()) : [];
    const rated = terms.map((term, at) => {
      const count = counts.slice(at * audiences.length, (at + 1) * audiences.length).reduce((a, b) => a + b, 0);
      return { term, count, forms: hashed[at] ?? [], weight: Math.log(1 + (size - count + 0.5) / (count + 0.5)) };
    });
    const chosen: WeightedTerm[] = [];
    let postings = 0;
    for (const { count, forms, weight } of rated.toSorted((a, b) => a.count - b.count)) {
      postings += count;
      if (chosen.length > 0 && postings > MOST_POSTINGS) break;
      if (count > 0) chosen.push(...forms.map((term) => ({ term, weight })));
    }
    const ids = chosen.length > 0 ? await engine.matching(chosen, limit) : [];
    return { ids, weights: new Map(rated.map(({ term, weight }) => [term, weight])) };
  }

  return {
    ...engine,
    async put(notes) {
      const { active = [], other = [] } = Object.groupBy(notes, ({ state }) => (state === "active" ? state : "other"));
      if (other.length > 0) await engine.remove(other.map(({ id }) => id));
      if (active.length > 0) await engine.put(active.map(entryOf));
    },
    matching,
    nearest: (embedding, audience, limit) =>
      engine.nearest(sketch(embedding), readableBy(audience).map(shelfOf), limit),
  };
}
