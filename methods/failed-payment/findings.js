// A payment as a figure and as findings, each with the fields that it follows from and its arithmetic.
import { isoDate } from "knack";
import { STUCK } from "./payments.js";
import { errorOf, pauseInWords, STATES } from "./states.js";

const ALL_PAYMENTS = ["stripe.invoices.list.invoices", "stripe.charges.list.charges"];

export function stripeLink(label, kind, { id, livemode }) {
  return { label, id, url: `https://dashboard.stripe.com/${livemode === false ? "test/" : ""}${kind}/${id}` };
}

const urlOf = (kind, record) => stripeLink("", kind, record).url;

export function labelOf({ invoice, failure }, day) {
  if (!invoice) return `Charge of ${day(failure.created)}`;
  return invoice.number ? `Invoice ${invoice.number}` : `Draft invoice of ${day(invoice.created)}`;
}

function arithmeticOf({ state, invoice, failure }, { day, money }) {
  if (!invoice)
    return {
      text: `${money(failure.amount, failure)} was tried on ${day(failure.created)}`,
      url: urlOf("payments", failure),
    };
  const { amount_due: due, amount_paid: paid, amount_remaining: left } = invoice;
  const field = STATES[state][2];
  const text =
    field === "amount_remaining" && due - paid === left
      ? `${money(due, invoice)} due − ${money(paid, invoice)} paid = ${money(left, invoice)}`
      : `${money(invoice[field], invoice)} ${{ amount_due: "invoiced", amount_paid: "paid" }[field] ?? "left to pay"}`;
  return { text, url: urlOf("invoices", invoice) };
}

export function figureOf(payment, words) {
  const record = payment.invoice ?? payment.failure;
  const [, key, field] = STATES[payment.state];
  return {
    key,
    label: labelOf(payment, words.day),
    amount: record[field],
    currency: record.currency,
    cites: [`${record.id}.${field}`],
    arithmetic: [arithmeticOf(payment, words)],
  };
}

/** What the state was read from, as a field, a sentence and a link. */
function evidenceFor(payment, { day }) {
  const { state, invoice, attempts, intent, subscription } = payment;
  const tried = invoice?.attempt_count ?? 0;
  const outcomes = { failed: "failed", pending: "is pending", succeeded: "went through" };
  const [newest] = attempts;
  const intentSays = {
    requires_action: "The payment waits for a step by the customer",
    requires_payment_method: errorOf(payment) ? "The payment needs another try" : "The payment has no payment method",
    processing: "The payment is processing",
  }[intent?.status];
  return [
    invoice && [
      `${invoice.id}.status`,
      `The invoice is ${invoice.status === "draft" ? "a draft" : invoice.status}, after ${tried} ${tried === 1 ? "attempt" : "attempts"} to collect it`,
      urlOf("invoices", invoice),
    ],
    newest && [
      `${newest.id}.status`,
      `The newest charge, of ${day(newest.created)}, ${outcomes[newest.status] ?? newest.status}`,
      urlOf("payments", newest),
    ],
    invoice?.status === "open" &&
      intentSays && [`${intent.id}.status`, intentSays, urlOf("payments", { ...invoice, id: intent.id })],
    state === "paused" && [
      `${subscription.id}.pause_collection`,
      `The subscription's collection is paused ${pauseInWords(subscription.pause_collection, day)}`,
      urlOf("subscriptions", { ...invoice, id: subscription.id }),
    ],
  ].filter(Boolean);
}

/** `isOneOfSeveral` says that other payments failed too, so that the state also follows from which one leads. */
export function findingsOf(payment, words, isOneOfSeveral) {
  const { state, invoice, failure, attempts, subscription } = payment;
  const evidence = evidenceFor(payment, words);
  const retried = state === "loose" && { succeeded: "paid", pending: "processing" }[attempts[0].status];
  const date = (key, seconds, cite) => seconds && { key, value: isoDate(seconds, words.timeZone), cites: [cite] };
  return [
    {
      key: "state",
      value: retried || STATES[state][0],
      cites: [...evidence.map(([cite]) => cite), ...(isOneOfSeveral ? ALL_PAYMENTS : [])],
      arithmetic: evidence.map(([, text, url]) => ({ text, url })),
    },
    invoice?.number && { key: "invoice", value: invoice.number, cites: [`${invoice.id}.number`] },
    failure && { key: "payment", value: failure.id, cites: [`${failure.id}.status`] },
    failure && date("failed_on", failure.created, `${failure.id}.created`),
    STUCK.includes(state) && date("next_attempt", invoice.next_payment_attempt, `${invoice.id}.next_payment_attempt`),
    state === "paused" &&
      date("resumes", subscription.pause_collection.resumes_at, `${subscription.id}.pause_collection.resumes_at`),
    invoice?.status === "open" &&
      invoice.amount_paid > 0 && {
        key: "paid_so_far",
        value: invoice.amount_paid,
        currency: invoice.currency,
        cites: [`${invoice.id}.amount_paid`],
      },
  ].filter(Boolean);
}
