// What a reply is a reply to, where that is not simply the newest run in its thread.
import { z } from "zod";
import { HOUR_MS } from "../base/clock.ts";
import { KnackError, messageOf } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { type Action, notice, placeKey, type Task } from "../base/task.ts";
import { confirmRun } from "../learn/confirm.ts";
import { correctFigures, correctWorking, ownAnswer } from "../learn/correct.ts";
import { withdraw } from "../learn/decisions.ts";
import { delayJob, willPass } from "../learn/delay.ts";
import { changeLibrary } from "../library/change.ts";
import { editionOf, loadEdition } from "../library/methods.ts";
import { mayUse, OPERATOR, requesterOf } from "../library/scope.ts";
import { changeMethod } from "../manage/methods.ts";
import { readValues } from "../observe/figures.ts";
import { maskForRun } from "../observe/stored-masks.ts";
import { readByModel } from "../observe/read-by-model.ts";
import {
  declaredBy,
  figureNamesOf,
  gistOf,
  isThanks,
  readBareInputs,
  readFixedForm,
  readWithoutModel,
  type Reply,
  type ReplyMeaning,
} from "../observe/read-reply.ts";
import type { Method } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Run } from "../store/run-records.ts";
import { draftMessage } from "../work/draft.ts";
import { explainFigures } from "../work/explain.ts";
import { messagesAt } from "../work/outbox.ts";
import { predecessorsOf } from "../work/run-method.ts";
import { takeTask } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { whyShutOut } from "./arrivals.ts";
import { nextInputs } from "./next-inputs.ts";
import { answerQuestion, askAgain, asksForOtherWork, continueRun } from "./questions.ts";
import type { Incoming } from "./types.ts";

const MOST_LOOKED_BACK = 20;
const STILL_TALKING_MS = HOUR_MS;
const LONGEST_ANSWER_WORDS = 3;

async function fixedFormFor({ store }: Workplace, task: Task, run: Run): Promise<ReplyMeaning | undefined> {
  return readFixedForm({ task, run, edition: run.method ? await loadEdition(store, run.method.id) : undefined });
}

/** In a DM people reply below the answer, and not in its thread. */
async function runAboveInDm(knack: Workplace, task: Task): Promise<Run | undefined> {
  if (task.audience !== `person:${task.asker.id}`) return undefined;
  const [run] = await knack.store.runs.list({ audience: task.audience }, { limit: 1, newestFirst: true });
  if (!run || Date.parse(task.createdAt) - Date.parse(run.startedAt) > STILL_TALKING_MS) return undefined;
  if (run.question) return gistOf(task.text).length <= LONGEST_ANSWER_WORDS ? run : undefined;
  return run.report && (await fixedFormFor(knack, task, run)) ? run : undefined;
}

/** The newest run, unless it came to nothing and the reply is about the answer that still stands above it. */
export async function runRepliedTo(knack: Workplace, task: Task): Promise<Run | undefined> {
  const here = { place: placeKey(task.place) };
  const runs = await knack.store.runs.list(here, { limit: MOST_LOOKED_BACK, newestFirst: true });
  const [newest] = runs;
  if (!newest) return runAboveInDm(knack, task);
  const answer = runs.find(({ report }) => report);
  if (!answer || answer === newest || answer.supersededBy) return newest;
  const wasDeclined = !newest.method && !newest.question;
  return wasDeclined || ["figures", "draft", "explain"].includes((await fixedFormFor(knack, task, answer))?.kind ?? "")
    ? answer
    : newest;
}

/** Right after "What is wrong with it?", a bare name or month is the one that was meant. */
async function readAfterAsking({ store }: Workplace, reply: Reply): Promise<ReplyMeaning | undefined> {
  const last = (await messagesAt(store, reply.task.place)).at(-1)?.message;
  return last?.kind === "question" && !readFixedForm(reply) ? readBareInputs(reply) : undefined;
}

export async function say(knack: Workplace, task: Task, text: string, actions: Action[] = []): Promise<void> {
  await knack.outbox.post(idFor("msg", task.id), task.place, notice(text, actions));
}

function askForFigures(knack: Workplace, { task, run, edition }: Reply, opening: string): Promise<void> {
  const example = Object.keys(figureNamesOf({ run, edition }))
    .slice(0, 2)
    .map((key) => `${key}=…`)
    .join(" ");
  const actions = run.report ? [{ name: "correct", target: run.id, label: "Correct this" }] : [];
  const text = `${opening}${example && run.report ? ` You can give the right figures like this: ${example}` : ""}`;
  return knack.outbox.post(idFor("msg", task.id), task.place, { ...notice(text, actions), kind: "question" });
}

export function askWhatIsWrong(knack: Workplace, reply: Reply): Promise<void> {
  return askForFigures(knack, reply, "What is wrong with it: the customer, the period or a figure?");
}

