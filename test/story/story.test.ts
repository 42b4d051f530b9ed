import { describe, expect, it } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { AS_PAIRS, GOOD, IN_WORDS, READS_FIGURES, RIGHT } from "../support/revisions.ts";
import { ACME, HARBOR, JUNIPER, MAYA, SAM, startTeam } from "../support/team.ts";

describe.each([
  ["signed events", false],
  ["Socket Mode", true],
])("the story through %s", (_name, socket) => {
  it("learns both lessons, corrects its answer and its note, and reuses what passed", async () => {
    await using team = await startTeam({ socket, replies: { read_reply: [READS_FIGURES], revise_method: [GOOD] } });

    const acme = await team.ask(ACME);
    expect(acme.replies()[0].text).toContain("4 new seats at $120.00");
    expect(acme.replies()[0].buttons).toEqual(expect.arrayContaining(["Looks right", "Correct this"]));
    expect(acme.lastReply()).toContain("Learned: billing-support v2");

    await acme.reply(IN_WORDS, SAM);
    const [first, , read, lesson, corrected] = acme.replies();
    expect(first.text).toMatch(/^Superseded/);
    expect(read.text).toContain("seats +$240.00, proration +$120.00, discounts +$120.00, exactly +$480.00");
    expect(lesson.text).toMatch(
      /Learned: billing-support v3.*exactly \+\$480\.00.*stripe customer id.*cites both invoices/s,
    );
    expect(corrected.text).toMatch(/^Corrected answer.*billing-support v3 \(provisional\)/s);
    expect(await acme.figures()).toEqual(RIGHT);
    expect(team.notes()).toEqual([
      expect.stringContaining("4 new seats"),
      expect.stringMatching(/Correction.*\+\$240\.00/),
    ]);

    const harbor = await team.ask(HARBOR);
    expect(await harbor.figures()).toEqual({ plan: 30_000, credits: -7500 });
    expect(harbor.lastReply()).toContain("$0.00 Unexplained");
    expect(team.searches()).toBe(1);
    expect(team.notes()).toHaveLength(3);
    expect(team.intercom.customerReplies).toEqual([]);
  });
});

it("ends at the same method when the correction comes before the shortcut", async () => {
  const intercom = demoIntercomData();
  const acmeContact = intercom.contacts[0];
  acmeContact.custom_attributes = {};
  await using team = await startTeam({ data: { intercom }, replies: { revise_method: [GOOD] } });

  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS);
  expect((await team.edition()).version.kind).toBe("fix");
  expect((await team.ask(HARBOR)).lastReply()).toContain("Learned: billing-support v3");

  const before = team.searches();
  expect(await (await team.ask(HARBOR)).figures()).toEqual({ plan: 30_000, credits: -7500 });
  expect(team.searches()).toBe(before);
  expect(await (await team.ask(ACME)).figures()).toEqual(RIGHT);
});

it("builds on the current version when the corrected answer came from an older one", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await (await team.ask(ACME)).reply(AS_PAIRS);

  expect(team.model.askedFor("revise_method")[0].text).toContain('when: "!(steps.customer.contact');
  expect((await (await team.ask(ACME)).run()).cost.toolCalls).toBe(2);
});

it("answers while a lesson is still being learned", async () => {
  const { promise: proposing, resolve: started } = Promise.withResolvers();
  const { promise: held, resolve: release } = Promise.withResolvers();
  await using team = await startTeam({ replies: { revise_method: () => (started(), held) } });
  const acme = await team.ask(ACME);
  await team.slack.reply(MAYA, acme.at, AS_PAIRS);
  await proposing;
  expect(acme.replies()[0].text).toMatch(/^Disputed/);
  expect(acme.replies()[0].buttons).not.toContain("Draft for customer");

  const juniper = team.threadAt(await team.slack.mention(SAM, "C0SUPPORT", JUNIPER), SAM);
  await expect.poll(juniper.lastReply, { timeout: 60_000 }).toContain("billing-support v2");
  release(GOOD);
  await team.settle();
  // The revision also rewords the answer about Juniper, which nobody corrected.
  await team.clickInDm(MAYA, "Approve");
  expect(await team.version()).toBe(3);
});

it("keeps what it learned across a restart, and does not take the old folder for news", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await (await team.ask(ACME)).reply(AS_PAIRS);
  await team.restart();

  const harbor = await team.ask(HARBOR);
  expect(harbor.lastReply()).toContain("billing-support v3");
  expect(await harbor.figures()).toEqual({ plan: 30_000, credits: -7500 });
  expect(team.searches()).toBe(1);
});

it("answers a message once, however often it is delivered", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await team.slack.redeliver(thread.at);
  await team.settle();

  expect(await thread.runs()).toHaveLength(1);
  expect(team.notes()).toHaveLength(1);
});
