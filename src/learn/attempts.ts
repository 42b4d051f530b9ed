// From one observation to the gate's verdict, by whichever proposer fits it.
import { idFor } from "../base/json.ts";
import { plural } from "../base/text.ts";
import { checksInTheWay } from "../check/conflicts.ts";
import { type GateOptions, submit } from "../check/gate.ts";
import { type Replayed, replayEdition, evaluateCase, passesCase, whyEnded } from "../check/replay.ts";
import { type Brief, type Rejection, startProposer } from "../improve/revise.ts";
import { callsCheck, findShortcuts } from "../improve/shortcut.ts";
import { changeLibrary, type Details, proposeCheck } from "../library/change.ts";
import { type Edition, loadEdition } from "../library/methods.ts";
import { binds, isGuidance } from "../library/states.ts";
import { activeInvariants, type StoredRule } from "../library/suite.ts";
import type { Recipe } from "../method/recipe.ts";
import { ruleOn } from "../observe/accept-rule.ts";
import { caseFrom, isMethodRun } from "../observe/record.ts";
import { fixturesOfMethod } from "../observe/stored-masks.ts";
import type { Candidate, Observation, Verdict } from "../store/library-records.ts";
import { keyInWords, quoteRecords } from "../work/quote-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { answerBreaking, ruleBehind, showLessons } from "./rules.ts";

const MOST_TRIES = 3;

/** `decided` means that a verdict has moved the lesson on. Anything else is the event that is to move it. */
export type Result = { kind: "decided" } | ({ kind: "met" | "contradicted" | "gave-up" } & Details);

export const gaveUp = (why: string): Result => ({ kind: "gave-up", why: [why] });

async function replayObserved(
  knack: Workplace,
  { runId }: Observation,
  edition: Edition,
  recipe?: Recipe,
): Promise<Replayed> {
  return replayEdition(knack, edition, await knack.store.fixtures.require(runId), recipe);
}

/** Whether there is nothing left to learn. A rule has to hold on every stored answer, and not only the observed one. */
export async function isMet(knack: Workplace, lesson: Observation): Promise<boolean> {
  const { store } = knack;
  const rule = await ruleBehind(store, lesson);
  if (rule) return !(await answerBreaking(knack, rule, lesson));
  const edition = await loadEdition(store, lesson.methodId);
  // Guidance that came with figures may have been followed by the revision for those.
  if (isGuidance(lesson)) {
    const observed = await store.runs.get(lesson.runId);
    return lesson.reading?.isFollowed === true && observed?.method?.versionId !== edition.version.id;
  }
  const check = await store.checks.get(lesson.checkId ?? "");
  return check !== undefined && passesCase(knack, edition, check);
}

function candidateFor(
  observation: Observation,
  { version }: Edition,
  change: Pick<Candidate, "kind" | "recipe" | "reason" | "targetCheckId" | "fixtureId">,
): Candidate {
  const { id, methodId, audience, by, reading } = observation;
  const author = by ? `Knack, from ${by.name}'s correction` : "Knack, from its own review";
  return {
    ...change,
    methodId,
    parentId: version.id,
    author,
    observationId: id,
    ...(reading && { commitsCompany: reading.commitsCompany, contradicts: reading.contradicts }),
    audience,
    profile: null,
    checks: null,
    shipped: null,
  };
}

export async function tryShortcut(knack: Workplace, observation: Observation): Promise<Result> {
  const edition = await loadEdition(knack.store, observation.methodId);
  const run = await knack.store.runs.require(observation.runId);
  const before = await replayObserved(knack, observation, edition);
  const shortcut = findShortcuts(edition.version.recipe, before.trace, knack.tools).find(
    ({ signature }) => signature === observation.text,
  );
  const id = idFor("chk", observation.methodId, observation.text);
  // Any other state marks a shortcut that is in use, or that somebody took back.
  const state = (await knack.store.checks.get(id))?.state ?? "proposed";
  const isBroughtBack = state === "active" && binds(observation);
  if (!shortcut || !isMethodRun(run) || (state !== "proposed" && !isBroughtBack))
    return gaveUp("The current version has no such detour.");

  const value = keyInWords(shortcut.field.split(".").at(-1) ?? "").replaceAll('"', "");
  for (const recipe of shortcut.recipes) {
    const after = await replayObserved(knack, observation, edition, recipe);
    const [was, now] = [before.evidence.calls, after.evidence.calls];
    // Most false leads show on the observed run, before the whole suite is replayed for them.
    if (now.length >= was.length || after.status !== before.status) continue;
    const title = `Uses the ${value} that it has already, and does not search for it`;
    const check = await caseFrom(knack, run, {
      id,
      title,
      expect: callsCheck(shortcut, was, now),
      origin: "shortcut",
      by: null,
    });
    if (!isBroughtBack)
      await changeLibrary(knack, check.methodId, null, (change) => proposeCheck(change, observation.id, check));
    const reason = `I already had the ${value}, so I now search only when it is missing. The answer is the same, with ${plural(now.length, "look-up")} in place of ${was.length}.`;
    const verdict = await submit(
      knack,
      candidateFor(observation, edition, { kind: "shortcut", recipe, reason, targetCheckId: id }),
    );
    if (verdict.state !== "rejected") return { kind: "decided" };
  }
  return gaveUp("No shorter way gives the same answers.");
}

