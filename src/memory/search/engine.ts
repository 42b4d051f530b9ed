import { createHash } from "node:crypto";
export const SKETCH_BITS = 512;

/** A note as the index sees it. Without the store's key, nothing in it can be read or guessed at. */
export interface Entry {
  id: string;
  /** A keyed hash of its workspace and audience. */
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

const ROUNDS = 3;

/** One byte for each dimension, which moves a cosine by well under 0.01. */
export function pack(vector: Float32Array): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer).toString("base64");
}

export function unpack(packed: string): Int8Array {
  const bytes = Buffer.from(packed, "base64");
  return new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    const x = a[at] ?? 0;
    const y = b[at] ?? 0;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product / (Math.sqrt(squaresA * squaresB) || 1);
}

/** The Walsh-Hadamard transform, in place. The length is a power of two. */
function mix(values: Float64Array): void {
  for (let half = 1; half < values.length; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let at = start; at < start + half; at++) {
        const low = values[at] ?? 0;
        const high = values[at + half] ?? 0;
        values[at] = low + high;
        values[at + half] = low - high;
      }
    }
  }
}

/**
 * The signs of a vector after a secret rotation. Near vectors share most of their bits, whatever their length was.
 * An embedding can be turned back into much of its text, so the index holds this in its place.
 */
export function sketchOf(vector: Int8Array, secret: string): Buffer {
  const values = new Float64Array(2 ** Math.ceil(Math.log2(Math.max(vector.length, SKETCH_BITS))));
  values.set(vector);
  const flips = createHash("shake256", { outputLength: values.length }).update(secret).digest();
  for (let round = 0; round < ROUNDS; round++) {
    for (let at = 0; at < values.length; at++) if ((flips[at] ?? 0) & (1 << round)) values[at] = -(values[at] ?? 0);
    mix(values);
  }
  const sketch = Buffer.alloc(SKETCH_BITS / 8);
  for (let bit = 0; bit < SKETCH_BITS; bit++) {
    if ((values[bit] ?? 0) > 0) sketch[bit >> 3] = (sketch[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
  return sketch;
}
