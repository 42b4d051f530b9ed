// A subscription's items on two invoices, and which of them are the same item.
import { timesRate } from "./arithmetic.js";
import { quantityOf, sumOf } from "./figures.js";

/** A tiered price is billed as several lines, which together are one item. */
export function itemsOf(lines) {
  const groups = Map.groupBy(lines, (line) => `${line.itemId} ${line.priceId ?? line.name}`);
  return [...groups.values()].map((group) => {
    const [amount, quantity, { unit, isTiered, on }] = [sumOf(group), quantityOf(group), group[0]];
    // Under volume tiers one line holds every unit, and a flat fee stands beside it with no quantity.
    const counted = group.filter((line) => line.quantity > 0 && line.amount > 0);
    const rate = isTiered && counted.length === 1 ? counted[0].amount / counted[0].quantity : null;
    const tierRate = Number.isInteger(rate) ? rate : null;
    return {
      ...group[0],
      amount,
      quantity,
      cites: group.flatMap((line) => line.cites),
      quantityCites: group.flatMap((line) => line.quantityCites),
      unit: group.length === 1 ? unit : null,
      tierRate,
      how: quantity === 1 ? null : timesRate(quantity, unit ?? tierRate, amount, on.currency),
      isPerUnit: unit !== null && Math.round(unit * quantity) === amount,
      isFree: amount === 0 && quantity > 0 && unit > 0,
    };
  });
}

const SAME_ITEM = [(item) => item.priceId, (item) => item.itemId, (item) => item.productId];

/** Each item with what it was on the previous invoice, as `[before, after]`, by the surest sign that they share. */
export function matchItems(before, after) {
  if (before.length === 1 && after.length === 1) return [[before[0], after[0]]];
  const [old, now] = [new Set(before), new Set(after)];
  const pairs = [];
  for (const keyOf of SAME_ITEM) {
    const waiting = Map.groupBy([...old].filter(keyOf).reverse(), keyOf);
    for (const item of now) {
      const earlier = waiting.get(keyOf(item))?.pop();
      if (!earlier) continue;
      pairs.push([earlier, item]);
      old.delete(earlier);
      now.delete(item);
    }
  }
  return [...pairs, ...[...now].map((item) => [null, item]), ...[...old].map((item) => [item, null])];
}
