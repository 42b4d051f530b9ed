import { isObject, type Json, type Path, valueAt, withValueAt } from "../base/json.ts";
import type { Read } from "../method/checks.ts";

/** Where a cited field is: which read, and the path within its result. */
interface Spot {
  read: number;
  path: Path;
  value: number;
}

export function asNumber(value: Json | undefined): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

/**
 * Resolves `<record id>.<path>` to the numbers that it names. A record that was read twice has two spots. A result
 * without ids is cited by its tool's name, as in `crm.count.total`.
 */
export function locateCitations(reads: Read[]): (cite: string) => Spot[] {
  const records = new Map<string, { read: number; path: Path; record: Json }[]>();
  const remember = (id: string, read: number, path: Path, record: Json): void => {
    records.set(id, [...(records.get(id) ?? []), { read, path, record }]);
  };
  const visit = (value: Json, read: number, path: Path): void => {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value) && (typeof value.id === "string" || typeof value.id === "number"))
      remember(String(value.id), read, path, value);
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (typeof inner === "object") visit(inner, read, [...path, key]);
    }
  };
  for (const [index, { tool, result }] of reads.entries()) {
    remember(tool, index, [], result);
    visit(result, index, []);
  }

  return (cite) =>
    // An id may hold dots itself, so every split is tried.
    [...cite.matchAll(/[.[]/g)].flatMap(({ index }) => {
      const field = cite
        .slice(index)
        .split(/[.[\]]+/)
        .filter(Boolean)
        .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
      return (records.get(cite.slice(0, index)) ?? []).flatMap(({ read, path, record }) => {
        const value = asNumber(valueAt(record, field));
        return value === undefined ? [] : [{ read, path: [...path, ...field], value }];
      });
    });
}

/** The reads with one field of a result replaced. */
export function withAltered(reads: Read[], { read, path }: Omit<Spot, "value">, value: Json): Read[] {
  return reads.map((old, at) => (at === read ? { ...old, result: withValueAt(old.result, path, value) } : old));
}
