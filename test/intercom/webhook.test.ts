import { createHmac } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { MOST_BODY_BYTES } from "../../src/base/http.ts";
import { ACME, addTicket, MAYA, startListening } from "./support.ts";

const sign = (body, secret) => `sha1=${createHmac("sha1", secret).update(body).digest("hex")}`;
const post = async (url, body, signature) =>
  (await fetch(url, { method: "POST", body, headers: signature ? { "x-hub-signature": signature } : {} })).status;

async function withNote(options) {
  const knack = await startListening(options);
  const part = knack.standIn.addTeammateNote(ACME, MAYA, "@Knack why did the invoice change?");
  return { ...knack, part, webhook: knack.standIn.webhookFor(ACME, part) };
}

describe("the Intercom webhook", () => {
  it("answers HEAD and ping with 200, and starts nothing", async () => {
    const { url, standIn, data, heard } = await startListening();
    const ping = { id: null, app_id: data.appId, topic: "ping", data: { item: { type: "ping" } } };
    expect((await fetch(url, { method: "HEAD" })).status).toBe(200);
    expect(await standIn.deliver(url, ping)).toBe(200);
    expect(await standIn.deliver(url, { ...ping, topic: "conversation.user.replied" })).toBe(200);
    expect(heard).toEqual([]);
  });

  it("takes only a signature that the client secret made over the raw bytes", async () => {
    const { url, webhook, data, store, heard } = await withNote();
    const body = JSON.stringify({ ...webhook, note: "Grüße" }, null, 3);
    const wrong = [undefined, "sha1=", "sha1=zz", sign(body, "test-token"), sign(`${body} `, data.clientSecret)];
    for (const signature of wrong) expect(await post(url, body, signature)).toBe(401);
    await store().queue.idle();
    expect(heard).toEqual([]);

    expect(await post(url, body, sign(body, data.clientSecret))).toBe(200);
    await store().queue.idle();
    expect(heard).toHaveLength(1);
  });

  it("refuses a signed body that is no event, or is too large", async () => {
    const { url, data, webhook } = await withNote();
    const send = (body) => post(url, body, sign(body, data.clientSecret));
    expect(await send("{")).toBe(400);
    expect(await send(JSON.stringify({ ...webhook, data: { item: { ...webhook.data.item, id: "last" } } }))).toBe(400);
    expect(await send(" ".repeat(MOST_BODY_BYTES + 1))).toBe(413);
  });

  it("ignores an event from another workspace of the same app", async () => {
    const { url, standIn, webhook, store, heard, deliver, part } = await withNote();
    expect(await standIn.deliver(url, { ...webhook, app_id: "elsewhere" })).toBe(200);
    await store().queue.idle();
    expect(heard).toEqual([]);
    await deliver(ACME, part);
    expect(heard).toHaveLength(1);
  });

  it("acknowledges without calling Intercom, and the stored event outlives a restart", async () => {
    const { url, standIn, webhook, store, restart, data, texts } = await withNote();
    await store().queue.stop();
    const before = standIn.requests.length;
    expect(await standIn.deliver(url, webhook)).toBe(200);
    expect(standIn.requests).toHaveLength(before);
    // Out of the poller's sight, so that only the stored event can bring it back.
    await restart(() => (data.conversations[0].updated_at = 0));
    expect(texts()).toEqual(["why did the invoice change?"]);
  });

  it("answers 500 when it cannot store the event, so that Intercom sends it again", async () => {
    const { store, deliver, part, heard } = await withNote();
    vi.spyOn(store().queue, "add").mockRejectedValueOnce(new Error("disk full"));
    expect(await deliver(ACME, part)).toBe(500);
    expect(await deliver(ACME, part)).toBe(200);
    expect(heard).toHaveLength(1);
  });

  it("makes one task of duplicates and of a poll that finds the same note", async () => {
    const { url, standIn, webhook, poll, heard } = await withNote();
    await Promise.all([standIn.deliver(url, webhook), standIn.deliver(url, { ...webhook, id: "notif_2" }), poll()]);
    await poll();
    expect(heard).toHaveLength(1);
  });

  it("hears notes in the conversation's order when their webhooks cross", async () => {
    const { standIn, deliver, part, texts } = await withNote();
    await deliver(ACME, standIn.addTeammateNote(ACME, MAYA, "I meant October"));
    await deliver(ACME, part);
    expect(texts()).toEqual(["why did the invoice change?", "I meant October"]);
  });

  it("takes only ids from a payload, whatever its version", async () => {
    const { url, standIn, webhook, part, store, texts } = await withNote();
    const conversation_parts = { conversation_parts: [{ id: Number(part.id), body: null }] };
    const item = { id: Number(ACME), user: {}, conversation_message: {}, conversation_parts };
    await standIn.deliver(url, { ...webhook, data: { item } });
    await store().queue.idle();
    expect(texts()).toEqual(["why did the invoice change?"]);
  });

  it("reads again when Intercom does not show the note yet", async () => {
    const { data, standIn, url, webhook, part, store, heard } = await withNote();
    const [conversation] = data.conversations;
    conversation.parts = [];
    let reads = 0;
    standIn.mishap = (request) => {
      if (request.url.pathname.endsWith(ACME) && ++reads === 2) conversation.parts = [part];
    };
    await standIn.deliver(url, webhook);
    await store().queue.idle();
    expect(heard).toHaveLength(1);
  });

  it("takes a hand-off in a ticket", async () => {
    const { data, write, heard } = await startListening();
    const to = addTicket(data);
    await write("@Knack brief me", { to });
    expect(heard).toMatchObject([{ text: "brief me", place: { thread: to } }]);
  });
});
