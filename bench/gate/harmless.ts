// Revisions that change nothing that a person sees, in code that the cases reach, or that leave the method better checked or more narrowly scoped.
import type { AnyNode } from "acorn";
import { replay } from "../../src/check/replay.ts";
import type { Case, Invariant } from "../../src/method/checks.ts";
import type { Recipe } from "../../src/method/recipe.ts";
import { callsIn } from "../../src/work/expectations.ts";
import { FACTS, inputsFor } from "./behaviour.ts";
import { asRevision, type Edit, editsOf, refactor, withScripts } from "./edits.ts";
import { type Bench, type Revision } from "./revision.ts";

const SOURCED: Invariant = {
  kind: "invariant",
  name: "has-sources",
  title: "The answer has a source",
  expect: { assert: [{ that: "report.sources", otherwise: "there is no source" }] },
  scripts: {},
};

function withStepRenamed(recipe: Recipe, id: string): Recipe {
  const text = JSON.stringify([
    recipe.steps.map((step) => (step.id === id ? { ...step, id: `${id}Step` } : step)),
    recipe.report,
  ]);
  const [steps, report] = JSON.parse(text.replaceAll(new RegExp(`steps\\.${id}\\b`, "g"), "$&Step"));
  return { ...recipe, steps, report };
}

/** A generated customer as a new case. Billing's figures are the generator's truth; for the others it binds the calls. */
async function newCase({ folder: { recipe }, customers, dice, oracle }: Bench): Promise<Case> {
  for (const customer of dice.shuffle(customers.filter(({ truth }) => truth))) {
    const { ending, trace } = await oracle.run(recipe, customer);
    if (ending.kind !== "reported") continue;
    const inputs = inputsFor(recipe, customer);
    const expect =
      "seats" in recipe.figures ? { figures: customer.truth } : { calls: { required: [callsIn(trace)[0].tool] } };
    const fixture = { inputs, task: FACTS, audience: "team", reads: callsIn(trace) };
    return { kind: "case", name: "generated", title: "A generated customer", expect, fixture } as Case;
  }
  throw new Error("No generated customer gets an answer.");
}

/** Whether some case of the suite runs into a script's trap, which is set in the place of this node. */
async function springs(
  { folder: { recipe, checks }, tools, sandbox }: Bench,
  { file }: Edit,
  node: AnyNode,
  trap: (code: string) => string,
): Promise<boolean> {
  const source = recipe.scripts[file];
  const trapped = source.slice(0, node.start) + trap(source.slice(node.start, node.end)) + source.slice(node.end);
  for (const check of checks.filter(({ kind }) => kind === "case")) {
    const { ending } = await replay(
      { tools, sandbox, invariants: [] },
      withScripts(recipe, { [file]: trapped }),
      check.fixture,
    );
    if (ending.kind === "failed" && ending.error.message.includes("sprung")) return true;
  }
  return false;
}

/** The cases reach the code, and make a condition both true and false. It is found out without the gate's own probes. */
async function isReached(bench: Bench, edit: Edit): Promise<boolean> {
  const { node } = edit;
  const spring = '(() => { throw new Error("sprung"); })()';
  if (node.type === "ArrowFunctionExpression") return springs(bench, edit, node.body, () => spring);
  const condition = node.type === "ConditionalExpression" ? node.test : node;
  return (
    (await springs(bench, edit, condition, (code) => `((${code}) && ${spring})`)) &&
    springs(bench, edit, condition, (code) => `((${code}) || ${spring})`)
  );
}

async function reachedRefactorings(bench: Bench, count: number): Promise<Revision[]> {
  const { recipe } = bench.folder;
  const found: Revision[] = [];
  for (const edit of bench.dice.shuffle(editsOf(recipe, refactor))) {
    if (found.length === count) break;
    if (await isReached(bench, edit)) found.push(asRevision(recipe, edit));
  }
  return found;
}

export async function harmless(bench: Bench, refactorings: number): Promise<Revision[]> {
  const { folder, dice, oracle } = bench;
  const { profile, recipe, checks } = folder;
  const [file, source] = dice.pick(Object.entries(recipe.scripts));
  // Renaming a step also edits the conditions that read it, which the cases may not take both ways.
  const conditions = recipe.steps.map(({ when }) => when).join();
  const { id } = dice.pick(recipe.steps.filter((step) => !conditions.includes(`steps.${step.id}`)));
  const routing = { ...profile.routing, examples: [...profile.routing.examples, `${profile.title}, please`] };
  const revisions: Revision[] = [
    ...(await reachedRefactorings(bench, refactorings)),
    {
      description: `adds a comment to ${file}`,
      change: { recipe: withScripts(recipe, { [file]: `// Money is in minor units.\n${source}` }) },
    },
    { description: `renames the step ${id}`, change: { recipe: withStepRenamed(recipe, id) } },
    { description: "adds guidance", change: { recipe: { ...recipe, guidance: `${recipe.guidance} Be brief.` } } },
    {
      description: "adds a routing example, and leaves a channel",
      change: {
        profile: { ...profile, routing, scope: { ...profile.scope, channels: profile.scope.channels.slice(1) } },
      },
    },
    { description: "adds an invariant", change: { checks: [...checks, SOURCED] } },
    { description: "adds a case", change: { checks: [...checks, await newCase(bench)] } },
  ];
  for (const { description, change } of revisions) {
    const difference =
      change.recipe &&
      ((await oracle.difference(recipe, change.recipe)) ?? (await oracle.differenceInWords(recipe, change.recipe)));
    if (difference) throw new Error(`"${description}" is not harmless. For ${difference}`);
  }
  return revisions;
}
