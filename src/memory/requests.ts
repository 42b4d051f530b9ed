// Tells what is said to memory from an ordinary task that only opens with the same word.
import { withoutTrailing } from "../base/text.ts";
import type { Asking } from "./ask.ts";
import { readPeriod } from "./dates.ts";
import type { Vocabulary } from "./vocabulary.ts";

const GREETING =
  /^(?:(?:hi|hey|hello|ok|okay|also|oh|fyi|btw|please|pls|(?:can|could|would) you(?= (?:please )?(?:remember|forget|tell)))[\s,:!]+)+/i;
const SIGN_OFF =
  /(?:(?<=[,.!?])\s?(?:thanks|thank you|thx|ty|ok|okay)|\s(?:please|pls)|\s:[a-z+][\w+-]*:|\p{Extended_Pictographic}\ufe0f?)[\s.!?]*$/iu;
const MOST_SIGN_OFFS = 4;
const LONGEST_SIGN_OFF = 100;
/** What a clause asks for shows in its first words. */
const LONGEST_OPENING = 100;

const SENTENCE = /\S.*?(?:(?<=[.!?;])(?=\s)|$)/gm;
const CLAUSE_BREAK = /^|, | [-–—] | (?=and )/g;
const FILLER = /^(?:(?:and|so|now|then|also|just),? )*/i;
const QUESTION =
  /^(?:why|what['’]s|(?:how|what) (?:did|does|do|is|are|was|were|has|have|come|much|many|happened|changed)|(?:can|could|would|will) (?:you|u))\b/i;
const ORDER =
  /^(?:please |pls )?(?:check|explain|look (?:at|into|up)|find|(?:tell|show|give|brief) (?:me|us)|(?:leave|write|add) an?|draft|summari[sz]e|compare|investigate|pull up|break down|work out)\b/i;
/** "Check with Kim before any refund" is a rule to keep, and no task for now. */
const STANDING = /\b(?:always|never|before|whenever|when|if|unless|every|each time)\b/i;

/** Without "hi", "please", "thanks" and emoji at either end. */
export function withoutCourtesy(message: string): string {
  let text = message.trim().replace(GREETING, "");
  for (let count = 0; count < MOST_SIGN_OFFS; count++) {
    const start = Math.max(0, text.length - LONGEST_SIGN_OFF);
    text = (text.slice(0, start) + text.slice(start).replace(SIGN_OFF, "")).trimEnd().replace(/,$/, "");
  }
  return text;
}

/**
 * Where a text starts to ask for work, if it does. Within a sentence, "and check their invoice" may just as well go on
 * with a statement, so it counts only if `isEager`.
 */
export function startOfWork(text: string, { isEager = false } = {}): number | undefined {
  for (const { index, 0: sentence } of text.matchAll(SENTENCE)) {
    if (/\w\?+$/.test(sentence)) return index;
    if (STANDING.test(sentence)) continue;
    for (const { index: at, 0: gap } of sentence.matchAll(CLAUSE_BREAK)) {
      const words = sentence.slice(at + gap.length, at + gap.length + LONGEST_OPENING).replace(FILLER, "");
      const isOrder = ORDER.test(words) && (at === 0 || isEager || /^(?:please|pls|explain)\b/i.test(words));
      if (isOrder || QUESTION.test(words)) return index + at;
    }
  }
  return undefined;
}

interface Remembering {
  /** Empty for a bare "remember that". */
  statement: string;
  /** Whether a task comes after it. */
  hasWork: boolean;
  /** "Remember, always show the coupon": under an answer, that corrects the way of working. */
  isAdvice: boolean;
}

const REMEMBER = /^(?:remember|don['’]?t forget|do not forget|keep in mind)\b(?: (that|this)\b)?([\s:,]*)(.*)$/is;
const BARE = /^(?:it|too|as well|for (?:next time|later|the future)|going forward)?[.!?]*$/i;
const RECOLLECTION = /^(?:when|how|what|why|who|which|where|if|whether)\b/i;
/** "Don't forget the note" states nothing. */
const FRAGMENT = /^(?:the|their|my|an?|about) \S+(?: note| too)?$/i;

export function readRemembering(message: string): Remembering | undefined {
  const [, pointer, gap = "", said] = REMEMBER.exec(withoutCourtesy(message)) ?? [];
  if (said === undefined) return undefined;
  if (BARE.test(said)) return { statement: "", hasWork: false, isAdvice: false };
  const isReminder = /^to\b/i.test(said) || FRAGMENT.test(said) || (gap.trim() === "" && RECOLLECTION.test(said));
  if (!pointer && isReminder) return undefined;
  const words = /^(?:can|could|would) you/i.test(message.trim()) ? said.replace(/\?$/, "") : said;
  const end = startOfWork(words);
  const stated = words.slice(0, end).trim();
  // In "remember that invoice from October, can you explain it", nothing is stated.
  const isSentence = /\b(?:is|are|has|have)\b/i.test(stated) || (pointer !== undefined && stated.endsWith("."));
  if (end !== undefined && !isSentence) return undefined;
  // In "remember this customer is …", "this" belongs to the statement.
  const opening = /^this$/i.test(pointer ?? "") && gap === " " ? "This " : "";
  return {
    statement: opening + stated,
    hasWork: end !== undefined,
    isAdvice: !pointer && /^(?:always|never)\b/i.test(words),
  };
}

/** `words` say what to forget. With "that" before them, they are a whole statement. */
export function readForgetting(text: string): { words: string; hasThat: boolean } | undefined {
  const [, opening = "", rest = ""] = /^(?:memory )?forget\b((?: about)?(?: that)?[\s:]*)(.*)$/is.exec(text) ?? [];
  const words = withoutTrailing(rest, ".!?");
  // "Forget it" and "forget my last correction" are about the work in hand.
  const isAboutWork = /^(it|this|what i said|my (last )?correction)\b/i.test(words) || /^[,;.!–—-]/.test(words);
  return words && !isAboutWork ? { words, hasThat: opening.includes("that") } : undefined;
}

interface MemoryQuestion extends Asking {
  topic: string | undefined;
  /** It could as well be a task for a method, which gets it if memory has no answer. */
  mayBeTask: boolean;
}

/** Anything longer is a task with a pasted text. */
const LONGEST_QUESTION = 1000;
const WHAT_IS_KNOWN =
  /^(?:(?:tell me )?what (?:do )?(?:you|u|we) (?:know|remember)|what have (?:you|we) got(?= on)|do (?:you|u|we) (?:know|remember) anything)(?: (?:about|of|on) (.+))?$/i;

/** The last moment of a day or month, but no later than now. */
export function readKnownAt(text: string, now: Date): string | undefined {
  const period = readPeriod(text, now, { isPast: true });
  return period && new Date(Math.min(Date.parse(period.to) - 1, now.getTime())).toISOString();
}

/** A time such as "the 30th of September last year" stands within this many characters of a question's end. */
const LONGEST_TIME = 60;

function splitTime(text: string, now: Date): { topic: string; when: string } | undefined {
  const start = Math.max(0, text.length - LONGEST_TIME);
  return [...text.slice(start).matchAll(/ (?=(?:in|on|during|as of|back in) (.+)|((?:last |yesterday|today).*))/gi)]
    .map(({ index, 1: after, 2: relative }) => ({ topic: text.slice(0, start + index), when: after ?? relative ?? "" }))
    .find(({ when }) => readPeriod(when, now, { isPast: true }));
}

function readPastFact(text: string, { predicates }: Vocabulary, now: Date): MemoryQuestion | undefined {
  const timed = splitTime(text, now);
  for (const [predicate, { label }] of timed ? predicates : []) {
    const kind = RegExp.escape(label);
    const pattern = new RegExp(
      `^(?:what|which|who) (?:${kind} (?:was|were) (.+?)(?: on| in)?|was (.+?)'s? ${kind})$`,
      "i",
    );
    const topic = pattern
      .exec(timed?.topic ?? "")
      ?.slice(1)
      .join("");
    if (topic)
      return { topic, predicate, during: readPeriod(timed?.when ?? "", now, { isPast: true }), mayBeTask: true };
  }
  return undefined;
}

/** Reads a question to memory. One about the present state of an account is left for the live records to answer. */
export function readQuestion(sentence: string, vocabulary: Vocabulary, now: Date): MemoryQuestion | undefined {
  if (sentence.length > LONGEST_QUESTION) return undefined;
  const plain = withoutTrailing(sentence.replaceAll("’", "'").replaceAll(/\s+/g, " "), "?.!").trimEnd();
  const text = plain.replace(/^((?:in|during|back in) [^,]+), (.+)$/i, "$2 $1");
  const known = WHAT_IS_KNOWN.exec(text);
  if (known) {
    // "… about why it went up" and "… about Northwind? Explain their invoice" are for the live records.
    if (startOfWork(known[1]?.replace("?", ".") ?? "", { isEager: true }) !== undefined) return undefined;
    const timed = splitTime(known[1] ?? "", now);
    return {
      topic: timed?.topic ?? known[1],
      during: timed && readPeriod(timed.when, now, { isPast: true }),
      mayBeTask: false,
    };
  }
  const own = /^what(?:'s| is) my (.+)$/i.exec(text)?.[1]?.toLowerCase().replace("timezone", "time zone");
  const [predicate] = [...vocabulary.predicates].find(([, { label }]) => label.toLowerCase() === own) ?? [];
  if (predicate) return { topic: "me", predicate, mayBeTask: true };
  const believed = /^what did (?:you|we) (?:know|believe|think)( .+)$/i.exec(text)?.[1];
  if (!believed) return readPastFact(text, vocabulary, now);
  const [, early, late] = /^ (?:on|as of|in) (.+?) about (.+)$/i.exec(believed) ?? [];
  const timed = early && late ? { topic: late, when: early } : splitTime(believed, now);
  const knownAt = timed && readKnownAt(timed.when, now);
  return knownAt ? { topic: timed.topic.replace(/^ about /i, "") || undefined, knownAt, mayBeTask: false } : undefined;
}
