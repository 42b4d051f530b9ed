// What happened to the account: as findings that cite their fields, and as sentences where no figure says it.
import { formatDate, formatMoney, isoDate } from "knack";
import { sumOf } from "./figures.js";
import { idOf, nameOf, numberOf } from "./invoices.js";
import { linesOf } from "./lines.js";
import { forPeriod, ordinalDay } from "./periods.js";

const MOST_CITES = 12;

function invoiceFinding(key, invoices) {
  const present = invoices.filter(Boolean);
  const cites = present.map(({ id, number }) => `${id}.${number ? "number" : "id"}`);
  return present.length > 0 && { key, value: present.map(numberOf).join(", "), cites };
}

function causeFindings(changes, currency) {
  return [...Map.groupBy(changes, ({ cause }) => cause ?? "not_shown")].map(([key, group]) => {
    const cites = new Set(group.flatMap((change) => [...change.cites, ...(change.evidence ?? [])]));
    return sumOf(group) !== 0 && { key, value: sumOf(group), currency, cites: [...cites].slice(0, MOST_CITES) };
  });
}

export function findingsOf(pairs, timeZone) {
  const { old, now } = pairs.find(({ restart }) => restart?.hasMoved)?.restart ?? {};
  const cites = now && [`${now.id}.period.start`, `${now.id}.period.end`, `${old.id}.period.end`];
  return [
    invoiceFinding(
      "invoice",
      pairs.map(({ current }) => current),
    ),
    invoiceFinding(
      "compared_with",
      pairs.map(({ previous }) => previous),
    ),
    invoiceFinding(
      "replaces",
      pairs.map(({ current }) => current.replaces),
    ),
    now && { key: "billing_day_moved", value: isoDate(now.start, timeZone), cites },
    ...causeFindings(
      pairs.flatMap(({ changes }) => changes),
      pairs[0].current.currency,
    ),
  ].filter(Boolean);
}

/** "moved from the 10th to the 20th of the month" */
export function howDayMoved({ old, now }, timeZone) {
  if (now.interval.unit === "year")
    return `moved from ${formatDate(old.end, timeZone)} to ${formatDate(now.start, timeZone)}`;
  return `moved from the ${ordinalDay(old.end, timeZone)} to the ${ordinalDay(now.end, timeZone)} of the month`;
}

/** "$90.00 for 20 Oct 2026 to 20 Nov 2026, less $60.97 for unused time" */
export function newPeriodCharge({ current, restart }, timeZone) {
  const { licensed, proration } = linesOf(current);
  const unused = -sumOf(proration.filter(({ amount, start }) => amount < 0 && start === restart.now.start));
  const less = unused > 0 ? `, less ${formatMoney(unused, current.currency)} for unused time` : "";
  return `${formatMoney(sumOf(licensed), current.currency)}${forPeriod(restart.now, timeZone)}${less}`;
}

function reissue({ replaces, from_invoice: link, id }, timeZone) {
  const name = nameOf(replaces, timeZone);
  if (idOf(link?.invoice) === replaces.id || idOf(replaces.latest_revision) === id)
    return `It replaces ${name}, which is void.`;
  return `It replaces ${name}, which is void: Stripe does not link the two, but this one bills its amount or its period.`;
}

export function eventsOf(pair, timeZone) {
  const { current, restart } = pair;
  const began = restart?.hasMoved
    ? `The billing day ${howDayMoved(restart, timeZone)}`
    : restart &&
      `A new period began on ${formatDate(restart.now.start, timeZone)}, ahead of the renewal on ${formatDate(restart.old.end, timeZone)}`;
  return [
    current.replaces && reissue(current, timeZone),
    began && `${began}, so ${numberOf(current)} bills ${newPeriodCharge(pair, timeZone)}.`,
  ].filter(Boolean);
}
