import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { canonical, type JsonObject, thoseThatHold } from "../base/json.ts";
import type { Invariant } from "../method/checks.ts";
import { typeProblem } from "../method/findings.ts";
import type { RunStatus } from "../method/parts.ts";
import { sectionsOf } from "../method/render.ts";
import { amountsOf, formatAmount, Report, sumOf, sumsByKey } from "../method/report.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { locateCitations, locateFields } from "./citations.ts";
import { callsIn, type Evidence, unmetExpectations } from "./expectations.ts";
import { type Execution, execute, type Job } from "./runner.ts";

export interface InvariantResult {
  name: string;
  title: string;
  problems: string[];
}

/** An execution, with what the invariants say of it. */
export interface Judged extends Execution {
  status: RunStatus;
  evidence: Evidence;
  /** One for each invariant, broken or not. Empty when there is no report. */
  results: InvariantResult[];
}

/** The host's own invariant, which every method has. */
export const SOUND_REPORT = {
  name: "sound-report",
  title: "The parts add up, and every cited field is in the records",
};

function findingProblems({ findings = [] }: Report, { calls }: Evidence, { recipe, tools }: Job): string[] {
  if (findings.length === 0) return [];
  const locate = locateFields(calls, tools);
  const declared = new Map(Object.entries(recipe.findings ?? {}));
  return findings.flatMap(({ key, value, currency, cites }, index) => {
    const declaration = declared.get(key);
    if (!declaration) return [`the method declares no finding "${key}"`];
    const wanted = typeProblem(declaration, value);
    return thoseThatHold([
      [wanted, `the finding "${key}" must be ${wanted}`],
      [currency && declaration.type !== "amount", `the finding "${key}" is no amount, so it has no currency`],
      [findings.findIndex((other) => other.key === key) < index, `the finding "${key}" is given twice`],
      [cites.length === 0, `the finding "${key}" cites no field`],
      ...cites.map((cite): [boolean, string] => [
        locate(cite).length === 0,
        `${cite} is cited, but is not in the records`,
      ]),
    ]);
  });
}

function soundnessProblems(report: Report, evidence: Evidence, job: Job): string[] {
  const { figures, total, unexplained } = report;
  const { calls, writes, sections } = evidence;
  const locate = locateCitations(calls, job.tools);
  const parts = sumOf(sumsByKey(report)) + unexplained;
  const cites = new Set(amountsOf(report).flatMap((figure) => figure.cites));
  const problems = [
    ...figures
      .filter(({ key }) => !Object.hasOwn(job.recipe.figures, key))
      .map(({ key }) => `the method declares no figure "${key}"`),
    ...[...cites]
      .filter((cite) => locate(cite).length === 0)
      .map((cite) => `${cite} is cited, but is no number in the records`),
    ...findingProblems(report, evidence, job),
  ];
  if (total && parts !== total.amount) {
    problems.push(
      `the parts come to ${formatAmount(parts, total.currency)}, but the total is ${formatAmount(total.amount, total.currency)}`,
    );
  }
  if (total && figures.some(({ currency }) => currency !== total.currency))
    problems.push("the parts are not all in the total's currency");
  if (!total && unexplained !== 0) problems.push("there is a remainder but no total, so it would not be shown");
  if (unexplained !== 0 && !sections.includes("figures"))
    problems.push("there is a remainder but the figures are hidden, so it would not be shown");
  const notes = writes.flatMap(({ args }) => ("report" in args ? [Report.safeParse(args.report).data ?? null] : []));
  if (notes.some((note) => canonical(note) !== canonical(report)))
    problems.push("a note would say something other than the answer");
  return problems;
}

export async function evaluateInvariant(
  invariant: Invariant,
  evidence: Evidence,
  sandbox: Sandbox,
): Promise<InvariantResult> {
  const { name, title, expect, script, scripts } = invariant;
  const problems = unmetExpectations(expect, evidence);
  if (script) {
    try {
      const input = evidence as JsonObject;
      const result = await sandbox.run({ files: scripts, entry: script, input, now: evidence.task.now });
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
  const { inputs, task, recipe } = job;
  const evidence: Evidence = { inputs, task, report, calls: callsIn(trace), writes, sections: sectionsOf(recipe) };
  if (!report) return { ...execution, evidence, results: [], status: ending.kind === "asked" ? "asked" : "failed" };
  const results = [
    { ...SOUND_REPORT, problems: soundnessProblems(report, evidence, job) },
    ...(await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, evidence, job.sandbox)))),
  ];
  const isBroken = results.some(({ problems }) => problems.length > 0);
  return { ...execution, evidence, results, status: isBroken ? "unconfirmed" : "answered" };
}

/** Why a run gave no answer, or no confirmed one. */
export function problemsOf({ ending, results }: Judged): string[] {
  if (ending.kind === "failed") return [ending.error.message];
  if (ending.kind === "stopped") return [ending.reason];
  return results.flatMap(({ title, problems }) => (problems.length > 0 ? [`${title}: ${problems.join("; ")}`] : []));
}
