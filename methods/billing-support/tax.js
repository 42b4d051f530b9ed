// Why the tax changed: its rate, the customer's tax status, or only the amount that it is charged on.
import { formatMoney } from "knack";
import { taxesOf } from "./adjustments.js";
import { addition, stepFor } from "./arithmetic.js";
import { comparison, figure, howItChanged, sumOf } from "./figures.js";
import { numberOf } from "./invoices.js";

const EXEMPTIONS = { exempt: "the account is marked as tax-exempt", reverse: "the reverse charge applies" };
const REASONS_FOR_NONE = {
  customer_exempt: EXEMPTIONS.exempt,
  reverse_charge: EXEMPTIONS.reverse,
  not_collecting: "tax is not collected for the account's location",
  not_subject_to_tax: "the sale is not subject to tax",
  product_exempt: "the product is exempt from tax",
  product_exempt_holiday: "a tax holiday applies",
  zero_rated: "the sale is zero-rated",
};

/**
 * An invoice gives the tax and what it was charged on, and lists only the rates that were set by hand on the whole of it.
 * Any other rate is the plainest one that rounds to that tax.
 */
function withRate(entry, { lines, default_tax_rates: rates }) {
  if (!entry.base) return entry;
  // Tax may be rounded on each line.
  const slack = Math.max(1, lines.data.length) / 2;
  const exact = (100 * entry.amount) / entry.base;
  const tries = [0, 1, 2, 3].map((decimals) => Number(exact.toFixed(decimals)));
  const missOf = (rate) => Math.abs((rate * entry.base) / 100 - entry.amount);
  const fits = (rate) => missOf(rate) <= slack;
  const listed = rates?.map(({ percentage }) => percentage).find(fits);
  const percent = listed ?? tries.find(fits) ?? tries.at(-1);
  const doubt = listed ? 0 : (100 * slack) / Math.abs(entry.base);
  const isSure = doubt <= (Number.isInteger(percent) ? 0.1 : 0.025);
  const how = missOf(percent) <= 0.5 ? `${percent}% × ${formatMoney(entry.base, entry.on.currency)}` : null;
  return { ...entry, percent, exact: listed ?? exact, doubt, how, rate: `${isSure ? "" : "about "}${percent}%` };
}

const chargedOn = (invoice) =>
  taxesOf(invoice)
    .filter(({ isInclusive, amount }) => !isInclusive && amount !== 0)
    .map((entry) => withRate(entry, invoice));

const haveOneRate = (a, b) => Math.abs(a.exact - b.exact) <= a.doubt + b.doubt;
const atRates = (entries) =>
  entries.every(({ rate }) => rate) ? ` at ${entries.map(({ rate }) => rate).join(" and ")}` : "";
const evidenceIn = (entries) => entries.flatMap(({ base, baseCite }) => (base ? baseCite : []));

/** What the records say of an invoice that has no tax, beside one that has. */
function whyUntaxed(untaxed, taxed) {
  const entries = taxesOf(untaxed);
  const [country, otherCountry] = [untaxed, taxed].map((invoice) => invoice.customer_address?.country);
  return (
    (entries.some(({ isInclusive, amount }) => isInclusive && amount !== 0) && "tax is included in the prices") ||
    EXEMPTIONS[untaxed.customer_tax_exempt] ||
    entries.map(({ reason }) => REASONS_FOR_NONE[reason]).find(Boolean) ||
    (untaxed.automatic_tax?.enabled === false && taxed.automatic_tax?.enabled && "tax is not calculated") ||
    (country && otherCountry && country !== otherCountry && `the billing address is in ${country}, not ${otherCountry}`)
  );
}

