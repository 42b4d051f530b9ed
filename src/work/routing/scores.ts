import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { memoize } from "../../base/memoize.ts";
import type { Profile } from "../../method/profile.ts";
import type { Embedder } from "../../model/types.ts";
import { proseOf, type Token, tokenize } from "../inputs/english.ts";
import { type Passage, parseRequest, type TermKind, type Wording } from "./parse-request.ts";
import { namesAmong, type Vocabulary, vocabularyOf } from "./vocabulary.ts";

interface Written {
  text: string;
  tokens: Token[];
}

/** What routing knows of one method. It is built once for each state of the profile. */
export interface IndexedMethod {
  id: string;
  /** The same for profiles that route alike. */
  key: string;
  /** Its examples name customers, so an unfamiliar name in a request counts for nothing. */
  takesNames: boolean;
  actions: ReadonlySet<string>;
  /** The keys of its examples, unless they are among its near misses too. */
  listed: ReadonlySet<string>;
  /** Every term of its examples. */
  terms: ReadonlySet<string>;
  examples: Wording[];
  declines: Wording[];
  /** Both as they stand, with the words that they use as names. */
  written: { examples: Written[]; declines: Written[]; names: ReadonlySet<string> };
  /** The words that it accounts for, and those of its near misses. */
  own: Vocabulary;
  near: Vocabulary;
}

/** How well a wording fits a method's examples, and each of its near misses. All reach 1 at most. */
interface Fit {
  examples: number;
  declines: number[];
}

export type Scorer = (wording: Wording, method: IndexedMethod) => Fit;

const built = new LRUCache<string, IndexedMethod, Profile>({
  max: 2000,
  memoMethod: (key, _old, { context }) => build(context, key),
});

export function wordingFor({ takesNames }: Pick<IndexedMethod, "takesNames">, passage: Passage): Wording {
  return takesNames ? passage.nameless : passage.literal;
}

function passagesOf(texts: string[]): Passage[] {
  return texts.map((text) => parseRequest(text).whole).filter((passage) => passage.literal.terms.size > 0);
}

function build({ id, title, description, routing }: Profile, key: string): IndexedMethod {
  const examples = passagesOf(routing.examples.length > 0 ? routing.examples : [title]);
  const takesNames = examples.filter((example) => example.isAboutSomeone).length > examples.length / 5;
  const wordingOf = (passage: Passage): Wording => wordingFor({ takesNames }, passage);
  const actions = new Set(examples.flatMap((example) => example.actions));
  // "Void the November invoice" is stopped by its verb, and must not count against every talk of that invoice.
  const declines = passagesOf(routing.declines).filter((near) => near.actions.every((action) => actions.has(action)));
  const keysOf = (passages: Passage[]): Set<string> => new Set(passages.map((passage) => wordingOf(passage).key));
  const wordings = [...examples, ...passagesOf([description])].map(wordingOf);
  const [served = [], missed = []] = [routing.examples, routing.declines].map((texts) =>
    texts.map((text) => ({ text, tokens: tokenize(proseOf(text)) })),
  );
  const tokensOf = (texts: Written[]): Token[][] => texts.map(({ tokens }) => tokens);
  const names = namesAmong(tokensOf([...served, ...missed]));
  return {
    id,
    key,
    written: { examples: served, declines: missed, names },
    own: vocabularyOf(tokensOf(served), names),
    near: vocabularyOf(tokensOf(missed), names),
    takesNames,
    actions,
    listed: keysOf(examples).difference(keysOf(declines)),
    terms: new Set(wordings.flatMap(({ terms }) => [...terms.keys()])),
    examples: wordings,
    declines: declines.map(wordingOf),
  };
}

export const indexMethod: (profile: Profile) => IndexedMethod = memoize((profile: Profile) => {
  const key = hash("sha1", JSON.stringify([profile.id, profile.title, profile.description, profile.routing]));
  return built.memo(key, { context: profile });
});

/** Of length 1. */
type Vector = ReadonlyMap<string, number>;

