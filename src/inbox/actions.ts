import { z } from "zod";
import { describeIssues, KnackError } from "../base/errors.ts";
import { type Message, notice, placeKey, type Task } from "../base/task.ts";
import { confirmRun } from "../learn/confirm.ts";
import {
  agree,
  approve,
  decline,
  dismiss,
  narrow,
  restoreCheck,
  retireCheck,
  share,
  undo,
  withdraw,
} from "../learn/decisions.ts";
import { putRight } from "../learn/past-answers.ts";
import { promotionOf, requireMethod } from "../library/methods.ts";
import { isOwner, mayUse, requireTools } from "../library/scope.ts";
import { switchDigest } from "../manage/digest.ts";
import { giveLesson, narrowLesson } from "../manage/lessons.ts";
import {
  mergeMethods,
  reinstateMethod,
  retireMethod,
  widenMethod,
  liftClick,
  requireClick,
} from "../manage/methods.ts";
import { GIVE_LESSON, NARROW_LESSON } from "../manage/rulebook.ts";
import { changeScope, restoreScope, ScopeChange } from "../manage/scope.ts";
import type { Run } from "../store/run-records.ts";
import { describeWrite, refreshAnswer } from "../work/answer.ts";
import { draftMessage } from "../work/draft.ts";
import { explainRun } from "../work/explain.ts";
import { outOfScope } from "../work/route.ts";
import { RESUME, resumeJob } from "../work/set-aside.ts";
import { standingOf } from "../work/standing.ts";
import { runIdOf } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { isAlreadyNoted, plannedWrites, retractStrayNotes, sendWrites } from "../work/writes.ts";
import { requesterAt, requireRun, taskFrom } from "./arrivals.ts";
import { signInMessage } from "./passes.ts";
import { continueRun, takeChoice } from "./questions.ts";
import type { ActionHandler, Press } from "./types.ts";

function governing(decide: typeof widenMethod, receipt: string): ActionHandler {
  return async (knack, { target, from }) => {
    await decide(knack, target, from);
    return notice(`${target} ${receipt}`);
  };
}

const merge: ActionHandler = async (knack, { target, from }) => {
  const [fromId = "", intoId = ""] = target.split(":");
  await mergeMethods(knack, fromId, intoId, from);
  return notice(`${fromId} is retired, and ${intoId} takes its requests.`);
};

/** A form's button carries what was typed, as JSON. */
function typedIn<T>(target: string, schema: z.ZodType<T>, what: string): T {
  try {
    return schema.parse(JSON.parse(target));
  } catch (error) {
    const why = error instanceof z.ZodError ? describeIssues(error) : "it is not JSON";
    throw new KnackError("usage", `That is no ${what}: ${why}`, { cause: error });
  }
}

const rescope: ActionHandler = async (knack, { target, from }) => {
  const change = typedIn(target, ScopeChange, "scope");
  await changeScope(knack, change, from);
  return notice(`The scope of ${change.methodId} is changed.`);
};

const narrowRule: ActionHandler = async (knack, { target, from }) => {
  const { id, words } = typedIn(target, z.object({ id: z.string(), words: z.string() }), "narrower lesson");
  await narrowLesson(knack, id, words, from);
  return notice("I am narrowing it, and will say what came of that where it was taught.");
};

const giveToMethod: ActionHandler = async (knack, { target, from }) => {
  const { id, methodId } = typedIn(target, z.object({ id: z.string(), methodId: z.string() }), "lesson and method");
  await giveLesson(knack, id, methodId, from);
  return notice(`${methodId} is learning it. I will say what came of that where it was taught.`);
};

/** The lesson's own thread is told in any case. */
const withdrawLesson: ActionHandler = async (knack, { target, from, place }) => {
  await withdraw(knack, target, from);
  const lesson = await knack.store.observations.require(target);
  if (placeKey(lesson.place) === placeKey(place)) return undefined;
  return notice(`The lesson is withdrawn.${lesson.removal ? ` I am taking it out of ${lesson.methodId}.` : ""}`);
};

const correctPast: ActionHandler = async (knack, press) => {
  const known = await knack.store.runs.get(press.target);
  const method = known?.method ? await knack.store.methods.get(known.method.id) : undefined;
  // An owner is asked by DM, which the method's own channels may leave out.
  const run =
    known && method && isOwner(method, press.from, knack.policy) ? known : await requireRun(knack, press.target, press);
  const corrected = await putRight(knack, run, press.audience);
  await refreshAnswer(knack, corrected.id);
  const notes = (await plannedWrites(knack, corrected)).filter(({ earlier, isNote }) => earlier && isNote);
  const isNoted = notes.every(({ entry }) => entry?.state === "sent");
  const rest = isNoted
    ? "and added the correcting note"
    : "but could not add the correcting note. Click again to retry";
  return notice(
    `I posted the corrected answer to ${run.id}${notes.length > 0 ? `, ${rest}` : ". It had left no note"}.`,
  );
};

