// Sends a run's reads before the runner asks for them. The live port keeps each result for the runner, which is also
// where a failure, here or in a mapping, is reported. A read that the runner never asks for is no part of the run.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../base/json.ts";
import type { Read } from "../method/checks.ts";
import { isTruthy, rootsOf } from "../method/mapping.ts";
import { mappingsOf, type Recipe, stepsReadBy } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";
import { type Port, readKey } from "./port.ts";
import { argumentsOf, confirmInput } from "./runner.ts";

interface Start {
  recipe: Recipe;
  inputs: JsonObject;
  tools: Toolbox;
}

/** The single reads that a run will make whatever memory recalls. `likely` may be wrong, or lack fields. */
function expectedReads({ recipe, inputs, tools }: Start, likely: Read | undefined): [tool: string, args: JsonObject][] {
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
    if (!calls?.[0] || !("tool" in step) || step.each || tools.get(step.tool)?.effect !== "read") continue;
    if (likely && readKey(likely.tool, likely.args) === readKey(step.tool, calls[0])) {
      const found = step.confirms ? confirmInput(likely.result, step.confirms, undefined) : { match: likely.result };
      if ("match" in found) steps[step.id] = found.match;
      continue;
    }
    // An argument that is missing from a guess may be a filter, without which the read would fetch others' records.
    if (!likely || Object.keys(step.args).every((name) => calls[0]?.[name] !== undefined))
      reads.push([step.tool, calls[0]]);
  }
  return reads;
}

/**
 * With no `likely`, it sends the first reads, so that the service works while memory is searched. With the result
 * that a look-up expects to give, it sends those that would follow, while the look-up makes sure.
 */
export async function giveHeadStart(start: Start, live: Port, likely?: Read): Promise<void> {
  try {
    const sent = expectedReads(start, likely).map(([tool, args]) => live(tool, args).catch(() => {}));
    // A request leaves only on a later turn of the event loop, and SQLite's queries would not give it one.
    if (sent.length > 0) await setImmediate().then(() => sleep(1));
  } catch {
    return;
  }
}
