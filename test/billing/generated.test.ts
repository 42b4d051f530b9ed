import { afterAll, expect, it } from "vitest";
import { sumsByKey } from "../../src/method/report.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { CAUSE_NAMES, FIGURE_KEYS, generateBilling } from "../support/invoice-generator.ts";
import { contactFor, reconcile, runBilling } from "./world.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

function expectTruth(report, { truth, total, causes }, seed) {
  const sums = { ...Object.fromEntries(FIGURE_KEYS.map((key) => [key, 0])), ...sumsByKey(report) };
  const got = { ...sums, total: report.total.amount, unexplained: report.unexplained };
  expect(got, `seed ${seed}: ${causes.join(", ")}`).toEqual({ ...truth, total, unexplained: 0 });
}

const askAbout = ({ customer, subscriptions, invoices }) =>
  runBilling(sandbox, {
    stripe: { customers: [customer], subscriptions, invoices },
    intercom: { contacts: [contactFor(customer)] },
    inputs: { customer: [customer.email] },
  });

it.each(CAUSE_NAMES)("recovers the amount of %s on its own, in both API shapes", async (cause) => {
  for (const seed of seeds(6)) {
    const billing = generateBilling(seed, "cus_Gen1", { causes: [cause], shape: seed % 2 ? "older" : "current" });
    expectTruth(await reconcile(sandbox, ...billing.invoices), billing, seed);
  }
});

it("recovers each cause's amount when several act at once", async () => {
  for (const seed of seeds(300)) {
    const billing = generateBilling(seed, "cus_Gen1", seed % 10 === 0 ? { causes: CAUSE_NAMES } : {});
    expectTruth(await reconcile(sandbox, ...billing.invoices), billing, seed);
  }
});

it("gives the same figures whatever the order of the lines", async () => {
  for (const seed of seeds(20)) {
    const billing = generateBilling(seed, "cus_Gen1", { causes: CAUSE_NAMES });
    billing.invoices[1].lines.data.reverse();
    expectTruth(await reconcile(sandbox, ...billing.invoices), billing, seed);
  }
});

it("gives the same figures through the tools, and breaks no invariant", async () => {
  for (const seed of seeds(15)) {
    const billing = generateBilling(seed, `cus_Gen${seed}`, seed % 3 === 0 ? { causes: CAUSE_NAMES } : {});
    const { report, problems } = await askAbout(billing);
    expect(problems).toEqual([]);
    expectTruth(report, billing, seed);
  }
});

it("reads all 2,500 lines of an invoice, and still answers in a few figures", async () => {
  const billing = generateBilling(1, "cus_Long1", { causes: ["seats"], extraLines: 2499 });
  const { report, status } = await askAbout(billing);
  expect(status).toBe("answered");
  expectTruth(report, billing, 1);
  expect(report.figures).toHaveLength(7);
});
