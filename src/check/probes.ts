// A check has to be able to fail. These probes alter the records, to show that figures really come from them.
import { valueAt } from "../base/json.ts";
import type { Fixture, Read } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import { amountsOf, haveSameAmounts, type Report } from "../method/report.ts";
import { locateCitations, withAltered } from "../work/citations.ts";
import { followsCitedFields } from "../work/finding-probe.ts";
import { type Replayed, replay, type ReplayContext, sameReplies } from "./replay.ts";
import { type Result, resultOf, SKIPPED } from "./result.ts";

/** Spread evenly over a figure's citations, so that an invoice of a thousand lines costs no more than one of ten. */
const MOST_PROBED_PER_FIGURE = 6;

function sample<T>(items: T[], most: number): T[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, index) => index % stride === 0);
}

/** Large enough to survive rounding. */
const raised = (value: number): number => value + Math.max(1, Math.round(Math.abs(value) / 7));
/** Small enough to be taken for rounding. */
const lowered = (value: number): number => value - 1;

/** One version on one set of records. */
export interface Probed {
  context: ReplayContext;
  recipe: Recipe;
  fixture: Fixture;
  /** The same version's replay on the records as they are. */
  plain: Replayed;
}

function replayAltered(
  { context, recipe, fixture, plain }: Probed,
  cite: string,
  altered: (value: number) => number = raised,
): Promise<Replayed> {
  let reads = plain.evidence.calls;
  for (const spot of locateCitations(reads, context.tools)(cite)) {
    const isText = typeof valueAt(reads[spot.read]?.result, spot.path) === "string";
    reads = withAltered(reads, spot, isText ? String(altered(spot.value)) : altered(spot.value));
  }
  return replay(context, recipe, { ...fixture, reads }, sameReplies(reads));
}

/** Every amount of money cites fields, and altering any of them changes the figures or breaks an invariant. Findings follow their fields too. */
export async function probeCitations(probed: Probed): Promise<Result> {
  const { plain } = probed;
  const { report } = plain.evidence;
  if (!report || plain.status !== "answered") return SKIPPED;
  const amounts = amountsOf(report).filter(({ amount }) => amount !== 0);
  const problems = amounts
    .filter(({ currency, cites }) => currency && cites.length === 0)
    .map(({ key }) => `"${key}" cites no field`);
  const citesByKey = [...Map.groupBy(amounts, ({ key }) => key).values()].map((same) =>
    same.flatMap(({ cites }) => cites),
  );
  const cites = new Set(citesByKey.flatMap((ofKey) => sample(ofKey, MOST_PROBED_PER_FIGURE)));
  for (const cite of cites) {
    const { status, evidence } = await replayAltered(probed, cite);
    if (status === "answered" && evidence.report && haveSameAmounts(evidence.report, report))
      problems.push(`${cite} is cited, but altering it changes nothing`);
  }
  const { context, recipe, fixture } = probed;
  const runOn = (reads: Read[]): Promise<Replayed> =>
    replay(context, recipe, { ...fixture, reads }, sameReplies(reads));
  for (const finding of report.findings ?? []) {
    if (!(await followsCitedFields(finding, plain.evidence.calls, { ...context, ...fixture, recipe }, runOn)))
      problems.push(`the finding "${finding.key}" stays the same, however its cited fields are altered`);
  }
  return resultOf(problems);
}

/** A total that is only the sum of its parts has no field of its own to alter. */
export function hasOwnTotal({ total, figures }: Report): boolean {
  const cited = figures.flatMap(({ cites }) => cites);
  return (
    total !== null && total.cites.length > 0 && !(cited.length > 0 && cited.every((cite) => total.cites.includes(cite)))
  );
}

/** The total alone is altered, and the difference must show as unexplained, never inside a figure. */
export async function probeTotal(probed: Probed): Promise<Result> {
  const { plain } = probed;
  const { report } = plain.evidence;
  const cite = report?.total?.cites[0];
  if (!report || cite === undefined || plain.status !== "answered") return SKIPPED;
  for (const altered of [raised, lowered]) {
    const after = (await replayAltered(probed, cite, altered)).evidence.report;
    if (after && !haveSameAmounts({ ...after, total: report.total, unexplained: report.unexplained }, report))
      return resultOf([`altering only ${cite} moved a figure; the difference must show as unexplained`]);
  }
  return resultOf([]);
}
