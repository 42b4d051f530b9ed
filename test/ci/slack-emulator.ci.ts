import { readFileSync } from "node:fs";
import { WebClient } from "@slack/web-api";
import { createEmulator } from "emulate";
import { expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { notice } from "../../src/base/task.ts";
import { createTransport } from "../../src/demo/slack/transport.ts";
import { createSlackDirectory, createSlackSurface } from "../../src/slack/index.ts";
import { connectSlack, slackTools } from "../../src/tools/slack/index.ts";
import { ANSWER, placeOf, startListener } from "../slack/desk.ts";

const SCOPES = parse(readFileSync("manifest.yml", "utf8")).oauth_config.scopes.bot;
const PATIENTLY = { timeout: 30_000, interval: 20 };

async function startEmulator(scopes = SCOPES) {
  const seed = {
    strict_scopes: true,
    users: [{ name: "knack" }, { name: "maya", email: "maya@team.example", is_admin: true }],
    channels: [{ name: "support" }, { name: "finance", is_private: true }],
    tokens: [
      { token: "xoxb-knack", user: "knack", type: "bot", scopes },
      { token: "xoxp-maya", user: "maya" },
    ],
  };
  const emulator = await createEmulator({ service: "slack", hostname: "127.0.0.1", port: 0, seed: { slack: seed } });
  onTestFinished(() => emulator.close());
  const apiUrl = `http://127.0.0.1:${new URL(emulator.url).port}/api/`;
  const maya = new WebClient("xoxp-maya", { slackApiUrl: apiUrl, retryConfig: { retries: 0 } });
  const { channels } = await maya.conversations.list({ types: "public_channel,private_channel" });
  return {
    slack: connectSlack({ botToken: "xoxb-knack", apiUrl }),
    maya,
    user: (await maya.auth.test()).user_id,
    idOf: (name) => channels.find((channel) => channel.name === name).id,
  };
}

it.each(["support", "finance"])("answers in #%s with no more than the manifest's scopes", async (name) => {
  const { slack, maya, user, idOf } = await startEmulator();
  const { inbox, queue, url, logged } = await startListener(slack, { signingSecret: "secret" });
  // The emulator sends no mentions and has no buttons, so those are signed and sent from here.
  const transport = createTransport("secret");
  transport.sendEventsTo(url);
  const channel = idOf(name);
  const { ts: thread } = await maya.chat.postMessage({ channel, text: "Acme asks about <https://x.example/1|this>" });
  const text = `<@${(await slack.identity()).user_id}> check this thread`;
  const { ts } = await maya.chat.postMessage({ channel, text, thread_ts: thread });
  const read = async () => (await maya.conversations.replies({ channel, ts: thread })).messages;
  const reactions = async () => ((await read())[1].reactions ?? []).map((reaction) => reaction.name);

  await transport.deliver({
    type: "event_callback",
    event: { type: "app_mention", user, channel, ts, thread_ts: thread, text },
  });
  await vi.waitFor(async () => expect(await reactions()).toEqual(["eyes"]), PATIENTLY);
  await queue.start();
  await queue.idle();
  await vi.waitFor(async () => expect(await reactions()).toEqual([]), PATIENTLY);
  expect(inbox.heard).toMatchObject([
    {
      text: "check this thread",
      audience: name === "support" ? "team" : `channel:${channel}`,
      earlier: [{ from: "teammate", text: "Acme asks about this https://x.example/1" }],
    },
  ]);
  const message = (await read()).at(-1);
  expect(message.text).toBe("The invoice rose by $480.");

  const call = vi.spyOn(slack, "call");
  inbox.press = async () => notice("Thanks.");
  const { trigger_id } = await slack.call("make a trigger", { parse: (reply) => reply }, (web) =>
    web.apiCall("views.generateTriggerId", { user_id: user }),
  );
  for (const [index, button] of message.blocks.at(-1).elements.entries()) {
    const actions = [{ ...button, action_ts: `1.${index}` }];
    await transport.deliver({
      type: "block_actions",
      user: { id: user },
      channel: { id: channel },
      message,
      trigger_id,
      actions,
    });
  }
  const outcomeOf = (doing) => call.mock.settledResults[call.mock.calls.findIndex(([each]) => each === doing)]?.value;
  await vi.waitFor(() => {
    expect(outcomeOf("reply in Slack")).toMatchObject({ ok: true });
    expect(outcomeOf("open the form")).toMatchObject({ view: { title: { text: "Correct this answer" } } });
  }, PATIENTLY);
  expect(logged).toEqual([]);
  expect((await slackTools(slack)[0].run({}, { task: inbox.heard[0] })).messages).toHaveLength(2);
});

it("finds its marker before a resend, in a thread and in a DM, and amends", async () => {
  const { slack, maya, user, idOf } = await startEmulator();
  const surface = createSlackSurface(slack);
  const { channel, ts: thread } = await maya.chat.postMessage({ channel: idOf("support"), text: "hello" });
  for (const place of [placeOf({ channel, thread }), placeOf({ channel: user, thread: null })]) {
    const ts = await surface.send(place, ANSWER, { marker: "run_1/answer", isResend: false });
    await surface.amend(place, ts, notice("Disputed."), "run_1/answer");
    expect(await surface.send(place, ANSWER, { marker: "run_1/answer", isResend: true })).toBe(ts);
  }
  const { messages } = await maya.conversations.replies({ channel, ts: thread });
  expect(messages.map(({ text }) => text)).toEqual(["hello", "Disputed."]);
});

it("finds people by address, and the admins", async () => {
  const { slack, user } = await startEmulator();
  const directory = createSlackDirectory(slack);
  expect(await directory.findByEmail("maya@team.example")).toMatchObject({ id: user, email: "maya@team.example" });
  expect(await directory.findByEmail("nobody@team.example")).toBeUndefined();
  expect((await directory.admins()).map(({ id }) => id)).toContain(user);
});

it("is refused when a scope is taken away", async () => {
  const { slack, idOf } = await startEmulator(SCOPES.filter((scope) => scope !== "groups:read"));
  await expect(slack.channel(idOf("finance"))).rejects.toThrow("groups:read");
});
