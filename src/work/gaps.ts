// What an answer has to say about records that were not read, so that nobody takes a part for the whole.
import { z } from "zod";
import { isObject, type Json } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { mappingsOf, type Recipe, stepsReadBy } from "../method/recipe.ts";
import type { TraceEntry } from "../store/run-records.ts";

const Admitted = z.object({ notRead: z.array(z.string()) });
/** Knack's own tools use the first. The others are usual among MCP servers. */
const SIGNS_OF_MORE = ["hasMore", "has_more", "nextCursor", "next_cursor"];

/** What a tool says that it did not read. */
export function notReadIn(result: Json): string[] {
  return Admitted.safeParse(result).data?.notRead ?? [];
}

/** A method that looks at the sign knows better than the host whether the rest matters, and says so itself. */
function isLookedAt(sign: string, stepId: string, { steps, scripts }: Recipe): boolean {
  return steps.some((step, index) => {
    const mappings = mappingsOf(step);
    if (!stepsReadBy(mappings, steps.slice(0, index)).includes(stepId)) return false;
    const source = "script" in step ? (scripts[step.script] ?? "") : "";
    return [source, ...mappings].some((text) => text.includes(sign));
  });
}

function gapsInCall({ step, name, result }: TraceEntry, recipe: Recipe): string[] {
  if (!isObject(result)) return [];
  const admitted = notReadIn(result);
  const sign = SIGNS_OF_MORE.find((key) => result[key]);
  if (!sign || isLookedAt(sign, step, recipe)) return admitted;
  const count = Object.values(result).find((value) => Array.isArray(value))?.length ?? 0;
  return [...admitted, `${name} gave only ${plural(count, "record")} of a longer list.`];
}

export function describeGaps({ earlier }: Task, recipe: Recipe, trace: TraceEntry[]): string[] {
  const skipped = earlier.reduce((sum, { skippedBefore = 0 }) => sum + skippedBefore, 0);
  const ofThread = `This thread is long, so I read its start and its end, and left out ${plural(skipped, "message")}.`;
  const calls = trace.filter(({ kind, step }) => kind === "tool" && recipe.steps.some(({ id }) => id === step));
  return [...new Set([...(skipped > 0 ? [ofThread] : []), ...calls.flatMap((call) => gapsInCall(call, recipe))])];
}
