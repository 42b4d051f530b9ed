// A simulated account as the records that Stripe's API gives, in its current shape.
import type { JsonObject } from "../../src/base/json.ts";
import { type Account, addMonths, amountOf, type Bill, type Charge, type Coupon, type Price, sum } from "./billing.ts";

export const CUSTOMER = { id: "cus_Sim4kQ9xTz01", name: "Larkspur Works", email: "accounts@larkspur.example" };
const SUBSCRIPTION = "sub_Sim4kQ9xTz01";
const TAXABILITY = { none: "standard_rated", exempt: "customer_exempt", reverse: "reverse_charge" };

const serial = ({ index }: Bill): string => String(index + 1).padStart(4, "0");
export const idOf = (bill: Bill): string => `in_Sim${serial(bill)}kQ9x`;
export const numberOf = (bill: Bill): string => `LARK-${serial(bill)}`;
const listOf = (data: JsonObject[]): JsonObject => ({ object: "list", data, has_more: false });
const productId = ({ product }: Price): string => `prod_${product.replaceAll(" ", "")}`;
const unitOf = ({ rates, tiersMode }: Price): string | null => (tiersMode ? null : String(rates[0]?.unit));

function priceRecord(price: Price, currency: string): JsonObject {
  const { id, months, rates, tiersMode, isMetered } = price;
  const tiers = rates.map(({ upTo, unit }) => ({
    up_to: upTo,
    unit_amount: unit,
    unit_amount_decimal: String(unit),
    flat_amount: null,
    flat_amount_decimal: null,
  }));
  return {
    id,
    object: "price",
    currency,
    nickname: null,
    product: { id: productId(price), object: "product", name: price.product },
    billing_scheme: tiersMode ? "tiered" : "per_unit",
    tiers_mode: tiersMode ?? null,
    ...(tiersMode && { tiers }),
    transform_quantity: null,
    unit_amount_decimal: unitOf(price),
    type: "recurring",
    recurring: {
      interval: months === 12 ? "year" : "month",
      interval_count: months === 12 ? 1 : months,
      usage_type: isMetered ? "metered" : "licensed",
    },
  };
}

function discountRecord({ name, off, start, months }: Coupon): JsonObject {
  const coupon = {
    id: name,
    object: "coupon",
    name,
    percent_off: "percent" in off ? off.percent : null,
    amount_off: "amount" in off ? off.amount : null,
    duration: months === null ? "forever" : "repeating",
    duration_in_months: months,
  };
  const end = months === null ? null : addMonths(start, months);
  const source = { type: "coupon", coupon };
  return { id: `di_${name}`, object: "discount", start, end, source, subscription: SUBSCRIPTION };
}

function taxRateRecord(percentage: number): JsonObject {
  const id = `txr_${String(percentage).replace(".", "p")}`;
  return {
    id,
    object: "tax_rate",
    display_name: "VAT",
    percentage,
    effective_percentage: percentage,
    inclusive: false,
  };
}

function lineRecord(bill: Bill, charge: Charge, index: number, currency: string): JsonObject {
  const { description, amount, quantity, start, end, itemId, price, isProration = false } = charge;
  const suffix = `Sim${serial(bill)}L${index + 1}`;
  const details = {
    proration: isProration,
    proration_details: null,
    subscription: SUBSCRIPTION,
    invoice_item: isProration || !itemId ? `ii_${suffix}` : null,
  };
  const isDiscounted = bill.coupon && !isProration;
  return {
    id: `il_${suffix}`,
    object: "line_item",
    description,
    amount,
    currency,
    quantity,
    quantity_decimal: String(quantity),
    period: { start, end },
    discountable: !isProration,
    discounts: [],
    discount_amounts: isDiscounted ? [{ amount: bill.discounts[index] ?? 0, discount: `di_${bill.coupon?.name}` }] : [],
    parent: {
      type: itemId ? "subscription_item_details" : "invoice_item_details",
      subscription_item_details: itemId ? { ...details, subscription_item: itemId } : null,
      invoice_item_details: itemId ? null : details,
    },
    pricing: {
      type: "price_details",
      unit_amount_decimal: price ? (isProration ? null : unitOf(price)) : String(amount),
      ...(price && { price_details: { price: priceRecord(price, currency), product: productId(price) } }),
    },
  };
}

