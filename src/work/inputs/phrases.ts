// Reads a text or a number with no model, by the phrases that its method declares: "{} more seats", "ending in #".
import { NEGATION } from "../../base/text.ts";
import type { Input } from "../../method/recipe.ts";
import { follows, GRAMMAR, tidy, type Token, tokenize } from "./english.ts";

export interface Phrase {
  value: string | number;
  /** All of the request that the phrase accounts for. */
  matched: string;
}

const MOST_WORDS = 12;
const NEGATION_REACH = 4;

/** "1,500", "$5" and "5%" are not the number 5 or 500. */
function isWholeNumber(tokens: Token[], at: number): boolean {
  const [token, next] = [tokens[at], tokens[at + 1]];
  const isJoined = /^,$|\p{Sc}$/u.test(token?.gap ?? "") || next?.gap === "," || next?.gap.startsWith("%");
  return /^\d{1,9}$/.test(token?.text ?? "") && !isJoined;
}

/** The places where each way of filling a slot would end. Open words run to the end of their clause. */
function endsOfSlot(tokens: Token[], at: number, isNumber: boolean, isLast: boolean): number[] {
  if (isNumber) return isWholeNumber(tokens, at) ? [at + 1] : [];
  const ends = tokens[at] ? [at + 1] : [];
  for (let end = at + 1; end < at + MOST_WORDS && /^[ "'/]+$/.test(tokens[end]?.gap ?? ""); end++) ends.push(end + 1);
  return isLast ? ends.slice(-1) : ends;
}

function findOne(phrase: string, text: string, tokens: Token[], isNumber: boolean): Phrase | undefined {
  const [head = "", slot, tail = ""] = phrase.split(/(\{\}|#)/);
  const [before, after] = [tokenize(head), tokenize(tail)];
  const standsAt = (words: Token[], at: number): boolean =>
    words.every(
      ({ lower }, index) => tokens[at + index]?.lower === lower && (index === 0 || follows(tokens[at + index])),
    );
  const between = (start: number, end: number): string => text.slice(tokens[start]?.start, tokens[end - 1]?.end);
  for (const start of tokens.keys()) {
    if (!standsAt(before, start)) continue;
    const from = start + before.length;
    if (!slot) return { value: between(start, from).toLowerCase(), matched: between(start, from) };
    const ends = endsOfSlot(tokens, from, isNumber || slot === "#", after.length === 0);
    const end = ends.find((one) => standsAt(after, one));
    if (end !== undefined) return { value: between(from, end), matched: between(start, end + after.length) };
  }
  return undefined;
}

/** The first of the input's phrases that the text holds. One with no slot gives its own words. */
export function findPhrase({ type, phrases = [] }: Input, request: string): Phrase | null {
  if (phrases.length === 0) return null;
  const text = tidy(request);
  const tokens = tokenize(text);
  for (const phrase of phrases) {
    const found = findOne(phrase, text, tokens, type === "number");
    if (found && type !== "number") return found;
    if (found && Number.isInteger(Number(found.value))) return { ...found, value: Number(found.value) };
  }
  return null;
}

/**
 * The words that turn a phrase with no slot into its opposite: "isn't overdue", "hasn't had a payment fail". In
 * "didn't pay the overdue one" the negation belongs to another verb.
 */
export function negatedPhrase(input: Input, request: string): string | undefined {
  const found = findPhrase(input, request);
  if (!found || found.value !== found.matched.toLowerCase()) return undefined;
  const text = tidy(request);
  const tokens = tokenize(text);
  const at = tokens.findIndex(({ start }) => text.startsWith(found.matched, start));
  const near = tokens.slice(Math.max(0, at - NEGATION_REACH), at + 1);
  const from = near.slice(0, -1).findLastIndex((token) => NEGATION.test(token.text));
  const [negation, ...rest] = from < 0 ? [] : near.slice(from);
  const isBound = rest.length === 1 || GRAMMAR.has(rest[0]?.lower ?? "");
  return negation && isBound && rest.every(follows)
    ? text.slice(negation.start, (tokens[at]?.start ?? 0) + found.matched.length)
    : undefined;
}
