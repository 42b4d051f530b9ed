import type { Company, Contact, Conversation, IntercomData } from "./data.ts";

export function contactView({ companyIds, ...contact }: Contact): object {
  const data = companyIds.slice(0, 10).map((id) => ({ type: "company", id, url: `/companies/${id}` }));
  const companies = { type: "list", data, total_count: companyIds.length, has_more: companyIds.length > data.length };
  return { type: "contact", role: "user", ...contact, companies };
}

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
