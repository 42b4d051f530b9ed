import { wordSet } from "../../base/text.ts";
import { withoutMoney } from "./amount.ts";
import { isMonthName } from "./month.ts";
import { findReferences } from "./references.ts";

export interface Token {
  /** As typed, without a possessive or a contraction. */
  text: string;
  lower: string;
  start: number;
  end: number;
  /** What stands between the word before and this one. */
  gap: string;
  startsSentence: boolean;
  /** It ended in "'s", or in "s'". */
  isPossessive: boolean;
}

/** Longer requests are pasted logs or threads, and what is asked stands at the top. */
const MOST_CHARACTERS = 4000;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[-'.&+][\p{L}\p{M}\p{N}]+)*|&/gu;

export function tidy(text: string, length: number = MOST_CHARACTERS): string {
  return text
    .slice(0, length)
    .normalize("NFC")
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”„«»「」]/g, '"')
    .replaceAll(/[^\S\n]+/g, " ");
}

/** The text without its links, addresses, ids, codes, sums of money, mentions and emoji codes. */
export function proseOf(text: string): string {
  return withoutMoney(findReferences(tidy(text)).rest).replaceAll(/(?<!\w)(?:[@#][\p{L}\d._-]+|:[a-z_+-]+:)/gu, ",");
}

export function tokenize(prose: string): Token[] {
  let previousEnd = 0;
  return [...prose.matchAll(WORD)].map(({ 0: whole, index }, position) => {
    const text = whole.replace(/'(?:s|re|ve|ll|d|m)$/i, "");
    const gap = prose.slice(previousEnd, index);
    previousEnd = index + whole.length;
    return {
      text,
      lower: text.toLowerCase().replace(/n't$/, "nt"),
      start: index,
      end: index + text.length,
      gap,
      startsSentence: position === 0 || /[.!?:\n]/.test(gap),
      isPossessive: /'s$/i.test(whole) || (/s$/i.test(whole) && prose[previousEnd] === "'"),
    };
  });
}

export const DETERMINERS = wordSet(
  "a an the this that these those their his her its our my your some any each every no",
);

/** Words that hold a sentence together. They are part of a name only when written as one: "Bank of Ireland". */
export const GRAMMAR: ReadonlySet<string> = DETERMINERS.union(
  wordSet(`
  i me we us you u he him she it they them mine ours yours theirs someone somebody anyone anybody everyone something
  anything everything nothing who whom whose what whats which why how when where whether there here
  am is are was were be been being do does did done doing have has had having can could will would shall should may
  might must cannot cant dont doesnt didnt isnt wasnt arent werent hasnt havent wont im ive theyre thats not
  and or but so if then than because as while though although nor also too just only very really still yet already
  about above after against around at before behind below between by down during for from in inside into like of off on
  onto out over per re since through to under until up versus vs via with within without regarding
  again all another both either else ever instead rather more most much many less other others same such now
  hi hey hello hiya yo dear morning afternoon evening thanks thank thx ty cheers please pls plz kindly sorry ok okay
  yes yeah yep nope oh hmm um fyi asap btw cc ps actually maybe today yesterday tomorrow`),
);

/** The everyday words of a request at work, in their plain form. */
const EVERYDAY = wordSet(`
  able account accurate add additional address admin advise affect agent ahead amount angry annual answer apparently
  appear apply ask attach away back bad balance believe best better big bigger bill bit break breakdown bring broke call
  came cancel card case cause chance change charge chat check cheap claim clarify clear client close come comment company
  compare complain complaint concern confirm confuse confusion contact context conversation copy correct cost couple
  create credit curious current customer cycle data date day deal decline decrease delete delta describe detail
  determine diff differ difference different dig discount discrepancy dispute dollar double drop drove due earlier early
  email end error escalate euro exact expect expensive explain explanation extra fail far fee feel fell figure file find
  fine finance first fix flag folk follow found full gave get give given go gone good got great grew grow guy half
  handle happen happy hear help high higher hike hope huge id idea include increase info information internal investigate
  invoice issue item jot jump keep kind knew know large larger last late later latest leave left let line link list
  little log long look lot low lower made mail make mean meant mention message mind minute mismatch miss moment money
  month move name need never new next normal note notice number odd old one open order org owe paid past pay payment
  people period person ping plan possible post prepare previous price prior problem pull put quarter query question quick
  raise reach read reason receipt receive recent reconcile record reduce refund remove renew renewal reply report
  request review right rise rose run said saw say seat second see seem seen send sent set share shot show side small
  smaller soon sort spike start state statement status step stop strange subscription sudden sum summarise summarize
  summary support sure surprise take talk tax team tell thing think thought thread three ticket time told took total
  trace try turn twice two understand unexpected unhappy unusual update upgrade upset urgent use user usual verify
  wait walk want way week weird well went wonder work worry write wrong wrote year
  overdue unpaid outstanding spend spent prep brief overview rundown recap meet downgrade overcharge
  undercharge fewer retry reject bounce history switch
  monday tuesday wednesday thursday friday saturday sunday`);

/** Where the work happens. People mention these all the time, and hardly ever as the subject of a request. */
export const PLACES_OF_WORK = wordSet("stripe intercom slack knack");

export function isEveryday(word: string): boolean {
  const plain = word.replace(/(?:ing|ed|es|ly)$/, "");
  const forms = [word, word.replace(/s$/, ""), plain, `${plain}e`, plain.replace(/i$/, "y")];
  return [...forms, plain.replace(/(.)\1$/, "$1")].some((form) => EVERYDAY.has(form));
}

/** The positions of a first word and of the word after the last. */
export type Span = [start: number, end: number];

/**
 * What a phrase does in its sentence. `owner`: "X's invoice", "the invoice for X", "X was billed". `subject`: "X is asking". `object`: "for X".
 * `thing`: "the X". `excluded` is never the one meant: "not X", "just like X", "their X", "thanks X", "it is so X", "in French".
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

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
let languages: ReadonlySet<string | undefined> | undefined;

/** Intl cannot list the languages, so every code of two letters is tried. */
function isLanguage(word: string): boolean {
  if (!languages) {
    const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
    languages = new Set(LETTERS.flatMap((first) => LETTERS.map((second) => names.of(first + second)?.toLowerCase())));
  }
  return languages.has(word);
}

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
  if (/^in(?:to)?$/.test(lead) && isLanguage(tokens[end - 1]?.lower ?? "")) return "excluded";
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
