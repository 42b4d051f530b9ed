// A newer shipped method meets the team's changes: merge, learn again what did not merge, and ask about the rest.
// The current version stays in use until the gate has promoted the result.
import { z } from "zod";
import { canonical } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { judge, submit } from "../check/gate.ts";
import { allowedAmong, isLearnable, lossesAmong } from "../check/upgrade.ts";
import { mergeRecipes } from "../improve/merge.ts";
import { applyToVerdict, changeLibrary } from "../library/change.ts";
import { lessonServedBy } from "../library/footprint.ts";
import { lineageOf, versionIdOf } from "../library/methods.ts";
import { stands } from "../library/states.ts";
import type { MethodFolder } from "../method/folder.ts";
import type { Profile } from "../method/profile.ts";
import { type Recipe, recipeHash, toolsOf } from "../method/recipe.ts";
import type { Candidate, Method, StoredCheck, Upgrade, Verdict } from "../store/library-records.ts";
import type { Attempt, JobKind } from "../store/queue.ts";
import type { Workplace } from "../work/workplace.ts";
import { willPass } from "./delay.ts";
import { relearn } from "./relearn.ts";

/** Its payload is the id of a verdict. */
export const UPGRADE: JobKind<string> = { name: "upgrade", lane: "learn", payload: z.string() };

/** A folder from the methods directory, with the hash of its files. */
export type Release = MethodFolder & { hash: string };

type Merged = Pick<Upgrade, "unmerged"> & { recipe: Recipe };

/** What the release changed is applied. What it left alone stays as the team has set it. */
function mergeFields<T extends object>(base: T, release: T, ours: T): T {
  const keys = Object.keys(release) as (keyof T)[];
  return Object.fromEntries(
    keys.map((key) => [key, canonical(base[key]) === canonical(release[key]) ? ours[key] : release[key]]),
  ) as T;
}

function upgradedProfile(release: Profile, { shipped, profile: ours }: Method): Profile {
  if (!shipped) return { ...release, scope: ours.scope };
  const base = shipped.profile;
  return { ...mergeFields(base, release, ours), scope: mergeFields(base.scope, release.scope, ours.scope) };
}

/** Best first: all of the team's changes at once, those that merge one by one, and the release as it came. */
async function mergesOf({ store, tools }: Workplace, method: Method, release: Recipe): Promise<Merged[]> {
  const where = { method_id: method.profile.id };
  const current = await store.versions.require(method.currentId);
  if (current.hash === recipeHash(release)) return [{ recipe: release, unmerged: [] }];
  const lineage = await lineageOf(store, current);
  const earlier = (await store.verdicts.list({ ...where, state: "promoted" }))
    .filter((verdict) => verdict.candidate.kind === "shipped" && lineage.some(({ id }) => id === versionIdOf(verdict)))
    .map(({ candidate }) => candidate);
  const base = earlier.map(({ upgrade, recipe }) => upgrade?.release ?? recipe).at(-1);
  const whole = base && mergeRecipes({ base, ours: release, theirs: current.recipe }, tools);

  // A release from before there were merges replaced all that came before it.
  const unmergedRelease = earlier.findLast(({ upgrade }) => !upgrade)?.recipe;
  const replaced = lineage.findIndex(({ hash }) => unmergedRelease && hash === recipeHash(unmergedRelease));
  const gone = new Set(earlier.flatMap(({ upgrade }) => upgrade?.unmerged ?? []));
  const observations = await store.observations.list(where);
  const changes = lineage.slice(0, replaced < 0 ? undefined : replaced).filter((version) => {
    const lesson = lessonServedBy(version, observations);
    return (
      version.kind !== "shipped" &&
      version.kind !== "withdrawal" &&
      !gone.has(version.id) &&
      (!lesson || stands(lesson))
    );
  });
  const picked: Merged = { recipe: release, unmerged: [] };
  for (const { id, parentId, recipe } of changes.toReversed()) {
    const parent = lineage.find((version) => version.id === parentId);
    const merged = parent && mergeRecipes({ base: parent.recipe, ours: picked.recipe, theirs: recipe }, tools);
    if (merged) picked.recipe = merged;
    else picked.unmerged.push(id);
  }
  const all = [
    ...(whole ? [{ recipe: whole, unmerged: [] }] : []),
    picked,
    { recipe: release, unmerged: changes.map(({ id }) => id) },
  ];
  return all.filter(
    ({ recipe }, at) => all.findIndex((other) => recipeHash(other.recipe) === recipeHash(recipe)) === at,
  );
}

async function checksToRelearn({ store }: Workplace, { candidate, retires, rows }: Verdict): Promise<StoredCheck[]> {
  return (await lossesAmong(store, candidate.methodId, retires, rows)).broken.filter(isLearnable);
}

