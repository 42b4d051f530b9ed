import { z } from "zod";
import { JsonObject } from "../../base/json.ts";

/** Ids go into paths, where an empty one or a slash would ask for something else. */
export const RecordId = z.string().regex(/^[\w-]+$/, "expected an Intercom id");
/** Digits only, since the reply endpoint also takes "last", which means whichever conversation is newest. */
export const ConversationId = z.string().regex(/^\d+$/, "expected a conversation id, made of digits");

/** Intercom sends some ids as numbers. */
export const Id = z.union([z.string().min(1), z.int().transform(String)]);
const orNull = <T>(schema: z.ZodType<T>): z.ZodType<T | null> => schema.nullish().transform((value) => value ?? null);
const listOf = <T>(schema: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(schema)
    .nullish()
    .transform((items) => items ?? []);
const text = orNull(z.string());
const attributes = JsonObject.nullish().transform((value) => value ?? {});
const references = listOf(z.object({ id: Id }).transform(({ id }) => id));

export const Contact = z
  .object({
    id: Id,
    role: text,
    name: text,
    email: text,
    last_seen_at: orNull(z.number()),
    custom_attributes: attributes,
    companies: z.object({ data: references, has_more: z.boolean().nullish() }).nullish(),
  })
  .transform(({ companies, ...contact }) => ({
    ...contact,
    companyIds: companies?.data ?? [],
    hasMoreCompanies: companies?.has_more ?? false,
  }));
export type Contact = z.infer<typeof Contact>;

export const Company = z.object({
  id: Id,
  name: text,
  user_count: orNull(z.number()),
  plan: orNull(z.object({ name: text })),
  custom_attributes: attributes,
});
export type Company = z.infer<typeof Company>;

const Author = orNull(z.object({ type: z.string(), id: orNull(Id), name: text, email: text }));

export const Part = z.object({
  id: Id,
  part_type: z.string().default("comment"),
  body: text,
  created_at: z.number(),
  author: Author,
  redacted: z.boolean().nullish(),
});
export type Part = z.infer<typeof Part>;

const threadFields = {
  id: Id,
  created_at: z.number(),
  updated_at: z.number(),
  contacts: z.object({ contacts: references }).nullish(),
};

export const Conversation = z
  .object({
    ...threadFields,
    title: text,
    state: text,
    source: orNull(z.object({ subject: text, body: text, author: Author })),
    conversation_parts: z.object({ conversation_parts: listOf(Part) }).nullish(),
  })
  .transform(({ contacts, conversation_parts, ...conversation }) => ({
    ...conversation,
    contactIds: contacts?.contacts ?? [],
    parts: conversation_parts?.conversation_parts ?? [],
  }));
export type Conversation = z.infer<typeof Conversation>;

/** A ticket, in the shape of a conversation. */
export const Ticket = z
  .object({ ...threadFields, ticket_parts: z.object({ ticket_parts: listOf(Part) }).nullish() })
  .transform(({ contacts, ticket_parts, ...ticket }): Conversation => ({
    ...ticket,
    title: null,
    state: null,
    source: null,
    contactIds: contacts?.contacts ?? [],
    parts: ticket_parts?.ticket_parts ?? [],
  }));

export const Admin = z.object({ id: Id, name: text, email: text, team_ids: listOf(Id) });
export type Admin = z.infer<typeof Admin>;

export const Note = z.object({ id: Id, body: text });
export type Note = z.infer<typeof Note>;

/** Notes also come as `note_and_reopen`, which the API's description does not list. */
export function isNote(part: Part): boolean {
  return part.part_type.startsWith("note");
}

export function stripeIdsOf(record: { custom_attributes: JsonObject } | null): string[] {
  return Object.values(record?.custom_attributes ?? {}).flatMap((value) =>
    typeof value === "string" ? (value.match(/\bcus_\w+/g) ?? []) : [],
  );
}

// What Intercom wraps its records in.

export const Me = z.object({
  id: Id,
  name: z.string().nullish(),
  app: z.object({ id_code: z.string(), region: z.string().nullish() }),
});
const Pages = z
  .object({
    total_pages: z.number().nullish(),
    next: z.union([z.object({ starting_after: z.string().nullish() }), z.string().transform(() => null)]).nullish(),
  })
  .nullish();

export interface Page<T> {
  data: T[];
  pages?: z.infer<typeof Pages>;
  total_count?: number | null | undefined;
}

export const pageOf = <T>(item: z.ZodType<T>): z.ZodType<Page<T>> =>
  z.object({ data: z.array(item), pages: Pages, total_count: z.number().nullish() });
export const ConversationPage = z
  .object({ conversations: z.array(Conversation), pages: Pages })
  .transform(({ conversations, pages }) => ({ data: conversations, pages }));
export const TicketPage = z
  .object({ tickets: z.array(Ticket), pages: Pages })
  .transform(({ tickets, pages }) => ({ data: tickets, pages }));
/** The API's description gives a list under `data`, a list under `companies` and a lone company, by turns. */
export const Companies = z.union([
  pageOf(Company).transform(({ data }) => data),
  z.object({ companies: z.array(Company) }).transform(({ companies }) => companies),
  Company.transform((company) => [company]),
]);
export const Article = z.object({ id: Id, title: text, url: text, body: text });
export type Article = z.infer<typeof Article>;
export const FoundArticles = z
  .object({ data: z.object({ articles: listOf(Article) }), total_count: z.number().nullish() })
  .transform(({ data: { articles }, total_count }) => ({ articles, total: total_count ?? articles.length }));
export const Attribute = z.object({ full_name: z.string(), data_type: z.string().nullish() });
