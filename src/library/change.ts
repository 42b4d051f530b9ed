// The one place that sets the state of a lesson, a check or a verdict. It applies what `states.ts` decides.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Clock } from "../base/clock.ts";
import { idFor } from "../base/json.ts";
import { type Message, TEAM } from "../base/task.ts";
import type {
  CheckEvent,
  Effect,
  HistoryEntry,
  LessonEvent,
  Observation,
  StoredCheck,
  Verdict,
  VerdictEvent,
} from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Store, Tables } from "../store/store.ts";
import { labelOf, loadEdition, promotionOf } from "./methods.ts";
import { footprintOf, lessonsServedBy } from "./footprint.ts";
import { type CheckState, nextCheck, nextLesson, nextVerdict, type VerdictState } from "./states.ts";
import { fixtureIdOf, lessonBehind, rivalsOf, type SuiteEntry } from "./suite.ts";

/** Carries out the pending effects of one method's history. */
export const FOLLOW_UP: JobKind<string> = { name: "follow-up", lane: "work", payload: z.string() };

/** One transaction on one method. `by` is null where Knack acts by itself. */
export interface Change {
  tables: Tables;
  methodId: string;
  by: HistoryEntry["by"];
  at: string;
}

export interface Details extends Partial<Pick<HistoryEntry, "why" | "records" | "scope">> {
  /** What the thread is told, where the event alone does not say it. */
  message?: Message | undefined;
  /** The answer that the lesson speaks against. */
  runId?: string | undefined;
}

type Entry = Pick<HistoryEntry, "event" | "subjectId" | "subject"> &
  Partial<Pick<HistoryEntry, "audience" | "observationId">>;

/** For one method, or for all. */
export async function queueFollowUps(store: Store, methodId?: string): Promise<void> {
  const pending = await store.history.list({ method_id: methodId, state: "pending" });
  for (const id of new Set(pending.map((entry) => entry.methodId)))
    await store.queue.add(FOLLOW_UP, id, { key: randomUUID(), group: `follow-up:${id}` });
}

/** All of `work` lands, or none of it. A refused repeat still queues what a crash kept the first try from queuing. */
export async function changeLibrary<T>(
  { store, clock }: { store: Store; clock: Clock },
  methodId: string,
  person: Change["by"],
  work: (change: Change) => Promise<T>,
): Promise<T> {
  const by = person && { id: person.id, name: person.name };
  try {
    return await store.transaction((tables) => work({ tables, methodId, by, at: clock().toISOString() }));
  } finally {
    await queueFollowUps(store, methodId);
  }
}

export async function record(
  { tables, methodId, by, at }: Change,
  entry: Entry,
  effects: Effect[] = [],
  { message, runId, why = [], ...details }: Details = {},
): Promise<void> {
  const id = idFor("evt", methodId, randomUUID());
  const pending = { effects, message, runId };
  const defaults = { audience: TEAM, observationId: null };
  await tables.history.put(id, { ...defaults, ...entry, ...details, id, methodId, by, at, why, pending });
}

async function stateOf({ tables, methodId }: Change, check: StoredCheck): Promise<CheckState> {
  return (await tables.methods.get(methodId))?.openChecks.includes(check.id) ? "open" : check.state;
}

/** An answer warns of its method's open checks unless it is confirmed, so a change to either shows there. */
async function setCheck({ tables, methodId }: Change, check: StoredCheck, state: CheckState): Promise<Effect[]> {
  await tables.checks.put(check.id, { ...check, state: state === "open" ? "active" : state });
  const changed = await tables.methods.update(methodId, (method) => {
    if (method.openChecks.includes(check.id) === (state === "open")) return undefined;
    const others = method.openChecks.filter((id) => id !== check.id);
    return { ...method, openChecks: state === "open" ? [...others, check.id] : others };
  });
  const liftsWarning = check.origin === "confirmation" && (await tables.methods.get(methodId))?.openChecks.length;
  return changed || liftsWarning ? ["refresh-answers"] : [];
}

/** Two cases that want different figures from the same records cannot both bind. */
async function replaceRivals(change: Change, check: StoredCheck): Promise<void> {
  for (const rival of await rivalsOf(change.tables, check)) await applyToCheck(change, rival, "replaced");
}