/** Closes the earlier verdicts on the same release, which this one carries on from. */
async function closeEarlier(knack: Workplace, { id, candidate, state, reasons }: Verdict): Promise<void> {
  const { methodId, shipped } = candidate;
  const why = state === "waiting" ? [`It needs one more decision (${id}).`] : reasons;
  await changeLibrary(knack, methodId, null, async (change) => {
    for (const open of ["relearning", "waiting"]) {
      for (const earlier of await change.tables.verdicts.list({ method_id: methodId, state: open })) {
        // An approval stays open while the lessons are learned, so that its owner hears how it ends.
        const staysOpen = state === "relearning" && earlier.approvedBy !== null;
        if (earlier.id === id || earlier.candidate.shipped?.hash !== shipped?.hash || staysOpen) continue;
        await applyToVerdict(change, earlier, open === "relearning" ? "relearning-done" : "overtaken", why);
      }
    }
  });
}

/** New tools are approved first, since the team's cases cannot fetch their reads before that. */
async function advance(knack: Workplace, judged: Verdict): Promise<Verdict> {
  const { candidate, state, profileBefore } = judged;
  const { methodId, recipe, upgrade } = candidate;
  const hasTools = upgrade?.approved || toolsOf(recipe).every((tool) => profileBefore?.scope.tools.includes(tool));
  const isDue = state === "waiting" && upgrade?.relearning === "ahead" && hasTools;
  const verdict =
    isDue && (await checksToRelearn(knack, judged)).length > 0
      ? await changeLibrary(knack, methodId, null, async (change) => {
          await applyToVerdict(change, judged, "relearning-began");
          return change.tables.verdicts.require(judged.id);
        })
      : await submit(knack, candidate, null, { judged });
  await closeEarlier(knack, verdict);
  return verdict;
}

/** Sends a folder from the methods directory through the gate. It calls no model: that is left to the queue. */
export async function offerRelease(knack: Workplace, folder: Release, approved?: string[]): Promise<Verdict> {
  const { hash, profile, recipe: release, checks } = folder;
  const method = await knack.store.methods.get(profile.id);
  const offered: Candidate = {
    methodId: profile.id,
    kind: "shipped",
    author: "The methods folder",
    reason: method ? "The methods folder holds a newer version." : "Installed.",
    parentId: method?.currentId ?? null,
    observationId: null,
    targetCheckId: null,
    audience: TEAM,
    recipe: release,
    profile: method ? upgradedProfile(profile, method) : profile,
    checks,
    shipped: { hash, profile },
  };
  if (!method) return submit(knack, offered);
  const relearning = knack.model ? "ahead" : "no-model";
  const merges = await mergesOf(knack, method, release);
  for (const [at, { recipe, unmerged }] of merges.entries()) {
    const upgrade: Upgrade = { release, unmerged, relearning, relearned: [], ...(approved && { approved }) };
    const judged = await judge(knack, { ...offered, recipe, upgrade });
    // Lines that merge can still make a method that fails the release's own checks.
    if (judged.state !== "rejected" || at === merges.length - 1) return advance(knack, judged);
  }
  return submit(knack, offered);
}

/** One approval covers all that it was asked for, through every later step. */
export async function carryOnApproved(
  knack: Workplace,
  { candidate, reasons }: Verdict,
  upgrade: Upgrade,
): Promise<void> {
  const approved = [...(upgrade.approved ?? []), ...allowedAmong(reasons)];
  await advance(knack, await judge(knack, { ...candidate, upgrade: { ...upgrade, approved } }));
}

/** A release that another change overtook is merged anew, unless a newer one has come since. */
async function offerAgain(knack: Workplace, { id, candidate }: Verdict, { release, approved }: Upgrade): Promise<void> {
  const { methodId, shipped, checks } = candidate;
  const offers = (await knack.store.verdicts.list({ method_id: methodId })).filter((one) => one.candidate.shipped);
  const installed = (await knack.store.methods.require(methodId)).shipped?.hash;
  if (shipped && offers.at(-1)?.id === id && installed !== shipped.hash)
    await offerRelease(knack, { ...shipped, recipe: release, checks: checks ?? [] }, approved);
}

/** Safe to repeat. */
export async function carryOnUpgrade(knack: Workplace, verdictId: string, { isLast }: Attempt): Promise<void> {
  const verdict = await knack.store.verdicts.require(verdictId);
  const { candidate, state } = verdict;
  const { methodId, parentId, upgrade } = candidate;
  if (upgrade && state === "stale") return offerAgain(knack, verdict, upgrade);
  if (!upgrade || state !== "relearning") return;
  const method = await knack.store.methods.require(methodId);
  if (method.currentId !== parentId || canonical(method.profile) !== canonical(verdict.profileBefore)) {
    const why = ["The method changed before the lessons were learned."];
    return void (await changeLibrary(knack, methodId, null, (change) =>
      applyToVerdict(change, verdict, "overtaken", why),
    ));
  }

  const checks = await checksToRelearn(knack, verdict);
  const recipe = await relearn(knack, candidate, checks).catch((error: unknown) => {
    if (willPass(error) || !isLast) throw error;
    return candidate.recipe;
  });
  // Where every change needs approval, none that was given before the model wrote this counts for it.
  const approved = upgrade.approved && (method.profile.approval && recipe !== candidate.recipe ? [] : upgrade.approved);
  const relearned = checks.map(({ id }) => id);
  const next: Upgrade = {
    ...upgrade,
    relearning: knack.model ? "done" : "no-model",
    relearned,
    ...(approved && { approved }),
  };
  await advance(knack, await judge(knack, { ...candidate, recipe, upgrade: next }));
}