export const OWNER_ACTIONS: Record<string, ActionHandler> = {
  widen: governing(widenMethod, "is now open to the team."),
  retire: governing(retireMethod, "is retired."),
  reinstate: governing(reinstateMethod, "is in use again."),
  "lift-click": governing(liftClick, "now writes without waiting for a click."),
  "require-click": governing(requireClick, "now waits for a click before each write."),
  merge,
  rescope,
  [NARROW_LESSON]: narrowRule,
  [GIVE_LESSON]: giveToMethod,
  "restore-scope": async (knack, { target, from }) => {
    await restoreScope(knack, target, from);
    return notice("The earlier scope is back.");
  },
  "put-right": correctPast,
};

function onRun(handle: (knack: Workplace, run: Run, press: Press) => ReturnType<ActionHandler>): ActionHandler {
  return async (knack, press) => handle(knack, await requireRun(knack, press.target.split(":")[0] ?? "", press), press);
}

function deciding(decide: typeof approve, receipt?: string): ActionHandler {
  return async (knack, { target, from }) => {
    await decide(knack, target, from);
    return receipt === undefined ? undefined : notice(receipt);
  };
}

const write = onRun(async (knack, run, press) => {
  const standing = await standingOf(knack.store, run);
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  const refusal = isDryRun ? "That was a dry run." : standing.whyNotWrite;
  if (refusal) throw new KnackError("refused", `I will not write that down. ${refusal}`);
  const tools = run.writes.map(({ tool }) => tool);
  requireTools(tools, knack.tools, requesterAt(press));
  const unnoted = (await plannedWrites(knack, run)).filter((planned) => !isAlreadyNoted(planned, run));
  await sendWrites(knack, run, standing, unnoted);
  await retractStrayNotes(knack, run);
  await refreshAnswer(knack, run.id);
  return unnoted.every(({ entry }) => entry?.state === "sent") ? receiptFor(knack, run) : undefined;
});

/** The task is keyed by the button, so that a second click starts nothing new. It says so. */
async function once(knack: Workplace, task: Task, start: (task: Task) => Promise<void>): Promise<Message | undefined> {
  const wasAnswered = await knack.store.outbox.get(runIdOf(task));
  await start(task);
  return wasAnswered && notice("That button has been used. What came of it is in this thread.");
}

const choose = onRun(async (knack, run, press) => {
  const { question } = run;
  const choice = question?.choices[Number(press.target.split(":")[1])];
  if (!question || !choice) throw new KnackError("refused", "That is not one of the choices.");
  const chosen = taskFrom(knack, { ...press, key: press.target, text: choice.label });
  return once(knack, chosen, (task) => takeChoice(knack, run, question, task, choice));
});

const retry = onRun(async (knack, run, press) => {
  const lead = run.method ? { methodId: run.method.id, inputs: run.inputs } : {};
  const again = taskFrom(knack, { ...press, key: `retry:${run.id}`, text: "" });
  return once(knack, again, (task) => continueRun(knack, run, task, lead));
});

const undoVersion: ActionHandler = async (knack, press) => {
  const version = await knack.store.versions.require(press.target);
  const { methodId, observationId } = (await promotionOf(knack.store, version))?.candidate ?? version;
  const method = await requireMethod(knack.store, methodId);
  const taught = observationId ? await knack.store.observations.get(observationId) : undefined;
  // Whoever may teach the method may undo a lesson. An edit or a release is its owners' to take back.
  if (!isOwner(method, press.from, knack.policy) && !(taught && mayUse(method, requesterAt(press), knack.policy)))
    throw new KnackError("refused", taught ? outOfScope(method) : `Only an owner of ${methodId} can do that.`);
  const message = await undo(knack, press.target, press.from);
  return taught && placeKey(taught.place) === placeKey(press.place) ? undefined : message;
};

export async function receiptFor(knack: Workplace, run: Run): Promise<Message> {
  const said = (await plannedWrites(knack, run)).flatMap((planned) => describeWrite(planned, run, false));
  return notice(said.join(" ") || "That answer has no note to add.");
}

/** What each button does, by its name. */
export const ACTIONS: Record<string, ActionHandler> = {
  [RESUME]: (knack, { target }) => resumeJob(knack, target),
  ...OWNER_ACTIONS,
  confirm: onRun(async (knack, run, { from }) => {
    return notice(await confirmRun(knack, run, from));
  }),
  explain: onRun(async (knack, run) => notice(await explainRun(knack, run))),
  write,
  draft: onRun((knack, run) => draftMessage(knack, run)),
  choose,
  retry,
  undo: undoVersion,
  withdraw: withdrawLesson,
  approve: deciding(approve, "Thank you. I am checking it once more, and will promote it if it passes."),
  narrow: deciding(narrow, "Thank you. Both lessons will stand, the new one as an exception."),
  decline: deciding(decline, "Declined."),
  agree: deciding(agree, "The correction now binds."),
  dismiss: deciding(dismiss, "Dismissed."),
  share: deciding(share, "I have shown it to the owners, with the records that speak against it."),
  "retire-check": deciding(retireCheck, "The check is retired."),
  "restore-check": deciding(restoreCheck, "The check is back."),
  console: (knack, { from }) => signInMessage(knack, from),
  digest: async (knack, press) => notice(await switchDigest(knack, requesterAt(press), press.target === "on")),
};
