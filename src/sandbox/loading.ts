import { KnackError } from "../base/errors.ts";
import { canonical } from "../base/json.ts";
import type { Check } from "../method/checks.ts";
import type { Files, MethodFolder } from "../method/folder.ts";
import { entryScriptsOf, type Recipe, scriptsUsedBy } from "../method/recipe.ts";
import type { Sandbox } from "./types.ts";

/** No method's file can have this name. */
const LOADER = "(loader).js";
const ANY_TIME = "2000-01-01T00:00:00.000Z";

async function problemsIn(
  sandbox: Sandbox,
  files: Files,
  entries: string[],
  names: string[] = Object.keys(files),
): Promise<string[]> {
  const problems: string[] = [];
  for (const name of names) {
    const loader = `import * as script from "./${name}"; export default () => typeof script.default;`;
    try {
      const withLoader = { ...files, [LOADER]: loader };
      const type = await sandbox.run({ files: withLoader, entry: LOADER, input: null, now: ANY_TIME });
      if (entries.includes(name) && type !== "function") problems.push(`${name}: its default export is not a function`);
    } catch (error) {
      if (!(error instanceof KnackError) || error.fault === "service") throw error;
      const cause = error.message.replace(`The script ${LOADER} `, "");
      // A fault in a shared file is named once, at its own place.
      const place = /^failed at (.*)/s.exec(cause)?.[1];
      problems.push(place ?? `${name}: ${cause.replace(/^failed: /, "")}`);
      // Each script that imports this one would take as long again.
      if (error.fault === "limit") break;
    }
  }
  return problems;
}

/** A script can stop loading through what it imports, or by becoming a step's own, while its text stays the same. */
function changedScripts(recipe: Recipe, parent: Recipe | undefined): string[] {
  const stateIn = ({ steps, scripts }: Recipe, name: string): string =>
    canonical([entryScriptsOf(steps).includes(name), scriptsUsedBy([name], scripts)]);
  return Object.keys(recipe.scripts).filter((name) => !parent || stateIn(recipe, name) !== stateIn(parent, name));
}

function scriptsOf(check: Check): [files: Files, entries: string[]] {
  if (check.kind === "case") return [{}, []];
  if (check.kind === "invariant") return [check.scripts, check.script ? [check.script] : []];
  // Each stands alone, and may import only "knack".
  const files = { [`${check.name}.applies.js`]: check.applies, [`${check.name}.holds.js`]: check.holds };
  return [files, Object.keys(files)];
}

/**
 * Loads each script without calling it, which finds what no case happens to reach. Gives `file:line: cause`.
 * With a `parent`, the recipe's scripts that are as they were there are left out.
 */
export async function scriptProblems(
  sandbox: Sandbox,
  { recipe, checks }: Pick<MethodFolder, "recipe" | "checks">,
  parent?: Recipe,
): Promise<string[]> {
  const { scripts, steps } = recipe;
  const problems = await problemsIn(sandbox, scripts, entryScriptsOf(steps), changedScripts(recipe, parent));
  for (const check of checks) {
    const found = await problemsIn(sandbox, ...scriptsOf(check));
    problems.push(...found.map((problem) => `checks/${problem}`));
  }
  return [...new Set(problems)];
}
