import { expect, it } from "vitest";
import { DAY_MS } from "../../src/base/clock.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { queueMissingRules } from "../../src/learn/rules.ts";
import { sendDigests } from "../../src/manage/digest.ts";
import { exportFolder } from "../../src/manage/export.ts";
import { createRedactor, sweepRecords } from "../../src/memory/erasure/records.ts";
import { knack } from "../cli/knack.ts";
import { folderWith, KWAME, LUCIA, LUMPED, MATEO } from "../gate/shop.ts";
import { AS_PAIRS, GOOD, writtenRule } from "../support/revisions.ts";
import { ACME, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { HELLO, openRulebook, remarking, ruleFor, THANKS } from "./support.ts";

it("lists each lesson with its teacher, check, example and live counts, in Slack and App Home", async () => {
  const shop = await openRulebook();
  expect((await shop.ask("what have you learned this week?")).text()).toContain("no lesson in the last 7 days");
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  await shop.teach(MATEO, "be warmer", writtenRule("Be warmer."), [], { user: SAM });
  await shop.askAbout(LUCIA);

  const [warmer, thanks] = await shop.entries();
  expect(warmer).toMatchObject({ teacher: "Sam", isChecked: false, live: null, actions: [] });
  expect(thanks).toMatchObject({ isChecked: true, version: 2, live: { applied: 3, held: 3 } });
  expect(thanks.example).toMatchObject({ before: [], after: ["In the confirmed facts:", "• Say thanks."] });

  const asked = await shop.ask("What did you learn this week?");
  await shop.slack.openHome(MAYA);
  for (const text of [asked.text(), (await shop.clickAtHome(MAYA, "All lessons")).text]) {
    expect(text).toMatch(/“be warmer”[^]*Not checked: no program can test it[^]*“always say thanks”/);
    expect(text).toContain("Maya, 2026-11-05 · Learned · Checked by a rule on every answer: held on 3 of 3");
  }
  expect(asked.replies()[0].buttons).toEqual(["Withdraw 2"]);
  expect((await shop.clickAtHome(MAYA, "Withdraw")).text).toMatch(/^The lesson is withdrawn/);
  expect(await shop.answerFor(LUCIA)).not.toContain("thanks");
});

it("lists and withdraws lessons on the command line", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await (await team.ask(ACME)).reply(AS_PAIRS);
  const [correction, shortcut] = (await knack(team.env, "lessons", "--json")).json();
  expect(correction).toMatchObject({ words: AS_PAIRS, state: "learned", isChecked: true, version: 3 });
  expect((await knack(team.env, "lessons", "withdraw", shortcut.id)).status).toBe(0);
  await team.settle();

  const searches = team.searches();
  expect(await (await team.ask(ACME)).figures()).toMatchObject({ seats: 24_000 });
  expect(team.searches()).toBeGreaterThan(searches);
  expect((await knack(team.env, "lessons", "billing-support")).stdout).toMatch(
    /before: .*480[^]*own review.*Withdrawn/,
  );
  expect(await knack(team.env, "lessons", "--since", "2026-02-30")).toMatchObject({ status: 2 });
});

