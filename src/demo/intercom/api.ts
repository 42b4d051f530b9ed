import { z } from "zod";
import { wordsIn } from "../../base/text.ts";
import type { SeenRequest, StandInReply } from "../loopback.ts";
import type { Admin, Company, Contact, Conversation, IntercomData, Part } from "./data.ts";

function contactView({ companyIds, ...contact }: Contact): object {
  const data = companyIds.slice(0, 10).map((id) => ({ type: "company", id, url: `/companies/${id}` }));
  const companies = { type: "list", data, total_count: companyIds.length, has_more: companyIds.length > data.length };
  return { type: "contact", role: "user", ...contact, companies };
}

const attributeView = (name: string): object => ({
  name,
  full_name: `custom_attributes.${name}`,
  data_type: "string",
});

function companyView(company: Company, { contacts }: IntercomData): object {
  const user_count = contacts.filter(({ companyIds }) => companyIds.includes(company.id)).length;
  return { type: "company", ...company, user_count, plan: {} };
}

function threadView({ id, contactIds, created_at, updated_at, state }: Conversation): object {
  const contacts = { type: "contact.list", contacts: contactIds.map((contact) => ({ type: "contact", id: contact })) };
  return { id, created_at, updated_at, open: state !== "closed", contacts };
}

/** As a search gives it: without parts. */
function conversationOutline(conversation: Conversation, { contacts }: IntercomData): object {
  const { id, name, email } = contacts.find((contact) => contact.id === conversation.contactIds[0]) ?? {};
  const source = {
    type: "conversation",
    subject: "",
    body: conversation.body,
    author: { type: "user", id, name, email },
  };
  return { type: "conversation", ...threadView(conversation), title: null, state: conversation.state, source };
}

function conversationView(conversation: Conversation, data: IntercomData): object {
  const conversation_parts = { type: "conversation_part.list", conversation_parts: conversation.parts.slice(-500) };
  return { ...conversationOutline(conversation, data), conversation_parts };
}

function ticketView(ticket: Conversation): object {
  return {
    type: "ticket",
    ...threadView(ticket),
    ticket_parts: { type: "ticket_part.list", ticket_parts: ticket.parts },
  };
}

