import { KnackError } from "../base/errors.ts";
import { canonical } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { type Profile, profileChanges, routingChanges } from "../method/profile.ts";
import { recipeHash, toolsOf } from "../method/recipe.ts";
import type { Candidate, Method, StoredCheck, Verdict } from "../store/library-records.ts";
import {
  amendCheck,
  addChecks,
  applyToCheck,
  applyToLesson,
  applyToVerdict,
  type Change,
  overtakeWaiting,
} from "./change.ts";
import { uncheckedAmong } from "./footprint.ts";
import { recordMethodChange } from "./history.ts";
import { labelOf, numberOf, versionIdOf } from "./methods.ts";
import { activeChecks, entryFor, isRule, lessonBehind, replacesUnasked, type StoredRule, suiteHash } from "./suite.ts";

export type Swap = "promoted" | "suite-moved" | "parent-moved";

/** The profile that promoting the candidate would leave. A recipe's tools are always part of its scope. */
export function profileAfter({ profile, recipe }: Candidate, current: Profile | undefined): Profile {
  const next = profile ?? current;
  if (!next) throw new KnackError("method", "A new method needs a profile.");
  const listed = next.scope.tools.length > 0 ? next.scope.tools : (current?.scope.tools ?? []);
  return { ...next, scope: { ...next.scope, tools: [...new Set([...listed, ...toolsOf(recipe)])] } };
}

/** In words, what a candidate changes outside its steps and scripts. */
export function profileChangesOf({ candidate, profileBefore }: Verdict): string[] {
  if (!profileBefore) return [];
  const after = profileAfter(candidate, profileBefore);
  if (!candidate.upgrade) return profileChanges(profileBefore, after);
  // A release brings example requests by the hundred, and its new tools are among the reasons for asking.
  const { routing, scope } = profileBefore;
  const count = routingChanges(routing, after.routing).length;
  return [
    ...profileChanges(profileBefore, { ...after, routing, scope: { ...after.scope, tools: scope.tools } }),
    ...(count > 0
      ? [`It makes ${plural(count, "change")} to the example requests by which the method is chosen.`]
      : []),
  ];
}

function methodAfter(verdict: Verdict, method: Method | undefined): Method {
  const { candidate, supportingCases } = verdict;
  const versionId = versionIdOf(verdict);
  const history = method?.history ?? [];
  return {
    profile: profileAfter(candidate, method?.profile),
    currentId: versionId,
    history: history.some((entry) => entry.versionId === versionId)
      ? history.map((entry) => (entry.versionId === versionId ? { ...entry, supportingCases } : entry))
      : [...history, { versionId, supportingCases, isConfirmed: false }],
    taughtRouting: method?.taughtRouting ?? { examples: [], declines: [] },
    shipped: candidate.shipped ?? method?.shipped ?? null,
    audience: method?.audience ?? (candidate.kind === "new" ? candidate.audience : TEAM),
    isRetired: method?.isRetired ?? false,
    clickFor: verdict.clickFor ? [...new Set([...(method?.clickFor ?? []), ...verdict.clickFor])] : method?.clickFor,
    openChecks: method?.openChecks ?? [],
  };
}

async function updateSuite(change: Change, verdict: Verdict, open: string[]): Promise<void> {
  const { tables, methodId } = change;
  const { upgrade } = verdict.candidate;
  for (const check of (await tables.checks.getMany(verdict.retires)).values()) {
    const isFailed = upgrade && verdict.rows.some(({ checkId, after }) => checkId === check.id && after === "fail");
    const lesson = isFailed ? await lessonBehind(tables, check) : undefined;
    if (!lesson || !(await applyToLesson(change, lesson, "lost"))) await applyToCheck(change, check, "check-retired");
  }
  for (const { lesson } of await uncheckedAmong(tables, methodId, upgrade?.unmerged ?? []))
    if (lesson) await applyToLesson(change, lesson, "lost");
  const incoming = (verdict.candidate.checks ?? [])
    .map((check) => entryFor(methodId, check, verdict.createdAt))
    .filter(({ check }) => verdict.adds.includes(check.id));
  await addChecks(change, incoming);
  const passes = (id: string): boolean =>
    verdict.rows.some(
      ({ checkId, aspect, after }) => checkId === id && ["case", "rule"].includes(aspect) && after === "pass",
    );
  for (const check of (await tables.checks.getMany(open.filter(passes))).values())
    await applyToCheck({ ...change, by: null }, check, "met");
}

