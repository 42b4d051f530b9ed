// How one invoice stands.
import { formatMoney } from "knack";

const DAY = 86_400;

/** An invoice that is charged automatically has no due date. It is late once Stripe has planned another try. */
function lateSince({ due_date, attempt_count, next_payment_attempt, created }) {
  if (due_date) return due_date < Date.now() / 1000 ? due_date : undefined;
  return attempt_count > 1 || (attempt_count > 0 && next_payment_attempt) ? created : undefined;
}

function ofOpen(invoice, day) {
  const since = lateSince(invoice);
  const retry = invoice.next_payment_attempt > Date.now() / 1000 && day(invoice.next_payment_attempt);
  if (since) return { key: "overdue", since, state: `has been overdue since ${day(since)}`, retry };
  if (invoice.due_date) return { key: "due", state: `is due on ${day(invoice.due_date)}` };
  // A bank debit that is under way looks the same as a payment that failed for good.
  return { key: "unpaid", state: `has been unpaid since ${day(invoice.created)}`, retry };
}

/** A pause can mark each new invoice uncollectible. Stripe then never tries it, and closes it at once. */
function isHeldByPause({ attempt_count, created, status_transitions }, subscriptions) {
  const isPaused = subscriptions.some(({ pause_collection }) => pause_collection?.behavior === "mark_uncollectible");
  return isPaused && !attempt_count && (status_transitions?.marked_uncollectible_at ?? created) - created < DAY;
}

/** `field` holds the amount that counts, and `state` finishes a sentence that starts with that amount. */
export function standingOf(invoice, day, subscriptions) {
  const of = (field, fields) => ({ invoice, field, money: formatMoney(invoice[field], invoice.currency), ...fields });
  const paidAt = invoice.status_transitions?.paid_at;
  if (invoice.status === "open") return of("amount_remaining", { isOpen: true, ...ofOpen(invoice, day) });
  if (invoice.status === "uncollectible" && isHeldByPause(invoice, subscriptions))
    return of("amount_remaining", { key: "paused", state: "was not charged, because payments are paused" });
  if (invoice.status === "uncollectible")
    return of("amount_remaining", { key: "written_off", state: "was not paid, and has been written off" });
  if (invoice.status === "void") return of("amount_due", { state: "was cancelled, so nothing is due on it" });
  if (invoice.amount_due === 0)
    return of("amount_due", { key: "settled", state: "was due, so there was nothing to pay" });
  // An invoice that was settled outside Stripe can have no amount_paid.
  return of("amount_due", { key: "settled", state: `was paid${paidAt ? ` on ${day(paidAt)}` : ""}` });
}
