// Explains the change in the amount due between two invoices. Every figure is read from the records, and whatever they
// do not account for is left as unexplained.
import { formatMoney } from "knack";
import { adjustmentFigures } from "./adjustments.js";
import { oneOffFigures, prorationFigures, usageFigures } from "./charges.js";
import { discountFigures } from "./discounts.js";
import { sumOf, tidy } from "./figures.js";
import { dueOn, nameOf, numberOf, sourceOf } from "./invoices.js";
import { linesOf } from "./lines.js";
import { factsAbout, questionsAbout } from "./remarks.js";
import { subscriptionFigures } from "./subscription.js";

const KEYS = ["seats", "plan", "usage", "proration", "one_off", "discounts", "tax", "shipping", "credits"];
const NO_INVOICE = { lines: { data: [] }, total: 0, amount_due: 0 };

function summarise(previous, current, timeZone) {
  const now = `${nameOf(current, timeZone)} is ${dueOn(current)}`;
  if (!previous) return `Invoice ${now}.`;
  const change = current.amount_due - previous.amount_due;
  const size = `${formatMoney(Math.abs(change), current.currency)} ${change > 0 ? "more" : "less"} than`;
  return `Invoice ${now}, ${change === 0 ? "the same as" : size} ${nameOf(previous, timeZone)} (${dueOn(previous)}).`;
}

function totalsFact(previous, current) {
  if (!previous || current.total - previous.total === current.amount_due - previous.amount_due) return [];
  const [from, to] = [previous, current].map(({ total, currency }) => formatMoney(total, currency));
  return [`Before the account balance and credit notes, the invoice total went from ${from} to ${to}.`];
}

function inferenceQuestion(usageLines) {
  const inferred = usageLines.find(({ isKindInferred }) => isKindInferred);
  if (!inferred) return [];
  return [`Is "${inferred.name}" metered? Its price was not read, and it counts as usage as it is billed in arrears.`];
}

/** With no `previous`, it explains the whole of `current`. */
export default function reconcile({ previous, current, timeZone = "UTC" }) {
  const { currency } = current;
  if (previous && previous.currency !== currency) {
    const [from, to] = [previous.currency.toUpperCase(), currency.toUpperCase()];
    return { stop: `The invoices are in two currencies, ${from} and ${to}, so their amounts cannot be compared.` };
  }
  const baseline = previous ?? NO_INVOICE;
  const invoices = previous ? [current, previous] : [current];
  const [before, after] = [linesOf(baseline), linesOf(current)];
  const changes = [
    ...subscriptionFigures(before.licensed, after.licensed, currency),
    ...usageFigures(before.usage, after.usage),
    ...prorationFigures(before.proration, after.proration, { currency, timeZone }),
    ...oneOffFigures(before.one_off, after.one_off, currency),
    ...discountFigures(baseline, current, { currency, timeZone }),
    ...adjustmentFigures(baseline, current, currency),
  ];
  const figures = tidy(changes)
    .map(({ key, label, amount, cites }) => ({ key, label, amount, currency, cites }))
    .sort((a, b) => KEYS.indexOf(a.key) - KEYS.indexOf(b.key));
  const amount = current.amount_due - baseline.amount_due;
  return {
    summary: summarise(previous, current, timeZone),
    total: {
      label: previous ? `from ${dueOn(previous)} to ${dueOn(current)}` : `due on ${numberOf(current)}`,
      amount,
      currency,
      cites: invoices.map(({ id }) => `${id}.amount_due`),
    },
    figures,
    unexplained: amount - sumOf(figures),
    facts: [
      ...invoices.map((invoice) => `The amount due on invoice ${nameOf(invoice, timeZone)} was ${dueOn(invoice)}.`),
      ...totalsFact(previous, current),
      ...new Set(changes.flatMap(({ fact }) => fact ?? [])),
      ...invoices.flatMap(factsAbout),
    ],
    openQuestions: [
      ...invoices.flatMap(questionsAbout),
      ...new Set(changes.flatMap(({ question }) => question ?? [])),
      ...inferenceQuestion([...after.usage, ...before.usage]),
    ],
    sources: invoices.map((invoice) => sourceOf(invoice, timeZone)),
  };
}
