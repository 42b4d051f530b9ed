import { messageOf } from "../base/errors.ts";
import { canonical, type JsonObject } from "../base/json.ts";
import type { Expectations, Read, TaskFacts } from "../method/checks.ts";
import { type FindingValues, formatFinding } from "../method/findings.ts";
import { evaluate, isTruthy } from "../method/mapping.ts";
import { currencyOf, formatAmount, type Report, sumsByKey } from "../method/report.ts";
import type { TraceEntry, Write } from "../store/run-records.ts";

/** What a check can see. Step results are not part of it, since a check outlives any one version's steps. */
export type Evidence = {
  inputs: JsonObject;
  task: TaskFacts;
  report: Report | null;
  calls: Read[];
  writes: Write[];
  /** The report's sections, in the order in which they are shown. */
  sections: string[];
};

export function callsIn(trace: TraceEntry[]): Read[] {
  return trace
    .filter(({ kind, error }) => (kind === "tool" || kind === "model") && error === undefined)
    .map(({ name, args, result }) => ({ tool: name, args, result }));
}

function amountProblems(expect: Expectations, report: Report | null): string[] {
  if (!report) return [];
  const sums = sumsByKey(report);
  const keys = Object.keys({ ...expect.figures, ...(expect.noOtherFigures && sums) });
  const pairs = [
    ...keys.map((key) => [key, expect.figures?.[key] ?? 0, sums[key] ?? 0] as const),
    ["total", expect.total, report.total?.amount] as const,
    ["unexplained", expect.unexplained, report.unexplained] as const,
  ];
  const show = (amount: number | undefined): string =>
    amount === undefined ? "none" : formatAmount(amount, currencyOf(report));
  return pairs
    .filter(([, wanted, got]) => wanted !== undefined && wanted !== got)
    .map(([name, wanted, got]) => `${name}: expected ${show(wanted)}, got ${show(got)}`);
}

function findingProblems(wanted: FindingValues, report: Report | null): string[] {
  if (!report) return [];
  return Object.entries(wanted).flatMap(([key, value]) => {
    const { value: got = null, currency = currencyOf(report) } = report.findings?.find((one) => one.key === key) ?? {};
    return got === value
      ? []
      : [`${key}: expected ${formatFinding(value, currency)}, got ${formatFinding(got, currency)}`];
  });
}

function callProblems(
  { required = [], forbidden = [], inOrder = [], atMost }: NonNullable<Expectations["calls"]>,
  calls: Read[],
): string[] {
  const made = calls.map(({ tool }) => tool);
  const firsts = inOrder.map((tool) => made.indexOf(tool));
  const isOrdered = firsts.every((at, index) => at > (firsts[index - 1] ?? -1));
  return [
    ...required.filter((tool) => !made.includes(tool)).map((tool) => `expected a call to ${tool}`),
    ...forbidden.filter((tool) => made.includes(tool)).map((tool) => `expected no call to ${tool}`),
    ...(isOrdered ? [] : [`expected ${inOrder.join(" before ")}, got ${made.join(", ") || "no calls"}`]),
    ...(atMost !== undefined && made.length > atMost ? [`expected at most ${atMost} calls, got ${made.length}`] : []),
  ];
}

/** A write without what it says: the arguments that name where it goes. */
export function targetOf({ tool, args: { report: _report, ...args } }: Omit<Write, "step">): Omit<Write, "step"> {
  return { tool, args };
}

function writeProblems(wanted: NonNullable<Expectations["writes"]>, writes: Write[]): string[] {
  const isMet =
    wanted.length === writes.length &&
    wanted.every(({ tool, args }, index) => {
      const write = writes[index];
      return (
        write?.tool === tool &&
        Object.entries(args).every(([name, value]) => canonical(value) === canonical(write.args[name] ?? null))
      );
    });
  return isMet ? [] : [`writes: expected ${JSON.stringify(wanted)}, got ${JSON.stringify(writes.map(targetOf))}`];
}

function assertionProblems({ that, otherwise }: { that: string; otherwise: string }, evidence: Evidence): string[] {
  try {
    return isTruthy(evaluate(that, evidence as JsonObject)) ? [] : [otherwise];
  } catch (error) {
    return [`${otherwise} (${messageOf(error)})`];
  }
}

/** Each unmet expectation, with the expected and the actual value. The status is the caller's to judge. */
export function unmetExpectations(expect: Expectations, evidence: Evidence): string[] {
  return [
    ...amountProblems(expect, evidence.report),
    ...findingProblems(expect.findings ?? {}, evidence.report),
    ...(expect.calls ? callProblems(expect.calls, evidence.calls) : []),
    ...(expect.writes ? writeProblems(expect.writes, evidence.writes) : []),
    ...(expect.assert ?? []).flatMap((assertion) => assertionProblems(assertion, evidence)),
  ];
}
