import { isObject, type Json, toJson } from "../../base/json.ts";
import { SOURCE_MARK } from "../describe.ts";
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

/** A status or a key, which a customer called "Open" or "Team" must not turn into nonsense. */
const isMachineWord = (value: string, [key = "", parent = ""]: string[]): boolean =>
  /^[a-z_.-]+$/.test(value) && !["text", "name", "object"].includes(key) && !["inputs", "args"].includes(parent);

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

  function withoutThem(text: string): string {
    // A recalled fact about them says too much even without the name.
    const claim = text.slice(0, Math.max(0, text.search(SOURCE_MARK)));
    return withoutNames(withoutIds(claim)) === claim ? withoutNames(withoutIds(text)) : `[${ERASED}]`;
  }

  /** `keys` lead to the value, innermost first. */
  function walk(value: Json, keys: string[], hasNames: boolean): Json {
    if (typeof value === "string")
      return hasNames && !isMachineWord(value, keys) ? withoutThem(value) : withoutIds(value);
    if (Array.isArray(value)) return value.map((item) => walk(item, keys, hasNames));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [withoutIds(name), walk(item, [name, ...keys], hasNames)]),
    );
  }

  const changes = (record: unknown, hasNames: boolean): boolean =>
    JSON.stringify(walk(toJson(record), [], hasNames)) !== JSON.stringify(toJson(record));
  return {
    identifies: (record) => changes(record, false),
    names: (record) => changes(record, true),
    redact: <T>(record: T) => walk(toJson(record), [], true) as T,
  };
}
