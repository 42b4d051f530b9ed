// The preview of a change of quantity, after docs.stripe.com/billing/subscriptions/prorations.
import type Stripe from "stripe";
import type { Sketch } from "./catalog.ts";
import { buildInvoice, type LineSpec, monthsAfter } from "./invoice.ts";

const iso = (seconds: number): string => new Date(seconds * 1000).toISOString();
const priceOf = (line: Stripe.InvoiceLineItem): Stripe.Price | undefined =>
  line.pricing?.price_details?.price as Stripe.Price | undefined;

function specOf(line: Stripe.InvoiceLineItem): LineSpec {
  return {
    price: priceOf(line),
    quantity: line.quantity ?? 1,
    amount: line.amount,
    description: line.description ?? undefined,
    isProration: line.parent?.subscription_item_details?.proration,
    period: [iso(line.period.start), iso(line.period.end)],
    discounts: line.discounts as Stripe.Discount[],
  };
}

/**
 * The stored preview with one item at another quantity, and the rest of the period prorated by the second.
 * Undefined for an item that the subscription lacks, or whose price is not per unit.
 */
export function previewWithQuantity(
  upcoming: Stripe.Invoice,
  subscription: Sketch<Stripe.Subscription> | undefined,
  params: URLSearchParams,
): Stripe.Invoice | undefined {
  const detail = (key: string): string | null => params.get(`subscription_details${key}`);
  const item = subscription?.items?.data?.find((each) => each?.id === detail("[items][0][id]"));
  const price = item?.price as Stripe.Price | undefined;
  const { quantity: old = 1, current_period_end: end = upcoming.created } = item ?? {};
  if (!price?.unit_amount_decimal || price.recurring?.usage_type !== "licensed") return undefined;
  const [quantity, date] = [Number(detail("[items][0][quantity]")), Number(detail("[proration_date]"))];
  const months = price.recurring.interval_count * (price.recurring.interval === "year" ? 12 : 1);
  const start = item?.current_period_start ?? monthsAfter(end, -months);
  const prorated = (units: number, sign: number): LineSpec => ({
    price,
    quantity: units,
    amount: sign * Math.round((units * Number(String(price.unit_amount_decimal)) * (end - date)) / (end - start)),
    isProration: true,
    period: [iso(date), iso(end)],
  });
  const lines = upcoming.lines.data
    .map(specOf)
    .map((line) =>
      line.price?.id === price.id && !line.isProration ? { price, quantity, discounts: line.discounts } : line,
    );
  const [tax] = upcoming.total_taxes ?? [];
  const isInclusive = tax?.tax_behavior === "inclusive";
  const net = (tax?.taxable_amount ?? 0) - (isInclusive ? (tax?.amount ?? 0) : 0);
  return buildInvoice({
    id: `${upcoming.id}Q`,
    customer: { id: String(upcoming.customer), name: upcoming.customer_name, email: upcoming.customer_email },
    subscription: subscription?.id,
    created: iso(upcoming.created),
    currency: upcoming.currency,
    status: "draft",
    lines: [...(quantity === old ? [] : [prorated(old, -1), prorated(quantity, 1)]), ...lines],
    discounts: upcoming.discounts as Stripe.Discount[],
    tax: tax && net > 0 ? { percent: (100 * tax.amount) / net, isInclusive } : undefined,
    startingBalance: upcoming.starting_balance,
  });
}
