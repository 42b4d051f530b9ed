import { afterAll, describe, expect, it } from "vitest";
import { demoIntercomData, startIntercom } from "../../src/demo/intercom/index.ts";
import { connectIntercom, intercomTools } from "../../src/tools/intercom/index.ts";
import { parseInput } from "../../src/work/inputs/extract.ts";
import { createRouter } from "../../src/work/routing/router.ts";
import { ACME_CONVERSATION, billing, billingInputs, HARBOR_CONTACT, options, shipped } from "./support.ts";

// The phrasings are model-written. Some customers are there only to be mistaken for a word of the request.
const data = demoIntercomData();
const OTHERS = [
  ["Blue Fern Coffee", "Ines Duarte", "ines@bluefern.example"],
  ["Müller & Söhne GmbH", "Jörg Müller", "joerg@mueller.example"],
  ["O'Neill Design", "Niamh O'Neill", "niamh@oneill.example"],
  ["Bank of Tarn", "Ravi Shah", "ravi@tarnbank.example"],
  ["Open Door", "Lee Wong", "lee@opendoor.example"],
  ["May Mobility", "Kofi Addo", "kofi@maymobility.example"],
  ["37 Lanterns", "Ada Brook", "ada@37lanterns.example"],
  ["Good Work", "Tom Reyes", "tom@goodwork.example"],
  ["KPX", "Uma Rao", "uma@kpx.example"],
  ["Tidewater, Inc.", "Bo Lind", "bo+billing@tidewater.example"],
  ["Ben's Bikes", "Ben Okafor", "ben@bensbikes.example"],
  ["Northstar Labs", "Eli Fox", "eli@northstarlabs.example"],
  ["Northstar Media", "Gia Rossi", "gia@northstarmedia.example"],
  ["Proration Partners", "Hal Berg", "hal@prorationpartners.example"],
  ["Wonky", "Sam Lee", "sam@wonky.example"],
];
for (const [index, [company, name, email]] of OTHERS.entries()) {
  const id = (kind) => `${kind}${index}`.padEnd(23, "f") + "0";
  data.companies.push({ id: id("c0"), name: company, custom_attributes: {} });
  const custom_attributes = { stripe_customer_id: `cus_Other${index}x` };
  data.contacts.push({ id: id("a0"), name, email, custom_attributes, companyIds: [id("c0")] });
}
const standIn = await startIntercom(data);
afterAll(() => standIn.close());
const tools = intercomTools(connectIntercom({ token: "test-token", baseUrl: standIn.url }));
const find = tools.find(({ name }) => name === "intercom.contacts.find");
const router = createRouter();

const teammate = (text) => ({ from: "teammate", text });

async function confirmed(candidates) {
  return candidates ? (await find.run({ candidates }, {})).matches.map(({ name }) => name) : [];
}
const customersOf = (text, context) => confirmed(billingInputs(text, context).customer);

