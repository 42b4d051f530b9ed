// What a reply can mean, and how far that can be read with no model.
import type { Json, JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { wordSet, wordsIn } from "../base/text.ts";
import type { Edition } from "../library/methods.ts";
import type { Run } from "../store/run-records.ts";
import { inputsIn, withoutNulls } from "../work/route.ts";
import { isMonthName } from "../work/inputs/month.ts";
import { withoutNoteRequest } from "../work/inputs/note.ts";
import { type AboutAnswer, draftAskedFor, figureAskedAbout } from "./about-answer.ts";
import { type Declared, figureKeyFor, namesOf, readFinding } from "./figures.ts";

/** What a teammate's reply to an answer means. */
export type ReplyMeaning =
  /** Figures or findings, as they were written. */
  | { kind: "figures"; typed: [name: string, value: string][]; isInWords?: boolean; lesson?: string | undefined }
  | { kind: "way_of_working"; lesson: string }
  | { kind: "wrong_input" | "follow_up"; inputs: JsonObject }
  | { kind: "wrong_method"; methodId: string }
  | AboutAnswer
  /** The model that read the reply may have routed it as well, which saves a second call. */
  | { kind: "new_task"; routed?: { methodId: string; inputTexts: { name: string; value: string }[] } | undefined }
  | { kind: "fact" | "confirmation" | "withdraw" | "not_for_me" }
  /** Something is wrong, but the reply does not say what. */
  | { kind: "unclear" }
  /** It looks like a correction, in words that only a model can read. */
  | { kind: "needs_model" };

export interface Reply {
  task: Task;
  isAddressed: boolean;
  /** The answer that it follows, and the method behind that, if there is one. */
  run: Run;
  edition: Edition | undefined;
  /** The other methods that this teammate may use here. */
  others: Edition[];
}

export function declaredBy({ run, edition }: Pick<Reply, "run" | "edition">): Declared {
  return (edition?.version ?? run.draft)?.recipe ?? { figures: {} };
}

export const figureNamesOf = (reply: Pick<Reply, "run" | "edition">): Record<string, string> =>
  namesOf(declaredBy(reply));

/** Under any other answer, to draft a reply is a new task. */
export const hasDraft = ({ run, edition }: Pick<Reply, "run" | "edition">): boolean =>
  edition !== undefined && (Boolean(run.report?.reply) || edition.method.profile.customerDraft);

const whole = (phrases: string): RegExp => new RegExp(`^(?:${phrases})[\\s.!]*$`, "iu");
const IT_IS = "(?:(?:that|this|it)(?:'s| is| looks| seems)? )?";
const BARE_WRONG = whole(
  `(?:(?:no|nope|hmm+)[,.]? )?${IT_IS}(?:wrong|incorrect|off|not (?:right|correct)|(?:isn't|doesn't (?:look|seem)) (?:right|correct))`,
);
const CONFIRMATION = whole(
  `(?:yes,? )?(?:${IT_IS}correct|(?:that |this )?looks right|(?:that|this)(?:'s| is) right|confirmed)(?:,? thanks?(?: you)?)?`,
);
const WITHDRAWAL = whole(
  "(?:please |i )?(?:withdraw|retract|ignore|cancel|never ?mind) (?:my|that|the) (?:last )?correction|withdraw(?: that)?|i take (?:that|it) back",
);
/** Room for 30 figures. The pattern below is quadratic, and a longer reply is prose. */
const LONGEST_PAIRS = 1000;
const PAIR = /([\p{L}][\p{L}\p{N}_-]*)\s*[=:]\s*(.+?)(?=[\s,;]+(?:and\s+)?[\p{L}][\p{L}\p{N}_-]*\s*[=:]|[\s,;.]*$)/gsu;
const WRONG_INPUT =
  /\b(?:wrong|not (?:that|this|the right)) (?:one|customer|account|company|contact|month|invoice)\b|\b(?:i|they|we) meant\b/i;
/** "No, November" and "not Acme, Harbor". */
const INSTEAD = /^(?:no|nope|not [^,]+)\s*[,.!–—-]/i;
const OPENS_WITH_WRONG = new RegExp(`^(?:(?:no|nope|oops|sorry)\\W+)?${IT_IS}(?:the )?(?:wrong|not)\\b`, "i");
const TIME = /\b(?:at \d\d?(?::\d\d)?\b|\d[\d:]* ?(?:[ap]m|sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?)\b)/gi;
const FOLLOW_UP = /^(?:ok,? |thanks[,.!]? )?(?:and|what about|how about|same (?:thing )?for|now (?:do|for))\b/i;
const OBJECTION =
  /\b(?:wrong|incorrect|not|isn't|wasn't|only|actually|should (?:be|have)|instead|always|never|missed|forgot)\b|^no\b/i;

const tidy = (text: string): string => text.replaceAll("’", "'").replaceAll(/[`*]/g, "").trim();

/** `seats=240 proration=120`. With `:`, every name must be a figure, since prose has colons too. */
function pairsIn(text: string, declared: Declared): [string, string][] | undefined {
  if (text.length > LONGEST_PAIRS) return undefined;
  const names = namesOf(declared);
  const isFinding = ([name, value]: [string, string]): boolean => {
    const finding = declared.findings?.[figureKeyFor(name, names) ?? ""];
    return finding !== undefined && "value" in readFinding(value, finding, null);
  };
  const body = text.replace(/^(?:no|correction|actually|it should be|should be)\b[\s,:.]*/i, "");
  const matches = [...body.matchAll(PAIR)];
  const pairs = matches.map(([, name = "", amount = ""]): [string, string] => [name, amount.trim()]);
  const isOnlyPairs =
    matches[0]?.index === 0 &&
    pairs.every((pair) => isFinding(pair) || !/\p{L}{4}|\p{L}\s+\p{L}/u.test(pair[1]) || !/\s/.test(pair[1]));
  if (!isOnlyPairs) return undefined;
  // "Plan: call them" and a pasted link have the same shape, so each pair needs a number or a figure's "=".
  const isFigure = ([name]: [string, string]): boolean => figureKeyFor(name, names) !== undefined;
  const isMeant = body.includes("=")
    ? pairs.some((pair) => isFigure(pair) || (/\d/.test(pair[1]) && !/\p{L}/u.test(pair[1])))
    : pairs.every(isFigure) && pairs.some((pair) => isFinding(pair) || /\d/.test(pair[1]));
  return isMeant && !body.includes("://") ? pairs : undefined;
}

/** "seats 240, proration 120" is a correction, but only a model can tell a count from an amount. */
function listsFigures(text: string, names: Record<string, string>): boolean {
  const words = gistOf(text).filter((word) => !/^\d/.test(word));
  return /\d/.test(text) && words.length > 0 && words.every((word) => figureKeyFor(word, names) !== undefined);
}

/** Forms so fixed that a model could add nothing. */
export function readFixedForm(reply: Pick<Reply, "task" | "run" | "edition">): ReplyMeaning | undefined {
  const text = tidy(reply.task.text);
  if (BARE_WRONG.test(text)) return { kind: "unclear" };
  if (CONFIRMATION.test(text)) return { kind: "confirmation" };
  if (WITHDRAWAL.test(text)) return { kind: "withdraw" };
  const typed = pairsIn(text, declaredBy(reply));
  if (typed) return { kind: "figures", typed };
  const { report } = reply.run;
  if (!report) return undefined;
  return (
    (hasDraft(reply) ? draftAskedFor(text, report) : undefined) ?? figureAskedAbout(text, report, declaredBy(reply))
  );
}

/** `isAll` is false where the reply only holds the inputs, among other things that it says. */
function inputsAfter(cue: RegExp, { task, edition }: Reply): { inputs: JsonObject; isAll: boolean } {
  const rest = tidy(task.text)
    .replaceAll(new RegExp(cue, "gi"), " ")
    .replace(/,?(?<!\s)\s+not\s.*$/is, "");
  const inputs = edition ? withoutNulls(inputsIn({ ...task, text: rest, earlier: [], links: [] }, edition)) : {};
  return { inputs, isAll: saysOnly(rest, Object.values(inputs)) };
}

/** "It's Harbor", or "the month, October". A number could be a figure, and so is left for another reading. */
export function readBareInputs(reply: Reply): ReplyMeaning | undefined {
  const { text } = reply.task;
  if (/\d/.test(text) || isThanks(text) || isHoldingOn(text)) return undefined;
  const { inputs, isAll } = inputsAfter(/\b(?:period|figure)\b/, reply);
  if (!isAll) return undefined;
  const names = figureNamesOf(reply);
  const isFigure = [...new Set(gistOf(text))].some((word) => figureKeyFor(word, names) !== undefined);
  return isFigure ? undefined : { kind: "wrong_input", inputs };
}

/** The best that can be done for free text when no model is set. */
export function readWithoutModel(reply: Reply): ReplyMeaning {
  const { task, isAddressed, run, others } = reply;
  const text = tidy(task.text);
  const lower = text.toLowerCase();
  const named = others.find(
    ({ method: { profile } }) => lower.includes(profile.id) || lower.includes(profile.title.toLowerCase()),
  );
  if (named && /\b(?:use|run|method|instead)\b/.test(lower))
    return { kind: "wrong_method", methodId: named.method.profile.id };

  if (isThanks(text)) return { kind: "not_for_me" };
  const names = figureNamesOf(reply);
  // Advice may follow the figures, but no further amount, which would be lost.
  const [opening = "", ...advice] = text.split(/(?<=\d)\.\s+|\n+/);
  const typed = /\d/.test(advice.join(" ")) ? undefined : pairsIn(opening, declaredBy(reply));
  if (typed) return { kind: "figures", typed };

  if (WRONG_INPUT.test(text)) {
    const { inputs, isAll } = inputsAfter(WRONG_INPUT, reply);
    if (isAddressed || isAll || OPENS_WITH_WRONG.test(text))
      return Object.keys(inputs).length > 0 ? { kind: "wrong_input", inputs } : { kind: "unclear" };
  }
  if (isAddressed && INSTEAD.test(text) && !/\d/.test(text)) {
    const { inputs, isAll } = inputsAfter(INSTEAD, reply);
    if (isAll) return { kind: "wrong_input", inputs };
  }
  if (FOLLOW_UP.test(text) && (isAddressed || task.asker.id === run.asker.id) && text.length < 80) {
    const { inputs, isAll } = inputsAfter(FOLLOW_UP, reply);
    if (isAddressed ? Object.keys(inputs).length > 0 : isAll) return { kind: "follow_up", inputs };
  }
  const isObjection = OBJECTION.test(text) && (isAddressed || /\d/.test(text.replaceAll(TIME, "")));
  if (run.report && !text.endsWith("?") && (isObjection || listsFigures(text, names))) return { kind: "needs_model" };
  return { kind: isAddressed ? "new_task" : "not_for_me" };
}

// The rest tells a reply that is meant for Knack from talk between teammates that happens to contain a name.

const COURTESIES = wordSet("ah oh oops ok okay sorry please pls plz thanks thank thx ty cheers");
/** What people put around a value: "sorry, it's the UK one please". */
const PADDING = COURTESIES.union(
  wordSet(`
  a about account actually and are but called client company contact customer do for go i in instead invoice is it its last
  mean meant month named neither no nope number one option re s that thats the their them then they think this too try
  use was we with yeah yep yes you`),
);
const PRAISE = wordSet(
  "a all amazing awesome brilliant cool good got great it job lgtm looks lot many much nice one perfect so very work you",
);
const HOLD_ON =
  /^(?:(?:hm+|um+|ok|okay|oh|sorry)\W+)*(?:(?:just |give me )?(?:one|1|a) (?:sec(?:ond)?|min(?:ute)?|mo(?:ment)?)|(?:hold|hang) on|brb|checking|good question|never ?mind|nvm|dunno|idk|unsure)\W*$/i;

/** The words that say something, apart from whether a note is wanted. */
export function gistOf(text: string): string[] {
  return wordsIn(withoutNoteRequest(text.replaceAll("’", "'"))).filter((word) => !PADDING.has(word));
}

/** "Globex, sorry" and "Hank at Globex" give a value. "Let me check with Globex" only holds one. */
export function saysOnly(text: string, values: Json[]): boolean {
  const spellings = values.flat().map((value) => wordsIn(JSON.stringify(value)));
  return text.split(/\s(?:at|from)\s/i).every((part) => {
    const words = gistOf(part).filter((word) => !isMonthName(word) && !/^\d/.test(word));
    return spellings.some((spelling) => words.every((word) => spelling.includes(word)));
  });
}

export const isHoldingOn = (text: string): boolean => HOLD_ON.test(text.trim());

export function isThanks(text: string): boolean {
  const words = wordsIn(text.replaceAll(/:[\w+-]+:/g, " thanks "));
  return words.length > 0 && words.every((word) => COURTESIES.has(word) || PRAISE.has(word));
}
