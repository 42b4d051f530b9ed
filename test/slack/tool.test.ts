import nock from "nock";
import { afterEach, expect, it } from "vitest";
import { connectSlack, slackTools } from "../../src/tools/slack/index.ts";

const API = "http://127.0.0.1:4999/api/";
const place = { surface: "slack", channel: "C1", thread: "1.000100" };

function readThread(args, at = place) {
  const [tool] = slackTools(connectSlack({ botToken: "xoxb-test", apiUrl: API }));
  return tool.run(args, { task: { place: at } });
}

nock.disableNetConnect();
afterEach(() => nock.cleanAll());

it("reads every page of the task's thread, and keeps the opening and the end of a long one", async () => {
  const opening = { ts: "1.000100", user: "U1", text: "Acme &amp; <https://x.example/1|this>" };
  const replies = Array.from({ length: 80 }, (_, n) => ({ ts: `2.${1000 + n}`, user: "U2", text: `reply ${n}` }));
  const own = { ts: "3.000000", bot_id: "B1", text: "an answer" };
  const asksFor = (cursor) => (body) => body.channel === "C1" && body.ts === "1.000100" && body.cursor === cursor;
  nock(API)
    .post("/auth.test")
    .reply(200, { ok: true, team_id: "T1", user_id: "UBOT", bot_id: "B1" })
    .post("/conversations.replies", asksFor(undefined))
    .reply(200, { ok: true, messages: [opening, ...replies.slice(0, 70)], response_metadata: { next_cursor: "2" } })
    .post("/conversations.replies", asksFor("2"))
    .reply(200, { ok: true, messages: [opening, ...replies.slice(70), own] });

  expect(await readThread({})).toEqual({
    messages: [
      { author: "U1", text: "Acme & this https://x.example/1" },
      ...replies.slice(-49).map(({ text }) => ({ author: "U2", text })),
    ],
    notRead: ["31 messages in the middle of the thread went unread."],
  });
});

it("cannot be pointed at another conversation", async () => {
  await expect(readThread({ channel: "C2" })).rejects.toThrow('Unrecognized key: "channel"');
});

it("reads nothing for a task from elsewhere", async () => {
  expect(await readThread({}, { surface: "intercom", channel: "215", thread: "215" })).toEqual({ messages: [] });
});
