// Usage and one-off items.
import { formatDate, formatMoney } from "knack";
import { addition, formatCount, formatRate, stepFor, timesRate } from "./arithmetic.js";
import { comparison, figure, howItChanged, quantityOf, sideBySide, sumOf } from "./figures.js";
import { issuedAt, nameOf } from "./invoices.js";
import { isSameItem, linesOf } from "./lines.js";

/**
 * An invoice's lines, with the usage of its whole period under `usage`, and what was billed early under `deducted`.
 * After a threshold, Stripe either bills the whole period again less a negative line, or bills only what is left.
 */
export function withEarlyUsage(lines, thresholds) {
  const early = thresholds.flatMap((invoice) => linesOf(invoice).usage);
  const earlySums = [sumOf(early), ...thresholds.map((invoice) => sumOf(linesOf(invoice).usage))];
  const isDeduction = ({ kind, amount }) => amount < 0 && (kind === "usage" || earlySums.includes(-amount));
  const { true: deducted = [], false: rest = [] } = Object.groupBy(
    [...lines.usage, ...lines.one_off, ...lines.licensed],
    isDeduction,
  );
  const sorted = { ...lines, usage: [], one_off: [], licensed: [], ...Object.groupBy(rest, ({ kind }) => kind) };
  if (deducted.length > 0) return { ...sorted, deducted };
  // Only this invoice's own amounts move its figures, so those are the ones cited.
  const added = early.flatMap((line) => {
    const remainder = sorted.usage.find((one) => isSameItem(one, line));
    return remainder ? [{ ...line, cites: remainder.cites, quantityCites: [] }] : [];
  });
  const undone = added.map((line) => ({ ...line, amount: -line.amount, how: null }));
  return { ...sorted, usage: [...added, ...sorted.usage], deducted: undone };
}

/** The one rate at which all of these lines were billed, if there is one. */
function rateOf(lines) {
  const { unit = null } = lines[0] ?? {};
  return lines.every((line) => line.unit === unit && Math.round(unit * line.quantity) === line.amount) ? unit : null;
}

function usageChange(old, now, { currency, isAlone, isThreshold }) {
  const { name, publicName, priceId } = now[0] ?? old[0];
  const [from, to] = [quantityOf(old), quantityOf(now)].map(formatCount);
  const evidence = [...now, ...old].flatMap(({ quantityCites }) => quantityCites);
  if (isAlone) {
    const early = isThreshold ? ", billed early as it reached the billing threshold" : "";
    const because = isThreshold
      ? `your use of ${publicName} reached the amount at which we bill before the period ends`
      : `you used ${to} units of ${publicName}`;
    const story = { cause: isThreshold ? "threshold_reached" : "usage_changed", because, evidence };
    return [
      figure("usage", `${to} units of ${name}${early}`, old, now, {
        ...story,
        detail: `you used ${to} units of ${publicName}`,
      }),
    ];
  }
  const [oldRate, rate] = [rateOf(old), rateOf(now)];
  const isRepriced = now.length > 0 && old.some((line) => line.priceId !== priceId);
  const isSplit = oldRate !== null && rate !== null && oldRate !== rate;
  if (from === to && !isSplit) {
    const because = howItChanged(`the charge for ${publicName}`, old, now, currency);
    const label = `${to} units of ${name} on both invoices, ${isRepriced ? "at another price" : "and the records do not show why the charge changed"}`;
    return [figure("usage", label, old, now, { cause: isRepriced ? "price_changed" : "not_shown", because })];
  }
  const because = `your use of ${publicName} went from ${from} to ${to}`;
  const each = (oldRate ?? rate) && !isRepriced ? `, at ${formatRate(oldRate ?? rate, currency)} each` : "";
  const label = `${name} went from ${from} to ${to} units${isRepriced && !isSplit ? ", and its price changed" : ""}`;
  const whole = figure("usage", label, old, now, { cause: "usage_changed", because, detail: because + each, evidence });
  if (!isSplit) return [whole];

  const amount = Math.round(quantityOf(now) * oldRate);
  const [was, is] = [oldRate, rate].map((one) => formatRate(one, currency));
  const atOldRate = stepFor({
    ...now[0],
    name: "At the old price, the usage",
    how: timesRate(quantityOf(now), oldRate, amount, currency),
    amount,
  });
  return [
    {
      ...whole,
      detail: `${because}, at the earlier price of ${was} each`,
      amount: amount - sumOf(old),
      arithmetic: [atOldRate, ...old.map(stepFor), addition([amount, -sumOf(old)], currency)],
    },
    {
      ...whole,
      cause: "price_changed",
      label: `the price of ${name} went from ${was} to ${is} a unit`,
      because: `the price of ${publicName} went from ${was} to ${is} each`,
      detail: undefined,
      amount: sumOf(now) - amount,
      arithmetic: [...now.map(stepFor), atOldRate, addition([sumOf(now), -amount], currency)],
    },
  ];
}

function deduction(lines, thresholds, isPrevious, { currency, timeZone }) {
  const entries = lines.map((line) => ({ ...line, name: "Usage that was already billed, taken off", how: null }));
  const size = formatMoney(-sumOf(lines), currency);
  const sides = isPrevious ? [entries, []] : [[], entries];
  if (thresholds.length === 0) {
    const because = `${isPrevious ? "the previous invoice had" : "it has"} a deduction of ${size} from usage`;
    const what = "a deduction from usage, for which the invoices read show no cause";
    return comparison("usage", what, ...sides, currency, { cause: "not_shown", because });
  }
  const inOrder = thresholds.toReversed();
  const days = [...new Set(inOrder.map((invoice) => formatDate(issuedAt(invoice), timeZone)))].join(" and ");
  const what = `already billed on ${inOrder.map((invoice) => nameOf(invoice, timeZone)).join(" and ")}, when usage reached the billing threshold`;
  return comparison("usage", what, ...sides, currency, {
    cause: "already_billed",
    because: isPrevious
      ? `the previous invoice left out ${size} of usage that was billed separately on ${days}`
      : `${size} of your usage was already billed on ${days}`,
    detail: isPrevious
      ? undefined
      : `this part of your usage was already billed on ${days}, so it is not charged again`,
    evidence: thresholds.map(({ id }) => `${id}.billing_reason`),
    invoices: thresholds,
  });
}

export function usageFigures(before, after, context) {
  return [
    ...sideBySide(before.usage, after.usage, (line) => line.productId ?? line.priceId).flatMap(([old, now]) =>
      usageChange(old, now, context),
    ),
    deduction(after.deducted, context.thresholds, false, context),
    deduction(before.deducted, context.earlierThresholds, true, context),
  ];
}

/** Some merchants bill tax or credit as plain items. Only the text says so, which is why it is the label. */
export function oneOffFigures(before, after, currency) {
  return sideBySide(before, after, (line) => line.name).map(([old, now]) => {
    const { name, publicName } = now[0] ?? old[0];
    const kind = sumOf([...now, ...old]) < 0 ? "credit" : "charge";
    const what = old.length > 0 && now.length > 0 ? publicName : `a one-time ${kind} for ${publicName}`;
    const because = howItChanged(what, old, now, currency);
    return comparison("one_off", name, old, now, currency, { cause: "one_off_changed", because });
  });
}
