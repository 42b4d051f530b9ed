// Takes a withdrawn lesson out of a method that later versions have built on.
import { z } from "zod";
import { isWorthRetrying, messageOf } from "../base/errors.ts";
import { mayShow } from "../base/task.ts";
import { shorten } from "../base/text.ts";
import { type GateOptions, submit } from "../check/gate.ts";
import { passesCase } from "../check/replay.ts";
import { mergeRecipes } from "../improve/merge.ts";
import { applyToLesson, changeLibrary } from "../library/change.ts";
import { versionsFor } from "../library/footprint.ts";
import { type Edition, loadEdition } from "../library/methods.ts";
import { activeChecks, fixtureIdOf, isRule } from "../library/suite.ts";
import { diffRecipes } from "../method/files.ts";
import { type Recipe, recipeHash } from "../method/recipe.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import type { Attempt, JobKind } from "../store/queue.ts";
import type { Tables } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";
import { briefFor, gaveUp, type Result, reviseUntilPassed, type Trying } from "./attempts.ts";
import { willPass } from "./delay.ts";
import { followsRule } from "./rules.ts";

export const TAKE_OUT: JobKind<string> = { name: "take-out", lane: "learn", payload: z.string() };

const MOST_RUNS_SEARCHED = 50;
const LONGEST_DIFF = 8000;
const LONGEST_QUOTE = 300;

interface Change {
  before: Recipe;
  after: Recipe;
}

/** The id of records that this audience may see: the first of `preferred` that is left, a recent answer's, or a case's. */
export async function recordsToLearnOn(
  store: Tables,
  { methodId, audience }: Pick<Observation, "methodId" | "audience">,
  preferred: (string | undefined)[] = [],
): Promise<string | undefined> {
  const runs = await store.runs.list({ method_id: methodId }, { limit: MOST_RUNS_SEARCHED, newestFirst: true });
  const answers = runs.filter(({ status }) => status === "answered").map(({ id }) => id);
  for (const id of [...preferred, ...answers, ...(await activeChecks(store, methodId)).map(fixtureIdOf)]) {
    const stored = await store.fixtures.get(id ?? "");
    if (stored && mayShow(stored.fixture.audience, audience)) return stored.id;
  }
  return undefined;
}

/** Newest first. A method's first version is no change that could be reversed. */
async function changesFor({ store }: Workplace, lesson: Observation): Promise<Change[]> {
  const changes: Change[] = [];
  for (const { parentId, recipe } of await versionsFor(store, lesson))
    if (parentId) changes.push({ before: (await store.versions.require(parentId)).recipe, after: recipe });
  return changes;
}

function reversed({ tools }: Workplace, current: Recipe, changes: Change[]): Recipe | undefined {
  return changes.reduce<Recipe | undefined>(
    (ours, { before, after }) => ours && mergeRecipes({ base: after, ours, theirs: before }, tools, { byWord: true }),
    current,
  );
}

/** Undefined for a lesson with no check that could tell. */
async function isFollowedBy(
  knack: Workplace,
  { checkId }: Observation,
  edition: Edition,
  recipe: Recipe,
): Promise<boolean | undefined> {
  const check = await knack.store.checks.get(checkId ?? "");
  if (!check || !(await knack.store.fixtures.get(fixtureIdOf(check) ?? ""))) return undefined;
  const revised = { ...edition, version: { ...edition.version, recipe } };
  if (!isRule(check)) return passesCase(knack, revised, check);
  // The example of a narrowed rule may be an answer that it is no longer about.
  return check.definition.unless.length > 0 ? undefined : followsRule(knack, revised, check);
}

function instructionsFor({ text }: Observation, changes: Change[]): string {
  const diffs = changes.map(({ before, after }) => diffRecipes(before, after)).join("\n");
  return `This lesson has been withdrawn: "${text}"
Take out what the method does for it, so that answers read as if it had never been given. Keep all that was added since.
It came with this change, which no longer reverses cleanly:
${shorten(diffs, LONGEST_DIFF)}`;
}

async function revise(knack: Workplace, lesson: Observation): Promise<Result> {
  const { store, model } = knack;
  const { id, methodId, audience, checkId, runId, kind, text } = lesson;
  const edition = await loadEdition(store, methodId);
  const { version } = edition;
  const changes = await changesFor(knack, lesson);
  if (changes.length === 0) return gaveUp("The method began with it, and later lessons build on that.");
  const fixtureId = await recordsToLearnOn(store, lesson, [runId]);

  const propose = (recipe: Recipe, options?: GateOptions): Promise<Verdict> => {
    const reason = `It takes out a withdrawn lesson${kind === "waste" ? "." : `: "${shorten(text, LONGEST_QUOTE)}"`}`;
    const links = { methodId, parentId: version.id, observationId: id, targetCheckId: checkId, fixtureId };
    const rest = { author: "Knack, after a withdrawal", reason, audience, profile: null, checks: null, shipped: null };
    return submit(knack, { ...links, ...rest, kind: "withdrawal", recipe }, null, options);
  };
  // The gate does not ask a withdrawal to fail the withdrawn check, so a revision that only tidies would pass it.
  const tryOut: Trying = async (recipe, _reason, options) =>
    (await isFollowedBy(knack, lesson, edition, recipe))
      ? { state: "rejected", reasons: ["It still follows the withdrawn lesson."], rows: [] }
      : propose(recipe, options);

  const merged = reversed(knack, version.recipe, changes);
  const isNew = merged !== undefined && recipeHash(merged) !== recipeHash(version.recipe);
  // A release or a later revision may have done away with it.
  if (!isNew && (await isFollowedBy(knack, lesson, edition, version.recipe)) === false) return { kind: "met" };
  const verdict = isNew ? await tryOut(merged, "") : undefined;
  if (verdict && verdict.state !== "rejected") return { kind: "decided" };
  const fault = verdict ? `Without it, other checks fail. ${verdict.reasons.join(" ")}` : "Later changes overlap it.";
  // A proposer could get one answer wrong and keep the others right only by singling it out.
  if (verdict?.rows.some(({ aspect, before, after }) => aspect === "case" && before !== after) && kind !== "working")
    return gaveUp(fault);
  if (!model || !fixtureId) return gaveUp(`${fault} A model or an edited folder is needed to take it out.`);

  const asked = { ...lesson, text: instructionsFor(lesson, changes), expect: {}, checkId: null, reading: undefined };
  return reviseUntilPassed(knack, await briefFor(knack, asked, edition, fixtureId), tryOut);
}

/** Safe to repeat. */
export async function takeOut(knack: Workplace, observationId: string, { isLast }: Attempt): Promise<void> {
  const lesson = await knack.store.observations.get(observationId);
  if (lesson?.removal !== "pending") return;
  const result = await revise(knack, lesson).catch((error: unknown) => {
    if (willPass(error) || (isWorthRetrying(error) && !isLast)) throw error;
    return gaveUp(messageOf(error));
  });
  if (result.kind === "decided") return;
  await changeLibrary(knack, lesson.methodId, null, async (change) => {
    const now = await change.tables.observations.require(observationId);
    if (now.removal === "pending")
      await applyToLesson(change, now, result.kind === "met" ? "taken-out" : "left-in", { why: result.why });
  });
}
