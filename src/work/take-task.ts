import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { canonical, idFor, type Json, type JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { wordSet } from "../base/text.ts";
import { type Edition, editionOf } from "../library/methods.ts";
import { isServed, isVisible, mayUse, requireTools, requesterOf } from "../library/scope.ts";
import { toolsOf } from "../method/recipe.ts";
import type { Method } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Choice, Run } from "../store/run-records.ts";
import { attemptByAgent } from "./agent/loop.ts";
import { deliver } from "./answer.ts";
import { chooseByModel, inputsIn, routingProfile } from "./choose-method.ts";
import { tokenize } from "./inputs/tokens.ts";
import { assertWithinQuota } from "./quota.ts";
import { type Attempt, attemptMethod, blankAttempt, precededBy, saveAttempt } from "./run-method.ts";
import type { Workplace } from "./workplace.ts";

/** Knack looks over each of its runs in the background. */
export const REVIEW: JobKind<string> = { name: "review", lane: "learn", payload: z.string() };

/** The `input` of a question about which method is meant. No real input can have this name. */
export const WHICH_METHOD = "$method";

/** What is known before a task is routed, because it continues an earlier run. */
export interface Lead {
  methodId?: string;
  inputs?: JsonObject;
  fields?: Partial<Pick<Run, "wantsNote" | "supersedes">>;
}

const MOST_OFFERED = 10;
const HAND_OVER = wordSet(`
  a at can check could for handle have help here hey hi into it look me on one over please pls take thanks this u us with
  would you yours`);

/** "Can you take this one?" under a customer's question. Their words must not choose the work, so the teammate does. */
function isBareHandOver({ text, earlier, links }: Task): boolean {
  return earlier.length + links.length > 0 && tokenize(text).every(({ lower }) => HAND_OVER.has(lower));
}

export const runIdOf = (task: Task): string => idFor("run", task.id);

export function inputFromChoice(edition: Edition, input: string, { value }: Choice): Record<string, Json> {
  return { [input]: edition.version.recipe.inputs[input]?.type === "candidates" ? [value] : value };
}

function refusal(knack: Workplace, task: Task, reason: string): Attempt {
  return blankAttempt(knack, runIdOf(task), task, { problems: [reason] });
}

export function outOfScope({ profile }: Method): string {
  return `"${profile.title}" is not open to you here. One of its owners can change its scope.`;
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

async function attemptUnfitting(knack: Workplace, task: Task, usable: Method[]): Promise<Attempt> {
  const isOpen = isServed(requesterOf(task), knack.policy);
  if (knack.model && isOpen) return attemptByAgent(knack, knack.model, runIdOf(task), task);
  const titles = usable.map(({ profile }) => `"${profile.title}"`).join(", ");
  const rest = isOpen ? "Other work needs a model, and none is set." : "I take no other work in this channel.";
  return refusal(knack, task, `None of my methods does that.${titles && ` Here I can do ${titles}.`} ${rest}`);
}

async function attemptTask(knack: Workplace, task: Task, lead: Lead): Promise<Attempt> {
  const { store, router, model, policy } = knack;
  await assertWithinQuota(knack, task);
  const requester = requesterOf(task);
  const visible = (await store.methods.list()).filter((method) => isVisible(method, requester));
  const usable = visible.filter((method) => mayUse(method, requester, policy));

  // Routing looks at methods out of scope too, so that their work does not fall to a neighbour or to the agent loop.
  const route = lead.methodId
    ? { kind: "routed" as const, methodId: lead.methodId }
    : await router.route(task.text, visible.map(routingProfile));
  if (route.kind === "routed") {
    const method = visible.find(({ profile }) => profile.id === route.methodId);
    if (!method) return refusal(knack, task, `The method ${route.methodId} is no longer in use.`);
    if (!usable.includes(method)) return refusal(knack, task, outOfScope(method));
    const edition = await editionOf(store, method);
    return lead.inputs ? attemptWith(knack, task, edition, lead.inputs) : attemptRouted(knack, task, edition);
  }

  if (model && visible.length > 0 && (usable.length > 0 || isServed(requester, policy))) {
    const editions = await Promise.all(visible.map((method) => editionOf(store, method)));
    const { edition, inputs, entry } = await chooseByModel(model, task, editions);
    if (edition && !usable.includes(edition.method))
      return precededBy([entry], refusal(knack, task, outOfScope(edition.method)));
    return precededBy(
      [entry],
      edition ? await attemptWith(knack, task, edition, inputs) : await attemptUnfitting(knack, task, usable),
    );
  }
  const choices = usable
    .filter(({ profile }) => (route.kind === "unsure" ? route.methodIds.includes(profile.id) : isBareHandOver(task)))
    .slice(0, MOST_OFFERED)
    .map(({ profile }) => ({ label: profile.title, value: profile.id }));
  if (choices.length === 0) return attemptUnfitting(knack, task, usable);
  const question = {
    input: WHICH_METHOD,
    text: "I am not sure what you are after. Do you mean one of these?",
    choices,
  };
  return blankAttempt(knack, runIdOf(task), task, { status: "asked", question });
}

/** Sends a stored run's writes and answer, and queues its review. Safe to repeat. */
export async function finishRun(knack: Workplace, run: Run): Promise<Run> {
  await deliver(knack, run);
  const { id, method, status, cost, durationMs } = run;
  knack.log.info(
    { runId: id, method: method?.id, version: method?.version, status, ...cost, durationMs },
    "run finished",
  );
  knack.watcher?.onRun(run);
  if (run.report) await knack.store.queue.add(REVIEW, id, { key: id, group: `method:${method?.id ?? id}` });
  return run;
}

/** The whole of one task, from its text to its answer. A task that was cut short goes on from its stored run. */
export async function takeTask(knack: Workplace, task: Task, lead: Lead = {}): Promise<Run> {
  const isNew = await knack.store.tasks.add(task.id, task);
  const stored = isNew ? undefined : await knack.store.runs.get(runIdOf(task));
  if (stored) return finishRun(knack, stored);
  const attempt = await attemptTask(knack, task, lead).catch((error: unknown) => {
    if (error instanceof KnackError) return refusal(knack, task, error.message);
    throw error;
  });
  return finishRun(knack, await saveAttempt(knack.store, { ...attempt, run: { ...attempt.run, ...lead.fields } }));
}
