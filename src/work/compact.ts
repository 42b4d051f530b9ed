// Records and field notes as a model is shown them, with nothing said twice.
import { canonical, isObject, type Json, type JsonObject } from "../base/json.ts";

const SAME_AS_BEFORE = "^";
/** A smaller saving is not worth a record that is harder to read. */
const LEAST_SAVING = 40;

export const COMPACT_GUIDE = `Null fields are not shown. An object with "${SAME_AS_BEFORE}" shows only how it differs from \
the last one at the same path.`;

/** JSON in which a list of like records costs little more than its first. Only null and absent look the same. */
export function compact(value: Json): string {
  const lastAt = new Map<string, JsonObject>();

  function shorter(node: Json, path: string): Json {
    if (Array.isArray(node)) return node.map((item) => shorter(item, path));
    if (!isObject(node)) return node;
    const last = lastAt.get(path) ?? {};
    lastAt.set(path, node);
    const present = Object.keys(node).filter((key) => node[key] !== null);
    const same = present.filter((key) => canonical(node[key]) === canonical(last[key] ?? null));
    const fields = (keys: string[]): JsonObject =>
      Object.fromEntries(keys.map((key) => [key, shorter(node[key] ?? null, `${path}.${key}`)]));
    if (JSON.stringify(same.map((key) => [key, node[key]])).length < LEAST_SAVING + 2 * same.length)
      return fields(present);
    const gone = Object.keys(last).filter((key) => last[key] !== null && !present.includes(key));
    return { [SAME_AS_BEFORE]: 1, ...fields([...present.filter((key) => !same.includes(key)), ...gone]) };
  }

  return JSON.stringify(shorter(value, ""));
}

/** Each list with its first item whole, and only the plain fields of the others. That shows the shape, and what there is. */
export function outline(value: Json): Json {
  const mapFields = (record: JsonObject, change: (field: Json) => Json): Json =>
    Object.fromEntries(Object.entries(record).map(([key, field]) => [key, change(field)]));
  if (!Array.isArray(value)) return isObject(value) ? mapFields(value, outline) : value;
  const isFilled = (field: Json): boolean => typeof field === "object" && Object.keys(field ?? {}).length > 0;
  return value.map((item, at) =>
    at > 0 && isObject(item) ? mapFields(item, (field) => (isFilled(field) ? "…" : field)) : outline(item),
  );
}

/** Gives the lines of a text that it has not given before. Tools of one service share most of their notes. */
export function createUnrepeated(): (text: string) => string {
  const seen = new Set<string>([""]);
  return (text) => {
    const fresh = text.split("\n").filter((line) => !seen.has(line));
    for (const line of fresh) seen.add(line);
    return fresh.join("\n");
  };
}
