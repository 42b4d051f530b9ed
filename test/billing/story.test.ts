import { afterAll, expect, it } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { demoStripeData } from "../../src/demo/stripe/index.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { runBilling } from "./world.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

it.each([
  ["Acme", { seats: 24_000, proration: 12_000, discounts: 12_000 }, ["stripe.invoices.list"]],
  ["Harbor", { plan: 30_000, credits: -7500 }, ["stripe.invoices.list", "stripe.balanceTransactions.list"]],
  ["Juniper Labs", { seats: 36_000 }, ["stripe.invoices.list"]],
])("explains the demo's %s with nothing left open", async (name, figures, stripeCalls) => {
  const { report, calls, status } = await runBilling(sandbox, {
    stripe: demoStripeData(),
    intercom: demoIntercomData(),
    inputs: { customer: [name], month: "2026-11" },
  });
  expect(status).toBe("answered");
  expect(sumsByKey(report)).toEqual(figures);
  expect(report).toMatchObject({ unexplained: 0, openQuestions: [] });
  expect(calls.map(({ tool }) => tool)).toEqual(["customers.find", ...stripeCalls]);
});
