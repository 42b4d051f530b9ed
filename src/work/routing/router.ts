import { LRUCache } from "lru-cache";
import { messageOf } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import { memoize } from "../../base/memoize.ts";
import type { Profile } from "../../method/profile.ts";
import type { Embedder } from "../../model/types.ts";
import { DETERMINERS, proseOf, tidy, tokenize } from "../inputs/english.ts";
import { type Contrast, ENOUGH_EXAMPLES, learnContrast, type Odds } from "./contrast.ts";
import {
  type ParsedRequest,
  type Passage,
  parseRequest,
  termOf,
  termsOf,
  wishedActions,
  type Wording,
} from "./parse-request.ts";
import { createMeaning, indexMethod, type IndexedMethod, scoreByWords, type Scorer, wordingFor } from "./scores.ts";
import { joinVocabularies, knows, spell, type Spelled, type Vocabulary } from "./vocabulary.ts";

export type Route =
  | { kind: "routed"; methodId: string }
  | { kind: "unsure"; methodIds: string[] }
  | { kind: "declined" };

export function methodIdsOf(route: Route): string[] {
  if (route.kind === "declined") return [];
  return route.kind === "routed" ? [route.methodId] : route.methodIds;
}

/** None of these depends on how many methods there are. */
interface Thresholds {
  /** Below this fit a method is not worth a mention. */
  plausible: number;
  /** The least fit that is routed. */
  sure: number;
  /** How far the fit must exceed `RIVAL_SHARE` of its closest rival: another method, or one of its near misses. */
  lead: number;
  /** The fit of an imagined rival, which stands for all the work that no method does. */
  unknownWork: number;
}

const RIVAL_SHARE = 0.8;
/** A near miss that fits better than the examples by this much counts whatever its words are. */
const CLEARLY_NEARER = 0.1;
const MOST_OFFERED = 3;

interface MethodFit {
  method: IndexedMethod;
  fit: number;
  /** A near miss is closer than its examples, or it is asked to do what it never does. */
  isRuledOut: boolean;
  isSure: boolean;
}

const topicsOf = memoize(({ terms }: Wording) => [...terms.keys()].filter((term) => terms.get(term) === "content"));

function newTopicsOf(wording: Wording, method: IndexedMethod): string[] {
  return topicsOf(wording).filter((topic) => !method.terms.has(topic));
}

function fitsOf(passage: Passage, methods: IndexedMethod[], score: Scorer, thresholds: Thresholds): MethodFit[] {
  const fits = methods
    .map((method) => ({ method, ...score(wordingFor(method, passage), method) }))
    .sort((a, b) => b.examples - a.examples);
  return fits.map(({ method, examples: fit, declines }, rank) => {
    const hasNewTopic = newTopicsOf(wordingFor(method, passage), method).length > 0;
    // "Why did the login fail?" is a near miss by one word. It says nothing against a request with no such word.
    const applies = method.declines.map((near) => hasNewTopic || newTopicsOf(near, method).length === 0);
    const decline = Math.max(0, ...declines.filter((near, index) => applies[index] || near > fit + CLEARLY_NEARER));
    const rival = Math.max(fits[1]?.examples ?? 0, hasNewTopic ? Math.max(decline, thresholds.unknownWork) : 0);
    const isRuledOut = decline > fit || passage.actions.some((action) => !method.actions.has(action));
    const leads = rank === 0 && fit >= thresholds.sure && fit - RIVAL_SHARE * rival >= thresholds.lead;
    return { method, fit, isRuledOut, isSure: leads && !isRuledOut };
  });
}

/** "Any idea?" adds nothing to the sentence before it, but "When does their contract end?" is another request. */
function asksSomethingElse(passage: Passage, { method, fit, isRuledOut }: MethodFit, { sure }: Thresholds): boolean {
  const wording = wordingFor(method, passage);
  const newTopics = newTopicsOf(wording, method).length;
  if (!passage.isAsking || newTopics === 0) return false;
  return isRuledOut || (fit < sure && newTopics >= topicsOf(wording).length / 2);
}

