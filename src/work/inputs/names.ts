import { wordSet } from "../../base/text.ts";
import { LEGAL_FORMS } from "../../memory/words.ts";
import { isMonthName } from "./month.ts";
import {
  BELONGING,
  follows,
  GRAMMAR,
  isCapitalised,
  isNumber,
  isPlain,
  PLACES_OF_WORK,
  proseOf,
  type Role,
  roleOf,
  type Span,
  SPEAKS,
  type Token,
  tokenize,
} from "./english.ts";

/**
 * `firm`: written or placed as a name. `loose`: an unfamiliar word. `faint`: a word that is ordinary here, and worth a
 * look-up only when there is nothing else.
 */
export type Strength = "firm" | "loose" | "faint";

export interface Name {
  text: string;
  /** Other ways to read it. A mere part is never one: "Harbor Freight" does not name Harbor. */
  alternatives: string[];
  strength: Strength;
  span: Span;
  role: Role;
}

/** A text, and which of its words are not yet part of a name. */
interface Words {
  prose: string;
  tokens: Token[];
  isCommon(token: Token): boolean;
  isFree(index: number): boolean;
}

/** `readings` are further spans that could be the name. */
type Find = { span: Span; strength: Strength; readings?: Span[] };

const MOST_WORDS = 6;
const STRENGTHS: Strength[] = ["firm", "loose", "faint"];
const ROLES: Role[] = ["owner", "subject", "object", null, "thing"];
const JOINERS = wordSet("& and of the de la du van von der");
/** Everyday words that start a name sooner than a sentence. */
const NAME_STARTERS = wordSet("new old first big little great good best high north one two three next open true");
const NAME_ENDINGS = LEGAL_FORMS.union(wordSet("sons daughters partners associates company group"));
const QUOTED = /"[^"\n]+"|`[^`\n]+`|(?<!\S)'[^'\n]+'(?!\p{L})/gu;

const isPlace = (token: Token): boolean => PLACES_OF_WORK.has(token.lower);

/** The runs of neighbouring words that pass a test. `joins` says which small words may stand inside one. */
function runsOf(
  { tokens, isFree }: Words,
  belongs: (token: Token, index: number) => boolean,
  joins: (joiner: Token, next: Token) => boolean,
): Span[] {
  const runs: Span[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.text === "&" || !isFree(index) || !belongs(token, index)) continue;
    const last = runs.at(-1);
    const between = last ? tokens.slice(last[1], index) : [];
    const isSuffix = LEGAL_FORMS.has(token.lower) && token.gap === ", ";
    const isJoined = between.length <= 2 && between.every((word) => follows(word) && joins(word, token));
    // "Ben's Bikes" goes on after its possessive, and "Acme's invoice" does not.
    const closes = last && tokens[last[1] - 1]?.isPossessive && (isPlain(token) || !isCapitalised(token));
    if (last && isJoined && !closes && (follows(token) || isSuffix)) last[1] = index + 1;
    else runs.push([index, index + 1]);
  }
  return runs;
}

function quoted({ prose, tokens }: Words): Find[] {
  return [...prose.matchAll(QUOTED)].flatMap(({ 0: quote, index }): Find[] => {
    const start = tokens.findIndex((token) => token.start > index);
    const end = tokens.findLastIndex((token) => token.start < index + quote.length) + 1;
    const isSentence = end - start > 3 && tokens.slice(start, end).some((token) => GRAMMAR.has(token.text));
    return start < 0 || isSentence ? [] : [{ span: [start, end], strength: "firm" }];
  });
}

