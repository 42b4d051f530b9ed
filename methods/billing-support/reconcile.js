// Explains the change in the amount due between two invoices. Every figure is read from the records, and whatever they
// do not account for is left as unexplained.
import { formatMoney } from "knack";
import { adjustmentFigures } from "./adjustments.js";
import { addition } from "./arithmetic.js";
import { oneOffFigures, usageFigures, withEarlyUsage } from "./charges.js";
import { discountFigures } from "./discounts.js";
import { sumOf, tidy } from "./figures.js";
import { isThreshold } from "./history.js";
import { dueOn, issuedAt, makeUpOf, nameOf, numberOf, placeOf, sourceOf } from "./invoices.js";
import { linesOf } from "./lines.js";
import { prorationFigures } from "./prorations.js";
import { factsAbout, questionsAbout } from "./remarks.js";
import { subscriptionFigures } from "./subscription.js";
import { taxFigures } from "./tax.js";

const KEYS = ["seats", "plan", "usage", "proration", "one_off", "discounts", "tax", "shipping", "credits"];
const NO_INVOICE = { lines: { data: [] }, total: 0, amount_due: 0 };
/** Two saved invoices come with no history. */
const NO_BACKGROUND = { lastBilled: [], isComplete: false, thresholds: [], earlierThresholds: [] };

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

function totalArithmetic(invoices) {
  const steps = invoices.map((invoice) => ({
    text: `Amount due on ${numberOf(invoice)}: ${dueOn(invoice)}`,
    url: placeOf(invoice).url,
  }));
  const [current, previous] = invoices;
  return previous ? [...steps, addition([current.amount_due, -previous.amount_due], current.currency)] : steps;
}

/** The report, with every change and its story. `shown` are the changes that became its figures. */
export function explain({ previous, current, background = NO_BACKGROUND, trialEnd, timeZone = "UTC" }) {
  const { currency } = current;
  const baseline = previous ?? NO_INVOICE;
  const invoices = previous ? [current, previous] : [current];
  const before = withEarlyUsage(linesOf(baseline), background.earlierThresholds);
  const after = withEarlyUsage(linesOf(current), background.thresholds);
  const context = {
    ...background,
    currency,
    timeZone,
    trialEnd,
    issued: issuedAt(current),
    isAlone: !previous,
    isFirst: !previous && current.billing_reason === "subscription_create",
    wasFirst: baseline.billing_reason === "subscription_create",
    isThreshold: isThreshold(current),
    lacksLines: invoices.some(({ lines }) => lines.has_more),
  };
  const changes = [
    ...subscriptionFigures(before, after, context),
    ...usageFigures(before, after, context),
    ...prorationFigures(before.proration, after.proration, context),
    ...oneOffFigures(before.one_off, after.one_off, currency),
    ...discountFigures(makeUpOf(baseline), makeUpOf(current), context),
    ...taxFigures(makeUpOf(baseline), makeUpOf(current), context),
    ...adjustmentFigures(baseline, current, currency),
  ].filter(({ amount }) => amount !== 0);
  const shown = tidy(changes, currency).sort((a, b) => KEYS.indexOf(a.key) - KEYS.indexOf(b.key));
  const figures = shown.map(({ key, label, amount, cites, arithmetic }) => ({
    key,
    label,
    amount,
    currency,
    cites,
    arithmetic,
  }));
  const others = new Set([current.replaces, ...changes.flatMap((change) => change.invoices)].filter(Boolean));
  const amount = current.amount_due - baseline.amount_due;
  const report = {
    summary: summarise(previous, current, timeZone),
    total: {
      label: previous ? `from ${dueOn(previous)} to ${dueOn(current)}` : `due on ${numberOf(current)}`,
      amount,
      currency,
      cites: invoices.map(({ id }) => `${id}.amount_due`),
      arithmetic: totalArithmetic(invoices),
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
    sources: [...invoices, ...others].map((invoice) => sourceOf(invoice, timeZone)),
  };
  return { report, changes, shown };
}

/** With no `previous`, it explains the whole of `current`. */
export default function reconcile({ previous, current, timeZone }) {
  if (previous && previous.currency !== current.currency) {
    const [from, to] = [previous.currency.toUpperCase(), current.currency.toUpperCase()];
    return { stop: `The invoices are in two currencies, ${from} and ${to}, so their amounts cannot be compared.` };
  }
  return explain({ previous, current, timeZone }).report;
}
