// The rows that altered replays give. They cost many replays a case, so they run once the plain rows have passed.
import { hashOf } from "../base/json.ts";
import { bindsValues } from "../method/checks.ts";
import { recipeFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Row } from "../store/library-records.ts";
import { evaluateInDisguise, hasOwnTotal, probeCitations, type Probed, probeTotal } from "./disguise.ts";
import { namesCustomer } from "./identities.ts";
import { evaluateCase, type Result, resultOf, SKIPPED } from "./replay.ts";
import { inParallel, type Label, sortedBy, type Subject, teamLabel, toRow, type Trial } from "./trial.ts";

/** Probes test how the code uses its fields, which varies little between cases, so a sample of a large suite is enough. */
const MOST_PROBED_CASES = 40;

/** The parent is tried only when the candidate fails, to tell a new fault from an old one. */
async function rowFor(
  { context, recipe, parentContext, parent }: Trial,
  { stored: { fixture }, before, after }: Subject,
  label: Label,
  aspect: Row["aspect"],
  test: (probed: Probed) => Promise<Result>,
): Promise<Row[]> {
  const result = await test({ context, recipe, fixture, plain: after });
  if (result.outcome === "skipped") return [];
  if (result.outcome === "pass" || !parent || !before) return [toRow(label, aspect, SKIPPED, result)];
  return [toRow(label, aspect, await test({ context: parentContext, recipe: parent, fixture, plain: before }), result)];
}

async function disguiseRows(trial: Trial, subject: Subject): Promise<Row[]> {
  const rows = subject.cases.map(({ label, expect }) =>
    rowFor(trial, subject, label, "disguise", async (probed) =>
      evaluateCase(expect, probed.plain).outcome === "pass"
        ? evaluateInDisguise(probed, expect, trial.parent)
        : SKIPPED,
    ),
  );
  return (await Promise.all(rows)).flat();
}

async function probeRows(trial: Trial, subject: Subject, targetCheckId: string | null): Promise<Row[]> {
  const target = subject.cases.find(({ label }) => label.checkId === targetCheckId);
  const label = target?.label ?? subject.label;
  // A parent that gets the observed case wrong is no excuse for a fix that gets it right by chance.
  const wasWrong =
    target &&
    subject.before &&
    bindsValues(target.expect) &&
    evaluateCase(target.expect, subject.before).outcome !== "pass";
  const probed = wasWrong ? { ...subject, before: undefined } : subject;
  const hasTotal = [subject.before, subject.after].some(
    (plain) => plain?.evidence.report && hasOwnTotal(plain.evidence.report),
  );
  return [
    ...(await rowFor(trial, probed, label, "cited", probeCitations)),
    ...(hasTotal ? await rowFor(trial, probed, label, "control", probeTotal) : []),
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
  const problems = isNamed ? ["its text holds a customer's id or personal details"] : [];
  return toRow(
    teamLabel("names-no-customer", "The method names no customer"),
    "disguise",
    resultOf([]),
    resultOf(problems),
  );
}

export async function scrutinyRows(trial: Trial, targetCheckId: string | null): Promise<Row[]> {
  const withCases = trial.subjects.filter(({ cases }) => cases.length > 0);
  const salt = hashOf(trial.recipe);
  const isObserved = ({ cases }: Subject): boolean => cases.some(({ label }) => label.checkId === targetCheckId);
  const ranked = sortedBy(withCases, (subject) => (isObserved(subject) ? "" : hashOf([salt, subject.stored.id])));
  const sampled = new Set(ranked.slice(0, MOST_PROBED_CASES));
  const rows = await inParallel(withCases, async (subject) => [
    ...(await disguiseRows(trial, subject)),
    ...(sampled.has(subject) ? await probeRows(trial, subject, targetCheckId) : []),
  ]);
  return rows.flat();
}
