// The steps behind a figure, as a teammate would work them out: "2 seats × $120.00 = $240.00".
import { currencyDecimals, formatMoney } from "knack";

const MOST_STEPS_OF_AN_INVOICE = 4;

/** "410,000" */
export const formatCount = (count) =>
  String(count).replace(/^\d+/, (whole) => whole.replaceAll(/\B(?=(\d{3})+$)/g, ","));

/** A price may be a fraction of a cent: "$0.002". */
export function formatRate(unit, currency) {
  const [whole, fraction] = unit.toFixed(9).split(".");
  const digits = fraction.replace(/0+$/, "");
  return `${formatMoney(Number(whole), currency)}${digits && currencyDecimals(currency) === 0 ? "." : ""}${digits}`;
}

/** "5 × $20.00", where that is what the amount comes to. Tiers and packages have no such sum. */
export function timesRate(quantity, unit, amount, currency) {
  const isExact = unit !== null && unit > 0 && quantity > 0 && Math.round(unit * quantity) === amount;
  return isExact ? `${formatCount(quantity)} × ${formatRate(unit, currency)}` : null;
}

/** "$37.74 − $12.58 = $25.16" */
export function addition(amounts, currency) {
  const [first = 0, ...rest] = amounts;
  const others = rest.map((amount) => ` ${amount < 0 ? "−" : "+"} ${formatMoney(Math.abs(amount), currency)}`);
  const sum = amounts.reduce((all, amount) => all + amount, 0);
  return { text: `${formatMoney(first, currency)}${others.join("")} = ${formatMoney(sum, currency)}` };
}

/** "Team on AB12-0004: 5 × $20.00 = $100.00", with the link to that invoice. */
export function stepFor({ name, how, amount, on }) {
  return { text: `${name} on ${on.number}: ${how ? `${how} = ` : ""}${formatMoney(amount, on.currency)}`, url: on.url };
}

function shortened(entries) {
  const counted = entries.filter(({ amount }) => amount !== 0);
  if (counted.length <= MOST_STEPS_OF_AN_INVOICE) return counted;
  const amount = counted.reduce((sum, entry) => sum + entry.amount, 0);
  return [{ name: `${counted.length} lines`, amount, on: counted[0].on }];
}

/** Each entry on its invoice, and then the later ones less the earlier ones. */
export function stepsBetween(before, after) {
  const [old, now] = [shortened(before), shortened(after)];
  const steps = [...now, ...old].map(stepFor);
  if (old.length === 0 && now.length <= 1) return steps;
  const terms = [...(now.length > 0 ? now.map(({ amount }) => amount) : [0]), ...old.map(({ amount }) => -amount)];
  const { text } = addition(terms, (now[0] ?? old[0]).on.currency);
  return [...steps, { text: now.length > 0 ? text : `None of it is on the later invoice: ${text}` }];
}
