// Carries out the effects that were stored with a method's events. Each is safe to repeat after a crash.
import { z } from "zod";
import { isWorthRetrying } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { causeOf } from "../base/log.ts";
import { passesCase } from "../check/replay.ts";
import { applyToCheck, changeLibrary } from "../library/change.ts";
import { editionOf } from "../library/methods.ts";
import { UNMET } from "../library/states.ts";
import { activeChecks, isRule } from "../library/suite.ts";
import type { CheckEvent, Effect, HistoryEntry, StoredCheck } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import { refreshAnswer } from "../work/answer.ts";
import type { Workplace } from "../work/workplace.ts";
import { APPROVE } from "./decisions.ts";
import { messageToThread, tellOwnersOf } from "./messages.ts";
import { queueLookBack } from "./past-answers.ts";
import { postTheirFigures, reissueAnswer, releaseAnswer } from "./reissue.ts";
import { followsRule } from "./rules.ts";
import { TAKE_OUT } from "./take-out.ts";
import { refreshButtons, tell } from "./tell.ts";
import { UPGRADE } from "./upgrade.ts";

export const LEARN: JobKind<string> = { name: "learn", lane: "learn", payload: z.string() };
export const RECHECK: JobKind<string> = { name: "recheck-suite", lane: "learn", payload: z.string() };

/** Older answers keep the buttons that they have, and a click on one says why it is refused. */
const MOST_ANSWERS_REFRESHED = 50;

async function carryOut(knack: Workplace, effect: Effect, entry: HistoryEntry): Promise<unknown> {
  const { store } = knack;
  const { id: key, methodId, subjectId, by, pending } = entry;
  // One group for each method, so that it learns one thing at a time, always from its current version.
  const inTurn = { key, group: `method:${methodId}` };
  const lesson = await store.observations.get(entry.observationId ?? "");
  // What an owner gave or narrowed borrows a run's records, and says nothing of that run's answer.
  const hasAnswer = lesson !== undefined && !lesson.givenFrom && !lesson.narrows;
  switch (effect) {
    case "refresh-answer":
      return pending?.runId && refreshAnswer(knack, pending.runId);
    case "refresh-answers":
      for (const run of await store.runs.list(
        { method_id: methodId },
        { newestFirst: true, limit: MOST_ANSWERS_REFRESHED },
      ))
        if (run.report) await refreshAnswer(knack, run.id);
      return;
    case "tell-thread": {
      const message = lesson && (await messageToThread(knack, entry, lesson));
      return message && tell(knack, idFor("msg", key), lesson.place, message);
    }
    case "tell-owners":
      return tellOwnersOf(knack, entry, lesson);
    case "release-answer":
      return hasAnswer && releaseAnswer(knack, lesson, key);
    case "reissue-answer":
      return hasAnswer && lesson.state === "learned" && reissueAnswer(knack, lesson, key);
    case "attribute-answer":
      return lesson && [...UNMET, "learning"].includes(lesson.state) && postTheirFigures(knack, lesson, key);
    case "learn":
      return store.queue.add(LEARN, subjectId, inTurn);
    case "take-out":
      return store.queue.add(TAKE_OUT, subjectId, inTurn);
    case "carry-on-upgrade":
      return store.queue.add(UPGRADE, subjectId, inTurn);
    case "check-approved":
      return by && store.queue.add(APPROVE, { verdictId: subjectId, ownerId: by.id }, inTurn);
    case "recheck-suite":
      return store.queue.add(RECHECK, methodId, inTurn);
    case "look-back":
      return queueLookBack(knack, entry);
  }
}

/** Which version may be undone changes with each promotion and rollback. */
async function targetsOf({ store }: Workplace, methodId: string, entries: HistoryEntry[]): Promise<Set<string>> {
  const hasMoved = entries.some(({ event }) => event === "promoted" || event === "rolled-back");
  const versions = (hasMoved && (await store.methods.get(methodId))?.history) || [];
  return new Set([
    methodId,
    ...entries.map(({ subjectId }) => subjectId),
    ...versions.map(({ versionId }) => versionId),
  ]);
}

export async function followUp(knack: Workplace, methodId: string): Promise<void> {
  const { store, log } = knack;
  const entries = await store.history.list({ method_id: methodId, state: "pending" });
  const effects = entries.flatMap((entry) => (entry.pending?.effects ?? []).map((effect) => ({ effect, entry })));
  // A lesson's own answer is put right before the search for other wrong answers can find it.
  const { first = [], last = [] } = Object.groupBy(effects, ({ effect }) =>
    effect === "look-back" ? "last" : "first",
  );
  for (const { effect, entry } of [...first, ...last]) {
    await carryOut(knack, effect, entry).catch((error: unknown) => {
      // An effect that can never be carried out, as on an erased run, must not hold up those after it.
      if (isWorthRetrying(error)) throw error;
      log.warn({ entryId: entry.id, effect, cause: causeOf(error) }, "an effect was skipped");
    });
  }
  for (const target of await targetsOf(knack, methodId, entries)) await refreshButtons(knack, target);
  await store.transaction(async ({ history }) => {
    for (const { id } of entries) await history.update(id, (entry) => ({ ...entry, pending: null }));
  });
}

/** After a rollback, or when a check comes back: each binding case passes on the current version, or is open. */
export async function recheckSuite(knack: Workplace, methodId: string): Promise<void> {
  const method = await knack.store.methods.get(methodId);
  if (!method) return;
  const edition = await editionOf(knack.store, method);
  const changed: [StoredCheck, CheckEvent][] = [];
  for (const check of await activeChecks(knack.store, methodId)) {
    const passes = await (isRule(check) ? followsRule(knack, edition, check) : passesCase(knack, edition, check));
    if (passes === method.openChecks.includes(check.id)) changed.push([check, passes ? "met" : "unmet"]);
  }
  const isCurrent = await changeLibrary(knack, methodId, null, async (change) => {
    if ((await change.tables.methods.require(methodId)).currentId !== method.currentId) return false;
    for (const [check, event] of changed) await applyToCheck(change, check, event);
    return true;
  });
  if (!isCurrent) await recheckSuite(knack, methodId);
}
