// Chooses the invoices to compare: the one that was asked about, and the comparable one before it.
import { formatDate, isoDate } from "knack";
import { fitsAmount, isAccountedFor, partWith } from "./amounts.js";
import { describeChoice } from "./context.js";
import { backgroundOf, comparableWith, historyOf, isExtra, recurs, regularAmong, seriesOf } from "./history.js";
import { billingMonthOf, isBilled, nameOf } from "./invoices.js";
import { linesOf } from "./lines.js";
import { DAY } from "./periods.js";

/** The shortest month, so that "the latest invoices" never holds two renewals of a monthly subscription. */
const LATEST_SECONDS = 28 * DAY;

/** With no month to go by, an older invoice that has the asker's amount more likely has it by chance. */
const RECENT_SECONDS = 93 * DAY;

/** The most that one step may read. An invoice past these is reported as incomplete. */
const MOST_READ_WHOLE = 100;

const newestOfEachSeries = (invoices) => [...Map.groupBy(invoices, seriesOf).values()].map(([newest]) => newest);
const prefixOf = (number) => number?.toUpperCase().replace(/-?\d+$/, "");

/** `isBase` tells the invoices of the month that the request compares with, when it names one. */
function pairUp(current, { invoices, regular, isBase, readSince }, named) {
  const earlier = named ? [named] : comparableWith(current, invoices, regular);
  const base = named ?? (isBase && earlier.find(isBase));
  const previous = base || earlier[0] || null;
  const background = backgroundOf({ current, previous }, invoices, regular, readSince);
  return {
    current,
    previous,
    background,
    isOpenEnded: !previous && recurs(current),
    lacksBase: Boolean(isBase) && !base,
  };
}

const pairsOf = (currents, account) => newestOfEachSeries(currents).map((invoice) => pairUp(invoice, account));

function pairsForNamed(named, account) {
  const [newest, other] = named;
  if (named.length === 2 && seriesOf(newest) === seriesOf(other)) return [pairUp(newest, account, other)];
  return pairsOf(named, account);
}

/** People name the day on which an invoice was issued, or the one on which their card was charged. */
function issuedOn(day, billed, timeZone) {
  const isThatDay = (seconds) => seconds && [isoDate(seconds), isoDate(seconds, timeZone)].includes(day);
  const issued = billed.filter(({ created }) => isThatDay(created));
  return issued.length > 0 ? issued : billed.filter((invoice) => isThatDay(invoice.status_transitions?.paid_at));
}

/** Nobody asks why a renewal is as it always was, if an extra invoice came after it. */
function orLaterExtra(pair, inPeriod, account) {
  const { current, previous } = pair;
  if (previous?.amount_due !== current.amount_due || account.isBase) return pair;
  const isLater = (one) => seriesOf(one) === seriesOf(current) && one.created > current.created;
  const extra = inPeriod.find((one) => isLater(one) && isExtra(one) && one.total !== 0);
  return extra ? { ...pairUp(extra, account), unchanged: current } : pair;
}

