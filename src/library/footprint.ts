// What a lesson has left in a method's versions.
import type { Observation, Version } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { lineageOf, versionIdOf } from "./methods.ts";
import { isUnchecked } from "./states.ts";

/** The lesson that a version serves. One that mends a break of a rule serves that rule's lesson. */
export function lessonServedBy({ observationId }: Version, observations: Observation[]): Observation | undefined {
  const observed = observations.find(({ id }) => id === observationId);
  return (observed?.ruleId && observations.find(({ checkId }) => checkId === observed.ruleId)) || observed;
}

/** The versions in use that were made for a lesson or for a narrowing of it, newest first. */
export async function versionsFor(store: Tables, lesson: Observation): Promise<Version[]> {
  const method = await store.methods.get(lesson.methodId);
  if (!method) return [];
  const observations = await store.observations.list({ method_id: lesson.methodId });
  // A version that was undone and made again keeps the name of the lesson that first led to it.
  const verdict = await store.verdicts.get(lesson.verdictId ?? "");
  const own = (await lineageOf(store, await store.versions.require(method.currentId))).filter((version) => {
    const served = lessonServedBy(version, observations);
    const isNarrowing = served?.narrows !== undefined && served.narrows === lesson.checkId;
    return served?.id === lesson.id || isNarrowing || (verdict && versionIdOf(verdict) === version.id);
  });
  const takenOut = own.findIndex(({ kind, observationId }) => kind === "withdrawal" && observationId === lesson.id);
  return takenOut < 0 ? own : own.slice(0, takenOut);
}

/** `current` means that going back one version takes out this lesson, and no other. */
export async function footprintOf(store: Tables, lesson: Observation): Promise<"none" | "current" | "built-on"> {
  const [newest, another] = await versionsFor(store, lesson);
  if (!newest) return "none";
  const { currentId } = await store.methods.require(lesson.methodId);
  // A later lesson has no version of its own if this one's passed it already.
  const learned = await store.observations.list({ method_id: lesson.methodId });
  const hasLater = learned
    .slice(learned.findIndex(({ id }) => id === lesson.id) + 1)
    .some(({ state, by }) => state === "learned" && by !== null);
  return newest.id === currentId && !another && !hasLater ? "current" : "built-on";
}

interface Served {
  version: Version;
  /** Undefined for a person's edit. */
  lesson: Observation | undefined;
}

export async function lessonsServedBy(store: Tables, methodId: string, versionIds: string[]): Promise<Served[]> {
  const observations = versionIds.length > 0 ? await store.observations.list({ method_id: methodId }) : [];
  const versions = await store.versions.getMany(versionIds);
  return Array.from(versions.values(), (version) => ({ version, lesson: lessonServedBy(version, observations) }));
}

/** Those of these versions whose loss no check would show: edits, and lessons with no check that can fail. */
export async function uncheckedAmong(store: Tables, methodId: string, versionIds: string[]): Promise<Served[]> {
  const served = await lessonsServedBy(store, methodId, versionIds);
  return served.filter(({ version, lesson }) => (lesson ? isUnchecked(lesson) : version.kind === "edit"));
}