/** Resolves to false, and changes nothing, if the event cannot happen to the check as it is. */
export async function applyToCheck(
  change: Change,
  check: StoredCheck,
  event: CheckEvent,
  details?: Details,
): Promise<boolean> {
  const stored = await change.tables.checks.get(check.id);
  const next = nextCheck(stored ? await stateOf(change, stored) : "new", event);
  if (!next) return false;
  const lesson = await lessonBehind(change.tables, check);
  if (lesson && event !== "check-added") return applyToLesson(change, lesson, event, details);
  const entry = { event, subjectId: check.id, subject: check.definition.title, audience: check.audience };
  const effects = await setCheck(change, check, next);
  // The current version may fail a check that comes back, or a case that an older version's answer gave.
  const run = event === "check-added" ? await change.tables.runs.get(fixtureIdOf(check) ?? "") : undefined;
  const isUntried =
    event === "check-restored" ||
    (run && run.method?.versionId !== (await change.tables.methods.get(check.methodId))?.currentId);
  await record(change, entry, isUntried ? [...effects, "recheck-suite"] : effects, details);
  if (next === "active") await replaceRivals(change, check);
  return true;
}

/** For checks that come with a folder or a merged method, whose own entry in the history tells of them. */
export async function addChecks({ tables }: Change, entries: SuiteEntry[]): Promise<void> {
  for (const { check, fixture } of entries) {
    if (fixture) await tables.fixtures.put(fixture.id, fixture);
    await tables.checks.put(check.id, { ...check, state: "active" });
  }
}

/** Changes what a check asks, and leaves its state as it is. */
export async function amendCheck({ tables }: Change, { id, definition }: StoredCheck): Promise<void> {
  await tables.checks.update(id, (check) => ({ ...check, definition }));
}

export async function amendLesson(
  { tables }: Change,
  id: string,
  fields: Partial<Omit<Observation, "state">>,
): Promise<void> {
  await tables.observations.update(id, (lesson) => ({ ...lesson, ...fields }));
}

/** A lesson's check waits as `proposed` until a step of the lesson says otherwise. */
export async function proposeCheck({ tables }: Change, observationId: string, check: StoredCheck): Promise<void> {
  await tables.checks.put(check.id, { ...check, state: "proposed" });
  await tables.observations.update(observationId, (lesson) => ({ ...lesson, checkId: check.id }));
}

/** The checks that gave way to a change come back when it goes. */
async function restoreReplaced(change: Change, verdict: Verdict | undefined): Promise<void> {
  for (const check of (await change.tables.checks.getMany(verdict?.retires ?? [])).values())
    await applyToCheck(change, check, "check-restored");
}

/** For a withdrawn lesson on which the current version alone rests. Resolves to a sentence on what became of that. */
async function takeVersionBack(change: Change): Promise<string> {
  const { tables, methodId } = change;
  const current = await loadEdition(tables, methodId);
  if (current.version.parentId) {
    await restoreParent(change);
    return `${labelOf(await loadEdition(tables, methodId))} is the default again.`;
  }
  await tables.methods.put(methodId, { ...current.method, isRetired: true });
  return `So is ${methodId}, which rested on it.`;
}

/**
 * `lesson` is stored as it is given, in its next state; one that is not stored yet is new. Resolves to false, and
 * changes nothing, if the event cannot happen to it.
 */
export async function applyToLesson(
  change: Change,
  lesson: Observation,
  event: LessonEvent,
  details: Details = {},
): Promise<boolean> {
  const { tables, by } = change;
  const { id, checkId, audience } = lesson;
  const was = (await tables.observations.get(id))?.state ?? "new";
  const agreedBy = event === "agreed" || event === "check-restored" ? (by?.id ?? null) : lesson.agreedBy;
  const footprint = event === "withdrawn" ? await footprintOf(tables, lesson) : "none";
  const step = nextLesson({ ...lesson, agreedBy, state: was }, event, footprint === "built-on");
  if (!step) return false;
  await tables.observations.put(id, { ...lesson, agreedBy, state: step.state, removal: step.removal });

  const check = checkId && (await tables.checks.get(checkId));
  const effects = check && step.check ? await setCheck(change, check, step.check) : [];
  if (step.disputesAnswer && details.runId)
    await tables.runs.update(details.runId, (run) => ({ ...run, standing: "disputed" }));
  const isTakenBack = step.takesVersionBack && footprint === "current";
  const why = isTakenBack ? [await takeVersionBack(change)] : details.why;
  const subject = lesson.kind === "waste" ? "A look-up could be saved." : lesson.text;
  const entry = { event, subjectId: id, subject, audience, observationId: id };
  await record(change, entry, [...step.effects, ...effects], { ...details, why });
  if (check && step.check === "active") await replaceRivals(change, check);
  if (event === "taken-out") await restoreReplaced(change, await tables.verdicts.get(lesson.verdictId ?? ""));
  if ((was === "waiting" && step.state !== "waiting") || (was === "withdrawn" && step.state !== "withdrawn")) {
    const isItsOwn = ({ candidate }: Verdict): boolean => candidate.observationId === id;
    await overtakeWaiting(change, "Its lesson no longer needs it.", isItsOwn);
  }
  return true;
}

