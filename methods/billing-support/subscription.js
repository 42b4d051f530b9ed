// Seats and plans. A change of quantity at the old price is seats, and the rest is plan.
import { formatDate, formatMoney } from "knack";
import { addition, formatCount, formatRate, stepFor, timesRate } from "./arithmetic.js";
import { figure, howItChanged, quantityOf } from "./figures.js";
import { nameOf } from "./invoices.js";
import { itemsOf, matchItems } from "./items.js";
import { isSameItem, linesOf } from "./lines.js";
import { DAY, differInInterval, forPeriod, howOften, isShort, monthsIn, perInterval } from "./periods.js";

const priceOf = (item, currency) => (item.isPerUnit ? ` at ${formatRate(item.unit, currency)}` : "");

const withQuantity = ({ quantity }, name) => (quantity > 1 && !name.includes("×") ? `${quantity} × ${name}` : name);

/** "2 seats", or in the product's own unit. */
export const unitsOf = (count, { unitLabel }) =>
  `${formatCount(count)} ${unitLabel ? `× ${unitLabel}` : count === 1 ? "seat" : "seats"}`;

export function firstPeriodStory(line, timeZone) {
  const because = "your first invoice covered only part of a period";
  const detail = `${because}${forPeriod(line, timeZone, ", from")}, and this one covers a whole period`;
  return { cause: "short_first_period", because, detail };
}

function newItem(item, { isAlone, isFirst, isComplete, lastBilled, lacksLines, earlierItems, currency, timeZone }) {
  const [name, publicName] = [item.name, item.publicName].map((one) => withQuantity(item, one));
  const period = forPeriod(item, timeZone);
  const detail = `${publicName}${period}`;
  if (isFirst) {
    const because = `your subscription to ${item.publicName} began`;
    return {
      label: name + period,
      cause: "subscription_started",
      because,
      detail: `${because}, and this invoice bills ${detail}`,
    };
  }
  if (isAlone) return { label: name + period, cause: "period_charge", because: `it bills ${detail}` };

  const renews = (line) => isSameItem(line, item) && Math.abs(line.end - item.start) <= DAY;
  const last = lastBilled.find((invoice) => linesOf(invoice).licensed.some(renews));
  if (last && item.interval) {
    const old = itemsOf(linesOf(last).licensed.filter(renews))[0];
    const because = `${item.publicName} is billed ${howOften(item.interval)}, and has just renewed`;
    const before = `${formatMoney(old.amount, currency)} on ${formatDate(last.created, timeZone)}`;
    return {
      label: `${name} renews ${howOften(item.interval)}, and was last billed on ${nameOf(last, timeZone)} at ${formatMoney(old.amount, currency)}`,
      cause: "own_interval",
      because,
      detail: `${because}${period}. It was last billed at ${before}`,
      evidence: [`${old.id}.period.end`],
      invoices: [last],
    };
  }
  const isLonger = (old) => differInInterval(old, item) && monthsIn(old.interval) < monthsIn(item.interval);
  if (lacksLines || (!isComplete && earlierItems.some(isLonger))) {
    const label = `${name} is on this invoice, and the records read do not show whether it is new`;
    return { label, cause: "not_shown", because: `it bills ${publicName}${period}` };
  }
  const because = `${publicName} was added`;
  return {
    label: `${name} added`,
    cause: "item_added",
    because,
    detail: `${because}, and is billed${period || " here"}`,
  };
}

function missingItem(item, { lacksLines, credited, issued, timeZone }) {
  const label = `${withQuantity(item, item.name)} is not on this invoice`;
  if (lacksLines)
    return { label, cause: "not_shown", because: `${item.publicName} is not among the lines that we read` };
  const isPaidAhead = item.end > issued + 3 * DAY && !credited.some((line) => isSameItem(line, item));
  if (isPaidAhead && !item.interval)
    return { label, cause: "not_shown", because: `${item.publicName} is not on this invoice` };
  if (!isPaidAhead)
    return { label, cause: "item_removed", because: `${withQuantity(item, item.publicName)} is no longer billed` };
  const why = `is billed ${howOften(item.interval)}, and the previous invoice covers it until ${formatDate(item.end, timeZone)}`;
  const evidence = [`${item.id}.period.end`];
  return { label: `${item.name} ${why}`, cause: "own_interval", because: `${item.publicName} ${why}`, evidence };
}

/** A tiered price has no rate to tell a free period by, and its first tier may cost nothing. */
function isFreePeriod(item, other, { trialEnd }) {
  if (item.amount !== 0 || item.quantity === 0) return false;
  const isTrial = Math.abs(trialEnd - item.end) <= DAY;
  return item.isFree || isTrial || (item.unit !== 0 && (isShort(item) || other.quantity <= item.quantity));
}

