// Reads an account's invoices as a history: which bill a period, which come on top, and which stand in for a void one.
import { idOf, isBilled, isMidCycle, issuedAt, subscriptionOf } from "./invoices.js";
import { isSameItem, linesOf } from "./lines.js";
import { DAY, differInInterval, HOUR, isSameBillingDay, startOfPeriod } from "./periods.js";

const PENDING_ITEMS = "automatic_pending_invoice_item_invoice";
/** With no link between the two, an invoice that is issued later than this is not taken to replace a void one. */
const LONGEST_REISSUE = 31 * DAY;

export const seriesOf = (invoice) => `${subscriptionOf(invoice)} ${invoice.currency}`;
export const isThreshold = (invoice) => invoice.billing_reason === "subscription_threshold";

const sharePeriod = (a, b) =>
  a.lines.data.some(({ period }) =>
    b.lines.data.some(
      (other) => period?.start < period?.end && period.start === other.period?.start && period.end === other.period.end,
    ),
  );

/** Stripe links only the revisions of one-off invoices. A renewal is voided and written again by hand. */
function voidReplacedBy(invoice, invoices, voided) {
  const isLinked = (one) => idOf(invoice.from_invoice?.invoice) === one.id || idOf(one.latest_revision) === invoice.id;
  const isReissue = (one) =>
    invoice.billing_reason === "manual" &&
    one.currency === invoice.currency &&
    one.created <= invoice.created &&
    invoice.created - one.created < LONGEST_REISSUE &&
    [null, subscriptionOf(one)].includes(subscriptionOf(invoice)) &&
    (one.total === invoice.total || sharePeriod(invoice, one)) &&
    !invoices.some((other) => other !== invoice && isBilled(other) && isLinkedTo(other, one));
  return voided.find(isLinked) ?? voided.find(isReissue);
}

const isLinkedTo = (invoice, original) => idOf(invoice.from_invoice?.invoice) === original.id;

/** The invoices, newest first. One that replaces a void invoice has it as `replaces`, and takes its place. */
export function historyOf(invoices) {
  const oldestFirst = invoices.toSorted((a, b) => a.created - b.created);
  let voided = oldestFirst.filter(({ status }) => status === "void").reverse();
  const history = oldestFirst.map((invoice) => {
    const original = isBilled(invoice) && voidReplacedBy(invoice, invoices, voided);
    if (!original) return invoice;
    voided = voided.filter((one) => one !== original);
    const { parent, subscription, billing_reason } = original;
    return { ...invoice, parent, subscription, billing_reason, replaces: original };
  });
  return history.reverse();
}

/** A mid-cycle invoice with no plan on it comes on top of the renewals, and replaces none. */
export const isExtra = (invoice) => isMidCycle(invoice) && linesOf(invoice).licensed.length === 0;

/** The invoices that bill a period. A customer with no subscription has only one-off invoices, so those count. */
export function regularAmong(invoices) {
  const billed = invoices.filter(isBilled);
  const subscribed = billed.filter(subscriptionOf);
  return subscribed.length > 0 ? subscribed.filter((invoice) => !isExtra(invoice)) : billed;
}

const shareItem = (a, b) =>
  linesOf(a).licensed.some((one) => linesOf(b).licensed.some((other) => isSameItem(one, other)));

/** Items that renew on days of their own get invoices of their own, which run side by side. */
function runsAlongside(earlier, current) {
  const { licensed } = linesOf(earlier);
  const isRunning = licensed.length > 0 && licensed.every(({ end }) => end > current.created + 3 * DAY);
  const isCredited = linesOf(current).proration.some(({ amount }) => amount < 0);
  const isOtherInterval = licensed.every((one) => linesOf(current).licensed.every((now) => differInInterval(one, now)));
  return isRunning && isOtherInterval && !isCredited && !shareItem(earlier, current);
}

const billsItems = (invoice) => invoice.billing_reason === PENDING_ITEMS && linesOf(invoice).one_off.length > 0;

/** Whether an invoice is of a kind that comes again, so that one before it could be compared with it. */
export const recurs = (invoice) =>
  isExtra(invoice) ? billsItems(invoice) : invoice.billing_reason !== "subscription_create";

/** The invoices that it is fair to compare `current` with, newest first. */
export function comparableWith(current, invoices, regular) {
  const isEarlier = (other) => seriesOf(other) === seriesOf(current) && other.created < current.created;
  if (isExtra(current))
    return billsItems(current) ? invoices.filter((one) => isEarlier(one) && isBilled(one) && billsItems(one)) : [];
  const earlier = regular.filter(isEarlier);
  return earlier[0] && runsAlongside(earlier[0], current) ? earlier.filter((one) => shareItem(one, current)) : earlier;
}

/** The invoices on which usage of this invoice's period was billed early, when it reached a threshold. */
function thresholdsBefore(invoice, invoices) {
  if (!invoice) return [];
  const earlier = invoices.filter(
    (one) => isBilled(one) && seriesOf(one) === seriesOf(invoice) && one.created < invoice.created,
  );
  const since = earlier.find((one) => !isExtra(one))?.created ?? 0;
  return earlier.filter((one) => isThreshold(one) && one.created > since);
}

/** What the rest of the history says about two invoices. `readSince` is null when nothing older exists. */
export function backgroundOf({ current, previous }, invoices, regular, readSince) {
  const billedBefore = previous ? linesOf(previous).licensed : [];
  const unmatched = linesOf(current).licensed.filter((line) => !billedBefore.some((old) => isSameItem(old, line)));
  const older = regular.filter((one) => seriesOf(one) === seriesOf(current) && one.created < previous?.created);
  const lastBilled = unmatched.map((line) =>
    older.find((one) => linesOf(one).licensed.some((old) => isSameItem(old, line))),
  );
  const mayBeUnread = ({ start, interval }, index) =>
    !lastBilled[index] && interval && readSince > startOfPeriod(start ?? current.created, interval) + DAY;
  return {
    lastBilled: [...new Set(lastBilled.filter(Boolean))],
    isComplete: !previous || !unmatched.some(mayBeUnread),
    thresholds: thresholdsBefore(current, invoices),
    earlierThresholds: thresholdsBefore(previous, invoices),
  };
}

/** A new period that began while the one on the previous invoice was still running, as `{ old, now, hasMoved }`. */
export function restartBetween(previous, current, timeZone) {
  if (!previous) return null;
  const [before, after] = [linesOf(previous), linesOf(current)];
  const isCredited = ({ start }) => after.proration.some((line) => line.amount < 0 && line.start === start);
  for (const now of after.licensed) {
    const old = before.licensed.find((one) => isSameItem(one, now) || before.licensed.length === 1);
    const isEarly = old?.amount > 0 && now.amount > 0 && now.start > old.start && now.start < old.end - HOUR;
    if (!isEarly || issuedAt(current) >= old.end) continue;
    if (!isCredited(now) && (current.billing_reason === "subscription_cycle" || !isSameItem(old, now))) continue;
    const isByDay = ["month", "year"].includes(now.interval?.unit) && !differInInterval(old, now);
    return { old, now, hasMoved: isByDay && !isSameBillingDay(old.end, now.end, now.interval, timeZone) };
  }
  return null;
}
