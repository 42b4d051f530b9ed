export const SKETCH_BITS = 512;

/** A note as the index sees it. Without the store's key, nothing in it can be read or guessed at. */
export interface Entry {
  id: string;
  /** Stands for one audience of one workspace. */
  shelf: string;
  terms: string[];
  sketch: Buffer | null;
}

export interface WeightedTerm {
  term: string;
  weight: number;
}

/** Full-text and vector search for one workspace, on one kind of database. */
export interface IndexEngine {
  put(entries: Entry[]): Promise<void>;
  remove(ids: string[]): Promise<void>;
  ids(): Promise<string[]>;
  size(shelves?: string[]): Promise<number>;
  /** How many notes have each term. */
  frequencies(terms: string[]): Promise<number[]>;
  /** Ids, best first. */
  matching(terms: WeightedTerm[], limit: number): Promise<string[]>;
  /** Ids, nearest first by Hamming distance. */
  nearest(sketch: Buffer, shelves: string[], limit: number): Promise<string[]>;
  /** Drops what removed entries have left in the files, where the engine keeps any of its own. */
  compact?(): Promise<void>;
  close(): Promise<void>;
}
