import { casual } from "chrono-node/en";
import { DAY_MS } from "../base/clock.ts";
import { formatDate } from "../method/format.ts";
import type { Period } from "./records.ts";

export type ClosedPeriod = { from: string; to: string };

/** The date library is slow on long text, and more than linear. */
const LONGEST_PERIOD = 60;
const MOST_SEARCHED = 500;

const day = (year: number, month: number, date: number = 1): string =>
  new Date(Date.UTC(year, month, date)).toISOString();
const months = (year: number, month: number, count: number): ClosedPeriod => ({
  from: day(year, month),
  to: day(year, month + count),
});

function readQuarterOrYear(text: string, now: Date): ClosedPeriod | undefined {
  const [year, quarter] = [now.getUTCFullYear(), Math.floor(now.getUTCMonth() / 3)];
  const [, number, ofYear] = /^q([1-4])(?:,? (?:of )?(\d{4}))?$/.exec(text) ?? [];
  if (number) {
    const index = Number(number) - 1;
    const latestYear = index > quarter ? year - 1 : year;
    return months(ofYear ? Number(ofYear) : latestYear, index * 3, 3);
  }
  const [, which, unit] = /^(last|this) (quarter|year)$/.exec(text) ?? [];
  const back = which === "last" ? 1 : 0;
  if (unit) return unit === "year" ? months(year - back, 0, 12) : months(year, (quarter - back) * 3, 3);
  return /^(19|20)\d\d$/.test(text) ? months(Number(text), 0, 12) : undefined;
}

/**
 * A day, month, quarter or year in UTC, if the whole text names one. With no year, it is the nearest such date, or the
 * latest one that has begun if `isPast`.
 */
export function readPeriod(text: string, now: Date, { isPast = false } = {}): ClosedPeriod | undefined {
  if (text.length > LONGEST_PERIOD) return undefined;
  const words = text.trim().toLowerCase().replace(/^the /, "");
  const long = readQuarterOrYear(words, now);
  if (long) return long;
  // 03/04 is March in one country and April in the next.
  if (/^(0?[1-9]|1[0-2])[/.](0?[1-9]|1[0-2])(?!\d)/.test(words)) return undefined;
  const [, isoYear, isoMonth] = /^(\d{4})-(0[1-9]|1[0-2])$/.exec(words) ?? [];
  if (isoYear) return months(Number(isoYear), Number(isoMonth) - 1, 1);
  const phrase = words === "may" ? "in may" : words;
  const [found] = casual.parse(phrase, { instant: now, timezone: 0 });
  if (!found || found.end || found.text.length < words.length) return undefined;
  const { start } = found;
  const isDay = start.isCertain("day") || start.isCertain("weekday");
  if (!isDay && !start.isCertain("month")) return undefined;
  const [year, month, date] = [start.get("year") ?? 0, (start.get("month") ?? 1) - 1, start.get("day") ?? 1];
  const inYear = (at: number): ClosedPeriod =>
    isDay ? { from: day(at, month, date), to: day(at, month, date + 1) } : months(at, month, 1);
  if (!isPast || start.isCertain("year") || inYear(year).from <= now.toISOString()) return inYear(year);
  return start.isCertain("month")
    ? inYear(year - 1)
    : { from: day(year, month, date - 7), to: day(year, month, date - 6) };
}

/** The first day or month that the start of a text names in so many words. */
export function findPeriod(text: string, now: Date): ClosedPeriod | undefined {
  const found = casual
    .parse(text.slice(0, MOST_SEARCHED), { instant: now, timezone: 0 })
    .find(({ start }) => start.isCertain("month"));
  return found && readPeriod(found.text.replace(/^(on|in) /i, ""), now, { isPast: true });
}

export function daysAfter(time: Date | string, days: number): string {
  return new Date(new Date(time).getTime() + days * DAY_MS).toISOString();
}

export function showDay(time: string): string {
  return formatDate(Date.parse(time) / 1000);
}

export function showPeriod({ from, to }: Period): string {
  const lastDay = to && showDay(new Date(Date.parse(to) - 1).toISOString());
  return [from && `from ${showDay(from)}`, lastDay && `until ${lastDay}`].filter(Boolean).join(" ");
}
