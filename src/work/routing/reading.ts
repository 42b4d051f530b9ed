// All that can be told of a request with no model: the jobs that it asks for, and what those jobs do not account for.
import { stemmer } from "stemmer";
import type { Profile } from "../../method/profile.ts";
import { GRAMMAR, isPlain, proseOf, tidy, type Token, tokenize } from "../inputs/english.ts";
import type { Name } from "../inputs/names.ts";
import { withoutNoteRequest } from "../inputs/note.ts";
import { ENOUGH_EXAMPLES } from "./contrast.ts";
import { ASKING, mentionsAction, parseRequest, SENTENCE_END, termOf, termsOf } from "./parse-request.ts";
import { libraryOf, methodIdsOf, type Route, type Router } from "./router.ts";
import { indexMethod } from "./scores.ts";
import { knows, type Spelled, spell } from "./vocabulary.ts";

export interface Job {
  methodId: string;
  /** The clauses that ask for it, with their slips mended. */
  text: string;
}

export interface Reading extends Spelled {
  /** Of the request as a whole. */
  route: Route;
  /** No model is likely to choose otherwise. */
  isCertain: boolean;
  jobs: Job[];
  /** The clauses that ask for something else. */
  asides: string[];
  /** It tells Knack to change something, and no method does that. */
  isOrder: boolean;
  isAsking: boolean;
}

interface Clause {
  text: string;
  /** It is added to the one before, and so is a request of its own and not the background to one. */
  isAdded: boolean;
  isAsking: boolean;
  isOrder: boolean;
  /** It has a word that many of its method's examples have, and does not tell of what someone is going to do. */
  isPointed: boolean;
  route: Route;
}

const CERTAIN = 0.85;
const KEY_SHARE = 0.2;
const MOST_CLAUSES = 8;
const ADDING = /^(?:and|also)\b/i;
const BEFORE_ADDING = /,? (?=(?:and|also) )/i;

const isTopic = (word: string): boolean => termOf(word)[1] === "content";
const topicsIn = (text: string): string[] =>
  [...termsOf(proseOf(text))].flatMap(([term, kind]) => (kind === "content" ? term : []));

/** People put a question after its background with only a comma between. */
function splitBeforeQuestions(text: string): string[] {
  const pieces: string[] = [];
  for (const piece of text.split(", ")) {
    if (pieces.length === 0 || ASKING.test(piece.split(" ", 1).join().replace("?", ""))) pieces.push(piece);
    else pieces.push(`${pieces.pop()}, ${piece}`);
  }
  return pieces;
}

function clausesOf({ text, names }: Spelled): Pick<Clause, "text" | "isAdded">[] {
  const nameWords = new Set(names.flatMap((name) => topicsIn(name.text)));
  const sentences = withoutNoteRequest(tidy(text)).split(SENTENCE_END);
  const clauses = sentences.flatMap((sentence, at) =>
    sentence
      .split(BEFORE_ADDING)
      .flatMap(splitBeforeQuestions)
      .map((clause) => ({
        text: clause.trim(),
        isAdded: ADDING.test(clause) || (sentence.endsWith("?") && Boolean(sentences[at - 1]?.endsWith("?"))),
      })),
  );
  return clauses
    .filter((clause) => topicsIn(clause.text).some((topic) => !nameWords.has(topic)))
    .slice(0, MOST_CLAUSES);
}

const routedTo = ({ route }: Pick<Clause, "route">): string | undefined =>
  route.kind === "routed" ? route.methodId : undefined;

function hasKeyWord(text: string, profile: Profile): boolean {
  const { examples } = indexMethod(profile);
  return topicsIn(text).some(
    (topic) => examples.filter(({ terms }) => terms.has(topic)).length >= KEY_SHARE * examples.length,
  );
}

/** The methods that the clauses ask for. One word after "and" is an item of a list: "the amount and date". */
function methodsAskedFor(route: Route, clauses: Clause[], hasName: boolean): string[] {
  const routed = clauses.filter((clause) => clause.isPointed);
  const listed = routed.filter(
    (clause, at) =>
      (clause.isAdded || routed[at + 1]?.isAdded) && (!clause.isAdded || tokenize(clause.text).length > 2),
  );
  const several = [...new Set(listed.flatMap((clause) => routedTo(clause) ?? []))];
  if (several.length > 1) return several;
  if (route.kind === "routed") return [route.methodId];
  // Beside an order or a second question, the request as a whole fits nothing.
  const [only, another] = new Set(routed.flatMap((clause) => routedTo(clause) ?? []));
  const isAsked =
    routed.some(({ isAsking }) => isAsking) ||
    methodIdsOf(route)[0] === only ||
    (hasName && clauses.some(({ isAsking }) => isAsking));
  return only && !another && isAsked ? [only] : [];
}

