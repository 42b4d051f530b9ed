// A tool's own test loads less than the server does, and what is loaded can change how a request is sent.
import { expect, it } from "vitest";
import { connectServices } from "../../src/app/services.ts";
import { FIRST_ATTEMPT } from "../../src/demo/stage.ts";
import { demoStripeData } from "../../src/demo/stripe/index.ts";
import { tempFiles } from "../new-work/support.ts";
import { spawnServe, untilIdle } from "../ops/served.ts";
import { startCarrier } from "../support/mcp-server.ts";
import { startScriptedModel, toolCalls } from "../support/scripted-model.ts";
import { startStandIns } from "../support/stand-ins.ts";

const customer = "cus_Rb27mWxHarb02";
const contactId = "6720c1a4e5b3f2a9d0c4e102";
const charge = "ch_1";
const subscription = "sub_Rb27mWxHarb02";

/** By tool, its arguments and something that its result must hold. */
const CALLS = {
  "customers.find": [{ candidates: ["RB27MW-0011"] }, "Theo Marsh"],
  "intercom.contacts.find": [{ candidates: ["Harbor"] }, "Theo Marsh"],
  "intercom.conversations.get": [{ conversationId: "215470000000102" }, "$225"],
  "intercom.conversations.list": [{ contactId }, "215470000000102"],
  "intercom.conversations.search": [{ about: "invoice change", since: 0 }, "215470000000102"],
  "intercom.articles.search": [{ phrase: "refund" }, '"articles":['],
  "intercom.companies.get": [{ companyId: "6720b7f09a1d4c3e8b5fa202" }, "Harbor"],
  "intercom.contacts.addNote": [{ contactId }, "planned"],
  "stripe.customers.search": [{ name: "Harbor" }, customer],
  "stripe.customers.get": [{ id: customer }, subscription],
  "stripe.invoices.list": [{ customer }, "in_Rb27mWxHarb02M10"],
  "stripe.invoices.get": [{ id: "in_Rb27mWxHarb02M11" }, '"starting_balance":-7500'],
  "stripe.invoices.upcoming": [{ customer, subscription }, "upcoming_in_1"],
  "stripe.subscriptions.list": [{ customer }, subscription],
  "stripe.charges.list": [{ customer }, charge],
  "stripe.paymentIntents.list": [{ customer }, "requires_action"],
  "stripe.refunds.list": [{ charge }, "re_1"],
  "stripe.refunds.ofCustomer": [{ customer }, "re_1"],
  "stripe.charges.search": [{ since: 0, status: "succeeded" }, charge],
  "stripe.invoices.summaries": [{ status: "paid" }, "in_Rb27mWxHarb02M10"],
  "stripe.disputes.list": [{ charge }, "dp_1"],
  "stripe.creditNotes.list": [{ customer }, "cn_1"],
  "stripe.balanceTransactions.list": [{ customer }, "cbtxn_Rb27mWxHarb02A"],
  "slack.thread.read": [{}, "Look at everything"],
};
const WITH_MCP = { ...CALLS, "carrier.list_depots": [{}, "north"] };

function stripeData() {
  const data = demoStripeData();
  const money = { created: 1, amount: 100, currency: "usd", status: "succeeded" };
  return {
    ...data,
    upcoming: [{ ...data.invoices.find((invoice) => invoice.customer === customer), id: "upcoming_in_1" }],
    charges: [{ id: charge, customer, ...money }],
    payment_intents: [{ id: "pi_1", customer, ...money, status: "requires_action" }],
    refunds: [{ id: "re_1", charge, ...money }],
    disputes: [{ id: "dp_1", charge, ...money }],
    creditNotes: [{ id: "cn_1", customer, ...money }],
  };
}

const ANSWER = {
  script: "export default (all) => ({ summary: `Looked at ${Object.values(all)[0].matches[0].name}.` });",
  uses: [],
  name: "every-tool",
};

it("has a call for every tool", () => {
  const names = connectServices({}).tools.map(({ name }) => name);
  expect(Object.keys(CALLS).sort()).toEqual(names.sort());
});

it("makes each of them through a running server", async () => {
  await using standIns = await startStandIns({ stripe: stripeData() });
  await using carrier = await startCarrier();
  await using files = await tempFiles({
    "tools.yaml": `servers: { carrier: { url: "${carrier.url}", reads: [list_depots] } }`,
  });
  const results = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const callAll = toolCalls(...Object.entries(WITH_MCP).map(([name, [args]]) => ({ name, arguments: args })));
  const finish = (request) =>
    toolCalls({ name: "knack.answer", arguments: { ...ANSWER, uses: [JSON.parse(results(request)[0]).step] } });
  await using model = await startScriptedModel({
    route: () => ({ methodId: null, inputs: [] }),
    tools: (request) => (results(request).length === 0 ? callAll : finish(request)),
  });
  await using served = await spawnServe({
    ...standIns.env,
    OPENAI_BASE_URL: model.url,
    KNACK_METHODS_DIR: FIRST_ATTEMPT,
    KNACK_TOOLS_FILE: `${files.dir}/tools.yaml`,
  });
  const { slack, intercom } = standIns;
  slack.sendEventsTo(`${served.url}/slack/events`);

  const at = await slack.mention("U0MAYA", "C0SUPPORT", "Look at everything that we hold on Harbor");
  await untilIdle(served);
  const got = results(model.askedFor("tools").at(-1));
  const names = Object.keys(WITH_MCP);
  expect(Object.fromEntries(names.map((name, index) => [name, got[index]]))).toEqual(
    Object.fromEntries(names.map((name) => [name, expect.stringContaining(WITH_MCP[name][1])])),
  );

  await slack.click("U0MAYA", at, "Add note");
  await untilIdle(served);
  expect(intercom.notes).toMatchObject([{ contactId, body: expect.stringContaining("Looked at Harbor.") }]);
});