async function takeFigures(
  knack: Workplace,
  { task, run, edition }: Reply,
  { typed, isInWords }: Extract<ReplyMeaning, { kind: "figures" }>,
): Promise<void> {
  const { report } = await ownAnswer(knack, run);
  const read = readValues(typed, declaredBy({ run, edition }), report, isInWords);
  if ("problems" in read) throw new KnackError("usage", Object.values(read.problems).join(" "));
  await correctFigures(knack, task, run, read.values, task.asker.id === OPERATOR.id && task.asker.isAdmin);
}

async function reroute(knack: Workplace, { task, run }: Reply, methodId: string): Promise<void> {
  const { text } = await knack.store.tasks.require(run.taskId);
  const teach = (id: string, list: "examples" | "declines", other: "examples" | "declines"): Promise<unknown> => {
    const edit = ({ taughtRouting: taught, ...method }: Method): Method => ({
      ...method,
      taughtRouting: {
        ...taught,
        [list]: [...new Set([...taught[list], text])],
        [other]: taught[other].filter((one) => one !== text),
      },
    });
    return changeLibrary(knack, id, task.asker, (change) => changeMethod(change, edit, run.audience));
  };
  await teach(methodId, "examples", "declines");
  if (run.method) await teach(run.method.id, "declines", "examples");
  await continueRun(knack, run, task, { methodId, fields: { supersedes: run.id } });
}

async function withdrawOwn(knack: Workplace, { task, run }: Reply): Promise<void> {
  for (const { id } of [run, ...(await predecessorsOf(knack.store, run))]) {
    const own = (await knack.store.observations.list({ run_id: id })).filter(
      ({ by, state }) => by?.id === task.asker.id && state !== "withdrawn",
    );
    // One message may have left both a case and a rule.
    const last = own.filter(({ text }) => text === own.at(-1)?.text);
    for (const lesson of last.toReversed()) await withdraw(knack, lesson.id, task.asker);
    if (last.length > 0) return;
  }
  throw new KnackError("refused", "You have no correction to withdraw here.");
}

/** Not every correction is a lesson for the method. */
async function actOn(knack: Workplace, reply: Reply, meaning: ReplyMeaning): Promise<void> {
  const { task, run } = reply;
  const methodId = run.method?.id;
  switch (meaning.kind) {
    case "not_for_me":
      return;
    case "new_task":
      return void (await takeTask(knack, task, meaning.routed));
    case "follow_up": {
      const inputs = await nextInputs(knack, reply, meaning.inputs, meaning.kind);
      return void (await takeTask(knack, task, { methodId, inputs }));
    }
    case "wrong_input":
      if (run.draft) return askAgain(knack, run, task, { supersedes: run.id });
      return continueRun(knack, run, task, {
        methodId,
        inputs: await nextInputs(knack, reply, meaning.inputs, meaning.kind),
        fields: { supersedes: run.id },
      });
    case "draft":
    case "explain": {
      // Without a mention, anyone but the asker may be talking to a colleague.
      if (!reply.isAddressed && task.asker.id !== run.asker.id) return;
      const message =
        meaning.kind === "draft"
          ? await draftMessage(knack, run, meaning)
          : notice(await explainFigures(knack, run, meaning.keys));
      return knack.outbox.post(idFor("msg", task.id), task.place, message);
    }
    case "wrong_method":
      return reroute(knack, reply, meaning.methodId);
    case "figures":
      await takeFigures(knack, reply, meaning);
      return meaning.lesson === undefined ? undefined : correctWorking(knack, task, run, meaning.lesson);
    case "way_of_working":
      // No method took the task, so there is none to teach. The request is tried again, with the advice.
      if (!run.method && !run.report) return askAgain(knack, run, task, { supersedes: run.id });
      return correctWorking(knack, task, run, meaning.lesson);
    case "fact":
      return say(knack, task, await knack.memory.keepStatement(task));
    case "confirmation":
      return say(knack, task, await confirmRun(knack, run, task.asker));
    case "withdraw":
      return withdrawOwn(knack, reply);
    case "unclear":
      return askWhatIsWrong(knack, reply);
    case "needs_model":
      return askForFigures(knack, reply, "Reading a correction in words needs a model, and none is set.");
  }
}

export async function replyTo(knack: Workplace, task: Task, run: Run, isAddressed: boolean): Promise<Reply> {
  const usable = (await knack.store.methods.list()).filter((method) => mayUse(method, requesterOf(task), knack.policy));
  const others = await Promise.all(
    usable.filter(({ profile }) => profile.id !== run.method?.id).map((method) => editionOf(knack.store, method)),
  );
  return {
    task,
    run,
    isAddressed,
    others,
    edition: run.method ? await loadEdition(knack.store, run.method.id) : undefined,
  };
}

