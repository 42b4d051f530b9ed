// A correction can bring a new figure key. Checks that were written without it may then fail a revision that is right.
import { expectationsIn } from "../library/suite.ts";
import { sumsByKey } from "../method/report.ts";
import { evaluateCase, type Replayed } from "./replay.ts";
import type { Subject, Trial } from "./trial.ts";

/** Whether the candidate has only moved money under a key that the correction brought. */
function movesToNewKey({ parent, suite }: Trial, targetCheckId: string | null): (subject: Subject) => boolean {
  const target = suite.find(({ check }) => check.id === targetCheckId)?.check;
  const expected = Object.keys((target && expectationsIn(target).figures) ?? {});
  const newKeys = expected.filter((key) => parent && !Object.hasOwn(parent.figures, key));
  return ({ before, after }) => {
    const [was, now] = [before?.evidence.report, after.evidence.report];
    if (!was || !now || newKeys.length === 0) return false;
    const isSameWhole = was.total?.amount === now.total?.amount && was.unexplained === now.unexplained;
    return isSameWhole && newKeys.some((key) => Object.hasOwn(sumsByKey(now), key));
  };
}

/** The invariants that the candidate breaks only where it uses the new key. */
export function invariantsAgainstNewKey(trial: Trial, targetCheckId: string | null): string[] {
  const isMoved = movesToNewKey(trial, targetCheckId);
  const invariants = trial.suite.filter(({ check }) => check.definition.kind === "invariant");
  return invariants.flatMap(({ check }, index) => {
    // The host's own result comes first.
    const breaks = (replayed: Replayed | undefined): boolean =>
      (replayed?.results[index + 1]?.problems.length ?? 0) > 0;
    const broken = trial.subjects.filter(({ before, after }) => breaks(after) && !breaks(before));
    return broken.length > 0 && broken.every(isMoved) ? [check.id] : [];
  });
}

/** The earlier cases that the candidate fails where it uses the new key. */
export function casesAgainstNewKey(trial: Trial, targetCheckId: string | null): string[] {
  return trial.subjects.filter(movesToNewKey(trial, targetCheckId)).flatMap(({ cases, after }) => {
    const failed = cases.filter(({ expect }) => evaluateCase(expect, after).outcome === "fail");
    return failed.map(({ label }) => label.checkId).filter((id) => id !== targetCheckId);
  });
}