function invoiceRecord(bill: Bill, currency: string): JsonObject {
  const { created, charges, coupon, taxPercent, taxStatus, tax, total, startingBalance, due, isVoid } = bill;
  const discounts = coupon ? [discountRecord(coupon)] : [];
  const taken = discounts.map((discount) => ({ amount: sum(bill.discounts), discount }));
  const rates = taxPercent === undefined ? [] : [taxRateRecord(taxPercent)];
  return {
    id: idOf(bill),
    object: "invoice",
    number: numberOf(bill),
    customer: CUSTOMER.id,
    customer_name: CUSTOMER.name,
    customer_email: CUSTOMER.email,
    customer_tax_exempt: taxStatus,
    livemode: true,
    created,
    currency,
    status: isVoid ? "void" : "paid",
    status_transitions: { finalized_at: created, paid_at: isVoid ? null : created },
    billing_reason: bill.reason,
    collection_method: "charge_automatically",
    parent: { type: "subscription_details", subscription_details: { subscription: SUBSCRIPTION } },
    from_invoice: null,
    latest_revision: null,
    lines: listOf(charges.map((charge, index) => lineRecord(bill, charge, index, currency))),
    subtotal: amountOf(charges),
    discounts,
    total_discount_amounts: taken,
    total_pretax_credit_amounts: taken.map((each) => ({ ...each, type: "discount" })),
    default_tax_rates: rates,
    total_taxes: rates.map(({ id = null }) => ({
      amount: tax,
      tax_behavior: "exclusive",
      taxability_reason: TAXABILITY[taxStatus],
      taxable_amount: taxStatus === "none" ? total - tax : 0,
      type: "tax_rate_details",
      tax_rate_details: { tax_rate: id },
    })),
    total,
    total_excluding_tax: total - tax,
    starting_balance: startingBalance,
    ending_balance: total + startingBalance - due,
    pre_payment_credit_notes_amount: 0,
    post_payment_credit_notes_amount: 0,
    amount_due: due,
    amount_paid: isVoid ? 0 : due,
    amount_remaining: isVoid ? due : 0,
  };
}

function subscriptionRecord(account: Account, currency: string): JsonObject {
  const { started, anchor, trialEnd, threshold, activeCoupon } = account;
  const items = account.items.map(({ id, price, quantity, start, end }) => ({
    id,
    price: priceRecord(price, currency),
    ...(!price.isMetered && { quantity }),
    current_period_start: start,
    current_period_end: end,
  }));
  return {
    id: SUBSCRIPTION,
    object: "subscription",
    customer: CUSTOMER.id,
    status: "active",
    currency,
    created: started,
    start_date: started,
    billing_cycle_anchor: anchor,
    billing_thresholds: threshold === undefined ? null : { amount_gte: threshold, reset_billing_cycle_anchor: false },
    trial_start: trialEnd ? started : null,
    trial_end: trialEnd ?? null,
    collection_method: "charge_automatically",
    cancel_at_period_end: false,
    schedule: null,
    discounts: activeCoupon ? [discountRecord(activeCoupon)] : [],
    items: listOf(items),
  };
}

function balanceRecords({ credits, bills }: Account, currency: string): JsonObject[] {
  const applied = bills
    .filter(({ due, total, isVoid }) => due !== total && !isVoid)
    .map((bill) => ({ created: bill.created, amount: bill.total - bill.due, invoice: idOf(bill) }));
  let balance = 0;
  return [
    ...credits.map((credit) => ({ ...credit, type: "adjustment", invoice: null })),
    ...applied.map((entry) => ({ ...entry, type: "applied_to_invoice" })),
  ]
    .sort((a, b) => a.created - b.created)
    .map((entry, index) => {
      balance += entry.amount;
      return { ...entry, id: `cbtxn_Sim${index}kQ9x`, customer: CUSTOMER.id, currency, ending_balance: balance };
    });
}

/** In the tables of the Stripe stand-in. */
export function recordsOf(account: Account, currency: string): Record<string, JsonObject[]> {
  const { started: created, balance, taxStatus } = account;
  const percents = new Set(account.bills.flatMap(({ taxPercent }) => taxPercent ?? []));
  return {
    customers: [{ ...CUSTOMER, object: "customer", created, currency, balance, tax_exempt: taxStatus, livemode: true }],
    invoices: account.bills.map((bill) => invoiceRecord(bill, currency)),
    subscriptions: [subscriptionRecord(account, currency)],
    balanceTransactions: balanceRecords(account, currency),
    tax_rates: [...percents].map(taxRateRecord),
  };
}
