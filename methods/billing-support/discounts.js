// Item and invoice discounts, and why one is gone. No field gives that reason, so it is read from the coupon's terms.
import { formatDate, formatMoney } from "knack";
import { comparison, figure, howItChanged, sideBySide, sumOf } from "./figures.js";
import { idOf, issuedAt, placeOf } from "./invoices.js";
import { monthsAfter } from "./periods.js";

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

/** A coupon's id may be a code that was never meant for this customer. */
function publicNameOf(discount) {
  const name = couponOf(discount)?.name;
  if (!name) return "a discount";
  return /discount$/i.test(name) ? `the ${name}` : `the ${name} discount`;
}

function entriesOf(invoice) {
  const base = sumOf(invoice.lines.data.filter((line) => line.discountable !== false));
  return discountsOf(invoice).map((entry) => {
    const percent = couponOf(entry.discount)?.percent_off;
    const isOfWhole = percent && Math.round((base * percent) / 100) === -entry.amount;
    const how = isOfWhole ? `−${percent}% × ${formatMoney(base, invoice.currency)}` : null;
    return { ...entry, name: nameOf(entry.discount), how, on: placeOf(invoice) };
  });
}

/** A deleted discount has lost its `end`. */
function endOf(discount, { duration_in_months: months }) {
  return discount.end || !discount.start || !months ? discount.end : monthsAfter(discount.start, months);
}

function whyGone(discount, current, timeZone) {
  const name = nameOf(discount);
  const coupon = couponOf(discount) ?? {};
  const end = endOf(discount, coupon);
  const told = (what) => ({ label: `${name} ${what}`, because: `${publicNameOf(discount)} ${what}` });
  if (discount?.invoice || discount?.invoice_item) return told("was for the previous invoice only");
  if (coupon.duration === "once") return told("was for one invoice, and is used up");
  if (end && end <= issuedAt(current)) {
    const day = formatDate(end, timeZone);
    return {
      ...told(`ended on ${day}`),
      label: `${name} ended ${day}`,
      fact: `The ${name} was due to end on ${day}, before this invoice.`,
    };
  }

  const products = coupon.applies_to?.products;
  const isCovered = (line) =>
    line.discountable !== false &&
    line.amount > 0 &&
    (!products || products.includes(idOf(line.pricing?.price_details?.product ?? line.price?.product)));
  if (!current.lines.data.some(isCovered))
    return { ...told("covers nothing on this invoice"), cause: "discount_changed" };

  const term = end ? `It was to run until ${formatDate(end, timeZone)}` : "It had no end date";
  const question = coupon.duration
    ? `Why is the ${name} gone? ${term}, so it was removed or replaced.`
    : `Why is ${name} of the previous invoice gone? The records do not give its terms.`;
  return { ...told("no longer applies"), question };
}

/** Matched by discount and not by coupon, since one coupon can be on an invoice twice. */
export function discountFigures(previous, current, { currency, timeZone, isAlone, isFirst }) {
  return sideBySide(entriesOf(previous), entriesOf(current), ({ id }) => id).map(([before, after]) => {
    const { discount } = before[0] ?? after[0];
    if (sumOf(before) === 0) {
      // With no invoice to compare with, nothing shows that the discount is new.
      const cause = before.length === 0 && (isFirst || !isAlone) ? "discount_started" : "discount_changed";
      const because = `${publicNameOf(discount)} was applied`;
      return figure("discounts", `${nameOf(discount)} applied`, before, after, { cause, because });
    }
    if (sumOf(after) !== 0) {
      const because = howItChanged(publicNameOf(discount), before, after, currency);
      return comparison("discounts", nameOf(discount), before, after, currency, { cause: "discount_changed", because });
    }
    const { label, ...notes } = whyGone(discount ?? {}, current, timeZone);
    return figure("discounts", label, before, after, { cause: "discount_ended", ...notes });
  });
}
