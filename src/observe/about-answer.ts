// The plainest ways to ask for an answer's draft, or for one figure's arithmetic. A model reads any other.
import { wordsIn } from "../base/text.ts";
import { amountsOf, type Report } from "../method/report.ts";
import type { DraftWishes } from "../work/draft.ts";
import { parseAmount } from "../work/inputs/amount.ts";
import { type Declared, figureKeyFor, namesOf } from "./figures.ts";

export type AboutAnswer = ({ kind: "draft" } & DraftWishes) | { kind: "explain"; keys: string[] };

/** A longer message says more than these patterns account for. */
const LONGEST_REQUEST = 120;
const LONGEST_NAME = 3;

/** The whole message is this request, with at most some courtesies around it. */
export const politely = (request: string): RegExp =>
  new RegExp(
    String.raw`^(?:(?:yes|ok|great|thanks|please|now|also|can you|could you)\W+)*(?:${request})(?:\W+(?:please|too|thanks))*\W*$`,
    "i",
  );
const DRAFT = politely(
  String.raw`draft(?: an? (?:reply|answer|message|response))?(?: in (?<early>[^\s,.!?]+))?(?: (?:for|to) (?<to>.+?))??(?: in (?<late>[^\s,.!?]+(?: (?!please|too|thanks)[^\s,.!?]+)?))?`,
);
const EXPLAIN = politely("(?:explain|how did you (?:get|work out|calculate)) (?:the |that )?(?<what>.+?)");

export function draftAskedFor(text: string, { summary, reply, sources }: Report): AboutAnswer | undefined {
  const groups = text.length <= LONGEST_REQUEST ? DRAFT.exec(text)?.groups : undefined;
  if (!groups) return undefined;
  const { to = "them", early, late } = groups;
  const named = wordsIn([summary, reply?.split("\n")[0], ...sources.map(({ label }) => label)].join(" "));
  const words = /^(?:(?:the )?customer|them)$/i.test(to) ? [] : wordsIn(to);
  const isNamed = words.every((word) => named.includes(word));
  // More words may say what the reply is to hold: "to Gavin promising a refund".
  if (words.length > (isNamed ? LONGEST_NAME : 1)) return undefined;
  return { kind: "draft", language: early ?? late, stranger: isNamed ? undefined : to };
}

/** A figure or a finding by its name, or a figure by its amount. "Explain the invoice" is about more than an id. */
function keysMeant(what: string, report: Report, declared: Declared): string[] {
  const key = figureKeyFor(what, { ...namesOf(declared), ...(report.total && { total: "Total" }) });
  if (key) return declared.findings?.[key]?.type === "id" ? [] : [key];
  const withAmount = amountsOf(report).filter(({ amount, currency }) => {
    const read = parseAmount(what, currency);
    return "minorUnits" in read && Math.abs(read.minorUnits) === Math.abs(amount);
  });
  return withAmount.map((figure) => figure.key);
}

export function figureAskedAbout(text: string, report: Report, declared: Declared): AboutAnswer | undefined {
  const what = text.length <= LONGEST_REQUEST ? EXPLAIN.exec(text)?.groups?.what : undefined;
  const keys = what ? keysMeant(what, report, declared) : [];
  return keys.length > 0 ? { kind: "explain", keys } : undefined;
}
