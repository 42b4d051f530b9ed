import { formatDate, formatMoney } from "knack";
import { figureOf, findingsOf, labelOf, stripeLink } from "./findings.js";
import { choosePayments, STUCK } from "./payments.js";
import { doubtAbout, factsAbout } from "./reasons.js";
import { replyTo } from "./reply.js";
import { errorOf, isPast, pauseInWords, storyOf } from "./states.js";

const SUBSCRIPTION_STATES = {
  past_due: "The subscription is past due.",
  unpaid: "The subscription is marked unpaid, so Stripe no longer tries to collect its invoices.",
  canceled: "The subscription has been cancelled.",
  incomplete: "The subscription does not start until its first invoice is paid.",
};
const MONTHS = "January February March April May June July August September October November December".split(" ");

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** What only matters while the payment is stuck. */
function standing(payment, unreadable, day) {
  const { state, invoice, attempts, subscription } = payment;
  const failures = attempts.filter(({ status }) => status === "failed");
  return {
    facts: [
      invoice.attempt_count > 1 && `Stripe counts ${invoice.attempt_count} attempts so far.`,
      failures.length > 1 && `It first failed on ${day(failures.at(-1).created)}.`,
      SUBSCRIPTION_STATES[subscription?.status],
    ],
    openQuestions: [
      state === "failed" && doubtAbout(errorOf(payment)),
      state === "failed" && !errorOf(payment) && unreadable,
      subscription?.status === "past_due" &&
        "Is the subscription cancelled if the last retry fails? That is a Stripe setting, which Knack cannot read.",
    ],
  };
}

/** A pause can be why no payment was seen, even before it has held an invoice back. */
function pausesOf(subscriptions, lead, day) {
  return subscriptions
    .filter((one) => one.status !== "canceled" && !(lead?.state === "paused" && lead.subscription === one))
    .map(({ status, pause_collection: pause }) => {
      if (pause) return `Collection of a subscription's new invoices is paused ${pauseInWords(pause, day)}.`;
      return status === "paused" && "A subscription is paused, so it makes no invoices until it is resumed.";
    })
    .filter(Boolean);
}

/** An invoice can be past due with no payment tried, when the customer is to pay it themselves. */
function overdueAmong(payments, { day, money }) {
  return payments
    .filter(({ invoice }) => invoice?.status === "open" && invoice.due_date && isPast(invoice.due_date))
    .map(
      ({ invoice }) => `${money(invoice.amount_remaining, invoice)} has been overdue since ${day(invoice.due_date)}.`,
    );
}

function sourcesOf(payment, day) {
  const { state, invoice, failure, subscription } = payment;
  return [
    invoice && stripeLink(labelOf(payment, day), "invoices", invoice),
    failure && stripeLink("Failed charge", "payments", failure),
    state === "paused" && stripeLink("Paused subscription", "subscriptions", { ...invoice, id: subscription.id }),
  ].filter(Boolean);
}

/** " for invoice A-0002", " in August 2026", or nothing. */
function scopeInWords([record], month) {
  if (record) return record.number ? ` on invoice ${record.number}` : " on the record that was named";
  return month ? ` in ${MONTHS[Number(month.slice(5)) - 1]} ${month.slice(0, 4)}` : "";
}

export default function explain({ who, invoices, charges, intents, subscriptions, invoice, month, timeZone }) {
  if (!who.stripe) return { stop: who.noStripe };
  const day = (seconds) => formatDate(seconds, timeZone);
  const words = { day, timeZone, money: (amount, { currency }) => formatMoney(amount, currency) };
  const records = { ...invoices, ...charges, intents: intents.paymentIntents ?? [], subscriptions };
  const references = [...who.named, ...(invoice ?? [])].map((reference) => reference.toLowerCase());
  const named = [...records.invoices, ...records.charges].filter(({ id, number }) =>
    [id, number].some((reference) => references.includes(reference?.toLowerCase())),
  );
  const { lead, isOneOfSeveral, others } = choosePayments(records, { named, month, timeZone });
  const shown = lead ? [lead, ...others] : others;
  const now = STUCK.includes(lead?.state) ? standing(lead, intents.unreadable, day) : { facts: [], openQuestions: [] };
  const pauses = pausesOf(subscriptions, lead, day);
  const isCut = invoices.hasMore || charges.hasMore;

  const scope = scopeInWords(named, month);
  const isNoFailure = lead && !lead.failure && ["paused", "partPaid", "processing", "instructed"].includes(lead.state);
  const opening = lead
    ? `${who.name}: ${isNoFailure ? `this is not a failed payment. ${capitalised(storyOf(lead, words))}` : storyOf(lead, words)}`
    : [`Stripe shows no failed payment for ${who.name}${scope}.`, ...overdueAmong(others, words), ...pauses].join(" ");
  const noFailure = `We can see no failed payment${scope || ` ${isCut ? "among your recent payments" : "on your account"}`}.`;
  // A month or a record that lies beyond what was read may well hold a failure.
  const mayReply = lead || !isCut || !month;
  return {
    summary: others.length > 0 ? `${opening} Other payments to know of: ${others.length}.` : opening,
    figures: shown.map((payment) => figureOf(payment, words)),
    findings: lead ? findingsOf(lead, words, isOneOfSeveral) : [],
    facts: [
      ...(lead?.failure ? factsAbout(lead.failure) : []),
      ...now.facts,
      ...(lead ? pauses : []),
      ...others.map((payment) => capitalised(storyOf(payment, words))),
      ...who.facts,
    ].filter(Boolean),
    openQuestions: [
      ...now.openQuestions,
      isCut && "Did an older payment fail? Only the newest invoices and charges were read.",
    ].filter(Boolean),
    sources: [...shown.flatMap((payment) => sourcesOf(payment, day)), ...who.sources],
    reply: mayReply ? replyTo(who, !lead && noFailure, shown, words) : null,
  };
}
