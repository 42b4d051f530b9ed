import type { Recipe } from "../method/recipe.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";

/** The steps that made a run: the agent loop's own, or its version's. */
export async function recipeBehind(store: Tables, { draft, method }: Run): Promise<Recipe | undefined> {
  return draft?.recipe ?? (method ? (await store.versions.require(method.versionId)).recipe : undefined);
}