/** Where a run of capitalised words may end early: "Acme Invoice", "Acme's Pro plan", "Acme's CFO". */
function earlyEnds(tokens: Token[], [start, end]: Span): Span[] {
  const isWhole = ["owner", "subject"].includes(roleOf(tokens, [start, end]) ?? "");
  return tokens.slice(start + 1, end).flatMap((token, offset): Span[] => {
    const index = start + 1 + offset;
    const startsTopic = BELONGING.test(token.lower) && tokens.slice(index, end).every(isPlain);
    const isPlanName = index === end - 1 && /^(?:plan|tier)$/.test(tokens[end]?.lower ?? "");
    const isOwned = tokens[index - 1]?.isPossessive && (!isWhole || /^[A-Z]{2,3}$/.test(token.text));
    return startsTopic || isPlanName || isOwned ? [[start, index]] : [];
  });
}

function capitalised(words: Words): Find[] {
  const { tokens, isCommon } = words;
  // Capitals say nothing where every word has them.
  if (tokens.length >= 5 && tokens.every((token) => isCapitalised(token) || isNumber(token))) return [];
  const isWrittenAsName = (token: Token, index: number): boolean => {
    if (!isCapitalised(token) || token.text === "I" || isNumber(token)) return false;
    // "PDF" and "VAT" have their capitals wherever they stand.
    if (/^[A-Z]{3,}$/.test(token.text) && isCommon(token)) return false;
    const next = tokens[index + 1];
    const leadsName = follows(next) && isCapitalised(next) && !isPlace(next) && !isMonthName(next.lower);
    if (isMonthName(token.lower) || isPlace(token)) return leadsName && !token.isPossessive && !isPlain(next);
    if (!token.startsSentence) return !GRAMMAR.has(token.lower) || leadsName || /^[A-Z]{2}$/.test(token.text);
    const isJoined =
      follows(next) && JOINERS.has(next.lower) && !isCommon(token) && /^\p{Lu}/u.test(tokens[index + 2]?.text ?? "");
    return (leadsName || isJoined) && !GRAMMAR.has(token.lower);
  };
  return runsOf(words, isWrittenAsName, (joiner) => JOINERS.has(joiner.lower)).flatMap(([start, end]): Find[] => {
    const [first, ...rest] = tokens.slice(start, end);
    if (!first || [first, ...rest].every((word) => GRAMMAR.has(word.lower))) return [];
    // "Check Acme" starts with a verb, but so does "Drop Shipping".
    const mayBeVerb = first.startsSentence && isCommon(first) && !NAME_STARTERS.has(first.lower) && rest.length > 0;
    const span: Span = [mayBeVerb ? start + 1 : start, end];
    const strength = roleOf(tokens, span) === "thing" ? "faint" : "firm";
    return [{ span, strength, readings: [[start, end], ...earlyEnds(tokens, span)] }];
  });
}

/** An everyday word next to an unfamiliar one may belong to the name: "open door", "acme support's". */
function widened({ tokens, isFree }: Words, [start, end]: Span): Span {
  const mayJoin = (index: number): boolean => {
    const token = tokens[index];
    return token !== undefined && isFree(index) && !GRAMMAR.has(token.lower) && !isMonthName(token.lower);
  };
  const hasStarter = follows(tokens[start]) && mayJoin(start - 1) && NAME_STARTERS.has(tokens[start - 1]?.lower ?? "");
  const next = tokens[end];
  const isOpenEnded = follows(next) && mayJoin(end) && !tokens[end - 1]?.isPossessive && !isPlace(next);
  const hasEnding =
    isOpenEnded &&
    !BELONGING.test(next.lower) &&
    (NAME_ENDINGS.has(next.lower) || (next.isPossessive && !/^(?:month|year|week)$/.test(next.lower)));
  return [hasStarter ? start - 1 : start, hasEnding ? end + 1 : end];
}