/** A long request buries its point, so each sentence is weighed as well as the whole. */
function decide(
  { whole, sentences }: ParsedRequest,
  methods: IndexedMethod[],
  score: Scorer,
  thresholds: Thresholds,
): Route {
  const telling = sentences.filter(({ nameless }) => topicsOf(nameless).length > 0);
  const weighed = [whole, ...telling].flatMap((passage) =>
    fitsOf(passage, methods, score, thresholds).map((methodFit) => ({ passage, ...methodFit })),
  );
  const sure = weighed.filter(({ isSure }) => isSure);
  const asked = sure.filter(({ passage }) => passage !== whole && passage.isAsking);
  const [chosen, another] = new Set((asked.length > 0 ? asked : sure).map(({ method }) => method));
  const hasOtherRequest = weighed.some(
    ({ passage, ...methodFit }) =>
      methodFit.method === chosen && passage !== whole && asksSomethingElse(passage, methodFit, thresholds),
  );
  if (chosen && !another && !hasOtherRequest) return { kind: "routed", methodId: chosen.id };

  const plausible = weighed.filter(({ fit, isRuledOut }) => fit >= thresholds.plausible && !isRuledOut);
  const methodIds = [...new Set(plausible.sort((a, b) => b.fit - a.fit).map(({ method }) => method.id))];
  return methodIds.length > 0 ? { kind: "unsure", methodIds: methodIds.slice(0, MOST_OFFERED) } : { kind: "declined" };
}

/**
 * The least probability that is routed. `familiar`: the method's examples have every word. `named`: the request names a thing
 * that they never do, as in "the laptop". `suspect`: it holds
 * a word of command, or asks about something of the customer's that they never mention, as in "Contoso's login".
 */
const SURE = { familiar: 0.62, usual: 0.75, named: 0.85, suspect: 0.95 };
const PLAUSIBLE = 0.2;
/** How many times likelier than the next method the chosen one is. */
const LEAST_RATIO = 3;

function leastOddsFor({ own }: IndexedMethod, { text, names }: Spelled, { orders }: Passage): number {
  const tokens = tokenize(proseOf(text));
  const isName = (at: number): boolean => names.slice(0, 1).some(({ span }) => span[0] <= at && at < span[1]);
  const strange = tokens.flatMap((token, at) =>
    termOf(token.lower)[1] === "content" && !isName(at) && !knows(own, token) ? at : [],
  );
  const isOwned = (at: number): boolean => isName(at - 1) && Boolean(tokens[at - 1]?.isPossessive);
  if (orders.length > 0 || strange.some(isOwned)) return SURE.suspect;
  if (strange.some((at) => DETERMINERS.has(tokens[at - 1]?.lower ?? ""))) return SURE.named;
  return strange.length > 0 ? SURE.usual : SURE.familiar;
}

/** The contrast has the last word on methods with examples enough, and likeness on the others. */
function settle(byLikeness: Route, odds: Odds, spelled: Spelled, whole: Passage, methods: IndexedMethod[]): Route {
  const chanceOf = ({ id }: IndexedMethod): number => odds.get(id) ?? 0;
  // "They want a refund" is a wish to be met, unless a question comes with it.
  const wanted = [...whole.orders, ...(whole.isAsking ? [] : wishedActions(whole.literal.text))];
  const topics = [...termsOf(proseOf(spelled.text))].flatMap(([term, kind]) => (kind === "content" ? term : []));
  const able = methods.filter(
    ({ actions, own, terms }) =>
      wanted.every((action) => actions.has(action)) && topics.some((topic) => own.stems.has(topic) || terms.has(topic)),
  );
  const ranked = able.filter((method) => chanceOf(method) >= PLAUSIBLE).sort((a, b) => chanceOf(b) - chanceOf(a));
  const [best] = ranked;
  const rival = Math.max(0, ...methods.filter((method) => method !== best).map(chanceOf));
  const isSure =
    best !== undefined && chanceOf(best) >= Math.max(leastOddsFor(best, spelled, whole), LEAST_RATIO * rival);
  const isSmall = (id: string): boolean =>
    methods.some((method) => method.id === id && method.examples.length < ENOUGH_EXAMPLES);
  const liked = methodIdsOf(byLikeness).filter(isSmall);
  const small = byLikeness.kind === "routed" ? liked[0] : undefined;
  if (small && (!isSure || best.id === small)) return byLikeness;
  if (isSure && !small && !isSmall(best.id)) return { kind: "routed", methodId: best.id };
  const methodIds = [...new Set([...liked, ...ranked.map(({ id }) => id)])];
  return methodIds.length > 0 ? { kind: "unsure", methodIds: methodIds.slice(0, MOST_OFFERED) } : { kind: "declined" };
}

