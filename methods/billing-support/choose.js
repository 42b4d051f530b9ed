// Chooses the invoices to compare: the one that was asked about, and the comparable one before it.
import { formatDate } from "knack";
import { describeChoice, fitsAmount } from "./context.js";
import { billingMonthOf, isBilled, isMidCycle, nameOf, subscriptionOf } from "./invoices.js";
import { linesOf } from "./lines.js";

/** The shortest month, so that "the latest invoices" never holds two renewals of a monthly subscription. */
const LATEST_SECONDS = 28 * 86_400;

/** The most that one step may read. An invoice past these is reported as incomplete. */
const MOST_READ_WHOLE = 100;

const seriesOf = (invoice) => `${subscriptionOf(invoice)} ${invoice.currency}`;
const newestOfEachSeries = (invoices) => [...Map.groupBy(invoices, seriesOf).values()].map(([newest]) => newest);
const prefixOf = (number) => number?.toUpperCase().replace(/-?\d+$/, "");

/** Renewals and first invoices. A customer with no subscription has only one-off invoices, so those count. */
function regularAmong(invoices) {
  const billed = invoices.filter(isBilled);
  const subscribed = billed.filter(subscriptionOf);
  return subscribed.length > 0 ? subscribed.filter((invoice) => !isMidCycle(invoice)) : billed;
}

/** `isBase` tells the invoices of the month that the request compares with, when it names one. */
function pairUp(current, regular, isBase) {
  // A mid-cycle invoice with no plan on it comes on top of the renewals, and replaces none.
  const isExtra = isMidCycle(current) && linesOf(current).licensed.length === 0;
  const isEarlier = (other) => seriesOf(other) === seriesOf(current) && other.created < current.created;
  const earlier = isExtra ? [] : regular.filter(isEarlier);
  const base = isBase && earlier.find(isBase);
  const previous = base || earlier[0];
  const isOpenEnded = !previous && !isExtra && current.billing_reason !== "subscription_create";
  return { current, previous: previous ?? null, isOpenEnded, lacksBase: Boolean(isBase) && !base };
}

function pairsForNamed(named, regular, isBase) {
  const [newest, other] = named;
  if (named.length === 2 && seriesOf(newest) === seriesOf(other)) return [{ current: newest, previous: other }];
  return newestOfEachSeries(named).map((invoice) => pairUp(invoice, regular, isBase));
}

function pairsForPeriod(invoices, regular, { month, amount }, monthOf, isBase) {
  const billed = invoices.filter(isBilled);
  const isInPeriod = (invoice) =>
    month ? monthOf(invoice) === month : billed[0].created - invoice.created < LATEST_SECONDS;
  const pairsOf = (currents) => newestOfEachSeries(currents).map((invoice) => pairUp(invoice, regular, isBase));

  // Subscriptions renew on different days, so with no month the amount may point at any one's latest invoice.
  const candidates = pairsOf(month ? regular.filter(isInPeriod) : regular);
  const fitting = candidates.filter((pair) => fitsAmount(pair, amount));
  if (candidates.length > 1 && fitting.length === 1) return [{ ...fitting[0], isByAmount: true }];

  const renewals = regular.filter(isInPeriod);
  return pairsOf(renewals.length > 0 ? renewals : billed.filter(isInPeriod));
}

function whyNone(invoices, month, monthOf, timeZone) {
  const when = month ? ` in ${formatDate(Date.parse(month) / 1000).slice(2)}` : "";
  const unbilled = invoices.find((invoice) => !month || monthOf(invoice) === month);
  const latest = invoices.find(isBilled);
  return [
    `Stripe has no invoice that was billed to this customer${when}.`,
    unbilled && `Invoice ${nameOf(unbilled, timeZone)} is ${unbilled.status === "void" ? "void" : "still a draft"}.`,
    latest && `Their latest is ${nameOf(latest, timeZone)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export default function choose({ pages, linked, asked, timeZone }) {
  const listed = pages.flatMap((page) => page.invoices);
  const { hasMore } = pages.at(-1);
  const byId = new Map([...listed, ...linked].map((invoice) => [invoice.id, invoice]));
  const invoices = [...byId.values()].sort((a, b) => b.created - a.created);
  const regular = regularAmong(invoices);
  const monthOf = (invoice) => billingMonthOf(invoice, timeZone);
  const isBase = asked.against && ((invoice) => monthOf(invoice) === asked.against);

  const codes = (asked.invoice ?? []).map((code) => code.toUpperCase());
  const isNamed = (invoice) => linked.includes(invoice) || codes.includes(invoice.number?.toUpperCase());
  const named = invoices.filter((invoice) => isNamed(invoice) && invoice.customer === listed[0]?.customer);
  // A request can hold other codes, such as a ticket's. One that is built like this customer's numbers is an invoice.
  const missing =
    named.length > 0 ? null : codes.find((code) => listed.some((one) => prefixOf(one.number) === prefixOf(code)));
  const pairs =
    named.length > 0
      ? pairsForNamed(named, regular, isBase)
      : pairsForPeriod(invoices, regular, asked, monthOf, isBase);

  const oldest = listed.at(-1);
  const mayBeOlder =
    pairs.length === 0 || missing || pairs.some(({ isOpenEnded, lacksBase }) => isOpenEnded || lacksBase);
  const isMonthCut = asked.month && oldest && monthOf(oldest) >= asked.month;
  if (hasMore && pages.length === 1 && (mayBeOlder || isMonthCut)) return { olderThan: oldest.id };

  const reach = hasMore ? ` Only the latest ${listed.length} invoices were read.` : "";
  if (missing) return { stop: `This customer has no invoice with the number ${missing}.${reach}` };
  if (pairs.length === 0) return { stop: `${whyNone(invoices, asked.month, monthOf, timeZone)}${reach}` };

  // One total has one currency. Subscriptions in another are only mentioned.
  const shown = pairs.filter(({ current }) => current.currency === pairs[0].current.currency);
  const compared = shown.flatMap(({ current, previous }) => (previous ? [current, previous] : [current]));
  const cutShort = compared.filter((invoice) => invoice.lines.has_more && !linked.includes(invoice));
  return {
    pairs: shown,
    cutShort: cutShort.slice(0, MOST_READ_WHOLE).map(({ id }) => id),
    usesBalance: compared.some((invoice) => invoice.starting_balance),
    ...describeChoice({ pairs: shown, invoices, regular, hasMore, isNamed: named.length > 0, asked, timeZone }),
  };
}
