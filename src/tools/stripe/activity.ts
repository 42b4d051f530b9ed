// What happens around invoices: subscriptions, payments, and money that goes back.
import type Stripe from "stripe";
import { z } from "zod";
import { messageOf } from "../../base/errors.ts";
import type { Tool } from "../../method/tool.ts";
import { defineStripeTool, type StripeCall } from "./call.ts";
import { isUnreadable, nullIfMissing, type StripeAccount } from "./client.ts";
import { addCoupons, lookUpPrices } from "./complete.ts";
import { flag, Id, int, listOf, some, Subscription, text } from "./records.ts";

const movement = { id: z.string(), created: z.int(), amount: z.int(), currency: z.string() };

export const Charge = z.object({
  ...movement,
  status: z.string(),
  livemode: flag,
  payment_intent: text,
  amount_refunded: int,
  captured: flag,
  disputed: flag,
  calculated_statement_descriptor: text,
  receipt_url: text,
  failure_code: text,
  failure_message: text,
  outcome: some({ type: text, reason: text, advice_code: text, network_decline_code: text, seller_message: text }),
  payment_method_details: some({ type: text, card: some({ brand: text, last4: text, exp_month: int, exp_year: int }) }),
});
export const Refund = z.object({
  ...movement,
  charge: text,
  status: text,
  reason: text,
  failure_reason: text,
  pending_reason: text,
  destination_details: some({ card: some({ type: text, reference: text }) }),
});
const Dispute = z.object({
  ...movement,
  charge: text,
  status: text,
  reason: text,
  evidence_details: some({ due_by: int }),
});
const PaymentIntent = z.object({
  id: z.string(),
  status: text,
  created: int,
  amount: int,
  currency: text,
  next_action: some({ type: text }),
  last_payment_error: some({ code: text, decline_code: text, message: text }),
});
const CreditNote = z.object({
  ...movement,
  number: text,
  invoice: text,
  status: text,
  reason: text,
  memo: text,
  pre_payment_amount: int,
  post_payment_amount: int,
});
const BalanceTransaction = z.object({
  ...movement,
  type: z.string(),
  description: text,
  ending_balance: int,
  invoice: text,
  credit_note: text,
});

const limit = z.int().min(1).max(100).default(20);
const ByCustomer = z.strictObject({ customer: Id, limit });
const ByCharge = z.strictObject({ charge: Id, limit });

interface Listing<Input extends z.ZodType, Item> {
  name: string;
  description: string;
  /** The result's field that holds the records. */
  key: string;
  notes: string;
  input: Input;
  record: z.ZodType<Item>;
  expand?: string[];
  request(sdk: Stripe, args: z.output<Input>, expand: string[]): Promise<unknown>;
  /** It only adds detail, so being unable to read it is a result. */
  isOptional?(args: z.output<Input>): boolean;
  complete?(records: Item[], stripe: StripeCall): Promise<void>;
}

function listing<Input extends z.ZodType, Item>(account: StripeAccount, list: Listing<Input, Item>): Tool {
  const { name, description, key, input } = list;
  const what = key.replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return defineStripeTool(account, {
    name,
    description,
    input,
    notes: `Gives { ${key}, hasMore }, newest first, and empty for an unknown id. Money is in integer minor units, and \
times are Unix seconds. ${list.notes}`,
    async run(args, stripe) {
      try {
        const page = await stripe
          .readExpanded(what, listOf(list.record), list.expand ?? [], (sdk, expand) => list.request(sdk, args, expand))
          .catch(nullIfMissing);
        await list.complete?.(page?.data ?? [], stripe);
        return { [key]: page?.data ?? [], hasMore: page?.has_more ?? false };
      } catch (error) {
        if (!list.isOptional?.(args) || !isUnreadable(error)) throw error;
        return { [key]: null, hasMore: false, unreadable: messageOf(error) };
      }
    },
  });
}

async function completeSubscriptions(subscriptions: z.infer<typeof Subscription>[], stripe: StripeCall): Promise<void> {
  const items = subscriptions.flatMap((subscription) => subscription.items?.data ?? []);
  const discounts = subscriptions.flatMap(({ discounts: own }) => own?.filter((one) => typeof one !== "string") ?? []);
  const priceIds = items.map(({ price }) => price.id);
  const [prices] = await Promise.all([lookUpPrices(stripe, priceIds), addCoupons(stripe, discounts)]);
  for (const item of items) item.price = prices.get(item.price.id) ?? item.price;
  if (subscriptions.some((subscription) => subscription.items?.has_more))
    stripe.notRead.add("A subscription has more items than were read.");
}