it.each([
  ["a DM", (shop, text) => shop.dm(text, SAM)],
  ["a private channel", (shop, text) => shop.ask(text, { user: SAM, channel: "C0PRIVATE" })],
])("keeps the words, rule, teacher and example of a lesson from %s to its audience", async (_where, ask) => {
  const shop = await openRulebook();
  const { members } = shop.app;
  shop.slack.data.channels.find(({ id }) => id === "C0PRIVATE").members = [SAM];
  await Promise.all([shop.ask("digest on"), ask(shop, "digest on")]);
  await shop.teach(MATEO, "always say hello", ruleFor("hello"), [remarking(HELLO)]);
  shop.model.replies.read_reply = () => ({
    kind: "way_of_working",
    figures: [],
    inputs: [],
    methodId: null,
    lesson: null,
  });
  shop.model.replies.write_rule = () => ({ ...ruleFor("thanks"), sentence: "Zebra: say thanks." });
  shop.expectRevisions(remarking(HELLO, `if (order.postage) ${THANKS}`));
  await (await ask(shop, `Break down the order for ${KWAME}`)).reply("zebra, say thanks");
  expect((await ask(shop, "lessons")).text()).toContain("zebra, say thanks");
  expect(await shop.entry("zebra", SAM)).toMatchObject({ example: { name: expect.stringContaining(KWAME) } });

  const live = await shop.askAbout(LUCIA);
  expect(live.text()).toContain("does not follow a lesson that was given in private");
  const listed = await shop.ask("what have you learned?", { user: SAM });
  expect(listed.text()).toContain("A lesson that was given in private.");
  await sendDigests({ ...shop.knack, clock: () => new Date(shop.knack.clock().getTime() + 7 * DAY_MS) }, members);
  const homes = [];
  for (const page of ["All lessons", "History", "Checks"]) {
    await shop.slack.openHome(OLIVE);
    homes.push((await shop.clickAtHome(OLIVE, page)).text);
  }
  const channel = shop.slack.seenBy(MAYA, "C0SUPPORT");
  expect(JSON.stringify(channel)).toContain("What I learned");
  const [hidden] = await shop.entries(OLIVE);
  expect(hidden).toMatchObject({ teacher: "A teammate", isChecked: true, actions: [{ name: "withdraw" }] });
  const refusal = await shop.press(MAYA, "withdraw", hidden.id);
  const { files } = await exportFolder(shop.knack, await shop.edition("orders"));
  const elsewhere = [hidden, refusal, live.text(), listed.text(), homes, channel, files, shop.slack.dms(OLIVE)];
  expect(JSON.stringify(elsewhere)).not.toMatch(/zebra|Kwame|\bSam\b/i);
});

it("shows a lesson that was stored with no rule as not checked, until a model gives it one", async () => {
  const shop = await openRulebook();
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  const { store } = shop.knack;
  const [{ reading: _reading, ...lesson }] = await store.observations.list();
  await store.checks.remove(lesson.checkId);
  await store.observations.put(lesson.id, { ...lesson, checkId: null });
  expect(await shop.entries()).toMatchObject([{ isChecked: false, checkedBy: expect.stringContaining("no rule yet") }]);

  shop.model.replies.write_rule = () => ruleFor("thanks", { isFollowed: true });
  await queueMissingRules(shop.knack);
  await shop.settle();
  expect(await shop.entries()).toMatchObject([{ isChecked: true, state: "learned" }]);
  expect((await shop.propose(remarking())).state).toBe("rejected");
});

it("keeps lessons through a customer's erasure, and none of that customer's answers or amounts", async () => {
  const shop = await openRulebook();
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  await shop.teach(KWAME, `be warmer to people like ${KWAME}`, writtenRule("Be warmer."));
  await shop.confirm(KWAME);
  await shop.release(folderWith(LUMPED));
  const { store } = shop.knack;
  const stored = async () =>
    JSON.stringify([await store.verdicts.list(), await store.history.list(), await shop.entries()]);
  expect(await stored()).toMatch(/would lose Maya's case \\"Confirmed: goods \+\$83/);

  const redactor = createRedactor({
    entity: { id: "account:x" },
    names: new Set([KWAME]),
    ids: new Set(["ord_Bx1002"]),
  });
  const sweep = { redactor, ownAudience: undefined, ownChannels: new Set(), isDryRun: false, at: DEMO_NOW };
  await store.transaction((tables) => sweepRecords(tables, sweep));
  expect(await stored()).not.toMatch(/Kwame|\$83/);
  expect(await shop.entries()).toMatchObject([
    { words: "be warmer to people like [erased]" },
    { isChecked: true, example: null },
  ]);
});
