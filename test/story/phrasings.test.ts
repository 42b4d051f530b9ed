import { afterAll, beforeAll, expect, it } from "vitest";
import { RIGHT } from "../support/revisions.ts";
import { ACME, MAYA, SAM, startTeam } from "../support/team.ts";

const HARBOR = { plan: 30_000, credits: -7500 };
const JUNIPER = { seats: 36_000 };
const INTERCOM = "https://app.intercom.com/a/inbox/kn4ckdem/inbox/conversation/215470000000102";

let team;
beforeAll(async () => void (team = await startTeam({ methods: "shipped" })));
afterAll(() => team[Symbol.asyncDispose]());

// Model-written phrasings.
it.each([
  [ACME, RIGHT],
  ["why did acme's invoice go up?", RIGHT],
  ["why is acme inc paying more this month", RIGHT],
  ["Can you explain the November invoice for Acme Inc?", RIGHT],
  ["ACME wants to know why their bill jumped by $480", RIGHT],
  ["billing@acme.example says their invoice is higher than last month, can you check?", RIGHT],
  ["Dana Whitfield is asking why her invoice increased", RIGHT],
  ["reconcile the latest invoice for cus_Qa81kTzAcme01", RIGHT],
  ["why did this invoice change? https://dashboard.stripe.com/invoices/in_Qa81kTzAcme01M11", RIGHT],
  ["hey, could you break down acme's last invoice vs the one before pls", RIGHT],
  ["Harbor asks why its invoice changed by $225", HARBOR],
  ["what changed on harbor's bill between october and november?", HARBOR],
  [`Check the billing discrepancy in ${INTERCOM}`, HARBOR],
  ["Why was Harbor charged more than usual?", HARBOR],
  ["explain the invoice increase for https://dashboard.stripe.com/customers/cus_Rb27mWxHarb02", HARBOR],
  ["harbor thinks we overcharged them. can you look into it", HARBOR],
  ["Why did Juniper Labs' invoice go up?", JUNIPER],
  ["why is the juniper labs invoice higher than before", JUNIPER],
  ["Compare the last two invoices of Juniper Labs", JUNIPER],
  ["billing@juniperlabs.example: why did their bill go up?", JUNIPER],
  ["Juniper Labs got a bigger bill in Nov, what happened?", JUNIPER],
  ["walk me through the difference on juniper labs' renewal invoice", JUNIPER],
])("runs the shipped method with no model for: %s", async (text, figures) => {
  const thread = await team.ask(text);
  expect(thread.replies()[0].text).toContain("billing-support v1");
  expect(await thread.figures()).toEqual(figures);
});

it.each([
  ["a name", "Harbor says their bill went up by $225"],
  ["an Intercom link", `Customer is unhappy: ${INTERCOM}`],
  ["a Stripe link", "See https://dashboard.stripe.com/invoices/in_Rb27mWxHarb02M11"],
])("works from %s earlier in the thread", async (_what, text) => {
  const at = await team.slack.say({ user: SAM, channel: "C0SUPPORT", text });
  const thread = team.threadAt(at, MAYA);
  await thread.reply("@Knack Can you check the billing discrepancy in this thread?");
  expect(await thread.figures()).toEqual(HARBOR);
});

it("takes no month or amount from a message about another customer", async () => {
  const at = await team.slack.say({ user: SAM, channel: "C0SUPPORT", text: "Acme's October invoice was off by $480" });
  const thread = team.threadAt(at, MAYA);
  await thread.reply("@Knack why did Harbor's invoice change?");
  expect(await thread.figures()).toEqual(HARBOR);
  expect(thread.lastReply()).not.toContain("$480");
});
