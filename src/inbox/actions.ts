import { KnackError } from "../base/errors.ts";
import { type Message, notice, textBlock } from "../base/message.ts";
import { placeKey, type Task } from "../base/task.ts";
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
import { promotionOf, requireMethod } from "../library/methods.ts";
import { isOwner, mayUse, requireTools } from "../library/scope.ts";
import { switchDigest } from "../manage/digest.ts";
import { draftForCustomer } from "../method/render.ts";
import type { Run } from "../store/run-records.ts";
import { refreshAnswer } from "../work/answer.ts";
import { explainRun } from "../work/explain.ts";
import { outOfScope } from "../work/route.ts";
import { recipeBehind } from "../work/run-method.ts";
import { RESUME, resumeJob } from "../work/set-aside.ts";
import { standingOf } from "../work/standing.ts";
import { runIdOf } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { isAlreadyNoted, plannedWrites, retractStrayNotes, sendWrites } from "../work/writes.ts";
import { requesterAt, requireRun, taskFrom } from "./arrivals.ts";
import { OWNER_ACTIONS } from "./owner-actions.ts";
import { signInMessage } from "./passes.ts";
import { continueRun, takeChoice } from "./questions.ts";
import { receiptFor } from "./typed-buttons.ts";
import type { ActionHandler, Press } from "./types.ts";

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

const draft = onRun(async (knack, run) => {
  const { whyNotDraft } = await standingOf(knack.store, run);
  const recipe = await recipeBehind(knack.store, run);
  if (whyNotDraft || !run.report || !recipe)
    throw new KnackError("refused", `There is no draft for that answer. ${whyNotDraft}`);
  return notice([
    textBlock("A draft to paste. I have not sent it, and never will."),
    { kind: "code", text: draftForCustomer(run.report, recipe.figures) },
  ]);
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

/** What each button does, by its name. */
export const ACTIONS: Record<string, ActionHandler> = {
  [RESUME]: (knack, { target }) => resumeJob(knack, target),
  ...OWNER_ACTIONS,
  confirm: onRun(async (knack, run, { from }) => {
    return notice(await confirmRun(knack, run, from));
  }),
  explain: onRun(async (knack, run) => notice(await explainRun(knack.store, run))),
  write,
  draft,
  choose,
  retry,
  undo: undoVersion,
  withdraw: deciding(withdraw),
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
