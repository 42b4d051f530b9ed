import type { Intercom as Api, IntercomClient } from "intercom-client";
import { z } from "zod";
import { describeIssues, KnackError, ServiceError } from "../../base/errors.ts";
import { boundedFetch, call, callOrNull, ifForbidden } from "./call.ts";
import { Admin, Company, Contact, Conversation, ConversationId, Note, Part, RecordId, Ticket } from "./records.ts";
import { Attribute, Companies, ConversationPage, Me, type Page, pageOf, TicketPage } from "./replies.ts";

const REGIONS = ["us", "eu", "au"] as const;
export type Region = (typeof REGIONS)[number];
export type Filter = Api.SingleFilterSearchRequest;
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
  listContactsOf(companyId: string): Promise<{ contacts: Contact[]; total: number }>;
  /** Reads a ticket too. */
  getConversation(id: string): Promise<Conversation | null>;
  /** Results have no parts. */
  searchConversations(query: Query, mostPages: number): Promise<Conversation[]>;
  /** Finds none if the app may not read tickets. */
  searchTickets(query: Query, mostPages: number): Promise<Conversation[]>;
  listContactNotes(contactId: string): AsyncGenerator<Note>;
  addContactNote(contactId: string, html: string): Promise<Note>;
  /** Writes to a ticket too. Resolves to the parts that Intercom sent back, which hold the new note. */
  addConversationNote(conversationId: string, html: string): Promise<Part[]>;
}

const PAGE = 150;
const COMPANY_PAGE = 60;
const INFIX: Record<Region, string> = { us: "", eu: ".eu", au: ".au" };

export function apiUrlOf(region: Region): string {
  return `https://api${INFIX[region]}.intercom.io`;
}

