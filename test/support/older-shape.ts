import { toJson } from "../../src/base/json.ts";

function olderDiscount(discount) {
  if (typeof discount === "string") return discount;
  const { source, ...rest } = discount;
  return { ...rest, coupon: source.coupon };
}

const olderAmounts = (amounts) =>
  amounts.map(({ amount, discount }) => ({ amount, discount: olderDiscount(discount) }));

function olderLine({ parent, pricing, quantity_decimal: _exact, subtotal: _subtotal, taxes: _taxes, ...line }) {
  const { proration, invoice_item, subscription_item = null } = parent[parent.type];
  return {
    ...line,
    type: parent.type === "subscription_item_details" && !proration ? "subscription" : "invoiceitem",
    proration,
    invoice_item,
    subscription_item,
    price: pricing.price_details?.price ?? null,
    discounts: line.discounts.map(olderDiscount),
    discount_amounts: olderAmounts(line.discount_amounts),
  };
}

/** An invoice from `buildInvoice`, as Stripe's API gave it before 2025-03-31. That shape has no fractional quantities. */
export function toOlderShape(built) {
  const { parent, total_taxes: taxes, ...invoice } = toJson(built);
  return {
    ...invoice,
    subscription: parent?.subscription_details.subscription ?? null,
    lines: { ...invoice.lines, data: invoice.lines.data.map(olderLine) },
    discounts: invoice.discounts.map(olderDiscount),
    total_discount_amounts: olderAmounts(invoice.total_discount_amounts),
    total_tax_amounts: taxes.map(({ amount, tax_behavior }) => ({ amount, inclusive: tax_behavior === "inclusive" })),
    tax: taxes.length > 0 ? taxes.reduce((sum, { amount }) => sum + amount, 0) : null,
  };
}
