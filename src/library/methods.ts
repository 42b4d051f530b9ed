import { KnackError } from "../base/errors.ts";
import { hashOf, idFor } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { recipeHash } from "../method/recipe.ts";
import type { Method, Verdict, Version } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";

/** A method with one of its versions. */
export interface Edition {
  method: Method;
  version: Version;
  number: number;
  /** It rests on one case, or none. */
  isProvisional: boolean;
  /** A teammate has said that one of its answers looks right. */
  isConfirmed: boolean;
}

export function numberOf(method: Method, versionId: string): number {
  return method.history.findIndex((entry) => entry.versionId === versionId) + 1;
}

export async function editionOf(store: Tables, method: Method, versionId: string = method.currentId): Promise<Edition> {
  const number = numberOf(method, versionId);
  const { supportingCases = 0, isConfirmed = false } = method.history[number - 1] ?? {};
  const version = await store.versions.require(versionId);
  return { method, version, number, isProvisional: supportingCases <= 1, isConfirmed };
}

export async function requireMethod(store: Tables, id: string): Promise<Method> {
  const method = await store.methods.get(id);
  if (method) return method;
  const known = (await store.methods.list()).flatMap(({ profile, audience }) =>
    audience === TEAM ? [profile.id] : [],
  );
  throw new KnackError("refused", `There is no method "${id}". There are: ${known.join(", ") || "none"}.`);
}

/** The current version, unless another is named. */
export async function loadEdition(store: Tables, methodId: string, versionId?: string): Promise<Edition> {
  return editionOf(store, await requireMethod(store, methodId), versionId);
}

export async function editionNumbered(store: Tables, methodId: string, number: number): Promise<Edition> {
  const method = await requireMethod(store, methodId);
  const entry = method.history[number - 1];
  if (!entry) throw new KnackError("refused", `${methodId} has versions 1 to ${method.history.length}.`);
  return editionOf(store, method, entry.versionId);
}

export function labelOf({ method, number }: Pick<Edition, "method" | "number">): string {
  return `${method.profile.id} v${number}`;
}

/** What follows a version's number in a list. */
export function stateSuffix({ isRetired, isProvisional }: { isRetired: boolean; isProvisional: boolean }): string {
  if (isRetired) return " (retired)";
  return isProvisional ? " (provisional)" : "";
}

/** From this version back to the first. */
export async function lineageOf(store: Tables, version: Version): Promise<Version[]> {
  const parent = version.parentId ? await store.versions.require(version.parentId) : undefined;
  return [version, ...(parent ? await lineageOf(store, parent) : [])];
}

/** A folder that changes only checks or the scope makes no new version. */
export function versionIdOf({ candidate, hashes, profileBefore }: Verdict): string {
  const { methodId, parentId, recipe, profile } = candidate;
  const hash = recipeHash(recipe);
  const [before, after] = [profileBefore, profile].map((one) => one && hashOf({ ...one, scope: null }));
  if (before && after && before !== after) return idFor("ver", methodId, parentId ?? "", hash, after);
  return parentId !== null && hash === hashes.parent ? parentId : idFor("ver", methodId, parentId ?? "", hash);
}

/** The latest verdict that made this version the default. A version that was undone can be promoted again. */
export async function promotionOf(store: Tables, { id, methodId }: Version): Promise<Verdict | undefined> {
  const promoted = await store.verdicts.list({ method_id: methodId, state: "promoted" });
  return promoted.findLast((verdict) => verdict.candidate.parentId !== id && versionIdOf(verdict) === id);
}
