import { type Expectations, MODEL_CALL } from "../method/checks.ts";
import type { Outcome } from "../store/library-records.ts";
import { unmetExpectations } from "../work/expectations.ts";
import { problemsOf } from "../work/invariants.ts";
import type { Replayed } from "./replay.ts";

/** One version against one check. */
export interface Result {
  outcome: Outcome;
  problems: string[];
}

export const SKIPPED: Result = { outcome: "skipped", problems: [] };

export function resultOf(problems: string[], replayed?: Replayed): Result {
  const unavailable = replayed?.unavailable ?? [];
  const missing = [...new Set(unavailable)].map((tool) =>
    tool === MODEL_CALL ? "a changed prompt could not be run with a model" : `the records lack a read of ${tool}`,
  );
  // A prompt that was never run has shown nothing, even if the figures came out right.
  const isInDoubt = unavailable.includes(MODEL_CALL) || (problems.length > 0 && missing.length > 0);
  if (isInDoubt) return { outcome: "inconclusive", problems: [...missing, ...problems] };
  return { outcome: problems.length > 0 ? "fail" : "pass", problems };
}

export function whyEnded(replayed: Replayed): string[] {
  return replayed.ending.kind === "asked" ? [`it asked: ${replayed.ending.question.text}`] : problemsOf(replayed);
}

export function evaluateCase(expect: Expectations, replayed: Replayed): Result {
  const { status = "answered" } = expect;
  const ending =
    replayed.status === status ? [] : [`expected ${status}, got ${replayed.status}`, ...whyEnded(replayed)];
  // A method that stops with its reason has failed on purpose. One that crashes has not.
  const crash = status === "failed" && replayed.ending.kind === "failed" ? whyEnded(replayed) : [];
  return resultOf([...unmetExpectations(expect, replayed.evidence), ...ending, ...crash], replayed);
}
