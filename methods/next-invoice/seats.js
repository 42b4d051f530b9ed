// What another number of seats would cost: the difference between two of Stripe's previews.
import { formatMoney } from "knack";
import { isProration, priceOf, sumOf } from "./changes.js";
import { nameOf } from "./plan.js";

export function quote({ who, plan: { item, change }, changed }, { invoice, url }, day) {
  const { currency } = invoice;
  const money = (amount) => formatMoney(amount, currency);
  const own = ({ lines }) => lines.data.filter((line) => (priceOf(line)?.id ?? priceOf(line)) === item.price.id);
  function difference(key, label, isWanted) {
    const [before, after] = [invoice, changed].map((one) => own(one).filter(isWanted));
    const amount = sumOf(after) - sumOf(before);
    // A line that both previews hold has no part in the difference.
    const moved = [...before, ...after].filter(
      (one) =>
        ![before, after].every((lines) => lines.some((line) => line.id === one.id && line.amount === one.amount)),
    );
    const text = `${money(sumOf(after))} with ${change.quantity} − ${money(sumOf(before))} with ${item.quantity} = ${money(amount)}, by Stripe's previews`;
    return { key, label, amount, currency, cites: moved.map(({ id }) => `${id}.amount`), arithmetic: [{ text, url }] };
  }
  const { interval, interval_count: count } = item.price.recurring;
  const period = count > 1 ? `every ${count} ${interval}s` : `a ${interval}`;
  const move = `from ${item.quantity} to ${change.quantity} × ${nameOf(item.price)}`;
  const recurring = difference("recurring", move, (line) => !isProration(line));
  const rest = difference("part_period", `once, if changed on ${day(change.at)}`, isProration);
  const isAdjusted = changed.amount_due - invoice.amount_due !== recurring.amount + rest.amount;
  const cost = `${money(Math.abs(recurring.amount))} ${recurring.amount < 0 ? "less" : "more"} ${period}${isAdjusted ? ", before any discount, tax or credit" : ""}`;
  const once =
    rest.amount === 0
      ? ""
      : ` Changed today, the rest of this period ${rest.amount < 0 ? "gives a credit of" : "adds"} ${money(Math.abs(rest.amount))}, once.`;
  const next = `The invoice of ${day(changed.created)} would be ${money(changed.amount_due)} instead of ${money(invoice.amount_due)}.`;
  const arithmetic = [
    {
      text: `${money(invoice.amount_due)} as it stands + ${money(changed.amount_due - invoice.amount_due)} for the change = ${money(changed.amount_due)}`,
      url,
    },
  ];
  return {
    summary: `Going ${move} would cost ${who.name} ${cost}.${once} ${next}`,
    figures: [
      recurring,
      rest,
      {
        key: "changed",
        label: day(changed.created),
        amount: changed.amount_due,
        currency,
        cites: [`${changed.id}.amount_due`],
        arithmetic,
      },
    ],
    facts: ["This is Stripe's preview with its usual proration. Nothing has been changed."],
    reply: [`Going ${move} would cost ${cost}.${once}`, `${next} This is an estimate, and nothing has been changed.`],
  };
}
