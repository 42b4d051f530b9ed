import { formatDate, formatMoney } from "knack";
import { identify, stripeLink } from "./identity.js";
import { choosePayments } from "./payments.js";
import { doubtAbout, factsAbout, isHardDecline, reasonFor } from "./reasons.js";

const SUBSCRIPTION_STATES = {
  past_due: "The subscription is past due.",
  unpaid: "The subscription is marked unpaid, so Stripe no longer tries to collect its invoices.",
  canceled: "The subscription has been cancelled.",
  incomplete: "The subscription does not start until its first invoice is paid.",
};

/** By state: the figure's key, and the field of the invoice or charge that holds its amount. */
const FIGURES = {
  failed: ["failed", "amount_remaining"],
  processing: ["awaiting", "amount_remaining"],
  awaiting: ["awaiting", "amount_remaining"],
  writtenOff: ["writtenOff", "amount_remaining"],
  recovered: ["recovered", "amount_paid"],
  voided: ["voided", "amount_due"],
  loose: ["uninvoiced", "amount"],
};

function nextAttempt({ invoice, failure }, day) {
  const at = invoice.next_payment_attempt;
  if (!at) return "Stripe plans no further attempt, so the customer has to pay the invoice.";
  if (isHardDecline(failure))
    return `A retry is scheduled for ${day(at)}, but Stripe makes it only with a new payment method.`;
  if (at * 1000 < Date.now()) return `A retry was due on ${day(at)}, and Stripe shows no result yet.`;
  return `Stripe tries again on ${day(at)}.`;
}

function outlook(payment, day) {
  const { state, invoice, attempts } = payment;
  switch (state) {
    case "failed":
      return nextAttempt(payment, day);
    case "processing":
      return `A payment started on ${day(attempts[0].created)} is still processing.`;
    case "awaiting":
      return `No attempt has failed${invoice.due_date ? `, and its due date is ${day(invoice.due_date)}` : " so far"}.`;
    case "writtenOff":
      return "It was written off as uncollectible.";
    case "recovered":
      return `It was paid on ${day(invoice.status_transitions.paid_at)}.`;
    case "voided":
      return "The invoice was voided, so nothing is owed on it.";
    default:
      return attempts[0].status === "succeeded"
        ? `It went through on ${day(attempts[0].created)}.`
        : "It matches none of the invoices that were read, so no retry is known.";
  }
}

function describe(payment, day) {
  const { state, invoice, failure } = payment;
  const record = invoice ?? failure;
  const [key, field] = FIGURES[state];
  const label = invoice ? `Invoice ${invoice.number}` : `Charge of ${day(failure.created)}`;
  const subject = invoice ? `the invoice of ${day(invoice.created)}` : "a one-off charge";
  const amount = formatMoney(record[field], record.currency);
  const event = failure ? `failed on ${day(failure.created)}. ${reasonFor(failure)}` : "has not been made.";
  return {
    figure: { key, label, amount: record[field], currency: record.currency, cites: [`${record.id}.${field}`] },
    story: `payment of ${amount} for ${subject} ${event} ${outlook(payment, day)}`,
    sources: [
      invoice && stripeLink(label, "invoices", invoice),
      failure && stripeLink("Failed charge", "payments", failure),
    ],
  };
}

/** What only matters while the payment is still failing. */
function standing({ invoice, failure }, subscriptions) {
  const id = invoice.parent?.subscription_details?.subscription ?? invoice.subscription;
  const status = subscriptions.find((subscription) => subscription.id === id)?.status;
  return {
    facts: [
      invoice.attempt_count > 1 && `Stripe counts ${invoice.attempt_count} attempts so far.`,
      SUBSCRIPTION_STATES[status],
    ],
    openQuestions: [
      doubtAbout(failure),
      status === "past_due" &&
        "Is the subscription cancelled if the last retry fails? That is a Stripe setting, which Knack cannot read.",
    ],
  };
}

export default function explain({ who, account, invoices, charges, subscriptions, month, timeZone }) {
  if (!account.customer)
    return {
      stop: `No Stripe customer matches ${who.name}. Put their Stripe id on the Intercom contact, and ask again.`,
    };
  const day = (seconds) => formatDate(seconds, timeZone);
  const { lead, others } = choosePayments({ invoices: invoices.invoices, charges: charges.charges, month, timeZone });
  const main = lead && describe(lead, day);
  const rest = others.map((payment) => describe(payment, day));
  const shown = main ? [main, ...rest] : rest;
  const now = lead?.state === "failed" ? standing(lead, subscriptions) : { facts: [], openQuestions: [] };
  const identity = identify(who, account);
  const opening = main
    ? `${who.name}: the ${main.story}`
    : `Stripe shows no failed payment for ${who.name}${month ? ` in ${month}` : ""}.`;
  return {
    summary: rest.length > 0 ? `${opening} Other payments to know of: ${rest.length}.` : opening,
    figures: shown.map(({ figure }) => figure),
    facts: [
      ...(lead?.failure ? factsAbout(lead.failure) : []),
      ...now.facts,
      ...rest.map(({ story }) => `The ${story}`),
      ...identity.facts,
    ].filter(Boolean),
    openQuestions: [
      ...now.openQuestions,
      (invoices.hasMore || charges.hasMore) &&
        "Did an older payment fail? Only the newest invoices and charges were read.",
    ].filter(Boolean),
    sources: [...shown.flatMap(({ sources }) => sources).filter(Boolean), ...identity.sources],
  };
}
