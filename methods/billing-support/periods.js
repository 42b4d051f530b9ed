// Billing intervals and periods, and their words.
import { formatDate, isoDate } from "knack";

export const HOUR = 3600;
export const DAY = 24 * HOUR;

const MONTHS_IN = { day: 12 / 365, week: 84 / 365, month: 1, year: 12 };
const ADVERBS = { day: "daily", week: "weekly", month: "monthly", year: "yearly" };
const USUAL_LENGTHS = [
  [7, 7, { unit: "week", count: 1 }],
  [28, 31, { unit: "month", count: 1 }],
  [89, 92, { unit: "month", count: 3 }],
  [181, 184, { unit: "month", count: 6 }],
  [365, 366, { unit: "year", count: 1 }],
];

/** `{ unit, count }`, from the price. Where that was not read, a whole period's length gives it. */
export function intervalOf(price, period) {
  const { interval: unit, interval_count: count } = price.recurring ?? price;
  if (unit in MONTHS_IN) return { unit, count: count ?? 1 };
  const days = Math.round((period?.end - period?.start) / DAY);
  return USUAL_LENGTHS.find(([least, most]) => days >= least && days <= most)?.[2] ?? null;
}

export const monthsIn = ({ unit, count }) => MONTHS_IN[unit] * count;

export const differInInterval = (a, b) =>
  Boolean(a.interval && b.interval) && monthsIn(a.interval) !== monthsIn(b.interval);

/** "monthly", "every 3 months" */
export const howOften = ({ unit, count }) => (count === 1 ? ADVERBS[unit] : `every ${count} ${unit}s`);

/** "a month", "every 3 months" */
export const perInterval = (interval) => (interval.count === 1 ? `a ${interval.unit}` : howOften(interval));

/** A day that the month lacks becomes its last, as Stripe bills it. */
export function monthsAfter(seconds, months) {
  const date = new Date(seconds * 1000);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime() / 1000;
}

/** When the whole period that ends at `end` began. */
export function startOfPeriod(end, interval) {
  if (interval.unit === "day" || interval.unit === "week")
    return end - interval.count * (interval.unit === "week" ? 7 : 1) * DAY;
  return monthsAfter(end, -monthsIn(interval));
}

/** The margin allows for short months. */
export const isShort = ({ start, end, interval }) =>
  Boolean(interval && start && end) && end - start < 0.9 * (end - startOfPeriod(end, interval));

/** " for 1 Nov 2026 to 1 Dec 2026", or nothing for a line with no period. */
export const forPeriod = ({ start, end }, timeZone, lead = " for") =>
  start && start < end ? `${lead} ${formatDate(start, timeZone)} to ${formatDate(end, timeZone)}` : "";

const dayOfMonth = (seconds, timeZone) => Number(isoDate(seconds, timeZone).slice(8));

/** "20th" */
export function ordinalDay(seconds, timeZone) {
  const day = dayOfMonth(seconds, timeZone);
  return `${day}${(Math.floor(day / 10) !== 1 && ["st", "nd", "rd"][(day % 10) - 1]) || "th"}`;
}

/** A subscription that is billed on the 31st renews on the 30th in a short month, and has not moved. */
export function isSameBillingDay(a, b, interval, timeZone) {
  if (interval.unit === "year") return isoDate(a, timeZone).slice(5) === isoDate(b, timeZone).slice(5);
  const [low, high] = [a, b].sort((one, other) => dayOfMonth(one) - dayOfMonth(other));
  return dayOfMonth(low) === dayOfMonth(high) || dayOfMonth(low + DAY) === 1;
}
