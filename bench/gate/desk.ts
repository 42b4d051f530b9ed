// The desk's six methods in the gate: their shares of revisions, and seeded records that hold what they read.
import { buildInvoice, unixTime } from "../../src/demo/stripe/index.ts";
import { type Dice, diceFor } from "../support/dice.ts";
import { generateRecords, type Records } from "./records.ts";

const SMALL = { mutants: 8, remainders: 0, words: 3, refactorings: 4 };
export const DESK_SHARES = {
  "charge-lookup": SMALL,
  "refund-status": SMALL,
  "next-invoice": SMALL,
  "amount-owed": SMALL,
  "unpaid-accounts": SMALL,
  "known-problem": SMALL,
};

const CUSTOMERS = 24;
const DAY = 86_400;
const NOW = unixTime("2026-11-05T10:00:00Z");
const REFUNDS = [
  { status: "succeeded" },
  { status: "succeeded", destination_details: { card: { type: "reversal" } } },
  { status: "pending", pending_reason: "processing" },
  { status: "requires_action" },
  { status: "failed", failure_reason: "expired_or_canceled_card" },
  { status: "canceled" },
];
const PROBLEMS = ["map tiles missing", "password reset loop", "webhook delivery delayed", "printing margins cropped"];

function addPayments({ stripe }: Records, customer: string, last4: string, dice: Dice): void {
  const charges = stripe.charges.filter((charge) => charge.customer === customer);
  for (const charge of charges) Object.assign(charge, { payment_method_details: { type: "card", card: { last4 } } });
  const paid = charges.filter(({ status }) => status === "succeeded").sort((a, b) => b.created - a.created);
  for (const charge of paid.slice(0, dice.between(0, 2))) {
    const { id, currency, created } = charge;
    const [fate, amount] = [dice.pick(REFUNDS), Math.ceil(charge.amount / dice.between(1, 4))];
    charge.amount_refunded = ["failed", "canceled"].includes(fate.status) ? 0 : amount;
    stripe.refunds.push({
      id: id.replace("ch_", "re_"),
      charge: id,
      created: created + 600,
      amount,
      currency,
      ...fate,
    });
  }
  if (paid[0] && dice.oneIn(2)) {
    const created = paid[0].created + dice.pick([90, 7200, 2 * DAY]);
    stripe.charges.push({ ...paid[0], id: `${paid[0].id}Again`, created, payment_intent: null, amount_refunded: 0 });
  }
}

function addInvoicing({ stripe }: Records, customer: string, dice: Dice): void {
  for (const invoice of stripe.invoices.filter((one) => one.customer === customer)) {
    invoice.hosted_invoice_url = `https://invoice.stripe.example/i/${invoice.id}`;
    invoice.invoice_pdf = `https://pay.stripe.example/invoice/${invoice.id}/pdf`;
    if (invoice.status !== "open") continue;
    if (invoice.attempt_count === 0) invoice.due_date = invoice.created + dice.pick([2, 30]) * DAY;
    else if (dice.oneIn(2)) invoice.next_payment_attempt = NOW + DAY;
  }
  for (const { id, currency, items } of stripe.subscriptions.filter((one) => one.customer === customer)) {
    const lines = items.data.map(({ price, quantity }) => ({ price, quantity }));
    const preview = { id: id.replace("sub_", "upcoming_in_"), customer: { id: customer }, subscription: id, currency };
    if (!dice.oneIn(8))
      stripe.upcoming.push(buildInvoice({ ...preview, created: "2026-12-01T09:00:00Z", status: "draft", lines }));
  }
}

export function generateDeskRecords(seed: number): Records {
  const records = generateRecords(seed, CUSTOMERS);
  const { stripe, intercom, customers } = records;
  Object.assign(stripe, { refunds: [], upcoming: [] });
  const accounts = stripe.customers.filter(({ id }) => !id.endsWith("Twin"));
  for (const [serial, { id }] of accounts.entries()) {
    const dice = diceFor("desk", seed, serial);
    const [card, problem] = [String(2000 + serial), dice.pick(PROBLEMS)];
    addPayments(records, id, card, dice);
    addInvoicing(records, id, dice);
    const created_at = NOW - dice.between(1, 150) * DAY;
    intercom.conversations.push({
      id: String(215_470_000_001_000 + serial),
      contactIds: [intercom.contacts[serial].id],
      state: dice.pick(["open", "closed"]),
      body: `<p>We have this: ${problem}</p>`,
      created_at,
      updated_at: created_at,
      parts: [],
    });
    Object.assign(
      customers[serial].inputs,
      dice.oneIn(4) && { card },
      dice.pick([{}, {}, { moreSeats: 3 }, { fewerSeats: 1 }, { seats: 40 }]),
      dice.pick([{}, { period: "this week" }, { period: "yesterday" }, { period: "last week" }, { days: 45 }]),
      dice.pick([{}, { failed: "failed" }, { overdue: "overdue" }]),
      dice.pick([{ problem }, { problem }, { problem: "this" }, { problem: "unheard trouble" }]),
    );
  }
  return records;
}
