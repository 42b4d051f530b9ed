import { canonical, hashOf, idFor } from "../base/json.ts";
import type { Audience, Person, Place } from "../base/task.ts";
import { applyToLesson, type Change, type Details, proposeCheck } from "../library/change.ts";
import { expectationsIn } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import type { Observation, StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { predecessorsOf } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";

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
