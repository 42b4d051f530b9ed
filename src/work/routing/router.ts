import { LRUCache } from "lru-cache";
import { messageOf } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import type { Profile } from "../../method/profile.ts";
import type { Embedder } from "../../model/types.ts";
import { decide, type Route, type Thresholds } from "./decide.ts";
import { know, type Known, type Scorer, wordingFor } from "./known.ts";
import { createMeaning } from "./meaning.ts";
import { read, type ParsedRequest } from "./parse-request.ts";
import { scoreByWords } from "./words.ts";

export type { Route } from "./decide.ts";

export interface Router {
  route(text: string, methods: Profile[]): Promise<Route>;
}

interface RouterOptions {
  embedder?: Embedder | null | undefined;
  log?: Log | undefined;
  /** How long a request waits for embeddings before it is routed by words alone. */
  patienceMs?: number | undefined;
}

// Chosen on CLINC150's validation split: `npm run bench -- routing --validation`.
const BY_WORDS: Thresholds = { plausible: 0.22, sure: 0.29, lead: 0.16, unknownWork: 0.22 };
const WITH_MEANING: Thresholds = { plausible: 0.32, sure: 0.39, lead: 0.155, unknownWork: 0.32 };
const WORDS_SHARE = 0.33;

const PATIENCE_MS = 1500;
/** After a failure the embedder is left alone for this long, so that an outage slows only one request. */
const REST_MS = 30_000;

function blend(words: Scorer, meaning: Scorer): Scorer {
  const mix = (byWords: number, byMeaning: number): number => WORDS_SHARE * byWords + (1 - WORDS_SHARE) * byMeaning;
  return (wording, method) => {
    const [a, b] = [words(wording, method), meaning(wording, method)];
    const declines = a.declines.map((fit, index) => mix(fit, b.declines[index] ?? 0));
    return { examples: mix(a.examples, b.examples), declines };
  };
}

async function within<T>(ms: number, work: Promise<T>): Promise<T> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`No reply within ${ms} ms.`)), ms);
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** A request that a method lists word for word was put there by a person, and needs no scoring. */
function listedBy({ whole }: ParsedRequest, methods: Known[]): Known | undefined {
  const [only, another] = methods.filter((method) => method.listed.has(wordingFor(method, whole).key));
  return another ? undefined : only;
}

/** How much two methods' examples overlap, from 0 to 1. */
export function similarity(a: Profile, b: Profile): number {
  const [first, second] = [know(a), know(b)];
  const score = scoreByWords([first, second]);
  const meanFit = ({ examples }: Known, other: Known): number =>
    examples.reduce((sum, example) => sum + score(example, other).examples, 0) / examples.length;
  const across = meanFit(first, second) + meanFit(second, first);
  return Math.min(1, across / (meanFit(first, first) + meanFit(second, second))) || 0;
}

export function createRouter({ embedder, log, patienceMs = PATIENCE_MS }: RouterOptions = {}): Router {
  const meaning = embedder && createMeaning(embedder);
  // Word weights depend on all the methods in scope, and the scope on who asks where.
  const wordScorers = new LRUCache<string, Scorer>({ max: 50 });
  let restsUntil = 0;

  function byWords(methods: Known[]): Scorer {
    const key = methods.map((method) => method.key).join();
    const scorer = wordScorers.get(key) ?? scoreByWords(methods);
    wordScorers.set(key, scorer);
    return scorer;
  }

  async function byMeaning({ whole, sentences }: ParsedRequest, methods: Known[]): Promise<Scorer | null> {
    if (!meaning || Date.now() < restsUntil) return null;
    const texts = [whole, ...sentences].flatMap((passage) => methods.map((method) => wordingFor(method, passage).text));
    try {
      return await within(patienceMs, meaning([...new Set(texts)], methods));
    } catch (error) {
      restsUntil = Date.now() + REST_MS;
      log?.warn({ cause: messageOf(error) }, "Routing by words alone, since the embedder failed");
      return null;
    }
  }

  return {
    async route(text: string, profiles: Profile[]): Promise<Route> {
      const reading = read(text);
      const methods = profiles.map(know);
      if (methods.length === 0 || reading.whole.literal.terms.size === 0) return { kind: "declined" };
      const listed = listedBy(reading, methods);
      if (listed) return { kind: "routed", methodId: listed.id };

      const embedded = await byMeaning(reading, methods);
      return embedded
        ? decide(reading, methods, blend(byWords(methods), embedded), WITH_MEANING)
        : decide(reading, methods, byWords(methods), BY_WORDS);
    },
  };
}
