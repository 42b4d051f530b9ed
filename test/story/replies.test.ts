import { expect, it } from "vitest";
import { GOOD, IN_WORDS, reading, RIGHT } from "../support/revisions.ts";
import { ACME, HARBOR, MAYA, SAM, startTeam } from "../support/team.ts";
import { twoAcmes } from "../support/two-acmes.ts";

it("offers every declared figure in the form, and takes a correction from it with no model", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await team.slack.click(MAYA, thread.at, "Correct this");
  const { fields } = await team.slack.form(MAYA);
  expect(fields).toMatchObject({
    Seats: "480",
    Plan: "0",
    Proration: "0",
    Discounts: "0",
    Credits: "0",
    Shipping: "0",
  });

  expect(await team.slack.submit(MAYA, { seats: "two" })).toEqual({ Seats: expect.stringContaining("not one number") });
  await team.slack.submit(MAYA, { seats: "$240.00", proration: "120", discounts: "+120" });
  await team.settle();
  expect(await thread.figures()).toEqual(RIGHT);
  expect(thread.text()).toContain("needs a model");
});

it("does not take an untouched form for a confirmation", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await thread.correctByForm({});

  expect(thread.lastReply()).toContain("What is wrong with it");
  expect(await team.knack.store.observations.list({ state: "open" })).toEqual([]);
});

it("reads figures as people type them", async () => {
  await using team = await startTeam();
  for (const typed of [
    "seats=240 proration=120 discounts=120",
    "Seats: $240, proration: $120, discount: $120.",
    "No, seats = +240; proration = 120.00 and discounts = 120",
    "`seats=240`\n`proration=120`\n`discounts=120`",
  ]) {
    const thread = await team.ask(ACME);
    await thread.reply(typed);
    expect(await thread.figures(), typed).toEqual(RIGHT);
  }
});

it("names the figure or amount that it cannot read, and binds nothing", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await thread.reply("chairs=240");
  expect(thread.lastReply()).toMatch(/no figure "chairs".*seats, plan/);
  await thread.reply("seats=24o");
  expect(thread.lastReply()).toContain('"24o"');
  expect((await thread.run()).standing).toBe("unreviewed");
});

it("asks what is wrong after a bare objection, and says when words need a model", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await thread.reply("That’s wrong!");
  expect(thread.lastReply()).toContain("What is wrong with it");
  await thread.reply(IN_WORDS);
  expect(thread.lastReply()).toContain("needs a model");
});

it("leaves teammates who talk to each other alone", async () => {
  await using team = await startTeam({ replies: { read_reply: () => reading("not_for_me") } });
  const thread = await team.ask(ACME);
  const said = thread.replies().length;
  await thread.reply("@Sam it's not 480 is it? Can you take this one?");
  expect(team.model.asked).toEqual([]);
  await thread.reply("Sure, after lunch", SAM);
  await team.restart({ OPENAI_BASE_URL: undefined });
  await thread.reply("I'll call Dana at 3", SAM);
  await thread.reply("thanks!");

  expect(thread.replies()).toHaveLength(said);
});

it("never binds an amount that the teammate did not write", async () => {
  const invented = reading("figures", { figures: [{ key: "seats", amount: "240" }] });
  await using team = await startTeam({ replies: { read_reply: [invented], revise_method: [GOOD] } });
  const thread = await team.ask(ACME);
  await thread.reply("It was only 2 seats");

  expect(thread.lastReply()).toContain("What is wrong with it");
  expect(team.model.askedFor("revise_method")).toEqual([]);
});

it("runs a follow-up in the thread, and leaves the first answer standing", async () => {
  await using team = await startTeam({ methods: "shipped" });
  const thread = await team.ask("Why did Acme's November invoice jump by $480?");
  await thread.reply("What about Harbor?");

  expect(await thread.figures()).toEqual({ plan: 30_000, credits: -7500 });
  expect(thread.text()).not.toMatch(/Superseded|\$480.*Harbor.*\$480/s);
});

it("reruns for the right customer, takes its stray note back, and teaches the method nothing", async () => {
  await using team = await startTeam({ methods: "shipped" });
  const thread = await team.ask(HARBOR);
  await thread.reply("Wrong customer, I meant Juniper Labs");

  expect(await thread.figures()).toEqual({ seats: 36_000 });
  expect(thread.replies()[0].text).toMatch(/^Superseded/);
  const [first, ...later] = team.intercom.notes;
  expect(later.find(({ contactId }) => contactId === first.contactId).body).toContain("disregard");
  expect((await team.knack.store.checks.list()).filter(({ origin }) => origin !== "folder")).toEqual([]);
});

it("reroutes to the right method, and routes that request there from then on", async () => {
  await using team = await startTeam({ methods: "shipped" });
  const request = "Explain Harbor's latest invoice";
  const thread = await team.ask(request);
  await thread.reply("No, use account-brief for this");

  expect((await thread.run()).method.id).toBe("account-brief");
  expect((await (await team.ask(request)).run()).method.id).toBe("account-brief");
});

it.each([
  ["a click", (thread) => thread.click(thread.replies()[0].buttons.find((label) => label.includes("Acme Inc")))],
  ["its name", (thread) => thread.reply("Acme Inc")],
  ["its number", (thread) => thread.reply("2")],
])("asks which of two customers is meant, and goes on after %s", async (_how, answer) => {
  const intercom = twoAcmes();
  await using team = await startTeam({ data: { intercom } });
  const thread = await team.ask(ACME);
  expect(thread.lastReply()).toMatch(/Which one do you mean.*Acme EU.*Acme Inc/s);
  expect([team.notes(), team.stripe.requests]).toEqual([[], []]);

  await answer(thread);
  expect(await thread.figures()).toEqual({ seats: 48_000 });
  expect(team.notes()).toHaveLength(1);
});

it("drafts for the customer from the figures alone, for the presser's eyes, and not while anything is unexplained", async () => {
  await using team = await startTeam({ methods: "shipped" });
  await (await team.ask(ACME)).click("Draft for customer");
  expect(team.lastEphemeral()).toMatch(/\$480\.00 more.*\$240\.00 more.*\$120\.00 more.*\$120\.00 more/s);
  expect(team.lastEphemeral()).not.toMatch(/https?:|cus_|Open questions/);
  expect(team.intercom.customerReplies).toEqual([]);

  team.stripe.data.invoices.find(({ id }) => id === "in_Rb27mWxHarb02M11").amount_due += 500;
  const harbor = await team.ask(HARBOR);
  expect(harbor.replies()[0].text).toContain("+$5.00 Unexplained");
  expect(harbor.replies()[0].buttons).not.toContain("Draft for customer");
});
