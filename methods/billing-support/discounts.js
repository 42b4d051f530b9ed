// Item and invoice discounts, and why one is gone. No field gives that reason, so it is read from the coupon's terms.
import { formatDate } from "knack";
import { comparison, figure, sideBySide, sumOf } from "./figures.js";
import { idOf, issuedAt } from "./invoices.js";

const couponOf = (discount) => discount?.source?.coupon ?? discount?.coupon;

/** Invoices from before 2020 give the coupon's terms and not the amount. */
function fromTerms(invoice) {
  const coupon = invoice.discount?.coupon;
  if (!coupon) return [];
  const base = Math.max(0, sumOf(invoice.lines.data.filter((line) => line.discountable !== false)));
  const amount = coupon.amount_off ? Math.min(coupon.amount_off, base) : Math.round((base * coupon.percent_off) / 100);
  const cites = [`${invoice.id}.discount.coupon.${coupon.amount_off ? "amount_off" : "percent_off"}`];
  return [{ id: coupon.id, discount: invoice.discount, amount: -amount, cites }];
}

/** `total_discount_amounts` holds both levels, so neither the subtotal nor the lines' own discounts are needed. */
export function discountsOf(invoice) {
  if (!invoice.total_discount_amounts) return fromTerms(invoice);
  const attached = [invoice.discount, ...(invoice.discounts ?? [])].filter((discount) => discount?.id);
  return invoice.total_discount_amounts.map(({ amount, discount }, index) => ({
    id: idOf(discount),
    discount: attached.find(({ id }) => id === discount) ?? discount,
    amount: -amount,
    cites: [`${invoice.id}.total_discount_amounts[${index}].amount`],
  }));
}

function nameOf(discount) {
  const coupon = couponOf(discount);
  return coupon ? `coupon ${coupon.name || idOf(coupon)}` : "a discount";
}

/** A deleted discount has lost its `end`. */
function endOf(discount, { duration_in_months: months }) {
  if (discount.end || !discount.start || !months) return discount.end;
  const date = new Date(discount.start * 1000);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime() / 1000;
}

function whyGone(discount, current, timeZone) {
  const name = nameOf(discount);
  const coupon = couponOf(discount) ?? {};
  const end = endOf(discount, coupon);
  if (discount?.invoice || discount?.invoice_item) return { label: `${name} was for the previous invoice only` };
  if (coupon.duration === "once") return { label: `${name} was for one invoice, and is used up` };
  if (end && end <= issuedAt(current)) {
    const day = formatDate(end, timeZone);
    return { label: `${name} ended ${day}`, fact: `The ${name} was due to end on ${day}, before this invoice.` };
  }

  const products = coupon.applies_to?.products;
  const isCovered = (line) =>
    line.discountable !== false &&
    line.amount > 0 &&
    (!products || products.includes(idOf(line.pricing?.price_details?.product ?? line.price?.product)));
  if (!current.lines.data.some(isCovered)) return { label: `${name} covers nothing on this invoice` };

  const term = end ? `It was to run until ${formatDate(end, timeZone)}` : "It had no end date";
  const question = coupon.duration
    ? `Why is the ${name} gone? ${term}, so it was removed or replaced.`
    : `Why is ${name} of the previous invoice gone? The records do not give its terms.`;
  return { label: `${name} no longer applies`, question };
}

/** Matched by discount and not by coupon, since one coupon can be on an invoice twice. */
export function discountFigures(previous, current, { currency, timeZone }) {
  return sideBySide(discountsOf(previous), discountsOf(current), ({ id }) => id).map(([before, after]) => {
    const { discount } = before[0] ?? after[0];
    if (sumOf(before) === 0) return figure("discounts", `${nameOf(discount)} applied`, before, after);
    if (sumOf(after) !== 0) return comparison("discounts", nameOf(discount), before, after, currency);
    const { label, ...notes } = whyGone(discount ?? {}, current, timeZone);
    return { ...figure("discounts", label, before, after), ...notes };
  });
}