function verdictStateOf(stored: Verdict | undefined): VerdictState {
  // A candidate that was rejected may be judged again under the same id.
  if (!stored || stored.state === "rejected") return "new";
  return stored.state === "waiting" && stored.approvedBy ? "checking" : stored.state;
}

/** Resolves to false, and changes nothing, if the event cannot happen to the verdict. */
export async function applyToVerdict(
  change: Change,
  verdict: Verdict,
  event: VerdictEvent,
  why: string[] = [],
): Promise<boolean> {
  const { tables, by } = change;
  const { id, candidate } = verdict;
  const step = nextVerdict(verdictStateOf(await tables.verdicts.get(id)), event, candidate);
  if (!step) return false;
  const approvals: Partial<Record<VerdictEvent, string | null>> = { approved: by?.id, "approval-stalled": null };
  const { [event]: approvedBy = verdict.approvedBy } = approvals;
  const reasons = step.state === "stale" ? why : verdict.reasons;
  await tables.verdicts.put(id, { ...verdict, state: step.state, approvedBy, reasons });

  const { audience, observationId, author, reason } = candidate;
  const entry = { event, subjectId: id, subject: `${author}: ${reason}`, audience, observationId };
  await record(change, entry, step.effects, { why });
  const lesson = observationId && (await tables.observations.get(observationId));
  if (lesson && step.lesson) {
    const verdictId = step.lesson === "learned" ? id : lesson.verdictId;
    const decider = event === "declined" ? by : null;
    await applyToLesson({ ...change, by: decider }, { ...lesson, verdictId }, step.lesson);
  }
  return true;
}

/** What waits was checked against the method as it was, so nobody may approve it now. */
export async function overtakeWaiting(
  change: Change,
  why: string,
  isOvertaken: (verdict: Verdict) => boolean = () => true,
): Promise<void> {
  const waiting = await change.tables.verdicts.list({ method_id: change.methodId, state: "waiting" });
  for (const verdict of waiting.filter(isOvertaken))
    await applyToVerdict({ ...change, by: null }, verdict, "overtaken", [why]);
}

/** Makes the current version's parent the default, with the routing and need for approval that it had. Not its scope. */
export async function restoreParent(change: Change, details: Details = {}): Promise<void> {
  const { tables, methodId, by } = change;
  const { method, version, number } = await loadEdition(tables, methodId);
  const verdict = await promotionOf(tables, version);
  const profile = { ...(verdict?.profileBefore ?? method.profile), scope: method.profile.scope };
  await tables.methods.put(methodId, { ...method, profile, currentId: version.parentId ?? version.id });

  const observationId = verdict?.candidate.observationId ?? null;
  const entry = { event: "rolled-back", subjectId: version.id, subject: `v${number}`, observationId } as const;
  await record(change, entry, ["tell-thread", "recheck-suite", "look-back"], details);
  // A folder's new checks go with it, and those that it replaced come back, since they fit the parent.
  const brought = [verdict?.candidate.targetCheckId ?? [], verdict?.adds ?? []].flat();
  const lesson = observationId && (await tables.observations.get(observationId));
  const isTaught = lesson && (await tables.checks.get(lesson.checkId ?? ""))?.state === "active";
  if (lesson && verdict?.candidate.kind === "withdrawal") await applyToLesson(change, lesson, "left-in");
  else if (lesson) await applyToLesson(change, lesson, by || !isTaught ? "undone" : "relearning");
  for (const check of (await tables.checks.getMany(brought)).values())
    if (!lesson || check.id !== lesson.checkId) await applyToCheck(change, check, "undone");
  await restoreReplaced(change, verdict);
  for (const served of await lessonsServedBy(tables, methodId, verdict?.candidate.upgrade?.unmerged ?? []))
    if (served.lesson) await applyToLesson(change, served.lesson, "regained");
  await overtakeWaiting(change, `It was checked against v${number}, which has been rolled back.`);
}
