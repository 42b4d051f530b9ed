// Every reader of text that Knack has written, and text that is made to slow them down. The fuzz test and
// `bench text` share them.
import { pino } from "pino";
import type { Dice } from "../../bench/support/dice.ts";
import { parseEnvFile } from "../../src/app/env-file.ts";
import { KnackError } from "../../src/base/errors.ts";
import { causeOf } from "../../src/base/log.ts";
import { shippedPath } from "../../src/base/resources.ts";
import { holdsWords, oneLine, splitList } from "../../src/base/text.ts";
import { ADDRESS_OR_PHONE } from "../../src/check/disguise.ts";
import { unfoundedIn } from "../../src/check/origins.ts";
import { asksHow } from "../../src/inbox/help.ts";
import { notesForKnack } from "../../src/intercom/hand-offs.ts";
import { findPeriod, readPeriod } from "../../src/memory/dates.ts";
import { ownWords, readStatement } from "../../src/memory/facts/statements.ts";
import { passagesOf } from "../../src/memory/notes/document.ts";
import {
  readForgetting,
  readQuestion,
  readRemembering,
  startOfWork,
  withoutCourtesy,
} from "../../src/memory/requests.ts";
import { loadVocabulary } from "../../src/memory/vocabulary.ts";
import { keywordsOf, mentions, possibleNames, sentencesOf } from "../../src/memory/words.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { Mapping } from "../../src/method/mapping.ts";
import { toHtml } from "../../src/method/render.ts";
import { Report } from "../../src/method/report.ts";
import { parseContent } from "../../src/model/openai.ts";
import { readFinding, readValues } from "../../src/observe/figures.ts";
import { maskFor } from "../../src/observe/mask.ts";
import { isHoldingOn, readBareInputs, readFixedForm, readWithoutModel } from "../../src/observe/read-reply.ts";
import { toBlockKit } from "../../src/slack/blocks.ts";
import { stripeReferenceIn } from "../../src/tools/customers/stripe.ts";
import { findPhrase, negatedPhrase } from "../../src/work/inputs/phrases.ts";
import { isSameName, namesDomain, sortGuesses } from "../../src/tools/intercom/guesses.ts";
import { toPlainText as fromHtml } from "../../src/tools/intercom/notes.ts";
import { mentionedUsers, toPlainText as fromMarkup, withoutMentionsOf } from "../../src/tools/slack/markup.ts";
import { statesMoney } from "../../src/work/agent/grounding.ts";
import { locateFields } from "../../src/work/citations.ts";
import { parseAmount } from "../../src/work/inputs/amount.ts";
import { isCustomersPointer } from "../../src/work/inputs/customer-text.ts";
import { extractInputs, parseInput } from "../../src/work/inputs/extract.ts";
import { timesLeftOut } from "../../src/work/inputs/times.ts";
import { asksForNote, withoutNoteRequest } from "../../src/work/inputs/note.ts";
import { findReferences } from "../../src/work/inputs/references.ts";
import { readRequest } from "../../src/work/routing/reading.ts";
import { createRouter } from "../../src/work/routing/router.ts";
import { translationFaults } from "../../src/work/translate.ts";

const now = new Date("2026-11-05T10:00:00Z");
const vocabulary = await loadVocabulary(undefined);
const { profile, recipe } = await loadFolder(shippedPath("methods", "billing-support"));
const options = { now, timeZone: "UTC", vocabulary: profile.routing.examples };
const router = createRouter({ log: pino({ level: "silent" }) });

function replyOf(text: string) {
  const asker = { id: "U1", timeZone: null };
  const task = { text, asker, earlier: [], links: [], createdAt: now.toISOString() };
  const edition = { method: { profile }, version: { recipe } };
  return { task, isAddressed: true, run: { asker, report: {} }, edition, others: [] };
}

function conversationWith(body: string) {
  const note = { id: "1", part_type: "note", body, author: { type: "admin", id: "2" }, attachments: [] };
  return { id: "3", source: null, parts: [note] };
}

