// Three-way merges of versions. A merge only proposes: the gate decides whether the result is sound.
import { diff3Merge, diffIndices } from "node-diff3";
import { KnackError } from "../base/errors.ts";
import { recipeFiles } from "../method/files.ts";
import { entryScriptsOf, type Recipe, recipeHash, scriptsUsedBy } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";
import { applyChanges } from "./edits.ts";

/** The comparison is quadratic, and a clash of this size is a rewrite in any case. */
const MOST_WORDS = 3000;

interface Sides<T> {
  base: T;
  ours: T;
  theirs: T;
}

export interface MergeOptions {
  /** Also merges changes to different words of one line. Only for a result whose every answer the gate compares. */
  byWord?: boolean;
}

/** diff3 calls it a conflict when two changes merely touch, as two lessons' lines at the end of one list do. */
function applyBoth({ base, ours, theirs }: Sides<string[]>): string[] | undefined {
  const hunks = [...diffIndices(base, ours), ...diffIndices(base, theirs)]
    .map(({ buffer1: [start = 0, length = 0], buffer2Content: items }) => ({ start, end: start + length, items }))
    .toSorted((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[] = [];
  let last = { start: -1, end: 0 };
  for (const hunk of hunks) {
    // Nothing says which of two insertions at one place comes first, or whether both are wanted.
    if (hunk.start < last.end || (hunk.start === last.start && hunk.end === last.end)) return undefined;
    merged.push(...base.slice(last.end, hunk.start), ...hunk.items);
    last = hunk;
  }
  return [...merged, ...base.slice(last.end)];
}

function mergeItems(
  { base, ours, theirs }: Sides<string[]>,
  resolve: (clash: Sides<string[]>) => string[] | undefined,
): string[] | undefined {
  const parts = diff3Merge(ours, base, theirs).map(({ ok, conflict }) =>
    conflict ? resolve({ base: conflict.o, ours: conflict.a, theirs: conflict.b }) : ok,
  );
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function mapSides<T, R>({ base, ours, theirs }: Sides<T>, change: (side: T) => R): Sides<R> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

/** Two statements that look alike on one line are told apart by their whole text, where words alone are ambiguous. */
function replaceOnce(lines: Sides<string[]>): string[] | undefined {
  const { base, ours, theirs } = mapSides(lines, (side) => side.join(""));
  const [before, after, more] = base.trim() === "" ? [] : ours.split(base.trim());
  return after === undefined || more !== undefined ? undefined : [`${before}${theirs.trim()}${after}`];
}

function mergeWords(lines: Sides<string[]>): string[] | undefined {
  const words = mapSides(lines, (side): string[] => side.join("").match(/\s*(?:\w+|[^\w\s])|\s+/g) ?? []);
  return Object.values(words).every(({ length }) => length <= MOST_WORDS) ? mergeItems(words, applyBoth) : undefined;
}

/** Undefined where the two sides change the same place. */
export function mergeText(sides: Sides<string>, { byWord = false }: MergeOptions = {}): string | undefined {
  const { base, ours, theirs } = sides;
  if (theirs === base || theirs === ours) return ours;
  if (ours === base) return theirs;
  const lines = mapSides(sides, (text) => text.split(/(?<=\n)/));
  return mergeItems(
    lines,
    (clash) => applyBoth(clash) ?? (byWord ? (replaceOnce(clash) ?? mergeWords(clash)) : undefined),
  )?.join("");
}

const scriptsRunBy = ({ steps, scripts }: Recipe): Recipe["scripts"] => scriptsUsedBy(entryScriptsOf(steps), scripts);

/** `ours`, with what leads from `base` to `theirs`. Undefined where they clash, or the result is no valid version. */
export function mergeRecipes(sides: Sides<Recipe>, tools: Toolbox, options?: MergeOptions): Recipe | undefined {
  if (recipeHash(sides.base) === recipeHash(sides.theirs)) return sides.ours;
  if (recipeHash(sides.base) === recipeHash(sides.ours)) return sides.theirs;
  const { base, ours, theirs } = mapSides(sides, recipeFiles);
  const files: { path: string; content: string }[] = [];
  // A script that `theirs` lacks is dropped below, if nothing uses it any more.
  for (const [path, text] of Object.entries(theirs)) {
    if (text === base[path]) continue;
    if (base[path] !== undefined && ours[path] === undefined) return undefined;
    const content = mergeText({ base: base[path] ?? "", ours: ours[path] ?? "", theirs: text }, options);
    if (content === undefined) return undefined;
    files.push({ path, content });
  }
  try {
    const merged = applyChanges(sides.ours, { edits: [], files }, tools);
    // A change to a script that no step runs any more would merge, and be lost all the same.
    const [ran, runs] = [scriptsRunBy(sides.theirs), scriptsRunBy(merged)];
    return files.every(({ path }) => !(path in ran) || path in runs) ? merged : undefined;
  } catch (error) {
    if (error instanceof KnackError) return undefined;
    throw error;
  }
}
