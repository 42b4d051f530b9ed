// What each state of a payment is called, which amount it is about, and what happens next.
import { adviceOn, isHardDecline, reasonFor } from "./reasons.js";

/** By state: its finding, its figure's key, and the field of the invoice or charge that holds its amount. */
export const STATES = {
  failed: ["failed", "failed", "amount_remaining"],
  authentication: ["waiting for authentication", "failed", "amount_remaining"],
  noMethod: ["no way to pay", "failed", "amount_remaining"],
  processing: ["processing", "awaiting", "amount_remaining"],
  partPaid: ["part paid", "awaiting", "amount_remaining"],
  instructed: ["awaiting payment", "awaiting", "amount_remaining"],
  awaiting: ["awaiting payment", "awaiting", "amount_remaining"],
  paused: ["paused", "paused", "amount_due"],
  writtenOff: ["written off", "writtenOff", "amount_remaining"],
  recovered: ["paid", "recovered", "amount_paid"],
  voided: ["voided", "voided", "amount_due"],
  loose: ["failed", "uninvoiced", "amount"],
};

const WHILE_PAUSED = {
  uncollectible: "The pause marks each invoice uncollectible, so this one will not be charged.",
  void: "The pause voids each invoice, so nothing is owed on this one.",
  draft: "The pause keeps each invoice as a draft, which is charged only if somebody finalises it.",
};

export const isPast = (seconds) => seconds * 1000 < Date.now();
export const errorOf = ({ failure, intent }) => failure ?? intent?.last_payment_error ?? undefined;
export const pauseInWords = ({ resumes_at: at }, day) => (at ? `until ${day(at)}` : "with no end date");

function nextAttempt(payment, day) {
  const at = payment.invoice.next_payment_attempt;
  if (!at) return "Stripe plans no further attempt.";
  if (payment.state === "authentication")
    return `A retry is scheduled for ${day(at)}, but a retry cannot authenticate for the customer.`;
  if (payment.state === "noMethod" || isHardDecline(errorOf(payment)))
    return `A retry is scheduled for ${day(at)}, but Stripe makes it only with a new payment method.`;
  if (isPast(at)) return `A retry was due on ${day(at)}, and Stripe shows no result yet.`;
  return `Stripe tries again on ${day(at)}.`;
}

function dueDate({ due_date: due }, day) {
  return due ? `Its due date ${isPast(due) ? "was" : "is"} ${day(due)}.` : "";
}

function whatHappened(payment, day) {
  const { state, failure } = payment;
  const error = errorOf(payment);
  // Bank payments redirect too, and 3-D Secure is for cards alone.
  const scheme = payment.intent?.next_action?.type === "redirect_to_url" ? "" : " (3-D Secure)";
  if (state === "authentication") return `is waiting for the customer to authenticate it${scheme}.`;
  if (state === "noMethod") return "could not be taken: Stripe had no payment method to charge.";
  if (state === "paused") return "was not taken.";
  if (failure) return `failed on ${day(failure.created)}. ${reasonFor(failure)}`;
  if (state === "processing") return "is on its way.";
  return state === "failed" && error ? `failed. ${reasonFor(error)}` : "has not been made.";
}

function whatComesNext(payment, day) {
  const { state, invoice, attempts, failure, subscription } = payment;
  switch (state) {
    case "failed":
      return `${nextAttempt(payment, day)} The customer can ${adviceOn(errorOf(payment)).remedy}.`;
    case "authentication": {
      const asked = failure && isHardDecline(failure) ? `The bank asked for that on ${day(failure.created)}. ` : "";
      return `${asked}${nextAttempt(payment, day)} The customer can authenticate on the invoice's page, with the same payment method.`;
    }
    case "noMethod":
      return `${nextAttempt(payment, day)} The customer can add one and pay on the invoice's page.`;
    case "processing": {
      const what = attempts[0]?.status === "pending" ? `A payment started on ${day(attempts[0].created)}` : "It";
      return `${what} is still processing. The customer should wait, and not pay again.`;
    }
    case "partPaid":
      return `${dueDate(invoice, day)} The customer can pay the rest on the invoice's page.`;
    case "instructed":
      return `Stripe has given the customer instructions, such as for a bank transfer, and waits for them to be followed. ${dueDate(invoice, day)}`;
    case "awaiting":
      return `${failure ? "" : "No attempt has failed so far."} ${dueDate(invoice, day)}`;
    case "paused":
      return `Collection is paused ${pauseInWords(subscription.pause_collection, day)}. ${WHILE_PAUSED[invoice.status]} The customer has nothing to do.`;
    case "writtenOff":
      return "It was written off as uncollectible, so Stripe will not try to collect it.";
    case "recovered":
      return `It was paid on ${day(invoice.status_transitions.paid_at)}.`;
    case "voided":
      return "The invoice was voided, so nothing is owed on it.";
    default:
      if (attempts[0].status === "pending") return `A new attempt of ${day(attempts[0].created)} is still processing.`;
      return attempts[0].status === "succeeded"
        ? `It went through on ${day(attempts[0].created)}.`
        : "It matches none of the invoices that were read, so no retry is known.";
  }
}

/** For a teammate. It starts in lower case. */
export function storyOf(payment, { day, money }) {
  const { state, invoice, failure } = payment;
  const record = invoice ?? failure;
  const amount = money(record[STATES[state][2]], record);
  const subject = invoice ? `the invoice of ${day(invoice.created)}` : "a one-off charge";
  const paid =
    invoice?.status === "open" &&
    invoice.amount_paid > 0 &&
    `${money(invoice.amount_paid, invoice)} of ${money(invoice.amount_due, invoice)} is paid`;
  const opening =
    state === "partPaid"
      ? `${paid} on ${subject}, and ${amount} is left.`
      : `the payment of ${amount} for ${subject} ${whatHappened(payment, day)}${paid ? ` ${paid} already.` : ""}`;
  return `${opening} ${whatComesNext(payment, day).trim()}`.trim();
}
