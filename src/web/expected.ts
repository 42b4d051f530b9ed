import { leavesOf } from "../base/json.ts";
import { fixtureIdOf, expectationsIn } from "../library/suite.ts";
import type { Recipe } from "../method/recipe.ts";
import { currencyOf } from "../method/report.ts";
import { namesOf } from "../observe/figures.ts";
import type { StoredCheck } from "../store/library-records.ts";
import type { Visit } from "./visit.ts";
import { expectationsOf } from "./words.ts";

/** A check holds bare amounts. Their currency is its run's, or else the only one that its records name. */
async function currencyFor({ knack: { store } }: Visit, check: StoredCheck): Promise<string | null> {
  const stored = await store.fixtures.get(fixtureIdOf(check) ?? "");
  const report = stored?.runId ? (await store.runs.get(stored.runId))?.report : undefined;
  if (report) return currencyOf(report);
  const leaves = (stored?.fixture.reads ?? []).flatMap(({ result }) => [...leavesOf(result)]);
  const [only, another] = new Set(leaves.flatMap(([path, leaf]) => (path.at(-1) === "currency" && leaf ? [leaf] : [])));
  return typeof only === "string" && another === undefined ? only : null;
}

/** What a check expects, in words. A private case gives nothing away. */
export async function expectedOf(visit: Visit, check: StoredCheck, recipe: Recipe): Promise<string[]> {
  if (!visit.visibility.canRead(check.audience)) return [];
  return expectationsOf(expectationsIn(check), namesOf(recipe), await currencyFor(visit, check));
}