const KIND_WEIGHTS: Record<TermKind, number> = { content: 1, asking: 1, minor: 0.8, pair: 0.6 };
/** A few methods cannot show which words are common, so imagined ones make their number up to this. */
const FEWEST_METHODS = 30;
const IMAGINED_USE: Record<TermKind, number> = { content: 0.02, asking: 0.05, minor: 0.4, pair: 0.02 };
const IMAGINED_MINOR_PAIR = 0.2;
/** A word in every example matters more than a word in one, but not in proportion. */
const REPEAT_POWER = 0.75;
const MIX = { centre: 0.6, nearest: 0.2, coverage: 0.2 };

function toUnit(entries: [string, number][]): Vector {
  const length = Math.sqrt(entries.reduce((sum, [, weight]) => sum + weight ** 2, 0));
  return new Map(entries.map(([term, weight]) => [term, weight / length]));
}

/**
 * Compares a request with many vectors, and touches only those that share a term with it. A coverage is the share of
 * the request that is made of terms which the vector has at all.
 */
function compareWith(vectors: Vector[]): (request: Vector) => { cosines: Float64Array; coverages: Float64Array } {
  const uses = new Map<string, { at: number; weight: number }[]>();
  for (const [at, vector] of vectors.entries())
    for (const [term, weight] of vector) (uses.get(term) ?? uses.set(term, []).get(term))?.push({ at, weight });
  const { length } = vectors;
  return (request) => {
    const [cosines, coverages] = [new Float64Array(length), new Float64Array(length)];
    for (const [term, asked] of request) {
      for (const { at, weight } of uses.get(term) ?? []) {
        cosines[at] = (cosines[at] ?? 0) + asked * weight;
        coverages[at] = (coverages[at] ?? 0) + asked ** 2;
      }
    }
    return { cosines, coverages };
  };
}

function countTerms(wordings: Wording[]): Map<string, { kind: TermKind; count: number }> {
  const counts = new Map<string, { kind: TermKind; count: number }>();
  for (const [term, kind] of wordings.flatMap(({ terms }) => [...terms])) {
    counts.set(term, { kind, count: (counts.get(term)?.count ?? 0) + 1 });
  }
  return counts;
}

/** Scores by shared words. A word weighs more the fewer of these methods use it. */
export function scoreByWords(methods: IndexedMethod[]): Scorer {
  const users = new Map<string, number>();
  for (const term of methods.flatMap(({ terms }) => [...terms])) {
    users.set(term, (users.get(term) ?? 0) + 1);
  }
  const imagined = Math.max(0, FEWEST_METHODS - methods.length);
  function weigh(term: string, kind: TermKind): number {
    const use = kind === "pair" && term.includes("~") ? IMAGINED_MINOR_PAIR : IMAGINED_USE[kind];
    const share = ((users.get(term) ?? 0) + 2 + use * imagined) / (methods.length + imagined);
    return KIND_WEIGHTS[kind] * Math.log(1 + 1 / share);
  }
  const vectorOf = ({ terms }: Wording): Vector => toUnit([...terms].map(([term, kind]) => [term, weigh(term, kind)]));
  const requestOf = memoize(vectorOf);
  const comparerOf = memoize(({ examples, declines }: IndexedMethod) => {
    const centre = toUnit(
      [...countTerms(examples)].map(([term, { kind, count }]) => [term, weigh(term, kind) * count ** REPEAT_POWER]),
    );
    return compareWith([centre, ...declines.map(vectorOf), ...examples.map(vectorOf)]);
  });

  return (wording, method) => {
    const { cosines, coverages } = comparerOf(method)(requestOf(wording));
    const fit = (at: number, nearest: number): number =>
      MIX.centre * (cosines[at] ?? 0) + MIX.nearest * nearest + MIX.coverage * (coverages[at] ?? 0);
    return {
      examples: fit(0, Math.max(0, ...cosines.subarray(1 + method.declines.length))),
      declines: method.declines.map((_, at) => fit(1 + at, cosines[1 + at] ?? 0)),
    };
  };
}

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
export function createMeaning(embedder: Embedder): (texts: string[], methods: IndexedMethod[]) => Promise<Scorer> {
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

  async function embedMethod(method: IndexedMethod): Promise<[IndexedMethod, Embedded]> {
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
