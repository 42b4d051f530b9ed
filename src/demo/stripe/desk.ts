// Further customers, so that each shipped method has something to show. The story's own records stay as they are.
import type Stripe from "stripe";
import { buildCustomer, buildPrice, buildSubscription, type Sketch, unixTime } from "./catalog.ts";
import { buildInvoice, type InvoiceSpec, type LineSpec } from "./invoice.ts";
import type { StripeData } from "./server.ts";
import { demoStripeData } from "./story.ts";

type Charge = Sketch<Stripe.Charge>;

const RENEWS = "2026-12-01T09:00:00Z";
const HOUR = 3600;

const MAPLE = buildCustomer({ id: "cus_Td41pXzMapl06", name: "Maple Row", email: "accounts@maplerow.example" });
const ORCHARD = buildCustomer({ id: "cus_Ue53qYaOrch07", name: "Orchard", email: "finance@orchard.example" });
const TIDEWATER = buildCustomer({ id: "cus_Vf65rZbTide08", name: "Tidewater", email: "ap@tidewater.example" });
/** Intercom does not know this one. */
const FOXGLOVE = buildCustomer({ id: "cus_Wg77sAcFoxg09", name: "Foxglove", email: "pay@foxglove.example" });

const SEAT = buildPrice({ id: "price_team_seat", name: "Team seat", unitAmount: 12_000 });
const seats = (quantity: number): LineSpec[] => [{ price: SEAT, quantity }];
const intentOf = ({ id }: Stripe.Invoice): string => id.replace("in_", "pi_");

function invoiceOf(
  customer: Stripe.Customer,
  day: string,
  lines: LineSpec[],
  overrides?: InvoiceSpec["overrides"],
): Stripe.Invoice {
  const month = day.slice(5, 7);
  return buildInvoice({
    id: `${customer.id.replace("cus_", "in_")}M${month}`,
    number: `${customer.id.slice(4, 10).toUpperCase()}-00${month}`,
    customer,
    created: `${day}T09:00:00Z`,
    lines,
    status: overrides?.status ?? "paid",
    overrides,
  });
}

function withPaymentAndLinks(invoice: Stripe.Invoice): Stripe.Invoice {
  const payment = { type: "payment_intent", payment_intent: intentOf(invoice) };
  const data = [{ id: invoice.id.replace("in_", "inpay_"), status: invoice.status, payment }];
  return {
    ...invoice,
    hosted_invoice_url: `https://invoice.stripe.example/i/${invoice.number}`,
    invoice_pdf: `https://pay.stripe.example/invoice/${invoice.number}/pdf`,
    payments: { object: "list", data, has_more: false } as Stripe.ApiList<Stripe.InvoicePayment>,
  };
}

function chargeFor(invoice: Stripe.Invoice, last4: string): Charge {
  const failure = {
    status: "failed",
    failure_code: "card_declined",
    failure_message: "Your card has insufficient funds.",
    outcome: { type: "issuer_declined", reason: "insufficient_funds" },
  } as const;
  return {
    id: invoice.id.replace("in_", "ch_"),
    customer: String(invoice.customer),
    created: invoice.created + HOUR,
    amount: invoice.amount_due,
    amount_refunded: 0,
    currency: invoice.currency,
    livemode: true,
    payment_intent: intentOf(invoice),
    calculated_statement_descriptor: "TEAM APP SUBSCRIPTION",
    payment_method_details: { type: "card", card: { brand: "visa", last4, exp_month: 9, exp_year: 2029 } },
    ...(invoice.status === "paid" ? { status: "succeeded" } : failure),
  };
}

function previewOf({ id, customer, items }: Sketch<Stripe.Subscription>): Stripe.Invoice {
  const lines = (items?.data ?? []).map((item) => ({ price: item?.price as Stripe.Price, quantity: item?.quantity }));
  const owner = { id: String(customer) };
  return buildInvoice({
    id: id.replace("sub_", "upcoming_in_"),
    customer: owner,
    created: RENEWS,
    status: "draft",
    lines,
  });
}

/** The story's account, with payments and previews, and four more customers. */
export function deskStripeData(): StripeData {
  const story = demoStripeData();
  const sent = (due: string): InvoiceSpec["overrides"] => ({
    status: "open",
    collection_method: "send_invoice",
    due_date: unixTime(`${due}T09:00:00Z`),
  });
  const declined = {
    status: "open",
    attempt_count: 1,
    next_payment_attempt: unixTime("2026-11-08T10:00:00Z"),
  } as const;
  const invoices = [
    ...story.invoices,
    invoiceOf(MAPLE, "2026-10-01", seats(3)),
    invoiceOf(MAPLE, "2026-11-01", seats(3)),
    invoiceOf(ORCHARD, "2026-10-01", seats(6)),
    invoiceOf(ORCHARD, "2026-11-01", seats(4)),
    invoiceOf(TIDEWATER, "2026-10-01", seats(9), sent("2026-10-29")),
    invoiceOf(TIDEWATER, "2026-11-01", seats(9), sent("2026-11-29")),
    invoiceOf(FOXGLOVE, "2026-10-03", seats(2)),
    invoiceOf(FOXGLOVE, "2026-11-03", seats(2), declined),
  ].map(withPaymentAndLinks);
  const customers = [...story.customers, MAPLE, ORCHARD, TIDEWATER, FOXGLOVE];
  const cardOf = ({ customer }: Stripe.Invoice): string =>
    String(3101 + 11 * customers.findIndex(({ id }) => id === customer));
  const charges = invoices
    .filter((invoice) => invoice.attempt_count > 0)
    .map((invoice) => chargeFor(invoice, cardOf(invoice)));
  const byHand = charges
    .filter(({ id }) => id === "ch_Td41pXzMapl06M11")
    .map((charge) => ({
      ...charge,
      id: `${charge.id}B`,
      payment_intent: null,
      created: unixTime("2026-11-01T10:07:00Z"),
    }));
  const added = (
    [
      [MAPLE, 3],
      [ORCHARD, 5],
      [TIDEWATER, 9],
      [FOXGLOVE, 2],
    ] as const
  ).map(([{ id }, quantity]) =>
    buildSubscription({
      id: id.replace("cus_", "sub_"),
      customer: id,
      items: [{ price: SEAT, quantity }],
      renews: RENEWS,
      status: id === FOXGLOVE.id ? "past_due" : "active",
    }),
  );
  const subscriptions = [...(story.subscriptions ?? []), ...added];
  return {
    ...story,
    customers,
    invoices,
    subscriptions,
    upcoming: subscriptions.filter(({ status }) => status !== "canceled").map(previewOf),
    charges: [...charges, ...byHand],
    refunds: [
      {
        id: "re_Ue53qYaOrch07A",
        charge: "ch_Ue53qYaOrch07M10",
        created: unixTime("2026-10-23T14:00:00Z"),
        amount: 24_000,
        currency: "usd",
        status: "failed",
        failure_reason: "expired_or_canceled_card",
      },
    ],
  };
}
