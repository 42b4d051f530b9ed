import { formatDate, isoDate } from "knack";

const DAY = 86_400;
const USUAL_DAYS = 30;
const MOST_DAYS = 366;

/** Each day as its midnight in UTC. A week starts on Monday. */
function daysMeant({ period, days, month }, today) {
  const monday = today - ((new Date(today * 1000).getUTCDay() + 6) % 7) * DAY;
  const named = {
    today: [today, today],
    yesterday: [today - DAY, today - DAY],
    "this week": [monday, today],
    "last week": [monday - 7 * DAY, monday - DAY],
  };
  if (typeof days === "number")
    return Number.isInteger(days) && days >= 1 && days <= MOST_DAYS ? [today - (days - 1) * DAY, today] : undefined;
  if (period && Object.hasOwn(named, period.toLowerCase())) return named[period.toLowerCase()];
  if (!month) return period ? undefined : [today - (USUAL_DAYS - 1) * DAY, today];
  const [year, number] = month.split("-").map(Number);
  return [Date.UTC(year, number - 1, 1) / 1000, Math.min(today, Date.UTC(year, number, 0) / 1000)];
}

/** "30 days overdue" can mean at least or at most, so a time parts what is overdue in two and the answer gives both. */
function partingOf({ period, days, month }, first, words) {
  if (typeof days === "number") {
    const time = `${days} ${days === 1 ? "day" : "days"}`;
    return {
      day: isoDate(first - DAY),
      older: `an invoice that is more than ${time} overdue`,
      newer: `an invoice that is overdue by ${time} or less`,
    };
  }
  if (!period && !month) return null;
  return {
    day: isoDate(first),
    older: `an overdue invoice that fell due before ${formatDate(first)}`,
    newer: `an overdue invoice that fell due ${words}`,
  };
}

export default function period({ asked, timeZone }) {
  const today = Date.parse(isoDate(Date.now() / 1000, timeZone)) / 1000;
  const [first, last] = daysMeant(asked, today) ?? [];
  if (!(first <= last))
    return {
      stop: `I can look at today, yesterday, this week, last week, a month that has begun, or up to ${MOST_DAYS} days back.`,
    };
  const words = first === last ? `on ${formatDate(first)}` : `from ${formatDate(first)} to ${formatDate(last)}`;
  return {
    first: isoDate(first),
    last: isoDate(last),
    words,
    parting: partingOf(asked, first, words),
    // A day more on each side, for any time zone. The answer then goes by the asker's own days.
    since: first - DAY,
    until: last + 2 * DAY,
    wantsFailed: Boolean(asked.failed) || !asked.overdue,
    wantsOverdue: Boolean(asked.overdue) || !asked.failed,
  };
}