function listView(records: object[], url: URL, defaultSize: number): object {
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
function runSearch<T>(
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

/** An internal note that came through the API, on a contact or in a conversation. */
export interface SentNote {
  id: string;
  contactId?: string;
  conversationId?: string;
  adminId: string;
  body: string;
}

export interface State {
  data: IntercomData;
  notes: SentNote[];
  /** Replies that a customer would have seen. */
  customerReplies: string[];
}

const Written = z.object({
  body: z.string(),
  admin_id: z.string(),
  message_type: z.string().optional(),
  type: z.string().optional(),
});

const CONVERSATION_FIELDS: Fields<Conversation> = {
  contact_ids: ({ contactIds }) => contactIds,
  state: ({ state }) => state,
  updated_at: (conversation) => conversation.updated_at,
  created_at: (conversation) => conversation.created_at,
  "source.body": ({ body }) => body.replaceAll(/<[^<>]*>/g, " ").split(/\s+/),
};

/** Intercom does not say how it matches a phrase. Wanting every word is the stricter reading. */
function searchArticles({ articles = [] }: IntercomData, { searchParams }: URL): object {
  const words = wordsIn(searchParams.get("phrase") ?? "");
  const found = articles.filter(
    ({ title, body, state }) =>
      [state, "all"].includes(searchParams.get("state") ?? "published") &&
      words.every((word) => `${title} ${body}`.toLowerCase().includes(word)),
  );
  const page = found.slice(0, 10).map((article) => ({ type: "article", ...article }));
  return { type: "list", total_count: found.length, data: { articles: page, highlights: [] } };
}

function refuse(status: number, code: string): StandInReply {
  return { status, body: { type: "error.list", errors: [{ code, message: code }] } };
}

function show<T>(record: T | undefined, view: (record: T) => object): StandInReply {
  return record === undefined ? refuse(404, "not_found") : { body: view(record) };
}

const results = (page: object | undefined): StandInReply => (page ? { body: page } : refuse(400, "invalid_query"));

function attributesOf({ contacts }: IntercomData): string[] {
  return [...new Set(contacts.flatMap((contact) => Object.keys(contact.custom_attributes)))];
}

function contactFields(data: IntercomData): Fields<Contact> {
  const fields: Fields<Contact> = { name: ({ name }) => name, email: ({ email }) => email };
  for (const name of attributesOf(data))
    fields[`custom_attributes.${name}`] = (contact) => contact.custom_attributes[name];
  return fields;
}

export function appendPart(
  data: IntercomData,
  conversation: Conversation,
  part: Omit<Part, "id" | "created_at">,
): Part {
  const count = data.conversations.reduce((sum, { parts }) => sum + parts.length, 0);
  const added = { id: String(31_000_000_001 + count), created_at: ++data.now, ...part };
  conversation.parts.push(added);
  conversation.updated_at = data.now;
  return added;
}

export function authorOf({ id, name, email }: Admin): Part["author"] {
  return { type: "admin", id, name, email };
}

function permissionFor(method: string, collection: string = "", id?: string): string | undefined {
  if (collection === "me") return undefined;
  if (collection === "articles") return "Read and List articles";
  const verb = method === "GET" || id === "search" ? "Read" : "Write";
  if (["admins", "conversations", "tickets"].includes(collection)) return `${verb} ${collection}`;
  return verb === "Read" ? "Read and list users and companies" : "Write users and companies";
}

export function respond(
  { data, notes, customerReplies }: State,
  { method, url, headers, body }: SeenRequest,
): StandInReply {
  if (!/^Bearer \S/.test(headers.authorization ?? "")) return refuse(401, "unauthorized");
  const [, collection, id, action] = url.pathname.split("/");
  // Not a 403: see intercom/intercom-php#257.
  if (data.missingPermissions?.includes(permissionFor(method, collection, id) ?? ""))
    return refuse(401, "token_unauthorized");
  const contact = data.contacts.find((record) => record.id === id);
  const company = data.companies.find((record) => record.id === id);
  const thread = data.conversations.find((record) => record.id === id);
  const written = body ? Written.safeParse(JSON.parse(body)).data : undefined;
  const admin = data.admins.find((record) => record.id === written?.admin_id);
  const companies = (ids?: string[]): object[] =>
    data.companies.filter((record) => ids?.includes(record.id) ?? true).map((record) => companyView(record, data));
  const list = (owner: unknown, records: object[]): StandInReply => show(owner, () => listView(records, url, 50));

  switch ([method, collection, id && (id === "search" ? id : ":id"), action].filter(Boolean).join(" ")) {
    case "GET me":
      return {
        body: { type: "admin", ...data.admins[0], app: { type: "app", id_code: data.appId, region: data.region } },
      };
    case "GET admins":
      return { body: { type: "admin.list", admins: data.admins } };
    case "GET articles search":
      return { body: searchArticles(data, url) };
    case "GET data_attributes":
      return { body: { type: "list", data: attributesOf(data).map(attributeView) } };
    case "GET contacts :id":
      return show(contact, contactView);
    case "GET contacts :id companies":
      return list(contact, companies(contact?.companyIds));
    case "POST contacts search":
      return results(runSearch(body, "data", data.contacts, contactFields(data), contactView));
    case "GET contacts :id notes":
      return list(
        contact,
        notes.filter((note) => note.contactId === id),
      );
    case "POST contacts :id notes": {
      if (!contact || !written || !admin) return refuse(404, "not_found");
      const note = {
        id: String(41_000_001 + notes.length),
        contactId: contact.id,
        adminId: admin.id,
        body: written.body,
      };
      notes.push(note);
      return { body: { type: "note", id: note.id, body: note.body } };
    }
    case "GET companies": {
      const name = url.searchParams.get("name");
      if (name === null) return { body: listView(companies(), url, 15) };
      const named = data.companies.find((record) => record.name === name);
      return show(named, (record) => companyView(record, data));
    }
    case "GET companies :id":
      return show(company, (record) => companyView(record, data));
    case "GET companies :id contacts":
      return list(company, data.contacts.filter(({ companyIds }) => companyIds.includes(id ?? "")).map(contactView));
    case "GET conversations :id":
      return show(thread?.isTicket ? undefined : thread, (record) => conversationView(record, data));
    case "GET tickets :id":
      return show(thread?.isTicket ? thread : undefined, ticketView);
    case "POST conversations search":
    case "POST tickets search": {
      const threads = data.conversations.filter(({ isTicket = false }) => isTicket === (collection === "tickets"));
      const view = (record: Conversation): object =>
        record.isTicket ? ticketView(record) : conversationOutline(record, data);
      return results(runSearch(body, collection ?? "", threads, CONVERSATION_FIELDS, view));
    }
    case "POST conversations :id reply":
    case "POST tickets :id reply": {
      if (!thread || !written || !admin || (collection === "tickets") !== Boolean(thread.isTicket))
        return refuse(404, "not_found");
      const part = appendPart(data, thread, {
        part_type: written.message_type ?? "comment",
        body: written.body,
        author: authorOf(admin),
      });
      if (written.message_type !== "note" || written.type !== "admin") customerReplies.push(written.body);
      else notes.push({ id: part.id, conversationId: thread.id, adminId: admin.id, body: written.body });
      return { body: thread.isTicket ? { type: "ticket_part", ...part } : conversationView(thread, data) };
    }
    default:
      return refuse(404, "not_found");
  }
}
