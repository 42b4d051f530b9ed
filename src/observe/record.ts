import { canonical, hashOf, idFor } from "../base/json.ts";
import type { Person, Place } from "../base/task.ts";
import { activeChecks, changeSuite } from "../library/suite.ts";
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
  state: StoredCheck["state"];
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
  const { id, title, expect, origin, by, state } = plan;
  return {
    id,
    methodId: run.method.id,
    definition: { kind: "case", name: `${origin}-${id.slice(-6)}`, title, expect, fixtureId: run.id },
    origin,
    author: by && { id: by.id, name: by.name },
    state,
    subjects: await subjectsOf(store, run),
    audience: run.audience,
    createdAt: clock().toISOString(),
  };
}

function disagree(a: Expectations, b: Expectations): boolean {
  const wanted = ({ figures, noOtherFigures }: Expectations, key: string): number | undefined =>
    figures?.[key] ?? (noOtherFigures ? 0 : undefined);
  const pairs = [
    ...Object.keys({ ...a.figures, ...b.figures }).map((key) => [wanted(a, key), wanted(b, key)]),
    [a.total, b.total],
    [a.unexplained, b.unexplained],
  ];
  return pairs.some(([first, second]) => first !== undefined && second !== undefined && first !== second);
}

/** The binding cases that want other figures from the same records. */
export async function rivalsOf(store: Store, check: StoredCheck): Promise<StoredCheck[]> {
  return (await activeChecks(store, check.methodId)).filter(
    ({ id, subjects, definition }) =>
      id !== check.id &&
      subjects.some((subject) => check.subjects.includes(subject)) &&
      disagree(definition.expect, check.definition.expect),
  );
}

export interface Sighting {
  id: string;
  kind: Observation["kind"];
  text: string;
  by: Person | null;
  state: Observation["state"];
  place?: Place;
  agreedBy?: string | null;
}

export const checkIdFor = (observationId: string): string => idFor("chk", observationId);

/** Stores an observation with the check that it produces. If its id is known, the stored one stands. */
export function recordObservation(
  knack: Workplace,
  run: MethodRun,
  sighting: Sighting,
  check: StoredCheck | undefined,
): Promise<Observation> {
  const observation: Observation = {
    place: run.place,
    agreedBy: null,
    ...sighting,
    methodId: run.method.id,
    runId: run.id,
    expect: check?.definition.expect ?? {},
    checkId: check?.id ?? null,
    verdictId: null,
    audience: run.audience,
    createdAt: knack.clock().toISOString(),
  };
  return changeSuite(knack.store, run.method.id, async (tables) => {
    if (!(await tables.observations.add(observation.id, observation)))
      return tables.observations.require(observation.id);
    if (check) await tables.checks.put(check.id, check);
    return observation;
  });
}
