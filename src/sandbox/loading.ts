import { KnackError } from "../base/errors.ts";
import type { MethodFolder } from "../method/folder.ts";
import type { Sandbox } from "./types.ts";

/** No method's file can have this name. */
const LOADER = "(loader).js";
const ANY_TIME = "2000-01-01T00:00:00.000Z";

async function problemsIn(sandbox: Sandbox, files: Record<string, string>, entries: string[]): Promise<string[]> {
  const problems: string[] = [];
  for (const name of Object.keys(files)) {
    const loader = `import * as script from "./${name}"; export default () => typeof script.default;`;
    try {
      const type = await sandbox.run({
        files: { ...files, [LOADER]: loader },
        entry: LOADER,
        input: null,
        now: ANY_TIME,
      });
      if (entries.includes(name) && type !== "function") problems.push(`${name}: its default export is not a function`);
    } catch (error) {
      if (!(error instanceof KnackError) || error.fault === "service") throw error;
      const cause = error.message.replace(`The script ${LOADER} `, "");
      // A fault in a shared file is named once, at its own place.
      problems.push(
        cause.startsWith("failed at ")
          ? cause.slice("failed at ".length)
          : `${name}: ${cause.replace(/^failed: /, "")}`,
      );
    }
  }
  return problems;
}

/** Loads each script without calling it, which finds what no case happens to reach. Gives `file:line: cause`. */
export async function scriptProblems(
  sandbox: Sandbox,
  { recipe, checks }: Pick<MethodFolder, "recipe" | "checks">,
): Promise<string[]> {
  const entries = recipe.steps.flatMap((step) => ("script" in step ? [step.script] : []));
  const problems = await problemsIn(sandbox, recipe.scripts, entries);
  for (const check of checks) {
    if (check.kind !== "invariant" || !check.script) continue;
    problems.push(...(await problemsIn(sandbox, check.scripts, [check.script])).map((problem) => `checks/${problem}`));
  }
  return [...new Set(problems)];
}
