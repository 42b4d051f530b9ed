// The rows that need no altered records: loading, ending, cases, invariants, and a shortcut's parity with its parent.
import { messageOf } from "../base/errors.ts";
import { canonical, thoseThatHold } from "../base/json.ts";
import { type SuiteEntry, toCheck } from "../library/suite.ts";
import { bindsValues } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import { findingLines } from "../method/render.ts";
import { haveSameFigures, sumsByKey } from "../method/report.ts";
import { scriptProblems } from "../sandbox/loading.ts";
import type { Sandbox } from "../sandbox/types.ts";
import type { Candidate, ChangedAnswer, Row } from "../store/library-records.ts";
import { SOUND_REPORT } from "../work/invariants.ts";
import { shownOf } from "../work/shown.ts";
import { type Replayed, evaluateCase, type Result, resultOf, SKIPPED, whyEnded } from "./replay.ts";
import { teamLabel, toRow, type Trial } from "./trial.ts";

/** A script that no case reaches would otherwise fail for the first time in front of a teammate. No row if all load. */
export async function loadingRows(
  sandbox: Sandbox,
  { recipe, audience }: Candidate,
  parent: Recipe | undefined,
  incoming: SuiteEntry[],
): Promise<Row[]> {
  const checks = incoming.flatMap((entry) => toCheck(entry) ?? []);
  const problems = await scriptProblems(sandbox, { recipe, checks }, parent);
  // A script's error can quote its text, which may have been written from private records.
  const label = { checkId: "scripts-load", title: "Every script loads", isHidden: false, audience };
  return problems.length > 0 ? [toRow(label, "loading", SKIPPED, resultOf(problems))] : [];
}

/** Once a script has overrun, the rest of the trial was not run, and its rows say nothing. No row if all ended. */
export function endingRows({ context }: Trial): Row[] {
  const signal = context.batch?.signal;
  if (!signal?.aborted) return [];
  return [
    toRow(teamLabel("scripts-end", "Every script ends"), "ending", SKIPPED, resultOf([messageOf(signal.reason)])),
  ];
}

export function caseRows({ subjects }: Trial): Row[] {
  return subjects.flatMap(({ cases, before, after }) =>
    cases.map(({ label, expect }) =>
      toRow(label, "case", before ? evaluateCase(expect, before) : SKIPPED, evaluateCase(expect, after)),
    ),
  );
}

/** `index` is the invariant's place among the results, where the host's own comes first. */
function evaluateInvariantAt(index: number, replayed: Replayed | undefined): Result {
  const finding = replayed?.results[index];
  if (replayed && finding) return resultOf(finding.problems, replayed);
  return index === 0 && replayed?.ending.kind === "failed" ? resultOf(whyEnded(replayed), replayed) : SKIPPED;
}

/** One row for all the records on which an invariant holds, and one more for each on which either version breaks it. */
export function invariantRows({ suite, subjects, parent }: Trial): Row[] {
  const declared = suite.flatMap(({ check: { id, definition } }) =>
    definition.kind === "invariant" ? [{ id, title: definition.title }] : [],
  );
  return [{ id: SOUND_REPORT.name, title: SOUND_REPORT.title }, ...declared].flatMap(({ id, title }, index) => {
    // A case may expect an invariant to break, and then its own row speaks.
    const rows = subjects
      .filter(({ cases }) => !cases.some(({ expect }) => expect.status === "unconfirmed"))
      .map(({ label, before, after, cases }) => {
        const result = evaluateInvariantAt(index, after);
        const isExcused = result.outcome === "inconclusive" && cases.length === 0;
        const rowLabel = { ...label, checkId: id, title: `${title}, on: ${label.title}` };
        return toRow(rowLabel, "invariant", evaluateInvariantAt(index, before), isExcused ? SKIPPED : result);
      });
    const isQuiet = (row: Row): boolean =>
      [row.before, row.after].every((outcome) => outcome === "pass" || outcome === "skipped");
    const holds = rows.some((row) => isQuiet(row) && row.after === "pass");
    const summary = toRow(teamLabel(id, title), "invariant", parent ? resultOf([]) : SKIPPED, resultOf([]));
    return [...(holds ? [summary] : []), ...rows.filter((row) => !isQuiet(row))];
  });
}

/** A shortcut gives its parent's answers, right or wrong, with fewer calls where the waste was seen. */
export function parityRows({ subjects, parent, recipe, drafts }: Trial): Row[] {
  const answerOf = (replayed: Replayed, version: Recipe): string =>
    canonical([
      shownOf(replayed, version, { customerDraft: drafts }),
      replayed.evidence.report,
      replayed.evidence.writes,
    ]);
  return subjects.flatMap(({ label, isObserved, before, after }) => {
    // A crash is no answer to reproduce.
    if (!parent || !before || before.ending.kind === "failed") return [];
    const [calls, callsBefore] = [after.evidence.calls.length, before.evidence.calls.length];
    const problems = thoseThatHold([
      [answerOf(before, parent) !== answerOf(after, recipe), "its report or writes differ from its parent's"],
      [isObserved && calls >= callsBefore, `it makes ${calls} calls, and its parent ${callsBefore}`],
    ]);
    return [toRow(label, "parity", resultOf([]), resultOf(problems, after))];
  });
}

export function changedAnswers({ subjects, recipe }: Trial): ChangedAnswer[] {
  return subjects.flatMap(({ stored: { runId, fixture }, before, after }) => {
    const [was, now] = [before?.evidence.report, after.evidence.report];
    if (!runId || !was || (now ? haveSameFigures(was, now) : after.unavailable.length > 0)) return [];
    const findings = { before: findingLines(was, recipe), after: now ? findingLines(now, recipe) : [] };
    const sums = { before: sumsByKey(was), after: now && sumsByKey(now) };
    return [{ runId, audience: fixture.audience, ...sums, ...((was.findings ?? now?.findings) && { findings }) }];
  });
}

/** How many different records the version's figures have been checked against. */
export function supportingCases({ subjects }: Trial): number {
  return subjects.filter(({ cases, after }) =>
    cases.some(({ expect }) => bindsValues(expect) && evaluateCase(expect, after).outcome === "pass"),
  ).length;
}
