import { scriptsUsedBy } from "./imports.ts";
import { entryScriptsOf, mappingsOf, type Recipe, type Step, stepsReadBy } from "./recipe.ts";

/** The ids of the steps that these mappings read, directly or through other steps. */
export function ancestorsOf(mappings: string[], steps: Step[]): Set<string> {
  const found = new Set(stepsReadBy(mappings, steps));
  for (const [index, step] of [...steps.entries()].reverse()) {
    if (found.has(step.id)) for (const id of stepsReadBy(mappingsOf(step), steps.slice(0, index))) found.add(id);
  }
  return found;
}

/** The recipe with only these steps and what they read. */
export function withoutDeadEnds(recipe: Recipe, kept: Step[]): Recipe {
  const needed = ancestorsOf(kept.flatMap(mappingsOf), recipe.steps);
  const steps = recipe.steps.filter((step) => kept.includes(step) || needed.has(step.id));

  return { ...recipe, steps, scripts: scriptsUsedBy(entryScriptsOf(steps), recipe.scripts) };
}
