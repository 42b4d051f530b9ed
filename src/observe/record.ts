import { canonical, hashOf, idFor, leavesOf } from "../base/json.ts";
import type { Audience, Person, Place } from "../base/task.ts";
import { hasOwnTotal, probeTotal } from "../check/disguise.ts";
import { isField } from "../check/identities.ts";
import { replay } from "../check/replay.ts";
import { applyToLesson, type Change, type Details, proposeCheck } from "../library/change.ts";
import { expectationsIn, activeInvariants } from "../library/suite.ts";
import type { Expectations, Read } from "../method/checks.ts";
import { formatAmount, type Report, sumOf, type Sums, sumsByKey } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Observation, StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { asNumber } from "../work/citations.ts";
import { workingsOf } from "../work/explain.ts";
import { evaluateInvariant } from "../work/invariants.ts";
import type { LinkedLine } from "../work/quote-records.ts";
import { predecessorsOf } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";
import { newKeysIn, type Values, withValues } from "./figures.ts";

const MOST_QUOTED = 12;

/** Why the records say otherwise, and the records themselves. */
export interface Contradiction {
  reasons: string[];
  records: LinkedLine[];
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** Adding and multiplying the records' money can only give multiples of their common divisor, within their sum. */
function unreachable(figures: Sums, reads: Read[], tools: Toolbox): string[] {
  const money = reads.flatMap(({ tool, result }) =>
    [...leavesOf(result)].flatMap(([path, leaf]) =>
      isField(tools, tool, "money", path) ? [Math.abs(asNumber(leaf) ?? 0)] : [],
    ),
  );
  const reach = money.reduce((sum, amount) => sum + amount, 0);
  if (reach === 0) return [];
  const divisor = money.every(Number.isInteger) ? money.reduce(gcd, 0) : 1;
  return Object.entries(figures).flatMap(([key, amount]) =>
    amount % divisor !== 0 || Math.abs(amount) > reach ? [key] : [],
  );
}

function arithmeticReasons(report: Report, figures: Sums, isComplete: boolean, isGrounded: boolean): string[] {
  const { total } = report;
  if (!total || sumOf(figures) === total.amount) return [];
  const sum = sumOf({ ...sumsByKey(report), ...figures });
  const isWorse = Math.abs(total.amount - sum) > Math.abs(report.unexplained);
  if (!isWorse || !(isComplete || isGrounded)) return [];
  const [theirs, whole] = [sum, total.amount].map((amount) => formatAmount(amount, total.currency));
  return [`With that the parts come to ${theirs}, and the records show ${whole}.`];
}

/** How the records contradict a teammate's figures. The host can only do sums, so in doubt it believes the teammate. */
export async function contradictionOf(
  knack: Workplace,
  run: MethodRun,
  values: Values,
): Promise<Contradiction | undefined> {
  const { store, tools, sandbox } = knack;
  const { figures } = values;
  if (!figures) return undefined;
  const { recipe } = run.draft ?? (await store.versions.require(run.method.versionId));
  const { fixture } = await store.fixtures.require(run.id);
  const context = { tools, sandbox, invariants: await activeInvariants(store, run.method.id) };
  const plain = await replay(context, recipe, fixture);
  const report = plain.evidence.report ?? run.report;
  const currency = report.total?.currency ?? null;

  // A run is grounded when each part was read from the records, and none is just what was left of the total.
  const isGrounded = hasOwnTotal(report) && (await probeTotal({ context, recipe, fixture, plain })).outcome === "pass";
  const isComplete = Object.keys(recipe.figures).every((key) => Object.hasOwn(figures, key));
  // An invariant was written for the keys that there were. If it stands in the way of a new one, the gate asks an owner.
  const invariants = newKeysIn(values, recipe).length > 0 ? [] : context.invariants;
  const sound = invariants.filter((_, index) => plain.results[index + 1]?.problems.length === 0);
  const evidence = { ...plain.evidence, report: withValues(report, values, recipe) };
  const results = await Promise.all(sound.map((invariant) => evaluateInvariant(invariant, evidence, sandbox)));
  const reasons = [
    ...arithmeticReasons(report, figures, isComplete, isGrounded),
    ...(currency ? unreachable(figures, fixture.reads, tools) : []).map(
      (key) => `No amounts in the records come to ${formatAmount(figures[key] ?? 0, currency)} for ${key}.`,
    ),
    ...(evidence.report.unexplained === 0 || isGrounded ? results : []).flatMap(({ title, problems }) =>
      problems.map((problem) => `It fails the check “${title}”: ${problem}`),
    ),
  ];
  if (reasons.length === 0) return undefined;
  // The total, and the figures that the teammate would change.
  const sums = sumsByKey(report);
  const isAtIssue = (key: string): boolean => key === "total" || (key in figures && figures[key] !== sums[key]);
  const workings = workingsOf(report, recipe, { reads: fixture.reads, tools, report, timeZone: fixture.task.timeZone });
  const atIssue = workings.filter(({ key }) => isAtIssue(key));
  const records = (atIssue.length > 0 ? atIssue : workings).flatMap(({ name, steps }) =>
    steps.map(({ label, url }) => ({ label: `${name} · ${label}`, url })),
  );
  return { reasons, records: records.slice(0, MOST_QUOTED) };
}

/** A run that a method made, and that ended in a report. */
export type MethodRun = Run & { method: NonNullable<Run["method"]>; report: NonNullable<Run["report"]> };

export function isMethodRun(run: Run): run is MethodRun {
  return run.method !== null && run.report !== null;
}

interface CasePlan {
  id: string;
  title: string;
  expect: Expectations;
  origin: StoredCheck["origin"];
  by: Person | null;
}

/** Runs are about the same records if one corrected the other on the same inputs, or they cite the same total. */
async function subjectsOf(store: Store, run: MethodRun): Promise<string[]> {
  const chain = [run, ...(await predecessorsOf(store, run))].filter(
    ({ inputs }) => canonical(inputs) === canonical(run.inputs),
  );
  const { total } = run.report;
  const reads = (await store.fixtures.get(run.id))?.fixture.reads.filter(({ isLate }) => !isLate);
  const records =
    total && total.cites.length > 0 ? [total.amount, total.cites.toSorted()] : [run.inputs, reads ?? run.id];
  return [...chain.map(({ id }) => id), hashOf(records)];
}

export async function caseFrom({ store, clock }: Workplace, run: MethodRun, plan: CasePlan): Promise<StoredCheck> {
  const { id, title, expect, origin, by } = plan;
  return {
    id,
    methodId: run.method.id,
    definition: { kind: "case", name: `${origin}-${id.slice(-6)}`, title, expect, fixtureId: run.id },
    origin,
    author: by && { id: by.id, name: by.name },
    state: "proposed",
    subjects: await subjectsOf(store, run),
    audience: run.audience,
    createdAt: clock().toISOString(),
  };
}

export const checkIdFor = (observationId: string): string => idFor("chk", observationId);

export interface Observed extends Pick<Observation, "id" | "kind" | "text" | "by" | "advice" | "ruleId"> {
  audience?: Audience;
  place?: Place;
  agreedBy?: string | null;
  check?: StoredCheck;
}

/** Stores an observation with the check that it produces. If its id is known, the stored one stands. */
export async function recordObservation(
  change: Change,
  run: Omit<MethodRun, "report">,
  { check, ...observed }: Observed,
  event: "observed" | "contradicted" = "observed",
  details: Details = {},
): Promise<Observation> {
  const known = await change.tables.observations.get(observed.id);
  if (known) return known;
  const observation: Observation = {
    place: run.place,
    audience: run.audience,
    agreedBy: null,
    ...observed,
    methodId: run.method.id,
    runId: run.id,
    expect: check ? expectationsIn(check) : {},
    checkId: check?.id ?? null,
    state: "learning",
    verdictId: null,
    createdAt: change.at,
  };
  if (check) await proposeCheck(change, observation.id, check);
  await applyToLesson(change, observation, event, details);
  return observation;
}
