// Invoices that only a saved file can hold, since the API now gives neither old shapes nor cut-off lines to the method.
import { afterAll, expect, it } from "vitest";
import { toJson } from "../../src/base/json.ts";
import { asSent } from "../../src/demo/stripe/server.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { generateBilling } from "../support/invoice-generator.ts";
import { coupon, item, november, october, prorated, seats } from "./scenarios/records.ts";
import { reconcile } from "./world.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const unexpanded = (invoice) => asSent(toJson(invoice), [], null);

it("names incomplete lines as the cause of a remainder", async () => {
  const cut = unexpanded(november([seats(2), ...Array(9).fill(item(100)), item(3500, "The eleventh")]));
  const report = await reconcile(sandbox, unexpanded(october([seats(2)])), cut);
  expect(sumsByKey(report)).toEqual({ one_off: 900 });
  expect(report.unexplained).toBe(3500);
  expect(report.openQuestions).toEqual([expect.stringMatching(/incomplete: only its first 10 lines.*\$35\.00/)]);
});

it("recovers each cause from invoices whose prices and discounts are only ids", async () => {
  const causes = ["seats", "priceChange", "planChange", "usage", "couponEnds", "tieredSeats", "tax"];
  for (let seed = 0; seed < 20; seed++) {
    const { invoices, truth } = generateBilling(seed, "cus_Gen1", { causes, shape: "current" });
    const report = await reconcile(sandbox, ...invoices.map(unexpanded));
    expect(sumsByKey(report)).toEqual(Object.fromEntries(Object.entries(truth).filter(([, amount]) => amount !== 0)));
  }
});

it("reads a very old invoice, which has a date, a plan, one tax amount and only its coupon's terms", async () => {
  const old = (id, quantity, rest) => ({
    id,
    date: 1_420_070_400,
    currency: "usd",
    paid: true,
    closed: true,
    starting_balance: 0,
    ending_balance: 0,
    lines: {
      data: [
        { id: "sub_1", type: "subscription", amount: quantity * 1000, quantity, plan: { id: "basic", amount: 1000 } },
      ],
    },
    amount_due: rest.total,
    ...rest,
  });
  const report = await reconcile(
    sandbox,
    old("in_1", 2, { discount: { coupon: { id: "FIVE", amount_off: 500, duration: "once" } }, total: 1500 }),
    old("in_2", 3, { discount: { coupon: { id: "TENTH", percent_off: 10 } }, tax: 567, total: 3267 }),
  );
  expect(sumsByKey(report)).toEqual({ seats: 1000, discounts: 500 - 300, tax: 567 });
  expect(report).toMatchObject({
    unexplained: 0,
    openQuestions: [expect.stringContaining("no tax on in_1")],
    summary: expect.stringContaining("1 Jan 2015"),
  });
});

it("does not call a coupon removed when the invoice holds only prorations", async () => {
  const previous = october([seats(2)], { discounts: [coupon("EVER", { percentOff: 10 })] });
  const report = await reconcile(sandbox, previous, november([prorated(900)]));
  expect(report.figures).toContainEqual(
    expect.objectContaining({ label: "coupon EVER covers nothing on this invoice" }),
  );
  expect(report.openQuestions).toEqual([]);
});

it("counts a proration's discount once, whether it is netted or itemised", async () => {
  const itemised = november([prorated(1000), seats(2)], { overrides: { total: 10_900, amount_due: 10_900 } });
  itemised.total_discount_amounts = [{ amount: 100, discount: "di_1" }];
  const netted = november([prorated(900), seats(2)]);
  netted.total_discount_amounts = [{ amount: 0, discount: "di_1" }];
  const previous = october([seats(2)]);
  expect(sumsByKey(await reconcile(sandbox, previous, itemised))).toEqual({ proration: 1000, discounts: -100 });
  expect(sumsByKey(await reconcile(sandbox, previous, netted))).toEqual({ proration: 900 });
});

it("links a test-mode invoice to the test dashboard, names a revision, and gives a preview no link", async () => {
  const revision = october([seats(1)], { overrides: { livemode: false, from_invoice: { invoice: "in_Original" } } });
  const report = await reconcile(sandbox, revision, november([seats(1)], { id: "upcoming_in_1", status: "draft" }));
  expect(report.sources.map(({ url }) => url)).toEqual([
    null,
    `https://dashboard.stripe.com/test/invoices/${revision.id}`,
  ]);
  expect(report.facts).toContain("Invoice TN41PK-261001 is a revision of in_Original.");
});