/** The earlier checks that a lesson has prevailed over: rules to which it becomes an exception, and checks that it replaces. */
async function givingWay(
  { tables }: Change,
  { conflicts = [], candidate }: Verdict,
): Promise<{ narrowed: StoredRule[]; replaced: StoredCheck[] }> {
  const lesson = await tables.observations.get(candidate.observationId ?? "");
  const rule = await tables.checks.get(candidate.targetCheckId ?? "");
  if (!lesson) return { narrowed: [], replaced: [] };
  const earlier = [...(await tables.checks.getMany(conflicts)).values()];
  const isNarrowed = (check: StoredCheck): check is StoredRule =>
    rule !== undefined &&
    isRule(check) &&
    Boolean(replacesUnasked(lesson, check) ? lesson.reading?.isException : lesson.narrowsOthers);
  const withException = (check: StoredRule): StoredRule => ({
    ...check,
    definition: { ...check.definition, unless: [...check.definition.unless, rule?.definition.name ?? ""] },
  });
  return {
    narrowed: earlier.filter(isNarrowed).map(withException),
    replaced: earlier.filter((check) => !isNarrowed(check)),
  };
}

/** Whether the verdict still speaks of the method, its suite and its lesson as they are. */
async function swapFor({ tables, methodId }: Change, verdict: Verdict, method: Method | undefined): Promise<Swap> {
  const { parentId, profile, observationId, kind } = verdict.candidate;
  if ((method?.currentId ?? null) !== parentId) return "parent-moved";
  // A folder carries a whole profile, and would undo a change of scope that was made meanwhile.
  if (profile && verdict.profileBefore && canonical(method?.profile) !== canonical(verdict.profileBefore))
    return "parent-moved";
  const lesson = observationId ? await tables.observations.get(observationId) : undefined;
  const isWanted =
    kind === "withdrawal" ? lesson?.removal === "pending" : ["learning", "waiting"].includes(lesson?.state ?? "");
  if (lesson && !isWanted) return "parent-moved";
  return suiteHash(await activeChecks(tables, methodId)) === verdict.hashes.suite ? "promoted" : "suite-moved";
}

/** Compare-and-swap on the parent and the suite. */
export async function promote(change: Change, verdict: Verdict): Promise<Swap> {
  const { tables, methodId } = change;
  const before = await tables.methods.get(methodId);
  const swap = await swapFor(change, verdict, before);
  if (swap !== "promoted") return swap;

  const method = methodAfter(verdict, before);
  await tables.methods.put(methodId, method);
  const { profile: _profile, checks: _checks, shipped, upgrade, targetCheckId: _id, ...fields } = verdict.candidate;
  const { currentId: id } = method;
  const { id: verdictId, createdAt } = verdict;
  await tables.versions.add(id, { ...fields, id, hash: recipeHash(fields.recipe), verdictId, createdAt });

  const label = labelOf({ method, number: numberOf(method, id) });
  for (const asked of await tables.verdicts.list({ method_id: methodId, state: "waiting" }))
    if (
      asked.hashes.candidate === verdict.hashes.candidate ||
      (upgrade && asked.candidate.shipped?.hash === shipped?.hash)
    )
      await applyToVerdict({ ...change, by: null }, asked, "approval-done", [label]);
  const { narrowed, replaced } = await givingWay(change, verdict);
  // Undo brings back whatever its verdict lists as retired.
  const retires = [...verdict.retires, ...replaced.map((check) => check.id)];
  await applyToVerdict(change, { ...verdict, retires }, "promoted", [`${label} is the default.`]);
  for (const check of narrowed) await amendCheck(change, check);
  for (const check of replaced) await applyToCheck(change, check, "replaced");
  if (before) await recordMethodChange(change, before, method);
  await updateSuite(change, verdict, method.openChecks);
  await overtakeWaiting(
    change,
    `Another change came first (${label}), so this one has to be proposed again.`,
    ({ candidate }) => candidate.parentId !== id || candidate.profile !== null,
  );
  return "promoted";
}
