import { describe, expect, it } from "vitest";
import { ACME, addTicket, HARBOR, MAYA, startListening } from "./support.ts";

const HOUR = 3600;
const refusal = (status) => ({ reply: { status, body: { errors: [{ code: "refused" }] } } });

describe("polling", () => {
  it("serves a team with no public URL, in conversations and tickets", async () => {
    const { route, data, standIn, poll, texts } = await startListening({ hasWebhook: false });
    expect(route()).toBeUndefined();
    standIn.addTeammateNote(ACME, MAYA, "@Knack one");
    standIn.addTeammateNote(ACME, MAYA, "two");
    await poll();
    standIn.addTeammateNote(addTicket(data), MAYA, "@Knack three");
    await poll();
    expect(texts()).toEqual(["one", "two", "three"]);
  });

  it("finds at start what was handed over while Knack was down, and nothing twice", async () => {
    const { data, standIn, write, restart, texts } = await startListening();
    await write("@Knack one");
    await restart(() => {
      standIn.addTeammateNote(ACME, MAYA, "@Knack two");
      data.now += 48 * HOUR;
    });
    expect(texts()).toEqual(["one", "two"]);
  });

  it("answers no mention from before the first start, nor one that is over a week old", async () => {
    const { data, standIn, restart, poll, texts } = await startListening();
    standIn.addTeammateNote(HARBOR, MAYA, "@Knack before the install").created_at -= HOUR;
    await poll();
    await restart(() => {
      standIn.addTeammateNote(ACME, MAYA, "@Knack stale");
      data.now += 8 * 24 * HOUR;
      standIn.addTeammateNote(ACME, MAYA, "@Knack fresh");
    });
    expect(texts()).toEqual(["fresh"]);
  });

  it("goes on past a conversation that cannot be read, and comes back to it", async () => {
    const { data, standIn, poll, store, texts } = await startListening();
    standIn.addTeammateNote(ACME, MAYA, "@Knack Acme");
    standIn.addTeammateNote(HARBOR, MAYA, "@Knack Harbor");
    data.now += HOUR;
    standIn.mishap = ({ url }) => (url.pathname.endsWith(ACME) ? refusal(400) : undefined);
    await expect(poll()).rejects.toThrow("Intercom answered 400");
    await store().queue.idle();
    standIn.mishap = () => undefined;
    data.now += HOUR;
    await poll();
    expect(texts()).toEqual(["Harbor", "Acme"]);
  });

  it("finds a note that the search index showed late", async () => {
    const { data, standIn, poll, texts } = await startListening();
    const [conversation] = data.conversations;
    const { created_at } = standIn.addTeammateNote(ACME, MAYA, "@Knack late");
    conversation.updated_at = 0;
    data.now += 120;
    await poll();
    conversation.updated_at = created_at;
    await poll();
    expect(texts()).toEqual(["late"]);
  });

  it("finds a second note that was written within the same second", async () => {
    const { data, standIn, poll, texts } = await startListening();
    standIn.addTeammateNote(ACME, MAYA, "@Knack one");
    await poll();
    data.now -= 1;
    standIn.addTeammateNote(ACME, MAYA, "@Knack two");
    await poll();
    expect(texts()).toEqual(["one", "two"]);
  });

  it("reads every page of a busy inbox, and no unchanged conversation twice", async () => {
    const { data, standIn, poll, texts } = await startListening();
    for (let count = 0; count < 155; count++)
      data.conversations.push({ ...data.conversations[0], id: String(9e8 + count), parts: [], updated_at: data.now });
    standIn.addTeammateNote(data.conversations.at(-1).id, MAYA, "@Knack last");
    data.now += 60;
    await poll();
    expect(texts()).toEqual(["last"]);
    standIn.requests.length = 0;
    await poll();
    expect(standIn.requests.filter(({ method }) => method === "GET")).toEqual([]);
  });

  it("works for an app that Intercom refuses tickets with a 401", async () => {
    const { standIn, poll, texts } = await startListening();
    standIn.data.missingPermissions = ["Read tickets"];
    standIn.addTeammateNote(ACME, MAYA, "@Knack why?");
    await poll();
    expect(texts()).toEqual(["why?"]);
  });

  it("works for an app that may not read tickets", async () => {
    const { standIn, poll, texts } = await startListening();
    standIn.mishap = ({ url }) => (url.pathname.startsWith("/tickets") ? refusal(403) : undefined);
    standIn.addTeammateNote(ACME, MAYA, "@Knack why?");
    await poll();
    expect(texts()).toEqual(["why?"]);
  });
});
