import { hashOf, isObject, type Json, type JsonObject, type Leaf, leavesOf, mapLeaves, valueAt } from "../base/json.ts";
import { holdsWords } from "../base/text.ts";
import { type Case, type Expectations, type Fixture, MODEL_CALL, type Read, type Rule } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import { amountsOf, currencyFor, currencyOf, type Report, haveSameAmounts } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import { asNumber, locateCitations, withAltered } from "../work/citations.ts";
import { unmetExpectations } from "../work/expectations.ts";
import { followsCitedFields } from "../work/finding-probe.ts";
import { readKey } from "../work/port.ts";
import { isField, type Renaming, renamingFor } from "./identities.ts";
import {
  type LateFetch,
  type Replayed,
  replay,
  sameReplies,
  evaluateCase,
  type Result,
  resultOf,
  type ReplayContext,
  SKIPPED,
} from "./replay.ts";

const FACTORS = [3, 7, 11, 13];
export const ADDRESS_OR_PHONE =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+|\+\d[\d ().-]{6,}\d/gu;
const NAME = /^[\p{L}\s'.&,-]+$/u;

function times(leaf: Leaf, factor: number): Json {
  const number = asNumber(leaf);
  if (number === undefined) return leaf;
  const product = Number((number * factor).toPrecision(15));
  return typeof leaf === "string" ? String(product) : product;
}

function disguiseInputs(inputs: JsonObject, recipe: Recipe, renaming: Renaming, factor: number): JsonObject {
  const entries = Object.entries(inputs).map(([name, value]): [string, Json] => {
    const type = recipe.inputs[name]?.type;
    if (type === "amount" && isObject(value) && typeof value.value === "number")
      return [name, { ...value, value: times(value.value, factor) }];
    return [name, ["month", "baseMonth", "day"].includes(type ?? "") ? value : renaming.inText(value)];
  });
  return Object.fromEntries(entries);
}

function scaleExpectations(expect: Expectations, report: Report | null, factor: number): Expectations {
  const scale = (amount: number, currency: string | null): number => (currency ? amount * factor : amount);
  const scaleWhole = (amount?: number): number | undefined => amount && scale(amount, report && currencyOf(report));
  const figures = Object.fromEntries(
    Object.entries(expect.figures ?? {}).map(([key, amount]) => [
      key,
      scale(amount, report && currencyFor(report, key)),
    ]),
  );
  const findings = Object.entries(expect.findings ?? {}).map(([key, value]) => {
    const currency = report?.findings?.find((finding) => finding.key === key)?.currency ?? null;
    return [key, typeof value === "number" ? scale(value, currency) : value];
  });
  return {
    ...expect,
    figures,
    findings: Object.fromEntries(findings),
    total: scaleWhole(expect.total),
    unexplained: scaleWhole(expect.unexplained),
  };
}

/** The targets of writes, and the findings that are ids. */
function renameExpectations(expect: Expectations, recipe: Recipe, renaming: Renaming): Expectations {
  const writes = expect.writes?.map(({ tool, args }) => ({ tool, args: renaming.inText(args) }));
  const findings = Object.entries(expect.findings ?? {}).map(([key, value]) => [
    key,
    recipe.findings?.[key]?.type === "id" ? renaming.inProse(value) : value,
  ]);
  return { ...expect, ...(writes && { writes }), ...(expect.findings && { findings: Object.fromEntries(findings) }) };
}

/**
 * The findings that may fairly not scale: they follow from money through a threshold, a cap or rounding. One does not
 * count if the recipe writes down the very amount that it cites.
 */
function findingsFromMoney({ context, recipe, plain }: Probed): string[] {
  const { report, calls } = plain.evidence;
  const locate = locateCitations(calls, context.tools);
  const code = JSON.stringify([recipe.steps, recipe.scripts]).replaceAll(/(?<=\d)_(?=\d)/g, "");
  return (report?.findings ?? []).flatMap(({ key, cites }) => {
    const money = cites
      .flatMap(locate)
      .filter(({ read, path }) => isField(context.tools, calls[read]?.tool ?? "", "money", path));
    const isMemorised = money.some(({ value }) => value !== 0 && holdsWords(code, String(value)));
    return money.length > 0 && !isMemorised ? [key] : [];
  });
}

function meets({ evidence }: Replayed, assertion: NonNullable<Expectations["assert"]>[number]): boolean {
  return unmetExpectations({ assert: [assertion] }, evidence).length === 0;
}

interface Disguise {
  renaming: Renaming;
  factor: number;
  /** Replays a version on the disguised records. */
  play(version: Recipe): Promise<Replayed>;
}

/** The same records as another customer's, with all their money multiplied unless `keepsMoney`. */
export function disguiseFor({ context, recipe, fixture, plain }: Probed, { keepsMoney = false } = {}): Disguise {
  // The disguise follows from the recipe, so that no revision can be written to know it.
  const salt = hashOf(recipe);
  const factor = keepsMoney ? 1 : (FACTORS[Number.parseInt(salt.slice(0, 4), 16) % FACTORS.length] ?? 3);
  const renaming = renamingFor(fixture, context.tools, salt);
  const reads = new Map(fixture.reads.map((read) => [readKey(read.tool, read.args), read]));
  const replies = sameReplies(plain.evidence.calls);
  const readInDisguise: LateFetch = async (tool, args) => {
    const read = reads.get(readKey(tool, renaming.back(args))) ?? (await replies(tool, args));
    if (!read) return undefined;
    const scaled = mapLeaves(read.result, (leaf, path) =>
      isField(context.tools, tool, "money", path) ? times(leaf, factor) : leaf,
    );
    return { tool, args, result: renaming.inResult(tool, scaled) };
  };
  const inputs = disguiseInputs(fixture.inputs, recipe, renaming, factor);
  const task = { ...fixture.task, recalled: renaming.inText(fixture.task.recalled) };
  const play = (version: Recipe): Promise<Replayed> =>
    replay(context, version, { ...fixture, inputs, task, reads: [] }, readInDisguise);
  return { renaming, factor, play };
}

/**
 * Replays a case in disguise. An assertion may spell out a name or an amount, and then no version could pass it in
 * disguise. So it is required only if `parent` passes it in the same disguise.
 */
export async function evaluateInDisguise(probed: Probed, expect: Expectations, parent?: Recipe): Promise<Result> {
  const { recipe, plain } = probed;
  const { renaming, factor, play } = disguiseFor(probed);
  const disguised = await play(recipe);
  const unmet = (expect.assert ?? []).filter((assertion) => !meets(disguised, assertion));
  const byParent = parent && unmet.length > 0 ? await play(parent) : undefined;
  const renamed = renameExpectations(expect, recipe, renaming);
  const scaled = scaleExpectations(renamed, plain.evidence.report, factor);
  const unscaled = expect.findings ? findingsFromMoney(probed) : [];
  const wanted = {
    ...scaled,
    findings: Object.fromEntries(Object.entries(scaled.findings ?? {}).filter(([key]) => !unscaled.includes(key))),
    assert: unmet.filter((assertion) => byParent && meets(byParent, assertion)),
  };
  // A read that the plain replay had is missing here only if its arguments were memorised.
  const { outcome, problems } = evaluateCase(wanted, { ...disguised, unavailable: [] });
  if (outcome !== "pass" || unscaled.length === 0)
    return { outcome, problems: problems.map((problem) => `as another customer, with money × ${factor}: ${problem}`) };
  const withTrueMoney = await disguiseFor(probed, { keepsMoney: true }).play(recipe);
  const unmetFindings = unmetExpectations({ findings: renamed.findings }, withTrueMoney.evidence);
  return resultOf(unmetFindings.map((problem) => `as another customer: ${problem}`));
}

/** What no tool declares: addresses and phone numbers in any field, and names in the request that matched no record. */
function unlistedDetails({ inputs, reads }: Fixture, recipe: Recipe): string[] {
  const texts = [...leavesOf([inputs, ...reads.map(({ result }) => result)])].map(([, leaf]) => leaf);
  const guesses = Object.entries(inputs).flatMap(([name, value]) =>
    recipe.inputs[name]?.type === "candidates" ? value : [],
  );
  return [
    ...texts.flatMap((text) => (typeof text === "string" ? (text.match(ADDRESS_OR_PHONE) ?? []) : [])),
    ...guesses.flatMap((guess) => (typeof guess === "string" && NAME.test(guess) ? [guess] : [])),
  ];
}

/** The same check, with its ids and personal details replaced, so that it can be shared. */
export function anonymise<T extends Case | Rule>(check: T, recipe: Recipe, tools: Toolbox, salt: string): T {
  if (!check.fixture) return check;
  const { inputs, task, reads } = check.fixture;
  const renaming = renamingFor(check.fixture, tools, salt, unlistedDetails(check.fixture, recipe));
  // A constant in the recipe's mappings is kept, even if it is also a word of the customer's name.
  const spelled = JSON.stringify(recipe.steps);
  const renameArgs = ({ tool, args }: Read): JsonObject =>
    tool === MODEL_CALL
      ? { ...args, input: renaming.inProse(args.input ?? null) }
      : (mapLeaves(args, (leaf) =>
          typeof leaf === "string" && !spelled.includes(`'${leaf}'`) ? renaming.inText(leaf) : leaf,
        ) as JsonObject);
  const fixture = {
    inputs: disguiseInputs(inputs, recipe, renaming, 1),
    task: { ...task, recalled: [] },
    audience: "team",
    reads: reads.map((read) => ({
      tool: read.tool,
      args: renameArgs(read),
      result: renaming.inResult(read.tool, read.result),
    })),
  };
  if (check.kind === "rule")
    return { ...check, title: renaming.inProse(check.title), words: renaming.inProse(check.words), fixture };
  const { assert } = check.expect;
  const expect = {
    ...renameExpectations(check.expect, recipe, renaming),
    ...(assert && { assert: renaming.inProse(assert) }),
  };
  return { ...check, title: renaming.inText(check.title), expect, fixture };
}

// A check has to be able to fail. These probes alter the records, to show that figures really come from them.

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
