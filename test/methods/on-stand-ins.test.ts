import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { demoStripeData, startStripe } from "../../src/demo/stripe/index.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { findCustomerTool } from "../../src/tools/customers/index.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";
import { startWorkspace } from "../intercom/support.ts";
import { runFolder } from "../support/run-folder.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

async function start() {
  const { data: intercom, intercom: client, tools } = await startWorkspace();
  const stripe = await startStripe(demoStripeData());
  onTestFinished(() => stripe.close());
  const key = { apiKey: "rk_test", baseUrl: stripe.url };
  const everyTool = [findCustomerTool(client, key), ...tools, ...stripeTools(key)];
  const run = (id, customer) =>
    runFolder(`methods/${id}`, { tools: everyTool, sandbox, inputs: { customer: [customer] } });
  return { intercom, stripe: stripe.data, run };
}

describe("account-brief, through the real tools", () => {
  it("gives the plan, the spend and the open conversation", async () => {
    const { status, report } = await (await start()).run("account-brief", "Acme");
    expect(status).toBe("answered");
    expect(sumsByKey(report)).toEqual({ spend: 408_000, latest: 168_000 });
    expect(report.facts).toEqual([
      "13 × Team seat, billed every month. It renews on 1 Dec 2026.",
      `Conversation of 5 Nov 2026 (open): "Our November invoice is $480 higher than October's. Can you tell me why?"`,
    ]);
  });

  it("asks which of two Stripe customers is meant, and goes on with the choice", async () => {
    const { stripe, run } = await start();
    stripe.customers.unshift({ ...stripe.customers.at(-1), id: "cus_JuniperTwin" });
    const { status, question } = await run("account-brief", "Juniper Labs");
    expect(status).toBe("asked");
    expect(question.choices.map(({ label }) => label)).toEqual([
      "Juniper Labs (billing@juniperlabs.example, cus_JuniperTwin)",
      "Juniper Labs (billing@juniperlabs.example, cus_Sc39nVyJuni03)",
    ]);
    const { report } = await run("account-brief", question.choices[1].value);
    expect(sumsByKey(report).spend).toBe(156_000);
  });
});