function statusFigure(previous, current, before, after) {
  const hasStarted = after.length > 0;
  const [untaxed, taxed] = hasStarted ? [previous, current] : [current, previous];
  const entries = [...before, ...after];
  const because = `tax${atRates(entries)} is ${hasStarted ? "now" : "no longer"} charged`;
  const reason = whyUntaxed(untaxed, taxed);
  const [{ base, on }] = entries;
  const onBase = hasStarted && entries.length === 1 && base ? ` on ${formatMoney(base, on.currency)}` : "";
  const which = hasStarted ? "The previous invoice" : "This invoice";
  const isStandard = entries.every((entry) => entry.reason === "standard_rated");
  return figure("tax", because, before, after, {
    cause: "tax_status_changed",
    because,
    detail: reason
      ? `${because}${onBase}. ${which} has none added, because ${reason} on it`
      : `${because}${onBase}. ${which} has none, and our billing records do not show why`,
    evidence: evidenceIn(entries),
    fact: [
      isStandard && `Stripe records the tax on ${numberOf(taxed)} as the standard rate.`,
      reason && `No tax is added to ${numberOf(untaxed)}, because ${reason} on it.`,
    ].filter(Boolean),
    question: reason
      ? undefined
      : `Why is there no tax on ${numberOf(untaxed)}? The records do not show it: the customer was not marked as exempt.`,
  });
}

function followingFigure(before, after, currency) {
  const what = `tax${atRates(after.length > 0 ? after : before)}`;
  const [old, now] = [before, after].map(([entry]) => entry?.base && formatMoney(entry.base, currency));
  const because =
    old && now ? `${what} is charged on ${now} instead of ${old}` : howItChanged(what, before, after, currency);
  const evidence = evidenceIn([...after, ...before]);
  return comparison("tax", what, before, after, currency, { cause: "tax_followed", because, evidence });
}

/** The change that the old rate would have made is kept apart from the change of rate. */
function rateFigures(old, now, currency) {
  const because = `the tax rate went from ${old.rate} to ${now.rate}`;
  const story = { cause: "tax_rate_changed", because, evidence: evidenceIn([now, old]) };
  const whole = figure("tax", because.replace("the tax", "the"), [old], [now], story);
  if (old.base === now.base) return [whole];
  const base = formatMoney(now.base, currency);
  const amount = Math.round((now.base * old.percent) / 100);
  const atOldRate = { text: `At the old rate: ${old.percent}% × ${base} = ${formatMoney(amount, currency)}` };
  return [
    {
      ...whole,
      amount: now.amount - amount,
      arithmetic: [stepFor(now), atOldRate, addition([now.amount, -amount], currency)],
    },
    {
      ...whole,
      cause: "tax_followed",
      label: `the taxed amount went from ${formatMoney(old.base, currency)} to ${base}, at the old rate`,
      because: `tax is charged on ${base} instead of ${formatMoney(old.base, currency)}`,
      amount: amount - old.amount,
      arithmetic: [atOldRate, stepFor(old), addition([amount, -old.amount], currency)],
    },
  ];
}

export function taxFigures(previous, current, { currency }) {
  const [before, after] = [chargedOn(previous), chargedOn(current)];
  if (before.length === 0 && after.length === 0) return [];
  if (before.length === 0 || after.length === 0) {
    const untaxed = before.length === 0 ? previous : current;
    // An invoice that comes to nothing, such as a trial's, has no tax under any status.
    const hadNothingToTax = untaxed.total === 0 && !EXEMPTIONS[untaxed.customer_tax_exempt];
    return [
      hadNothingToTax ? followingFigure(before, after, currency) : statusFigure(previous, current, before, after),
    ];
  }
  if (![...before, ...after].every(({ rate }) => rate)) {
    const because = howItChanged("tax", before, after, currency);
    const fact = "The invoices do not say what their tax was charged on, so they do not show whether its rate changed.";
    return [comparison("tax", "tax", before, after, currency, { cause: "not_shown", because, fact })];
  }

  const [gone, fresh] = [new Set(before), new Set(after)];
  const unchanged = after.flatMap((now) => {
    const old = [...gone].find((one) => haveOneRate(one, now));
    return old && gone.delete(old) && fresh.delete(now) ? followingFigure([old], [now], currency) : [];
  });
  const [old, now] = [[...gone], [...fresh]];
  if (old.length === now.length)
    return [...unchanged, ...old.flatMap((one, at) => rateFigures(one, now[at], currency))];
  const because = `tax is charged${atRates(after)}, and was charged${atRates(before)}`;
  const story = { cause: "tax_rate_changed", because, evidence: evidenceIn([...now, ...old]) };
  return sumOf(now) === sumOf(old) ? unchanged : [...unchanged, figure("tax", because, old, now, story)];
}
