import { randomUUID } from "node:crypto";
import { anonymise } from "../check/disguise.ts";
import { TEAM } from "../base/task.ts";
import type { Edition } from "../library/methods.ts";
import { activeChecks, toCheck, withFixtures } from "../library/suite.ts";
import { folderFiles } from "../method/files.ts";
import type { Files } from "../method/folder.ts";
import type { Workplace } from "../work/workplace.ts";

/** A folder that is safe to commit: recorded cases have other names and ids, and private ones stay behind. */
export async function exportFolder(
  { store, tools }: Workplace,
  { method, version }: Edition,
): Promise<{ files: Files; withheld: number }> {
  const active = await activeChecks(store, method.profile.id);
  const shared = await withFixtures(
    store,
    active.filter(({ audience }) => audience === TEAM),
  );
  // Never stored, so that nobody can try names until one gives the same disguise.
  const salt = randomUUID();
  const checks = shared.flatMap((entry) => {
    // A rule for the whole team may have been seen to fail on a private answer.
    const check = toCheck(entry.fixture?.fixture.audience === TEAM ? entry : { ...entry, fixture: undefined });
    if (!check) return [];
    return check.kind !== "invariant" && entry.fixture?.runId ? anonymise(check, version.recipe, tools, salt) : check;
  });
  return {
    files: folderFiles({ profile: method.profile, recipe: version.recipe, checks }),
    withheld: active.length - shared.length,
  };
}
