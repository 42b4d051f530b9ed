import { z } from "zod";
import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { canonical, idFor, type Json, type JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Edition } from "../library/methods.ts";
import { requesterOf, requireTools } from "../library/scope.ts";
import { toolsOf } from "../method/recipe.ts";
import type { JobKind } from "../store/queue.ts";
import type { Choice, Run } from "../store/run-records.ts";
import { attemptByAgent } from "./agent/loop.ts";
import { messageFor, refreshAnswer } from "./answer.ts";
import { type Assignment, chooseByModel, inputsIn, routeTask } from "./route.ts";
import { type Attempt, attemptMethod, blankAttempt, precededBy, saveAttempt } from "./run-method.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Workplace } from "./workplace.ts";
import { isDue, plannedWrites, retractStrayNotes, sendWrites } from "./writes.ts";

/** Knack looks over each of its runs in the background. */
export const REVIEW: JobKind<string> = { name: "review", lane: "learn", payload: z.string() };

/** What is known before a task is routed, because it continues an earlier run. */
export interface Lead {
  methodId?: string;
  inputs?: JsonObject;
  fields?: Partial<Pick<Run, "wantsNote" | "supersedes">>;
}

export const runIdOf = (task: Task): string => idFor("run", task.id);

export function inputFromChoice(edition: Edition, input: string, { value }: Choice): Record<string, Json> {
  return { [input]: edition.version.recipe.inputs[input]?.type === "candidates" ? [value] : value };
}

/** Stops a runaway automation before it spends the services' own limits. The task itself is stored already. */
async function assertWithinQuota({ store, policy, clock }: Workplace, { asker }: Task): Promise<void> {
  const most = policy.limits?.tasksPerHour;
  if (most === undefined) return;
  const [oneTooMany] = await store.tasks.list({ asker: asker.id }, { newestFirst: true, skip: most, limit: 1 });
  if (!oneTooMany || clock().getTime() - Date.parse(oneTooMany.createdAt) >= HOUR_MS) return;
  const limit = `${plural(most, "task")} an hour from one person (KNACK_TASKS_PER_HOUR)`;
  throw new KnackError("limit", `I take at most ${limit}. Please try again later.`);
}

/** Runs a method, and runs it again for each question that memory can answer, such as the contact and then the account. */
async function attemptWith(
  knack: Workplace,
  task: Task,
  edition: Edition,
  inputs: JsonObject,
  recalled: Choice[] = [],
): Promise<Attempt> {
  requireTools(toolsOf(edition.version.recipe), knack.tools, requesterOf(task));
  const attempt = await attemptMethod(knack, { id: runIdOf(task), task, edition, inputs });
  const { question, remarks } = attempt.run;
  const choice = question?.choices.length ? await knack.memory.recallChoice(task, question) : undefined;
  if (!question || !choice || recalled.some(({ value }) => value === choice.value)) {
    remarks.push(...recalled.map(({ label }) => `I took this to mean ${label}, as I was told before.`));
    return attempt;
  }
  const chosen = { ...inputs, ...inputFromChoice(edition, question.input, choice) };
  return precededBy(attempt.trace, await attemptWith(knack, task, edition, chosen, [...recalled, choice]));
}

/** Reads the inputs with no model, and asks one only when that leaves the method without a value that it needs. */
async function attemptRouted(knack: Workplace, task: Task, edition: Edition): Promise<Attempt> {
  const plain = await attemptWith(knack, task, edition, inputsIn(task, edition));
  if (!knack.model || plain.run.question?.choices.length !== 0) return plain;
  const chosen = await chooseByModel(knack.model, task, [edition]).catch((error: unknown) => {
    if (error instanceof KnackError) return undefined;
    throw error;
  });
  if (!chosen) return plain;
  const isNews = chosen.edition && canonical(chosen.inputs) !== canonical(plain.run.inputs);
  if (!isNews) return precededBy([chosen.entry], plain);
  return precededBy([...plain.trace, chosen.entry], await attemptWith(knack, task, edition, chosen.inputs));
}

async function runAssignment(knack: Workplace, task: Task, assigned: Assignment): Promise<Attempt> {
  const id = runIdOf(task);
  switch (assigned.kind) {
    case "method": {
      const { edition, inputs } = assigned;
      return inputs ? attemptWith(knack, task, edition, inputs) : attemptRouted(knack, task, edition);
    }
    case "agent":
      return attemptByAgent(knack, assigned.model, id, task);
    case "question":
      return blankAttempt(knack, id, task, { status: "asked", question: assigned.question });
    case "refusal":
      return blankAttempt(knack, id, task, { problems: [assigned.reason] });
  }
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

async function routeAndRun(knack: Workplace, task: Task, lead: Lead): Promise<Attempt> {
  try {
    await assertWithinQuota(knack, task);
    const assigned = await routeTask(knack, task, lead);
    return precededBy(assigned.trace ?? [], await runAssignment(knack, task, assigned));
  } catch (error) {
    if (!(error instanceof KnackError)) throw error;
    return runAssignment(knack, task, { kind: "refusal", reason: error.message });
  }
}

/** The whole of one task: route, run, judge, deliver. A task that was cut short goes on from its stored run. */
export async function takeTask(knack: Workplace, task: Task, lead: Lead = {}): Promise<Run> {
  const isNew = await knack.store.tasks.add(task.id, task);
  const stored = isNew ? undefined : await knack.store.runs.get(runIdOf(task));
  if (stored) return finishRun(knack, stored);
  const attempt = await routeAndRun(knack, task, lead);
  return finishRun(knack, await saveAttempt(knack.store, { ...attempt, run: { ...attempt.run, ...lead.fields } }));
}
