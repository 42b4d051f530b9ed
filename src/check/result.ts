import type { Edition } from "../library/methods.ts";
import { expectationsIn, fixtureIdOf } from "../library/suite.ts";
import { type Expectations, MODEL_CALL } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Outcome, StoredCheck } from "../store/library-records.ts";
import { unmetExpectations } from "../work/expectations.ts";
import { problemsOf } from "../work/invariants.ts";
import type { Workplace } from "../work/workplace.ts";
import { type Replayed, replayEdition } from "./replay.ts";

/** One version against one check. */
export interface Result {
  outcome: Outcome;
  problems: string[];
}

export const SKIPPED: Result = { outcome: "skipped", problems: [] };

export function resultOf(problems: string[], replayed?: Pick<Replayed, "unavailable">): Result {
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

/** Whether a version, or another recipe in its place, passes a stored case. An invariant is no case, and passes. */
export async function passesCase(
  knack: Workplace,
  edition: Edition,
  check: StoredCheck,
  recipe?: Recipe,
): Promise<boolean> {
  const stored = await knack.store.fixtures.get(fixtureIdOf(check) ?? "");
  return (
    !stored ||
    evaluateCase(expectationsIn(check), await replayEdition(knack, edition, stored, recipe)).outcome === "pass"
  );
}
