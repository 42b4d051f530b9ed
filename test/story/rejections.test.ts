import { expect, it } from "vitest";
import { ACME, HARBOR, JUNIPER, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import * as scripted from "../support/revisions.ts";

const { AS_PAIRS, GIVES_UP, GOOD, RIGHT } = scripted;

it("keeps the current version when a revision fixes Acme and breaks a confirmed case", async () => {
  await using team = await startTeam({ replies: { revise_method: () => scripted.BREAKS_SEATS_ALONE } });
  await (await team.ask(JUNIPER)).click("Looks right");
  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS);

  expect(await team.version()).toBe(2);
  expect(acme.text()).toMatch(
    /Nothing changed: billing-support v2 stays\. I tried 3 revisions.*breaks 1 confirmed case/,
  );
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("could not mend");
});

it.each([
  ["an amount", scripted.MEMORISES_AMOUNT, "memorises a customer"],
  ["a name", scripted.MEMORISES_NAME, "memorises a customer"],
  ["nothing, but hides remainders in a bucket", scripted.ABSORBS_REMAINDER, "pushes a remainder into a figure"],
])("rejects a revision that memorises %s, and says why to the proposer", async (_what, bad, reason) => {
  await using team = await startTeam({ replies: { revise_method: [bad, GOOD] } });
  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS);

  expect(team.model.askedFor("revise_method")[1].messages.at(-1).content).toContain(reason);
  expect((await team.edition()).version.recipe.scripts["explain.js"]).toBe(scripted.reconcilerWith());
  expect(await acme.figures()).toEqual(RIGHT);
});

it("never runs a rejected candidate, and posts the teammate's figures under their name", async () => {
  await using team = await startTeam({ replies: { revise_method: [scripted.MEMORISES_AMOUNT, GIVES_UP] } });
  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS, SAM);
  expect(acme.lastReply()).toMatch(/^These figures are Sam.*\+\$240\.00 Seats/s);
  expect(acme.replies().at(-1).buttons).not.toContain("Draft for customer");
  expect(team.notes().at(-1)).toMatch(/Correction.*These figures are Sam/);

  await team.restart();
  const again = await team.ask(ACME);
  expect(again.replies()[0].text).toMatch(/open correction.*4 new seats.*billing-support v2/s);
  expect(await team.knack.store.versions.list()).toHaveLength(2);
  expect(again.replies()[0].buttons).not.toContain("Draft for customer");
  expect(await team.press(MAYA, "draft", (await again.run()).id)).toContain("open correction");
  await again.click("Looks right");
  expect(team.lastEphemeral()).toContain("contradicts the case");
});

it("does not let a proposer touch the scope", async () => {
  const widening = ({ text }) => {
    const yaml = /=== method\.yaml\n(.*?)\n\n===/s.exec(text)[1];
    return {
      ...GOOD,
      files: [...GOOD.files, { path: "method.yaml", content: `${yaml}\nscope: { owners: [U0SAM] }\n` }],
    };
  };
  await using team = await startTeam({ replies: { revise_method: widening } });
  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS);

  expect(acme.text()).toContain("scope: unknown key");
  expect(await team.version()).toBe(2);
});

it.each([
  ["does not add up", "seats=300", /parts come to \+\$540\.00, and the records show \+\$480\.00/],
  [
    "adds up from amounts that are in no record",
    "seats=250 proration=110 discounts=120",
    /No amounts in the records come to \+\$250\.00/,
  ],
])("answers a correction that %s with the records, and learns nothing", async (_what, wrong, reason) => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await (await team.ask(ACME)).reply(AS_PAIRS);
  const thread = await team.ask(ACME);
  await thread.reply(wrong, MAYA);

  expect(thread.lastReply()).toMatch(reason);
  expect(thread.lastReply()).toContain("amount due $1,680.00");
  expect(team.model.askedFor("revise_method")).toHaveLength(1);
  expect(thread.replies()[0].text).toMatch(/^Disputed/);

  await team.clickInDm(OLIVE, "Dismiss");
  expect(thread.replies()[0].text).not.toMatch(/^Disputed/);
  expect(await team.version()).toBe(3);
});

it("holds a wrong correction that adds up against the shipped method's invariant", async () => {
  await using team = await startTeam({ methods: "shipped" });
  const thread = await team.ask(ACME);
  await thread.reply("seats=480 proration=0 discounts=0");

  expect(thread.lastReply()).toContain("binds only if an owner agrees");
  expect(team.notes()).toHaveLength(1);
});

it("holds a correction that the proposer shows to be wrong from the records", async () => {
  const cites = ["in_Qa81kTzAcme01M10.total_discount_amounts[0].amount"];
  const contradicted = { outcome: "contradicted", files: [], cites, explanation: "A coupon ended." };
  await using team = await startTeam({ replies: { revise_method: [contradicted, contradicted] } });
  const thread = await team.ask(ACME);
  await thread.reply("seats=360 proration=120");
  expect(thread.lastReply()).toMatch(/A coupon ended.*total discount amounts \$120\.00/s);
  expect(team.notes()).toHaveLength(1);

  await team.clickInDm(OLIVE, "Agree");
  expect(thread.lastReply()).toMatch(/^These figures are Maya.*\+\$360\.00/s);
});

it("binds a correction that contradicts someone else's case only when an owner agrees", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  const thread = await team.ask(ACME);
  await thread.click("Looks right", MAYA);
  await thread.reply(AS_PAIRS, SAM);
  expect(thread.lastReply()).toContain('contradicts the case "Confirmed: seats +$480.00"');
  expect(await team.version()).toBe(2);

  await team.clickInDm(OLIVE, "Agree");
  expect(await team.version()).toBe(3);
  expect(await thread.figures()).toEqual(RIGHT);
});

it("lets a teammate replace their own confirmation and their own correction", async () => {
  await using team = await startTeam({ replies: { revise_method: [GIVES_UP, GOOD] } });
  const thread = await team.ask(ACME);
  await thread.click("Looks right");
  await thread.reply("seats=360 proration=120");
  await thread.reply(AS_PAIRS);

  expect(await thread.figures()).toEqual(RIGHT);
  expect((await team.ask(HARBOR)).text()).not.toContain("open correction");
});

it("puts its own answer and note back when a correction is withdrawn", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await thread.reply(AS_PAIRS, SAM);
  await thread.click("Withdraw", MAYA);
  expect(team.lastEphemeral(MAYA)).toMatch(/Only Sam/);

  await thread.reply("withdraw my correction", SAM);
  expect(await thread.figures()).toEqual({ seats: 48_000 });
  expect(team.notes()).toHaveLength(3);
  expect((await team.ask(JUNIPER)).text()).not.toContain("open correction");
});
