// Seats and plans. A change of quantity at the old price is seats, and the rest is plan.
import { formatMoney } from "knack";
import { figure, quantityOf, sumOf } from "./figures.js";

/** A tiered price is billed as several lines, which together are one item. */
function itemsOf(lines) {
  const groups = Map.groupBy(lines, (line) => `${line.itemId} ${line.priceId ?? line.name}`);
  return [...groups.values()].map((group) => {
    const [amount, quantity, { unit }] = [sumOf(group), quantityOf(group), group[0]];
    return {
      ...group[0],
      amount,
      quantity,
      cites: group.flatMap((line) => line.cites),
      quantityCites: group.flatMap((line) => line.quantityCites),
      unit: group.length === 1 ? unit : null,
      isPerUnit: unit !== null && Math.round(unit * quantity) === amount,
      isFree: amount === 0 && quantity > 0 && unit > 0,
    };
  });
}

const SAME_ITEM = [(item) => item.priceId, (item) => item.itemId, (item) => item.productId];

/** Each item with what it was on the previous invoice, as `[before, after]`, by the surest sign that they share. */
function matchItems(before, after) {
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

const priceOf = (item, currency) =>
  item.isPerUnit && Number.isInteger(item.unit) ? ` at ${formatMoney(item.unit, currency)}` : "";

const withQuantity = ({ quantity, name }) => (quantity > 1 && !name.includes("×") ? `${quantity} × ${name}` : name);

function seatsLabel(before, after, currency) {
  const count = Math.abs(quantityOf([after, { quantity: -before.quantity }]));
  const units = before.unitLabel ? `× ${before.unitLabel}` : count === 1 ? "seat" : "seats";
  const direction = after.quantity > before.quantity ? "added" : "removed";
  return `${count} ${units} ${direction} (${before.name}${priceOf(before, currency)}, from ${before.quantity} to ${after.quantity})`;
}

function planLabel(before, after, currency) {
  if (before.isFree) return `${after.name} is now charged, and was free on the previous invoice`;
  if (after.isFree) return `${after.name} is free on this invoice`;
  const describe = (item) =>
    `${item.name}${priceOf(item, currency)}${before.interval !== after.interval && item.interval ? ` a ${item.interval}` : ""}`;
  if (describe(before) === describe(after)) return `the charge for ${after.name} changed`;
  return `changed from ${describe(before)} to ${describe(after)}`;
}

function compareItem(before, after, currency) {
  if (!before) return [figure("plan", `${withQuantity(after)} added`, [], [after])];
  if (!after) return [figure("plan", `${withQuantity(before)} is not on this invoice`, [before], [])];
  const plan = figure("plan", planLabel(before, after, currency), [before], [after]);
  if (before.quantity === after.quantity) return [plan];

  const seats = { ...plan, key: "seats", label: seatsLabel(before, after, currency) };
  // At one price the whole change is seats, whatever its tiers or packages make of the quantity.
  const isSamePrice = after.priceId !== null && before.priceId === after.priceId && before.unit === after.unit;
  if (isSamePrice && !before.isFree && !after.isFree) return [seats];

  const oldRate = before.isPerUnit ? before.unit : before.quantity === 0 ? 0 : before.amount / before.quantity;
  const amount = Math.round((after.quantity - before.quantity) * oldRate);
  return [
    { ...seats, amount, cites: [...after.quantityCites, ...before.quantityCites, ...before.cites] },
    { ...plan, amount: plan.amount - amount },
  ];
}

export function subscriptionFigures(before, after, currency) {
  return matchItems(itemsOf(before), itemsOf(after)).flatMap(([old, now]) => compareItem(old, now, currency));
}
