import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { startIntercom } from "../../src/demo/intercom/index.ts";
import { startStripe } from "../../src/demo/stripe/index.ts";
import { findCustomerTool } from "../../src/tools/customers/index.ts";
import { connectIntercom } from "../../src/tools/intercom/index.ts";
import { confirmInput } from "../../src/work/runner.ts";
import { supportWeek } from "../support/support-week/index.ts";

const week = supportWeek();
const [intercom, stripe] = await Promise.all([startIntercom(week.intercom), startStripe(week.stripe)]);
afterAll(() => Promise.all([intercom.close(), stripe.close()]));
beforeEach(() => {
  const fresh = supportWeek();
  Object.assign(intercom.data, fresh.intercom);
  stripe.data = fresh.stripe;
  stripe.mishap = () => undefined;
  intercom.requests.length = stripe.requests.length = 0;
});

const client = connectIntercom({ token: "test", baseUrl: intercom.url });
const key = { apiKey: "rk_test", baseUrl: stripe.url };
const finder = (tool) => (candidates) => tool.run({ candidates }, {});
const find = finder(findCustomerTool(client, key));
const names = async (...candidates) => (await find(candidates)).matches.map(({ name }) => name);
const only = async (...candidates) => confirmInput(await find(candidates), "customer", undefined).match;
const question = async (...candidates) =>
  confirmInput(await find(candidates), "customer", { question: "Who is it?" }).question;
const searches = ({ requests }) => requests.filter(({ url }) => /(?<!conversations)\/search$/.test(url.pathname));
const contactAt = (domain) => intercom.data.contacts.find(({ email }) => email?.includes(`@${domain}`));
const [KESTREL, HOOLI, VANDELAY] = ["cus_T12x9Kqkes77", "cus_T8x9Kqhoo77", "cus_T9x9Kqvan77"];

function addLead(fields) {
  const id = "6720c1a4e5b3f2a9d0c4e299";
  intercom.data.contacts.push({ id, role: "lead", custom_attributes: {}, companyIds: [], ...fields });
  const conversation = { ...intercom.data.conversations[0], id: "215470000000299", contactIds: [id] };
  intercom.data.conversations.push(conversation);
  return `https://app.intercom.com/a/inbox/kn4ckdem/inbox/conversation/${conversation.id}`;
}