/** Where the subscription was not read, a first invoice that is free is a trial's. */
function freePeriodEnded(before, after, { trialEnd, wasFirst, timeZone }) {
  const isTrial = Math.abs(trialEnd - before.end) <= DAY || (wasFirst && trialEnd !== null);
  const period = isTrial ? "trial" : "free period";
  const ended = `${period} ended${after.start ? ` on ${formatDate(Math.min(before.end, after.start), timeZone)}` : ""}`;
  return {
    label: `the ${ended}: ${withQuantity(after, after.name)} is now charged, and was free on the previous invoice`,
    cause: "trial_ended",
    because: `your ${ended}`,
    detail: `${after.publicName} was free during your ${period}. This invoice bills ${withQuantity(after, after.publicName)}${forPeriod(after, timeZone)}`,
    evidence: before.cites,
  };
}

function intervalChanged(before, after, { currency, timeZone }) {
  const cost = (item) => (item.isPerUnit ? `${formatRate(item.unit, currency)} ${perInterval(item.interval)}` : null);
  const [from, to] = [before, after].map(cost);
  const isOneRate = from && to && before.unit * monthsIn(after.interval) === after.unit * monthsIn(before.interval);
  const rates = from && to ? `, at ${to} instead of ${from}${isOneRate ? ", which is the same rate" : ""}` : "";
  const billed = `billed ${howOften(after.interval)} instead of ${howOften(before.interval)}`;
  const tell = (old, now) =>
    old === now ? `${now} is now ${billed}` : `${old} was changed to ${now}, which is ${billed}`;
  const because = tell(before.publicName, after.publicName);
  const each = after.quantity > 1 ? rates.replace(", at", ", each at") : rates;
  const covers = forPeriod(after, timeZone, ". This invoice covers");
  return {
    label: tell(before.name, after.name) + each,
    cause: "interval_changed",
    because,
    detail: because + each + covers,
  };
}

function planChange(before, after, context) {
  const { currency, timeZone } = context;
  if (isFreePeriod(before, after, context)) return freePeriodEnded(before, after, context);
  if (isFreePeriod(after, before, context)) {
    const because = `${after.publicName} is free${forPeriod(after, timeZone) || " on this invoice"}`;
    return { label: `${after.name} is free on this invoice`, cause: "trial_started", because, evidence: after.cites };
  }
  if (differInInterval(before, after)) return intervalChanged(before, after, context);
  if (context.wasFirst && isShort(before) && before.priceId === after.priceId)
    return { label: `${after.name} had a short first period`, ...firstPeriodStory(before, timeZone) };

  const isOtherProduct =
    before.productId && after.productId ? before.productId !== after.productId : before.priceId !== after.priceId;
  const isOtherRate = before.isPerUnit && after.isPerUnit && before.unit !== after.unit;
  if (!isOtherProduct && !isOtherRate && before.priceId === after.priceId) {
    return {
      label: `the charge for ${after.name} changed, and the records do not show why`,
      cause: "not_shown",
      because: howItChanged(`the charge for ${after.publicName}`, [before], [after], currency),
      question: `Why did the charge for ${after.name} change? Its price is the same on both invoices.`,
    };
  }
  const label = `changed from ${before.name}${priceOf(before, currency)} to ${after.name}${priceOf(after, currency)}`;
  const each = after.quantity > 1 ? " each" : "";
  const [from, to] = [before, after].map((item) => formatRate(item.unit ?? 0, currency));
  if (isOtherProduct) {
    const because = `your subscription changed from ${before.publicName} to ${after.publicName}`;
    return {
      label,
      cause: "plan_changed",
      because,
      detail: isOtherRate ? `${because}, which costs ${to}${each} instead of ${from}` : because,
    };
  }
  const because = `the price of ${after.publicName} ${isOtherRate ? `went from ${from} to ${to}${each}` : "changed"}`;
  return {
    label,
    cause: "price_changed",
    because,
    detail: each ? `${because}, on all ${formatCount(after.quantity)}` : because,
  };
}

function seatsChange(before, after, currency) {
  const count = Math.abs(quantityOf([after, { quantity: -before.quantity }]));
  const units = unitsOf(count, before);
  const direction = after.quantity > before.quantity ? "added" : "removed";
  const range = `from ${before.quantity} to ${after.quantity}`;
  const because = `${units} ${count === 1 ? "was" : "were"} ${direction}`;
  const each = before.isPerUnit ? `${priceOf(before, currency)} each` : "";
  return {
    label: `${units} ${direction} (${before.name}${priceOf(before, currency)}, ${range})`,
    cause: `seats_${direction}`,
    because,
    detail: `${because}${each}, so ${before.publicName} went ${range}`,
    evidence: [...after.quantityCites, ...before.quantityCites],
  };
}

/** Under volume tiers, the quantity decides what every unit costs. */
function tierChange(before, after, seats, currency) {
  const isAgainstQuantity = (after.amount - before.amount) * (after.quantity - before.quantity) < 0;
  const hasRates = before.tierRate && after.tierRate && before.tierRate !== after.tierRate;
  if (!after.isTiered || !(isAgainstQuantity || (hasRates && after.tiersMode === "volume"))) return {};
  const isDearer = after.amount / after.quantity > before.amount / before.quantity;
  const moved = `put all ${formatCount(after.quantity)} in a tier with a ${isDearer ? "higher" : "lower"} price`;
  const rates = hasRates
    ? `, at ${formatRate(after.tierRate, currency)} each instead of ${formatRate(before.tierRate, currency)}`
    : "";
  const [from, to] = [formatCount(before.quantity), unitsOf(after.quantity, after)];
  return {
    label: `${after.name} went from ${from} to ${to}, which ${moved}${rates}`,
    cause: "tier_changed",
    because: `going from ${from} to ${to} ${moved}`,
    detail: `the price of ${after.publicName} depends on how many you have. You now pay for ${to}${rates}`,
    evidence: seats.evidence,
  };
}

