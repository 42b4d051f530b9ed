import { expect, it } from "vitest";
import { toolCalls } from "../support/scripted-model.ts";
import { OLIVE, SAM } from "../support/team.ts";
import { answer, call, LATE, lateScript, lookUps, startCarrierTeam } from "./support.ts";

const DECLINE = () => call("knack.decline", { reason: "I cannot do that." });

it("turns down every answer whose numbers are the model's own, until a script works them out", async () => {
  const cheats = [
    [lateScript().replace("amount: postage,", "amount: 3350,"), "stays the same when its cited fields change"],
    [lateScript().replace(/, cites: .* \},/, " },"), "is money, and cites no field"],
    [lateScript().replace("${id}.amount", "${id}.price"), "is no number in the records"],
    [lateScript().replace("amount: late.length", "amount: 2"), "not counted from the records"],
    [lateScript().replace('${formatMoney(postage, "usd")}', "$33.50"), "written into the script's text"],
    [lateScript().replace("${late.length} late", "2 late"), "written into the script's text"],
  ];
  const turns = [
    ...lookUps(),
    ...cheats.map(([script]) => answer(script)),
    "It is $99.",
    call("knack.decline", { reason: "It is $99." }),
    answer(),
  ];
  await using team = await startCarrierTeam({ turns });
  const thread = await team.ask(LATE);
  for (const [index, [, fault]] of cheats.entries()) expect(team.toldAt(index + 3)).toContain(fault);
  expect(await thread.figures()).toEqual({ late: 2, postage: 3350 });
  expect(thread.text()).not.toContain("$99");
  expect(team.carrier.calls()).toEqual(["find_account", "list_parcels"]);
});

it("hands a slip back to the model, and traces every call", async () => {
  const slips = toolCalls(
    { name: "carrier.find_account", arguments: "{name:" },
    { name: "carrier.find_account", arguments: { name: 4 } },
    { name: "stripe.refunds.create", arguments: {} },
    { name: "carrier.list_parcels", arguments: { account_id: "acct_none" } },
    { name: "knack.calculate", arguments: { script: "export default () => fetch", uses: [] } },
    { name: "knack.each", arguments: { tool: "carrier.open_claim", each: "`[1]`", args: { account_id: "'a'" } } },
  );
  await using team = await startCarrierTeam({ turns: [slips, ...lookUps(), answer()] });
  const thread = await team.ask(LATE);
  const told = team.model.askedFor("tools")[1].text;
  for (const fault of [
    "not valid JSON",
    "expected string",
    "There is no tool",
    "No such account",
    "fetch is not defined",
    "that reads",
  ])
    expect(told).toContain(fault);
  expect(team.carrier.data.claims).toEqual([]);
  await thread.click("How did you get that?");
  expect(team.lastEphemeral()).toMatch(
    /\$12\.50 \+ \$21\.00 = \$33\.50[^]*failed for account id “acct_none”[^]*No such account[^]*Find accounts by name/,
  );
});

it.each([
  ["12 turns", {}, 12],
  ["300 tokens", { tokens: 300 }, 2],
  ["3 steps", { steps: 3 }, 4],
])("stops at its limit of %s", async (limit, agentBounds, calls) => {
  await using team = await startCarrierTeam({ turns: () => call("carrier.list_depots") });
  team.knack.policy.agentBounds = agentBounds;
  expect((await team.ask(LATE)).lastReply()).toContain(`limit of ${limit}`);
  expect(team.model.askedFor("tools").length).toBeLessThanOrEqual(calls + 1);
});

it("stops at its time limit while the model is silent", async () => {
  await using team = await startCarrierTeam({ turns: () => new Promise(() => {}) });
  team.knack.policy.agentBounds = { timeMs: 50 };
  expect((await team.ask(LATE)).lastReply()).toContain("limit of 0.05 seconds");
});

it("passes any text on to a tool exactly as it was given", async () => {
  const name = 'O\'Neil \\ `Sons` "&" steps.x\n';
  await using team = await startCarrierTeam({ turns: [call("carrier.find_account", { name }), DECLINE()] });
  await team.ask(LATE);
  expect(JSON.parse(team.carrier.requests.at(-1).body).params.arguments).toEqual({ name });
});

