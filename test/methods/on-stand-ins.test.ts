import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { demoStripeData, startStripe, unixTime } from "../../src/demo/stripe/index.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";
import { startWorkspace } from "../intercom/support.ts";
import { runFolder } from "../support/run-folder.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

async function start() {
  const { data: intercom, tools } = await startWorkspace();
  const stripe = await startStripe(demoStripeData());
  onTestFinished(() => stripe.close());
  const everyTool = [...tools, ...stripeTools({ apiKey: "rk_test", baseUrl: stripe.url })];
  const run = (id, customer, inputs) =>
    runFolder(`methods/${id}`, { tools: everyTool, sandbox, inputs: { customer: [customer], ...inputs } });
  return { intercom, stripe: stripe.data, run };
}

function failNovember({ invoices, charges = [], subscriptions }, customer) {
  const invoice = invoices.findLast((each) => each.customer === customer);
  const payment = { type: "payment_intent", payment_intent: "pi_November" };
  Object.assign(invoice, {
    status: "open",
    amount_paid: 0,
    amount_remaining: invoice.amount_due,
    next_payment_attempt: unixTime("2026-11-08T09:00:00Z"),
    payments: { object: "list", data: [{ id: "inpay_November", status: "open", payment }], has_more: false },
  });
  subscriptions.find((each) => each.customer === customer).status = "past_due";
  const failure = {
    id: "ch_November",
    customer,
    created: invoice.created + 3600,
    amount: invoice.amount_due,
    currency: "usd",
    status: "failed",
    payment_intent: "pi_November",
    failure_code: "expired_card",
    failure_message: "Your card has expired.",
  };
  return [...charges, failure];
}

describe("failed-payment, through the real tools", () => {
  it("says why the payment failed and when Stripe tries again, and plans a note on the contact", async () => {
    const { intercom, stripe, run } = await start();
    stripe.charges = failNovember(stripe, "cus_Rb27mWxHarb02");
    const { status, report, writes } = await run("failed-payment", "Harbor");
    expect(status).toBe("answered");
    expect(report.summary).toBe(
      'Harbor: the payment of $825.00 for the invoice of 1 Nov 2026 failed on 1 Nov 2026. Stripe says: "Your card has expired." The code is expired_card. Stripe tries again on 8 Nov 2026.',
    );
    expect(report.facts).toEqual(["The subscription is past due."]);
    expect(writes).toMatchObject([{ args: { contactId: intercom.contacts[1].id } }]);
  });

  it("reports no other customer's failure", async () => {
    const { stripe, run } = await start();
    stripe.charges = failNovember(stripe, "cus_Ny52gQpAcme05");
    expect((await run("failed-payment", "Acme")).report.summary).toBe("Stripe shows no failed payment for Acme Inc.");
  });

  it("says what to do when Stripe does not know the customer", async () => {
    const { stripe, run } = await start();
    stripe.customers.pop();
    expect(await run("failed-payment", "Juniper Labs")).toMatchObject({
      status: "failed",
      problems: [expect.stringContaining("Put their Stripe id on the Intercom contact")],
    });
  });
});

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
      "Juniper Labs, billing@juniperlabs.example, cus_JuniperTwin",
      "Juniper Labs, billing@juniperlabs.example, cus_Sc39nVyJuni03",
    ]);
    const { report } = await run("account-brief", "Juniper Labs", { [question.input]: question.choices[1].value });
    expect(sumsByKey(report).spend).toBe(156_000);
  });
});
