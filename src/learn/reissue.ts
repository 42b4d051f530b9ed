// What happens to an answer once a lesson has spoken against it. `cause` tells a new event from a repeat of one.
import { canonical, idFor } from "../base/json.ts";
import { loadEdition } from "../library/methods.ts";
import { saysAnswerIsWrong, UNSETTLED } from "../library/states.ts";
import { bindsValues } from "../method/checks.ts";
import { describeValues, givesValues, withValues } from "../observe/figures.ts";
import type { Observation } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import { refreshAnswer } from "../work/answer.ts";
import { type Attempt, attemptMethod, costOf, latestOf, recipeBehind, saveAttempt } from "../work/run-method.ts";
import { finishRun } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";

/** Whether a lesson other than this one still says that one of these runs is wrong. */
async function isDisputedByOthers({ store }: Workplace, lesson: Observation, runs: Run[]): Promise<boolean> {
  const said = await Promise.all(runs.map(({ id }) => store.observations.list({ run_id: id })));
  return said
    .flat()
    .some((other) => other.id !== lesson.id && saysAnswerIsWrong(other) && UNSETTLED.includes(other.state));
}

async function endDispute(knack: Workplace, lesson: Observation, run: Run): Promise<void> {
  if (await isDisputedByOthers(knack, lesson, [run])) return;
  await knack.store.runs.update(run.id, (now) =>
    now.standing === "disputed" ? { ...now, standing: "unreviewed" } : undefined,
  );
  await refreshAnswer(knack, run.id);
}

function hasTheirFigures({ expect }: Observation, { report }: Run): boolean {
  return bindsValues(expect) && !!report && givesValues(report, expect);
}

/** Replaces the answer that stands for the observed run, unless the task has since been rerun on other inputs. */
async function supersede(
  knack: Workplace,
  { runId, methodId }: Observation,
  id: string,
  make: (observed: Run, latest: Run) => Promise<Attempt | undefined>,
): Promise<void> {
  const stored = await knack.store.runs.get(id);
  if (stored) return void (await finishRun(knack, stored));
  const observed = await knack.store.runs.require(runId);
  const latest = await latestOf(knack.store, observed);
  const taskOf = ({ inputs, method, taskId }: Run): string =>
    canonical([inputs, method?.id ?? methodId, observed.draft && taskId]);
  const isSameTask = taskOf(latest) === taskOf(observed);
  const attempt = isSameTask ? await make(observed, latest) : undefined;
  if (!attempt) return;
  const run = { ...attempt.run, supersedes: latest.id, wantsNote: latest.wantsNote };
  await finishRun(knack, await saveAttempt(knack.store, { ...attempt, run }));
}

/** With no method to run, the agent loop's own answer is put back. */
async function asItWas({ store }: Workplace, observed: Run, id: string): Promise<Attempt> {
  const { fixture } = await store.fixtures.require(observed.id);
  const trace = (await store.traces.get(observed.id))?.entries ?? [];
  return { run: { ...observed, id, standing: "unreviewed", supersededBy: null, cost: costOf([]) }, trace, fixture };
}

/** The corrected answer: the current version, on the records of the run that was observed. */
export function reissueAnswer(knack: Workplace, observation: Observation, cause: string): Promise<void> {
  const id = idFor("run", observation.id, cause);
  return supersede(knack, observation, id, async (observed, latest) => {
    const method = await knack.store.methods.get(observation.methodId);
    if (observed.draft && (!method || method.isRetired)) return asItWas(knack, observed, id);
    // A lesson on wording must not bring back figures that a correction still disputes.
    if (!saysAnswerIsWrong(observation) && (await isDisputedByOthers(knack, observation, [observed, latest])))
      return undefined;
    const edition = await loadEdition(knack.store, observation.methodId);
    const isRight = observation.state === "learned" && !latest.draft && hasTheirFigures(observation, latest);
    if (
      (isRight || latest.method?.versionId === edition.version.id) &&
      !latest.attributedTo &&
      latest.status === "answered"
    ) {
      await endDispute(knack, observation, latest);
      return undefined;
    }
    const task = await knack.store.tasks.require(observed.taskId);
    const { fixture } = await knack.store.fixtures.require(observed.id);
    return attemptMethod(knack, { id, task, edition, inputs: observed.inputs, records: fixture });
  });
}

/** When no revision passes, the teammate's figures stand in the thread and the note, under their name. */
export function postTheirFigures(knack: Workplace, observation: Observation, cause: string): Promise<void> {
  const { by, expect } = observation;
  const id = idFor("run", observation.id, cause);
  return supersede(knack, observation, id, async (observed, latest) => {
    if (latest.attributedTo === by?.name && hasTheirFigures(observation, latest)) return undefined;
    const recipe = await recipeBehind(knack.store, observed);
    if (!by || !bindsValues(expect) || !observed.report || !recipe) return undefined;
    const { fixture } = await knack.store.fixtures.require(observed.id);
    // A method may hide its findings because its summary says them.
    const { findings } = expect;
    const said =
      findings && recipe.hide?.includes("findings") ? ` ${describeValues({ findings }, observed.report, recipe)}.` : "";
    // The old summary and facts went with the old figures.
    const report = {
      ...withValues(observed.report, expect, recipe),
      summary: `As corrected by ${by.name}:${said}`,
      facts: [],
    };
    const writes = observed.writes.flatMap((write) =>
      "report" in write.args ? [{ ...write, args: { ...write.args, report } }] : [],
    );
    const fresh = {
      standing: "unreviewed",
      status: "answered",
      supersededBy: null,
      problems: [],
      cost: costOf([]),
      durationMs: 0,
    } satisfies Partial<Run>;
    const run = {
      ...observed,
      ...fresh,
      id,
      report,
      writes,
      attributedTo: by.name,
      startedAt: knack.clock().toISOString(),
    };
    return { run, trace: [], fixture };
  });
}

/** Once nothing stands against an answer any more, Knack's own answer stands again. */
export async function releaseAnswer(knack: Workplace, observation: Observation, cause: string): Promise<void> {
  const observed = await knack.store.runs.require(observation.runId);
  const latest = await latestOf(knack.store, observed);
  if (await isDisputedByOthers(knack, observation, [observed, latest])) return;
  await (latest.id === observed.id ? endDispute(knack, observation, latest) : reissueAnswer(knack, observation, cause));
}
