// An entry is an amount on one invoice, with the fields that it was read from. A figure is a change between entries.
// Its `label` is for teammates. Its story is its `cause`, which is the key of a finding, and the words for the customer:
// `because`, a clause, and `detail`, a sentence. `evidence` lists the other fields that the cause was read from,
// and `parts` are its entries on the later invoice.
import { formatMoney } from "knack";
import { addition, stepsBetween } from "./arithmetic.js";

const MOST_FIGURES_OF_A_KEY = 6;
const MOST_TERMS = 12;

export const sumOf = (entries) => entries.reduce((sum, { amount }) => sum + amount, 0);

/** Rounded, since fractions do not add up exactly. */
export const quantityOf = (lines) => Number(lines.reduce((sum, { quantity }) => sum + quantity, 0).toFixed(9));

export function figure(key, label, before, after, story) {
  const cites = [...after, ...before].filter(({ amount }) => amount !== 0).flatMap((entry) => entry.cites);
  return {
    key,
    label,
    amount: sumOf(after) - sumOf(before),
    cites,
    arithmetic: stepsBetween(before, after),
    parts: after,
    ...story,
  };
}

/** The entries of both invoices that share a key, as `[before, after]`. Either list can be empty. */
export function sideBySide(before, after, keyOf) {
  const [old, now] = [Map.groupBy(before, keyOf), Map.groupBy(after, keyOf)];
  return [...new Set([...now.keys(), ...old.keys()])].map((key) => [old.get(key) ?? [], now.get(key) ?? []]);
}

/** A figure whose label says on which invoice `what` stands. */
export function comparison(key, what, before, after, currency, story) {
  const [old, now] = [sumOf(before), sumOf(after)];
  if (old === 0) return figure(key, what, before, after, story);
  if (now === 0) return figure(key, `${what}, on the previous invoice only`, before, after, story);
  const [from, to] = [old, now].map((amount) => formatMoney(Math.abs(amount), currency));
  return figure(key, old * now > 0 ? `${what}, from ${from} to ${to}` : what, before, after, story);
}

/** The same for the customer, as a clause. */
export function howItChanged(what, before, after, currency) {
  const [old, now] = [sumOf(before), sumOf(after)];
  if (old === 0) return `it includes ${what}`;
  if (now === 0) return `the previous invoice included ${what}`;
  const size = (amount) => formatMoney(old * now > 0 ? Math.abs(amount) : amount, currency);
  return `${what} went from ${size(old)} to ${size(now)}`;
}

function folded(key, figures, currency) {
  const amounts = figures.map(({ amount }) => amount);
  const label = `${figures.length} smaller changes`;
  const inOne = { text: `${label} together: ${formatMoney(sumOf(figures), currency)}` };
  return {
    key,
    label,
    amount: sumOf(figures),
    cites: figures.flatMap(({ cites }) => cites),
    arithmetic: [amounts.length > MOST_TERMS ? inOne : addition(amounts, currency)],
    because: `there are ${label}`,
  };
}

/** Folds the smallest figures of a key into one, so that a long invoice stays readable. */
export function tidy(figures, currency) {
  return [...Map.groupBy(figures, ({ key }) => key)].flatMap(([key, group]) => {
    if (group.length <= MOST_FIGURES_OF_A_KEY) return group;
    const largestFirst = group.toSorted((a, b) => Math.abs(b.amount) - Math.abs(a.amount));
    const rest = largestFirst.splice(MOST_FIGURES_OF_A_KEY - 1);
    return [...largestFirst, folded(key, rest, currency)];
  });
}
