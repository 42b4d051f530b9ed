import { LRUCache } from "lru-cache";
import type { Embedder } from "../../model/types.ts";
import type { Known, Scorer } from "./known.ts";

/** One model finds unrelated texts 5% alike and another 75%. These show where a model's scale starts. */
const UNRELATED = [
  "what time does the bakery close",
  "book a meeting room for tomorrow",
  "how tall is the highest volcano",
  "my dog keeps chewing the sofa",
  "translate this poem into german",
  "who won the match last night",
  "the build is failing on the main branch",
  "is it going to snow this weekend",
];
const NEAREST_SHARE = 0.15;

interface Embedded {
  examples: Float32Array[];
  declines: Float32Array[];
  /** The mean of the examples. */
  centre: Float32Array;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

function meanOf(vectors: Float32Array[]): Float32Array {
  const sumAt = (index: number): number => vectors.reduce((sum, vector) => sum + (vector[index] ?? 0), 0);
  return vectors[0]?.map((_, index) => sumAt(index) / vectors.length) ?? new Float32Array();
}

/** Gives a scorer for the texts of one request. A method's examples are embedded once, and a failure is not kept. */
export function createMeaning(embedder: Embedder): (texts: string[], methods: Known[]) => Promise<Scorer> {
  const groups = new LRUCache<string, Promise<Embedded>>({ max: 2000 });

  function embedOnce(key: string, examples: string[], declines: string[]): Promise<Embedded> {
    const kept = groups.get(key);
    if (kept) return kept;
    const started = embedder.embed([...examples, ...declines]).then((vectors) => {
      const own = vectors.slice(0, examples.length);
      return { examples: own, declines: vectors.slice(examples.length), centre: meanOf(own) };
    });
    groups.set(key, started);
    started.catch(() => groups.delete(key));
    return started;
  }

  async function embedMethod(method: Known): Promise<[Known, Embedded]> {
    const [examples = [], declines = []] = [method.examples, method.declines].map((all) => all.map(({ text }) => text));
    return [method, await embedOnce(method.key, examples, declines)];
  }

  return async (texts, methods) => {
    const [vectors, unrelated, entries] = await Promise.all([
      embedder.embed(texts),
      embedOnce("unrelated", UNRELATED, []),
      Promise.all(methods.map(embedMethod)),
    ]);
    const embedded = new Map(entries);
    // The mean over their pairs, from the length of their mean.
    const zero = (UNRELATED.length * dot(unrelated.centre, unrelated.centre) - 1) / (UNRELATED.length - 1);
    const alike = (a: Float32Array, b: Float32Array): number => (dot(a, b) - zero) / (1 - zero);

    return (wording, method) => {
      const [request, own] = [vectors[texts.indexOf(wording.text)], embedded.get(method)];
      if (!request || !own) return { examples: 0, declines: [] };
      const nearest = Math.max(0, ...own.examples.map((example) => alike(request, example)));
      const central = alike(request, own.centre) / Math.sqrt(alike(own.centre, own.centre)) || 0;
      return {
        examples: (1 - NEAREST_SHARE) * central + NEAREST_SHARE * nearest,
        declines: own.declines.map((decline) => alike(request, decline)),
      };
    };
  };
}
