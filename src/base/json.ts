import { createHash } from "node:crypto";
import { z } from "zod";
import { KnackError } from "./errors.ts";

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

/** Whatever reads JSON walks it by recursion, so what comes from outside is held to this. */
export const MOST_JSON_DEPTH = 200;

export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

/** `what` starts the message: a file's name, or "The tool's result". */
export function tooDeep(what: string): KnackError {
  return new KnackError("refused", `${what} is nested more than ${MOST_JSON_DEPTH} levels deep.`);
}

export function requireShallow<T>(what: string, value: T): T {
  if (isDeeperThan(MOST_JSON_DEPTH, value)) throw tooDeep(what);
  return value;
}

/** Undefined for text that is not JSON. It refuses JSON that is too deep, under the name `what`. */
export function tryJson(text: string, what: string = "The JSON"): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  return requireShallow(what, value);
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
