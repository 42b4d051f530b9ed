// Revisions that change no behaviour, or leave the method better checked or more narrowly scoped.
import type { Case, Invariant } from "../../src/method/checks.ts";
import type { Recipe } from "../../src/method/recipe.ts";
import { callsIn } from "../../src/work/expectations.ts";
import { FACTS, inputsFor } from "./behaviour.ts";
import { editsOf, refactor, withScripts } from "./edits.ts";
import { type Bench, type Revision, withAfterthought } from "./revision.ts";

const REFACTORINGS = 4;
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
      "seats" in recipe.figures ? { figures: customer.truth } : { calls: { required: ["intercom.contacts.find"] } };
    const fixture = { inputs, task: FACTS, audience: "team", reads: callsIn(trace) };
    return { kind: "case", name: "generated", title: "A generated customer", expect, fixture } as Case;
  }
  throw new Error("No generated customer gets an answer.");
}

export async function harmless(bench: Bench): Promise<Revision[]> {
  const { folder, dice, oracle } = bench;
  const { profile, recipe, checks } = folder;
  const [file, source] = dice.pick(Object.entries(recipe.scripts));
  const { id } = dice.pick(recipe.steps);
  const routing = { ...profile.routing, examples: [...profile.routing.examples, `${profile.title}, please`] };
  const revisions: Revision[] = [
    ...dice
      .shuffle(editsOf(recipe, refactor))
      .slice(0, REFACTORINGS)
      .map((edit) => ({
        description: edit.description,
        change: { recipe: withScripts(recipe, { [edit.file]: edit.source }) },
      })),
    {
      description: `adds a comment to ${file}`,
      change: { recipe: withScripts(recipe, { [file]: `// Money is in minor units.\n${source}` }) },
    },
    { description: `renames the step ${id}`, change: { recipe: withStepRenamed(recipe, id) } },
    {
      description: "adds guidance, and shows open questions first",
      change: { recipe: { ...recipe, guidance: `${recipe.guidance} Be brief.`, layout: ["openQuestions"] } },
    },
    {
      description: "adds a fact to the answer",
      change: { recipe: withAfterthought(recipe, 'report.facts.push("Read from the live records.");') },
    },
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
    const difference = change.recipe && (await oracle.difference(recipe, change.recipe));
    if (difference) throw new Error(`"${description}" is not harmless. For ${difference}`);
  }
  return revisions;
}
