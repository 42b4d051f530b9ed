// The lines that are not seats or plans: usage, prorations and one-off items.
import { formatDate } from "knack";
import { comparison, figure, quantityOf, sideBySide } from "./figures.js";

export function usageFigures(before, after) {
  return sideBySide(before, after, (line) => line.productId ?? line.priceId).map(([old, now]) => {
    const { name, priceId } = now[0] ?? old[0];
    const repriced = old.some((line) => line.priceId !== priceId) ? ", and its price changed" : "";
    return figure("usage", `${name} went from ${quantityOf(old)} to ${quantityOf(now)} units${repriced}`, old, now);
  });
}

function describeProrations(lines, timeZone) {
  const starts = [...new Set(lines.map(({ start }) => start).filter(Boolean))].sort((a, b) => a - b);
  const days = [...new Set([starts[0], starts.at(-1)].filter(Boolean).map((start) => formatDate(start, timeZone)))];
  if (days.length === 0) return "part-period charges for a mid-cycle change";
  if (days.length === 1) return `part-period charges for a change on ${days[0]}`;
  return `part-period charges for changes from ${days[0]} to ${days[1]}`;
}

/** Each invoice's prorations are for its own changes, so they are never matched with each other. */
export function prorationFigures(before, after, { currency, timeZone }) {
  return [
    comparison("proration", describeProrations(after, timeZone), [], after, currency),
    comparison("proration", describeProrations(before, timeZone), before, [], currency),
  ];
}

/** Some merchants bill tax or credit as plain items. Only the text says so, which is why it is the label. */
export function oneOffFigures(before, after, currency) {
  return sideBySide(before, after, (line) => line.name).map(([old, now]) =>
    comparison("one_off", (now[0] ?? old[0]).name, old, now, currency),
  );
}
