import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { stringify } from "yaml";
import { KnackError, messageOf } from "../base/errors.ts";
import type { Check, Fixture, Rule } from "./checks.ts";
import { type Files, METHOD_FILE, type MethodFolder } from "./folder.ts";
import type { Recipe, Step } from "./recipe.ts";

const toYaml = (value: unknown): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

/** In the order in which a reader wants to meet them. */
function readableStep({ id, about, when, each, limit, args, confirms, ...action }: Step): object {
  return { id, about, ...action, when, each, limit, args, confirms };
}

function readableRecipe({ inputs, figures, findings, guidance, steps, report, layout, hide }: Recipe): object {
  const declared = { inputs, figures, findings };
  return { ...declared, guidance: guidance || undefined, steps: steps.map(readableStep), report, layout, hide };
}

/** A version alone: `method.yaml` without the profile, and the scripts. */
export function recipeFiles(recipe: Recipe): Files {
  return { [METHOD_FILE]: toYaml(readableRecipe(recipe)), ...recipe.scripts };
}

const fixtureFile = (name: string): string => `fixtures/${name}.json`;

function fixtureFiles(fixture: Fixture | undefined, name: string): Files {
  return fixture ? { [`checks/${fixtureFile(name)}`]: `${JSON.stringify(fixture, null, 2)}\n` } : {};
}

function ruleFiles({ name: _name, applies, holds, fixture, ...fields }: Rule, name: string): Files {
  const named = { applies: `${name}.applies.js`, holds: `${name}.holds.js`, fixture: fixture && fixtureFile(name) };
  return {
    [`checks/${name}.yaml`]: toYaml({ ...fields, ...named }),
    [`checks/${named.applies}`]: applies,
    [`checks/${named.holds}`]: holds,
    ...fixtureFiles(fixture, name),
  };
}

export function checkFiles(check: Check, name: string): Files {
  if (check.kind === "rule") return ruleFiles(check, name);
  const { kind, title, expect } = check;
  if (check.kind === "case") {
    return {
      [`checks/${name}.yaml`]: toYaml({ kind, title, fixture: fixtureFile(name), expect }),
      ...fixtureFiles(check.fixture, name),
    };
  }
  return {
    [`checks/${name}.yaml`]: toYaml({ kind, title, expect, script: check.script }),
    ...Object.fromEntries(Object.entries(check.scripts).map(([file, text]) => [`checks/${file}`, text])),
  };
}

/** Where two checks share a name, the later one keeps it. */
export function folderFiles({ profile, recipe, checks }: MethodFolder): Files {
  const files: Files = {
    [METHOD_FILE]: toYaml({ format: 1, ...profile, ...readableRecipe(recipe) }),
    ...recipe.scripts,
  };
  for (const [index, check] of checks.entries()) {
    const isShadowed = checks.some(({ name }, other) => other > index && name === check.name);
    Object.assign(files, checkFiles(check, isShadowed ? `${check.name}-earlier-${index}` : check.name));
  }
  return files;
}

export async function writeFiles(dir: string, files: Files): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    try {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), text);
    } catch (error) {
      throw new KnackError("refused", `Cannot write ${join(dir, path)}: ${messageOf(error)}`, { cause: error });
    }
  }
}

export function changedFiles(before: Recipe | undefined, after: Recipe): { path: string; patch: string }[] {
  const [old, fresh] = [before ? recipeFiles(before) : {}, recipeFiles(after)];
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  const patchOf = (path: string): string =>
    createTwoFilesPatch(`a/${path}`, `b/${path}`, old[path] ?? "", fresh[path] ?? "", undefined, undefined, options);
  const changed = Object.keys({ ...old, ...fresh }).filter((path) => old[path] !== fresh[path]);
  return changed.map((path) => ({ path, patch: patchOf(path) }));
}

export function diffRecipes(before: Recipe | undefined, after: Recipe): string {
  return changedFiles(before, after)
    .map(({ patch }) => patch)
    .join("")
    .trimEnd();
}
