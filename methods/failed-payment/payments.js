// Matches charges and payment intents to invoices, and tells each payment's state from them.
import { isoDate } from "knack";
import { needsAuthentication } from "./reasons.js";

const DAY = 86_400;
/** The status that each way of pausing gives to new invoices. */
const STATUS_WHILE_PAUSED = { mark_uncollectible: "uncollectible", void: "void", keep_as_draft: "draft" };
/** A payment intent also waits for a bank transfer or a voucher, which is no authentication. */
const AUTHENTICATION_STEPS = ["use_stripe_sdk", "redirect_to_url"];
/** The states in which an attempt was made, and the invoice is still unpaid. */
export const STUCK = ["failed", "authentication", "noMethod"];

const isFailed = (charge) => charge.status === "failed";
const subscriptionIdOf = (invoice) => invoice.parent?.subscription_details?.subscription ?? invoice.subscription;

function pays(charge, invoice) {
  return (invoice.payments?.data ?? []).some(
    ({ payment }) =>
      payment.charge === charge.id || (charge.payment_intent && payment.payment_intent === charge.payment_intent),
  );
}

/** The one that is still to be paid. */
function intentOf(invoice, intents) {
  const unsettled = (invoice.payments?.data ?? []).filter(({ status }) => status !== "paid" && status !== "canceled");
  return intents.find(({ id }) => unsettled.some(({ payment }) => payment.payment_intent === id));
}

/** Stripe does not record when a pause began. Its invoices are the newest, were never tried, and were closed at once. */
function isHeldByPause(invoice, subscription, invoices) {
  const status = STATUS_WHILE_PAUSED[subscription?.pause_collection?.behavior];
  if (!status || invoice.status !== status || invoice.attempt_count > 0) return false;
  const closed = invoice.status_transitions?.marked_uncollectible_at ?? invoice.status_transitions?.voided_at;
  const later = invoices.filter((one) => subscriptionIdOf(one) === subscription.id && one.created > invoice.created);
  return (closed ?? invoice.created) - invoice.created < DAY && later.every((one) => one.status === status);
}

function stateOfOpen({ invoice, attempts: [newest], intent }) {
  if (newest?.status === "pending" || intent?.status === "processing") return "processing";
  if (intent?.status === "requires_action") {
    const step = intent.next_action?.type;
    return !step || AUTHENTICATION_STEPS.includes(step) ? "authentication" : "instructed";
  }
  const error = intent?.last_payment_error;
  if (needsAuthentication(error)) return "authentication";
  if (newest && isFailed(newest)) return needsAuthentication(newest) ? "authentication" : "failed";
  if (error) return "failed";
  // Stripe counts an attempt without making a charge when there is nothing to charge.
  if (!newest && invoice.attempt_count > 0 && invoice.collection_method !== "send_invoice")
    return intent?.status === "requires_payment_method" ? "noMethod" : "failed";
  return invoice.amount_paid > 0 ? "partPaid" : "awaiting";
}

function stateOf(payment, invoices) {
  const { invoice, attempts, subscription } = payment;
  if (invoice.status === "open") return stateOfOpen(payment);
  if (attempts.length === 0 && isHeldByPause(invoice, subscription, invoices)) return "paused";
  if (invoice.status === "uncollectible") return "writtenOff";
  if (!attempts.some(isFailed)) return undefined;
  return invoice.status === "paid" ? "recovered" : "voided";
}

/** Failed charges that belong to no invoice, each payment once however often it was tried. */
function loosePayments(invoices, charges) {
  const loose = charges.filter((charge) => !invoices.some((invoice) => pays(charge, invoice)));
  return [...Map.groupBy(loose, (charge) => charge.payment_intent ?? charge.id).values()]
    .filter((attempts) => attempts.some(isFailed))
    .map((attempts) => ({ state: "loose", attempts }));
}

/** Each payment that failed or is still to be made, newest first. Its attempts are newest first too. */
function paymentsOf({ invoices, charges, intents, subscriptions }) {
  const invoiced = invoices.map((invoice) => {
    const payment = {
      invoice,
      attempts: charges.filter((charge) => pays(charge, invoice)),
      intent: intentOf(invoice, intents),
      subscription: subscriptions.find(({ id }) => id === subscriptionIdOf(invoice)),
    };
    return { ...payment, state: stateOf(payment, invoices) };
  });
  return [...invoiced, ...loosePayments(invoices, charges)]
    .filter(({ state }) => state)
    .map((payment) => ({ ...payment, failure: payment.attempts.find(isFailed) }))
    .map((payment) => ({ ...payment, at: (payment.failure ?? payment.invoice).created }))
    .sort((a, b) => b.at - a.at);
}

/**
 * `lead` is the payment that was asked about: that of the invoice, charge or month that was named, and one that is stuck
 * before any other. `others` are the month's other failures, and every open invoice.
 */
export function choosePayments(records, { named, month, timeZone }) {
  const payments = paymentsOf(records);
  const isAsked = ({ invoice, attempts }) => {
    if (named.length > 0) return [invoice, ...attempts].some((record) => named.includes(record));
    const dated = [invoice, ...attempts.filter(isFailed)].filter(Boolean);
    return !month || dated.some(({ created }) => isoDate(created, timeZone).startsWith(month));
  };
  const asked = payments.filter((payment) => (payment.failure || payment.state !== "awaiting") && isAsked(payment));
  const lead = asked.find(({ state }) => STUCK.includes(state)) ?? asked[0];
  const isShown = (payment) => payment.invoice?.status === "open" || (month && asked.includes(payment));
  return {
    lead,
    isOneOfSeveral: asked.length > 1,
    others: payments.filter((payment) => payment !== lead && isShown(payment)),
  };
}
