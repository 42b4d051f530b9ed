import { formatFinding } from "../method/findings.ts";
import type { Shown } from "../method/parts.ts";
import type { Profile } from "../method/profile.ts";
import { type Recipe, Section } from "../method/recipe.ts";
import { draftForCustomer, layOutReport, sectionsOf } from "../method/render.ts";
import { amountsOf } from "../method/report.ts";
import { targetOf } from "./expectations.ts";
import type { Judged } from "./invariants.ts";

/** A crash's message is left out: it names lines of code, which any edit moves. */
function statusOf({ status: state, ending }: Judged): Shown["status"] {
  if (ending.kind !== "asked") return { state, text: ending.kind === "stopped" ? ending.reason : null, choices: [] };
  return { state, text: ending.question.text, choices: ending.question.choices.map(({ label }) => label) };
}

/** All that a person would see of a run, as plain JSON. */
export function shownOf(judged: Judged, recipe: Recipe, { customerDraft }: Pick<Profile, "customerDraft">): Shown {
  const { report, writes } = judged.evidence;
  const isAnswered = judged.status === "answered";
  const blocks = report ? layOutReport(report, recipe) : [];
  const sections = {
    figures: blocks.flatMap((block) => (block.kind === "figures" ? block.rows : [])),
    findings: (report?.findings ?? []).map(({ key, value, currency }) => ({
      name: recipe.findings?.[key]?.name ?? key,
      value: formatFinding(value, currency),
    })),
    facts: report?.facts ?? [],
    openQuestions: report?.openQuestions ?? [],
    sources: blocks.flatMap((block) => (block.kind === "links" ? block.items : [])),
  };
  const visible = sectionsOf(recipe);
  const hidden = Object.fromEntries(Section.options.filter((one) => !visible.includes(one)).map((one) => [one, []]));
  const hasDraft =
    isAnswered && report?.unexplained === 0 && (report.reply || (customerDraft && report.figures.length > 0));
  return {
    status: statusOf(judged),
    summary: report?.summary ?? null,
    ...sections,
    ...hidden,
    arithmetic: (report ? [...amountsOf(report), ...(report.findings ?? [])] : [])
      .flatMap(({ arithmetic = [] }) => arithmetic)
      .map(({ text, url = null }) => ({ text, url })),
    order: visible.filter((section) => sections[section].length > 0),
    reply: hasDraft ? draftForCustomer(report, recipe.figures) : null,
    writes: isAnswered ? writes.map(targetOf) : [],
  };
}

/** `cancel_pendingOrder` as "cancel pending order". */
const spaced = (name: string): string => name.replaceAll(/(?<=[a-z])(?=[A-Z])|[._-]+/g, " ").toLowerCase();

/** "cancel pending order in shop (order id: W1001)". Every argument is given, since a click approves them all. */
export function writeInWords({ tool, args }: Shown["writes"][number]): string {
  const [service, ...action] = tool.split(".");
  const details = Object.entries(args).map(
    ([name, value]) => `${spaced(name)}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return `${spaced(action.join("."))} in ${service}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}
