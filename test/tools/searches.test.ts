import { describe, expect, it, onTestFinished } from "vitest";
import { startStripe } from "../../src/demo/stripe/index.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";
import { startWorkspace } from "../intercom/support.ts";
import { supportWeek } from "../support/support-week/index.ts";

async function startAccount() {
  const stripe = await startStripe(supportWeek().stripe);
  onTestFinished(() => stripe.close());
  const tools = stripeTools({ apiKey: "rk_test", baseUrl: stripe.url });
  return { stripe, call: (name, args) => tools.find((tool) => tool.name === `stripe.${name}`).run(args, {}) };
}

const failures = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: `ch_${at}`,
    created: at + 1,
    amount: 1,
    currency: "usd",
    status: "failed",
  }));

describe("Stripe", () => {
  it("pages a search to its end, and says when its limit cuts it", async () => {
    const { stripe, call } = await startAccount();
    stripe.data.charges = failures(1050);
    const whole = await call("charges.search", { since: 11, until: 261, status: "failed" });
    expect([whole.charges.length, whole.charges[0].created, whole.hasMore]).toEqual([250, 260, false]);
    const cut = await call("charges.search", { since: 0 });
    expect([cut.charges.length, cut.hasMore]).toEqual([1000, true]);
  });

  it("finds the same charges by listing, where search is closed", async () => {
    const { stripe, call } = await startAccount();
    const args = { since: 1_793_000_000, last4: "4249" };
    const searched = await call("charges.search", args);
    expect(searched.charges.map(({ customer, amount }) => [customer.name, amount])).toEqual([
      ["Initech", 60_000],
      ["Initech", 99_900],
    ]);
    const closed = { reply: { status: 400, body: { error: { type: "invalid_request_error", message: "No." } } } };
    stripe.mishap = ({ url }) => (url.pathname.endsWith("/search") ? closed : undefined);
    expect(await call("charges.search", args)).toEqual(searched);
  });

  it("finds a failed refund in one request, and also when Stripe ignores expand", async () => {
    const { stripe, call } = await startAccount();
    const found = await call("refunds.ofCustomer", { customer: "cus_T8x9Kqhoo77" });
    expect(found.refunds).toMatchObject([{ status: "failed", charge: { amount_refunded: 0 } }]);
    expect(stripe.requests).toHaveLength(1);
    stripe.mishap = ({ url }) => void url.searchParams.delete("expand[0]");
    expect(await call("refunds.ofCustomer", { customer: "cus_T8x9Kqhoo77" })).toEqual(found);
  });

  it("previews another quantity, and stores nothing", async () => {
    const { stripe, call } = await startAccount();
    const { id: subscription, customer, items } = stripe.data.subscriptions.find(({ id }) => id.includes("kes"));
    const [{ id: item, quantity, current_period_end }] = items.data;
    const change = { item, quantity: quantity + 1, at: current_period_end - 15 * 86_400 };
    const [changed, plain] = [
      await call("invoices.upcoming", { customer, subscription, change }),
      await call("invoices.upcoming", { customer, subscription }),
    ];
    expect(changed.invoice.amount_due - plain.invoice.amount_due).toBe(4000 + 2000);
  });
});

describe("Intercom", () => {
  it("finds conversations by most of the key words, in any case or form, and none that is too old", async () => {
    const { data, call } = await startWorkspace();
    const bodies = ["PDF Uploads are timing out", "The upload of our logo is blurry", "pdf uploading is timed out"];
    for (const [at, body] of bodies.entries()) data.conversations[at].body = `<p>${body}</p>`;
    const search = async (since) =>
      (await call("intercom.conversations.search", { about: "the pdf upload error", since })).conversations;
    expect((await search(0)).map(({ customer }) => customer.name)).toEqual(["Acme Inc", "Juniper Labs"]);
    expect(await search(data.conversations[1].created_at)).toHaveLength(1);
  });

  it("gives published articles as plain text, and names the permission that it lacks", async () => {
    const { data, call } = await startWorkspace();
    const article = { id: "1", title: "Refunds", url: "https://help.example/1", body: "<p>Within <b>30</b> days.</p>" };
    data.articles = [
      { ...article, state: "published" },
      { ...article, id: "2", state: "draft" },
    ];
    expect(await call("intercom.articles.search", { phrase: "refund" })).toEqual({
      articles: [{ id: "1", title: "Refunds", url: "https://help.example/1", text: "Within 30 days." }],
      hasMore: false,
    });
    data.missingPermissions = ["Read and List articles"];
    await expect(call("intercom.articles.search", { phrase: "refund" })).rejects.toThrow("Read and List articles");
  });
});
