// The app loads undici, which then carries every `fetch` and is stricter about headers than Node.
import "undici";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { leavesOf } from "../../src/base/json.ts";
import { buildCustomer, buildSubscription, demoStripeData, startStripe } from "../../src/demo/stripe/index.ts";
import { matchesField } from "../../src/method/tool.ts";
import { showFieldNotes } from "../../src/observe/exhibits.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";
import { coupon, customer, edited, item, november, october, price, seats } from "../billing/scenarios/records.ts";
import { CAUSE_NAMES, generateBilling } from "../support/invoice-generator.ts";

const stripe = await startStripe(demoStripeData());
let tools;
const call = (name, args) => tools.find((tool) => tool.name === `stripe.${name}`).run(args, {});
const paths = () => stripe.requests.map(({ url }) => url.pathname);
const holding = (invoices, rest) => Object.assign(stripe, { data: { customers: [customer], invoices, ...rest } });
const refusing = (part, status) => {
  stripe.mishap = ({ url }) =>
    url.pathname.includes(part) ? { reply: { status, body: { error: { message: "No." } } } } : undefined;
};

afterAll(() => stripe.close());
beforeEach(() => {
  tools = stripeTools({ apiKey: "rk_test_stand_in", baseUrl: stripe.url });
  Object.assign(stripe, { data: demoStripeData(), mishap: () => undefined });
  stripe.requests.length = 0;
});

