// The fields that Knack keeps of each Stripe record. Both API shapes are read, since a proxy may pin an older one.
import { z } from "zod";
import type { FieldKinds } from "../../method/tool.ts";

export const text = z.string().nullish();
export const int = z.int().nullish();
export const flag = z.boolean().nullish();
export const some = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodOptional<z.ZodNullable<z.ZodObject<Shape>>> =>
  z.object(shape).nullish();
export const many = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodNullable<z.ZodArray<T>>> =>
  z.array(item).nullish();
const idOr = <T extends z.ZodType>(record: T): z.ZodUnion<[z.ZodString, T]> => z.union([z.string(), record]);
export const listOf = <T extends z.ZodType>(item: T): z.ZodObject<{ data: z.ZodArray<T>; has_more: z.ZodBoolean }> =>
  z.object({ data: z.array(item), has_more: z.boolean() });

/** An id as an argument. It goes into a URL's path, so it holds nothing but word characters and dashes. */
export const Id = z.string().regex(/^[\w-]{1,255}$/, "Expected a Stripe id");

export const Coupon = z.object({
  id: z.string(),
  name: text,
  duration: text,
  duration_in_months: int,
  amount_off: int,
  percent_off: z.number().nullish(),
  applies_to: some({ products: z.array(z.string()) }),
});

export const Discount = z.object({
  id: z.string().optional(),
  deleted: flag,
  start: int,
  end: int,
  invoice: text,
  invoice_item: text,
  source: some({ coupon: idOr(Coupon).nullish() }),
  coupon: Coupon.nullish(),
});
export type Discount = z.infer<typeof Discount>;

export const Price = z.object({
  id: z.string(),
  nickname: text,
  product: idOr(z.object({ id: z.string(), name: text, unit_label: text })).nullish(),
  billing_scheme: text,
  tiers_mode: text,
  unit_amount_decimal: text,
  recurring: some({ interval: text, interval_count: int, usage_type: text }),
  transform_quantity: some({ divide_by: int, round: text }),
});
export type Price = z.infer<typeof Price>;

const Tax = z.object({
  amount: z.int(),
  taxable_amount: int,
  tax_behavior: text,
  inclusive: flag,
  taxability_reason: text,
});
const lineParent = some({ proration: flag, subscription: text, subscription_item: text, invoice_item: text });

export const Line = z.object({
  id: z.string(),
  description: text,
  amount: z.int(),
  quantity: z.number().nullish(),
  quantity_decimal: text,
  period: some({ start: int, end: int }),
  parent: some({ type: text, subscription_item_details: lineParent, invoice_item_details: lineParent }),
  pricing: some({ unit_amount_decimal: text, price_details: some({ price: idOr(Price), product: text }) }),
  discountable: flag,
  discount_amounts: many(z.object({ amount: z.int(), discount: idOr(Discount) })),
  discounts: many(idOr(Discount)),
  type: text,
  proration: flag,
  subscription: text,
  subscription_item: text,
  price: Price.nullish(),
  plan: some({ id: z.string(), nickname: text, product: text, interval: text, usage_type: text, billing_scheme: text }),
});

export const Subscription = z.object({
  id: z.string(),
  status: z.string(),
  currency: text,
  start_date: int,
  trial_end: int,
  cancel_at: int,
  cancel_at_period_end: flag,
  canceled_at: int,
  ended_at: int,
  collection_method: text,
  pause_collection: some({ behavior: text, resumes_at: int }),
  cancellation_details: some({ reason: text, feedback: text }),
  latest_invoice: text,
  discounts: many(idOr(Discount)),
  items: listOf(
    z.object({ id: z.string(), quantity: int, current_period_start: int, current_period_end: int, price: Price }),
  ).optional(),
});

export const Customer = z.object({
  id: z.string(),
  deleted: flag,
  name: text,
  email: text,
  created: int,
  currency: text,
  balance: int,
  delinquent: flag,
  livemode: flag,
  subscriptions: some({ data: z.array(Subscription.pick({ id: true, status: true })), has_more: flag }),
});

const InvoicePayment = z.object({
  id: z.string(),
  status: text,
  amount_requested: int,
  amount_paid: int,
  payment: some({ type: text, payment_intent: text, charge: text }),
});

export const Invoice = z.object({
  id: z.string(),
  number: text,
  customer: idOr(Customer).nullish(),
  customer_name: text,
  customer_email: text,
  customer_tax_exempt: text,
  customer_address: some({ country: text }),
  automatic_tax: some({ enabled: flag }),
  livemode: flag,
  status: text,
  billing_reason: text,
  created: z.int(),
  currency: z.string(),
  parent: some({ subscription_details: some({ subscription: text }) }),
  subscription: text,
  from_invoice: some({ action: text, invoice: text }),
  latest_revision: text,
  lines: listOf(Line),
  subtotal: int,
  discounts: many(idOr(Discount)),
  discount: Discount.nullish(),
  total_discount_amounts: many(z.object({ amount: z.int(), discount: idOr(Discount) })),
  total_pretax_credit_amounts: many(z.object({ amount: z.int(), type: z.string() })),
  default_tax_rates: many(z.object({ percentage: z.number() })),
  total_taxes: many(Tax),
  total_tax_amounts: many(Tax),
  tax: int,
  shipping_cost: some({ amount_subtotal: z.int(), amount_tax: int, amount_total: int }),
  total: z.int(),
  starting_balance: int,
  ending_balance: int,
  pre_payment_credit_notes_amount: int,
  post_payment_credit_notes_amount: int,
  amount_due: z.int(),
  amount_paid: int,
  amount_remaining: int,
  collection_method: text,
  due_date: int,
  hosted_invoice_url: text,
  invoice_pdf: text,
  auto_advance: flag,
  attempt_count: int,
  next_payment_attempt: int,
  status_transitions: some({ paid_at: int, marked_uncollectible_at: int, voided_at: int }),
  payments: some({ data: z.array(InvoicePayment) }),
});
export type Invoice = z.infer<typeof Invoice>;

const words = (list: string): string[] => list.trim().split(/\s+/);

/** One table for every Stripe tool, since Stripe gives a field the same name wherever it stands. */
export const STRIPE_FIELDS: FieldKinds = {
  ids: words(`
    customer customer.id customers.id invoice invoice.id invoices.id latest_invoice latest_revision number data.id
    subscription subscriptions.id subscription_item invoice_item discount discount.id discounts discounts.id
    charge charges.id payment_intent paymentIntents.id refunds.id credit_note creditNotes.id disputes.id transactions.id
    hosted_invoice_url invoice_pdf receipt_url charge.id card.reference`),
  personal: words("customer.name customers.name customer_name email customer_email last4 memo"),
  money: words(`
    amount amount_due amount_paid amount_remaining amount_requested amount_refunded amount_off amount_subtotal
    amount_tax amount_total subtotal total tax taxable_amount unit_amount_decimal balance starting_balance ending_balance
    pre_payment_amount post_payment_amount pre_payment_credit_notes_amount post_payment_credit_notes_amount`),
  // Of the fields that are kept, a customer can write only the personal ones.
  team: ["*"],
  links: words("customers invoices subscriptions payments disputes credit_notes").flatMap((page) =>
    ["", "test/"].map((mode) => `https://dashboard.stripe.com/${mode}${page}/{id}`),
  ),
};
