// Seeded customers for the shipped methods. The oracles read only what is written down here.
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import type { WorkspaceData } from "../../src/demo/stage.ts";
import { unixTime } from "../../src/demo/stripe/index.ts";
import type { Sums } from "../../src/method/report.ts";
import { generateBilling } from "../../test/support/invoice-generator.ts";
import { diceFor } from "../support/dice.ts";

const DAY = 86_400;
const STARTS =
  "Alder Bracken Cinder Dover Ember Fallow Garnet Hazel Ibis Jasper Linden Marlo Nettle Osprey Pember Quill Rowan Sorrel Tamar Umber";
const ENDS = "bury croft dale field gate holm mere ridge stead wick worth combe";
export const NAMES = diceFor("names").shuffle(
  STARTS.split(" ").flatMap((start) => ENDS.split(" ").map((end) => start + end)),
);
/** No balance and no credit note, so that "the bill" is one amount: the total and the amount due are the same. */
const CAUSES = ["seats", "priceChange", "addOn", "usage", "proration", "oneOff", "couponEnds", "couponStarts", "tax"];
const DECLINES = ["expired_card", "insufficient_funds", "do_not_honor"] as const;

/** October's amount and November's, in minor units. */
type Months = [before: number, after: number];

export interface Customer {
  name: string;
  contactFirstName: string;
  currency: string;
  seats: number;
  bills: Months;
  usage: Months;
  /** The line "Priority support". */
  addOn: Months;
  /** The change in each figure, with the add-on under `plan`. */
  changes: Sums;
  /** Why November's invoice is unpaid, if it is. */
  decline: (typeof DECLINES)[number] | null;
  failedAttempts: number;
  owed: number;
  /** Of a part of October's payment. */
  refund: "pending" | "succeeded" | null;
  hasOpenConversation: boolean;
  serial: number;
  billing: ReturnType<typeof generateBilling>;
}

/** The name follows from `serial` alone, so that another `draw` gives the same firm other records. */
export function drawCustomer(serial: number, draw: string): Customer {
  const dice = diceFor("customer", serial, draw);
  const word = NAMES[serial];
  const name = `${word} ${dice.pick(["Labs", "Systems", "Studio", "Logistics"])}`;
  const billing = generateBilling(dice.between(1, 1e9), `cus_Ls${dice.between(100_000, 999_999)}n${1000 + serial}`, {
    name,
    email: `billing@${word.toLowerCase()}.example`,
    shape: "current",
    currency: dice.pick(["usd", "usd", "usd", "eur"]),
    causes: CAUSES.filter((cause) => dice.oneIn(["seats", "usage"].includes(cause) ? 2 : 4)),
  });
  const perMonth = (price: string): Months =>
    billing.invoices.map(({ lines }) =>
      lines.data
        .filter((line) => JSON.stringify(line.pricing ?? null).includes(price))
        .reduce((sum, { amount }) => sum + amount, 0),
    ) as Months;
  const bills = billing.invoices.map(({ amount_due }) => amount_due) as Months;
  const decline = bills[1] > 0 && dice.oneIn(2) ? dice.pick(DECLINES) : null;
  return {
    name,
    contactFirstName: dice.pick(["Ada", "Bruno", "Chiara", "Dmitri", "Esther", "Farid"]),
    currency: billing.currency,
    seats: billing.subscriptions[0].items.data[0].quantity,
    bills,
    usage: perMonth("price_APIcalls"),
    addOn: perMonth("price_Prioritysupport"),
    changes: billing.truth,
    decline,
    failedAttempts: decline ? dice.between(1, 3) : 0,
    owed: decline ? bills[1] : 0,
    refund: bills[0] > 0 ? dice.pick([null, null, null, "pending", "succeeded"] as const) : null,
    hasOpenConversation: dice.oneIn(3),
    serial,
    billing,
  };
}

