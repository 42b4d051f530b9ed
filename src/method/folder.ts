import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { KnackError, messageOf } from "../base/errors.ts";
import { readText } from "../base/text.ts";
import {
  caseFields,
  type Check,
  type Expectations,
  Fixture,
  invariantFields,
  MODEL_CALL,
  ruleFields,
} from "./checks.ts";
import { parseDocumentAs, type Problem } from "./document.ts";
import { type Profile, profileFields } from "./profile.ts";
import { Recipe, recipeFields, ScriptName, scriptsUsedBy, recipeProblems } from "./recipe.ts";
import type { Toolbox } from "./tool.ts";

export const METHOD_FILE = "method.yaml";

/** A folder's text files, by their path within it. */
export type Files = Record<string, string>;

export interface MethodFolder {
  profile: Profile;
  recipe: Recipe;
  checks: Check[];
}

export const MethodFile = z.strictObject({
  format: z.literal(1, "This release reads format 1").default(1),
  ...profileFields,
  ...recipeFields,
});

export const CheckFile = z.discriminatedUnion("kind", [
  z.strictObject(invariantFields),
  /** `fixture` is the path of a JSON file, from `checks/`. */
  z.strictObject({ ...caseFields, fixture: z.string() }),
  z.strictObject({ ...ruleFields, applies: ScriptName, holds: ScriptName, fixture: z.string().optional() }),
]);
type CheckFile = z.infer<typeof CheckFile>;

function scriptsIn(files: Files, folder: string): Files {
  const isScript = (path: string): boolean =>
    path.startsWith(folder) && /^\w[\w.-]*\.js$/.test(path.slice(folder.length));
  return Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) => (isScript(path) ? [[path.slice(folder.length), text]] : [])),
  );
}

function unknownTools({ calls }: Expectations, tools: Toolbox): Problem[] {
  return (calls?.forbidden ?? []).flatMap((tool, index) => {
    const message = `there is no tool "${tool}", so this could never fail`;
    return tool === MODEL_CALL || tools.has(tool) ? [] : [{ path: ["expect", "calls", "forbidden", index], message }];
  });
}

function filesNamedBy(check: CheckFile): Record<string, string | undefined> {
  if (check.kind === "rule") return { applies: check.applies, holds: check.holds, fixture: check.fixture };
  return check.kind === "case" ? { fixture: check.fixture } : { script: check.script };
}

function checkProblems(check: CheckFile, files: Files, tools: Toolbox | undefined): Problem[] {
  const missing = Object.entries(filesNamedBy(check))
    .filter(([, file]) => file !== undefined && !(`checks/${file}` in files))
    .map(([key, file]) => ({ path: [key], message: `there is no file checks/${file}` }));
  if (missing.length > 0 || check.kind === "rule") return missing;
  const isEmpty = Object.keys(check.expect).length === 0 && (check.kind === "case" || !check.script);
  if (isEmpty) return [{ path: ["expect"], message: "a check has to be able to fail, so give it an expectation" }];
  return tools ? unknownTools(check.expect, tools) : [];
}

function parseCheck(files: Files, path: string, name: string, tools: Toolbox | undefined): Check {
  const check = parseDocumentAs(CheckFile, path, files[path] ?? "", (parsed) => checkProblems(parsed, files, tools));
  const textOf = (file: string): string => files[`checks/${file}`] ?? "";
  const fixtureIn = (file: string): Fixture => parseDocumentAs(Fixture, `checks/${file}`, textOf(file));
  switch (check.kind) {
    case "invariant":
      return {
        ...check,
        name,
        scripts: scriptsUsedBy(check.script ? [check.script] : [], scriptsIn(files, "checks/")),
      };
    case "case":
      return { ...check, name, fixture: fixtureIn(check.fixture) };
    case "rule": {
      const { applies, holds, fixture, ...fields } = check;
      const example = fixture === undefined ? {} : { fixture: fixtureIn(fixture) };
      return { ...fields, name, applies: textOf(applies), holds: textOf(holds), ...example };
    }
  }
}

/** Throws a "method" error with file, line and cause. With a toolbox, it also checks the steps against the real tools. */
export function parseFolder(files: Files, tools?: Toolbox): MethodFolder {
  const text = files[METHOD_FILE];
  if (text === undefined) throw new KnackError("method", `${METHOD_FILE}: the file is missing`);
  const scripts = scriptsIn(files, "");
  const parsed = parseDocumentAs(MethodFile, METHOD_FILE, text, (file) => recipeProblems({ ...file, scripts }, tools));
  const { format: _format, id, title, description, routing, scope, approval, customerDraft, ...recipe } = parsed;
  const checks = Object.keys(files)
    .sort()
    .flatMap((path) => {
      const name = /^checks\/([^/]+)\.ya?ml$/.exec(path)?.[1];
      return name ? [parseCheck(files, path, name, tools)] : [];
    });
  return {
    profile: { id, title, description, routing, scope, approval, customerDraft },
    recipe: Recipe.parse({ ...recipe, scripts }),
    checks,
  };
}

export async function readFiles(dir: string): Promise<Files> {
  const paths = await readdir(dir, { recursive: true }).catch((error: unknown) => {
    throw new KnackError("method", `Cannot read the folder ${dir}: ${messageOf(error)}`, { cause: error });
  });
  const wanted = paths
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.(ya?ml|js|json)$/.test(path) && !/(^|\/)\./.test(path));
  const read = (file: string): Promise<string> =>
    readText(file).catch((error: unknown) => {
      throw new KnackError("method", `Cannot read ${file}: ${messageOf(error)}`, { cause: error });
    });
  return Object.fromEntries(await Promise.all(wanted.sort().map(async (path) => [path, await read(join(dir, path))])));
}

export async function loadFolder(dir: string, tools?: Toolbox): Promise<MethodFolder> {
  const files = await readFiles(dir);
  try {
    return parseFolder(files, tools);
  } catch (error) {
    if (!(error instanceof KnackError)) throw error;
    const located = error.message.replaceAll(/^(?=.)/gm, () => join(dir, "/"));
    throw new KnackError("method", located, { cause: error });
  }
}
