import { z } from "zod";
import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { idFor, type JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { JobKind } from "../store/queue.ts";
import type { Run } from "../store/run-records.ts";
import { messageFor, refreshAnswer } from "./answer.ts";
import { assignTo, type Docket, modelFor, openDocket, type Plan, plainPlan, planByModel, planTask } from "./assign.ts";
import { carryOut } from "./carry-out.ts";
import type { ChosenJob } from "./routing/by-model.ts";
import { type Attempt, blankAttempt, precededBy, saveAttempt } from "./run-method.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Workplace } from "./workplace.ts";
import { isDue, plannedWrites, retractStrayNotes, sendWrites } from "./writes.ts";

/** Knack looks over each of its runs in the background. */
export const REVIEW: JobKind<string> = { name: "review", lane: "learn", payload: z.string() };

/** What is known before a task is routed, because it continues an earlier run. */
export interface Lead {
  methodId?: string;
  inputs?: JsonObject;
  /** The inputs as a model has read them, in the call that also chose the method. */
  inputTexts?: ChosenJob["inputs"];
  fields?: Partial<Pick<Run, "wantsNote" | "supersedes">>;
}

export const runIdOf = (task: Task): string => idFor("run", task.id);

/** Stops a runaway automation before it spends the services' own limits. The task itself is stored already. */
async function assertWithinQuota({ store, policy, clock }: Workplace, { asker }: Task): Promise<void> {
  const most = policy.limits?.tasksPerHour;
  if (most === undefined) return;
  const [oneTooMany] = await store.tasks.list({ asker: asker.id }, { newestFirst: true, skip: most, limit: 1 });
  if (!oneTooMany || clock().getTime() - Date.parse(oneTooMany.createdAt) >= HOUR_MS) return;
  const limit = `${plural(most, "task")} an hour from one person (KNACK_TASKS_PER_HOUR)`;
  throw new KnackError("limit", `I take at most ${limit}. Please try again later.`);
}

/** Writes come first, so that the answer can say truly what became of them. */
async function deliver(knack: Workplace, run: Run, standing: Standing): Promise<void> {
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  // The agent loop's writes wait for a click, notes too: nothing has checked them, and none can be taken back.
  const mayWrite = !standing.whyNotWrite && run.method !== null && knack.policy.writes === "auto" && !isDryRun;
  if (mayWrite) {
    const writes = await plannedWrites(knack, run);
    // A later write may rest on one that waits for its click, so they wait together.
    const due = writes.some(({ needsClick }) => needsClick) ? [] : writes.filter((planned) => isDue(planned, run));
    await sendWrites(knack, run, standing, due);
  }
  await knack.outbox.post(run.id, run.place, await messageFor(knack, run, standing));
  if (!run.supersedes) return;
  await refreshAnswer(knack, run.supersedes);
  if (mayWrite) await retractStrayNotes(knack, run);
}

/** Judges and delivers a stored run, and queues its review. Safe to repeat. */
export async function finishRun(knack: Workplace, run: Run): Promise<Run> {
  for (const earlier of run.after ?? []) await finishRun(knack, await knack.store.runs.require(earlier));
  await deliver(knack, run, await standingOf(knack.store, run));
  const { id, method, status, cost, durationMs } = run;
  knack.log.info(
    { runId: id, method: method?.id, version: method?.version, status, ...cost, durationMs },
    "run finished",
  );
  knack.watcher?.onRun(run);
  if (run.report || run.rules)
    await knack.store.queue.add(REVIEW, id, { key: id, group: `method:${method?.id ?? id}` });
  return run;
}

function failing(knack: Workplace, id: string, task: Task): (error: unknown) => Attempt {
  return (error) => {
    if (!(error instanceof KnackError)) throw error;
    return blankAttempt(knack, id, task, { problems: [error.message] });
  };
}

/** One run for each job. The last has the task's own id, so a task counts as begun only when all are stored. */
async function follow(docket: Docket, { assignments, trace }: Plan): Promise<Attempt[]> {
  const { knack, task } = docket;
  const done = await Promise.all(
    assignments.map((assigned, at) => {
      const id = idFor("run", task.id, at);
      return carryOut(docket, id, assigned).catch(failing(knack, id, task));
    }),
  );
  const attempts = done.filter((attempt) => attempt !== undefined);
  return attempts.map((attempt, at) => {
    const after = attempts.slice(0, -1).map(({ run }) => run.id);
    const own = at === after.length ? { id: runIdOf(task), ...(at > 0 && { after }) } : {};
    return precededBy(at === 0 ? trace : [], { ...attempt, run: { ...attempt.run, ...own } });
  });
}

/** Whether it found no value for an input, where a model might. */
const isStuck = ({ run }: Attempt): boolean => run.question?.choices.length === 0;

async function routeAndRun(knack: Workplace, task: Task, lead: Lead): Promise<Attempt[]> {
  await assertWithinQuota(knack, task);
  const docket = await openDocket(knack, task);
  const { methodId, inputs, inputTexts } = lead;
  const plain = methodId
    ? { assignments: [await assignTo(docket, methodId, inputs ?? inputTexts)], trace: [] }
    : modelFor(docket) && (await plainPlan(docket));
  if (!plain) return follow(docket, await planTask(docket));
  const attempts = await follow(docket, plain);
  const model = modelFor(docket);
  if (!model || inputs || inputTexts || !attempts.some(isStuck)) return attempts;
  // A method that a person has chosen stays chosen, and the model only fills its inputs.
  const open = methodId
    ? { ...docket, methods: docket.methods.filter(({ profile }) => profile.id === methodId) }
    : docket;
  const plan = await planByModel(open, model).catch((error: unknown) => {
    if (!(error instanceof KnackError)) throw error;
  });
  if (!plan) return attempts;
  if (methodId && plan.assignments.some(({ kind }) => kind !== "method"))
    return attempts.map((attempt) => precededBy(plan.trace, attempt));
  return follow(docket, { ...plan, trace: [...attempts.flatMap(({ trace }) => trace), ...plan.trace] });
}

/** The whole of one task: route, run, judge, deliver. A task that was cut short goes on from its stored run. */
export async function takeTask(knack: Workplace, task: Task, lead: Lead = {}): Promise<Run> {
  const id = runIdOf(task);
  const isNew = await knack.store.tasks.add(task.id, task);
  const stored = isNew ? undefined : await knack.store.runs.get(id);
  if (stored) return finishRun(knack, stored);
  const attempts = await routeAndRun(knack, task, lead).catch((error: unknown) => [failing(knack, id, task)(error)]);
  const { supersedes, ...shared } = lead.fields ?? {};
  for (const attempt of attempts) {
    const fields = { ...shared, ...(attempt.run.id === id && supersedes !== undefined && { supersedes }) };
    const run = await saveAttempt(knack.store, { ...attempt, run: { ...attempt.run, ...fields } });
    if (run.id === id) return finishRun(knack, run);
  }
  throw new Error(`The task ${task.id} came to no run.`);
}
