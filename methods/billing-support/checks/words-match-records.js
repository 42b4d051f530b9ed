// Holds what an answer says happened against the invoices that the run read: its causes, and the words "added",
// "removed", "more", "less" and "the same" in its summary, figures and reply.
import { formatMoney } from "knack";
import { comparedIn, invoicesIn, isProration, isRecurring, namedBy, priceOf, subscriptionOf, sum } from "./records.js";

const DAY = 86_400;
const COUNTED = /(?<![\d.,])(\d[\d,]*(?:\.\d+)?) (?!×)\p{Ll}+(?: w(?:as|ere))? (added|removed)\b/gu;
const COMPARED = /(\S*\d\S*) (more|less) than/g;

const quantityOf = (line) => Number(line.quantity_decimal ?? line.quantity ?? 0);
const idOf = (record) => record?.id ?? record;
const itemOf = (line) => line.parent?.subscription_item_details?.subscription_item ?? line.subscription_item;
const productOf = (line) => idOf(line.pricing?.price_details?.product ?? priceOf(line)?.product);
const isOneItem = (a, b) =>
  [itemOf, productOf, (line) => idOf(priceOf(line))].some((signOf) => signOf(a) && signOf(a) === signOf(b));
const linesOn = (invoice, test) => invoice?.lines.data.filter(test) ?? [];
const countOn = (lines) => lines.reduce((count, line) => count + quantityOf(line), 0);

/** Names come from the records, and may hold any word. */
function withoutNames(text, names) {
  return names.reduce((rest, name) => rest.replaceAll(name, "_"), text ?? "");
}

function namesIn(invoices) {
  const lines = invoices.flatMap((invoice) => invoice.lines.data);
  const coupons = invoices
    .flatMap(({ total_discount_amounts: all }) => all ?? [])
    .map(({ discount }) => discount?.source?.coupon ?? discount?.coupon);
  const names = [
    ...lines.flatMap((line) => [line.description, priceOf(line)?.nickname, priceOf(line)?.product?.name]),
    ...coupons.map((coupon) => coupon?.name),
    ...invoices.map((invoice) => invoice.customer_name),
  ];
  const telling = names.filter((name) => /added|removed|than|same/.test(name ?? ""));
  return [...new Set(telling.flatMap((name) => [name, [...name].slice(0, 80).join("")]))].sort(
    (a, b) => b.length - a.length,
  );
}

/** Every change of quantity that two invoices show: of an item, or within the period. */
function quantityChanges([current, previous]) {
  const now = linesOn(current, isRecurring);
  // A short first period is billed as a proration.
  const wasFirst = previous?.billing_reason === "subscription_create";
  const old = linesOn(previous, (line) => isRecurring(line) || (wasFirst && isProration(line)));
  const byPrice = (lines) => [...Map.groupBy(lines, (line) => `${itemOf(line)} ${idOf(priceOf(line))}`).values()];
  const [items, oldItems] = [byPrice(now), byPrice(old)];
  const renewed = items.flatMap((item) => {
    const same = oldItems.filter(([line]) => isOneItem(line, item[0]));
    return (same.length > 0 ? same : oldItems).map((earlier) => countOn(item) - countOn(earlier));
  });
  const credits = linesOn(current, (line) => isProration(line) && line.amount < 0);
  const prorated = linesOn(current, (line) => isProration(line) && line.amount > 0).flatMap((charge) =>
    credits.filter((credit) => isOneItem(credit, charge)).map((credit) => quantityOf(charge) - quantityOf(credit)),
  );
  return [...renewed, ...prorated];
}

function countProblems(text, changes) {
  return [...text.matchAll(COUNTED)].flatMap(([words, count, verb]) => {
    const change = Number(count.replaceAll(",", "")) * (verb === "added" ? 1 : -1);
    return changes.some((one) => Math.abs(one - change) < 1e-6)
      ? []
      : `it says "${words}", but no quantity changed by that`;
  });
}

/** The lines that a figure or a finding cites, with the invoice that each stands on. */
function citedBy({ cites }, invoices) {
  const ids = new Set(cites.map((cite) => cite.split(".")[0]));
  return invoices.flatMap((invoice) => linesOn(invoice, ({ id }) => ids.has(id)).map((line) => ({ line, invoice })));
}

