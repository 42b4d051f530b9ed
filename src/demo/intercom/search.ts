import { z } from "zod";

const Filter = z.object({ field: z.string(), operator: z.string(), value: z.unknown() });
const groupOf = <T>(item: z.ZodType<T>) =>
  z.object({ operator: z.enum(["AND", "OR"]), value: z.array(item).min(1).max(15) });
const Query = z.union([Filter, groupOf(z.union([Filter, groupOf(Filter)]))]);
type Query = z.infer<typeof Query>;

/** Holds a search to Intercom's limits: two levels, 15 filters in a group and 150 results on a page. */
const Search = z.object({
  query: Query,
  pagination: z.object({ per_page: z.int().max(150).optional(), starting_after: z.string().optional() }).default({}),
});

/** By field name, how to read it from a record. */
export type Fields<T> = Record<string, (record: T) => unknown>;

/** Minds case, the stricter of the two things that Intercom might do. */
function holds(actual: unknown, operator: string, wanted: unknown): boolean {
  if (Array.isArray(actual)) return actual.some((item) => holds(item, operator, wanted));
  if (operator === "IN") return Array.isArray(wanted) && wanted.includes(actual);
  if (operator === "=") return actual === wanted;
  if (operator === "!=") return actual !== wanted;
  if (operator === ">") return Number(actual) >= Number(wanted);
  if (typeof actual !== "string") return false;
  return operator === "^" ? actual.startsWith(String(wanted)) : operator === "~" && actual.includes(String(wanted));
}

function fieldsIn(query: Query): string[] {
  return "field" in query ? [query.field] : query.value.flatMap(fieldsIn);
}

/** Undefined for a search that Intercom would refuse. */
export function runSearch<T>(
  body: string,
  records: T[],
  fields: Fields<T>,
): { found: T[]; total_count: number; pages: object } | undefined {
  const search = Search.safeParse(JSON.parse(body)).data;
  if (!search || fieldsIn(search.query).some((field) => !(field in fields))) return undefined;
  const matches = (record: T, query: Query): boolean =>
    "field" in query
      ? holds(fields[query.field]?.(record), query.operator, query.value)
      : query.value[query.operator === "AND" ? "every" : "some"]((inner) => matches(record, inner));
  const all = records.filter((record) => matches(record, search.query));
  const { per_page = 20, starting_after = "0" } = search.pagination;
  const end = Number(starting_after) + per_page;
  return {
    found: all.slice(Number(starting_after), end),
    total_count: all.length,
    pages: { type: "pages", per_page, ...(end < all.length && { next: { starting_after: String(end) } }) },
  };
}