const tools = new Map();
const report = Report.parse({ summary: "An answer." });
const recordsWith = (text: string) => ({
  inputs: {},
  task: { now: now.toISOString(), timeZone: "UTC", recalled: [] },
  reads: [{ tool: "shop.get", args: {}, result: { id: "a", text } }],
});

/** A refusal that names its cause is a reading too. */
function orRefusal(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    if (error instanceof KnackError) return error.message;
    throw error;
  }
}

export interface TextReader {
  read(text: string): unknown;
  /** How a text must start for the reader to go on into it. */
  openings?: string[];
}

export const TEXT_READERS: Record<string, TextReader> = {
  "a translation": { read: (text) => translationFaults(text, text.slice(1)), openings: ["https://", "$", "1 Nov"] },
  "Slack's markup": { read: (text) => [fromMarkup(text), mentionedUsers(text), withoutMentionsOf("U", text)] },
  "Intercom's HTML": { read: fromHtml, openings: ["<p>"] },
  "A hand-off in Intercom": {
    read: (text) => notesForKnack(conversationWith(text), { adminId: "1", appId: "a", hasOwnSeat: true }, () => false),
    openings: ["<p>@Knack "],
  },
  Routing: { read: (text) => readRequest(router, text, [profile]), openings: ["why did "] },
  "A request's inputs": {
    read: (text) => extractInputs(recipe.inputs, { text, earlier: [{ from: "teammate", text }], links: [] }, options),
  },
  "The times that no input takes": {
    read: (text) => timesLeftOut(text, recipe.inputs, {}, [], options),
  },
  "A reply to a question": {
    read: (text) => [...Object.values(recipe.inputs), { type: "number" }].map((one) => parseInput(one, text, options)),
  },
  "A negated phrase": { read: (text) => negatedPhrase({ type: "text", phrases: ["late"] }, text) },
  "A declared phrase": {
    read: (text) => findPhrase({ type: "text", phrases: ["is {} a known", "ending #"] }, text),
    openings: ["is "],
  },
  "A Stripe id, link or invoice number": { read: stripeReferenceIn, openings: ["dashboard.stripe.com/", "a-"] },
  "Links, addresses and ids": { read: findReferences, openings: ["https://", "a@"] },
  "A typed amount": { read: (text) => parseAmount(text, "usd"), openings: ["$1", "("] },
  "A wish for a note": { read: (text) => [asksForNote(text), withoutNoteRequest(text)], openings: ["leave "] },
  "A customer's own words": {
    read: (text) => isCustomersPointer({ text: "why?", earlier: [{ from: "customer", text }], links: [] }, text),
  },
  "A reply to an answer": {
    read: (text) => [readFixedForm, readWithoutModel, readBareInputs].map((read) => read(replyOf(text))),
    openings: ["seats=", "wrong customer ", "no, "],
  },
  "Small talk and help": { read: (text) => [isHoldingOn(text), asksHow(text)], openings: ["ok "] },
  "Courtesies and clauses": { read: (text) => [withoutCourtesy(text), startOfWork(text, { isEager: true })] },
  "A request to remember or forget": {
    read: (text) => [readRemembering(text), readForgetting(text)],
    openings: ["remember that ", "forget "],
  },
  "A question to memory": {
    read: (text) => readQuestion(text, vocabulary, now),
    openings: ["what do you know about ", "what plan was ", "what did you know on ", "in "],
  },
  "A statement of fact": {
    read: (text) => readStatement(text, vocabulary, now),
    openings: ["Northwind is on ", "my "],
  },
  "What a teammate quotes": {
    read: (text) => [text, "A fact."].map((own) => orRefusal(() => ownWords(own, [{ from: "customer", text }]))),
    openings: ['said "'],
  },
  Dates: { read: (text) => [readPeriod(text, now), findPeriod(text, now)] },
  "Words, sentences and names": {
    read: (text) => [keywordsOf(text), sentencesOf(text), possibleNames(text), mentions(text, "a a b")],
  },
  "A Markdown document": {
    read: (text) => passagesOf({ text, format: "markdown" }),
    openings: ["<div>", "---\na: ", "Never:\n- "],
  },
  "A text document": { read: (text) => passagesOf({ text, format: "text" }) },
  "Names in Intercom": {
    read: (text) => [sortGuesses([text]), isSameName("a b", text), namesDomain("a", `a@${text}`)],
  },
  "Addresses to disguise": { read: (text) => text.match(ADDRESS_OR_PHONE) },
  "Money in a model's words": { read: (text) => statesMoney(text, "why?") },
  "A model's reply": { read: (text) => orRefusal(() => parseContent("a", text)), openings: ["<think>"] },
  "Typed figures and findings": {
    read: (text) => [readValues([[text, text]], recipe, report), readFinding(text, { name: "a", type: "date" }, null)],
  },
  "A record to mask": {
    read(text) {
      const mask = maskFor(recordsWith(text), { tools });
      return mask.restore(mask.hide(text));
    },
  },
  "Amounts, dates and links in an answer": {
    read(text) {
      const { reads: calls, ...rest } = recordsWith("");
      return unfoundedIn([text], { texts: [], evidence: { ...rest, calls, report }, tools });
    },
  },
  "A citation": { read: (text) => locateFields(recordsWith("").reads, tools)(text), openings: ["a."] },
  "A settings file": { read: (text) => parseEnvFile(".env", text, ["A"], []), openings: ["A=a", 'A="'] },
  "A field mapping": { read: (text) => Mapping.safeParse(text), openings: ["'", "a"] },
  "Lists, whole words and lines": {
    read: (text) => [splitList(text), holdsWords(text, "a b"), holdsWords(text, text), oneLine(text)],
  },
  "An error for the log": { read: (text) => causeOf(new Error(text)), openings: ["\n    at "] },
  "Text to escape for Slack": { read: (text) => toBlockKit([{ kind: "text", text, isStrong: true }]) },
  "A note for Intercom": { read: (text) => toHtml([{ kind: "text", text }]) },
};