/** An item is new unless the invoice that it is compared with has it, or it runs on from an earlier one. */
function wasThereBefore({ line, invoice }, series, read) {
  const previous = series.find(([current]) => current === invoice)?.[1];
  const runsOn = (old) =>
    isRecurring(old) && isOneItem(old, line) && Math.abs(old.period?.end - line.period?.start) <= DAY;
  const isOlder = (one) =>
    one.status !== "void" && one.created < previous?.created && subscriptionOf(one) === subscriptionOf(invoice);
  const samePrice = (old) => isRecurring(old) && priceOf(line) && idOf(priceOf(old)) === idOf(priceOf(line));
  return linesOn(previous, samePrice).length > 0 || read.some((one) => isOlder(one) && one.lines.data.some(runsOn));
}

/** An item is gone only if the later invoice lacks it, and the period that was paid for is over or credited. */
function isStillThere({ line, invoice }, series) {
  const [current] = series.find(([, previous]) => previous === invoice) ?? [];
  if (!current) return true;
  const isCredited = linesOn(current, (one) => isProration(one) && one.amount < 0 && isOneItem(one, line)).length > 0;
  const isBilled = (one) =>
    isRecurring(one) && itemOf(one) === itemOf(line) && idOf(priceOf(one)) === idOf(priceOf(line));
  return linesOn(current, isBilled).length > 0 || (line.period?.end > current.created + 3 * DAY && !isCredited);
}

function figureProblems(figure, label, series, read) {
  const cited = citedBy(figure, series.flat()).filter(({ line }) => isRecurring(line));
  const isOfItem = cited.length > 0 && /\badded$/.test(label) && figure.key !== "seats";
  const [, , verb] = [...label.matchAll(COUNTED)][0] ?? [];
  const isAgainst = figure.key === "seats" && verb && (verb === "added") !== figure.amount > 0;
  const isOfGoneItem = /\bremoved$/.test(label) && figure.key === "plan";
  return [
    isOfGoneItem &&
      cited.some((one) => isStillThere(one, series)) &&
      `it says "${figure.label}", but that item is still billed or paid for`,
    isOfItem &&
      cited.some((one) => wasThereBefore(one, series, read)) &&
      `it says "${figure.label}", but that item was billed before`,
    isAgainst &&
      `it says "${figure.label}", which does not explain ${formatMoney(figure.amount, figure.currency, { signed: true })}`,
  ];
}

function directionProblems(text, changes, currency) {
  const sizes = (sign) =>
    changes.filter((change) => change * sign > 0).map((change) => formatMoney(Math.abs(change), currency));
  const wrong = [...text.matchAll(COMPARED)].filter(([, size, word]) => {
    const isOfOtherWay = sizes(word === "more" ? -1 : 1).some((one) => one.endsWith(size));
    return isOfOtherWay && !sizes(word === "more" ? 1 : -1).some((one) => one.endsWith(size));
  });
  return [
    ...wrong.map(([words]) => `it says "${words}", but the invoices show the opposite`),
    /\d, (?:which is )?the same as/.test(text) &&
      !changes.includes(0) &&
      'it says "the same as", but the amounts due differ',
  ];
}

/** "The same as last month" is no answer while a later invoice, which may be the one that is meant, goes unmentioned. */
function passesOver({ inputs, report, calls }, series, read) {
  const isChosen =
    inputs.month || inputs.day || inputs.invoice || calls.some(({ result }) => result?.matches?.[0]?.named?.length);
  return series.flatMap(([current, previous]) => {
    if (isChosen || previous?.amount_due !== current.amount_due || !report.summary.includes("the same as")) return [];
    const later = read.filter(
      (one) =>
        !["draft", "void"].includes(one.status) &&
        subscriptionOf(one) === subscriptionOf(current) &&
        one.currency === current.currency &&
        one.created > current.created,
    );
    const isTold = later.length === 0 || later.some(({ id, number }) => report.summary.includes(number || id));
    return isTold ? [] : `it says "the same as", and leaves out the later invoice ${later[0].number}`;
  });
}

const exclusiveTaxes = (invoice) =>
  (invoice?.total_taxes?.length
    ? invoice.total_taxes
    : invoice?.total_tax_amounts?.length
      ? invoice.total_tax_amounts
      : [{ amount: invoice?.tax ?? 0 }]
  ).filter((tax) => tax.amount !== 0 && tax.tax_behavior !== "inclusive" && !tax.inclusive);
const ratesOn = (invoice) =>
  exclusiveTaxes(invoice)
    .map((tax) => tax.amount / tax.taxable_amount)
    .sort()
    .join();
const discountsOn = (invoice) =>
  (invoice?.total_discount_amounts ?? [{ amount: 1, discount: invoice?.discount?.coupon }])
    .filter(({ amount }) => amount)
    .map(({ discount }) => idOf(discount));