export async function briefFor(
  knack: Workplace,
  observation: Observation,
  edition: Edition,
  fixtureId: string,
): Promise<Brief> {
  const { store } = knack;
  const stored = await store.fixtures.require(fixtureId);
  const current = await replayEdition(knack, edition, stored);
  const { problems } = evaluateCase(observation.expect, current);
  return {
    edition,
    observation,
    fixture: { ...stored.fixture, reads: current.evidence.calls },
    report: current.evidence.report,
    invariants: await activeInvariants(store, observation.methodId),
    otherFixtures: await fixturesOfMethod(store, observation.methodId),
    problems: [...new Set([...problems, ...whyEnded(current)])],
    lessons: await showLessons(store, observation),
    hasRule: (await ruleBehind(store, observation)) !== undefined,
  };
}

export async function tryRevisions(knack: Workplace, observation: Observation): Promise<Result> {
  const edition = await loadEdition(knack.store, observation.methodId);
  const rule = await ruleBehind(knack.store, observation);
  if (rule) return tryRule(knack, observation, edition, rule);
  const brief = await briefFor(knack, observation, edition, observation.runId);
  const change = isGuidance(observation)
    ? ({ kind: "rework", targetCheckId: null, fixtureId: observation.runId } as const)
    : ({ kind: "fix", targetCheckId: observation.checkId } as const);
  return reviseUntilPassed(knack, brief, (recipe, reason, options) =>
    submit(knack, candidateFor(observation, edition, { ...change, recipe, reason }), null, options),
  );
}

/** If no revision passes, but one follows the rule and fails only earlier checks, people choose between them. */
async function tryRule(
  knack: Workplace,
  observation: Observation,
  edition: Edition,
  rule: StoredRule,
): Promise<Result> {
  const breaking = await answerBreaking(knack, rule, observation);
  if (!breaking) return { kind: "met" };
  const fixtureId = breaking.stored.id;
  const { problems } = await ruleOn(rule.definition, breaking);
  const brief = { ...(await briefFor(knack, observation, edition, fixtureId)), problems };
  const change = { kind: "rework", targetCheckId: rule.id, fixtureId } as const;
  const conflicting: Candidate[] = [];
  const result = await reviseUntilPassed(knack, brief, async (recipe, reason, options) => {
    const candidate = candidateFor(observation, edition, { ...change, recipe, reason });
    const verdict = await submit(knack, candidate, null, options);
    const inTheWay = verdict.state === "rejected" ? checksInTheWay(verdict) : [];
    if (inTheWay.length > 0) conflicting.push({ ...candidate, contradicts: inTheWay });
    return verdict;
  });
  const [closest] = conflicting.toSorted((a, b) => (a.contradicts?.length ?? 0) - (b.contradicts?.length ?? 0));
  if (result.kind !== "gave-up" || !closest || !observation.by) return result;
  return (await submit(knack, closest)).state === "rejected" ? result : { kind: "decided" };
}

/** Sends a recipe through the gate, unless it has a fault that shows without a replay. */
export type Trying = (
  recipe: Recipe,
  reason: string,
  options?: GateOptions,
) => Promise<Verdict | (Rejection & { state: "rejected" })>;

export async function reviseUntilPassed(
  { model, tools }: Pick<Workplace, "model" | "tools">,
  brief: Brief,
  tryOut: Trying,
): Promise<Result> {
  if (!model)
    return gaveUp(
      "Revising a method needs a model, and none is set. An edited folder can be sent through the gate with `knack propose`.",
    );
  const { observation, fixture, report } = brief;
  const proposer = startProposer(model, brief, tools);
  let lastFault = "";
  // A revision that was sent back only for its differences. If none does better, a person decides on it.
  let allowable: [recipe: Recipe, reason: string] | undefined;
  async function lastResort(why: string): Promise<Result> {
    const verdict = allowable && (await tryOut(...allowable));
    return verdict && verdict.state !== "rejected" ? { kind: "decided" } : gaveUp(why);
  }
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const proposal = await proposer.propose();
    if (proposal.kind === "invalid") {
      lastFault = `The model's reply could not be used: ${proposal.problem}`;
    } else if (proposal.kind === "revised") {
      const verdict = await tryOut(proposal.recipe, proposal.explanation, { mayRevise: tries + 1 < MOST_TRIES });
      if (verdict.state !== "rejected") return { kind: "decided" };
      if ("isAllowable" in verdict) allowable = [proposal.recipe, proposal.explanation];
      proposer.reject(verdict);
      lastFault = verdict.reasons.join(" ");
    } else {
      // Most lessons need no other tool, so the first request is spared their notes.
      const mayNeedTool = proposal.kind === "gave_up" && observation.kind === "working" && tries === 0;
      if (mayNeedTool && proposer.offerLookUps()) continue;
      const records =
        proposal.kind === "contradicted" ? quoteRecords(proposal.cites, { reads: fixture.reads, tools, report }) : [];
      const isOpenToDoubt = observation.kind === "correction" && !observation.agreedBy;
      if (records.length > 0 && isOpenToDoubt) return { kind: "contradicted", why: [proposal.explanation], records };
      const rejection = lastFault && `My last revision was rejected. ${lastFault} `;
      return lastResort(`${rejection}I gave up: ${proposal.explanation}`);
    }
  }
  return lastResort(`I tried ${MOST_TRIES} revisions, and none passed. The last one: ${lastFault}`);
}