export async function readRequest(router: Router, request: string, profiles: Profile[]): Promise<Reading> {
  const methods = profiles.map(indexMethod);
  const { vocabulary, contrast } = libraryOf(methods);
  const spelled = spell(vocabulary, tidy(request));
  const { whole } = parseRequest(spelled.text);
  const pieces = clausesOf(spelled);
  const [route, clauses] = await Promise.all([
    router.route(request, profiles),
    Promise.all(
      (pieces.length > 1 ? pieces : []).map(async (piece): Promise<Clause> => {
        const text = piece.text.replace(ADDING, "").trim();
        const own = await router.route(text, profiles);
        const { orders, actions } = parseRequest(text).whole;
        const profile = profiles.find(({ id }) => id === routedTo({ route: own }));
        const isPointed = actions.length === 0 && profile !== undefined && hasKeyWord(text, profile);
        return { ...piece, route: own, isOrder: !profile && orders.length > 0, isPointed, isAsking: ASKING.test(text) };
      }),
    ),
  ]);
  const fitting = methodsAskedFor(route, clauses, spelled.names.length > 0);
  const chosen = profiles.filter(({ id }) => fitting.includes(id));
  const names = spelled.names.map(({ text }) => text);
  const strangeIn = ({ text }: Clause): number =>
    Math.min(...chosen.map((profile) => unreadIn(text, profile, names).flatMap((run) => run.split(" ")).length));
  const isTaken = (clause: Clause): boolean => methodIdsOf(clause.route).some((id) => fitting.includes(id));
  const asides = clauses.filter(
    (clause) =>
      !isTaken(clause) &&
      (clause.isOrder || (clause.isAsking && strangeIn(clause) > 0) || (clause.isAdded && clause.isPointed)),
  );
  // In "Their invoice went up. When does their contract end?" what fits a method is only the background.
  const asking = clauses.filter(({ isAsking }) => isAsking);
  const isBackground =
    asking.length > 0 && asking.every((clause) => asides.includes(clause) && !clause.isAdded && strangeIn(clause) > 1);
  const methodIds = isBackground ? [] : fitting;
  const jobs = methodIds.map((methodId) => {
    const isOthers = (clause: Clause): boolean =>
      asides.includes(clause) || methodIds.some((id) => id !== methodId && routedTo(clause) === id);
    const own = clauses.filter((clause) => !isOthers(clause)).map(({ text }) => text);
    return { methodId, text: own.length < clauses.length ? own.join("\n") : spelled.text };
  });
  const routed = methods.find(({ id }) => id === routedTo({ route }));
  const isByContrast =
    contrast && routed && routed.examples.length >= ENOUGH_EXAMPLES && !routed.listed.has(whole.nameless.key);
  const isWish = whole.actions.length > 0 || (!whole.isAsking && mentionsAction(spelled.text));
  return {
    ...spelled,
    route: route.kind === "routed" && isBackground ? { kind: "unsure", methodIds: fitting } : route,
    isCertain: isByContrast ? (contrast(spelled).get(routed.id) ?? 0) >= CERTAIN : routed !== undefined,
    jobs,
    asides: asides.filter(({ isOrder }) => !isOrder).map(({ text }) => text),
    isOrder: jobs.length > 0 ? asides.some(({ isOrder }) => isOrder) : route.kind === "declined" && isWish,
    isAsking:
      whole.isAsking ||
      whole.orders.length > 0 ||
      pieces.some(({ text }) => ASKING.test(text.replace(ADDING, "").trim())),
  };
}

