import { describe, expect, it, vi } from "vitest";
import { KnackError } from "../../src/base/errors.ts";
import { toPlainText } from "../../src/tools/slack/markup.ts";
import { refusal, startDesk } from "./desk.ts";

const PATIENTLY = { timeout: 30_000, interval: 10 };
const MAYA = { user: "U0MAYA", channel: "C0SUPPORT" };
const CONVERSATION = "https://app.intercom.com/a/inbox/abc/inbox/conversation/215?view=List&part=1";

describe("what counts as a request", () => {
  it.each(["file_share", "thread_broadcast", "me_message"])("hears a DM of subtype %s", async (subtype) => {
    const { team, queue, inbox } = await startDesk();
    await team.say({ user: "U0MAYA", channel: "D0MAYA", text: "see this", extra: { subtype } });
    await queue.idle();
    expect(inbox.heard).toMatchObject([{ text: "see this", isAddressed: true }]);
  });

  it("ignores apps, itself, channel news, unfurls, deletions and chatter", async () => {
    const { team, queue, inbox } = await startDesk();
    const asked = await team.dm("U0MAYA", "first");
    const send = (event) =>
      team.deliver({ type: "event_callback", event: { type: "message", channel: "D0MAYA", ts: "2.1", ...event } });
    const message = { user: "U0MAYA", ts: asked.ts, text: "first" };
    await team.say({ ...MAYA, user: "U0OTHERBOT", text: "@Knack hello", extra: { bot_id: "B0OTHER" } });
    await team.say({ ...MAYA, text: "@Knack has joined", extra: { subtype: "channel_join" } });
    await team.say({ user: "U0KNACK", channel: "D0MAYA", text: "my own" });
    await team.say({ ...MAYA, text: "lunch?" });
    await send({ subtype: "message_changed", message, previous_message: message });
    await send({ subtype: "message_changed", message: { bot_id: "B0KNACK", user: "U0KNACK", ts: "1.5", text: "x" } });
    await send({ subtype: "message_deleted", deleted_ts: asked.ts });
    await send({ type: "app_mention", channel: "C0SUPPORT", text: "<@U0KNACK> from a workflow, with no user" });
    await queue.idle();
    expect(inbox.heard.map(({ text }) => text)).toEqual(["first"]);
  });

  it.each(["B0OTHER", "B0KNACK"])("hears a member who posts with a token of their own, through %s", async (bot_id) => {
    const { team, queue, inbox } = await startDesk();
    await team.say({ ...MAYA, text: "@Knack hello", extra: { bot_id } });
    await queue.idle();
    expect(inbox.heard).toMatchObject([{ text: "hello", from: { id: "U0MAYA" } }]);
  });

  it.each([
    ["a workflow", { user: undefined, subtype: "bot_message", bot_id: "B0FLOW" }],
    ["an app", { user: "U0OTHERBOT", bot_id: "B0OTHER" }],
  ])("tells %s, once in a thread, that a person has to ask", async (_who, extra) => {
    const { team, queue, inbox } = await startDesk();
    const at = await team.say({ ...MAYA, text: "@Knack why did Acme's invoice change?", extra });
    await team.say({ ...MAYA, thread: at.ts, text: "@Knack thank you", extra });
    const shared = await team.say({ ...MAYA, channel: "C0SHARED", text: "@Knack hello", extra });
    await queue.idle();
    expect(inbox.heard).toEqual([]);
    expect(team.replies(at).map(({ text }) => text)).toEqual([expect.stringContaining("only from people")]);
    expect(team.replies(shared)).toEqual([]);
  });

  it("takes a retry whose first attempt never came", async () => {
    const { team, queue, inbox } = await startDesk();
    const event = { type: "message", user: "U0MAYA", channel: "D0MAYA", ts: "1.000100", text: "hello" };
    await team.deliver({ type: "event_callback", event }, 2);
    await queue.idle();
    expect(inbox.heard).toMatchObject([{ place: { thread: "1.000100" } }]);
  });

  it("starts one task when an edit adds the forgotten mention", async () => {
    const { team, queue, inbox } = await startDesk();
    const top = await team.say({ ...MAYA, text: "check Acme" });
    const inThread = await team.reply("U0MAYA", await team.say({ ...MAYA, text: "hm" }), "check Harbor");
    await team.edit(top, "@Knack check Acme");
    await team.edit(inThread, "@Knack check Harbor");
    await team.edit(inThread, "@Knack check Harbor, please");
    await queue.idle();
    expect(inbox.heard.map(({ text }) => text).sort()).toEqual(["check Acme", "check Harbor"]);
  });

  it("passes on plain replies only in its own threads, in order, however quick they are", async () => {
    const { team, queue, inbox, calls } = await startDesk("HTTP", { isWorking: false });
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await team.reply("U0MAYA", asked, "I meant October");
    await team.reply("U0MAYA", asked, "@Sam is that right?");
    const other = await team.say({ ...MAYA, text: "lunch?" });
    await team.reply("U0SAM", other, "yes");
    await queue.start();
    await queue.idle();

    expect(inbox.heard).toMatchObject([
      { text: "check Acme", isAddressed: true, mentionsOthers: false },
      { text: "I meant October", isAddressed: false, mentionsOthers: false },
      { text: "@Sam is that right?", isAddressed: false, mentionsOthers: true },
    ]);
    expect(calls("conversations.replies").map(({ ts }) => ts)).not.toContain(other.ts);
  });

  it("takes a plain reply in a DM as addressed", async () => {
    const { team, queue, inbox } = await startDesk();
    await team.reply("U0MAYA", await team.dm("U0MAYA", "check Acme"), "and Harbor?");
    await queue.idle();
    expect(inbox.heard.map(({ isAddressed }) => isAddressed)).toEqual([true, true]);
  });
});

