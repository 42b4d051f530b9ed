import { wordSet } from "../../base/text.ts";
import { DETERMINERS, GRAMMAR, isEveryday } from "./english.ts";
import { isMonthName } from "./month.ts";
import type { Token } from "./tokens.ts";

/** The positions of a first word and of the word after the last. */
export type Span = [start: number, end: number];

/**
 * What a phrase does in its sentence. `owner`: "X's invoice", "the invoice for X", "X was billed". `subject`: "X is asking". `object`: "for X".
 * `thing`: "the X". `excluded` is never the one meant: "not X", "just like X", "their X", "thanks X", "it is so X".
 */
export type Role = "owner" | "subject" | "object" | "thing" | "excluded" | null;

export const SPEAKS =
  /^(?:ask(?:s|ed|ing)?|say(?:s|ing)?|said|want(?:s|ed)|wrote|thinks?|wonder(?:s|ing)|complain(?:s|ed|ing)|emailed|pinged)$/;
/** What a customer has, so that the word before it names the customer: "the acme account". */
export const BELONGING =
  /^(?:account|bill|billing|invoice|payment|card|renewal|subscription|contact|thread|ticket|team|folk|question|call|meeting|situation)s?$/;
const PAYS = /^(?:billed|(?:over)?charged|invoiced|paying|paid)$/;
const AUXILIARIES = wordSet("is are was were has have just got");
const LEADS = wordSet("for about did does do is was has customer client company account called named from at why of");
const GREETINGS = wordSet("hi hey hello hiya dear thanks thx cheers cc");
const BEFORE_QUALITY = wordSet("so very really too bit pretty quite super looks seems look seem kinda totally way");
const EXCLUDES =
  /(?:^| )(?:not|unlike|(?<!looks? |seems? |sounds? )like|than|same as|similar to|instead of)(?: for| with)?$/;

/** A vendor that the customer has left or may leave for, which can be a customer too. */
const RIVAL =
  /(?:^| )(?:(?:came|come|coming|moved?|moving|switch(?:ed|ing)?|migrat(?:ed?|ing))(?: over| back)? (?:from|to)|(?:leave|leaving|left)(?: us)? for|compared (?:to|with)|competitor)$/;

export const isCapitalised = (token: Token): boolean => /\p{Lu}/u.test(token.text);
export const isNumber = (token: Token): boolean => /^q?[\d.-]+(?:st|nd|rd|th|x|k|am|pm)?$/.test(token.lower);
/** It stands right after the word before it, with no punctuation between. */
export const follows = (token: Token | undefined): token is Token => token?.gap === " ";

export function isPlain(token: Token): boolean {
  const isFamiliar = (word: string): boolean => GRAMMAR.has(word) || isEveryday(word) || isMonthName(word);
  return isNumber(token) || token.lower.split("-").every(isFamiliar);
}

export function roleOf(tokens: Token[], [start, end]: Span): Role {
  const before = follows(tokens[start]) ? tokens[start - 1] : undefined;
  const [lead, next] = [before?.lower ?? "", follows(tokens[end]) ? tokens[end].lower : ""];
  const leadingWords = before ? tokens.slice(Math.max(0, start - 3), start).map(({ lower }) => lower) : [];
  if ([EXCLUDES, RIVAL].some((lead) => lead.test(leadingWords.join(" ")))) return "excluded";
  if (tokens[end - 1]?.isPossessive) return "owner";
  if (lead === "for" && /^(?:invoice|bill)s?$/.test(tokens[start - 2]?.lower ?? "")) return "owner";
  // "It's Harbor" looks like a possessive and is none.
  const isOwned = before?.isPossessive
    ? !/^(?:it|that|what|who|why|how|there|here|let)$/.test(lead)
    : /^(?:our|my|their|his|her|its)$/.test(lead);
  if (isOwned)
    return /^(?:our|my)$/.test(lead) && /^(?:account|contact|customer|client)$/.test(next) ? "object" : "excluded";
  if (DETERMINERS.has(lead)) return BELONGING.test(next) && lead.startsWith("th") ? "object" : "thing";
  if (/^(?:what|which)$/.test(lead) && !before?.isPossessive && AUXILIARIES.has(next)) return "thing";
  const verb = AUXILIARIES.has(next) ? (tokens[end + 1]?.lower ?? "") : next;
  if (PAYS.test(verb) && tokens.slice(start, end).some(isCapitalised)) return "owner";
  if (SPEAKS.test(verb)) return "subject";
  if (GREETINGS.has(tokens[start - 1]?.lower ?? "") && !BELONGING.test(next)) return "excluded";
  if (LEADS.has(lead) || BELONGING.test(next)) return "object";
  const listed = lead === "and" ? tokens[start - 2] : undefined;
  if (listed && !isPlain(listed)) return "object";
  if (AUXILIARIES.has(next)) return "subject";
  return BEFORE_QUALITY.has(lead) && !before?.startsSentence ? "excluded" : null;
}
