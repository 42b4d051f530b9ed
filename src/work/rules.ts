// Evaluating rules on one answer, for live runs and replays alike.
import { z } from "zod";
import type { JsonObject } from "../base/json.ts";
import type { Read, Rule, TaskFacts } from "../method/checks.ts";
import { findingsByKey, type FindingValues } from "../method/findings.ts";
import type { Shown } from "../method/parts.ts";
import type { Report } from "../method/report.ts";
import { type Called, callEach } from "../sandbox/call-each.ts";
import type { Sandbox } from "../sandbox/types.ts";
import type { RuleOutcome } from "../store/run-records.ts";
import type { Evidence } from "./expectations.ts";

/** What a rule's scripts get. */
export type RuleInput = {
  inputs: JsonObject;
  task: TaskFacts;
  calls: Read[];
  answer: Shown;
  /** The answer's figures as numbers, and its findings by key, hidden ones too. Null when the run gave no report. */
  amounts: (Pick<Report, "total" | "figures" | "unexplained"> & { findings: FindingValues }) | null;
};

export interface RuleResult {
  applies: boolean;
  /** Given even where the rule does not apply, since it binds a candidate wherever it applied to the parent. */
  outcome: RuleOutcome["outcome"];
  problems: string[];
}

const Holds = z.union([z.boolean(), z.array(z.string())]);

export function ruleInputOf({ inputs, task, calls, report }: Evidence, answer: Shown): RuleInput {
  const bare = <T extends { arithmetic?: unknown }>({ arithmetic: _shownInAnswer, ...amount }: T) => amount;
  const amounts = report && {
    total: report.total && bare(report.total),
    figures: report.figures.map(bare),
    unexplained: report.unexplained,
    findings: findingsByKey(report),
  };
  return { inputs, task, calls, answer, amounts };
}

function scriptError(script: string, cause: string): Omit<RuleResult, "applies"> {
  return { outcome: "error", problems: [`the script "${script}" failed: ${cause}`] };
}

function outcomeOf(holds: Called): Omit<RuleResult, "applies"> {
  if ("error" in holds) return scriptError("holds", holds.error);
  const { data } = Holds.safeParse(holds.value);
  if (data === undefined) return scriptError("holds", "it must return true, false or a list of texts");
  if (data === false) return { outcome: "broken", problems: ["the answer does not follow it"] };
  return data === true || data.length === 0 ? { outcome: "held", problems: [] } : { outcome: "broken", problems: data };
}

/** A rule that cannot say whether it applies is taken to apply, so that its failure is seen. */
function resultOf(applies: Called, holds: Called): RuleResult {
  if ("error" in applies) return { applies: true, ...scriptError("applies", applies.error) };
  if (typeof applies.value !== "boolean")
    return { applies: true, ...scriptError("applies", "it must return true or false") };
  return { applies: applies.value, ...outcomeOf(holds) };
}

/** One result for each rule, in order, from one call to the sandbox. */
export async function evaluateRules(sandbox: Sandbox, rules: Rule[], input: RuleInput): Promise<RuleResult[]> {
  const sources = rules.flatMap(({ applies, holds }) => [applies, holds]);
  const called = await callEach(sandbox, sources, input, input.task.now);
  const evaluated = rules.map((rule, index) => {
    const [applies = { value: null }, holds = { value: null }] = called.slice(index * 2);
    const result = resultOf(applies, holds);
    // A lesson on wording says nothing about a run that asked a question or stopped.
    const isConcerned = input.amounts !== null || rule.parts.includes("status");
    return { rule, result: { ...result, applies: result.applies && isConcerned } };
  });
  const applying = new Set(
    evaluated.filter(({ result }) => result.applies && result.outcome !== "error").map(({ rule }) => rule.name),
  );
  return evaluated.map(({ rule, result }) => ({
    ...result,
    applies: result.applies && !rule.unless.some((name) => applying.has(name)),
  }));
}