describe("one customer", () => {
  it.each([
    ["kestrel", KESTREL, []],
    ["MINA@kestrel.example", KESTREL, []],
    [KESTREL, KESTREL, []],
    ["215470000000212", KESTREL, []],
    ["kes-0002", KESTREL, ["in_kes2Hh72kQ"]],
    ["https://dashboard.stripe.com/acct_1/test/invoices/in_kes2Hh72kQ", KESTREL, ["in_kes2Hh72kQ"]],
    ["https://dashboard.stripe.com/payments/pi_kes2Hh72kQ", KESTREL, ["ch_kes29Zq81"]],
    ["sub_T12x9Kqkes77", KESTREL, ["sub_T12x9Kqkes77"]],
    ["re_hoo1Aa81", HOOLI, ["ch_hoo21Zq81"]],
    ["bluebird", "cus_T10x9Kqblu77", []],
    ["BLU-0001", "cus_T10x9Kqblu77", ["in_blu1Hh72kQ"]],
    ["mueller", "cus_T5x9Kqmul77", []],
  ])("is found in both services by %s", async (candidate, id, named) => {
    expect(await only(candidate)).toMatchObject({ stripe: { id }, contact: { id: expect.any(String) }, named });
  });

  it.each(["vandelay", "Vandelay Industries, Inc.", "art@vandelay.example", VANDELAY, "VAN-0002"])(
    "is found by %s when only Stripe knows them",
    async (candidate) => {
      expect(await only(candidate)).toMatchObject({ name: "Vandelay Industries", value: VANDELAY, contact: null });
    },
  );

  it.each(["Studio2000", "Area-51"])("is found by the name %s, which looks like an invoice number", async (name) => {
    stripe.data.customers.find(({ id }) => id === VANDELAY).name = name;
    expect(await only(name)).toMatchObject({ name, value: VANDELAY });
    expect(await names("Studio2001")).toEqual([]);
  });

  it("takes no search of Stripe when the contact holds the id, and none at all by its own value", async () => {
    await only("Kestrel");
    expect(searches(stripe)).toEqual([]);
    const first = await only("Bluebird");
    intercom.requests.length = stripe.requests.length = 0;
    expect(await only(first.value)).toMatchObject({ value: first.value, name: "Bluebird Dental" });
    expect([...searches(stripe), ...searches(intercom)]).toEqual([]);
  });

  it("takes the id from any attribute, the usual ones first, or from the company or a colleague", async () => {
    const mina = contactAt("kestrel");
    mina.custom_attributes = { old: HOOLI, stripe_id: KESTREL };
    expect((await only(mina.email)).stripe.id).toBe(KESTREL);
    mina.custom_attributes = { billing: `see ${VANDELAY}` };
    expect((await only(mina.email)).stripe.id).toBe(VANDELAY);
    addLead({ name: "Bo", email: "bo@kestrel.example", companyIds: mina.companyIds });
    expect(await only("bo@kestrel.example")).toMatchObject({
      stripe: { id: VANDELAY },
      facts: [expect.stringContaining("colleague")],
    });
    mina.custom_attributes = {};
    intercom.data.companies.find(({ name }) => name === "Kestrel").custom_attributes = { stripe_id: HOOLI };
    expect((await only(mina.email)).stripe.id).toBe(HOOLI);
  });

  it("is searched for when the id is stale, and never taken for a longer name", async () => {
    contactAt("kestrel").custom_attributes = { stripe_id: "cus_Gone" };
    expect(await only("Kestrel")).toMatchObject({
      stripe: { id: KESTREL },
      facts: [expect.stringContaining("no working")],
    });
    Object.assign(
      stripe.data.customers.find(({ id }) => id === KESTREL),
      { name: "Kestrel Sandbox", email: null },
    );
    expect(await only("Kestrel")).toMatchObject({
      stripe: null,
      noStripe: expect.stringContaining("no customer cus_Gone"),
    });
  });

  it("is the user, where a lead has the same address", async () => {
    stripe.data.customers.find(({ id }) => id === KESTREL).email = "ap@kestrel.example";
    const link = addLead({ name: null, email: "mina@kestrel.example" });
    for (const candidate of ["mina@kestrel.example", link]) expect((await only(candidate)).stripe.id).toBe(KESTREL);
  });

  it("is the one who is named, whoever is in copy", async () => {
    const unknown = Array.from({ length: 8 }, (_, index) => `person${index}@agency.example`);
    expect(await names(...unknown, "Kestrel")).toEqual(["Kestrel"]);
    expect(await names(...intercom.data.contacts.slice(0, 8).map(({ email }) => email), "Kestrel")).toEqual([
      "Kestrel",
    ]);
  });

  it("is not put in doubt by a colleague's name, an invoice of theirs or a stray word", async () => {
    expect(await names("tom", "close")).toEqual(["Close"]);
    expect(await names("Kestrel", "KES-0002", "ENG-4412", "seats")).toEqual(["Kestrel"]);
  });
});

