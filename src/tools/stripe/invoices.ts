import { z } from "zod";
import type { Tool } from "../../method/tool.ts";
import { defineStripeTool } from "./call.ts";
import { nullIfMissing, refusalOf, type StripeAccount } from "./client.ts";
import { completeInvoices, MOST_LINES } from "./complete.ts";
import { Customer, Id, Invoice, listOf } from "./records.ts";

const READING_AN_INVOICE = `Money is in integer minor units, and times are Unix seconds. A null or absent amount counts as 0.
Lines are in lines.data, all of them unless lines.has_more is true. A line's amount is before discounts and exclusive \
tax, and is not always quantity × unit price (tiers, packages, prorations). quantity is truncated; quantity_decimal is exact.
A line is a proration when parent.subscription_item_details.proration or parent.invoice_item_details.proration is true \
(older shape: line.proration). Its quantity is the subscription's, not a number of units bought, and it can be negative. \
Any other line whose parent.type is "invoice_item_details" (older: type "invoiceitem") is a one-off item.
A line's price is pricing.price_details.price (older: line.price), with pricing.unit_amount_decimal; \
recurring.usage_type "metered" means usage. Descriptions are localised and can be null: never parse them.
Discounts are not lines. total_discount_amounts[] holds { amount, discount } for item and invoice discounts alike. \
The coupon is discount.source.coupon (older: discount.coupon). discount.end is when a repeating coupon runs out, and a \
coupon with duration "once" is used up by one invoice.
total_pretax_credit_amounts repeats the discounts; only entries of another type than "discount" are extra (credit grants).
Tax is total_taxes[] with tax_behavior (older: total_tax_amounts[] with inclusive; never add both). Inclusive tax is \
already inside the lines.
subtotal = Σ lines − item discounts, so subtotal − discounts would take those off twice.
total = Σ lines − Σ total_discount_amounts − credit grants + exclusive tax + shipping_cost.amount_subtotal.
amount_due = total + starting_balance − ending_balance − pre_payment_credit_notes_amount. While ending_balance is null \
(a draft), amount_due = max(0, total + starting_balance). A negative balance is account credit, and a positive one is debt.
billing_reason "subscription_cycle" is a renewal, "subscription_create" a first invoice, and "subscription_update" a \
mid-cycle one. The subscription is parent.subscription_details.subscription (older: subscription). Draft and void \
invoices were not billed.
attempt_count counts attempts to pay, and next_payment_attempt is the next automatic one, or null when none is planned. \
payments.data[].payment.payment_intent matches a charge's payment_intent.`;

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
      notes: `Gives { customerExists, customer, invoices, hasMore }. customer is null when there are no invoices, and \
has deleted: true for a deleted customer. For older invoices, pass the last one's id as startingAfter. With \
mostLines, no further page of an invoice's lines is read once it has that many.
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
      description: "Preview a subscription's next invoice. Nothing is created or billed.",
      notes: `Gives { invoice }, which is null when nothing is upcoming. It is an estimate: usage, tax and credit are \
fixed only when the invoice is finalized, and created is when that is due.\n${READING_AN_INVOICE}`,
      input: z.strictObject({ customer: Id, subscription: Id }),
      async run(owner, stripe) {
        // A preview is a POST, but Stripe stores nothing for it.
        const invoice = await stripe
          .readExpanded("the upcoming invoice", Invoice, DISCOUNTS, (sdk, expand) =>
            sdk.invoices.createPreview({ ...owner, expand }),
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