/** Throws the model's outage where the reply could be a lesson, which is then read later. */
async function readReply(knack: Workplace, reply: Reply): Promise<ReplyMeaning> {
  const fixed = readFixedForm(reply) ?? ((await asksForOtherWork(knack, reply)) ? { kind: "new_task" } : undefined);
  if (fixed || !knack.model) return fixed ?? readWithoutModel(reply);
  const request = await knack.store.tasks.require(reply.run.taskId);
  const mask = await maskForRun(knack, reply.run, `${request.text}\n${reply.task.text}`);
  return readByModel(knack.model, reply, request.text, mask).catch((error: unknown) => {
    if (!(error instanceof KnackError)) throw error;
    // The model's trouble is worth telling only to someone who seems to be correcting the answer.
    const plain = readWithoutModel(reply);
    const mayBeLesson =
      ["needs_model", "not_for_me", "new_task"].includes(plain.kind) && !reply.task.text.trimEnd().endsWith("?");
    if (willPass(error) && mayBeLesson && !isThanks(reply.task.text)) throw error;
    if (plain.kind !== "needs_model") return plain;
    throw new KnackError(
      error.fault,
      `I could not read that correction. ${error.message} Use "Correct this", or send it again.`,
      { cause: error },
    );
  });
}

/** A `form` has a comment and no new figures. In a `form-with-figures`, the fields have said what the figures are. */
const Source = z.enum(["thread", "form", "form-with-figures"]);
type Source = z.infer<typeof Source>;

const Unread = z.object({ taskId: z.string(), runId: z.string(), isAddressed: z.boolean(), source: Source });
export const READ_LATER: JobKind<z.infer<typeof Unread>> = { name: "read-later", lane: "work", payload: Unread };

export const laterGroup = (runId: string): string => `replies:${runId}`;

function meaningIn(
  { model }: Workplace,
  { run, isAddressed }: Reply,
  source: Source,
  read: ReplyMeaning,
): ReplyMeaning {
  if (source === "form-with-figures") {
    if (read.kind === "figures" && read.lesson) return { kind: "way_of_working", lesson: read.lesson };
    return read.kind === "way_of_working" || read.kind === "fact" ? read : { kind: "not_for_me" };
  }
  if (source === "form")
    return read.kind === "not_for_me" || read.kind === "new_task" ? { kind: model ? "unclear" : "needs_model" } : read;
  if (run.report) return read;
  // With no answer, there are no figures to ask about, confirm or explain.
  if (read.kind === "figures" && read.lesson) return { kind: "way_of_working", lesson: read.lesson };
  const needsAnswer = ["unclear", "confirmation", "draft", "explain"].includes(read.kind);
  return needsAnswer ? { kind: isAddressed ? "new_task" : "not_for_me" } : read;
}

export async function readLater(
  knack: Workplace,
  { taskId, runId, isAddressed, source }: z.infer<typeof Unread>,
): Promise<void> {
  const [task, run] = [await knack.store.tasks.get(taskId), await knack.store.runs.get(runId)];
  if (!task || !run || (await whyShutOut(knack, run, requesterOf(task)))) return;
  const reply = await replyTo(knack, task, run, isAddressed);
  try {
    await actOn(knack, reply, meaningIn(knack, reply, source, await readReply(knack, reply)));
  } catch (error) {
    if (willPass(error) || !(error instanceof KnackError)) throw error;
    await say(knack, task, error.message);
  }
}

/** While the model is down, a reply is kept and read when it is back. */
export async function takeReply(knack: Workplace, reply: Reply, source: Source): Promise<void> {
  const { task, run, isAddressed } = reply;
  const read = await readReply(knack, reply).catch(async (error: unknown) => {
    if (!willPass(error)) throw error;
    await knack.store.tasks.add(task.id, task);
    await delayJob(knack, READ_LATER, { taskId: task.id, runId: run.id, isAddressed, source }, laterGroup(run.id));
    // Talk between teammates gets no word about the model.
    if (!isAddressed && readWithoutModel(reply).kind !== "needs_model") return;
    const text = `I cannot read that yet. ${messageOf(error)} I have kept it, and will read it as soon as I can.`;
    await knack.outbox.post(idFor("msg", task.id, "delayed"), task.place, notice(text));
  });
  if (read) await actOn(knack, reply, meaningIn(knack, reply, source, read));
}

/** A message in a thread where Knack has run something. */
export async function hearReply(
  knack: Workplace,
  task: Task,
  run: Run,
  { isAddressed, mentionsOthers }: Incoming,
): Promise<void> {
  if (!isAddressed && mentionsOthers) return;
  const reply = await replyTo(knack, task, run, isAddressed);
  const refusal = await whyShutOut(knack, run, requesterOf(task));
  if (refusal) {
    const { kind } = readFixedForm(reply) ?? readWithoutModel(reply);
    if (kind === "new_task") await takeTask(knack, task);
    else if (isAddressed || kind === "figures" || kind === "needs_model") throw new KnackError("refused", refusal);
    return;
  }
  if (run.question && (await answerQuestion(knack, run, run.question, task, isAddressed))) return;
  const meant = run.report ? await readAfterAsking(knack, reply) : undefined;
  await (meant ? actOn(knack, reply, meant) : takeReply(knack, reply, "thread"));
}