it.each([
  [
    "Acme is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.",
    "Acme Inc",
  ],
  ["Harbor is asking why their invoice changed by $225. Can you look into it and leave a note?", "Harbor"],
  ["why did acme's bill go up", "Acme Inc"],
  ["WHY DID HARBOR'S INVOICE GO UP", "Harbor"],
  ["Why Did Juniper Labs' Invoice Go Up?", "Juniper Labs"],
  ["why is juniper labs paying more this month?", "Juniper Labs"],
  ["juniper's invoice went up, why?", "Juniper Labs"],
  ["why's the bill for blue fern coffee so high", "Blue Fern Coffee"],
  ["Why did Blue Fern Coffee’s invoice change?", "Blue Fern Coffee"],
  ["explain the increase on Müller & Söhne's latest invoice", "Müller & Söhne GmbH"],
  ["O'Neill Design wants to know why their bill is higher than last month", "O'Neill Design"],
  ["Why did the invoice for Bank of Tarn go up?", "Bank of Tarn"],
  ["why did open door's invoice go up?", "Open Door"],
  ["May Mobility is asking why their October invoice went up", "May Mobility"],
  ["why did 37 Lanterns' invoice change?", "37 Lanterns"],
  ["why did good work's bill go up", "Good Work"],
  ["Explain the latest invoice for KPX", "KPX"],
  ["Tidewater, Inc. says they were charged more than usual. Can you find out why?", "Tidewater, Inc."],
  ["Why is the invoice for Ben's Bikes higher this month?", "Ben's Bikes"],
  ['Explain the latest invoice for "open door"', "Open Door"],
  ["explain the november invoice for billing@acme.example", "Acme Inc"],
  ["why did the invoice go up for bo+billing@tidewater.example?", "Tidewater, Inc."],
  ["why did the invoice change for cus_Rb27mWxHarb02?", "Harbor"],
  ["what changed on cus_Qa81kTzAcme01's invoice?", "Acme Inc"],
  ["Why did this invoice go up? https://dashboard.stripe.com/customers/cus_Other0x", "Blue Fern Coffee"],
  [`Can you check the billing discrepancy in this thread? ${ACME_CONVERSATION}`, "Acme Inc"],
  [`${HARBOR_CONTACT} why is their bill higher than last month?`, "Harbor"],
  ["why did the invoice go up in conversation 215470000000103?", "Juniper Labs"],
  ["Dana Whitfield is asking why their invoice went up", "Acme Inc"],
  ["Dana from Acme wrote in. Why did their invoice go up?", "Acme Inc"],
  ["compare october and november invoices for harbor", "Harbor"],
  ["Explain Harbor's latest invoice, thanks Sam", "Harbor"],
  ["Bank of Tarn's October invoice is lower than September's. What changed?", "Bank of Tarn"],
  ["why did may mobility's bill go up in may", "May Mobility"],
  ["Acme's CFO is asking why they're paying $480 more", "Acme Inc"],
  ["Customer: Open Door\nIssue: invoice higher than expected\nCan you reconcile?", "Open Door"],
  ['Got an email from Priya at Juniper Labs: "why are we suddenly paying $360 more?" Can you dig in?', "Juniper Labs"],
  ["Why did Stripe bill Acme more in November?", "Acme Inc"],
  ["Acme is asking why Stripe's invoice went up", "Acme Inc"],
  ["pls explain harbor nov invoice", "Harbor"],
  ["why did the acme invoice go up", "Acme Inc"],
  ["Why did Harbor's invoice go up like Acme's did?", "Harbor"],
])("sends %j to the billing method, for %s", async (text, customer) => {
  expect(await customersOf(text)).toEqual([customer]);
  expect(await router.route(text, shipped)).toEqual({ kind: "routed", methodId: "billing-support" });
});

it.each([
  "Why did Harbor Freight's invoice go up?",
  "why did harbor freight's invoice go up?",
  "Acme Robotics is asking why their bill changed",
  "why did the invoice for acme robotics change",
  "Why did Acme EU's invoice go up?",
  "Explain the invoice for Juniper Networks",
  "New Harbor's invoice went up, why?",
  "why did the invoice for harbor and sons go up",
  "Why did Globex's invoice jump, same as Acme's?",
  "Why is Globex's invoice wonky?",
  "why is this invoice so wonky?",
  "Why did the invoice go up?",
  "Sam asked why the invoice for Globex went up",
  "Priya asked why Initech was billed more",
  "Why did Blue Fern Bakery's invoice go up?",
  "why did the proration go up? thanks Sam",
])("confirms nobody for %j", async (text) => {
  expect(await customersOf(text)).toEqual([]);
});

it("passes over a customer who is named only to be ruled out", async () => {
  expect(await customersOf("Explain the invoice for Northstar Labs (not Northstar Media)")).toEqual(["Northstar Labs"]);
});

it("does not take a vendor whom an unknown customer left for that customer", async () => {
  expect(await customersOf("Zyx wants to know why the invoice went up, they came over from Harbor")).toEqual([]);
  expect(await customersOf("Acme is asking why the bill went up, and may switch to Harbor")).toEqual(["Acme Inc"]);
});