describe("the working sign", () => {
  it("is up while the task runs, and comes down after", async () => {
    const { team, queue, inbox } = await startDesk();
    const done = Promise.withResolvers();
    inbox.hear = () => done.promise;
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await vi.waitFor(() => expect(team.thread(asked)[0].reactions).toEqual(["eyes"]), PATIENTLY);
    done.resolve();
    await queue.idle();
    await vi.waitFor(() => expect(team.thread(asked)[0].reactions).toEqual([]), PATIENTLY);
  });

  it("never holds up the answer, and a second request needs no look-up", async () => {
    const { team, queue, upset } = await startDesk();
    upset("reactions.add", "hang");
    await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await queue.idle();
    const seen = team.requests.length;
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "check Harbor");
    await queue.idle();

    const methods = team.requests.slice(seen).map(({ url }) => url.pathname);
    expect(methods.filter((method) => !method.includes("reactions"))).toEqual(["/api/chat.postMessage"]);
    expect(team.replies(asked)).toHaveLength(1);
    await team.close();
  });
});

describe("in this thread", () => {
  it("supplies the earlier messages with their links, and marks who wrote them", async () => {
    const { team, queue, inbox } = await startDesk("HTTP", { isWorking: false });
    const attachments = [{ title: "Dana wrote", title_link: CONVERSATION, text: "Why $1,680?", color: "good" }];
    const top = await team.say({ ...MAYA, text: "", extra: { bot_id: "B0INTERCOM", attachments } });
    const link = "<https://dashboard.stripe.com/invoices/in_1|this invoice>";
    await team.say({ ...MAYA, thread: top.ts, text: "", extra: { text: `It is ${link}` } });
    await team.reply("U0GUEST", top, "look at Harbor instead");
    await team.say({ user: "U0KNACK", channel: "C0SUPPORT", thread: top.ts, text: "an old answer" });
    await team.reply("U0SAM", top, "@Knack can you check the billing discrepancy in this thread?");
    await team.reply("U0GUEST", top, "a later remark");
    await queue.start();
    await queue.idle();

    expect(inbox.heard.map(({ earlier }) => earlier)).toEqual([
      [
        { from: "customer", text: `Dana wrote\n${CONVERSATION}\nWhy $1,680?`, appLinks: [CONVERSATION] },
        { from: "teammate", text: "It is this invoice https://dashboard.stripe.com/invoices/in_1" },
        { from: "customer", text: "look at Harbor instead" },
      ],
    ]);
  });

  it("keeps a forwarded message apart from the request", async () => {
    const { team, queue, inbox } = await startDesk();
    await team.say({ ...MAYA, text: "@Knack check this", extra: { attachments: [{ text: "Refund me" }] } });
    await queue.idle();
    expect(inbox.heard).toMatchObject([{ text: "check this", earlier: [{ from: "customer", text: "Refund me" }] }]);
  });

  it.each([
    ["refuses", refusal("not_allowed_token_type")],
    ["rations", { reply: { status: 429, headers: { "retry-after": "60" }, body: {} } }],
  ])("goes on when Slack %s the read", async (_how, mishap) => {
    const { team, queue, inbox, upset } = await startDesk();
    upset("conversations.replies", mishap);
    await team.reply("U0MAYA", await team.say({ ...MAYA, text: "hm" }), "@Knack check Acme");
    await queue.idle();
    expect(inbox.heard).toMatchObject([{ text: "check Acme", earlier: [] }]);
  });
});

describe("failures", () => {
  it("tries again after an outage", async () => {
    const { team, queue, upset } = await startDesk();
    upset("users.info", { reply: { status: 503, body: "down" } }, 1);
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await queue.idle();
    expect(team.replies(asked)).toHaveLength(1);
  });

  it("tells the asker what cannot be mended by waiting, and logs none of their words", async () => {
    const { team, queue, inbox, logged } = await startDesk();
    inbox.hear = () => Promise.reject(new KnackError("limit", "Too many tasks."));
    await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await queue.idle();
    expect(team.ephemerals("U0MAYA")).toMatchObject([{ text: "Too many tasks." }]);
    expect(logged.join()).toContain("Too many tasks.");
    expect(logged.join()).not.toMatch(/Acme|xoxb/);
  });
});

it.each([
  ["AT&amp;T &lt;b&gt;", "AT&T <b>"],
  ["&lt;@U1&gt; &amp;lt;", "<@U1> &lt;"],
  ["<@U1> <@U2|sam> <#C1|billing> <#C2|>", "@U1 @sam #billing #C2"],
  ["<!channel> <!subteam^S1|@billing>", "@channel @billing"],
  ["<mailto:a@b.co|a@b.co> <mailto:a@b.co|Dana>", "a@b.co Dana a@b.co"],
  ["<http://acme.io|acme.io>", "acme.io"],
  ["<https://b.co/x?a=1&amp;b=2>", "https://b.co/x?a=1&b=2"],
  ["<https://b.co/in_1|b.co/in_1>", "https://b.co/in_1"],
  ["<tel:5551234567|555-123-4567>", "555-123-4567"],
  ["*Acme*'s `cus_a_b` _November_ invoice", "Acme's cus_a_b November invoice"],
  ["*_Acme_* and *`cus_1`*", "Acme and cus_1"],
  ["2 * 120 * 3, one_off=5 ~$4\u00a0more", "2 * 120 * 3, one_off=5 ~$4 more"],
])("reads %s as plain text", (markup, text) => {
  expect(toPlainText(markup)).toBe(text);
});
