import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import type { Profile } from "../method/profile.ts";
import { recipeHash, toolsOf } from "../method/recipe.ts";
import type { Candidate, Method, Verdict } from "../store/library-records.ts";
import type { Store, Tables } from "../store/store.ts";
import { type Edition, editionOf, labelOf, loadEdition } from "./methods.ts";
import { activeChecks, changeSuite, entryFor, setCheckState, suiteHash } from "./suite.ts";

export type Swap = "promoted" | "suite-moved" | "parent-moved";

/** The profile that promoting the candidate would leave. A recipe's tools are always part of its scope. */
export function profileAfter({ profile, recipe }: Candidate, current: Profile | undefined): Profile {
  const next = profile ?? current;
  if (!next) throw new KnackError("method", "A new method needs a profile.");
  const listed = next.scope.tools.length > 0 ? next.scope.tools : (current?.scope.tools ?? []);
  return { ...next, scope: { ...next.scope, tools: [...new Set([...listed, ...toolsOf(recipe)])] } };
}

/** A folder that changes only checks or the profile makes no new version. */
export function versionIdOf({ candidate, hashes }: Verdict): string {
  const { methodId, parentId, recipe } = candidate;
  const hash = recipeHash(recipe);
  return parentId !== null && hash === hashes.parent ? parentId : idFor("ver", methodId, parentId ?? "", hash);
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
  };
}

async function updateSuite(tables: Tables, verdict: Verdict, incoming: Set<string>): Promise<void> {
  const { methodId, checks, targetCheckId } = verdict.candidate;
  for (const id of verdict.retires) await setCheckState(tables, id, "retired");
  for (const { check, fixture } of (checks ?? []).map((one) => entryFor(methodId, one, verdict.createdAt))) {
    if (!incoming.has(check.id)) continue;
    if (fixture) await tables.fixtures.put(fixture.id, fixture);
    await tables.checks.put(check.id, check);
  }
  if (targetCheckId) await setCheckState(tables, targetCheckId, "active");
}

/** Compare-and-swap on the parent and the suite. Everything lands in one transaction, so a crash leaves all or nothing. */
export function promote(store: Store, verdict: Verdict): Promise<Swap> {
  const { profile: _profile, checks: _checks, shipped: _shipped, targetCheckId, ...change } = verdict.candidate;
  return changeSuite(store, change.methodId, async (tables): Promise<Swap> => {
    const method = await tables.methods.get(change.methodId);
    if ((method?.currentId ?? null) !== change.parentId) return "parent-moved";
    if (suiteHash(await activeChecks(tables, change.methodId)) !== verdict.hashes.suite) return "suite-moved";
    const target = targetCheckId ? await tables.checks.get(targetCheckId) : undefined;
    if (target?.state === "retired") return "suite-moved";

    const next = methodAfter(verdict, method);
    if (method) await tables.methods.put(change.methodId, next);
    else if (!(await tables.methods.add(change.methodId, next))) return "parent-moved";
    const version = { id: next.currentId, hash: recipeHash(change.recipe), verdictId: verdict.id };
    await tables.versions.add(version.id, { ...change, ...version, createdAt: verdict.createdAt });
    await updateSuite(tables, verdict, new Set(verdict.adds));
    await tables.verdicts.put(verdict.id, { ...verdict, state: "promoted" });
    if (change.observationId) {
      await tables.observations.update(change.observationId, (observation) => ({
        ...observation,
        state: "learned",
        verdictId: verdict.id,
      }));
    }
    return "promoted";
  });
}

/** Restores the parent of the current version, which must be the one named, and suspends the checks behind the change. */
export function rollBack(store: Store, methodId: string, versionId: string): Promise<Edition> {
  return changeSuite(store, methodId, async (tables) => {
    const edition = await loadEdition(tables, methodId, versionId);
    const { method, version } = edition;
    if (method.currentId !== versionId) {
      const current = labelOf(await editionOf(tables, method));
      throw new KnackError(
        "refused",
        `Only the current version can be undone. That is ${current}, not v${edition.number}.`,
      );
    }
    if (!version.parentId) throw new KnackError("refused", `${labelOf(edition)} is the first version.`);
    const restored = { ...method, currentId: version.parentId };
    await tables.methods.put(methodId, restored);

    const verdict = version.verdictId ? await tables.verdicts.get(version.verdictId) : undefined;
    // A folder's new checks go with it, and those that it replaced come back, since they fit the parent.
    for (const id of verdict?.retires ?? []) await setCheckState(tables, id, "active");
    for (const id of [verdict?.candidate.targetCheckId ?? [], verdict?.adds ?? []].flat())
      await tables.checks.update(id, (check) =>
        check.state === "active" ? { ...check, state: "suspended" } : undefined,
      );
    if (version.observationId) {
      await tables.observations.update(version.observationId, (observation) =>
        observation.state === "learned" ? { ...observation, state: "undone" } : undefined,
      );
    }
    return editionOf(tables, restored);
  });
}