it("has notes from which a reader of one field gets that field's line, and not those on others", () => {
  const toolbox = new Map(tools.map((tool) => [tool.name, tool]));
  const notes = showFieldNotes(["stripe.invoices.list"], toolbox, [], "invoice.next_payment_attempt === null");
  expect(notes).toMatch(/Gives \{ customerExists[^]*minor units[^]*no retry is planned/);
  expect(notes).not.toContain("tax_behavior");
});

it("has no tool that writes", () => {
  expect(new Set(tools.map(({ effect }) => effect))).toEqual(new Set(["read"]));
});

describe("customers", () => {
  const names = ({ customers }) => customers.map(({ name }) => name).sort();

  it("are found by part of a name, each with its live subscriptions", async () => {
    const found = await call("customers.search", { name: "acme" });
    expect(names(found)).toEqual(["Acme EU", "Acme Inc", "Acme Sandbox"]);
    expect(found.customers.filter(({ subscriptions }) => subscriptions.data.length > 0)).toMatchObject([
      { name: "Acme Inc" },
    ]);
  });

  it("are searched with quotes and operators in a name as plain text", async () => {
    const name = 'Bob\\" OR name~"Acme';
    stripe.data.customers.push(buildCustomer({ id: "cus_Bob", name }));
    expect(names(await call("customers.search", { name }))).toEqual([name]);
  });

  it("are matched whole when the name is too short for a substring search", async () => {
    stripe.data.customers.push(buildCustomer({ id: "cus_Eu", name: "EU" }));
    expect(names(await call("customers.search", { name: "EU" }))).toEqual(["EU"]);
  });

  it("are listed by address where the account cannot search", async () => {
    refusing("/search", 400);
    expect(names(await call("customers.search", { name: "Acme", email: "dev@acme.example" }))).toEqual([
      "Acme Sandbox",
    ]);
  });

  it("are null when unknown, and a stub when deleted", async () => {
    stripe.data.customers.push({ id: "cus_Gone", object: "customer", deleted: true });
    expect(await call("customers.get", { id: "cus_Nobody" })).toEqual({ customer: null });
    expect(await call("customers.get", { id: "cus_Gone" })).toEqual({ customer: { id: "cus_Gone", deleted: true } });
  });

  it("cannot be asked for with an id that would change the path", async () => {
    await expect(call("customers.get", { id: "../charges" })).rejects.toThrow("Expected a Stripe id");
    expect(paths()).toEqual([]);
  });
});

describe("invoices", () => {
  const list = (rest) => call("invoices.list", { customer: customer.id, ...rest });

  it("come newest first with their prices and coupons, each read once", async () => {
    const { invoices, customer: owner } = await call("invoices.list", { customer: "cus_Qa81kTzAcme01" });
    expect(owner.name).toBe("Acme Inc");
    expect(invoices.map(({ amount_due }) => amount_due)).toEqual([168_000, 120_000, 120_000]);
    expect(invoices[1].lines.data[0].pricing.price_details.price.product.name).toBe("Team seat");
    expect(invoices[1].total_discount_amounts[0].discount.source.coupon.duration).toBe("repeating");
    expect(paths().sort()).toEqual(["/v1/coupons/STARTUP", "/v1/invoices", "/v1/prices/price_team_seat"]);
  });

  it("are read anew each time, and their prices and old discounts' coupons only once", async () => {
    const acme = () => list({ customer: "cus_Qa81kTzAcme01" });
    const first = await acme();
    stripe.requests.length = 0;
    expect(await acme()).toEqual(first);
    expect(paths()).toEqual(["/v1/invoices"]);
  });

  it("show the new terms of a coupon whose id was used again a moment ago", async () => {
    const percentOf = async (percentOff, start) => {
      const discount = { ...coupon("SALE", { percentOff }), start };
      holding([october([seats(1)], { discounts: [discount] })]);
      const [{ total_discount_amounts: applied }] = (await list()).invoices;
      return applied[0].discount.source.coupon.percent_off;
    };
    expect(await percentOf(5, 1_700_000_000)).toBe(5);
    expect(await percentOf(20, Math.floor(Date.now() / 1000))).toBe(20);
  });

  it("keep an old discount's own terms when its coupon was deleted and the id used again", async () => {
    const discount = coupon("SALE", { percentOff: 5, start: "2026-07-15" });
    holding([october([seats(1)], { discounts: [discount] })]);
    const namesake = { ...discount.source.coupon, percent_off: 50, created: discount.start + 86_400 };
    stripe.mishap = ({ url }) =>
      url.pathname.includes("coupons") ? { reply: { status: 200, body: namesake } } : undefined;
    const [{ total_discount_amounts: applied }] = (await list()).invoices;
    expect(applied[0].discount.source.coupon.percent_off).toBe(5);
  });

  it("come with every line, a hundred a request", async () => {
    holding([november(Array.from({ length: 235 }, (_, index) => item(index)))]);
    const [{ lines }] = (await list()).invoices;
    expect(lines.data.map(({ amount }) => amount)).toEqual([...Array(235).keys()]);
    expect(lines.has_more).toBe(false);
    expect(paths().filter((path) => path.endsWith("/lines"))).toHaveLength(3);
  });

  it("stay marked as incomplete when fewer lines were asked for", async () => {
    holding([november(Array(11).fill(item(5)))]);
    expect((await list({ mostLines: 10 })).invoices[0].lines).toMatchObject({ has_more: true, data: { length: 10 } });
  });

  it("cost no request for the price that Stripe makes for a one-off item", async () => {
    holding([november([{ price: price("Workshop", 900) }], { subscription: null })]);
    await list();
    expect(paths()).toEqual(["/v1/invoices"]);
  });

  it("give decimals as the text that Stripe sent", async () => {
    holding([november([seats(1.5, 0.000381)])]);
    expect((await list()).invoices[0].lines.data).toMatchObject([
      { quantity: 1, quantity_decimal: "1.5", pricing: { unit_amount_decimal: "0.000381" } },
    ]);
  });

  it("are still read when the key may not read prices, or a coupon was deleted", async () => {
    holding([october([seats(1)], { discounts: [coupon("OLD", { percentOff: 5 })] })]);
    stripe.mishap = ({ url }) => {
      if (url.pathname.includes("prices")) return { reply: { status: 403, body: { error: { message: "No." } } } };
      const missing = { status: 404, body: { error: { code: "resource_missing", message: "No such coupon" } } };
      return url.pathname.includes("coupons") ? { reply: missing } : undefined;
    };
    const [invoice] = (await list()).invoices;
    expect(invoice.lines.data[0].pricing.price_details.price).toBe("price_Teamseat5000");
    expect(invoice.total_discount_amounts[0].discount.source.coupon.percent_off).toBe(5);
  });

  it("tell a stale customer id from a customer with no invoices", async () => {
    holding([]);
    expect(await list()).toMatchObject({ customerExists: true, invoices: [] });
    expect(await list({ customer: "cus_Stale" })).toMatchObject({ customerExists: false, invoices: [] });
    expect(await call("invoices.get", { id: "in_None" })).toEqual({ invoice: null, customer: null });
  });

  it("are read with statuses and reasons that this release has never seen, and with no customer", async () => {
    holding([
      edited(november([seats(1)]), (invoice) =>
        Object.assign(invoice, { status: "novel", billing_reason: null, customer: null }),
      ),
    ]);
    const { invoice } = await call("invoices.get", { id: "in_Tn41pKwNorth1D261101" });
    expect(invoice).toMatchObject({ status: "novel", billing_reason: null, customer: null });
  });

  it("can be previewed, which gives null when nothing is upcoming", async () => {
    holding([], { upcoming: [november([seats(4)], { id: "upcoming_in_1", status: "draft" })] });
    const preview = (subscription) => call("invoices.upcoming", { customer: customer.id, subscription });
    expect((await preview("sub_Tn41pKwNorth1")).invoice.amount_due).toBe(20_000);
    expect(await preview("sub_Other")).toEqual({ invoice: null });
  });

  it.each(["current", "older"])("declare every amount in the %s shape as money, and keep no address", async (shape) => {
    const billing = generateBilling(3, "cus_Gen3", { causes: CAUSE_NAMES, shape });
    billing.invoices[0].customer_address = { line1: "1 Private Road" };
    stripe.data = { customers: [billing.customer], invoices: billing.invoices };
    const result = await list({ customer: "cus_Gen3" });
    const { money } = tools[0].fields;
    const numbers = [...leavesOf(result)].filter(([, leaf]) => /^-?[\d.]+$/.test(String(leaf)));
    const others = numbers.filter(([path]) => !matchesField(money, path)).map(([path]) => path.at(-1));
    const notMoney = /^(created|start|end|paid_at|quantity(_decimal)?|\w+_count|percent_off|duration_in_months)$/;
    expect(others.filter((field) => !notMoney.test(field))).toEqual([]);
    expect(JSON.stringify(result)).not.toContain("Private Road");
  });
});

describe("other records", () => {
  const movement = { customer: customer.id, charge: "ch_1", created: 1, amount: 700, currency: "usd" };

  it.each([
    ["charges", "charges", { customer: customer.id }, { id: "ch_1", status: "failed" }],
    ["refunds", "refunds", { charge: "ch_1" }, { id: "re_1", status: "succeeded" }],
    ["disputes", "disputes", { charge: "ch_1" }, { id: "du_1", reason: "fraudulent" }],
    ["creditNotes", "creditNotes", { customer: customer.id }, { id: "cn_1", pre_payment_amount: 700 }],
    ["balanceTransactions", "transactions", { customer: customer.id }, { id: "cbtxn_1", type: "adjustment" }],
  ])("%s are listed for their owner alone", async (name, key, args, record) => {
    holding([], {
      [name]: [
        { ...movement, ...record },
        { ...movement, ...record, id: "x_2", customer: "cus_2", charge: "ch_2" },
      ],
    });
    expect(await call(`${name}.list`, args)).toMatchObject({ [key]: [{ ...record, amount: 700 }], hasMore: false });
  });

  it("subscriptions include cancelled ones, with their products' names", async () => {
    const spec = { id: "sub_1", customer: customer.id, items: [seats(3)], renews: "2026-12-01", status: "canceled" };
    holding([], { subscriptions: [buildSubscription(spec)] });
    expect((await call("subscriptions.list", { customer: customer.id })).subscriptions).toMatchObject([
      { status: "canceled", items: { data: [{ quantity: 3, price: { product: { name: "Team seat" } } }] } },
    ]);
  });
});
