// What tests do to the stand-ins beyond what the demo does: Socket Mode, edits, retries, webhooks, and reading as text.
import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { appendPart, authorOf } from "../../src/demo/intercom/api.ts";
import type { Conversation, Part } from "../../src/demo/intercom/data.ts";
import type { IntercomStandIn } from "../../src/demo/intercom/index.ts";
import { display, displayBlocks, valueIn } from "../../src/demo/slack/block-kit.ts";
import type { At, SlackStandIn } from "../../src/demo/slack/index.ts";
import { eventsFor, toMarkup } from "../../src/demo/slack/people.ts";
import { ACK_WAIT_MS, type Payload } from "../../src/demo/slack/transport.ts";
import { dmOf, pageOf, type StoredMessage, waitFor } from "../../src/demo/slack/workspace.ts";
import { startStandIns as startPlainStandIns, type StandIns, type WorkspaceData } from "../../src/demo/stage.ts";
import { escapeHtml } from "../../src/method/render.ts";

const Ack = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });

/** Payloads go over the newest socket until the stand-in is given a URL to send them to. */
function socketMode({ server, deliver, sendEventsTo, close }: SlackStandIn) {
  const sockets = new WebSocketServer({ server });
  const acks = new EventEmitter().setMaxListeners(0);
  let hasUrl = false;
  let envelopes = 0;

  sockets.on("connection", (socket) => {
    socket.on("message", (data) => {
      const ack = Ack.parse(JSON.parse(String(data)));
      acks.emit(ack.envelope_id, ack.payload);
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });

  async function overSocket(payload: Payload, retryNumber: number = 0): Promise<unknown> {
    const socket = [...sockets.clients].findLast((client) => client.readyState === client.OPEN);
    if (!socket) throw new Error("No app is connected to the Slack stand-in, and it has no URL to send events to.");
    const id = `envelope-${++envelopes}`;
    const type = payload.type === "event_callback" ? "events_api" : "interactive";
    const acknowledged = once(acks, id, { signal: AbortSignal.timeout(ACK_WAIT_MS) });
    socket.send(JSON.stringify({ envelope_id: id, type, payload, retry_attempt: retryNumber }));
    return (await acknowledged)[0];
  }

  function dropSockets(): void {
    for (const socket of sockets.clients) socket.terminate();
  }

  return {
    sendEventsTo(url: string): void {
      hasUrl = true;
      sendEventsTo(url);
    },
    deliver: (payload: Payload, retryNumber?: number) => (hasUrl ? deliver : overSocket)(payload, retryNumber),
    /** Asks the app to reconnect, as Slack does every few hours. */
    refreshSockets(): void {
      for (const socket of sockets.clients)
        socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    },
    dropSockets,
    close(): Promise<void> {
      dropSockets();
      return close();
    },
  };
}

/** Each call resolves once the app has acknowledged every event that it caused. */
function moreTalk(slack: SlackStandIn) {
  const { workspace, data } = slack;
  /** By timestamp, the messages that have been edited, as they were first sent. */
  const originals = new Map<string, StoredMessage>();

  async function deliver(payloads: Payload[], retryNumber?: number): Promise<void> {
    await Promise.all(payloads.map((payload) => slack.deliver(payload, retryNumber)));
  }

  function messageAt({ channel, ts }: At): StoredMessage {
    const message = workspace.find(channel, ts);
    if (!message) throw new Error(`There is no message ${ts} in ${channel}.`);
    return message;
  }

  return {
    dm: (user: string, text: string) => slack.say({ user, channel: dmOf(user), text }),
    async edit(at: At, text: string): Promise<void> {
      const message = messageAt(at);
      const previous_message = { ...message };
      if (!originals.has(at.ts)) originals.set(at.ts, previous_message);
      const edited = { user: message.user, ts: workspace.nextPersonTs() };
      Object.assign(message, { text: toMarkup(data, text), edited });
      const change = { subtype: "message_changed", channel: at.channel, ts: edited.ts, message, previous_message };
      await deliver(eventsFor(data, message, change));
    },
    /** Sends the message's events again, as Slack does after a late acknowledgement. */
    redeliver: (at: At) => deliver(eventsFor(data, { ...(originals.get(at.ts) ?? messageAt(at)), reactions: [] }), 1),
  };
}

/** What people see, as plain text, oldest first. */
function textScreen({ workspace, data }: SlackStandIn) {
  function show({ channel, ts, thread_ts, user, text, blocks, reactions }: StoredMessage) {
    const page = blocks?.length ? pageOf(blocks) : { text: display(text), buttons: [] };
    const isFromBot = user === data.bot.userId;
    return { channel, ts, thread: thread_ts ?? ts, user, isFromBot, reactions: [...reactions], ...page };
  }
  const thread = (at: At) => workspace.thread(at.channel, at.thread).map(show);

  return {
    thread,
    /** Only the bot's messages in the thread. */
    replies: (at: At) => thread(at).filter(({ isFromBot }) => isFromBot),
    dms: (user: string) => workspace.messages.filter(({ channel }) => channel === dmOf(user)).map(show),
    ephemerals: (user: string) => workspace.ephemerals.filter(({ to }) => to === user).map(show),
    /** Waits for the form to open. Its fields are by label. */
    async form(user: string): Promise<{ text: string; fields: Record<string, string> }> {
      const { blocks } = await waitFor("a form", () => workspace.forms.get(user));
      const inputs = blocks.filter((block) => block.type === "input");
      const fields = inputs.map(({ label, element }) => [label.text, valueIn(element)]);
      return { text: displayBlocks(blocks), fields: Object.fromEntries(fields) };
    },
  };
}

export function equipSlack(slack: SlackStandIn) {
  return Object.assign(slack, socketMode(slack), moreTalk(slack), textScreen(slack));
}

export function equipIntercom(intercom: IntercomStandIn) {
  const { data } = intercom;

  function conversationOf(id: string): Conversation {
    const conversation = data.conversations.find((record) => record.id === id);
    if (!conversation) throw new Error(`The Intercom stand-in has no conversation ${id}.`);
    return conversation;
  }

  return Object.assign(intercom, {
    /** Adds a teammate's internal note. `from` is their e-mail address, and "@Their Name" in `text` becomes a mention. */
    addTeammateNote(conversationId: string, from: string, text: string): Part {
      const admin = data.admins.find(({ email }) => email === from);
      if (!admin) throw new Error(`The Intercom stand-in has no teammate ${from}.`);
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
    /** The webhook that Intercom sends for a note. */
    webhookFor(id: string, part: Part): object {
      const [topic, item] = conversationOf(id).isTicket
        ? ["ticket.note.created", { ticket: { type: "ticket", id }, ticket_part: part }]
        : [
            "conversation.admin.noted",
            { type: "conversation", id, conversation_parts: { conversation_parts: [part] } },
          ];
      return { type: "notification_event", id: `notif_${part.id}`, app_id: data.appId, topic, data: { item } };
    },
    /** Signs a webhook and posts it. Resolves to the status of the reply. */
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

export function equip(standIns: StandIns) {
  return { ...standIns, slack: equipSlack(standIns.slack), intercom: equipIntercom(standIns.intercom) };
}

export type TestStandIns = ReturnType<typeof equip>;

export async function startStandIns(data?: WorkspaceData): Promise<TestStandIns> {
  return equip(await startPlainStandIns(data));
}
