import { canonical } from "../base/json.ts";
import { replay } from "../check/replay.ts";
import { findShortcuts } from "../improve/shortcut.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Run, TraceEntry } from "../store/run-records.ts";
import { readKey } from "../work/port.ts";
import type { Workplace } from "../work/workplace.ts";

interface Waste {
  calls: Set<TraceEntry>;
  /** The fields that already had what these calls went looking for. */
  fields: string[];
}

/** A call counts as wasted only if a replay without it gives the same report. */
export async function wasteIn(knack: Workplace, run: Run, recipe: Recipe, trace: TraceEntry[]): Promise<Waste> {
  const waste: Waste = { calls: new Set(), fields: [] };
  const stored = run.report && (await knack.store.fixtures.get(run.id));
  if (!stored) return waste;
  for (const { recipes, field, source } of findShortcuts(recipe, trace, knack.tools)) {
    for (const shorter of recipes) {
      const { evidence } = await replay({ ...knack, invariants: [] }, shorter, stored.fixture);
      const needed = new Set(evidence.calls.map(({ tool, args }) => readKey(tool, args)));
      const saved = trace.filter(({ kind, name, args }) => kind === "tool" && !needed.has(readKey(name, args)));
      if (saved.length === 0 || canonical(evidence.report) !== canonical(run.report)) continue;
      for (const entry of saved) waste.calls.add(entry);
      waste.fields.push(`${field}, from ${source.tool}`);
      break;
    }
  }
  return waste;
}
