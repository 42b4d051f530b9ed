// A proposer's edits, applied to a version.
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import { parseDocumentAs } from "../method/document.ts";
import { recipeFiles } from "../method/files.ts";
import { type Files, METHOD_FILE } from "../method/folder.ts";
import { entryScriptsOf, Recipe, recipeFields, ScriptName, scriptsUsedBy, recipeProblems } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";

/** About twice the largest shipped method. */
const MOST_CHARACTERS = 120_000;
const MOST_CHANGES = 100;

export const changeFields = {
  edits: z.array(z.object({ path: z.string(), find: z.string(), replace: z.string() })).default([]),
  /** Whole files, for those that are new. */
  files: z.array(z.object({ path: z.string(), content: z.string() })).default([]),
};
export type Changes = z.infer<z.ZodObject<typeof changeFields>>;

/** A proposer writes a version and nothing else: a scope or a check in its `method.yaml` is an unknown key. */
const RecipeFile = z.strictObject(recipeFields);

export function refuseIfTooLarge({ edits, files }: Changes): void {
  if (edits.length + files.length > MOST_CHANGES || JSON.stringify([edits, files]).length > MOST_CHARACTERS)
    throw new KnackError(
      "method",
      `A revision may hold ${MOST_CHANGES} edits and ${MOST_CHARACTERS} characters at most.`,
    );
}

/** An edit that would apply to this file, to show a proposer whose own did not. */
function exampleEdit(path: string, text: string): string {
  const find = text.split("\n").find((line) => line.trim() !== "" && text.split(line).length === 2) ?? text;
  return JSON.stringify({ path, find, replace: `${find}\n…` });
}

function applyEdit(files: Files, { path, find, replace }: Changes["edits"][number]): string {
  const text = files[path];
  if (find === "" && text === undefined) return replace;
  if (text === undefined)
    throw new KnackError("method", `${path}: there is no such file. Give a new one whole, under files.`);
  const parts = text.split(find);
  if (find !== "" && parts.length === 2) return parts.join(replace);
  const fault = `${JSON.stringify(shorten(find, 200))} occurs ${parts.length - 1} times, and find must occur exactly once`;
  throw new KnackError("method", `${path}: ${fault}. A valid edit: ${exampleEdit(path, text)}`);
}

/** Throws a "method" error that the proposer can act on. */
export function applyChanges(parent: Recipe, { edits, files: whole }: Changes, tools: Toolbox): Recipe {
  const stray = [...whole, ...edits].find(({ path }) => path !== METHOD_FILE && !ScriptName.safeParse(path).success);
  if (stray)
    throw new KnackError("method", `${stray.path}: only ${METHOD_FILE} and .js files beside it can be changed`);
  const files = recipeFiles(parent);
  for (const { path, content } of whole) files[path] = content;
  for (const edit of edits) files[edit.path] = applyEdit(files, edit);

  const { [METHOD_FILE]: text = "", ...scripts } = files;
  const fields = parseDocumentAs(RecipeFile, METHOD_FILE, text, (file) => recipeProblems({ ...file, scripts }, tools));
  // A script that no step used before may be there for a command, so only those that this edit orphans are dropped.
  const usedBefore = scriptsUsedBy(entryScriptsOf(parent.steps), parent.scripts);
  const spare = Object.keys(parent.scripts).filter((name) => !(name in usedBefore));
  return Recipe.parse({ ...fields, scripts: scriptsUsedBy([...entryScriptsOf(fields.steps), ...spare], scripts) });
}
