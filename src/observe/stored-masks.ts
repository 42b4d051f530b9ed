// The records that a mask is made from, out of the store.
import { toJson } from "../base/json.ts";
import { fixtureIdOf } from "../library/suite.ts";
import { type Fixture, TaskFacts } from "../method/checks.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { callsIn } from "../work/expectations.ts";
import { recipeBehind } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";
import { type Mask, maskFor } from "./mask.ts";

/** More than the gate replays. */
const RECENT_RUNS = 50;

/** A run that gave no answer may have no fixture, and its trace then says what it read. */
async function recordsOf(store: Store, { id, inputs, audience, startedAt }: Run): Promise<Fixture> {
  const stored = await store.fixtures.get(id);
  if (stored) return stored.fixture;
  const reads = callsIn((await store.traces.get(id))?.entries ?? []);
  return { inputs, audience, task: TaskFacts.parse({ now: startedAt }), reads };
}

/** `said` is what a teammate wrote about the run. */
export async function maskForRun({ store, tools }: Workplace, run: Run, said: string): Promise<Mask> {
  const fixture = await recordsOf(store, run);
  // Once the records have expired, nothing tells the customer's words in the answer from the method's own.
  const unsorted = fixture.reads.length === 0 ? [{ tool: "", args: {}, result: toJson(run.report) }] : [];
  const recipe = await recipeBehind(store, run);
  return maskFor({ ...fixture, reads: [...fixture.reads, ...unsorted] }, { tools, recipe, said });
}

/** The records of a method's checks and recent runs: all that the gate's rows can quote. */
export async function fixturesOfMethod(store: Store, methodId: string): Promise<Fixture[]> {
  const checks = await store.checks.list({ method_id: methodId });
  const runs = await store.runs.list({ method_id: methodId }, { limit: RECENT_RUNS, newestFirst: true });
  const ids = [...checks.flatMap((check) => fixtureIdOf(check) ?? []), ...runs.map(({ id }) => id)];
  return Array.from((await store.fixtures.getMany(ids)).values(), ({ fixture }) => fixture);
}
