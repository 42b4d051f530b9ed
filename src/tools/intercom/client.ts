import type { Intercom as Api, IntercomClient } from "intercom-client";
import pLimit from "p-limit";
import { z } from "zod";
import { describeIssues, KnackError, ServiceError } from "../../base/errors.ts";
import { isObject, distinctById } from "../../base/json.ts";
import { cached, FOREVER } from "../cached.ts";
import { type Action, boundedFetch, ifNotPermitted, refusalIn, toServiceError } from "./errors.ts";
import {
  Admin,
  type Article,
  Attribute,
  Companies,
  Company,
  Contact,
  Conversation,
  ConversationId,
  ConversationPage,
  FoundArticles,
  Me,
  Note,
  type Page,
  pageOf,
  Part,
  RecordId,
  Ticket,
  TicketPage,
} from "./records.ts";

const REGIONS = ["us", "eu", "au"] as const;
export type Region = (typeof REGIONS)[number];
export type Filter = Api.SingleFilterSearchRequest;
type Request = (sdk: IntercomClient) => Promise<unknown>;
export type Query = Api.SearchRequest.Query;

export interface IntercomOptions {
  token: string;
  region?: Region | undefined;
  baseUrl?: string | undefined;
  /** The teammate whom notes are written as. By default, the token's own. */
  adminId?: string | undefined;
  timeoutMs?: number | undefined;
}

export interface Identity {
  adminId: string;
  /** False where Knack writes as the person who made the token. A mention of that person is then not meant for Knack. */
  hasOwnSeat: boolean;
  appId: string;
  /** Where the workspace says that it is hosted, or else the setting. */
  region: Region;
  /** Where the workspace's pages are, such as `https://app.eu.intercom.com`. */
  appUrl: string;
}

/** Everything that Knack can do in Intercom. The SDK stays inside, so that nothing else can reach its reply endpoint. */
export interface Intercom {
  /** Asked once, and kept. */
  identify(): Promise<Identity>;
  listAdmins(): Promise<Admin[]>;
  getContact(id: string): Promise<Contact | null>;
  searchContacts(query: Query, mostPages: number): Promise<Contact[]>;
  /** The searchable names of the contacts' custom text attributes. */
  listContactAttributes(): Promise<string[]>;
  getCompany(id: string): Promise<Company | null>;
  /** The whole name has to match. */
  findCompanies(name: string): Promise<Company[]>;
  /** One page, the most recently active first. Where there is no such list, it is empty and not complete. */
  listCompanies(): Promise<{ companies: Company[]; isComplete: boolean }>;
  listCompaniesOf(contactId: string): Promise<Company[]>;
  /** Of a very large company there are fewer contacts than `total`. */
  listContactsOf(companyId: string): Promise<{ contacts: Contact[]; total: number }>;
  /** Reads a ticket too, if the app may. */
  getConversation(id: string): Promise<Conversation | null>;
  /** Results have no parts. */
  searchConversations(query: Query, mostPages: number): Promise<Conversation[]>;
  searchTickets(query: Query, mostPages: number): Promise<Conversation[]>;
  /** The first page of the published ones. */
  searchArticles(phrase: string): Promise<{ articles: Article[]; total: number }>;
  listContactNotes(contactId: string): AsyncGenerator<Note>;
  addContactNote(contactId: string, html: string): Promise<Note>;
  /** Writes to a ticket too. Resolves to the parts that Intercom sent back, which hold the new note. */
  addConversationNote(conversationId: string, html: string): Promise<Part[]>;
}

const COMPANY_PAGE = 60;
/** Intercom takes this many filters in a group. `IN` is short for such a group, so it gets no more values. */
export const GROUP_SIZE = 15;
export const SEARCH_PAGE = 150;
const MOST_MEMBER_PAGES = 20;
const PAGES_AT_ONCE = 5;
const READ_PEOPLE = "Read and list users and companies";
const NO_AUTHOR = "INTERCOM_ADMIN_ID names no teammate";
const INFIX: Record<Region, string> = { us: "", eu: ".eu", au: ".au" };

export function apiUrlOf(region: Region): string {
  return `https://api${INFIX[region]}.intercom.io`;
}