describe("a question", () => {
  it.each([
    [["northwind"], ["Northwind Logistics", "Northwind Traders"]],
    [
      ["Kestrel", "HOO-0001"],
      ["Hooli", "Kestrel"],
    ],
    [
      ["Kestrel", "Vandelay"],
      ["Kestrel", "Vandelay Industries"],
    ],
    [
      ["a@x.example", "gavin@hooli.example", "Kestrel"],
      ["Kestrel", "Hooli"],
    ],
  ])("is left by %j", async (candidates, expected) => {
    expect(await names(...candidates)).toEqual(expected);
  });

  it("is left by a short name that also starts a name in Stripe alone", async () => {
    stripe.data.customers.push({ id: "cus_Other", name: "Umbrella Corp of Ohio", email: null });
    expect(await names("umbrella")).toEqual(["Umbrella Health", "Umbrella Corp of Ohio"]);
  });

  it("tells two Stripe customers of one contact apart, and each choice then stands", async () => {
    stripe.data.customers.push({ id: "cus_Twin", name: "Bluebird Dental", email: "emea@bluebird.example" });
    const { choices } = await question("Bluebird Dental");
    expect(choices.map(({ label }) => label)).toEqual([
      "Bluebird Dental (amy@bluebird.example, cus_T10x9Kqblu77)",
      "Bluebird Dental (emea@bluebird.example, cus_Twin)",
    ]);
    expect((await only(choices[1].value)).stripe.id).toBe("cus_Twin");
  });

  it.each([
    ["kestrl", "Kestrel"],
    ["Vandaley", "Vandelay Industries"],
    ["bandelay", "Vandelay Industries"],
    ["pied pipper", "Pied Piper"],
    ["new.hire@hooli.example", "Hooli"],
  ])("offers the near match for %s", async (typed, name) => {
    const { text, choices } = await question(typed);
    expect(text).toBe(`I found nobody in Intercom or Stripe for "${typed}". Do you mean this one?`);
    expect((await only(choices[0].value)).name).toBe(name);
  });

  it.each(["Zorblax", "cus_Unknown"])("offers a known customer who stands beside %s", async (unknown) => {
    expect(await question(unknown, "Kestrel")).toMatchObject({
      text: expect.stringContaining(`for "${unknown}"`),
      choices: [{ label: expect.stringContaining("Kestrel") }],
    });
  });

  it("says what was looked for", async () => {
    expect(await question("Zorblax", "ZOR-0001")).toMatchObject({
      text: 'I found nobody in Intercom or Stripe for "ZOR-0001" or "Zorblax". Who is it?',
      choices: [],
    });
  });

  it("says that the contact is an anonymous lead, unless the request names someone", async () => {
    const link = addLead({ name: null, email: null });
    expect((await question(link)).text).toMatch(/only contact is an anonymous lead.* Who is it\?$/);
    expect(await names("umbrella", link)).toEqual(["Umbrella Health"]);
  });
});

describe("with less to go on", () => {
  it("works with Stripe alone, with Intercom alone, and names the settings with neither", async () => {
    expect(await finder(findCustomerTool(undefined, key))(["kestrel"])).toMatchObject({
      matches: [{ value: KESTREL, contact: null, facts: [] }],
    });
    expect(await finder(findCustomerTool(client, undefined))([KESTREL])).toMatchObject({
      matches: [{ name: "Kestrel", stripe: null, noStripe: expect.stringContaining("STRIPE_API_KEY") }],
    });
    await expect(finder(findCustomerTool(undefined, undefined))(["kestrel"])).rejects.toThrow("Neither");
  });

  it("trusts the contact's id when the key may not read customers, and says so", async () => {
    stripe.data.missingPermissions = ["customer_read"];
    expect(await find(["Kestrel"])).toMatchObject({
      matches: [{ stripe: { id: KESTREL } }],
      notRead: [expect.stringContaining("Read on Customers")],
    });
  });

  it("goes by the address where Stripe's search is closed, and fails in an outage", async () => {
    const refusal = (status) => ({
      reply: { status, body: { error: { type: "invalid_request_error", message: "No." } } },
    });
    stripe.mishap = ({ url }) => (url.pathname.endsWith("/search") ? refusal(400) : undefined);
    expect(await names("art@vandelay.example")).toEqual(["Vandelay Industries"]);
    stripe.mishap = () => refusal(503);
    await expect(find(["Kestrel"])).rejects.toThrow("status 503");
  });
});