it("asks for what is missing, and goes on from the reply", async () => {
  await using team = await startCarrierTeam({
    turns: [call("knack.ask", { question: "Whose parcels?" }), ...lookUps(), answer()],
  });
  const thread = await team.ask("How many parcels are late?");
  expect(thread.lastReply()).toContain("Whose parcels?");
  await thread.reply("Acme");
  expect(team.model.askedFor("tools")[1].text).toContain("How many parcels are late?\\nAcme");
  expect(await thread.figures()).toMatchObject({ late: 2 });
});

it("has a model read what needs language", async () => {
  const script = "export default ({ read }) => ({ summary: read.gist });";
  const read = call("knack.read", { prompt: "Sum up the states.", uses: ["listParcels"], result: { gist: "text" } });
  const replies = { method_step: () => ({ gist: "Some are late." }) };
  await using team = await startCarrierTeam({
    turns: [...lookUps(), read, answer(script, { uses: ["read"], figures: {} })],
    replies,
  });
  const thread = await team.ask(LATE);
  expect(thread.lastReply()).toContain("Some are late.");
  await thread.click("Looks right");
  const asked = team.model.asked.length;
  await team.ask("How many of Harbor's parcels are late?");
  expect(team.model.asked.slice(asked).map(({ purpose }) => purpose)).toEqual(["method_step"]);
});

it("works only in the settings' channels, and offers a server's tools only within its scope", async () => {
  const options = { env: { KNACK_CHANNELS: "C0SUPPORT" }, server: { scope: { userGroups: ["S0BILLING"] } } };
  await using team = await startCarrierTeam({ turns: [lookUps()[0], DECLINE(), DECLINE()], ...options });
  await team.ask(LATE, { channel: "C0GENERAL" });
  expect(team.model.asked).toEqual([]);

  await team.ask(LATE);
  const usual = [
    "subscriptions__list",
    "invoices__upcoming",
    "charges__list",
    "refunds__list",
    "creditNotes__list",
    "disputes__list",
  ];
  expect(team.offered()).toEqual(
    expect.arrayContaining([
      ...usual.map((name) => `stripe__${name}`),
      "intercom__companies__get",
      "intercom__conversations__get",
    ]),
  );
  expect(team.offered().join()).not.toContain("carrier");
  expect(team.carrier.calls()).toEqual([]);
  await team.ask(LATE, { user: SAM });
  expect(team.offered()).toContain("carrier__find_account");
});

it("holds a method to the scope of its tools, however wide its own is", async () => {
  await using team = await startCarrierTeam({ server: { scope: { channels: ["C0SUPPORT"] } } });
  await (await team.ask(LATE)).click("Looks right");
  await team.clickInDm(OLIVE, "Open to the team");
  const called = team.carrier.calls().length;
  expect((await team.ask(LATE, { channel: "C0GENERAL" })).lastReply()).toContain(
    "carrier.find_account, which is not open to you here",
  );
  expect(team.carrier.calls()).toHaveLength(called);
});

it("lets no amount of money out through a question, however it is written", async () => {
  const questions = [
    "They owe 1,200 USD. Go on?",
    "It is EUR 40. Go on?",
    "That is 12 dollars. Go on?",
    "It is 40 €. Go on?",
  ];
  const turns = [...questions, "Which of the 3 accounts?"].map((question) => call("knack.ask", { question }));
  await using team = await startCarrierTeam({ turns });
  expect((await team.ask(LATE)).text()).toContain("Which of the 3 accounts?");
});

it("says that it holds back a reply for the customer which no tested method wrote", async () => {
  const script = lateScript().replace("figures: [", 'reply: "Sorry about the delay.", figures: [');
  await using team = await startCarrierTeam({ turns: [...lookUps(), answer(script)] });
  const [{ text, buttons }] = (await team.ask(LATE)).replies();
  expect(text).toContain("I am holding back the reply for the customer");
  expect(text).not.toContain("Sorry about the delay");
  expect(buttons).not.toContain("Draft for customer");
});
