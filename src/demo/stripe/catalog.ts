// Builders for the records that an invoice refers to.
import Stripe from "stripe";

export const unixTime = (iso: string): number => Math.floor(Date.parse(iso) / 1000);
const LONG_AGO = unixTime("2025-01-01");

interface PriceSpec {
  id: string;
  /** The product's name. Prices with the same name share a product. */
  name: string;
  /** Minor units, possibly a fraction of one. Null for a tiered price. */
  unitAmount: number | null;
  currency?: string;
  interval?: "month" | "year";
  isMetered?: boolean;
}

export function buildPrice(spec: PriceSpec): Stripe.Price {
  const { id, name, unitAmount, currency = "usd", interval = "month" } = spec;
  const product = { id: `prod_${name.replaceAll(/\W/g, "")}`, object: "product", name } as Stripe.Product;
  const usage_type = spec.isMetered ? "metered" : "licensed";
  return {
    id,
    object: "price",
    active: true,
    billing_scheme: unitAmount === null ? "tiered" : "per_unit",
    created: LONG_AGO,
    currency,
    custom_unit_amount: null,
    livemode: true,
    lookup_key: null,
    metadata: {},
    nickname: null,
    product,
    recurring: { interval, interval_count: 1, meter: null, trial_period_days: null, usage_type },
    tax_behavior: null,
    tiers_mode: unitAmount === null ? "graduated" : null,
    transform_quantity: null,
    type: "recurring",
    unit_amount: Number.isInteger(unitAmount) ? unitAmount : null,
    unit_amount_decimal: unitAmount === null ? null : Stripe.Decimal.from(String(unitAmount)),
  };
}

interface DiscountSpec {
  /** The coupon's id and name. */
  coupon: string;
  id?: string;
  amountOff?: number;
  percentOff?: number;
  /** "repeating" when there is an `end`, and otherwise "forever". */
  duration?: Stripe.Coupon.Duration;
  start?: string;
  end?: string;
}

export function buildDiscount(spec: DiscountSpec): Stripe.Discount {
  const start = spec.start ? unixTime(spec.start) : LONG_AGO;
  const end = spec.end ? unixTime(spec.end) : null;
  const coupon: Stripe.Coupon = {
    id: spec.coupon,
    object: "coupon",
    name: spec.coupon,
    amount_off: spec.amountOff ?? null,
    percent_off: spec.percentOff ?? null,
    duration: spec.duration ?? (end ? "repeating" : "forever"),
    duration_in_months: end && Math.round((end - start) / (30.44 * 86_400)),
    created: LONG_AGO,
    currency: null,
    livemode: true,
    max_redemptions: null,
    metadata: {},
    redeem_by: null,
    times_redeemed: 1,
    valid: true,
  };
  return {
    id: spec.id ?? `di_${spec.coupon}`,
    object: "discount",
    source: { type: "coupon", coupon },
    start,
    end,
    checkout_session: null,
    customer: null,
    customer_account: null,
    invoice: null,
    invoice_item: null,
    promotion_code: null,
    subscription: null,
    subscription_item: null,
  };
}

export function buildCustomer(fields: Pick<Stripe.Customer, "id"> & Partial<Stripe.Customer>): Stripe.Customer {
  return {
    object: "customer",
    email: null,
    balance: 0,
    created: LONG_AGO,
    currency: "usd",
    default_source: null,
    delinquent: false,
    description: null,
    invoice_settings: { custom_fields: null, default_payment_method: null, footer: null, rendering_options: null },
    livemode: true,
    metadata: {},
    shipping: null,
    ...fields,
  };
}

/** Some of a record's fields, at any depth, with its id. */
export type Sketch<T> = { id: string } & Some<T>;
type Some<T> = T extends object ? { [Key in keyof T]?: Some<T[Key]> } : T;

interface SubscriptionSpec {
  id: string;
  customer: string;
  status?: Stripe.Subscription.Status;
  items: { price: Stripe.Price; quantity?: number }[];
  renews: string;
}

export function buildSubscription(spec: SubscriptionSpec): Sketch<Stripe.Subscription> {
  const { id, customer, status = "active", items, renews } = spec;
  const data = items.map(({ price, quantity = 1 }, index) => ({
    id: `${id.replace("sub_", "si_")}${index}`,
    price,
    quantity,
    current_period_end: unixTime(renews),
  }));
  return {
    id,
    object: "subscription",
    customer,
    status,
    currency: items[0]?.price.currency ?? "usd",
    created: LONG_AGO,
    start_date: LONG_AGO,
    cancel_at_period_end: false,
    collection_method: "charge_automatically",
    discounts: [],
    items: { object: "list", data, has_more: false },
  };
}
