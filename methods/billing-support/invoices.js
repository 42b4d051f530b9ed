// What an invoice is and what it is called, in both of Stripe's API shapes.
import { formatDate, formatMoney, isoDate } from "knack";

const MID_CYCLE = ["subscription_update", "subscription_threshold", "automatic_pending_invoice_item_invoice", "manual"];

/** A related record comes as its id unless it was expanded. */
export const idOf = (record) => record?.id ?? record ?? null;

export const subscriptionOf = (invoice) =>
  idOf(invoice.parent?.subscription_details?.subscription ?? invoice.subscription);

export const issuedAt = (invoice) => invoice.created ?? invoice.date;

/** A renewal at midnight on 1 November is November's invoice, also where it is still 31 October: the later month counts. */
export const billingMonthOf = ({ created }, timeZone) =>
  [isoDate(created), isoDate(created, timeZone)].sort()[1].slice(0, 7);

export const isBilled = ({ status }) => status !== "draft" && status !== "void";

export const isMidCycle = (invoice) => subscriptionOf(invoice) !== null && MID_CYCLE.includes(invoice.billing_reason);

/** A replacement that gives only the void invoice's total, in lines of its own, is made up as that one was. */
export function makeUpOf(invoice) {
  const { replaces, total, subtotal, lines } = invoice;
  if (replaces?.total !== total) return invoice;
  return replaces.subtotal === subtotal && replaces.lines.data.length === lines.data.length ? invoice : replaces;
}

export const numberOf = (invoice) => invoice.number || invoice.id;

/** "AB12-0004 of 1 Nov 2026" */
export function nameOf(invoice, timeZone) {
  return issuedAt(invoice) ? `${numberOf(invoice)} of ${formatDate(issuedAt(invoice), timeZone)}` : numberOf(invoice);
}

export const dueOn = (invoice) => formatMoney(invoice.amount_due, invoice.currency);

function urlOf({ id, livemode }) {
  return id?.startsWith("in_")
    ? `https://dashboard.stripe.com/${livemode === false ? "test/" : ""}invoices/${id}`
    : null;
}

/** Where an amount stands, for the arithmetic. */
export const placeOf = (invoice) => ({ number: numberOf(invoice), url: urlOf(invoice), currency: invoice.currency });

export function sourceOf(invoice, timeZone) {
  return { label: `Invoice ${nameOf(invoice, timeZone)}`, id: invoice.id, url: urlOf(invoice) };
}
