// Teaches a newer shipped method the lessons that did not merge with it, one check at a time.
import { isWorthRetrying } from "../base/errors.ts";
import { causeOf } from "../base/log.ts";
import { judge } from "../check/gate.ts";
import { evaluateCase, lateFetchFor, replay, type Replayed, whyEnded } from "../check/replay.ts";
import { inputFor } from "../check/rule-rows.ts";
import type { Brief } from "../improve/revise.ts";
import { findShortcuts } from "../improve/shortcut.ts";
import { profileAfter } from "../library/promotion.ts";
import { entryFor, expectationsIn, fixtureIdOf, isRule, lessonBehind } from "../library/suite.ts";
import type { Invariant } from "../method/checks.ts";
import type { Profile } from "../method/profile.ts";
import type { Recipe } from "../method/recipe.ts";
import { fixturesOfMethod } from "../observe/stored-masks.ts";
import type { Candidate, Observation, StoredCheck } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import { evaluateRules } from "../work/rules.ts";
import type { Workplace } from "../work/workplace.ts";
import { reviseUntilPassed, type Trying } from "./attempts.ts";
import { willPass } from "./delay.ts";
import { showLessons } from "./rules.ts";

const RECENT_RUNS = 20;

/** The release as it stands, with the lessons that it has been taught so far. */
interface Draft {
  candidate: Candidate;
  profile: Profile;
  invariants: Invariant[];
  /** The records of the release's own cases, which are not stored until it is promoted. */
  fixtures: StoredFixture[];
}

interface Failure {
  stored: StoredFixture;
  replayed: Replayed;
  problems: string[];
}

async function draftOf({ store, clock }: Workplace, candidate: Candidate): Promise<Draft> {
  const { methodId } = candidate;
  const known = await store.checks.list({ method_id: methodId });
  const setAside = new Set(known.filter(({ state }) => state !== "active").map(({ id }) => id));
  const shipped = (candidate.checks ?? [])
    .map((check) => ({ offered: check, ...entryFor(methodId, check, clock().toISOString()) }))
    .filter(({ check }) => !setAside.has(check.id));
  const checks = shipped.map(({ offered }) => offered);
  return {
    candidate: { ...candidate, checks },
    profile: profileAfter(candidate, (await store.methods.require(methodId)).profile),
    invariants: checks.filter((check) => check.kind === "invariant"),
    fixtures: shipped.flatMap(({ fixture }) => fixture ?? []),
  };
}

async function problemsWith(
  { sandbox }: Workplace,
  check: StoredCheck,
  replayed: Replayed,
  { candidate, profile }: Draft,
  exceptions: StoredCheck[],
): Promise<string[]> {
  if (!isRule(check)) return evaluateCase(expectationsIn(check), replayed).problems;
  const rules = [check, ...exceptions.filter(isRule)].map(({ definition }) => definition);
  const [result] = await evaluateRules(sandbox, rules, inputFor(replayed, candidate.recipe, profile.customerDraft));
  return result?.applies && result.outcome === "broken" ? result.problems : [];
}

/** The first answer of the draft that fails the check: on its own records, or for a rule on any that its teacher may see. */
async function findFailure(knack: Workplace, draft: Draft, check: StoredCheck): Promise<Failure | undefined> {
  const { store } = knack;
  const { methodId, audience } = check;
  const runs = isRule(check)
    ? await store.runs.list({ method_id: methodId }, { limit: RECENT_RUNS, newestFirst: true })
    : [];
  const ids = [fixtureIdOf(check) ?? "", ...runs.filter((run) => run.audience === audience).map(({ id }) => id)];
  const own = await store.fixtures.getMany(ids);
  const exceptions = (await store.checks.list({ method_id: methodId, kind: "rule" })).filter(
    ({ state, definition }) => state === "active" && isRule(check) && check.definition.unless.includes(definition.name),
  );
  const context = { ...knack, invariants: draft.invariants };
  for (const stored of [...ids.flatMap((id) => own.get(id) ?? []), ...(isRule(check) ? draft.fixtures : [])]) {
    const fetchLate = lateFetchFor(knack, stored, draft.profile.scope.tools);
    const replayed = await replay(context, draft.candidate.recipe, stored.fixture, fetchLate);
    const problems = await problemsWith(knack, check, replayed, draft, exceptions);
    if (problems.length > 0 && replayed.unavailable.length === 0) return { stored, replayed, problems };
  }
  return undefined;
}

/** A confirmed answer, and a check from an edited folder, were never an observation. */
async function observationFor({ store }: Workplace, check: StoredCheck, runId: string): Promise<Observation> {
  const { id, methodId, definition, audience, createdAt } = check;
  const lesson = await lessonBehind(store, check);
  if (lesson) return lesson;
  return {
    id,
    methodId,
    runId,
    kind: isRule(check) ? "rule" : "confirmation",
    text: definition.title,
    by: null,
    expect: expectationsIn(check),
    checkId: id,
    state: "learning",
    agreedBy: null,
    verdictId: null,
    place: { surface: "terminal", channel: "", thread: null },
    audience,
    createdAt,
  };
}

/** A revision is held to the draft as any lesson's is to its parent, so it may change only what its check is about. */
async function learnAgain(knack: Workplace, draft: Draft, check: StoredCheck): Promise<Recipe | undefined> {
  const { candidate, profile, invariants } = draft;
  const failure = await findFailure(knack, draft, check);
  if (!failure) return undefined;
  const { stored, replayed, problems } = failure;
  const observation = await observationFor(knack, check, stored.id);
  let learned: Recipe | undefined;
  const tryOut: Trying = async (recipe) => {
    const kind = isRule(check) ? "rework" : check.origin === "shortcut" ? "shortcut" : "fix";
    const links = { targetCheckId: check.id, fixtureId: stored.id, audience: check.audience };
    const options = { mayRevise: true, onto: candidate.recipe };
    const verdict = await judge(knack, { ...candidate, ...links, kind, recipe }, null, options);
    if (verdict.state === "rejected") return { state: "rejected", reasons: verdict.reasons, rows: verdict.rows };
    learned = recipe;
    return verdict;
  };

  if (check.origin === "shortcut") {
    for (const recipe of findShortcuts(candidate.recipe, replayed.trace, knack.tools).flatMap(({ recipes }) => recipes))
      if (!learned) await tryOut(recipe, "");
    return learned;
  }
  const brief: Brief = {
    edition: { method: { profile }, version: { recipe: candidate.recipe } },
    observation,
    fixture: { ...stored.fixture, reads: replayed.evidence.calls },
    report: replayed.evidence.report,
    problems: [...new Set([...problems, ...whyEnded(replayed)])],
    invariants,
    otherFixtures: [
      ...(await fixturesOfMethod(knack.store, check.methodId)),
      ...draft.fixtures.map(({ fixture }) => fixture),
    ],
    lessons: await showLessons(knack.store, observation),
  };
  await reviseUntilPassed(knack, brief, tryOut);
  return learned;
}

/** The candidate's recipe, with as many of these checks learned as could be. An outage is thrown. */
export async function relearn(knack: Workplace, candidate: Candidate, checks: StoredCheck[]): Promise<Recipe> {
  let { recipe } = candidate;
  for (const check of checks) {
    const draft = await draftOf(knack, { ...candidate, recipe });
    const learned = await learnAgain(knack, draft, check).catch((error: unknown) => {
      if (willPass(error) || isWorthRetrying(error)) throw error;
      knack.log.warn({ checkId: check.id, cause: causeOf(error) }, "a lesson could not be learned again");
    });
    recipe = learned ?? recipe;
  }
  return recipe;
}
