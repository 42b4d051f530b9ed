// An entry is an amount on one invoice, with the fields that it was read from. A figure is a change between entries.
import { formatMoney } from "knack";

const MOST_FIGURES_OF_A_KEY = 6;

export const sumOf = (entries) => entries.reduce((sum, { amount }) => sum + amount, 0);

/** Rounded, since fractions do not add up exactly. */
export const quantityOf = (lines) => Number(lines.reduce((sum, { quantity }) => sum + quantity, 0).toFixed(9));

export function figure(key, label, before, after) {
  const cites = [...after, ...before].filter(({ amount }) => amount !== 0).flatMap((entry) => entry.cites);
  return { key, label, amount: sumOf(after) - sumOf(before), cites };
}

/** The entries of both invoices that share a key, as `[before, after]`. Either list can be empty. */
export function sideBySide(before, after, keyOf) {
  const [old, now] = [Map.groupBy(before, keyOf), Map.groupBy(after, keyOf)];
  return [...new Set([...now.keys(), ...old.keys()])].map((key) => [old.get(key) ?? [], now.get(key) ?? []]);
}

/** A figure whose label says on which invoice `what` stands. */
export function comparison(key, what, before, after, currency) {
  const [old, now] = [sumOf(before), sumOf(after)];
  if (old === 0) return figure(key, what, before, after);
  if (now === 0) return figure(key, `${what}, on the previous invoice only`, before, after);
  const [from, to] = [old, now].map((amount) => formatMoney(Math.abs(amount), currency));
  return figure(key, old * now > 0 ? `${what}, from ${from} to ${to}` : what, before, after);
}

/** Drops what did not change, and folds the smallest figures of a key into one, so that a long invoice stays readable. */
export function tidy(figures) {
  const changed = figures.filter(({ amount }) => amount !== 0);
  return [...Map.groupBy(changed, ({ key }) => key)].flatMap(([key, group]) => {
    if (group.length <= MOST_FIGURES_OF_A_KEY) return group;
    const largestFirst = group.toSorted((a, b) => Math.abs(b.amount) - Math.abs(a.amount));
    const rest = largestFirst.splice(MOST_FIGURES_OF_A_KEY - 1);
    return [...largestFirst, figure(key, `${rest.length} smaller changes`, [], rest)];
  });
}
