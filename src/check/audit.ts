import type { SuiteEntry } from "../library/suite.ts";
import { TEAM } from "../base/task.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { caseRows, endingRows, invariantRows } from "./rows.ts";
import { judgeRules, ruleRows } from "./rule-rows.ts";
import { scrutinyRows } from "./scrutiny.ts";
import { runTrial } from "./trial.ts";

/** One version against a suite, with nothing to compare it to and nothing to promote. */
export async function audit(
  knack: Workplace,
  recipe: Recipe,
  suite: SuiteEntry[],
  toolsInScope: string[],
  drafts: boolean = false,
): Promise<Row[]> {
  const trial = await runTrial(knack, { recipe, suite, toolsInScope, drafts, audience: TEAM, targetCheckId: null });
  const rules = ruleRows(await judgeRules(trial));
  const rows = [...caseRows(trial), ...invariantRows(trial), ...rules, ...(await scrutinyRows(trial, null))];
  const overrun = endingRows(trial);
  return overrun.length > 0 ? overrun : rows;
}