/** The runs of words that neither the method's examples nor these values of its inputs account for. */
export function unreadIn(text: string, profile: Profile, values: string[]): string[] {
  const method = indexMethod(profile);
  const prose = proseOf(withoutNoteRequest(text));
  const given = new Set(values.flatMap((value) => tokenize(value).map(({ lower }) => lower)));
  const terms = termsOf(prose);
  // A word that is no term by itself was read with its neighbours: "went up".
  const isUnread = (token: Token): boolean =>
    isTopic(token.lower) &&
    !GRAMMAR.has(token.lower) &&
    !given.has(token.lower) &&
    !knows(method.own, token) &&
    token.lower.split("-").some((part) => terms.has(stemmer(part)) && !method.terms.has(stemmer(part)));
  const runs: Token[][] = [];
  let isOpen = false;
  for (const token of tokenize(prose)) {
    const isIn = isUnread(token);
    if (isIn && isOpen && token.gap === " ") runs.at(-1)?.push(token);
    else if (isIn) runs.push([token]);
    isOpen = isIn;
  }
  return runs.map((run) => run.map((token) => token.text).join(" "));
}

const MOST_NEIGHBOURS = 8;

/**
 * The terms that recur in the near misses most like a question. Those word one question in many ways, and so lead from
 * "block an account" to a note that says "lock out".
 */
export function termsNear(question: string, profiles: Profile[]): string[] {
  const asked = new Set(topicsIn(question));
  const neighbours = profiles
    .flatMap((profile) => indexMethod(profile).written.declines)
    .map(({ text }) => new Set(topicsIn(text)))
    .map((topics) => ({ topics, shared: topics.intersection(asked).size }))
    .filter(({ shared }) => shared > 1)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST_NEIGHBOURS);
  const uses = Map.groupBy(
    neighbours.flatMap(({ topics }) => [...topics.difference(asked)]),
    (topic) => topic,
  );
  return [...uses].flatMap(([topic, { length }]) =>
    length > 1 || neighbours.length < MOST_NEIGHBOURS / 2 ? topic : [],
  );
}

/** A word of this many examples belongs to the asking, and not to the thing that is asked about. */
const FRAME_EXAMPLES = 3;
const WORTH = { topic: 1, frame: -0.8, grammar: -0.15 };
const LEAST_WORTH = 1.5;

/** The stretch of a request that is least like its method's examples, and so is what it is about. */
export function topicOf({ text, names }: Spelled, profile: Profile): string | undefined {
  const { written } = indexMethod(profile);
  const uses = Map.groupBy(
    written.examples.flatMap(({ tokens }) => [...new Set(tokens.map(({ lower }) => stemmer(lower)))]),
    (stem) => stem,
  );
  const prose = proseOf(text);
  const tokens = tokenize(prose);
  let best = { start: 0, end: 0, worth: 0 };
  let open = { start: 0, worth: 0 };
  for (const [at, token] of tokens.entries()) {
    const isName = names.some(({ span }) => span[0] <= at && at < span[1]);
    const isFrame = (uses.get(stemmer(token.lower))?.length ?? 0) >= FRAME_EXAMPLES;
    const worth =
      /^\d/.test(token.lower) || (isTopic(token.lower) && !isFrame)
        ? WORTH.topic
        : isTopic(token.lower)
          ? WORTH.frame
          : WORTH.grammar;
    if (open.worth <= 0 || /[^ "'/]/.test(token.gap)) open = { start: token.start, worth: 0 };
    open.worth = isName ? 0 : open.worth + worth;
    if (open.worth > best.worth) best = { ...open, end: token.end };
  }
  return best.worth >= LEAST_WORTH ? prose.slice(best.start, best.end) : undefined;
}

/** The names that stand in a list: "A and B", "A, B", "A? also B". With no such list there are none. */
export function listedNames({ text, names }: Spelled): string[] {
  const tokens = tokenize(proseOf(text));
  const inOrder = names.toSorted((a, b) => a.span[0] - b.span[0]);
  const isJoined = (earlier: Name | undefined, later: Name | undefined): boolean => {
    if (!earlier || !later) return false;
    const before = tokens[later.span[0] - 1];
    return earlier.span[1] === later.span[0] || (before !== undefined && isPlain(before) && ADDING.test(before.lower));
  };
  const isListed = (name: Name, at: number): boolean =>
    / (?:and|&) /.test(name.text) || isJoined(inOrder[at - 1], name) || isJoined(name, inOrder[at + 1]);
  return inOrder.filter(isListed).map((name) => name.text);
}