function checked(schema: z.ZodType<string>, id: string): string {
  const parsed = schema.safeParse(id);
  if (!parsed.success) throw new KnackError("usage", `"${id}" cannot be used: ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

function fail(doing: string, cause: string): never {
  throw new ServiceError(`Could not ${doing}: ${cause}.`, { isTransient: false });
}

export function connectIntercom(options: IntercomOptions): Intercom {
  const { token, region = "us", timeoutMs = 15_000 } = options;
  const baseUrl = options.baseUrl ?? apiUrlOf(region);
  let client: IntercomClient | undefined;

  /** One attempt, with a checked reply. Resolves to null for a record that is missing or was merged away. */
  async function callOrNull<T>(action: Action, schema: z.ZodType<T>, request: Request): Promise<T | null> {
    // Loaded at the first call, since most commands make none.
    const sdk = await import("intercom-client");
    client ??= new sdk.IntercomClient({ token, baseUrl, maxRetries: 0, fetch: boundedFetch(timeoutMs) });
    let body: unknown;
    try {
      body = await request(client);
    } catch (error) {
      if ([404, 410].includes(refusalIn(error).statusCode ?? 0)) return null;
      throw toServiceError(action, error);
    }
    // The SDK wraps a page in an iterator, and resolves a 200 that is not JSON as if it were the record.
    const parsed = schema.safeParse(isObject(body) && Symbol.asyncIterator in body ? body.response : body);
    if (parsed.success) return parsed.data;
    throw new ServiceError(`Could not ${action[0]}: Intercom's reply was garbled.`, { isTransient: true });
  }

  const call = async <T>(action: Action, schema: z.ZodType<T>, request: Request): Promise<T> =>
    (await callOrNull(action, schema, request)) ?? fail(action[0], "Intercom answered 404. Check INTERCOM_API_URL");

  const identify = cached(FOREVER, async (): Promise<Identity> => {
    const { id, name, app } = await call(["identify the Intercom workspace", "Read admins"], Me, (sdk) =>
      sdk.admins.identify(),
    );
    const home = REGIONS.find((name) => app.region?.toLowerCase().startsWith(name)) ?? region;
    return {
      adminId: options.adminId ?? id,
      hasOwnSeat: options.adminId !== undefined || /\b(knack|bot)\b/i.test(name ?? ""),
      appId: app.id_code,
      region: home,
      appUrl: `https://app${INFIX[home]}.intercom.com`,
    };
  });

  const searchOf =
    <T>(kind: "contacts" | "conversations" | "tickets", schema: z.ZodType<Page<T>>) =>
    async (query: Query, mostPages: number): Promise<T[]> => {
      const found: T[] = [];
      let cursor: string | null | undefined;
      for (let count = 0; count < mostPages && (count === 0 || cursor); count++) {
        const pagination = { per_page: SEARCH_PAGE, ...(cursor && { starting_after: cursor }) };
        const action: Action = [`search Intercom's ${kind}`, kind === "contacts" ? READ_PEOPLE : `Read ${kind}`];
        const { data, pages } = await call(action, schema, (sdk) => sdk[kind].search({ query, pagination }));
        found.push(...data);
        cursor = data.length > 0 ? pages?.next?.starting_after : undefined;
      }
      return found;
    };

  return {
    identify,
    async listAdmins() {
      const schema = z.object({ admins: z.array(Admin) });
      return (await call(["list Intercom's teammates", "Read admins"], schema, (sdk) => sdk.admins.list())).admins;
    },
    async getContact(id) {
      const contact_id = checked(RecordId, id);
      return callOrNull(["read the Intercom contact", READ_PEOPLE], Contact, (sdk) =>
        sdk.contacts.find({ contact_id }),
      );
    },
    searchContacts: searchOf("contacts", pageOf(Contact)),
    async listContactAttributes() {
      const page = await callOrNull(["list Intercom's attributes", READ_PEOPLE], pageOf(Attribute), (sdk) =>
        sdk.dataAttributes.list({ model: "contact" }),
      );
      return (page?.data ?? []).flatMap(({ full_name, data_type }) =>
        data_type === "string" && full_name.startsWith("custom_attributes.") ? [full_name] : [],
      );
    },
    async getCompany(id) {
      const company_id = checked(RecordId, id);
      return callOrNull(["read the Intercom company", READ_PEOPLE], Company, (sdk) =>
        sdk.companies.find({ company_id }),
      );
    },
    findCompanies: async (name) =>
      (await callOrNull(["find the Intercom company", READ_PEOPLE], Companies, (sdk) =>
        sdk.companies.retrieve({ name }),
      )) ?? [],
    async listCompanies() {
      const page = await callOrNull(["list Intercom's companies", READ_PEOPLE], pageOf(Company), (sdk) =>
        sdk.companies.retrieve({ per_page: COMPANY_PAGE }),
      );
      return { companies: page?.data ?? [], isComplete: page !== null && (page.pages?.total_pages ?? 1) <= 1 };
    },
    async listCompaniesOf(contactId) {
      const contact_id = checked(RecordId, contactId);
      const companies = await callOrNull(["list the contact's companies", READ_PEOPLE], Companies, (sdk) =>
        sdk.contacts.listAttachedCompanies({ contact_id }),
      );
      return companies ?? [];
    },
    async listContactsOf(companyId) {
      const company_id = checked(RecordId, companyId);
      const read = (page: number): Promise<Page<Contact> | null> =>
        callOrNull(["list the company's contacts", READ_PEOPLE], pageOf(Contact), (sdk) =>
          sdk.companies.listAttachedContacts({ company_id }, page > 1 ? { queryParams: { page } } : {}),
        );
      const first = await read(1);
      const last = Math.min(first?.pages?.total_pages ?? 1, MOST_MEMBER_PAGES);
      const later = Array.from({ length: last - 1 }, (_, index) => index + 2);
      const pages = [first, ...(await pLimit(PAGES_AT_ONCE).map(later, read))];
      return { contacts: distinctById(pages.flatMap((page) => page?.data ?? [])), total: first?.total_count ?? 0 };
    },
    async getConversation(id) {
      const conversation_id = checked(ConversationId, id);
      const conversation = await callOrNull(
        ["read the Intercom conversation", "Read conversations"],
        Conversation,
        (sdk) => sdk.conversations.find({ conversation_id }),
      );
      if (conversation) return conversation;
      return callOrNull(["read the Intercom ticket", "Read tickets"], Ticket, (sdk) =>
        sdk.tickets.get({ ticket_id: conversation_id }),
      ).catch(ifNotPermitted(() => null));
    },
    searchConversations: searchOf("conversations", ConversationPage),
    searchTickets: searchOf("tickets", TicketPage),
    searchArticles: (phrase) =>
      call(["search Intercom's help articles", "Read and List articles"], FoundArticles, (sdk) =>
        sdk.articles.search({ phrase, state: "published" }),
      ),
    async *listContactNotes(contactId) {
      const contact_id = checked(RecordId, contactId);
      // The SDK's own iteration stops only at an empty page.
      for (let page = 1, last = 1; page <= last; page++) {
        const found = await callOrNull(["read the contact's notes", READ_PEOPLE], pageOf(Note), (sdk) =>
          sdk.notes.list({ contact_id, page }),
        );
        yield* found?.data ?? [];
        last = found?.pages?.total_pages ?? page;
      }
    },
    async addContactNote(contactId, body) {
      const contact_id = checked(RecordId, contactId);
      const { adminId: admin_id } = await identify();
      const note = await callOrNull(["add the note", "Write users and companies"], Note, (sdk) =>
        sdk.notes.create({ contact_id, body, admin_id }),
      );
      return note ?? fail("add the note", `Intercom knows no such contact, or ${NO_AUTHOR}`);
    },
    async addConversationNote(conversationId, html) {
      const conversation_id = checked(ConversationId, conversationId);
      const { adminId: admin_id } = await identify();
      // Any other `message_type` goes to the customer, and any other `type` speaks as the customer.
      const body = { message_type: "note", type: "admin", admin_id, body: html } as const;
      const conversation = await callOrNull(["add the note", "Write conversations"], Conversation, (sdk) =>
        sdk.conversations.reply({ conversation_id, body }),
      );
      if (conversation) return conversation.parts;
      const cause = `Intercom knows no such conversation, or ${NO_AUTHOR}`;
      const part = await callOrNull(["add the note", "Write tickets"], Part, (sdk) =>
        sdk.tickets.reply({ ticket_id: conversation_id, body }),
      ).catch(
        ifNotPermitted(() => fail("add the note", `${cause}, or it is a ticket and the app lacks "Write tickets"`)),
      );
      return part ? [part] : fail("add the note", cause);
    },
  };
}
