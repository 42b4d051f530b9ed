// The rows that altered replays give. They cost many replays a case, so they run once the plain rows have passed.
import { hashOf } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { recipeFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import { evaluateInDisguise } from "./disguise.ts";
import { namesCustomer } from "./identities.ts";
import { hasOwnTotal, probeCitations, probeTotal } from "./probes.ts";
import type { Replayed, ReplayContext } from "./replay.ts";
import { evaluateCase, type Result, resultOf, SKIPPED } from "./result.ts";
import { inParallel, type Label, type Subject, toRow, type Trial } from "./trial.ts";

/** Probes test the code's habits, not one customer's answer, so a sample of a large suite is enough. */
const MOST_PROBED_CASES = 40;

type Test = (context: ReplayContext, recipe: Recipe, plain: Replayed) => Promise<Result>;

/** The parent is tried only when the candidate fails, to tell a new fault from an old one. */
async function rowFor(
  trial: Trial,
  { before, after }: Subject,
  label: Label,
  aspect: Row["aspect"],
  test: Test,
): Promise<Row[]> {
  const result = await test(trial.context, trial.recipe, after);
  if (result.outcome === "skipped") return [];
  const earlier =
    result.outcome !== "pass" && trial.parent && before
      ? await test(trial.parentContext, trial.parent, before)
      : SKIPPED;
  return [toRow(label, aspect, earlier, result)];
}

async function disguiseRows(trial: Trial, subject: Subject): Promise<Row[]> {
  const rows = subject.cases.map(({ label, expect }) =>
    rowFor(trial, subject, label, "disguise", async (context, recipe, plain) =>
      evaluateCase(expect, plain).outcome === "pass"
        ? evaluateInDisguise(context, recipe, { fixture: subject.stored.fixture, expect }, plain, trial.parent)
        : SKIPPED,
    ),
  );
  return (await Promise.all(rows)).flat();
}

async function probeRows(trial: Trial, subject: Subject, targetCheckId: string | null): Promise<Row[]> {
  const { fixture } = subject.stored;
  const target = subject.cases.find(({ label }) => label.checkId === targetCheckId);
  const label = target?.label ?? subject.label;
  // A parent that gets the observed case wrong is no excuse for a fix that gets it right by chance.
  const wasWrong =
    target && subject.before && target.expect.figures && evaluateCase(target.expect, subject.before).outcome !== "pass";
  const probed = wasWrong ? { ...subject, before: undefined } : subject;
  const hasTotal = [subject.before, subject.after].some(
    (plain) => plain?.evidence.report && hasOwnTotal(plain.evidence.report),
  );
  return [
    ...(await rowFor(trial, probed, label, "cited", (context, recipe, plain) =>
      probeCitations(context, recipe, fixture, plain),
    )),
    ...(hasTotal
      ? await rowFor(trial, probed, label, "control", (context, recipe, plain) =>
          probeTotal(context, recipe, fixture, plain),
        )
      : []),
  ];
}

export async function namingRow({ parent, recipe, subjects, context }: Trial): Promise<Row> {
  const textOf = (version: Recipe | undefined): string =>
    version ? Object.values(recipeFiles(version)).join("\n") : "";
  const [before, after] = [textOf(parent), textOf(recipe)];
  let isNamed = false;
  for (const { stored } of before === after ? [] : subjects) {
    await context.giveWay?.();
    isNamed ||= namesCustomer(before, after, stored, context.tools);
  }
  const label = {
    checkId: "names-no-customer",
    title: "The method names no customer",
    isHidden: false,
    audience: TEAM,
  };
  return toRow(
    label,
    "disguise",
    resultOf([]),
    resultOf(isNamed ? ["its text holds a customer's id or personal details"] : []),
  );
}

export async function scrutinyRows(trial: Trial, targetCheckId: string | null): Promise<Row[]> {
  const withCases = trial.subjects.filter(({ cases }) => cases.length > 0);
  const salt = hashOf(trial.recipe);
  const rank = ({ cases, stored }: Subject): string =>
    cases.some(({ label }) => label.checkId === targetCheckId) ? "" : hashOf([salt, stored.id]);
  const sampled = new Set(
    withCases
      .map((subject) => ({ subject, rank: rank(subject) }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .slice(0, MOST_PROBED_CASES)
      .map(({ subject }) => subject),
  );
  const rows = await inParallel(withCases, async (subject) => [
    ...(await disguiseRows(trial, subject)),
    ...(sampled.has(subject) ? await probeRows(trial, subject, targetCheckId) : []),
  ]);
  return rows.flat();
}
