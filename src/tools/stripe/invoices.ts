import { z } from "zod";
import { defineTool, type Tool } from "../../method/tool.ts";
import { nullIfMissing, nullIfUnreadable, refusalOf, type StripeAccount } from "./client.ts";
import { Coupon, Customer, type Discount, Id, Invoice, Line, listOf, Price, STRIPE_FIELDS } from "./records.ts";

const READING_AN_INVOICE = `Money is in minor units, times are Unix seconds, and a missing amount is 0.
lines.data is whole unless lines.has_more. A line's amount is before discounts and exclusive tax, and not always \
quantity × unit price. quantity is truncated; quantity_decimal is exact.
A line is a proration if parent.subscription_item_details or parent.invoice_item_details has proration (older: \
line.proration); its quantity is then the subscription's, not units bought. Any other line with parent.type \
"invoice_item_details" (older: type "invoiceitem") is a one-off.
Its price is pricing.price_details.price (older: line.price); recurring.usage_type "metered" is usage. Never parse a \
description.
total_discount_amounts[] has { amount, discount } for item and invoice discounts alike. The coupon is \
discount.source.coupon (older: discount.coupon); it runs out at discount.end, or after one invoice if its duration is "once".
Credit grants are the total_pretax_credit_amounts whose type is not "discount".
Tax is total_taxes[] with tax_behavior (older: total_tax_amounts[] with inclusive; never add both). Inclusive tax is \
inside the lines.
subtotal = Σ lines − item discounts.
total = Σ lines − Σ total_discount_amounts − credit grants + exclusive tax + shipping_cost.amount_subtotal.
amount_due = total + starting_balance − ending_balance − pre_payment_credit_notes_amount, or max(0, total + \
starting_balance) while ending_balance is null. A negative balance is credit.
billing_reason "subscription_cycle" is a renewal, "subscription_create" the first, "subscription_update" mid-cycle. The \
subscription is parent.subscription_details.subscription (older: subscription). Draft and void invoices were not billed.
next_payment_attempt is null when no retry is planned. payments.data[].payment.payment_intent matches a charge's.`;

const DISCOUNTS = ["total_discount_amounts.discount", "discounts.source.coupon"];
const EXPAND = [...DISCOUNTS, "customer", "payments"];
const Owner = Customer.pick({ id: true, name: true, email: true, deleted: true });

/** Moves the expanded customer out of the invoices, so that a result holds it once. */
function takeCustomer(invoices: Invoice[]): z.infer<typeof Owner> | null {
  const { customer, customer_name: name, customer_email: email } = invoices[0] ?? {};
  // Where `expand` was ignored, the invoice still says whose it is.
  const owner = Owner.safeParse(typeof customer === "string" ? { id: customer, name, email } : customer).data ?? null;
  for (const invoice of invoices)
    if (invoice.customer && typeof invoice.customer === "object") invoice.customer = invoice.customer.id;
  return owner;
}

export function invoiceTools(stripe: StripeAccount): Tool[] {
  return [
    defineTool({
      name: "stripe.invoices.list",
      description: "List a Stripe customer's invoices, newest first, each with all its lines, prices and discounts.",
      effect: "read",
      notes: `Gives { customerExists, customer, invoices, hasMore }. customer is null with no invoices, and may have \
deleted: true. For older invoices, pass the last id as startingAfter. mostLines bounds the lines read of each.
${READING_AN_INVOICE}`,
      fields: STRIPE_FIELDS,
      input: z.strictObject({
        customer: Id,
        limit: z.int().min(1).max(100).default(12),
        status: z.enum(["draft", "open", "paid", "uncollectible", "void"]).optional(),
        subscription: Id.optional(),
        startingAfter: Id.optional(),
        mostLines: z.int().min(1).max(MOST_LINES).default(MOST_LINES),
      }),
      async run({ startingAfter, mostLines, ...filter }) {
        const expand = EXPAND.map((path) => `data.${path}`);
        const page = await stripe
          .read("invoices", listOf(Invoice), (sdk) =>
            sdk.invoices.list({ ...filter, expand, ...(startingAfter && { starting_after: startingAfter }) }),
          )
          .catch((error: unknown) => {
            if (["subscription", "starting_after"].includes(refusalOf(error)?.param ?? "")) throw error;
            return nullIfMissing(error);
          });
        const invoices = page?.data ?? [];
        await completeInvoices(stripe, invoices, mostLines);
        const customer = takeCustomer(invoices);
        return { customerExists: page !== null, customer, invoices, hasMore: page?.has_more ?? false };
      },
    }),
    defineTool({
      name: "stripe.invoices.get",
      description: "Read one Stripe invoice by id, with all its lines, prices and discounts.",
      effect: "read",
      notes: `Gives { invoice, customer }, both null for an unknown id.\n${READING_AN_INVOICE}`,
      fields: STRIPE_FIELDS,
      input: z.strictObject({ id: Id }),
      async run({ id }) {
        const invoice = await stripe
          .read("an invoice", Invoice, (sdk) => sdk.invoices.retrieve(id, { expand: EXPAND }))
          .catch(nullIfMissing);
        const found = invoice ? [invoice] : [];
        await completeInvoices(stripe, found);
        return { invoice, customer: takeCustomer(found) };
      },
    }),
    defineTool({
      name: "stripe.invoices.upcoming",
      description: "Preview a subscription's next invoice. Nothing is created or billed.",
      effect: "read",
      notes: `Gives { invoice }, which is null when nothing is upcoming. It is an estimate: usage, tax and credit are \
fixed only when the invoice is finalized, and created is when that is due.\n${READING_AN_INVOICE}`,
      fields: STRIPE_FIELDS,
      input: z.strictObject({ customer: Id, subscription: Id }),
      async run(owner) {
        // A preview is a POST, but Stripe stores nothing for it.
        const invoice = await stripe
          .read("the upcoming invoice", Invoice, (sdk) => sdk.invoices.createPreview({ ...owner, expand: DISCOUNTS }))
          .catch((error: unknown) =>
            refusalOf(error)?.code === "invoice_upcoming_none" ? null : nullIfMissing(error),
          );
        await completeInvoices(stripe, invoice ? [invoice] : []);
        return { invoice };
      },
    }),
  ];
}

