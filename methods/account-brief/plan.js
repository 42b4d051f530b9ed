const STANDINGS = {
  past_due: "past due",
  unpaid: "unpaid",
  paused: "paused",
  incomplete: "awaiting its first payment",
};

export const hasEnded = ({ status }) => status === "canceled" || status === "incomplete_expired";

function describeItem({ price, quantity }) {
  const name = price.product?.name ?? price.nickname ?? price.id;
  if (price.recurring.usage_type === "metered") return `${name} by usage`;
  return quantity === 1 ? name : `${quantity} × ${name}`;
}

export function planOf(subscription) {
  return subscription.items.data.map(describeItem).join(" + ");
}

/** The earliest renewal of a subscription that is in good standing and not set to end. */
export function renewalOf(subscriptions) {
  const [item] = subscriptions
    .filter(({ status, cancel_at, cancel_at_period_end }) => status === "active" && !cancel_at && !cancel_at_period_end)
    .flatMap(({ items }) => items.data.slice(0, 1).filter(({ current_period_end }) => current_period_end))
    .sort((a, b) => a.current_period_end - b.current_period_end);
  return item && { at: item.current_period_end, cite: `${item.id}.current_period_end` };
}

function nextEvent(subscription, day) {
  const [item] = subscription.items.data;
  if (subscription.cancel_at || subscription.cancel_at_period_end)
    return `It is set to end on ${day(subscription.cancel_at ?? item.current_period_end)}.`;
  if (subscription.status === "trialing") return `The trial ends on ${day(subscription.trial_end)}.`;
  if (STANDINGS[subscription.status]) return `It is ${STANDINGS[subscription.status]}.`;
  if (subscription.pause_collection) return "Collection is paused.";
  // The older API shape keeps the period elsewhere.
  return item.current_period_end ? `It renews on ${day(item.current_period_end)}.` : "It is active.";
}

function describeDiscount(discount, day) {
  const coupon = discount.source?.coupon ?? discount.coupon;
  const name = coupon?.name ?? coupon?.id;
  return `${name ? `Coupon ${name}` : "A discount"} applies${discount.end ? ` until ${day(discount.end)}` : ""}.`;
}

export function describeSubscription(subscription, day) {
  if (hasEnded(subscription))
    return `${planOf(subscription)} ended${subscription.ended_at ? ` on ${day(subscription.ended_at)}` : ""}.`;
  const { interval, interval_count: count } = subscription.items.data[0].price.recurring;
  return [
    `${planOf(subscription)}, billed every ${count > 1 ? `${count} ${interval}s` : interval}.`,
    nextEvent(subscription, day),
    ...(subscription.discounts ?? []).map((discount) => describeDiscount(discount, day)),
  ].join(" ");
}
