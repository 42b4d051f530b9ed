import { KnackError } from "../base/errors.ts";
import { notice, textBlock } from "../base/message.ts";
import { placeKey } from "../base/task.ts";
import { approve, decline } from "../learn/approval.ts";
import { confirmRun } from "../learn/confirm.ts";
import { agree, dismiss, restoreCheck, retireCheck, undo, withdraw } from "../learn/decisions.ts";
import { switchDigest } from "../manage/digest.ts";
import { requireMethod } from "../library/methods.ts";
import { isOwner, mayUse, requireTools } from "../library/scope.ts";
import type { Run } from "../store/run-records.ts";
import { refreshAnswer } from "../work/answer.ts";
import { hasOpenCorrection, refuseIfShownWrong } from "../work/doubts.ts";
import { draftForCustomer, whyNoDraft } from "../work/draft.ts";
import { explainRun } from "../work/explain.ts";
import { RESUME, resumeJob } from "../work/set-aside.ts";
import { outOfScope } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { isAlreadyNoted, plannedWrites, retractStrayNotes, sendWrites } from "../work/writes.ts";
import { requireRun, requesterAt, taskFrom } from "./arrivals.ts";
import { signInMessage } from "./passes.ts";
import { continueRun, takeChoice } from "./questions.ts";
import type { ActionHandler, Press } from "./types.ts";
import { UPKEEP_ACTIONS } from "./upkeep-actions.ts";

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
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  if (run.status !== "answered" || run.standing === "disputed" || run.supersededBy || isDryRun)
    throw new KnackError("refused", "That answer is disputed or has been replaced, so I will not write it down.");
  await refuseIfShownWrong(knack, run);
  const tools = run.writes.map(({ tool }) => tool);
  requireTools(tools, knack.tools, requesterAt(press));
  await sendWrites(
    knack,
    run,
    (await plannedWrites(knack, run)).filter((planned) => !isAlreadyNoted(planned, run)),
  );
  await retractStrayNotes(knack, run);
  await refreshAnswer(knack, run.id);
});

const draft = onRun(async (knack, run) => {
  await refuseIfShownWrong(knack, run);
  const isInDoubt = run.method && run.standing !== "confirmed" && (await hasOpenCorrection(knack, run.method.id));
  const refusal =
    whyNoDraft(run) ?? (isInDoubt ? "its method has an open correction, and nobody has confirmed it" : undefined);
  if (refusal || !run.report || !run.method)
    throw new KnackError("refused", `There is no draft for that answer: ${refusal}.`);
  const { recipe } = await knack.store.versions.require(run.method.versionId);
  return notice([
    textBlock("A draft to paste. I have not sent it, and never will."),
    { kind: "code", text: draftForCustomer(run.report, recipe.figures) },
  ]);
});

const choose = onRun(async (knack, run, press) => {
  const choice = run.question?.choices[Number(press.target.split(":")[1])];
  if (!run.question || !choice) throw new KnackError("refused", "That is not one of the choices.");
  // Keyed by the choice, so that a second click on it starts nothing new.
  await takeChoice(
    knack,
    run,
    run.question,
    taskFrom(knack, { ...press, key: press.target, text: choice.label }),
    choice,
  );
});

const retry = onRun(async (knack, run, press) => {
  const lead = run.method ? { methodId: run.method.id, inputs: run.inputs } : {};
  await continueRun(knack, run, taskFrom(knack, { ...press, key: `retry:${run.id}`, text: "" }), lead);
});

const undoVersion: ActionHandler = async (knack, press) => {
  const { methodId, observationId } = await knack.store.versions.require(press.target);
  const method = await requireMethod(knack.store, methodId);
  const taught = observationId ? await knack.store.observations.get(observationId) : undefined;
  // Whoever may teach the method may undo a lesson. An edit or a release is its owners' to take back.
  if (!isOwner(method, press.from, knack.policy) && !(taught && mayUse(method, requesterAt(press), knack.policy)))
    throw new KnackError("refused", taught ? outOfScope(method) : `Only an owner of ${methodId} can do that.`);
  const text = await undo(knack, press.target, press.from);
  return taught && placeKey(taught.place) === placeKey(press.place) ? undefined : notice(text);
};

/** What each button does, by its name. */
export const ACTIONS: Record<string, ActionHandler> = {
  [RESUME]: (knack, { target }) => resumeJob(knack, target),
  ...UPKEEP_ACTIONS,
  confirm: onRun(async (knack, run, { from }) => {
    await confirmRun(knack, run, from);
    return notice("Thank you. I have kept that answer as a check.");
  }),
  explain: onRun(async (knack, run) => notice(await explainRun(knack.store, run))),
  write,
  draft,
  choose,
  retry,
  undo: undoVersion,
  withdraw: deciding(withdraw),
  approve: deciding(approve, "Thank you. I am checking it once more, and will promote it if it passes."),
  decline: deciding(decline, "Declined."),
  agree: deciding(agree, "The correction now binds."),
  dismiss: deciding(dismiss, "Dismissed."),
  "retire-check": deciding(retireCheck, "The check is retired."),
  "restore-check": deciding(restoreCheck, "The check is back."),
  console: (knack, { from }) => signInMessage(knack, from),
  digest: async (knack, press) => notice(await switchDigest(knack, requesterAt(press), press.target === "on")),
};
