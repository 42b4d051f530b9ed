import { describe, expect, it } from "vitest";
import { HARBOR, MAYA, startTeam } from "../support/team.ts";
import { answersIn, breakNext, CALLS, expectOneOfEach } from "./outage.ts";

// Most of their time is spent waiting to try again.
describe.concurrent.each(CALLS)("when %s fails on %s", (service, path) => {
  it("waits out a 429, tries again after a 5xx, a page of HTML and a lost reply, and doubles nothing", async () => {
    await using team = await startTeam({ methods: "shipped" });
    const limited = breakNext(team[service], path, [
      { reply: { status: 429, headers: { "retry-after": "1" }, body: { error: {} } } },
    ]);
    await expectOneOfEach(team);
    expect(limited[1] - limited[0]).toBeGreaterThanOrEqual(1000);

    const garbled = [{ reply: { status: 503, body: "Unavailable" } }, { reply: { body: "<h1>Maintenance</h1>" } }];
    const tried = breakNext(team[service], path, [...garbled, "lose-reply"]);
    await expectOneOfEach(team);
    // A write whose reply was lost is found, and not made again.
    expect(tried).toHaveLength(path === "/notes" || service === "slack" ? 3 : 4);
  });
});

it("tells the asker at once when a service asks for a long wait, and calls it no more", async () => {
  await using team = await startTeam();
  const limit = { reply: { status: 429, headers: { "retry-after": "600" }, body: {} } };
  const tried = breakNext(team.intercom, "/contacts/search", [limit]);
  const thread = await team.ask(HARBOR);
  expect(thread.lastReply()).toContain("Intercom's rate limit was reached");
  expect(tried).toHaveLength(1);

  await Promise.all([1, 2].map(() => team.slack.click(MAYA, thread.at, "Try again")));
  await team.settle();
  expect([answersIn(thread).length, team.notes().length]).toEqual([1, 1]);
});

it("does not write a note again on a click, when every reply to it was lost", async () => {
  await using team = await startTeam();
  team.intercom.mishap = ({ url }) => (url.pathname.endsWith("/notes") ? "lose-reply" : undefined);
  const thread = await team.ask(HARBOR);
  expect(thread.replies()[0].text).toContain("I could not add the internal note");

  team.intercom.mishap = () => undefined;
  await thread.click("Add note");
  expect(thread.replies()[0].text).toContain("I added the internal note");
  expect(team.notes()).toHaveLength(1);
});

it("keeps an answer that Slack will not take, and posts it when Slack is back", async () => {
  await using team = await startTeam();
  breakNext(team.slack, "/chat.postMessage", Array(5).fill({ reply: { status: 500, body: "" } }));
  await expectOneOfEach(team);
});