// Stripe embeds 10 lines of an invoice and expands 4 levels deep, so the rest takes further requests.
import pLimit from "p-limit";

/** Past this an invoice keeps `lines.has_more`, and is reported as incomplete. */
export const MOST_LINES = 10_000;
const MOST_LOOK_UPS = 100;
/** Stripe allows 25 requests a second for each endpoint. */
const AT_ONCE = 5;

async function fetchRemainingLines(stripe: StripeAccount, { id, lines }: Invoice, mostLines: number): Promise<void> {
  const known = new Set(lines.data.map((line) => line.id));
  while (lines.has_more && lines.data.length < mostLines) {
    const after = lines.data.at(-1)?.id;
    const page = await stripe.read("an invoice's lines", listOf(Line), (sdk) =>
      sdk.invoices.listLineItems(id, { limit: 100, ...(after && { starting_after: after }) }),
    );
    const fresh = page.data.filter((line) => !known.has(line.id));
    if (fresh.length === 0 && page.has_more) return;
    for (const line of fresh) known.add(line.id);
    lines.data.push(...fresh);
    lines.has_more = page.has_more;
  }
}

/** Fetches each id once. A record that is gone or forbidden is left out, and stays an id. */
async function lookUp<T>(ids: unknown[], fetch: (id: string) => Promise<T>): Promise<Map<unknown, T | null>> {
  const wanted = [...new Set(ids)].filter((id) => typeof id === "string").slice(0, MOST_LOOK_UPS);
  return new Map(
    await pLimit(AT_ONCE).map(wanted, async (id) => [id, await fetch(id).catch(nullIfUnreadable)] as const),
  );
}

export function lookUpPrices(stripe: StripeAccount, ids: unknown[]): Promise<Map<unknown, Price | null>> {
  return lookUp(ids, (id) => stripe.read("a price", Price, (sdk) => sdk.prices.retrieve(id, { expand: ["product"] })));
}

async function expandPrices(stripe: StripeAccount, invoices: Invoice[]): Promise<void> {
  const lines = invoices.flatMap((invoice) => invoice.lines.data);
  // Stripe makes a price for each one-off item. Those say nothing new, and would use up the look-ups.
  const ids = lines.map((line) => line.parent?.subscription_item_details && line.pricing?.price_details?.price);
  const prices = await lookUpPrices(stripe, ids);
  for (const detail of lines.flatMap((line) => line.pricing?.price_details ?? []))
    detail.price = prices.get(detail.price) ?? detail.price;
}

const isExpanded = (discount: string | Discount): discount is Discount => typeof discount !== "string";

async function expandCoupons(stripe: StripeAccount, invoices: Invoice[]): Promise<void> {
  const sources = invoices
    .flatMap((invoice) => invoice.total_discount_amounts ?? [])
    .flatMap(({ discount }) => (isExpanded(discount) ? (discount.source ?? []) : []));
  // A deleted coupon can no longer be fetched, but still arrives inside the invoice's own discounts.
  const embedded = new Map<unknown, NonNullable<Discount["source"]>["coupon"]>();
  for (const invoice of invoices) {
    for (const { source } of invoice.discounts?.filter(isExpanded) ?? [])
      if (typeof source?.coupon === "object") embedded.set(source.coupon?.id, source.coupon);
    invoice.discounts &&= invoice.discounts.map((discount) => (isExpanded(discount) && discount.id) || discount);
  }
  const coupons = await lookUp(
    sources.map(({ coupon }) => coupon),
    (id) => stripe.read("a coupon", Coupon, (sdk) => sdk.coupons.retrieve(id, { expand: ["applies_to"] })),
  );
  for (const source of sources)
    source.coupon = coupons.get(source.coupon) ?? embedded.get(source.coupon) ?? source.coupon;
}

/** Adds, in place, the lines that were left out and the prices and coupons that were only named. */
export async function completeInvoices(
  stripe: StripeAccount,
  invoices: Invoice[],
  mostLines: number = MOST_LINES,
): Promise<void> {
  const withLines = pLimit(AT_ONCE).map(invoices, (invoice) => fetchRemainingLines(stripe, invoice, mostLines));
  await Promise.all([withLines.then(() => expandPrices(stripe, invoices)), expandCoupons(stripe, invoices)]);
}
