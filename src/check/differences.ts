// Two answers side by side: as lines to compare, and as blocks for whoever decides between them.
import { canonical, isObject } from "../base/json.ts";
import { type Block, type Audience, mayShow } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Fixture } from "../method/checks.ts";
import { formatDate } from "../method/format.ts";
import { Part, type Shown } from "../method/parts.ts";
import type { Recipe } from "../method/recipe.ts";
import type { AnswerLine, Differences, DifferingAnswer } from "../store/library-records.ts";
import { writeInWords } from "../work/shown.ts";
import type { Replayed } from "./replay.ts";

const MOST_IN_A_MESSAGE = 3;

export const PART_NAMES: Record<Part, string> = {
  status: "how it ends",
  summary: "the summary",
  figures: "the figures",
  findings: "the findings",
  arithmetic: "the arithmetic",
  facts: "the confirmed facts",
  openQuestions: "the open questions",
  sources: "the sources",
  order: "the order of sections",
  reply: "the reply for the customer",
  writes: "the writes",
};

function statusLines({ state, text, choices }: Shown["status"]): string[] {
  if (state === "asked") return [`Asks: ${text}`, ...choices];
  if (state === "failed") return [text === null ? "Fails with an error." : `Stops: ${text}`];
  return state === "unconfirmed" ? ["The figures are not confirmed."] : [];
}

export function textsOf(shown: Shown, part: Part): string[] {
  switch (part) {
    case "status":
      return statusLines(shown.status);
    case "summary":
    case "reply":
      return shown[part]?.split("\n").filter(Boolean) ?? [];
    case "figures":
      return shown.figures.map(({ value, name, detail }) => `${value} ${name}${detail && `: ${detail}`}`);
    case "findings":
      return shown.findings.map(({ name, value }) => `${name}: ${value}`);
    case "arithmetic":
      return shown.arithmetic.map(({ text, url }) => (url ? `${text} ${url}` : text));
    case "facts":
    case "openQuestions":
      return shown[part];
    case "sources":
      return shown.sources.map(({ label, url }) => (url ? `${label} ${url}` : label));
    case "order":
      return [shown.order.map((section) => PART_NAMES[Part.parse(section)]).join(", then ")];
    case "writes":
      return shown.writes.map(writeInWords);
  }
}

export function differingParts(before: Shown, after: Shown): Part[] {
  // A section that comes or goes is a difference in that section, and not in the order of the others.
  const comparable = (own: Shown, other: Shown): Shown => ({
    ...own,
    order: own.order.filter((section) => other.order.includes(section)),
  });
  const [was, now] = [comparable(before, after), comparable(after, before)];
  return Part.options.filter((part) => canonical(was[part]) !== canonical(now[part]));
}

/** The items of `own` that `other` lacks. One that stands twice in `own` and once in `other` is among them. */
export function without(own: string[], other: string[]): string[] {
  const spare = Map.groupBy(other, (text) => text);
  return own.filter((text) => spare.get(text)?.pop() === undefined);
}

/** An answer from top to bottom, with the lines marked that differ from the other's. */
function linesOf(own: Shown, other: Shown, parts: Part[]): AnswerLine[] {
  const sections = own.order.map((section) => Part.parse(section));
  const closing = (["order", "arithmetic", "reply"] as const).filter((part) => parts.includes(part));
  return (["status", "summary", ...sections, ...closing, "writes"] as const).flatMap((part) => {
    const [texts, others] = [textsOf(own, part), textsOf(other, part)];
    const changed = without(texts, others);
    const isReordered = changed.length === 0 && texts.length === others.length;
    return texts.map((text) => ({
      part,
      text,
      isChanged: parts.includes(part) && (isReordered || changed.includes(text)),
    }));
  });
}

export function sideBySide(before: Shown, after: Shown, parts: Part[]): Pick<DifferingAnswer, "before" | "after"> {
  return { before: linesOf(before, after, parts), after: linesOf(after, before, parts) };
}

/** "Acme Inc, 5 Nov 2026": whom the look-up confirmed, or else what the request named. */
export function nameOfAnswer({ steps }: Recipe, { inputs, task }: Fixture, replayed: Replayed): string {
  const matches = steps.flatMap(({ id, confirms }) => (confirms ? [replayed.steps[id]] : []));
  const labels = matches.map((match) => (isObject(match) ? match.label : undefined));
  const subject = [labels.findLast(Boolean), ...Object.values(inputs).flat()].find(
    (value) => typeof value === "string",
  );
  // A match's label tells namesakes apart in brackets, which only a question needs.
  return `${subject?.replace(/ \(.*\)$/, "") ?? "An answer"}, ${formatDate(Date.parse(task.now) / 1000, task.timeZone)}`;
}

export function changedTexts(lines: AnswerLine[]): string[] {
  const changed = Map.groupBy(
    lines.filter(({ isChanged }) => isChanged),
    ({ part }) => part,
  );
  return [...changed].flatMap(([part, same]) => [`In ${PART_NAMES[part]}:`, ...same.map(({ text }) => `• ${text}`)]);
}

/** `readable` is how many of the answers that were kept the reader may see. */
export function describeCount({ count, replays, answers }: Differences, readable: number): string {
  const privacy = readable < answers.length ? " Those that were asked in private are not shown." : "";
  if (count === 0) return `No replayed answer changes, but on slightly different records it would.${privacy}`;
  return `${count} of ${plural(replays, "replayed answer")} ${count === 1 ? "changes" : "change"}.${privacy}`;
}

/** The count in full, and the first few answers that any of these viewers may read. */
export function differenceBlocks(differences: Differences | undefined, viewers: Audience[]): Block[] {
  if (!differences) return [];
  const readable = differences.answers.filter(({ audience }) => viewers.some((viewer) => mayShow(audience, viewer)));
  return [
    { kind: "text", text: describeCount(differences, readable.length) },
    ...readable.slice(0, MOST_IN_A_MESSAGE).map(({ name, concern, before, after }): Block => ({
      kind: "comparison",
      title: concern ? `${name}. ${concern}` : name,
      before: changedTexts(before),
      after: changedTexts(after),
    })),
  ];
}
