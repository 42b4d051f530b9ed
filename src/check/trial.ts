import pLimit from "p-limit";
import { hashOf } from "../base/json.ts";
import { type Audience, mayShow, TEAM } from "../base/task.ts";
import { expectationsIn, fixtureIdOf, invariantsAmong, type SuiteEntry } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { lateFetchFor, replay, type ReplayContext, type Replayed, type Result } from "./replay.ts";

const REPLAYS_AT_ONCE = 8;
const HIDE_ONE_IN = 3;

/** Who may see a row, and what it is called. */
export type Label = Pick<Row, "checkId" | "title" | "isHidden" | "audience">;

/** One set of records, replayed on both versions. */
export interface Subject {
  stored: StoredFixture;
  label: Label;
  /** The cases that rest on these records. There are none for a past run that nobody confirmed. */
  cases: { label: Label; expect: Expectations }[];
  /** Whether these are the records of the check that the candidate is to pass. */
  isObserved: boolean;
  before: Replayed | undefined;
  after: Replayed;
}

/** A candidate beside its parent, on a suite and on recent runs. */
export interface Trial {
  context: ReplayContext;
  parentContext: ReplayContext;
  parent: Recipe | undefined;
  recipe: Recipe;
  suite: SuiteEntry[];
  subjects: Subject[];
  /** The proposer's audience. */
  audience: Audience;
  drafts: boolean;
}

interface TrialPlan {
  parent?: Recipe | undefined;
  recipe: Recipe;
  suite: SuiteEntry[];
  pastRuns?: StoredFixture[];
  toolsInScope: string[];
  /** The proposer's audience. A row that it may not see is hidden. */
  audience: Audience;
  targetCheckId: string | null;
  /** The records that the proposer was shown, if they are not those of the target. */
  observedId?: string | undefined;
  /** Whether the method's answers offer a draft for the customer. */
  drafts: boolean;
  /** The ids of the checks that come with the candidate, and of those that it would drop. */
  incoming?: Set<string>;
  dropped?: Set<string>;
}

export function inParallel<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  return pLimit(REPLAYS_AT_ONCE).map(items, work);
}

export function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

export function teamLabel(checkId: string, title: string): Label {
  return { checkId, title, isHidden: false, audience: TEAM };
}

export function toRow(label: Label, aspect: Row["aspect"], before: Result, after: Result): Row {
  return {
    ...label,
    aspect,
    before: before.outcome,
    after: after.outcome,
    problems: after.problems,
    problemsBefore: before.problems,
  };
}

/** The same third every time, so that retries reveal no more. The observed records are the proposer's evidence. */
function hiddenFixtures({ suite, targetCheckId }: TrialPlan): Set<string> {
  const observed = suite.find(({ check }) => check.id === targetCheckId)?.fixture?.id;
  const others = new Set(suite.flatMap(({ fixture }) => (fixture && fixture.id !== observed ? [fixture.id] : [])));
  return new Set(sortedBy([...others], hashOf).filter((_, index) => index % HIDE_ONE_IN === 0));
}

export async function runTrial(knack: Workplace, plan: TrialPlan): Promise<Trial> {
  const { parent, recipe, suite, pastRuns = [], toolsInScope } = plan;
  const checks = suite.map(({ check }) => check);
  const contextExcusing = (...ids: (Set<string> | undefined)[]): ReplayContext => ({
    tools: knack.tools,
    sandbox: knack.sandbox,
    giveWay: knack.store.database.bursts.giveWay,
    invariants: invariantsAmong(checks),
    advisory: invariantsAmong(checks.filter(({ id }) => ids.some((set) => set?.has(id)))),
  });
  // If a new invariant made the parent fail its cases, it would excuse the candidate's failing them too.
  const parentContext = contextExcusing(plan.dropped, plan.incoming);
  const context = { ...contextExcusing(plan.dropped), batch: new AbortController() };
  const hidden = hiddenFixtures(plan);
  const casesByFixture = Map.groupBy(
    checks.filter(({ definition }) => definition.kind === "case"),
    fixtureIdOf,
  );
  const observed = suite.find(({ check }) => check.id === plan.targetCheckId)?.fixture?.id;
  const fixtures = new Map(
    [...suite.flatMap(({ fixture }) => fixture ?? []), ...pastRuns].map((stored) => [stored.id, stored]),
  );

  const replayed = await inParallel([...fixtures.values()], async (stored): Promise<Subject | undefined> => {
    if (context.batch.signal.aborted) return undefined;
    const labelFor = (checkId: string, title: string, audience: Audience): Label => ({
      checkId,
      title,
      audience,
      isHidden: hidden.has(stored.id) || !mayShow(audience, plan.audience),
    });
    const cases = (casesByFixture.get(stored.id) ?? []).map((check) => ({
      label: labelFor(check.id, check.definition.title, check.audience),
      expect: expectationsIn(check),
    }));
    const fetchLate = lateFetchFor(knack, stored, toolsInScope);
    const before = parent && (await replay(parentContext, parent, stored.fixture, fetchLate));
    // Records that are too much for the parent as well do not end the trial.
    const isTooMuch = before?.ending.kind === "failed" && before.ending.error.fault === "limit";
    return {
      stored,
      cases,
      isObserved: stored.id === observed || stored.id === plan.observedId,
      label: cases[0]?.label ?? labelFor(stored.id, `The past run ${stored.id}`, stored.fixture.audience),
      before,
      after: await replay(isTooMuch ? { ...context, batch: undefined } : context, recipe, stored.fixture, fetchLate),
    };
  });
  const subjects = replayed.filter((subject) => subject !== undefined);
  return { context, parentContext, parent, recipe, suite, subjects, audience: plan.audience, drafts: plan.drafts };
}
