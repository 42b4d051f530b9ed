// Reads that page through a whole account, or through all of one customer's records, and so keep few fields.
import type Stripe from "stripe";
import { z } from "zod";
import type { Tool } from "../../method/tool.ts";
import { Charge, Refund } from "./activity.ts";
import { defineStripeTool, type StripeCall } from "./call.ts";
import { nullIfMissing, refusalOf, type StripeAccount } from "./client.ts";
import { Customer, Id, Invoice, listOf, text } from "./records.ts";

const PAGE = 100;
const MOST_RECORDS = 1000;
const UNITS = "Money is in integer minor units, and times are Unix seconds.";

const Owner = z.union([
  z.string().transform((id) => ({ id })),
  Customer.pick({ id: true, name: true, email: true, deleted: true }),
]);
const OwnedCharge = Charge.extend({ customer: Owner.nullish() });
type OwnedCharge = z.infer<typeof OwnedCharge>;
const RefundedCharge = Charge.extend({ refunds: listOf(Refund).nullish() });

const InvoiceSummary = Invoice.pick({
  id: true,
  number: true,
  customer_name: true,
  customer_email: true,
  livemode: true,
  status: true,
  created: true,
  currency: true,
  amount_due: true,
  amount_paid: true,
  amount_remaining: true,
  due_date: true,
  attempt_count: true,
  next_payment_attempt: true,
  status_transitions: true,
  hosted_invoice_url: true,
  invoice_pdf: true,
  payments: true,
}).extend({ customer: text });

type Request = (sdk: Stripe, expand: string[], cursor: string | undefined) => Promise<unknown>;

/** Newest first. A list goes on from its last id, and a search from its `next_page`. */
async function readAll<T extends { id: string; created: number }>(
  stripe: StripeCall,
  { what, record, expand }: { what: string; record: z.ZodType<T>; expand: string[] },
  request: Request,
): Promise<{ records: T[]; hasMore: boolean }> {
  const schema = listOf(record).extend({ next_page: text });
  const records = new Map<string, T>();
  let cursor: string | undefined;
  let hasMore = true;
  for (let count = 0; hasMore && count < MOST_RECORDS / PAGE; count++) {
    const page = await stripe
      .readExpanded(what, schema, expand, (sdk, paths) => request(sdk, paths, cursor))
      .catch(nullIfMissing);
    for (const item of page?.data ?? []) records.set(item.id, item);
    cursor = page?.next_page ?? page?.data.at(-1)?.id;
    hasMore = page?.has_more ?? false;
  }
  return { records: [...records.values()].sort((a, b) => b.created - a.created), hasMore };
}

const after = (cursor: string | undefined): { limit: number; starting_after?: string } => ({
  limit: PAGE,
  ...(cursor && { starting_after: cursor }),
});

const ChargeSearch = z.strictObject({
  since: z.int().min(0),
  until: z.int().min(0).optional(),
  status: z.enum(["succeeded", "pending", "failed"]).optional(),
  last4: z
    .string()
    .regex(/^\d{4}$/, "Expected a card's last four digits")
    .optional(),
});

async function searchCharges(
  stripe: StripeCall,
  { since, until, status, last4 }: z.infer<typeof ChargeSearch>,
): Promise<{ charges: OwnedCharge[]; hasMore: boolean }> {
  const charges = { what: "charges", record: OwnedCharge, expand: ["data.customer"] };
  const query = [
    `created>=${since}`,
    until && `created<=${until - 1}`,
    status && `status:"${status}"`,
    last4 && `payment_method_details.card.last4:${last4}`,
  ]
    .filter(Boolean)
    .join(" AND ");
  const { records, hasMore } = await readAll(stripe, charges, (sdk, expand, page) =>
    sdk.charges.search({ query, limit: PAGE, expand, ...(page && { page }) }),
  ).catch((error: unknown) => {
    // Search is closed to some accounts. A list can only be narrowed by time.
    if (refusalOf(error)?.statusCode !== 400) throw error;
    const created = { gte: since, ...(until && { lt: until }) };
    return readAll(stripe, charges, (sdk, expand, cursor) => sdk.charges.list({ created, expand, ...after(cursor) }));
  });
  const isWanted = (charge: OwnedCharge): boolean =>
    (!status || charge.status === status) && (!last4 || charge.payment_method_details?.card?.last4 === last4);
  return { charges: records.filter(isWanted), hasMore };
}

/** A refund that failed leaves amount_refunded at 0, so every charge is looked at. */
async function refundsOf(stripe: StripeCall, customer: string): Promise<object> {
  const charges = { what: "charges", record: RefundedCharge, expand: ["data.refunds"] };
  const { records, hasMore } = await readAll(stripe, charges, (sdk, expand, cursor) =>
    sdk.charges.list({ customer, expand, ...after(cursor) }),
  );
  const refunds = [];
  for (const { refunds: embedded, ...payment } of records.filter(({ status }) => status !== "failed")) {
    // Only a charge's first refunds are embedded, and none where `expand` was ignored.
    const { data } =
      embedded && !embedded.has_more
        ? embedded
        : await stripe.read("refunds", listOf(Refund), (sdk) => sdk.refunds.list({ charge: payment.id, limit: PAGE }));
    refunds.push(...data.map((refund) => ({ ...refund, charge: payment })));
  }
  return { refunds: refunds.sort((a, b) => b.created - a.created), hasMore };
}

export function searchTools(account: StripeAccount): Tool[] {
  return [
    defineStripeTool(account, {
      name: "stripe.charges.search",
      description: "Find charges across all Stripe customers since a time, by status or by a card's last four digits.",
      notes: `Gives { charges, hasMore }, newest first, ${MOST_RECORDS} at most. Each has its customer, which is null for \
a guest. until is exclusive. The index can lag by up to an hour. ${UNITS}`,
      input: ChargeSearch,
      run: (args, stripe) => searchCharges(stripe, args),
    }),
    defineStripeTool(account, {
      name: "stripe.refunds.ofCustomer",
      description: "List all of a Stripe customer's refunds, failed and pending ones too.",
      notes: `Gives { refunds, hasMore }, newest first, from the newest ${MOST_RECORDS} charges. Each has its whole charge. \
Only a refund whose status is "succeeded" has been sent. destination_details.card.reference lets a bank trace it. ${UNITS}`,
      input: z.strictObject({ customer: Id }),
      run: ({ customer }, stripe) => refundsOf(stripe, customer),
    }),
    defineStripeTool(account, {
      name: "stripe.invoices.summaries",
      description: "List Stripe invoices without their lines: what is paid and owed, for one customer or for all.",
      notes: `Gives { invoices, hasMore }, newest first, ${MOST_RECORDS} at most. An "open" one still owes amount_remaining, \
by due_date, or at once if that is null. hosted_invoice_url is where the customer pays. ${UNITS}`,
      input: z.strictObject({
        customer: Id.optional(),
        status: z.enum(["draft", "open", "paid", "uncollectible", "void"]).optional(),
      }),
      async run(filter, stripe) {
        const invoices = { what: "invoices", record: InvoiceSummary, expand: ["data.payments"] };
        const { records, hasMore } = await readAll(stripe, invoices, (sdk, expand, cursor) =>
          sdk.invoices.list({ ...filter, expand, ...after(cursor) }),
        );
        return { invoices: records, hasMore };
      },
    }),
  ];
}