export function activityTools(account: StripeAccount): Tool[] {
  return [
    listing(account, {
      name: "stripe.subscriptions.list",
      description: "List a Stripe customer's subscriptions, cancelled ones too, with their prices and discounts.",
      key: "subscriptions",
      notes: `"active", "trialing" and "past_due" are live. Each of items.data has its price, its quantity and its own \
current_period_end, which is the next renewal. A price that is metered or tiered has no fixed amount. With ifAllowed, \
a key that may not read them gives null.`,
      input: ByCustomer.extend({ ifAllowed: z.boolean().optional() }),
      isOptional: ({ ifAllowed }) => ifAllowed === true,
      record: Subscription,
      expand: ["data.discounts.source.coupon"],
      request: (sdk, args, expand) =>
        sdk.subscriptions.list({ customer: args.customer, limit: args.limit, status: "all", expand }),
      complete: completeSubscriptions,
    }),
    listing(account, {
      name: "stripe.charges.list",
      description: "List a Stripe customer's attempts to pay, with the reason for each one that failed.",
      key: "charges",
      notes: `status is "succeeded", "pending" or "failed". failure_code is the kind of failure, outcome.reason the \
bank's decline code (such as insufficient_funds), and outcome.advice_code says whether to try again. A charge names no \
invoice: match its payment_intent with an invoice's payments.data[].payment.payment_intent.`,
      input: ByCustomer,
      record: Charge,
      request: (sdk, args) => sdk.charges.list(args),
    }),
    listing(account, {
      name: "stripe.paymentIntents.list",
      description: "List a Stripe customer's payments, with what each unfinished one is waiting for.",
      key: "paymentIntents",
      notes: `status "requires_action" waits for the customer: next_action.type "use_stripe_sdk" or "redirect_to_url" is \
3-D Secure. "requires_payment_method" failed if it has a last_payment_error, and otherwise has nothing to charge. Match id \
with an invoice's payments.data[].payment.payment_intent.`,
      input: ByCustomer,
      record: PaymentIntent,
      isOptional: () => true,
      request: (sdk, args) => sdk.paymentIntents.list(args),
    }),
    listing(account, {
      name: "stripe.refunds.list",
      description: "List the refunds of one Stripe charge.",
      key: "refunds",
      notes: `Only a refund whose status is "succeeded" has been sent, and a failed one is not in its charge's amount_refunded. A refund changes no invoice.`,
      input: ByCharge,
      record: Refund,
      request: (sdk, args) => sdk.refunds.list(args),
    }),
    listing(account, {
      name: "stripe.disputes.list",
      description: "List the disputes (chargebacks) of one Stripe charge. A charge has some when it is disputed.",
      key: "disputes",
      notes: `While status is "needs_response", evidence_details.due_by is the deadline for evidence.`,
      input: ByCharge,
      record: Dispute,
      request: (sdk, args) => sdk.disputes.list(args),
    }),
    listing(account, {
      name: "stripe.creditNotes.list",
      description: "List the credit notes issued to a Stripe customer.",
      key: "creditNotes",
      notes: `pre_payment_amount lowered the invoice's amount_due and left its total alone. post_payment_amount changed \
neither: it was refunded or went to the balance. A note whose status is "void" counts for nothing.`,
      input: ByCustomer,
      record: CreditNote,
      request: (sdk, args) => sdk.creditNotes.list(args),
    }),
    listing(account, {
      name: "stripe.balanceTransactions.list",
      description: "List the changes to a Stripe customer's balance, which say why credit or debt existed.",
      key: "transactions",
      notes: `A negative amount is credit for the customer. type "applied_to_invoice" is an invoice using the balance, \
or adding to it when its total was negative; "invoice_too_small" is an amount rolled forward; "adjustment" was made by hand.`,
      input: ByCustomer,
      record: BalanceTransaction,
      isOptional: () => true,
      request: (sdk, { customer, ...page }) => sdk.customers.listBalanceTransactions(customer, page),
    }),
  ];
}
