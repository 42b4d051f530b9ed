import { COMPANY_SUFFIXES, DETERMINERS, GRAMMAR, isEveryday, PLACES_OF_WORK, wordSet } from "./english.ts";
import { isMonthName } from "./month.ts";
import { proseOf, type Token, tokenize } from "./tokens.ts";

/**
 * `firm`: written or placed as a name. `loose`: an unfamiliar word. `faint`: a word that is ordinary here, and worth a
 * look-up only when there is nothing else.
 */
export type Strength = "firm" | "loose" | "faint";

export interface Name {
  text: string;
  strength: Strength;
  /** The positions of its first word and of the word after its last. */
  span: [number, number];
  /** Someone who speaks or owns something, which a topic or an acronym does not. */
  isSubject: boolean;
  /** Shorter phrases within it that could be the name by themselves. */
  parts: string[];
}

const MOST_WORDS = 6;
const JOINERS = wordSet("& and of the de la du van von der");
const LEADS = wordSet("for about did does do is was has customer client company account called named from at why");
const SPEAKS =
  /^(?:ask(?:s|ed|ing)?|say(?:s|ing)?|said|want(?:s|ed)|wrote|thinks?|wonder(?:s|ing)|complain(?:s|ed|ing))$/;
const GREETINGS = wordSet("hi hey hello hiya dear thanks cheers cc");

const isCapitalised = (token: Token): boolean => /\p{Lu}/u.test(token.text);
const isNumber = (token: Token): boolean => /^[\d.-]+(?:st|nd|rd|th|x|k)?$/.test(token.lower);
const isFamiliar = (word: string): boolean => GRAMMAR.has(word) || isEveryday(word) || isMonthName(word);
const isPlain = (token: Token): boolean => isNumber(token) || token.lower.split("-").every(isFamiliar);
const follows = (token: Token | undefined): token is Token => token?.gap === " ";

/** Whether the words from `start` up to `end` stand where a sentence puts a name. */
function slotOf(tokens: Token[], start: number, end: number): "subject" | "object" | null {
  if (tokens[end - 1]?.isPossessive) return "subject";
  const verb = tokens[/^(?:is|are|was|has|just)$/.test(tokens[end]?.lower ?? "") ? end + 1 : end];
  if (follows(tokens[end]) && SPEAKS.test(verb?.lower ?? "")) return "subject";
  return follows(tokens[start]) && LEADS.has(tokens[start - 1]?.lower ?? "") ? "object" : null;
}

/** Finds the runs of neighbouring words that pass a test, joined across "&" or "of". */
function runsOf(tokens: Token[], belongs: (token: Token, index: number) => boolean): [number, number][] {
  const runs: [number, number][] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.text === "&" || !belongs(token, index)) continue;
    const last = runs.at(-1);
    const between = last ? tokens.slice(last[1], index) : [];
    const isSuffix = COMPANY_SUFFIXES.has(token.lower) && token.gap === ", ";
    const isJoined = between.length <= 2 && between.every((word) => follows(word) && JOINERS.has(word.lower));
    const closes = last && tokens[last[1] - 1]?.isPossessive && (isPlain(token) || !isCapitalised(token));
    if (last && isJoined && !closes && (follows(token) || isSuffix)) last[1] = index + 1;
    else runs.push([index, index + 1]);
  }
  return runs;
}