/** "13 − 11 = 2", then "2 seats × $120.00 = $240.00". */
function seatsArithmetic(before, after, amount, currency) {
  const count = quantityOf([after, { quantity: -before.quantity }]);
  const signed = `${count < 0 ? "−" : ""}${formatCount(Math.abs(count))}`;
  const units = before.unitLabel ? signed : `${signed} ${Math.abs(count) === 1 ? "seat" : "seats"}`;
  const rate = before.isPerUnit
    ? `× ${formatRate(before.unit, currency)} =`
    : `at the earlier average of ${formatMoney(before.amount / (before.quantity || 1), currency)} each:`;
  return [
    { text: `Quantity of ${before.name} on ${before.on.number}: ${formatCount(before.quantity)}`, url: before.on.url },
    { text: `Quantity of ${after.name} on ${after.on.number}: ${formatCount(after.quantity)}`, url: after.on.url },
    { text: `${formatCount(after.quantity)} − ${formatCount(before.quantity)} = ${signed}` },
    { text: `${units} ${rate} ${formatMoney(amount, currency)}` },
  ];
}

/** The first invoice billed this item as a part-period charge. The whole period's price is what that left out. */
function afterShortPeriod(part, after, context) {
  const isCounted = part.unit !== null && after.isPerUnit;
  const amount = isCounted ? Math.round(part.unit * part.quantity) : after.amount;
  const how = isCounted && part.quantity > 1 ? timesRate(part.quantity, part.unit, amount, context.currency) : null;
  const whole = { ...after, amount, how, name: `A whole period of ${part.name}` };
  const story = firstPeriodStory(part, context.timeZone);
  const rest = isCounted
    ? compareItem({ ...part, isPart: false, isFree: false, isPerUnit: true, start: null, amount, how }, after, context)
    : [];
  return [
    figure("plan", `a whole period of ${withQuantity(part, part.name)}, after a short first one`, [], [whole], story),
    ...rest,
  ];
}

function compareItem(before, after, context) {
  const { currency } = context;
  if (!before) return [figure("plan", null, [], [after], newItem(after, context))];
  if (!after) return [figure("plan", null, [before], [], missingItem(before, context))];
  if (before.isPart) return afterShortPeriod(before, after, context);
  const plan = figure("plan", null, [before], [after], planChange(before, after, context));
  if (before.quantity === after.quantity || after.isUncounted || plan.cause === "trial_ended") return [plan];

  const story = seatsChange(before, after, currency);
  const seats = { ...figure("plan", null, [before], [after], story), key: "seats" };
  // At one price the whole change is seats, whatever its tiers or packages make of the quantity.
  const isSamePrice = after.priceId !== null && before.priceId === after.priceId && before.unit === after.unit;
  if (isSamePrice && plan.cause === "not_shown") {
    const isPerUnit =
      before.isPerUnit &&
      after.isPerUnit &&
      Math.round((after.quantity - before.quantity) * before.unit) === seats.amount;
    if (!isPerUnit) return [{ ...seats, ...tierChange(before, after, story, currency) }];
    return [{ ...seats, arithmetic: seatsArithmetic(before, after, seats.amount, currency) }];
  }

  const oldRate = before.isPerUnit ? before.unit : before.quantity === 0 ? 0 : before.amount / before.quantity;
  const amount = Math.round((after.quantity - before.quantity) * oldRate);
  const how = timesRate(after.quantity, oldRate, before.amount + amount, currency);
  const atOldPrice = {
    text: `At the old price: ${how ? `${how} = ` : ""}${formatMoney(before.amount + amount, currency)}`,
  };
  return [
    {
      ...seats,
      amount,
      cites: [...after.quantityCites, ...before.quantityCites, ...before.cites],
      arithmetic: seatsArithmetic(before, after, amount, currency),
    },
    {
      ...plan,
      amount: plan.amount - amount,
      arithmetic: [stepFor(after), atOldPrice, addition([after.amount, -before.amount - amount], currency)],
    },
  ];
}

/** `before` and `after` are each invoice's lines by kind. */
export function subscriptionFigures(before, after, context) {
  const parts = context.wasFirst ? itemsOf(before.proration.filter(({ amount }) => amount > 0)) : [];
  const earlierItems = [
    ...itemsOf(before.licensed),
    ...parts.map((part) => ({ ...part, isPart: true, amount: 0, cites: [] })),
  ];
  const credited = after.proration.filter(({ amount }) => amount < 0);
  return matchItems(earlierItems, itemsOf(after.licensed)).flatMap(([old, now]) =>
    compareItem(old, now, { ...context, earlierItems, credited }),
  );
}
