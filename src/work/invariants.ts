import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { canonical, type JsonObject } from "../base/json.ts";
import type { Invariant, RunStatus } from "../method/checks.ts";
import { sectionsOf } from "../method/lay-out.ts";
import type { Recipe } from "../method/recipe.ts";
import { formatAmount, Report, sumOf, sumsByKey } from "../method/report.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { locateCitations } from "./citations.ts";
import { callsIn, type Evidence, unmetExpectations } from "./expectations.ts";
import { type Execution, execute, type Job } from "./runner.ts";

export interface Finding {
  name: string;
  title: string;
  problems: string[];
}

/** An execution held against the invariants. */
export interface Judged extends Execution {
  status: RunStatus;
  evidence: Evidence;
  /** One for each invariant, broken or not. Empty when there is no report. */
  findings: Finding[];
}

/** The host's own invariant, which every method has. */
export const SOUND_REPORT = {
  name: "sound-report",
  title: "The parts add up, and every cited field is in the records",
};

function soundnessProblems(report: Report, { calls, writes }: Evidence, recipe: Pick<Recipe, "figures">): string[] {
  const { figures, total, unexplained } = report;
  const locate = locateCitations(calls);
  const parts = sumOf(sumsByKey(report)) + unexplained;
  const cites = new Set([...figures, ...(total ? [total] : [])].flatMap((figure) => figure.cites));
  const problems = [
    ...figures
      .filter(({ key }) => !Object.hasOwn(recipe.figures, key))
      .map(({ key }) => `the method declares no figure "${key}"`),
    ...[...cites]
      .filter((cite) => locate(cite).length === 0)
      .map((cite) => `${cite} is cited, but is no number in the records`),
  ];
  if (total && parts !== total.amount) {
    problems.push(
      `the parts come to ${formatAmount(parts, total.currency)}, but the total is ${formatAmount(total.amount, total.currency)}`,
    );
  }
  if (total && figures.some(({ currency }) => currency !== total.currency))
    problems.push("the parts are not all in the total's currency");
  if (!total && unexplained !== 0) problems.push("there is a remainder but no total, so it would not be shown");
  if (
    writes.some(
      ({ args }) => "report" in args && canonical(Report.safeParse(args.report).data ?? null) !== canonical(report),
    )
  ) {
    problems.push("a note would say something other than the answer");
  }
  return problems;
}

export async function evaluateInvariant(invariant: Invariant, evidence: Evidence, sandbox: Sandbox): Promise<Finding> {
  const { name, title, expect, script, scripts } = invariant;
  const problems = unmetExpectations(expect, evidence);
  if (script) {
    try {
      const result = await sandbox.run({
        files: scripts,
        entry: script,
        input: evidence as JsonObject,
        now: evidence.task.now,
      });
      problems.push(...z.array(z.string()).parse(result));
    } catch (error) {
      // A check that cannot run has confirmed nothing.
      problems.push(
        `the check could not run: ${error instanceof z.ZodError ? "it must return a list of texts" : messageOf(error)}`,
      );
    }
  }
  return { name, title, problems };
}

export async function executeAndJudge(job: Job, invariants: Invariant[]): Promise<Judged> {
  const execution = await execute(job);
  const { ending, trace } = execution;
  const { report = null, writes = [] } = ending.kind === "reported" ? ending : {};
  const evidence: Evidence = {
    inputs: job.inputs,
    task: job.task,
    report,
    calls: callsIn(trace),
    writes,
    sections: sectionsOf(job.recipe),
  };
  if (!report) return { ...execution, evidence, findings: [], status: ending.kind === "asked" ? "asked" : "failed" };
  const findings = [
    { ...SOUND_REPORT, problems: soundnessProblems(report, evidence, job.recipe) },
    ...(await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, evidence, job.sandbox)))),
  ];
  return {
    ...execution,
    evidence,
    findings,
    status: findings.some(({ problems }) => problems.length > 0) ? "unconfirmed" : "answered",
  };
}

/** Why a run gave no answer, or no confirmed one. */
export function problemsOf({ ending, findings }: Judged): string[] {
  if (ending.kind === "failed") return [ending.error.message];
  if (ending.kind === "stopped") return [ending.reason];
  return findings.flatMap(({ title, problems }) => problems.map((problem) => `${title}: ${problem}`));
}
