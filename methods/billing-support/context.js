// Says why these invoices were chosen, what else was billed around them, and whether the asker's amount is right.
import { formatMoney, toMinorUnits } from "knack";
import { billingMonthOf, dueOn, isBilled, isMidCycle, nameOf, numberOf, subscriptionOf } from "./invoices.js";

const MOST_NEIGHBOURS = 5;
const SHARED_SIGNS = { usd: ["cad", "aud", "nzd", "sgd", "hkd", "mxn", "twd", "ars", "clp", "cop"], jpy: ["cny"] };

const changeIn = (field, { previous, current }) => current[field] - (previous?.[field] ?? 0);

/** A "$" is read as USD and a "¥" as JPY, but people write the same signs for their own currency. */
function currencyMeant(asked, currency) {
  const written = asked.currency?.toLowerCase() ?? currency;
  return SHARED_SIGNS[written]?.includes(currency) ? currency : written;
}

function isAmount(asked, amount, currency) {
  return (
    currencyMeant(asked, currency) === currency && Math.abs(toMinorUnits(asked.value, currency)) === Math.abs(amount)
  );
}

/** People quote the change in the amount due, the change in the total, or the new amount itself. */
export function fitsAmount(pair, asked) {
  const amounts = [changeIn("amount_due", pair), changeIn("total", pair), pair.current.amount_due];
  return Boolean(asked) && amounts.some((amount) => isAmount(asked, amount, pair.current.currency));
}

function kindOf(invoice) {
  if (invoice.status === "void") return "a void invoice, on which nothing is owed";
  if (invoice.status === "draft") return "a draft, not billed yet";
  if (!subscriptionOf(invoice)) return "a one-off invoice";
  if (isMidCycle(invoice)) return "an extra mid-cycle invoice";
  const isFirst = invoice.billing_reason === "subscription_create";
  return isFirst ? "the first invoice of a new subscription" : "a subscription's renewal";
}

/** What else the customer got since the earlier invoice, up to the next renewal. It may be what they are asking about. */
function neighboursOf({ pairs, invoices, regular }) {
  const compared = pairs.flatMap(({ current, previous }) => [current, previous]);
  const [{ current, previous }] = pairs;
  const since = (previous ?? invoices.find(({ created }) => created < current.created) ?? current).created;
  const next = regular.findLast(
    (one) => one.created > current.created && subscriptionOf(one) === subscriptionOf(current),
  );
  const isNear = ({ created }) =>
    (previous ? created > since : created >= since) && created < (next?.created ?? Infinity);
  return invoices.filter((invoice) => !compared.includes(invoice) && isNear(invoice));
}

function amountRemarks({ pairs, asked: { amount: asked }, timeZone }, neighbours) {
  if (!asked || pairs.some((pair) => fitsAmount(pair, asked))) return {};
  const { currency } = pairs[0].current;
  const change = pairs.reduce((sum, pair) => sum + changeIn("amount_due", pair), 0);
  if (isAmount(asked, change, currency)) return {};

  const unit = currencyMeant(asked, currency);
  const quoted = formatMoney(Math.abs(toMinorUnits(asked.value, unit)), unit);
  const lead = `The request says ${quoted}, but the records show a change of ${formatMoney(change, currency, { signed: true })}.`;
  for (const other of neighbours.filter(isBilled)) {
    const readings = [["is the amount of", other.amount_due]];
    if (other.currency === currency) {
      readings.push(["is this change together with", change + other.amount_due]);
      if (!pairs[0].previous) readings.push(["is the difference from", change - other.amount_due]);
    }
    const [how] = readings.find(([, amount]) => isAmount(asked, amount, other.currency)) ?? [];
    if (how) return { lead: `${lead} The ${quoted} ${how} ${nameOf(other, timeZone)}, ${kindOf(other)}.` };
  }
  return { lead, question: `Where does the ${quoted} in the request come from? It is not this change.` };
}

function standsAlone({ current, isOpenEnded }, { hasMore, invoices }) {
  const name = `Invoice ${numberOf(current)}`;
  if (isOpenEnded && hasMore) return `${name} is explained on its own, as no comparable one is among those read.`;
  if (invoices.at(-1) === current && !hasMore) return `${name} is their first invoice, so it is explained on its own.`;
  return `${name} is ${kindOf(current)} and has no comparable one before it, so it is explained on its own.`;
}

export function describeChoice(choice) {
  const { pairs, isNamed, asked, timeZone } = choice;
  const [{ current, isByAmount }] = pairs;
  const neighbours = neighboursOf(choice);
  const amount = amountRemarks(choice, neighbours);
  const isOtherMonth = asked.month && billingMonthOf(current, timeZone) !== asked.month;
  const hasHostedLink = !isNamed && asked.customer.some((text) => text.includes("//invoice.stripe.com/"));
  const unlisted = neighbours.length - MOST_NEIGHBOURS;
  return {
    leads: [
      isByAmount && "They have several subscriptions, and this is the one that fits the amount in the request.",
      ...pairs.filter(({ previous }) => !previous).map((pair) => standsAlone(pair, choice)),
      amount.lead,
    ].filter(Boolean),
    facts: [
      ...neighbours
        .slice(0, MOST_NEIGHBOURS)
        .map((one) => `Not in these figures: ${nameOf(one, timeZone)} for ${dueOn(one)}, ${kindOf(one)}.`),
      unlisted > 0 && `Not in these figures: ${unlisted} more from the same period.`,
    ].filter(Boolean),
    openQuestions: [
      amount.question,
      !isNamed &&
        asked.invoice?.length > 0 &&
        `Is this the right invoice? None of theirs has the number ${asked.invoice[0]}.`,
      hasHostedLink && "Is this the right invoice? The link to its payment page does not say which one it is.",
      pairs.some(({ lacksBase }) => lacksBase) &&
        `Is this the right comparison? The request compares with ${asked.against}, but no earlier comparable invoice was found in that month.`,
      isOtherMonth && `Is this the right invoice? The request names it, but it was not issued in ${asked.month}.`,
    ].filter(Boolean),
  };
}
