// Holds a report against the invoices that the run read. It shares no code with the method, so that a fault there is not
// repeated here. Seats, plan and usage are held only as a sum: which of them a price belongs to is the team's to teach.
import { formatMoney } from "knack";
import { comparedIn, isProration, isRecurring, sum } from "./records.js";

const RECURRING = ["seats", "plan", "usage"];
const NAMES = {
  recurring: "seats, plan and usage together",
  proration: "proration",
  one_off: "one-off items",
  discounts: "discounts",
  tax: "tax",
  shipping: "shipping",
  credits: "credits",
};

const bucketOf = (key) => (RECURRING.includes(key) ? "recurring" : key);

function bucketOfLine(line, citedUnder) {
  if (isProration(line)) return "proration";
  if (isRecurring(line)) return "recurring";
  // A plain item may really be tax or a discount, so it counts under the figure that cites it.
  return citedUnder.get(`${line.id}.amount`) ?? "one_off";
}

function bucketsOf(invoice, citedUnder) {
  const { total, ending_balance: ending, total_taxes: taxes, total_tax_amounts: olderTaxes } = invoice;
  const starting = invoice.starting_balance ?? 0;
  const allTaxes = taxes?.length ? taxes : olderTaxes?.length ? olderTaxes : [{ amount: invoice.tax ?? 0 }];
  const grants = invoice.total_pretax_credit_amounts?.filter(({ type }) => type !== "discount");
  const balance = ending == null ? Math.max(starting, -total) : starting - ending;
  const buckets = {
    discounts: -sum(invoice.total_discount_amounts),
    tax: sum(allTaxes.filter((tax) => tax.tax_behavior !== "inclusive" && !tax.inclusive)),
    shipping: invoice.shipping_cost?.amount_subtotal ?? 0,
    credits: balance - sum(grants) - (invoice.pre_payment_credit_notes_amount ?? 0),
  };
  for (const line of invoice.lines.data) {
    const bucket = bucketOfLine(line, citedUnder);
    buckets[bucket] = (buckets[bucket] ?? 0) + line.amount;
  }
  return buckets;
}

/** Seats that cite nothing are a teammate's word, and need at least a quantity that changed. */
function claimsSeatsFromNothing(figures, series) {
  const quantitiesOn = (invoice) =>
    invoice?.lines.data
      .filter((line) => bucketOfLine(line, new Map()) === "recurring")
      .map((line) => Number(line.quantity_decimal ?? line.quantity))
      .sort()
      .join();
  const isClaimed = figures.some(({ key, amount, cites }) => key === "seats" && amount !== 0 && cites.length === 0);
  return isClaimed && series.every(([current, previous]) => quantitiesOn(current) === quantitiesOn(previous));
}

/** A key that the team has added takes over charges of one kind: the kind that lacks just that amount, or else recurring. */
function amountsByBucket(figures, changeIn) {
  const amounts = Object.fromEntries(Object.keys(NAMES).map((bucket) => [bucket, 0]));
  const { known = [], added = [] } = Object.groupBy(figures, ({ key }) => (bucketOf(key) in NAMES ? "known" : "added"));
  for (const { key, amount } of known) amounts[bucketOf(key)] += amount;
  for (const [key, group] of Map.groupBy(added, (figure) => figure.key)) {
    // Plain items that it cites are counted under its own key already.
    const rest = sum(group) - changeIn(key);
    amounts[Object.keys(NAMES).find((bucket) => changeIn(bucket) - amounts[bucket] === rest) ?? "recurring"] += rest;
  }
  return amounts;
}

export default function agreesWithInvoices({ report, calls }) {
  const { total, figures, sources } = report;
  if (!total) return ["the report gives no total"];
  const inSources = sources.map(({ id }) => id);
  const series = comparedIn(report, calls);
  const cited = series.flat();
  if (cited.length === 0) return ["the total cites the amount due of no invoice that was read"];

  const signed = series.flatMap((invoices) => invoices.map((invoice, index) => ({ invoice, sign: index ? -1 : 1 })));
  const citedUnder = new Map(figures.flatMap(({ key, cites }) => cites.map((cite) => [cite, bucketOf(key)])));
  const buckets = signed.map(({ invoice }) => ({ ...bucketsOf(invoice, citedUnder), due: invoice.amount_due }));
  const changeIn = (bucket) => signed.reduce((all, { sign }, index) => all + sign * (buckets[index][bucket] ?? 0), 0);
  const money = (amount) => formatMoney(amount, cited[0].currency, { signed: true });
  const differs = (name, recorded, given) =>
    recorded !== given && `the invoices show ${money(recorded)} for ${name}, not ${money(given)}`;
  const reported = amountsByBucket(figures, changeIn);

  return [
    series.some((invoices) => invoices.length > 2) && "the total cites more than two invoices of one subscription",
    cited.some(({ customer }) => customer !== cited[0].customer) && "the invoices belong to different customers",
    cited.some(({ currency }) => currency !== total.currency) && "the total is not in the invoices' currency",
    cited.some(({ id }) => !inSources.includes(id)) && "an invoice that was compared is not among the sources",
    claimsSeatsFromNothing(figures, series) && "the invoices show no change in any quantity, so none of it is seats",
    differs("the change in the amount due", changeIn("due"), total.amount),
    ...Object.entries(NAMES).map(([bucket, name]) => differs(name, changeIn(bucket), reported[bucket])),
  ].filter(Boolean);
}
