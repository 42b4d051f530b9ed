// The store's states, in words for a support lead.
import { leavesOf } from "../base/json.ts";
import { fixtureIdOf, expectationsIn } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import { formatFinding } from "../method/findings.ts";
import type { Recipe } from "../method/recipe.ts";
import { formatAmount, currencyOf } from "../method/report.ts";
import { namesOf } from "../observe/figures.ts";
import type { Candidate, Observation, Outcome, Row, Verdict, StoredCheck } from "../store/library-records.ts";
import type { Standing, StandingKind } from "../work/standing.ts";
import type { Badge, Visit } from "./parts.ts";

export const CHANGE_KINDS: Record<Candidate["kind"], string> = {
  shipped: "A release",
  edit: "An edit",
  fix: "A fix",
  rework: "A new way of working",
  shortcut: "A shortcut",
  new: "A new method",
  withdrawal: "A lesson taken out",
};

export const VERDICT_STATES: Record<Verdict["state"], Badge> = {
  passed: ["Passed", "good"],
  promoted: ["Promoted", "good"],
  approved: ["Approved", "good"],
  rejected: ["Rejected", "bad"],
  waiting: ["Waits for approval", "warn"],
  declined: ["Declined", "plain"],
  relearning: ["Being taught the lessons that did not merge", "plain"],
  stale: ["Out of date", "plain"],
};

export const OUTCOMES: Record<Outcome, Badge> = {
  pass: ["Pass", "good"],
  fail: ["Fail", "bad"],
  inconclusive: ["Unsure", "warn"],
  skipped: ["Not tried", "plain"],
};

export const ASPECTS: Record<Row["aspect"], string> = {
  loading: "Is loaded even where no case reaches it",
  ending: "Stays within its time and memory",
  case: "Replayed on its records",
  invariant: "Must hold on every run",
  rule: "Follows a lesson wherever it applies",
  disguise: "Has memorised no customer",
  cited: "Notices when a number that it cites is altered",
  control: "Shows an altered total as unexplained",
  parity: "Gives the same answer as before",
};

export const OBSERVATION_STATES: Record<Observation["state"], Badge> = {
  held: ["Waits for an owner", "warn"],
  learning: ["Being learned", "plain"],
  watching: ["Not checked: no answer has broken it yet", "plain"],
  waiting: ["Its revision waits for an owner", "warn"],
  declined: ["Its revision was declined", "bad"],
  learned: ["Learned", "good"],
  open: ["No revision passes it yet", "bad"],
  withdrawn: ["Withdrawn", "plain"],
  dismissed: ["Dismissed", "plain"],
  undone: ["Undone", "warn"],
};

const TONES: Partial<Record<StandingKind, Badge[1]>> = {
  confirmed: "good",
  corrected: "good",
  answered: "plain",
  asked: "plain",
  disputed: "bad",
  wrong: "bad",
  unconfirmed: "bad",
};

export const standingBadge = ({ kind, label }: Standing): Badge => [label, TONES[kind] ?? "warn"];

/** With no currency, amounts are shown as they are stored. */
function expectationsOf(expect: Expectations, names: Record<string, string>, currency: string | null): string[] {
  const { status, figures = {}, total, unexplained, calls = {}, writes = [] } = expect;
  const amounts = [...Object.entries(figures), ["Total", total] as const, ["Unexplained", unexplained] as const];
  const listed = (label: string, tools: string[] = [], glue: string = ", "): string[] =>
    tools.length > 0 ? [`${label} ${tools.join(glue)}`] : [];
  return [
    ...(status ? [`Ends as ${status}`] : []),
    ...amounts.flatMap(([key, amount]) =>
      amount === undefined ? [] : [`${names[key] ?? key} ${formatAmount(amount, currency)}`],
    ),
    ...Object.entries(expect.findings ?? {}).map(
      ([key, value]) => `${names[key] ?? key}: ${formatFinding(value, currency)}`,
    ),
    ...(expect.noOtherFigures ? ["No other figures"] : []),
    ...listed("Calls", calls.required),
    ...listed("Never calls", calls.forbidden),
    ...listed("Calls", calls.inOrder, " before "),
    ...(calls.atMost === undefined ? [] : [`At most ${calls.atMost} calls`]),
    ...listed(
      "Writes with",
      writes.map(({ tool }) => tool),
    ),
  ];
}

/** A check holds bare amounts. Their currency is its run's, or else the only one that its records name. */
async function currencyFor({ knack: { store } }: Visit, check: StoredCheck): Promise<string | null> {
  const stored = await store.fixtures.get(fixtureIdOf(check) ?? "");
  const report = stored?.runId ? (await store.runs.get(stored.runId))?.report : undefined;
  if (report) return currencyOf(report);
  const leaves = (stored?.fixture.reads ?? []).flatMap(({ result }) => [...leavesOf(result)]);
  const [only, another] = new Set(leaves.flatMap(([path, leaf]) => (path.at(-1) === "currency" && leaf ? [leaf] : [])));
  return typeof only === "string" && another === undefined ? only : null;
}

/** What a check expects, in words. An assertion has words only for its failure. A private case gives nothing away. */
export async function expectedOf(
  visit: Visit,
  check: StoredCheck,
  recipe: Recipe,
): Promise<{ expects: string[]; complaints: string[] }> {
  if (!visit.visibility.canRead(check.audience)) return { expects: [], complaints: [] };
  const expect = expectationsIn(check);
  return {
    expects: expectationsOf(expect, namesOf(recipe), await currencyFor(visit, check)),
    complaints: (expect.assert ?? []).map(({ otherwise }) => otherwise),
  };
}
