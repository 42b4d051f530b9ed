import { z } from "zod";
import type { Tool } from "../../method/tool.ts";
import { defineStripeTool } from "./call.ts";
import { nullIfMissing, refusalOf, type StripeAccount } from "./client.ts";
import { completeInvoices, MOST_LINES } from "./complete.ts";
import { Customer, Id, Invoice, listOf } from "./records.ts";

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
inside the lines. A rate is amount ÷ taxable_amount.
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

export function invoiceTools(account: StripeAccount): Tool[] {
  return [
    defineStripeTool(account, {
      name: "stripe.invoices.list",
      description: "List a Stripe customer's invoices, newest first, each with all its lines, prices and discounts.",
      notes: `Gives { customerExists, customer, invoices, hasMore }. customer is null with no invoices, and may have \
deleted: true. For older invoices, pass the last id as startingAfter. mostLines bounds the lines read of each.
${READING_AN_INVOICE}`,
      input: z.strictObject({
        customer: Id,
        limit: z.int().min(1).max(100).default(12),
        status: z.enum(["draft", "open", "paid", "uncollectible", "void"]).optional(),
        subscription: Id.optional(),
        startingAfter: Id.optional(),
        mostLines: z.int().min(1).max(MOST_LINES).default(MOST_LINES),
      }),
      async run({ startingAfter, mostLines, ...filter }, stripe) {
        const paths = EXPAND.map((path) => `data.${path}`);
        const page = await stripe
          .readExpanded("invoices", listOf(Invoice), paths, (sdk, expand) =>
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
    defineStripeTool(account, {
      name: "stripe.invoices.get",
      description: "Read one Stripe invoice by id, with all its lines, prices and discounts.",
      notes: `Gives { invoice, customer }, both null for an unknown id.\n${READING_AN_INVOICE}`,
      input: z.strictObject({ id: Id }),
      async run({ id }, stripe) {
        const invoice = await stripe
          .readExpanded("an invoice", Invoice, EXPAND, (sdk, expand) => sdk.invoices.retrieve(id, { expand }))
          .catch(nullIfMissing);
        const found = invoice ? [invoice] : [];
        await completeInvoices(stripe, found);
        return { invoice, customer: takeCustomer(found) };
      },
    }),
    defineStripeTool(account, {
      name: "stripe.invoices.upcoming",
      description:
        "Preview a subscription's next invoice. With change, as if one of its items had another quantity from that time on. Nothing is created or billed.",
      notes: `Gives { invoice }, which is null when nothing is upcoming. It is an estimate: usage, tax and credit are \
fixed only when the invoice is finalized, and created is when that is due.\n${READING_AN_INVOICE}`,
      input: z.strictObject({
        customer: Id,
        subscription: Id,
        change: z.strictObject({ item: Id, quantity: z.int().min(0), at: z.int() }).optional(),
      }),
      async run({ change, ...owner }, stripe) {
        const changed = change && {
          subscription_details: {
            items: [{ id: change.item, quantity: change.quantity }],
            proration_behavior: "create_prorations" as const,
            proration_date: change.at,
          },
        };
        // A preview is a POST, but Stripe stores nothing for it.
        const invoice = await stripe
          .readExpanded("the upcoming invoice", Invoice, DISCOUNTS, (sdk, expand) =>
            sdk.invoices.createPreview({ ...owner, ...changed, expand }),
          )
          .catch((error: unknown) =>
            refusalOf(error)?.code === "invoice_upcoming_none" ? null : nullIfMissing(error),
          );
        await completeInvoices(stripe, invoice ? [invoice] : []);
        return { invoice };
      },
    }),
  ];
}
