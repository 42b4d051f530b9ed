// Says why these invoices were chosen, what else was billed around them, and whether the asker's amount is right.
import { formatDate, formatMoney } from "knack";
import { changeIn, fitsAmount, isAccountedFor, isAmount, partWith, quoted } from "./amounts.js";
import { isExtra, isThreshold, seriesOf } from "./history.js";
import { billingMonthOf, dueOn, isBilled, nameOf, numberOf, subscriptionOf } from "./invoices.js";

const MOST_NEIGHBOURS = 5;

function kindOf(invoice) {
  if (invoice.status === "void") return "a void invoice, on which nothing is owed";
  if (invoice.status === "draft") return "a draft, not billed yet";
  if (!subscriptionOf(invoice)) return "a one-off invoice";
  if (isExtra(invoice))
    return `an extra mid-cycle invoice${isThreshold(invoice) ? " for usage that reached the billing threshold" : ""}`;
  if (invoice.billing_reason === "subscription_update") return "the invoice for a change to a subscription";
  const isFirst = invoice.billing_reason === "subscription_create";
  return isFirst ? "the first invoice of a new subscription" : "a subscription's renewal";
}

/** What else the customer got since the earlier invoice, up to the next renewal. It may be what they are asking about. */
function neighboursOf({ pairs, invoices, regular }) {
  const compared = pairs
    .flatMap(({ current, previous }) => [current, previous, current.replaces])
    .map((one) => one?.id);
  const [{ current, previous }] = pairs;
  const since = (previous ?? invoices.find(({ created }) => created < current.created) ?? current).created;
  const next = regular.findLast(
    (one) => one.created > current.created && subscriptionOf(one) === subscriptionOf(current),
  );
  const isNear = ({ created }) =>
    (previous ? created > since : created >= since) && created < (next?.created ?? Infinity);
  return invoices.filter((invoice) => !compared.includes(invoice.id) && isNear(invoice));
}

function amountRemarks({ pairs, asked: { amount: asked }, timeZone }, neighbours) {
  if (!asked || pairs.some((pair) => fitsAmount(pair, asked))) return {};
  const { currency } = pairs[0].current;
  const change = pairs.reduce((sum, pair) => sum + changeIn("amount_due", pair), 0);
  const amount = quoted(asked, currency);
  const holder = !isAmount(asked, change, currency) && pairs.find((pair) => partWith(pair, asked, timeZone));
  if (holder) {
    const what = partWith(holder, asked, timeZone);
    const focus = { amount, what, issued: holder.current.created };
    return { lead: `The ${amount} on ${numberOf(holder.current)} ${what}.`, focus };
  }
  if (isAccountedFor(pairs, asked, timeZone)) return {};

  const lead = `The request says ${amount}, but the records show a change of ${formatMoney(change, currency, { signed: true })}.`;
  for (const other of neighbours.filter(isBilled)) {
    const readings = [["is the amount of", other.amount_due]];
    if (other.currency === currency) {
      readings.push(["is this change together with", change + other.amount_due]);
      if (!pairs[0].previous) readings.push(["is the difference from", change - other.amount_due]);
    }
    const [how] = readings.find(([, amount]) => isAmount(asked, amount, other.currency)) ?? [];
    if (how) return { lead: `${lead} The ${amount} ${how} ${nameOf(other, timeZone)}, ${kindOf(other)}.` };
  }
  return { lead, question: `Where does the ${amount} in the request come from? It is not this change.` };
}

function standsAlone({ current, isOpenEnded }, { hasMore, invoices }) {
  const name = `Invoice ${numberOf(current)}`;
  if (isOpenEnded && hasMore) return `${name} is explained on its own, as no comparable one is among those read.`;
  if (isExtra(current)) return `${name} is ${kindOf(current)}, on top of the renewals, so it is explained on its own.`;
  if (invoices.at(-1) === current && !hasMore) return `${name} is their first invoice, so it is explained on its own.`;
  return `${name} is ${kindOf(current)} and has no comparable one before it, so it is explained on its own.`;
}

const CHOSEN_BY = {
  subscription: "They have several subscriptions, and this is the one that fits the amount in the request.",
  amount: "This is the invoice that fits the amount in the request.",
};

/** The asker may have meant what was billed since, unless they said which invoice they mean. */
function billedSince({ pairs, invoices, isNamed, isOnDay, asked, timeZone }) {
  if (isNamed || isOnDay || asked.month) return [];
  return pairs.flatMap(({ current }) => {
    const later = invoices.find((one) => isBilled(one) && seriesOf(one) === seriesOf(current));
    if (!(later?.created > current.created)) return [];
    return `A later one, ${nameOf(later, timeZone)} for ${dueOn(later)}, is ${kindOf(later)}.`;
  });
}

export function describeChoice(choice) {
  const { pairs, isNamed, isOnDay, asked, timeZone } = choice;
  const [{ current, chosenBy }] = pairs;
  const neighbours = neighboursOf(choice);
  const amount = amountRemarks(choice, neighbours);
  const isOtherMonth = isNamed && asked.month && billingMonthOf(current, timeZone) !== asked.month;
  const hasHostedLink = !isNamed && asked.customer.some((text) => text.includes("//invoice.stripe.com/"));
  const unlisted = neighbours.length - MOST_NEIGHBOURS;
  return {
    focus: amount.focus,
    leads: [
      CHOSEN_BY[chosenBy],
      ...pairs.filter(({ previous }) => !previous).map((pair) => standsAlone(pair, choice)),
      ...pairs.map(
        ({ unchanged }) => unchanged && `The renewal before it, ${nameOf(unchanged, timeZone)}, did not change.`,
      ),
      amount.lead,
      ...billedSince(choice),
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
      !isNamed &&
        !isOnDay &&
        asked.day &&
        `Is this the right invoice? None was issued or paid on ${formatDate(Date.parse(asked.day) / 1000)}.`,
      hasHostedLink && "Is this the right invoice? The link to its payment page does not say which one it is.",
      pairs.some(({ lacksBase }) => lacksBase) &&
        `Is this the right comparison? The request compares with ${asked.against}, but no earlier comparable invoice was found in that month.`,
      isOtherMonth && `Is this the right invoice? The request names it, but it was not issued in ${asked.month}.`,
    ].filter(Boolean),
  };
}
