import type { Asking } from "./ask.ts";
import { readPeriod } from "./dates.ts";
import { startOfWork } from "./requests.ts";
import type { Vocabulary } from "./vocabulary.ts";

interface MemoryQuestion extends Asking {
  topic: string | undefined;
  /** It could as well be a task for a method, which gets it if memory has no answer. */
  mayBeTask: boolean;
}

const WHAT_IS_KNOWN =
  /^(?:(?:tell me )?what (?:do )?(?:you|u|we) (?:know|remember)|what have (?:you|we) got(?= on)|do (?:you|u|we) (?:know|remember) anything)(?: (?:about|of|on) (.+))?$/i;

/** The last moment of a day or month, but no later than now. */
export function readKnownAt(text: string, now: Date): string | undefined {
  const period = readPeriod(text, now, { isPast: true });
  return period && new Date(Math.min(Date.parse(period.to) - 1, now.getTime())).toISOString();
}

function splitTime(text: string, now: Date): { topic: string; when: string } | undefined {
  return [...text.matchAll(/ (?=(?:in|on|during|as of|back in) (.+)|((?:last |yesterday|today).*))/gi)]
    .map(({ index, 1: after, 2: relative }) => ({ topic: text.slice(0, index), when: after ?? relative ?? "" }))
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
  const text = sentence
    .replaceAll("’", "'")
    .replaceAll(/\s+/g, " ")
    .replace(/ ?[?.!]*$/, "")
    .replace(/^((?:in|during|back in) [^,]+), (.+)$/i, "$2 $1");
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