/** Names in a text, best first. `ordinary` holds further words that are unlikely to be names. */
export function findNames(text: string, ordinary: ReadonlySet<string> = new Set()): Name[] {
  const prose = proseOf(text);
  const tokens = tokenize(prose);
  const phrase = (start: number, end: number): string => prose.slice(tokens[start]?.start, tokens[end - 1]?.end);
  const isPlace = (token: Token): boolean => PLACES_OF_WORK.has(token.lower);
  const isCommon = (token: Token): boolean => isPlain(token) || isPlace(token) || ordinary.has(token.lower);
  // Capitals say nothing where every word has them.
  const hasCase = tokens.length < 5 || tokens.some((token) => !isCapitalised(token) && !isNumber(token));
  const found: (Name & { rank: number })[] = [];

  function offer(start: number, end: number, strength: Strength, rank: number): void {
    if (end <= start || end - start > MOST_WORDS) return;
    const parts: string[] = [];
    for (let length = end - start - 1; length > 0; length--) {
      for (let from = start; from + length <= end; from++) {
        const words = tokens.slice(from, from + length);
        const edges = [words[0], words.at(-1)].map((word) => word?.lower ?? "");
        if (edges.some((word) => JOINERS.has(word)) || COMPANY_SUFFIXES.has(edges[0] ?? "")) continue;
        if (length > 1 || !words.every(isCommon)) parts.push(phrase(from, from + length));
      }
    }
    const isSubject = slotOf(tokens, start, end) === "subject";
    found.push({ text: phrase(start, end), strength, span: [start, end], isSubject, parts, rank });
  }
  const isTaken = (index: number): boolean => found.some(({ span }) => span[0] <= index && index < span[1]);

  for (const { 0: quoted, index } of prose.matchAll(/"[^"\n]+"|`[^`\n]+`|(?<!\S)'[^'\n]+'(?!\p{L})/gu)) {
    const start = tokens.findIndex((token) => token.start > index);
    const end = tokens.findLastIndex((token) => token.start < index + quoted.length) + 1;
    const isSentence = end - start > 3 && tokens.slice(start, end).some((token) => GRAMMAR.has(token.text));
    if (start >= 0 && !isSentence) offer(start, end, "firm", 0);
  }

  const isWrittenAsName = (token: Token, index: number): boolean => {
    if (!hasCase || isTaken(index) || !isCapitalised(token) || token.text === "I") return false;
    const next = tokens[index + 1];
    const leadsName = follows(next) && isCapitalised(next) && !isPlace(next) && !isMonthName(next.lower);
    if (isMonthName(token.lower) || isPlace(token)) return leadsName && !token.isPossessive && !isPlain(next);
    if (!token.startsSentence) return !GRAMMAR.has(token.lower) || leadsName || /^[A-Z]{2}$/.test(token.text);
    return !isPlain(token) || (leadsName && !GRAMMAR.has(token.lower));
  };
  for (const [start, end] of runsOf(tokens, isWrittenAsName)) {
    const [first, words] = [tokens[start], tokens.slice(start, end)];
    if (!first || words.every((word) => GRAMMAR.has(word.lower))) continue;
    const slot = slotOf(tokens, start, end);
    const isGreeted = GREETINGS.has(tokens[start - 1]?.lower ?? "") && slot !== "subject" && !follows(tokens[end]);
    if (isGreeted) offer(start, end, "faint", 7);
    else if (first.startsSentence && end - start === 1 && !slot) continue;
    else if (first.startsSentence && isCommon(first) && words.slice(1).some((word) => !isCommon(word))) {
      // "Check Acme" starts with a verb, and "Open Sesame" does not.
      offer(start + 1, end, "firm", 1);
      if (!/^(?:check|explain|compare|review|investigate|find|tell|show|ask|help)$/.test(first.lower)) {
        found.push({
          text: phrase(start, end),
          strength: "firm",
          span: [start + 1, end],
          isSubject: false,
          parts: [],
          rank: 0.5,
        });
      }
    } else offer(start, end, "firm", slot === "subject" ? 1 : words.every(isCommon) ? 3 : 2);
  }

  for (const [start, end] of runsOf(tokens, (token, index) => !isTaken(index) && !isCommon(token))) {
    const mayExtend = (index: number): boolean => {
      const token = tokens[index];
      return token !== undefined && !isTaken(index) && !GRAMMAR.has(token.lower) && !token.isPossessive;
    };
    const slot = slotOf(tokens, start, end);
    const before = tokens[start - 1];
    const isNoun = follows(tokens[start]) && before && (DETERMINERS.has(before.lower) || before.isPossessive);
    const isInflected = end - start === 1 && /(?:ly|ed|ing)$/.test(tokens[start]?.lower ?? "");
    // An everyday word next to it may belong to the name: "open door", "acme support's".
    const from = follows(tokens[start]) && mayExtend(start - 1) ? start - 1 : start;
    const next = tokens[end];
    const to = follows(next) && slot !== "subject" && !GRAMMAR.has(next.lower) && !isTaken(end) ? end + 1 : end;
    if (to > end && slotOf(tokens, start, to) === "subject") offer(start, to, "firm", 1);
    else if (slot === "subject" || (slot && !isInflected)) offer(start, end, "firm", slot === "subject" ? 1 : 2);
    else offer(start, end, isInflected ? "faint" : "loose", isInflected ? 7 : isNoun ? 5 : 4);
    if (
      from < start &&
      (slotOf(tokens, from, end) === "object" || LEADS.has(tokens[from - 1]?.lower ?? "") || (from === 0 && slot))
    ) {
      const last = found.at(-1);
      if (last)
        found.push({ ...last, text: phrase(from, last.span[1]), parts: [], rank: Math.min(last.rank, 2) - 0.5 });
    }
  }

  const isLeft = (token: Token, index: number): boolean =>
    !isTaken(index) && !GRAMMAR.has(token.lower) && !isMonthName(token.lower) && !SPEAKS.test(token.lower);
  for (const [start, end] of runsOf(tokens, (token, index) => isLeft(token, index) && !isPlace(token))) {
    const before = tokens[start - 1]?.lower ?? "";
    const words = tokens.slice(start, end);
    const isRole =
      DETERMINERS.has(before) ||
      words.some((word) => /^(?:customer|client|user|month|year|week|let)s?$/.test(word.lower));
    if (slotOf(tokens, start, end) === "subject" && !isRole)
      offer(start, end, words.length > 1 || !words.every(isPlain) ? "firm" : "faint", 3);
    else if (!isRole) {
      for (const [from, to] of runsOf(words, (word) => !isPlain(word))) {
        const isObject = slotOf(tokens, start + from, start + to) === "object";
        offer(start + from, start + to, isObject ? "loose" : "faint", isObject ? 5 : 6);
      }
    }
  }
  for (const [index, token] of tokens.entries()) {
    if (isPlace(token) && !isTaken(index) && slotOf(tokens, index, index + 1) === "subject")
      offer(index, index + 1, "faint", 6);
  }
  return found.sort((a, b) => a.rank - b.rank || a.span[0] - b.span[0]);
}

/** The words of a method's examples, without the names in them. */
export function ordinaryWords(vocabulary: string[]): Set<string> {
  const words = new Set<string>();
  const names = new Set<string>();
  for (const text of vocabulary) {
    const spans = findNames(text).filter((name) => name.strength === "firm");
    for (const [index, token] of tokenize(proseOf(text)).entries()) {
      (spans.some(({ span }) => span[0] <= index && index < span[1]) ? names : words).add(token.lower);
    }
  }
  return words.difference(names);
}
