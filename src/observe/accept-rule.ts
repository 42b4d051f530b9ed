// A rule counts as a check only once the host has seen it fail, on a stored answer and again as another customer's.
import { type Audience, mayShow } from "../base/task.ts";
import type { Probed } from "../check/disguise.ts";
import { replay } from "../check/replay.ts";
import { inputFor, ruleInDisguise } from "../check/rule-rows.ts";
import { inParallel } from "../check/trial.ts";
import { type Edition, editionOf } from "../library/methods.ts";
import { activeChecks, activeInvariants, invariantsAmong, withFixtures } from "../library/suite.ts";
import type { Invariant, Rule } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Method } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import { evaluateRules, type RuleInput, type RuleResult } from "../work/rules.ts";
import type { Workplace } from "../work/workplace.ts";

const MOST_RECENT_RUNS = 50;
const MOST_CASES = 200;
const MOST_DISGUISES = 5;

/** One version's answer on stored records. */
export interface StoredAnswer extends Probed {
  stored: StoredFixture;
  drafts: boolean;
  input: RuleInput;
}

export interface Answers {
  /** The answer that the lesson was given on. Undefined once its records have expired. */
  corrected: StoredAnswer | undefined;
  /** The current version's answer on the same records. */
  latest: StoredAnswer | undefined;
  /** The current version's answers on recent runs and on the suite's cases. */
  others: StoredAnswer[];
}

interface Source {
  methodId: string;
  runId: string;
  /** Records that this audience may not see are left out. */
  audience: Audience;
}

type Answering = (recipe: Recipe, stored: StoredFixture) => Promise<StoredAnswer>;

/** Replays under a method's invariants. No service is called. */
function answering(knack: Workplace, method: Method | undefined, invariants: Invariant[]): Answering {
  const { store, tools, sandbox } = knack;
  const context = { tools, sandbox, invariants, giveWay: store.database.bursts.giveWay };
  const drafts = method?.profile.customerDraft ?? false;
  return async (recipe, stored) => {
    const plain = await replay(context, recipe, stored.fixture);
    return { context, recipe, fixture: stored.fixture, plain, stored, drafts, input: inputFor(plain, recipe, drafts) };
  };
}

export async function answerOn(
  knack: Workplace,
  { method, version }: Edition,
  stored: StoredFixture,
): Promise<StoredAnswer> {
  return answering(knack, method, await activeInvariants(knack.store, method.profile.id))(version.recipe, stored);
}

/** For an answer of the agent loop, whose method does not exist yet. */
export async function firstAnswer(knack: Workplace, recipe: Recipe, stored: StoredFixture): Promise<Answers> {
  const corrected = await answering(knack, undefined, [])(recipe, stored);
  return { corrected, latest: corrected, others: [] };
}

/** The answers that a lesson's rule is tried on. */
export async function answersFor(knack: Workplace, { methodId, runId, audience }: Source): Promise<Answers> {
  const { store } = knack;
  const method = await store.methods.get(methodId);
  const checks = await activeChecks(store, methodId);
  const answerOf = answering(knack, method, invariantsAmong(checks));
  const [run, own] = [await store.runs.get(runId), await store.fixtures.get(runId)];
  const current = method && (await editionOf(store, method)).version.recipe;
  const version = run?.draft ?? (await store.versions.get(run?.method?.versionId ?? ""));
  const then = version?.recipe ?? current;
  const corrected = own && then && (await answerOf(then, own));
  if (!current) return { corrected, latest: corrected, others: [] };

  const runs = await store.runs.list({ method_id: methodId }, { limit: MOST_RECENT_RUNS, newestFirst: true });
  const recent = await store.fixtures.getMany(runs.map(({ id }) => id));
  const cases = await withFixtures(store, checks.slice(0, MOST_CASES));
  const all = [...runs.map(({ id }) => recent.get(id)), ...cases.map(({ fixture }) => fixture)];
  const usable = all.flatMap((stored) =>
    stored && stored.id !== runId && mayShow(stored.fixture.audience, audience) ? [[stored.id, stored] as const] : [],
  );
  return {
    corrected,
    latest: own && (await answerOf(current, own)),
    others: await inParallel([...new Map(usable).values()], (stored) => answerOf(current, stored)),
  };
}

export async function ruleOn(rule: Rule, { context, input }: StoredAnswer): Promise<RuleResult> {
  const [result] = await evaluateRules(context.sandbox, [rule], input);
  return result ?? { applies: false, outcome: "held", problems: [] };
}

export const isBroken = ({ applies, outcome }: RuleResult): boolean => applies && outcome === "broken";

/** Whether an answer that breaks the rule still does so as another customer's. */
export async function failsInDisguise(rule: Rule, answer: StoredAnswer): Promise<boolean> {
  const disguised = await ruleInDisguise(answer, rule, answer.drafts);
  return disguised === undefined || isBroken(disguised);
}

export type Acceptance =
  | { kind: "accepted"; example: StoredAnswer }
  /** No stored answer breaks it. */
  | { kind: "never-failed" }
  /** Answers break it, but none does with the customer renamed. */
  | { kind: "memorised" }
  | { kind: "crashed"; answer: StoredAnswer; problem: string };

export async function tryRule(rule: Rule, { corrected, latest, others }: Answers): Promise<Acceptance> {
  const broken: StoredAnswer[] = [];
  // One at a time, so that a script that never ends is found at the first.
  for (const answer of [corrected ?? [], latest ?? [], others].flat()) {
    const result = await ruleOn(rule, answer);
    // A read that the records lack gave null, which no service would.
    const isWhole = answer.plain.unavailable.length === 0;
    if (isWhole && result.applies && result.outcome === "error")
      return { kind: "crashed", answer, problem: result.problems.join() };
    if (isBroken(result)) broken.push(answer);
  }
  for (const example of broken.slice(0, MOST_DISGUISES))
    if (await failsInDisguise(rule, example)) return { kind: "accepted", example };
  return { kind: broken.length > 0 ? "memorised" : "never-failed" };
}
