import { createHmac } from "node:crypto";
import { KnackError } from "../../base/errors.ts";
import { escapeHtml } from "../../method/render.ts";
import { type Loopback, startLoopback } from "../loopback.ts";
import { appendPart, authorOf, respond, type State } from "./api.ts";
import type { Conversation, IntercomData, Part } from "./data.ts";

export type { SentNote } from "./api.ts";
export { demoIntercomData, deskIntercomData, type IntercomData } from "./data.ts";

export interface IntercomStandIn extends Loopback, State {
  /** Adds a teammate's internal note. `from` is their e-mail address, and "@Their Name" in `text` becomes a mention. */
  addTeammateNote(conversationId: string, from: string, text: string): Part;
  addCustomerMessage(conversationId: string, html: string): Part;
  /** The webhook that Intercom sends for a note. */
  webhookFor(conversationId: string, part: Part): object;
  /** Signs a webhook and posts it. Resolves to the status of the reply. */
  deliver(url: string, webhook: object): Promise<number>;
}

export async function startIntercom(data: IntercomData): Promise<IntercomStandIn> {
  const state: State = { data, notes: [], customerReplies: [] };
  const loopback = await startLoopback((request) => respond(state, request));

  function conversationOf(id: string): Conversation {
    const conversation = data.conversations.find((record) => record.id === id);
    if (!conversation) throw new KnackError("usage", `The Intercom stand-in has no conversation ${id}.`);
    return conversation;
  }

  return Object.assign(loopback, state, {
    addTeammateNote(conversationId: string, from: string, text: string): Part {
      const admin = data.admins.find(({ email }) => email === from);
      if (!admin) throw new KnackError("usage", `The Intercom stand-in has no teammate ${from}.`);
      const html = data.admins.reduce(
        (body, { id, name }) =>
          body.replaceAll(
            `@${name}`,
            `<a class="entity_mention" href="//app.intercom.com/apps/${data.appId}/admin/${id}">${name}</a>`,
          ),
        escapeHtml(text),
      );
      const body = `<p class="no-margin">${html}</p>`;
      return appendPart(data, conversationOf(conversationId), { part_type: "note", body, author: authorOf(admin) });
    },
    addCustomerMessage(conversationId: string, body: string): Part {
      const conversation = conversationOf(conversationId);
      const author = { type: "user", id: conversation.contactIds[0] ?? "" };
      return appendPart(data, conversation, { part_type: "comment", body, author });
    },
    webhookFor(id: string, part: Part): object {
      const [topic, item] = conversationOf(id).isTicket
        ? ["ticket.note.created", { ticket: { type: "ticket", id }, ticket_part: part }]
        : [
            "conversation.admin.noted",
            { type: "conversation", id, conversation_parts: { conversation_parts: [part] } },
          ];
      return { type: "notification_event", id: `notif_${part.id}`, app_id: data.appId, topic, data: { item } };
    },
    async deliver(url: string, webhook: object): Promise<number> {
      const body = JSON.stringify(webhook);
      const signature = `sha1=${createHmac("sha1", data.clientSecret).update(body).digest("hex")}`;
      const headers = { "content-type": "application/json", "x-hub-signature": signature };
      const response = await fetch(url, { method: "POST", headers, body });
      await response.arrayBuffer();
      return response.status;
    },
  });
}