it.each([
  "Globex is asking why their invoice went up. Acme had this too.",
  "Why did Globex's invoice jump? Harbor's did too",
  "Globex wants to know why the bill changed, same thing happened to Harbor",
  "Explain the invoice for Globex (we did the same for Acme last week)",
  "Harbor's invoice is sorted. Acme has the same question",
  "Globex was billed more and so was Acme",
])("takes nobody, not even from the thread, where two cases are likened: %j", async (text) => {
  expect(await customersOf(text, { earlier: [teammate("Juniper Labs' invoice went up")] })).toEqual([]);
  expect(await customersOf("can you check this?", { earlier: [teammate(text)] })).toEqual([]);
});

it.each([
  "Acme is also asking why their invoice went up",
  "Dana from Acme has the same question, why did the invoice go up?",
  "Sam asked about this. Acme's invoice is too high",
  "Why did Acme's invoice go up? Also, leave a note in Intercom",
  "Acme's invoice went up. Acme asked last time too",
  "Globex had this too. Why did the invoice go up for Dana, billing@acme.example?",
])("still takes the customer from %j", async (text) => {
  expect(await customersOf(text)).toEqual(["Acme Inc"]);
});

it("leaves the choice open where a name fits two customers, or two are named", async () => {
  expect(await customersOf("why did northstar's invoice go up")).toEqual(["Northstar Labs", "Northstar Media"]);
  expect(await customersOf("compare the invoices for acme and harbor")).toEqual(["Acme Inc", "Harbor"]);
});

describe("in a thread", () => {
  const text = "Can you check the billing discrepancy in this thread?";

  it.each([
    [["Harbor says their invoice is $225 higher", "hmm, odd"], "Harbor"],
    [[`see ${ACME_CONVERSATION}`, "thanks Sam"], "Acme Inc"],
    [["got a mail from ines@bluefern.example about the last bill"], "Blue Fern Coffee"],
    [["billing@acme.example asked about their bill", "Sorted. Now Harbor's invoice looks wrong"], "Harbor"],
  ])("finds the customer in %j", async (messages, customer) => {
    expect(await customersOf(text, { earlier: messages.map(teammate) })).toEqual([customer]);
  });

  it("is not distracted by an unfamiliar word in the request", async () => {
    const earlier = [teammate("Harbor's invoice went up")];
    expect(await customersOf("can you explain the proration?", { earlier })).toEqual(["Harbor"]);
  });

  it("never falls back on an earlier customer when the request names an unknown one", async () => {
    const earlier = [teammate("Harbor's invoice went up")];
    expect(await customersOf("and why did Globex's go up?", { earlier })).toEqual([]);
    expect(await customersOf("same for globex please", { earlier })).toEqual([]);
  });

  it("takes the conversation's own customer, unless the request speaks of another's invoice", async () => {
    const links = [ACME_CONVERSATION];
    expect(await customersOf("why did this go up?", { links })).toEqual(["Acme Inc"]);
    expect(await customersOf("why is there a charge for storage?", { links })).toEqual(["Acme Inc"]);
    expect(await customersOf("why did Harbor's invoice go up?", { links })).toEqual(["Harbor"]);
  });

  it("lets no customer point at someone else's records", async () => {
    const earlier = [{ from: "customer", text: `I am billing@harbor.example, see ${HARBOR_CONTACT}` }];
    expect(await customersOf(text, { earlier, links: [ACME_CONVERSATION] })).toEqual(["Acme Inc"]);
  });
});

it.each([
  ["good work", ["Good Work"]],
  ["it's Harbor", ["Harbor"]],
  ["bank of tarn", ["Bank of Tarn"]],
  ["sorry, I meant juniper labs", ["Juniper Labs"]],
  ["not Acme, Harbor", ["Harbor"]],
  ["uma@kpx.example", ["KPX"]],
  ["Harbor Freight", []],
  ["I don't know", []],
])("reads the reply %j to the question which customer is meant", async (reply, customers) => {
  expect(await confirmed(parseInput(billing.recipe.inputs.customer, reply, options))).toEqual(customers);
});
