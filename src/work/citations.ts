import { isObject, type Json, leavesOf, nodesOf, type Path, valueAt, withValueAt } from "../base/json.ts";
import type { Read } from "../method/checks.ts";
import { matchesField, type Toolbox } from "../method/tool.ts";

/** Where a cited field is: which read, and the path within its result. */
export interface Spot<Value = Json> {
  read: number;
  path: Path;
  value: Value;
}

export function asNumber(value: Json | undefined): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

const isName = (value: Json | undefined): value is string | number =>
  typeof value === "string" || typeof value === "number";

type Named = [name: string, record: Spot];

/** Each result under its tool's name, and each object under its `id`. */
function recordsById(reads: Read[]): Named[] {
  const named: Named[] = [];
  const visit = (value: Json, read: number, path: Path): void => {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value) && isName(value.id)) named.push([String(value.id), { read, path, value }]);
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (typeof inner === "object") visit(inner, read, [...path, key]);
    }
  };
  for (const [read, { tool, result }] of reads.entries()) {
    named.push([tool, { read, path: [], value: result }]);
    visit(result, read, []);
  }
  return named;
}

/** Each result as `tool(argument)`, and each object that has no `id` under the fields that its tool declares as ids. */
function recordsByOtherNames(reads: Read[], tools: Toolbox): Named[] {
  const named: Named[] = [];
  for (const [read, { tool, args, result }] of reads.entries()) {
    for (const [, given] of leavesOf(args)) named.push([`${tool}(${given})`, { read, path: [], value: result }]);
    const ids = tools.get(tool)?.fields.ids ?? [];
    for (const [path, value] of nodesOf(result)) {
      if (!isObject(value) || isName(value.id)) continue;
      for (const [key, id] of Object.entries(value))
        if (isName(id) && matchesField(ids, [...path, key])) named.push([String(id), { read, path, value }]);
    }
  }
  return named;
}

const LONGEST_CITATION = 1000;

function fieldsNamed(cite: string, records: Map<string, Named[]>): Spot[] {
  if (cite.length > LONGEST_CITATION) return [];
  // An id may hold dots itself, so every split is tried.
  return [...cite.matchAll(/[.[]/g)].flatMap(({ index }) => {
    const keys = cite.slice(index).split(/[.[\]]+/);
    const field = keys.filter(Boolean).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    return (records.get(cite.slice(0, index)) ?? []).flatMap(([, { read, path, value: record }]) => {
      const value = valueAt(record, field);
      return value === undefined ? [] : [{ read, path: [...path, ...field], value }];
    });
  });
}

/** Resolves `<record>.<path>` to the fields that it names. A record that was read twice has two spots. */
export function locateFields(reads: Read[], tools: Toolbox): (cite: string) => Spot[] {
  const byId = Map.groupBy(recordsById(reads), ([name]) => name);
  // Most citations are by id, and the gate resolves thousands, so the other names are found only when needed.
  let byOtherName: typeof byId | undefined;
  return (cite) => {
    const spots = fieldsNamed(cite, byId);
    if (spots.length > 0) return spots;
    byOtherName ??= Map.groupBy(recordsByOtherNames(reads, tools), ([name]) => name);
    return fieldsNamed(cite, byOtherName);
  };
}

/** The same for a figure, which can cite only numbers. */
export function locateCitations(reads: Read[], tools: Toolbox): (cite: string) => Spot<number>[] {
  const locate = locateFields(reads, tools);
  return (cite) =>
    locate(cite).flatMap((spot) => {
      const value = asNumber(spot.value);
      return value === undefined ? [] : [{ ...spot, value }];
    });
}

/** A citation that holds in these records, of money if there is any, to show a model how one is written. */
export function exampleCitation(reads: Read[], tools: Toolbox): string {
  const byId = recordsById(reads).filter(([name]) => !tools.has(name));
  const fields = [...byId, ...recordsByOtherNames(reads, tools).toReversed()].flatMap(
    ([name, { read, path, value }]) => {
      const money = tools.get(reads[read]?.tool ?? "")?.fields.money ?? [];
      const numbers = Object.entries(isObject(value) ? value : {}).filter(([, field]) => typeof field === "number");
      return numbers.map(([key]) => ({ cite: `${name}.${key}`, isMoney: matchesField(money, [...path, key]) }));
    },
  );
  return (fields.find(({ isMoney }) => isMoney) ?? fields[0])?.cite ?? "rec_1.amount";
}

/** The reads with one field of a result replaced. */
export function withAltered(reads: Read[], { read, path }: Omit<Spot, "value">, value: Json): Read[] {
  return reads.map((old, at) => (at === read ? { ...old, result: withValueAt(old.result, path, value) } : old));
}
