import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../base/json.ts";
import { isTruthy, rootsOf } from "../method/mapping.ts";
import { mappingsOf, type Recipe, stepsReadBy } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Port } from "./port.ts";
import { argumentsOf } from "./runner.ts";

/** The single reads that a run is sure to make, whatever memory recalls and whatever any call returns. */
function certainReads(recipe: Recipe, inputs: JsonObject, tools: Toolbox): [tool: string, args: JsonObject][] {
  if (Object.entries(recipe.inputs).some(([name, { required }]) => required && !isTruthy(inputs[name] ?? null)))
    return [];
  const steps: JsonObject = {};
  const reads: [string, JsonObject][] = [];
  for (const [index, step] of recipe.steps.entries()) {
    const mappings = mappingsOf(step);
    const isKnown =
      !mappings.some((mapping) => mapping.includes("$")) &&
      mappings.flatMap(rootsOf).every((root) => root === "inputs" || root === "steps" || root === "item") &&
      stepsReadBy(mappings, recipe.steps.slice(0, index)).every((id) => id in steps);
    if (!isKnown) continue;
    const calls = argumentsOf(step, { inputs, steps });
    if (!calls?.[0]) steps[step.id] = calls ? [] : null;
    else if ("tool" in step && !step.each && tools.get(step.tool)?.effect === "read") reads.push([step.tool, calls[0]]);
  }
  return reads;
}

/**
 * Sends a run's first reads early, so that the service works while memory is searched. The live port keeps each
 * result for the runner, which is also where a failure, here or in a mapping, is reported.
 */
export async function giveHeadStart(recipe: Recipe, inputs: JsonObject, tools: Toolbox, live: Port): Promise<void> {
  try {
    const sent = certainReads(recipe, inputs, tools).map(([tool, args]) => live(tool, args).catch(() => {}));
    // A request leaves only on a later turn of the event loop, and SQLite's queries would not give it one.
    if (sent.length > 0) await setImmediate().then(() => sleep(1));
  } catch {
    return;
  }
}
