import { describeIssues, KnackError } from "../base/errors.ts";
import { notice } from "../base/message.ts";
import { putRight } from "../learn/past-answers.ts";
import { isOwner } from "../library/scope.ts";
import {
  liftClick,
  mergeMethods,
  reinstateMethod,
  requireClick,
  retireMethod,
  widenMethod,
} from "../manage/methods.ts";
import { changeScope, restoreScope, ScopeChange } from "../manage/scope.ts";
import { refreshAnswer } from "../work/answer.ts";
import { plannedWrites } from "../work/writes.ts";
import { requireRun } from "./arrivals.ts";
import type { ActionHandler } from "./types.ts";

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

const rescope: ActionHandler = async (knack, { target, from }) => {
  const change = ScopeChange.safeParse(JSON.parse(target));
  if (!change.success) throw new KnackError("usage", `That is no scope: ${describeIssues(change.error)}`);
  await changeScope(knack, change.data, from);
  return notice(`The scope of ${change.data.methodId} is changed.`);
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
  "restore-scope": async (knack, { target, from }) => {
    await restoreScope(knack, target, from);
    return notice("The earlier scope is back.");
  },
  "put-right": correctPast,
};
