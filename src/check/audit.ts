import type { SuiteEntry } from "../library/suite.ts";
import { TEAM } from "../base/task.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { caseRows, invariantRows } from "./rows.ts";
import { scrutinyRows } from "./scrutiny.ts";
import { runTrial } from "./trial.ts";

/** One version against a suite, with nothing to compare it to and nothing to promote. */
export async function audit(knack: Workplace, recipe: Recipe, suite: SuiteEntry[], tools: string[]): Promise<Row[]> {
  const trial = await runTrial(knack, { recipe, suite, toolsInScope: tools, audience: TEAM, targetCheckId: null });
  return [...caseRows(trial), ...invariantRows(trial), ...(await scrutinyRows(trial, null))];
}
