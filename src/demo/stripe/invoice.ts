import Stripe from "stripe";
import { unixTime } from "./catalog.ts";

export interface LineSpec {
  /** A line with no price is a one-off item. */
  price?: Stripe.Price;
  quantity?: number;
  /** Quantity × unit price unless given. */
  amount?: number;
  description?: string;
  isProration?: boolean;
  period?: [start: string, end: string];
  discounts?: Stripe.Discount[];
}

export interface InvoiceSpec {
  id: string;
  customer: Pick<Stripe.Customer, "id"> & Partial<Pick<Stripe.Customer, "name" | "email">>;
  /** An ISO date or time. */
  created: string;
  lines: LineSpec[];
  number?: string;
  currency?: string;
  /** Follows from the customer's id unless given. Null makes a one-off invoice. */
  subscription?: string | null;
  billingReason?: Stripe.Invoice.BillingReason;
  status?: Stripe.Invoice.Status;
  discounts?: Stripe.Discount[];
  creditGrant?: number;
  tax?: { percent: number; isInclusive?: boolean };
  shipping?: number;
  /** Negative for credit. */
  startingBalance?: number;
  /** Issued before payment. */
  creditNote?: number;
  /** A smaller amount due is rolled forward. */
  minimumCharge?: number;
  /** Set last, over whatever was computed. */
  overrides?: Partial<Stripe.Invoice>;
}

const sum = (amounts: { amount: number }[]): number => amounts.reduce((total, { amount }) => total + amount, 0);
const netOf = (line: Stripe.InvoiceLineItem): number => line.amount - sum(line.discount_amounts ?? []);

export function monthsAfter(seconds: number, months: number): number {
  const date = new Date(seconds * 1000);
  return date.setUTCMonth(date.getUTCMonth() + months) / 1000;
}

/** Prorations and usage are billed for the month behind, and a price for its interval ahead. */
function usualPeriod({ price, isProration }: LineSpec, created: number): number[] {
  if (isProration || price?.recurring?.usage_type === "metered") return [monthsAfter(created, -1), created];
  if (!price) return [created, created];
  return [created, monthsAfter(created, price.recurring?.interval === "year" ? 12 : 1)];
}

function buildLine(
  spec: InvoiceSpec,
  subscription: string | null,
  line: LineSpec,
  index: number,
): Stripe.InvoiceLineItem {
  const { price, quantity = 1, isProration: proration = false } = line;
  const suffix = `${spec.id.replace("in_", "")}L${index + 1}`;
  const product = price?.product as Stripe.Product | undefined;
  const amount = line.amount ?? Math.round(quantity * Number(price?.unit_amount_decimal?.toString() ?? 0));
  const created = unixTime(spec.created);
  const [start = created, end = created] = line.period?.map(unixTime) ?? usualPeriod(line, created);
  const details = { proration, proration_details: null, subscription, invoice_item: `ii_${suffix}` };
  const parent: Stripe.InvoiceLineItem.Parent =
    price && subscription
      ? {
          type: "subscription_item_details",
          invoice_item_details: null,
          subscription_item_details: {
            ...details,
            invoice_item: proration ? details.invoice_item : null,
            subscription_item: `${subscription.replace("sub_", "si_")}${price.id.replace("price_", "")}`,
          },
        }
      : { type: "invoice_item_details", invoice_item_details: details, subscription_item_details: null };
  return {
    id: `il_${suffix}`,
    object: "line_item",
    amount,
    subtotal: amount,
    currency: spec.currency ?? "usd",
    description: line.description ?? (product ? `${quantity} × ${product.name}` : null),
    discount_amounts: [],
    discountable: !proration,
    discounts: line.discounts ?? [],
    invoice: spec.id,
    livemode: true,
    metadata: {},
    parent,
    period: { start, end },
    pretax_credit_amounts: [],
    pricing: {
      type: "price_details",
      unit_amount_decimal: proration ? null : (price?.unit_amount_decimal ?? null),
      ...(price && product && { price_details: { price, product: product.id } }),
    },
    quantity: Math.trunc(quantity),
    quantity_decimal: Stripe.Decimal.from(String(quantity)),
    subscription,
    taxes: [],
  };
}

/** Takes a discount off what is left of these lines. */
function applyDiscount(discount: Stripe.Discount, lines: Stripe.InvoiceLineItem[]): Stripe.Invoice.TotalDiscountAmount {
  const { amount_off, percent_off } = discount.source.coupon as Stripe.Coupon;
  let amount = 0;
  for (const line of lines.filter((each) => each.discountable && netOf(each) > 0)) {
    const wanted = amount_off === null ? Math.round((netOf(line) * (percent_off ?? 0)) / 100) : amount_off - amount;
    const taken = Math.min(wanted, netOf(line));
    line.discount_amounts?.push({ amount: taken, discount });
    amount += taken;
  }
  return { amount, discount };
}

