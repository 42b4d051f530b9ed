import { isObject, type Json, toJson } from "../../base/json.ts";
import { isTeammate, shortName } from "../names.ts";
import type { Target } from "./target.ts";

export const ERASED = "erased";

export interface Redactor {
  /** Whether a record holds one of their ids or addresses. */
  identifies(record: unknown): boolean;
  names(record: unknown): boolean;
  /** A copy with their names and ids replaced, in keys too. The same name always gives the same text. */
  redact<T>(record: T): T;
}

const START = String.raw`(?<![\p{L}\p{N}])`;
const END = String.raw`(?![\p{L}\p{N}])`;
const NEVER = "(?!)";

const oneOf = (texts: Iterable<string>): string =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .map((text) => RegExp.escape(text).replaceAll("\\x20", String.raw`\s+`))
    .join("|") || NEVER;

/** Fields that hold Knack's own words, which a name such as "Open" or "Team" must not turn into nonsense. */
const STRUCTURAL = new Set([
  "kind",
  "state",
  "status",
  "standing",
  "surface",
  "audience",
  "origin",
  "aspect",
  "from",
  "tool",
  "step",
  "methodId",
  "before",
  "after",
  "style",
]);

export function createRedactor({ entity, names, ids }: Target): Redactor {
  const idPattern = new RegExp(`${START}(?:${oneOf(ids)})${END}`, "giu");
  // A teammate's first name alone could be a colleague's, so only a customer's short name counts.
  const short = isTeammate(entity) ? [] : [...names].map(shortName);
  const whole = oneOf(new Set([...names, ...short]));
  const namePattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}_@./-])(?:${whole})(?![\p{L}\p{N}_@-]|\.\p{L})(?=( \p{L}+)?)`,
    "giu",
  );
  const fullNames = new Set([...names].filter((name) => /\s/.test(name)).map((name) => name.toLowerCase()));

  const withoutNames = (text: string): string =>
    text.replaceAll(namePattern, (name: string, next: string | undefined) => {
      // "Northwind EU" is someone else.
      const isAnother = !fullNames.has(name.toLowerCase()) && /^ \p{Lu}\p{L}/u.test(next ?? "");
      return isAnother ? name : `[${ERASED}]`;
    });
  const withoutIds = (text: string): string => text.replaceAll(idPattern, ERASED);

  function walk(value: Json, key: string, hasNames: boolean): Json {
    if (typeof value === "string")
      return hasNames && !STRUCTURAL.has(key) ? withoutNames(withoutIds(value)) : withoutIds(value);
    if (Array.isArray(value)) return value.map((item) => walk(item, key, hasNames));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [withoutIds(name), walk(item, name, hasNames)]),
    );
  }

  const changes = (record: unknown, hasNames: boolean): boolean =>
    JSON.stringify(walk(toJson(record), "", hasNames)) !== JSON.stringify(toJson(record));
  return {
    identifies: (record) => changes(record, false),
    names: (record) => changes(record, true),
    redact: <T>(record: T) => walk(toJson(record), "", true) as T,
  };
}
