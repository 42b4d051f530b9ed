// Long lists and narrow keys: the answer is right, or it says what was not read.
import { describe, expect, it } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { buildInvoice, demoStripeData } from "../../src/demo/stripe/index.ts";
import { price } from "../billing/scenarios/records.ts";
import { call } from "../new-work/support.ts";
import { ACME, MAYA, SAM, startTeam } from "../support/team.ts";

const HARBOR = "Why did Harbor's invoice change?";
const HARBORS = { plan: 30_000, credits: -7500 };
const ACMES = { seats: 24_000, proration: 12_000, discounts: 12_000 };
const HARBOR_ID = "cus_Rb27mWxHarb02";
const shipped = (options) => startTeam({ methods: "shipped", ...options });

describe("a long thread", () => {
  async function askAfter(team, count) {
    const top = await team.slack.say({ user: SAM, channel: "C0SUPPORT", text: "billing@acme.example wrote in" });
    for (let number = 1; number <= count; number++) {
      const ts = `${top.ts.split(".")[0]}.${String(number).padStart(6, "0")}`;
      const text = number === count ? "now it is billing@harbor.example" : "ok";
      team.slack.messages.push({ channel: top.channel, thread_ts: top.ts, ts, user: SAM, text, reactions: [] });
    }
    const thread = team.threadAt(top, MAYA);
    await thread.reply("@Knack why did their invoice change?");
    return thread;
  }

  it("is read to its end, and the answer says what was left out", async () => {
    await using team = await shipped();
    const thread = await askAfter(team, 2300);
    const [task] = await team.knack.store.tasks.list();
    expect(task.earlier.at(-1).text).toContain("harbor");
    expect(thread.lastReply()).toContain("Harbor");
    expect(thread.lastReply()).toContain("left out 2251 messages");
  });

  it("gives no customer at all when its end is out of reach", async () => {
    await using team = await shipped();
    const page = { ok: true, messages: [{ ts: "1.0", user: SAM, text: "billing@acme.example" }] };
    const body = { ...page, response_metadata: { next_cursor: "more" } };
    team.slack.mishap = ({ url }) => (url.pathname.endsWith("replies") ? { reply: { body } } : undefined);
    expect((await askAfter(team, 1)).lastReply()).toContain("Which customer is this about?");
  });
});

describe("a large company", () => {
  function withContacts(count) {
    const intercom = demoIntercomData();
    const { companyIds, custom_attributes } = intercom.contacts[1];
    const others = Array.from({ length: count - 1 }, (_, index) => ({
      id: index.toString(16).padStart(24, "0"),
      name: `Person ${index}`,
      email: `p${index}@mail.example`,
      custom_attributes,
      companyIds,
    }));
    intercom.contacts[1].email = "theo@mail.example";
    intercom.contacts.unshift(...others);
    return { data: { intercom } };
  }

  it("has its one open conversation found among 500 contacts", async () => {
    await using team = await shipped(withContacts(500));
    expect((await team.ask(HARBOR)).lastReply()).toContain(
      "Of 500 contacts, Knack chose Theo Marsh: the only one with an open conversation",
    );
  });

  it("is said to be cut past 1,000, with no claim about the rest", async () => {
    await using team = await shipped(withContacts(1100));
    const reply = (await team.ask(HARBOR)).lastReply();
    expect(reply).toContain("Only 1000 of a company's 1100 contacts were listed.");
    expect(reply).not.toContain("none has an open conversation");
  });
});

it("explains 20 subscriptions with invoices of 11 lines", async () => {
  const stripe = demoStripeData();
  const customer = stripe.customers.find(({ id }) => id === HARBOR_ID);
  const lines = (last) =>
    Array.from({ length: 11 }, (_, index) => ({ price: price(`Seat ${index}`, 100), quantity: index < 10 ? 1 : last }));
  stripe.invoices = Array.from({ length: 20 }).flatMap((_, index) =>
    [10, 11].map((month) =>
      buildInvoice({
        id: `in_S${index}M${month}`,
        customer,
        subscription: `sub_${index}`,
        created: `2026-${month}-01T09:${10 + index}:00Z`,
        lines: lines(month - 9),
      }),
    ),
  );
  await using team = await shipped({ data: { stripe } });
  const run = await (await team.ask(HARBOR)).run();
  expect(run).toMatchObject({ status: "answered", report: { total: { amount: 2000 }, unexplained: 0 } });
});

describe("a list that a script takes for the whole", () => {
  async function count(script) {
    const uses = ["invoicesList"];
    const tools = [
      call("stripe.invoices.list", { customer: HARBOR_ID, limit: 1 }),
      call("knack.answer", { script, uses, name: "count-invoices" }),
    ];
    await using team = await startTeam({ replies: { tools, route: () => ({ methodId: null, inputs: [] }) } });
    return (await team.ask(`Count the documents of ${HARBOR_ID}`)).lastReply();
  }

  it("is said to be cut", async () => {
    const reply = await count("export default (all) => ({ summary: `${all.invoicesList.invoices.length} in all.` });");
    expect(reply).toContain("stripe.invoices.list gave only 1 record of a longer list.");
  });

  it("is left to a script that looks whether there is more", async () => {
    const reply = await count('export default (all) => ({ summary: all.invoicesList.hasMore ? "Many." : "Few." });');
    expect(reply).toContain("Many.");
    expect(reply).not.toContain("longer list");
  });
});

describe("a missing permission", () => {
  it.each([
    ["coupon_read", "Read on Coupons"],
    ["product_read", "Read on Products"],
    ["plan_read", "Read on Prices"],
    ["customer_read", "Read on Customers"],
  ])("in Stripe (%s) costs only detail, and is named", async (permission, words) => {
    await using team = await shipped();
    team.stripe.data.missingPermissions = [permission];
    const thread = await team.ask(ACME);
    expect(await thread.figures()).toEqual(ACMES);
    expect(thread.lastReply()).toContain(words);
  });

  it("for coupons leaves every method working, and is not mentioned where there is none", async () => {
    await using team = await shipped();
    team.stripe.data.missingPermissions = ["coupon_read"];
    for (const request of [HARBOR, "Brief me on Harbor", "Why did Harbor's payment fail?"]) {
      const thread = await team.ask(request);
      expect((await thread.run()).status).toBe("answered");
      expect(thread.lastReply()).not.toContain("Coupons");
    }
  });

  it("that an answer needs is named, without the key", async () => {
    await using team = await shipped();
    team.stripe.data.missingPermissions = ["invoice_read"];
    const reply = (await team.ask(HARBOR)).lastReply();
    expect(reply).toContain("the key lacks Read on Invoices (rak_invoice_read)");
    expect(reply).not.toContain("***");
  });

  it("in Intercom is named, and not taken for a bad token", async () => {
    await using team = await shipped();
    team.intercom.data.missingPermissions = ["Write users and companies"];
    const thread = await team.ask(`${HARBOR} Leave a note.`);
    expect(await thread.figures()).toEqual(HARBORS);
    expect(thread.text()).toContain('lacks "Write users and companies"');
  });
});
