// Rules on live answers: which of them held, what a broken one does, and the counts that the rulebook shows.
import { z } from "zod";
import { isOutage } from "../base/errors.ts";
import { type Block, strongBlock, mayShow } from "../base/task.ts";
import type { Edition } from "../library/methods.ts";
import { isRule, type StoredRule } from "../library/suite.ts";
import type { Sandbox } from "../sandbox/types.ts";
import type { Run, RuleOutcome } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import type { Judged } from "./invariants.ts";
import { evaluateRules, ruleInputOf } from "./rules.ts";
import { shownOf } from "./shown.ts";

/** The outcome of each rule that applies to a run. A run that a service cut short says nothing about its method. */
export async function ruleOutcomes(
  sandbox: Sandbox,
  rules: StoredRule[],
  judged: Judged,
  { method, version }: Edition,
): Promise<RuleOutcome[]> {
  const { ending, evidence } = judged;
  if (rules.length === 0 || (ending.kind === "failed" && ending.error.fault !== "method")) return [];
  const input = ruleInputOf(evidence, shownOf(judged, version.recipe, method.profile));
  const definitions = rules.map(({ definition }) => definition);
  const results = await evaluateRules(sandbox, definitions, input).catch((error: unknown) => {
    if (!isOutage(error)) throw error;
    return rules.map(() => ({ applies: true, outcome: "error" as const }));
  });
  return rules.flatMap(({ id: checkId, definition }, index): RuleOutcome[] => {
    const result = results[index];
    if (!result?.applies) return [];
    // A guard that could not run has allowed nothing.
    const holdsWrites = definition.guardsWrite && result.outcome !== "held" && input.answer.writes.length > 0;
    return [{ checkId, outcome: result.outcome, ...(holdsWrites && { holdsWrites }) }];
  });
}

function warningFor({ audience, definition }: StoredRule, { outcome, holdsWrites }: RuleOutcome, run: Run): string {
  const teacher = definition.teacher === undefined ? "a lesson" : `${definition.teacher}'s lesson`;
  const lesson = mayShow(audience, run.audience)
    ? `${teacher}: ${definition.title}`
    : "a lesson that was given in private.";
  const opening = outcome === "broken" ? "This answer does not follow" : "I could not check this answer against";
  return `${holdsWrites ? "I have held back the write, so nothing was changed. " : ""}${opening} ${lesson}`;
}

/** A line for each rule that the run did not keep. A private rule shows its sentence only to its own audience. */
export async function ruleWarnings(store: Tables, run: Run): Promise<Block[]> {
  const unkept = (run.rules ?? []).filter(({ outcome }) => outcome !== "held");
  if (unkept.length === 0) return [];
  const checks = await store.checks.getMany(unkept.map(({ checkId }) => checkId));
  const warnings = unkept.flatMap((outcome) => {
    const check = checks.get(outcome.checkId);
    // A rule that is only watching, or has been withdrawn since, speaks only if it held a write back.
    const speaks = check?.state === "active" || outcome.holdsWrites;
    return check && isRule(check) && speaks ? [warningFor(check, outcome, run)] : [];
  });
  return [...new Set(warnings)].map(strongBlock);
}

const Counts = z.record(z.string(), z.object({ applied: z.int(), held: z.int() }));
export type RuleCounts = z.infer<typeof Counts>;

const countsKey = (methodId: string): string => `rule-counts:${methodId}`;

/** How often each of a method's rules applied to a live answer, and held, by check id. */
export async function ruleCounts(store: Tables, methodId: string): Promise<RuleCounts> {
  return Counts.parse((await store.marks.get(countsKey(methodId))) ?? {});
}

/** Call it in the transaction that first stores the run, so that each run counts once. */
export async function countRules(tables: Tables, { method, rules }: Run): Promise<void> {
  if (!method || !rules) return;
  const counts = await ruleCounts(tables, method.id);
  for (const { checkId, outcome } of rules) {
    const { applied, held } = counts[checkId] ?? { applied: 0, held: 0 };
    counts[checkId] = { applied: applied + 1, held: held + Number(outcome === "held") };
  }
  await tables.marks.put(countsKey(method.id), counts);
}
