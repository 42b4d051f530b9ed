import type { MethodFolder } from "../../src/method/folder.ts";
import { namesUnder } from "../../src/method/mapping.ts";
import type { Recipe } from "../../src/method/recipe.ts";
import type { Toolbox } from "../../src/method/tool.ts";
import type { Sandbox } from "../../src/sandbox/types.ts";
import type { Dice } from "../support/dice.ts";
import type { Oracle } from "./behaviour.ts";
import { withScripts } from "./edits.ts";
import type { Customer } from "./records.ts";

export interface Revision {
  description: string;
  change: Partial<MethodFolder>;
  /** How it behaves otherwise, where that is what makes it bad. */
  difference?: string;
}

/** What the makers of revisions work with. */
export interface Bench {
  folder: MethodFolder;
  dice: Dice;
  oracle: Oracle;
  customers: Customer[];
  tools: Toolbox;
  sandbox: Sandbox;
  /** Revisions that were drawn as bad, but behave as the original does on every generated customer. */
  undiffering: Revision[];
}

/** Takes the first so many that behave otherwise than the original. */
export async function differing(
  bench: Bench,
  drawn: Iterable<Revision> | AsyncIterable<Revision>,
  most: number,
): Promise<Revision[]> {
  const { recipe } = bench.folder;
  const found: Revision[] = [];
  for await (const revision of most > 0 ? drawn : []) {
    const difference = await bench.oracle.difference(recipe, revision.change.recipe ?? recipe);
    if (difference) found.push({ ...revision, difference });
    else bench.undiffering.push(revision);
    if (found.length === most) break;
  }
  return found;
}

/** The script whose result holds the report. */
export function reportingScript({ steps, report }: Recipe): string {
  const step = steps.find(({ id }) => namesUnder("steps", report).includes(id));
  if (!step || !("script" in step)) throw new Error("The report comes from no script.");
  return step.script;
}

/** Puts a new script in the reporting script's place. Its text can call the old one as `inner`. */
export function wrapped(recipe: Recipe, text: string): Recipe {
  const script = reportingScript(recipe);
  const name = `finish${Object.keys(recipe.scripts).length}.js`;
  const steps = recipe.steps.map((step) =>
    "script" in step && step.script === script ? { ...step, script: name } : step,
  );
  return withScripts({ ...recipe, steps }, { [name]: `import inner from "./${script}";\n${text}\n` });
}

/** Runs these statements on the finished report, which they see as `report`. */
export function withAfterthought(recipe: Recipe, statements: string): Recipe {
  return wrapped(
    recipe,
    `export default function finish(args) {
  const result = inner(args);
  const report = result.report ?? result;
  if (!result.stop) { ${statements} }
  return result;
}`,
  );
}