/** Marks the invoice as paid or as failing, and gives the charges that led to that. */
function collect(invoice, decline: Customer["decline"], failedAttempts: number) {
  const intent = invoice.id.replace("in_", "pi_");
  const payment = { type: "payment_intent", payment_intent: intent };
  Object.assign(invoice, {
    attempt_count: failedAttempts || 1,
    payments: { data: [{ id: invoice.id.replace("in_", "inpay_"), status: decline ? "open" : "paid", payment }] },
    ...(decline && {
      status: "open",
      amount_paid: 0,
      amount_remaining: invoice.amount_due,
      next_payment_attempt: unixTime("2026-11-08T09:00:00Z"),
      status_transitions: { ...invoice.status_transitions, paid_at: null },
    }),
  });
  return Array.from({ length: invoice.amount_due > 0 ? failedAttempts || 1 : 0 }, (_, attempt) => ({
    id: `${invoice.id.replace("in_", "ch_")}T${attempt}`,
    customer: invoice.customer,
    created: invoice.created + 3600 + attempt * DAY,
    amount: invoice.amount_due,
    amount_captured: decline ? 0 : invoice.amount_due,
    amount_refunded: 0,
    currency: invoice.currency,
    livemode: true,
    paid: !decline,
    captured: !decline,
    status: decline ? "failed" : "succeeded",
    payment_intent: intent,
    failure_code: decline && (decline === "expired_card" ? decline : "card_declined"),
    failure_message: decline && "Your card was declined.",
    outcome: decline ? { type: "issuer_declined", reason: decline } : { type: "authorized", reason: null },
    payment_method_details: {
      type: "card",
      card: { brand: "visa", last4: "4242", exp_month: 9, exp_year: decline === "expired_card" ? 2026 : 2029 },
    },
  }));
}

export function workspaceOf(customers: Customer[]): WorkspaceData {
  const intercom = { ...demoIntercomData(), companies: [], contacts: [], conversations: [] };
  const stripe = { customers: [], subscriptions: [], invoices: [], charges: [], refunds: [] };
  for (const one of customers) {
    const { name, serial, decline, refund, billing } = one;
    const { customer, subscriptions, invoices } = billing;
    const [paid] = collect(invoices[0], null, 0);
    if (decline) subscriptions[0].status = "past_due";
    if (refund) {
      paid.amount_refunded = Math.ceil(paid.amount / 5);
      const { id: charge, payment_intent, currency, amount_refunded: amount } = paid;
      const created = unixTime("2026-11-03T12:00:00Z");
      const id = charge.replace("ch_", "re_");
      stripe.refunds.push({
        id,
        charge,
        payment_intent,
        customer: customer.id,
        currency,
        amount,
        created,
        status: refund,
      });
    }
    stripe.customers.push(customer);
    stripe.subscriptions.push(...subscriptions);
    stripe.invoices.push(...invoices);
    stripe.charges.push(...[paid ?? []].flat(), ...collect(invoices[1], decline, one.failedAttempts));

    const [companyId, contactId] = [`6720b7f09a1d4c3e8b5f${1000 + serial}`, `6720c1a4e5b3f2a9d0c4${1000 + serial}`];
    intercom.companies.push({ id: companyId, name, custom_attributes: {} });
    intercom.contacts.push({
      id: contactId,
      name: `${one.contactFirstName} ${NAMES[serial]
        .split("")
        .toReversed()
        .join("")
        .toLowerCase()
        .replace(/^./, (first) => first.toUpperCase())}`,
      email: customer.email,
      custom_attributes: { stripe_customer_id: customer.id },
      companyIds: [companyId],
    });
    const at = unixTime("2026-11-04T15:00:00Z");
    intercom.conversations.push({
      id: String(215_470_001_000 + serial),
      contactIds: [contactId],
      state: one.hasOpenConversation ? "open" : "closed",
      body: "<p>Could somebody look at our workspace settings?</p>",
      created_at: at,
      updated_at: at,
      parts: [],
    });
  }
  return { intercom, stripe };
}