function taxesOn(taxable: number, tax: InvoiceSpec["tax"]): Stripe.Invoice.TotalTax[] {
  if (!tax) return [];
  return [
    {
      amount: Math.round((taxable * tax.percent) / (tax.isInclusive ? 100 + tax.percent : 100)),
      tax_behavior: tax.isInclusive ? "inclusive" : "exclusive",
      tax_rate_details: { tax_rate: "txr_standard" },
      taxability_reason: "standard_rated",
      taxable_amount: taxable,
      type: "tax_rate_details",
    },
  ];
}

const UNUSED = {
  account_country: "US",
  account_name: null,
  account_tax_ids: null,
  amount_overpaid: 0,
  application: null,
  automatic_tax: { disabled_reason: null, enabled: false, liability: null, provider: null, status: null },
  automatically_finalizes_at: null,
  collection_method: "charge_automatically",
  custom_fields: null,
  customer_account: null,
  customer_address: null,
  customer_phone: null,
  customer_shipping: null,
  customer_tax_exempt: "none",
  default_payment_method: null,
  default_source: null,
  default_tax_rates: [],
  description: null,
  due_date: null,
  effective_at: null,
  footer: null,
  from_invoice: null,
  issuer: { type: "self" },
  last_finalization_error: null,
  latest_revision: null,
  livemode: true,
  metadata: {},
  next_payment_attempt: null,
  on_behalf_of: null,
  payment_settings: { default_mandate: null, payment_method_options: null, payment_method_types: null },
  post_payment_credit_notes_amount: 0,
  receipt_number: null,
  rendering: null,
  shipping_details: null,
  statement_descriptor: null,
  test_clock: null,
  webhooks_delivered_at: null,
} satisfies Partial<Stripe.Invoice>;

/** A whole, fully expanded invoice. Totals follow Stripe's order: discounts, credit grants, tax, then the balance. */
export function buildInvoice(spec: InvoiceSpec): Stripe.Invoice {
  const { id, customer, status = "paid", creditGrant = 0, shipping = 0, startingBalance = 0, creditNote = 0 } = spec;
  const subscription = spec.subscription === undefined ? customer.id.replace("cus_", "sub_") : spec.subscription;
  const created = unixTime(spec.created);
  const lines = spec.lines.map((line, index) => buildLine(spec, subscription, line, index));
  const onItems = lines.flatMap((line) => line.discounts.map((each) => applyDiscount(each as Stripe.Discount, [line])));
  const discounts = [...onItems, ...(spec.discounts ?? []).map((each) => applyDiscount(each, lines))];
  const taxable = sum(lines) - sum(discounts) - creditGrant;
  const taxes = taxesOn(taxable, spec.tax);
  const total = taxable + (spec.tax?.isInclusive ? 0 : sum(taxes)) + shipping;
  const owed = total + startingBalance;
  const carried = owed < (spec.minimumCharge ?? 0) ? owed : 0;
  const due = owed - carried - creditNote;
  const isPaid = status === "paid";
  return {
    ...structuredClone(UNUSED),
    id,
    object: "invoice",
    number: status === "draft" ? null : (spec.number ?? id.replace("in_", "").toUpperCase()),
    customer: customer.id,
    customer_name: customer.name ?? null,
    customer_email: customer.email ?? null,
    created,
    period_start: monthsAfter(created, -1),
    period_end: created,
    currency: spec.currency ?? "usd",
    status,
    status_transitions: {
      finalized_at: status === "draft" ? null : created,
      paid_at: isPaid ? created : null,
      marked_uncollectible_at: null,
      voided_at: null,
    },
    billing_reason: spec.billingReason ?? (subscription ? "subscription_cycle" : "manual"),
    parent: subscription
      ? { type: "subscription_details", quote_details: null, subscription_details: { metadata: {}, subscription } }
      : null,
    lines: { object: "list", data: lines, has_more: false, url: `/v1/invoices/${id}/lines` },
    subtotal: sum(lines) - sum(onItems),
    subtotal_excluding_tax: null,
    discounts: spec.discounts ?? [],
    total_discount_amounts: discounts,
    total_pretax_credit_amounts: [
      ...discounts.map((each) => ({ ...each, type: "discount" as const })),
      ...(creditGrant ? [{ amount: creditGrant, type: "credit_balance_transaction" as const }] : []),
    ],
    total_taxes: taxes,
    amount_shipping: shipping,
    shipping_cost: shipping
      ? { amount_subtotal: shipping, amount_tax: 0, amount_total: shipping, shipping_rate: null }
      : null,
    total,
    total_excluding_tax: total - sum(taxes),
    starting_balance: startingBalance,
    ending_balance: status === "draft" ? null : carried,
    pre_payment_credit_notes_amount: creditNote,
    amount_due: due,
    amount_paid: isPaid ? due : 0,
    amount_remaining: isPaid ? 0 : due,
    attempted: isPaid,
    attempt_count: isPaid ? 1 : 0,
    ...spec.overrides,
  };
}