function checked(schema: z.ZodType<string>, id: string): string {
  const parsed = schema.safeParse(id);
  if (!parsed.success) throw new KnackError("usage", `"${id}" cannot be used: ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

async function search<T>(
  doing: string,
  schema: z.ZodType<Page<T>>,
  mostPages: number,
  request: (pagination: Api.StartingAfterPaging) => Promise<{ response: unknown }>,
): Promise<T[]> {
  const found: T[] = [];
  let cursor: string | null | undefined;
  for (let count = 0; count < mostPages && (count === 0 || cursor); count++) {
    const pagination = { per_page: PAGE, ...(cursor && { starting_after: cursor }) };
    const { data, pages } = await call(doing, schema, async () => (await request(pagination)).response);
    found.push(...data);
    cursor = data.length > 0 ? pages?.next?.starting_after : undefined;
  }
  return found;
}

export function connectIntercom(options: IntercomOptions): Intercom {
  const { token, region = "us", timeoutMs = 15_000 } = options;
  const baseUrl = options.baseUrl ?? apiUrlOf(region);
  let client: IntercomClient | undefined;
  let identity: Promise<Identity> | undefined;

  /** Loaded at the first call, since most commands make none. */
  async function api(): Promise<IntercomClient> {
    const sdk = await import("intercom-client");
    return (client ??= new sdk.IntercomClient({ token, baseUrl, maxRetries: 0, fetch: boundedFetch(timeoutMs) }));
  }

  async function askIdentity(): Promise<Identity> {
    try {
      const { id, name, app } = await call("identify the Intercom workspace", Me, async () =>
        (await api()).admins.identify(),
      );
      const home = REGIONS.find((name) => app.region?.toLowerCase().startsWith(name)) ?? region;
      return {
        adminId: options.adminId ?? id,
        hasOwnSeat: options.adminId !== undefined || /\b(knack|bot)\b/i.test(name ?? ""),
        appId: app.id_code,
        region: home,
        appUrl: `https://app${INFIX[home]}.intercom.com`,
      };
    } catch (error) {
      identity = undefined;
      throw error;
    }
  }
  const identify = (): Promise<Identity> => (identity ??= askIdentity());

  return {
    identify,
    async listAdmins() {
      const schema = z.object({ admins: z.array(Admin) });
      return (await call("list Intercom's teammates", schema, async () => (await api()).admins.list())).admins;
    },
    async getContact(id) {
      const contact_id = checked(RecordId, id);
      return callOrNull("read the Intercom contact", Contact, async () => (await api()).contacts.find({ contact_id }));
    },
    searchContacts: (query, mostPages) =>
      search("search Intercom's contacts", pageOf(Contact), mostPages, async (pagination) =>
        (await api()).contacts.search({ query, pagination }),
      ),
    async listContactAttributes() {
      const page = await callOrNull("list Intercom's attributes", pageOf(Attribute), async () =>
        (await api()).dataAttributes.list({ model: "contact" }),
      );
      return (page?.data ?? []).flatMap(({ full_name, data_type }) =>
        data_type === "string" && full_name.startsWith("custom_attributes.") ? [full_name] : [],
      );
    },
    async getCompany(id) {
      const company_id = checked(RecordId, id);
      return callOrNull("read the Intercom company", Company, async () => (await api()).companies.find({ company_id }));
    },
    async findCompanies(name) {
      return (
        (await callOrNull("find the Intercom company", Companies, async () =>
          (await api()).companies.retrieve({ name }),
        )) ?? []
      );
    },
    async listCompanies() {
      const page = await callOrNull("list Intercom's companies", pageOf(Company), async () =>
        (await api()).companies.retrieve({ per_page: COMPANY_PAGE }),
      );
      return { companies: page?.data ?? [], isComplete: page !== null && (page.pages?.total_pages ?? 1) <= 1 };
    },
    async listCompaniesOf(contactId) {
      const contact_id = checked(RecordId, contactId);
      const request = async (): Promise<unknown> =>
        (await (await api()).contacts.listAttachedCompanies({ contact_id })).response;
      return (await callOrNull("list the contact's companies", Companies, request)) ?? [];
    },
    async listContactsOf(companyId) {
      const company_id = checked(RecordId, companyId);
      const page = await callOrNull("list the company's contacts", pageOf(Contact), async () =>
        (await api()).companies.listAttachedContacts({ company_id }),
      );
      return { contacts: page?.data ?? [], total: page?.total_count ?? 0 };
    },
    async getConversation(id) {
      const conversation_id = checked(ConversationId, id);
      const doing = "read the Intercom conversation";
      return (
        (await callOrNull(doing, Conversation, async () => (await api()).conversations.find({ conversation_id }))) ??
        callOrNull(doing, Ticket.nullable(), async () =>
          (await api()).tickets.get({ ticket_id: conversation_id }).catch(ifForbidden(null)),
        )
      );
    },
    searchConversations: (query, mostPages) =>
      search("search Intercom's conversations", ConversationPage, mostPages, async (pagination) =>
        (await api()).conversations.search({ query, pagination }),
      ),
    searchTickets: (query, mostPages) =>
      search("search Intercom's tickets", TicketPage, mostPages, async (pagination) =>
        (await api()).tickets.search({ query, pagination }).catch(ifForbidden({ response: { tickets: [] } })),
      ),
    async *listContactNotes(contactId) {
      const contact_id = checked(RecordId, contactId);
      // The SDK's own iteration stops only at an empty page.
      for (let page = 1, last = 1; page <= last; page++) {
        const request = async (): Promise<unknown> => (await (await api()).notes.list({ contact_id, page })).response;
        const found = await callOrNull("read the contact's notes", pageOf(Note), request);
        yield* found?.data ?? [];
        last = found?.pages?.total_pages ?? page;
      }
    },
    async addContactNote(contactId, body) {
      const contact_id = checked(RecordId, contactId);
      const { adminId } = await identify();
      return call(
        "add the note",
        Note,
        async () => (await api()).notes.create({ contact_id, body, admin_id: adminId }),
        "Intercom knows no such contact, or INTERCOM_ADMIN_ID names no teammate",
      );
    },
    async addConversationNote(conversationId, html) {
      const conversation_id = checked(ConversationId, conversationId);
      const { adminId } = await identify();
      // Any other `message_type` goes to the customer, and any other `type` speaks as the customer.
      const body = { message_type: "note", type: "admin", admin_id: adminId, body: html } as const;
      const conversation = await callOrNull("add the note", Conversation, async () =>
        (await api()).conversations.reply({ conversation_id, body }),
      );
      if (conversation) return conversation.parts;
      const part = await callOrNull("add the note", Part.nullable(), async () =>
        (await api()).tickets.reply({ ticket_id: conversation_id, body }).catch(ifForbidden(null)),
      );
      if (part) return [part];
      const cause = "Intercom knows no such conversation, or INTERCOM_ADMIN_ID names no teammate";
      throw new ServiceError(`Could not add the note: ${cause}.`, { isTransient: false });
    },
  };
}
