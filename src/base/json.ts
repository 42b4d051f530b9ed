import { createHash } from "node:crypto";
import { z } from "zod";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** Shallow on purpose: the values come from a JSON or YAML parser, and walking large records again is slow. */
export const Json: z.ZodType<Json> = z.custom<Json>((value) => value !== undefined, "A value is required");
export const JsonObject: z.ZodType<JsonObject> = z.record(z.string(), Json);

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What a value becomes once stored: no `undefined`, and no class instances. */
export function toJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value) ?? "null") as Json;
}

/** Undefined for text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

export function hashOf(value: unknown): string {
  return createHash("sha256").update(canonical(value)).digest("hex");
}

/** Ids follow from their cause, so work that is redone after a crash lands on the same rows and markers. */
export function idFor(prefix: string, ...cause: (string | number)[]): string {
  return `${prefix}_${hashOf(cause).slice(0, 12)}`;
}

export type Path = (string | number)[];
export type Leaf = string | number | boolean | null;

/** The value itself and everything inside it, parents first. */
export function* nodesOf(value: Json, path: Path = []): Generator<[Path, Json]> {
  yield [path, value];
  if (typeof value !== "object" || value === null) return;
  const inner = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, item] of inner) yield* nodesOf(item, [...path, key]);
}

export function* leavesOf(value: Json, path: Path = []): Generator<[Path, Leaf]> {
  for (const [at, node] of nodesOf(value, path)) if (typeof node !== "object" || node === null) yield [at, node];
}

export function mapLeaves(value: Json, change: (leaf: Leaf, path: Path) => Json, path: Path = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isObject(value)) return change(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]));
}

export function valueAt(value: Json | undefined, path: Path): Json | undefined {
  let current = value;
  for (const key of path) {
    if (Array.isArray(current)) current = current[Number(key)];
    else current = isObject(current) && Object.hasOwn(current, key) ? current[key] : undefined;
  }
  return current;
}

/** A copy with one value replaced; everything off the path is shared. */
export function withValueAt(value: Json, [key, ...rest]: Path, replacement: Json): Json {
  if (key === undefined) return replacement;
  const inner = withValueAt(valueAt(value, [key]) ?? null, rest, replacement);
  return Array.isArray(value) ? value.with(Number(key), inner) : { ...(isObject(value) ? value : {}), [key]: inner };
}

export function* batchesOf<T>(items: T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Each id once, at the place where it first stands, with its last item. */
export function distinctById<T extends { id: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** The items whose conditions hold. */
export function thoseThatHold<T>(entries: [condition: unknown, item: T][]): T[] {
  return entries.flatMap(([holds, item]) => (holds ? [item] : []));
}