const hasOther = (valuesOn, a, b) => valuesOn(a).some((value) => !valuesOn(b).includes(value));
const ofItems = (valueOf) => (invoice) =>
  linesOn(invoice, (line) => isRecurring(line) || isProration(line)).map(valueOf);
const intervalOf = (line) =>
  JSON.stringify(priceOf(line)?.recurring ?? Math.round((line.period?.end - line.period?.start) / DAY));
const isFree = (line) => isRecurring(line) && line.amount === 0;

/** What the records must show for each cause, as a test of `[current, previous]`. */
const SIGNS = {
  seats_added: (pair) => quantityChanges(pair).some((change) => change > 0),
  seats_removed: (pair) => quantityChanges(pair).some((change) => change < 0),
  tier_changed: ([current]) => linesOn(current, (line) => priceOf(line)?.billing_scheme === "tiered").length > 0,
  interval_changed: ([current, previous]) =>
    hasOther(ofItems(intervalOf), current, previous) || hasOther(ofItems(intervalOf), previous, current),
  item_removed: (pair) =>
    linesOn(pair[1], isRecurring).some((line) => !isStillThere({ line, invoice: pair[1] }, [pair])),
  trial_ended: ([, previous]) => linesOn(previous, isFree).length > 0,
  trial_started: ([current]) => linesOn(current, isFree).length > 0,
  short_first_period: (pair) => pair.some((invoice) => invoice.billing_reason === "subscription_create"),
  mid_period_change: ([current]) => linesOn(current, (line) => isProration(line) && line.amount > 0).length > 0,
  unused_time: ([current]) => linesOn(current, (line) => isProration(line) && line.amount < 0).length > 0,
  earlier_proration: ([, previous]) => sum(linesOn(previous, isProration)) !== 0,
  already_billed: (_, read) => read.some((invoice) => invoice.billing_reason === "subscription_threshold"),
  discount_started: ([current, previous]) => hasOther(discountsOn, current, previous),
  discount_ended: ([current, previous]) => hasOther(discountsOn, previous, current),
  tax_rate_changed: ([current, previous]) =>
    ratesOn(current) && ratesOn(previous) && ratesOn(current) !== ratesOn(previous),
  tax_status_changed: ([current, previous]) =>
    exclusiveTaxes(current).length > 0 !== exclusiveTaxes(previous).length > 0,
};

function findingProblems(report, series, byId) {
  const read = [...byId.values()];
  const named = ["invoice", "compared_with"].flatMap((key) => namedBy(report, key, byId)).map(({ id }) => id);
  const added = report.findings?.find(({ key }) => key === "item_added");
  const isOld = (one) => isRecurring(one.line) && wasThereBefore(one, series, read);
  return [
    ...(report.findings ?? [])
      .filter(({ key }) => Object.hasOwn(SIGNS, key) && !series.some((pair) => SIGNS[key](pair, read)))
      .map(({ key }) => `the invoices do not show the cause "${key}"`),
    added && citedBy(added, series.flat()).some(isOld) && "an item that is called added was billed before",
    named.length > 0 &&
      series.flat().some(({ id }) => !named.includes(id)) &&
      "it names other invoices than it compares",
    namedBy(report, "replaces", byId).some(({ id }) => !series.some(([current]) => current.replaces === id)) &&
      "the invoice that it calls replaced is not void, or another one replaces it",
  ];
}

export default function wordsMatchRecords(evidence) {
  const { report, calls } = evidence;
  const series = comparedIn(report, calls);
  if (series.length === 0) return [];
  const byId = invoicesIn(calls);
  const read = [...byId.values()];
  const names = namesIn(read);
  // A teammate's own figures cite nothing, and come with no words of the method's.
  const figures = report.figures.filter(({ cites }) => cites.length > 0);
  const texts = [report.summary, report.reply, ...figures.map(({ label }) => label)].map((text) =>
    withoutNames(text, names),
  );
  const quantities = series.flatMap(quantityChanges);
  const changes = series.map(([current, previous]) => current.amount_due - (previous?.amount_due ?? 0));
  const withWhole = [...changes, changes.reduce((all, change) => all + change)];
  const problems = [
    ...texts.flatMap((text) => countProblems(text, quantities)),
    ...texts.slice(0, 2).flatMap((text) => directionProblems(text, withWhole, series[0][0].currency)),
    ...figures.flatMap((figure) => figureProblems(figure, withoutNames(figure.label, names), series, read)),
    ...passesOver(evidence, series, read),
    ...findingProblems(report, series, byId),
  ];
  return [...new Set(problems.filter(Boolean))];
}