/** What a pattern may start to match, and then fail on. */
export const PIECES = [
  ..." \n\t.,!?:;-_*`'\"<>()[]&@#$=/\\~|+1aAé’😀\u202e".match(/./gsu),
  ...`in May vs June last month |paid on 3 Oct 2026 in USD, |a |A |a.|a-|a'|a,|a_|a@|a:|a=|a=1 |a: |1,|1.|1 |1:|$1 |$1, by |from $1 to |\
from |to |in |on |is |was |and |not |no longer |please |thanks, |ok |hi |I |the |Inc |Aa Bb |Aa's |Aa. |Aa, Bb too. |"a" |May |may |\
since March |last |about |why? |if a, check |leave a |note |don't |wrote: "|(said by a, |<a |<a entity_mention>|<b>|<!--|<@U|<a:|&amp|\
 *a| _a|*a* |\`\`\`|- a\n|> |#a |:a|[a](|https://a.b/|a@b.c |cus_1a |AB-12 |at |\n\n| \n|, |. |\n at (|\`\`\`a\n|" #`.split(
    "|",
  ),
];

const ENDINGS = ["", "?", "\n!x"];

export interface Pattern {
  opening: string;
  unit: string;
  ending: string;
}

export function textOf({ opening, unit, ending }: Pattern, length: number): string {
  return opening + unit.repeat(Math.ceil(length / unit.length)) + ending;
}

/** Each piece by itself after each opening, and then `mixed` units of two or three pieces. */
export function patternsFor({ openings = [] }: TextReader, dice: Dice, mixed: number): Pattern[] {
  const starts = ["", ...openings];
  const mix = (): string => Array.from({ length: dice.between(2, 3) }, () => dice.pick(PIECES)).join("");
  return [
    ...starts.flatMap((opening) => PIECES.map((unit) => ({ opening, unit, ending: dice.pick(ENDINGS) }))),
    ...Array.from({ length: mixed }, () => ({ opening: dice.pick(starts), unit: mix(), ending: dice.pick(ENDINGS) })),
  ];
}