function unfamiliar(words: Words): Find[] {
  const { tokens, isCommon } = words;
  const joins = (joiner: Token, next: Token): boolean =>
    joiner.text === "&" || (JOINERS.has(joiner.lower) && NAME_ENDINGS.has(next.lower));
  return runsOf(words, (token) => !isCommon(token), joins).flatMap((run): Find[] => {
    const span = widened(words, run);
    const [start, end] = span;
    const role = roleOf(tokens, span);
    const isInflected = end - start === 1 && /(?:ly|ed|ing)$/.test(tokens[start]?.lower ?? "");
    const isPlaced = role === "owner" || role === "subject" || (role === "object" && !isInflected);
    const unplaced = role === null && !isInflected ? "loose" : "faint";
    const strength = isPlaced ? "firm" : unplaced;
    if (strength === "faint" && role !== "object") return [];
    const before = follows(tokens[start]) ? tokens[start - 1] : undefined;
    const readings: Span[] = [];
    if (before && !GRAMMAR.has(before.lower) && roleOf(tokens, [start - 1, end]) === role && role !== "thing") {
      readings.push([start - 1, end]);
    }
    if (before && isMonthName(before.lower)) readings.push([start - 1, end]);
    if (before?.lower === "of") readings.push([start - 2, end]);
    return [{ span, strength, readings }];
  });
}

/** A name can be made of everyday words, and then only its place gives it away: "good work's invoice". */
function placed(words: Words): Find[] {
  const { tokens, isCommon } = words;
  const isRole = (token: Token): boolean =>
    /^(?:customer|client|user|contact|month|year|week|let)s?$/.test(token.lower);
  const isLeft = (token: Token): boolean =>
    !GRAMMAR.has(token.lower) && !isMonthName(token.lower) && !SPEAKS.test(token.lower) && !isNumber(token);
  return runsOf(words, isLeft, (joiner) => joiner.text === "&").flatMap((span): Find[] => {
    const run = tokens.slice(...span);
    const role = roleOf(tokens, span);
    const isEveryday = run.every((token) => isPlain(token) || isPlace(token));
    if (run.some(isRole) || tokens[span[0] - 1]?.lower.startsWith("th")) return [];
    if (role === "owner" || (role === "subject" && !isEveryday)) {
      const readings = run.map((_, offset): Span => [span[0] + offset, span[1]]).slice(0, -1);
      const isFirm =
        (run.length > 1 && run.at(-1)?.isPossessive) || (role === "owner" ? !isEveryday : !run.every(isCommon));
      return [{ span, strength: isFirm ? "firm" : "faint", readings }];
    }
    // A word that a method's examples use may still be a customer's name.
    return role === "object" && !run.some((token) => isPlain(token) || isPlace(token))
      ? [{ span, strength: "faint" }]
      : [];
  });
}

/** Names in a text, best first. `ordinary` holds further words that are unlikely to be names. */
export function findNames(text: string, ordinary: ReadonlySet<string> = new Set()): Name[] {
  const prose = proseOf(text);
  const tokens = tokenize(prose);
  const taken = new Set<number>();
  const words: Words = {
    prose,
    tokens,
    isCommon: (token) => isPlain(token) || isPlace(token) || ordinary.has(token.lower),
    isFree: (index) => !taken.has(index),
  };
  const lengthOf = ([start, end]: Span): number => end - start;
  const names: Name[] = [];
  for (const finder of [quoted, capitalised, unfamiliar, placed]) {
    for (const { span, strength, readings = [] } of finder(words)) {
      for (let index = span[0]; index < span[1]; index++) taken.add(index);
      const numbered = tokens[span[0] - 1];
      if (numbered && isNumber(numbered) && follows(tokens[span[0]])) readings.push([span[0] - 1, span[1]]);
      const spans = [span, ...readings].filter(
        (one) => one[0] >= 0 && lengthOf(one) > 0 && lengthOf(one) <= MOST_WORDS,
      );
      const [best, ...alternatives] = new Set(
        spans.map(([start, end]) => prose.slice(tokens[start]?.start, tokens[end - 1]?.end)),
      );
      const role = roleOf(tokens, span);
      if (best && role !== "excluded") names.push({ text: best, alternatives, strength, span, role });
    }
  }
  const rankOf = ({ strength, role }: Name): number => STRENGTHS.indexOf(strength) * ROLES.length + ROLES.indexOf(role);
  return names.sort((a, b) => rankOf(a) - rankOf(b) || a.span[0] - b.span[0]);
}
