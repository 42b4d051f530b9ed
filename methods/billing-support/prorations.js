// Charges and credits for part of a period. Each invoice's are for its own changes, so they are never matched with
// those of the other.
import { formatDate, formatMoney } from "knack";
import { formatCount, formatRate } from "./arithmetic.js";
import { comparison, figure, quantityOf, sumOf } from "./figures.js";
import { DAY, forPeriod, startOfPeriod } from "./periods.js";
import { firstPeriodStory, unitsOf } from "./subscription.js";

const daysIn = (seconds) => Number((seconds / DAY).toFixed(3));

/** "15.5 of 31 days", where that share of `whole` is the amount. A discount inside the line, say, makes it another. */
function shareOf({ start, end, interval }, whole, amount) {
  if (!interval || !(start < end) || !whole) return null;
  const [part, all] = [daysIn(end - start), daysIn(end - startOfPeriod(end, interval))];
  return Math.abs((whole * part) / all - Math.abs(amount)) <= 1 ? `${part} of ${all} days` : null;
}

function withArithmetic(line) {
  const { quantity, unit, amount, on } = line;
  const share = shareOf(line, quantity * unit, amount);
  const factors = share && [...(quantity === 1 ? [] : [formatCount(quantity)]), formatRate(unit, on.currency), share];
  const what = line.hasProductName ? ` ${line.name}` : "";
  return {
    ...line,
    name: amount < 0 ? `Unused time${what && ` of${what}`}` : `Rest of the period${what && ` of${what}`}`,
    how: factors && `${amount < 0 ? "−" : ""}${factors.join(" × ")}`,
  };
}

/** The lines of one change begin at one moment. Where several items changed then, each is a change of its own. */
function changesIn(lines) {
  const counted = lines.filter(({ amount }) => amount !== 0);
  return [...Map.groupBy(counted, ({ start }) => start).values()].flatMap((group) =>
    group.length > 2 ? [...Map.groupBy(group, ({ itemId }) => itemId).values()] : [group],
  );
}

function unusedTime(credits, { currency, timeZone }) {
  const [first] = credits;
  const what = credits.length === 1 && first.hasProductName ? ` on ${first.publicName}` : "";
  const period = forPeriod(first, timeZone, ", from");
  const size = formatMoney(-sumOf(credits), currency);
  return figure("proration", `a credit for unused time${what}${period}`, [], credits.map(withArithmetic), {
    cause: "unused_time",
    because: `${size} is credited for unused time${what}`,
    detail: `unused time${what} is credited${period}`,
  });
}

/** The quantity went from that of the credit to that of the charge. */
function quantityChange(credit, charge, day, { currency, timeZone }) {
  const count = Math.abs(quantityOf([charge, { quantity: -credit.quantity }]));
  const [units, direction] = [unitsOf(count, charge), charge.quantity > credit.quantity ? "added" : "removed"];
  const amount = charge.amount + credit.amount;
  const share = shareOf(charge, count * charge.unit, amount);
  const sum = `${amount < 0 ? "−" : ""}${formatCount(count)} × ${formatRate(charge.unit ?? 0, currency)} × ${share}`;
  const [them, are] = [`${charge.unitLabel ? "unit" : "seat"}${count === 1 ? "" : "s"}`, count === 1 ? "is" : "are"];
  const [billed, noun] = amount < 0 ? ["credited", "credit"] : ["charged", "charge"];
  return {
    what: `${units} ${direction}${share ? `, for ${share}` : ""}`,
    because: `the ${them} ${direction} on ${day} ${are} ${billed} for the rest of that period`,
    detail: `a one-time ${noun} for the ${units} ${direction} on ${day}${forPeriod(charge, timeZone, ", covering")}`,
    evidence: [...charge.quantityCites, ...credit.quantityCites],
    last: share && { text: `In short: ${sum} = ${formatMoney(amount, currency)}` },
  };
}

function describeChange(credits, charges, day, context) {
  const money = (lines) => formatMoney(Math.abs(sumOf(lines)), context.currency);
  const [[credit], [charge]] = [credits, charges];
  const isPair = credits.length === 1 && charges.length === 1;
  if (isPair && credit.priceId && credit.priceId === charge.priceId && credit.quantity !== charge.quantity && day)
    return quantityChange(credit, charge, day, context);
  const [on, period] = [day ? ` on ${day}` : "", forPeriod(charge, context.timeZone) || " for the rest of the period"];
  if (isPair && credit.hasProductName && charge.hasProductName && credit.name !== charge.name) {
    const [from, to] = [credit.publicName, charge.publicName];
    return {
      what: `${credit.name} to ${charge.name}, ${money(charges)} less ${money(credits)} unused`,
      because: `${from} was changed to ${to} partway through the period${on && `,${on}`}`,
      detail: `${to} costs ${money(charges)}${period}, less ${money(credits)} for the unused time on ${from}`,
    };
  }
  const name = charges.length === 1 && charge.hasProductName ? charge.publicName : "your subscription";
  const less = credit ? `, less ${money(credits)} for unused time` : "";
  return {
    what: credit ? `${money(charges)} less ${money(credits)} unused` : charge.hasProductName && charge.name,
    because: `your subscription changed partway through the period${on && `,${on}`}`,
    detail: `after a change${on}, ${name} costs ${money(charges)}${period}${less}`,
  };
}

function changeFigure(lines, context) {
  const { credits = [], charges = [] } = Object.groupBy(lines, ({ amount }) => (amount < 0 ? "credits" : "charges"));
  if (charges.length === 0) return unusedTime(credits, context);
  const entries = [...charges, ...credits].map(withArithmetic);
  if (context.isFirst) {
    const period = forPeriod(charges[0], context.timeZone);
    const because = `it covers a short first period${forPeriod(charges[0], context.timeZone, ", from")}`;
    return figure("proration", `a short first period${period}`, [], entries, { cause: "short_first_period", because });
  }
  const day = lines[0].start && formatDate(lines[0].start, context.timeZone);
  const { what, last, ...story } = describeChange(credits, charges, day, context);
  const label = `part-period charges for a ${day ? `change on ${day}` : "mid-cycle change"}${what ? `: ${what}` : ""}`;
  const made = figure("proration", label, [], entries, { cause: "mid_period_change", ...story });
  return last ? { ...made, arithmetic: [...made.arithmetic, last] } : made;
}

function earlierFigure(lines, { currency, timeZone, wasFirst }) {
  const entries = lines.map(withArithmetic);
  if (wasFirst && sumOf(lines) > 0) {
    const what = `a short first period${forPeriod(lines[0], timeZone)}`;
    return comparison("proration", what, entries, [], currency, firstPeriodStory(lines[0], timeZone));
  }
  const starts = [...new Set(lines.map(({ start }) => start).filter(Boolean))].sort((a, b) => a - b);
  const days = [...new Set([starts[0], starts.at(-1)].filter(Boolean).map((start) => formatDate(start, timeZone)))];
  const change = ["a mid-cycle change", `a change on ${days[0]}`, `changes from ${days[0]} to ${days[1]}`][days.length];
  const isCredit = sumOf(lines) < 0;
  const what = `${isCredit ? "a credit for unused time after" : "part-period charges for"} ${change}`;
  const because = `the previous invoice had a one-time ${isCredit ? "credit" : "charge"} for ${days[0] ? change : "a change"}`;
  return comparison("proration", what, entries, [], currency, { cause: "earlier_proration", because });
}

export function prorationFigures(before, after, context) {
  return [...changesIn(after).map((lines) => changeFigure(lines, context)), earlierFigure(before, context)];
}
