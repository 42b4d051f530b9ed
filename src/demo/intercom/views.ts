import { z } from "zod";
import type { Company, Contact, Conversation, IntercomData } from "./data.ts";

export function contactView({ companyIds, ...contact }: Contact): object {
  const data = companyIds.slice(0, 10).map((id) => ({ type: "company", id, url: `/companies/${id}` }));
  const companies = { type: "list", data, total_count: companyIds.length, has_more: companyIds.length > data.length };
  return { type: "contact", role: "user", ...contact, companies };
}

export const attributeView = (name: string): object => ({
  name,
  full_name: `custom_attributes.${name}`,
  data_type: "string",
});

export function companyView(company: Company, { contacts }: IntercomData): object {
  const user_count = contacts.filter(({ companyIds }) => companyIds.includes(company.id)).length;
  return { type: "company", ...company, user_count, plan: {} };
}

function threadView({ id, contactIds, created_at, updated_at, state }: Conversation): object {
  const contacts = { type: "contact.list", contacts: contactIds.map((contact) => ({ type: "contact", id: contact })) };
  return { id, created_at, updated_at, open: state !== "closed", contacts };
}

/** As a search gives it: without parts. */
export function conversationOutline(conversation: Conversation, { contacts }: IntercomData): object {
  const { id, name, email } = contacts.find((contact) => contact.id === conversation.contactIds[0]) ?? {};
  const source = {
    type: "conversation",
    subject: "",
    body: conversation.body,
    author: { type: "user", id, name, email },
  };
  return { type: "conversation", ...threadView(conversation), title: null, state: conversation.state, source };
}

export function conversationView(conversation: Conversation, data: IntercomData): object {
  const conversation_parts = { type: "conversation_part.list", conversation_parts: conversation.parts.slice(-500) };
  return { ...conversationOutline(conversation, data), conversation_parts };
}

export function ticketView(ticket: Conversation): object {
  return {
    type: "ticket",
    ...threadView(ticket),
    ticket_parts: { type: "ticket_part.list", ticket_parts: ticket.parts },
  };
}

export function listView(records: object[], url: URL, defaultSize: number): object {
  const page = Number(url.searchParams.get("page") ?? 1);
  const per_page = Number(url.searchParams.get("per_page") ?? defaultSize);
  const pages = { type: "pages", page, per_page, total_pages: Math.ceil(records.length / per_page) };
  return {
    type: "list",
    data: records.slice((page - 1) * per_page, page * per_page),
    total_count: records.length,
    pages,
  };
}

/** Intercom's search reference calls `IN` a shortcut for OR. Counting its values as a group is the stricter reading. */
const Filter = z
  .object({ field: z.string(), operator: z.string(), value: z.unknown() })
  .refine(({ value }) => !Array.isArray(value) || value.length <= 15);
const groupOf = <T>(item: z.ZodType<T>) =>
  z.object({ operator: z.enum(["AND", "OR"]), value: z.array(item).min(1).max(15) });
const Query = z.union([Filter, groupOf(z.union([Filter, groupOf(Filter)]))]);
type Query = z.infer<typeof Query>;

/** Intercom's limits on a search: two levels, 15 filters in a group and 150 results on a page. */
const Search = z.object({
  query: Query,
  pagination: z.object({ per_page: z.int().max(150).optional(), starting_after: z.string().optional() }).default({}),
});

/** By field name, how to read it from a record. */
export type Fields<T> = Record<string, (record: T) => unknown>;

/** Minds case, the stricter of the two things that Intercom might do. */
function matchesFilter(actual: unknown, operator: string, wanted: unknown): boolean {
  if (Array.isArray(actual)) return actual.some((item) => matchesFilter(item, operator, wanted));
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

/** A page of matches under `key`, or undefined for a search that Intercom would refuse. */
export function runSearch<T>(
  body: string,
  key: string,
  records: T[],
  fields: Fields<T>,
  view: (record: T) => object,
): object | undefined {
  const search = Search.safeParse(JSON.parse(body)).data;
  if (!search || fieldsIn(search.query).some((field) => !(field in fields))) return undefined;
  const matches = (record: T, query: Query): boolean =>
    "field" in query
      ? matchesFilter(fields[query.field]?.(record), query.operator, query.value)
      : query.value[query.operator === "AND" ? "every" : "some"]((inner) => matches(record, inner));
  const all = records.filter((record) => matches(record, search.query));
  const { per_page = 20, starting_after = "0" } = search.pagination;
  const end = Number(starting_after) + per_page;
  return {
    type: key === "data" ? "list" : key.replace(/s$/, ".list"),
    [key]: all.slice(Number(starting_after), end).map(view),
    total_count: all.length,
    pages: { type: "pages", per_page, ...(end < all.length && { next: { starting_after: String(end) } }) },
  };
}