/** All that depends on the methods in scope together, and so on who asks where. */
interface Library {
  byWords: Scorer;
  vocabulary: Vocabulary;
  contrast: Contrast | null;
}

const libraries = new LRUCache<string, Library, IndexedMethod[]>({
  max: 50,
  memoMethod(_key, _old, { context: methods }) {
    const vocabulary = joinVocabularies(methods.flatMap(({ own, near }) => [own, near]));
    return { byWords: scoreByWords(methods), vocabulary, contrast: learnContrast(methods, vocabulary) };
  },
});

export function libraryOf(methods: IndexedMethod[]): Library {
  return libraries.memo(methods.map(({ key }) => key).join(), { context: methods });
}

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
function listedBy({ whole }: ParsedRequest, methods: IndexedMethod[]): IndexedMethod | undefined {
  const [only, another] = methods.filter((method) => method.listed.has(wordingFor(method, whole).key));
  return another ? undefined : only;
}

/** With hundreds of examples on each side, one comparison would stall the server. */
const MOST_COMPARED = 30;

function sampleOf(profile: Profile): IndexedMethod {
  const method = indexMethod(profile);
  const examples = method.examples.filter((_, at, { length }) => at % Math.ceil(length / MOST_COMPARED) === 0);
  return { ...method, examples, declines: [] };
}

/** How much two methods' examples overlap, from 0 to 1. */
export function similarity(a: Profile, b: Profile): number {
  const [first, second] = [sampleOf(a), sampleOf(b)];
  const score = scoreByWords([first, second]);
  const meanFit = ({ examples }: IndexedMethod, other: IndexedMethod): number =>
    examples.reduce((sum, example) => sum + score(example, other).examples, 0) / examples.length;
  const across = meanFit(first, second) + meanFit(second, first);
  return Math.min(1, across / (meanFit(first, first) + meanFit(second, second))) || 0;
}

export function createRouter({ embedder, log, patienceMs = PATIENCE_MS }: RouterOptions = {}): Router {
  const meaning = embedder && createMeaning(embedder);
  let restsUntil = 0;

  async function byMeaning({ whole, sentences }: ParsedRequest, methods: IndexedMethod[]): Promise<Scorer | null> {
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
      const request = parseRequest(text);
      const methods = profiles.map(indexMethod);
      if (methods.length === 0 || request.whole.literal.terms.size === 0) return { kind: "declined" };
      const listed = listedBy(request, methods);
      if (listed) return { kind: "routed", methodId: listed.id };

      const { byWords, vocabulary, contrast } = libraryOf(methods);
      const embedded = await byMeaning(request, methods);
      const byLikeness = embedded
        ? decide(request, methods, blend(byWords, embedded), WITH_MEANING)
        : decide(request, methods, byWords, BY_WORDS);
      if (!contrast) return byLikeness;
      const spelled = spell(vocabulary, tidy(text));
      return settle(byLikeness, contrast(spelled), spelled, request.whole, methods);
    },
  };
}