function pairsForPeriod(account, { month, amount }, monthOf, timeZone) {
  const { invoices, regular, isBase } = account;
  const billed = invoices.filter(isBilled);
  const within = (seconds) => (invoice) =>
    month ? monthOf(invoice) === month : billed[0].created - invoice.created < seconds;

  // Subscriptions renew on different days, so with no month the amount may point at any one's latest invoice.
  const candidates = pairsOf(month ? regular.filter(within()) : regular, account);
  const fitting = candidates.filter((pair) => fitsAmount(pair, amount));
  if (candidates.length > 1 && fitting.length === 1) return [{ ...fitting[0], chosenBy: "subscription" }];

  const inPeriod = billed.filter(within(LATEST_SECONDS));
  const renewals = regular.filter(within(LATEST_SECONDS));
  const usual = pairsOf(renewals.length > 0 ? renewals : inPeriod, account);
  const latest = usual.map((pair) => orLaterExtra(pair, inPeriod, account));
  if (!amount || isBase) return latest;
  const accounted = [usual, latest].find((pairs) => isAccountedFor(pairs, amount, timeZone));
  if (accounted) return accounted;
  const others = billed.filter(within(RECENT_SECONDS)).map((invoice) => pairUp(invoice, account));
  const other =
    others.find((pair) => fitsAmount(pair, amount)) ?? others.find((pair) => partWith(pair, amount, timeZone));
  return other ? [{ ...other, chosenBy: "amount" }] : latest;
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

export default function choose({ who, pages, linked, asked, timeZone }) {
  if (!who.stripe) return { stop: who.noStripe };
  const listed = pages.flatMap((page) => page?.invoices ?? []);
  if (listed.length === 0) return { stop: `The Stripe customer ${who.stripe.id} has no invoices.` };
  // A replay may lack the older page, and then the first is all that is known.
  const { hasMore } = pages.findLast(Boolean);
  const byId = new Map([...listed, ...linked].map((invoice) => [invoice.id, invoice]));
  const invoices = historyOf([...byId.values()]);
  const regular = regularAmong(invoices);
  const monthOf = (invoice) => billingMonthOf(invoice, timeZone);
  const isBase = asked.against && ((invoice) => monthOf(invoice) === asked.against);
  const oldest = listed.at(-1);
  const account = { invoices, regular, isBase, readSince: hasMore ? oldest.created : null };

  const codes = (asked.invoice ?? []).map((code) => code.toUpperCase());
  const isLinked = (invoice) => linked.some(({ id }) => id === invoice.id);
  const isNamed = (invoice) => isLinked(invoice) || codes.includes(invoice.number?.toUpperCase());
  const named = invoices.filter((invoice) => isNamed(invoice) && invoice.customer === listed[0].customer);
  // A request can hold other codes, such as a ticket's. One that is built like this customer's numbers is an invoice.
  const missing =
    named.length > 0 ? null : codes.find((code) => listed.some((one) => prefixOf(one.number) === prefixOf(code)));
  const onDay = asked.day ? issuedOn(asked.day, invoices.filter(isBilled), timeZone) : [];
  const month = asked.month ?? asked.day?.slice(0, 7);
  let pairs = named.length > 0 ? pairsForNamed(named, account) : pairsOf(onDay, account);
  if (pairs.length === 0) pairs = pairsForPeriod(account, { ...asked, month }, monthOf, timeZone);

  const needsOlder = ({ isOpenEnded, lacksBase, background }) => isOpenEnded || lacksBase || !background.isComplete;
  const mayBeOlder = pairs.length === 0 || missing || pairs.some(needsOlder);
  // With many subscriptions, one page may end before all of their latest invoices are on it.
  const isMonthCut = month ? monthOf(oldest) >= month : listed[0].created - oldest.created < LATEST_SECONDS;
  if (hasMore && pages.length === 1 && (mayBeOlder || isMonthCut)) return { olderThan: oldest.id };

  const reach = hasMore ? ` Only the latest ${listed.length} invoices were read.` : "";
  if (missing) return { stop: `This customer has no invoice with the number ${missing}.${reach}` };
  if (pairs.length === 0) return { stop: `${whyNone(invoices, month, monthOf, timeZone)}${reach}` };

  // One total has one currency. Subscriptions in another are only mentioned.
  const shown = pairs.filter(({ current }) => current.currency === pairs[0].current.currency);
  const compared = shown.flatMap(({ current, previous }) => (previous ? [current, previous] : [current]));
  const cutShort = compared.filter((invoice) => invoice.lines.has_more && !isLinked(invoice));
  return {
    pairs: shown,
    cutShort: cutShort.slice(0, MOST_READ_WHOLE).map(({ id }) => id),
    usesBalance: compared.some((invoice) => invoice.starting_balance),
    hasFreeItem: compared.some((invoice) =>
      linesOf(invoice).licensed.some(({ amount, quantity }) => !amount && quantity),
    ),
    ...describeChoice({
      pairs: shown,
      invoices,
      regular,
      hasMore,
      isNamed: named.length > 0,
      isOnDay: onDay.length > 0,
      asked,
      timeZone,
    }),
  };
}
