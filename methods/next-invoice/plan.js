const MOST_PREVIEWED = 10;
const SEAT = /seat|user|licen[cs]e|member|agent/i;

export const nameOf = (price) => price.product?.name ?? price.nickname ?? "the subscription";

/** A flat plan also has a quantity, of 1, and more of it is not more seats. */
function seatItems(subscriptions) {
  const licensed = subscriptions.flatMap((subscription) =>
    subscription.items.data
      .filter(({ price }) => price.recurring?.usage_type !== "metered")
      .map((item) => ({ subscription, item })),
  );
  const named = licensed.filter(({ item: { price } }) =>
    SEAT.test(`${nameOf(price)} ${price.product?.unit_label ?? ""}`),
  );
  return named.length > 0 ? named : licensed.filter(({ item }) => item.quantity > 1);
}

/** One match for each thing that the request can mean. With several, Knack asks which. */
export default function plan({ who, subscriptions, asked }) {
  if (!who.stripe) return { stop: who.noStripe };
  const running = subscriptions.filter(({ status }) => !["canceled", "incomplete_expired"].includes(status));
  const named = running.filter(({ id }) => who.named.includes(id));
  const live = named.length > 0 ? named : running;
  const { moreSeats, fewerSeats, seats } = asked;
  const [count, another] = [moreSeats, fewerSeats, seats].filter((one) => typeof one === "number");
  if (count === undefined)
    return {
      matches: [{ label: who.name, value: who.value, live: live.slice(0, MOST_PREVIEWED), liveCount: live.length }],
    };
  if (another !== undefined || !Number.isInteger(count) || count < 0)
    return { stop: "I can price one change at a time. Give one whole number of seats: more, fewer, or in all." };

  const items = seatItems(live);
  if (items.length === 0) return { stop: `${who.name} has no subscription that is priced by the seat.` };
  const chosen = items.filter(({ item }) => item.id === asked.item);
  const matches = (chosen.length > 0 ? chosen : items).map(({ subscription, item }) => ({
    label: `${item.quantity} × ${nameOf(item.price)}`,
    value: item.id,
    live: [subscription],
    item,
    change: {
      item: item.id,
      quantity: seats ?? item.quantity + (moreSeats ?? -fewerSeats),
      at: Math.floor(Date.now() / 1000),
    },
  }));
  const possible = matches.filter(({ change }) => change.quantity >= 0);
  return possible.length > 0 ? { matches: possible } : { stop: `${who.name} has only ${matches[0].label}.` };
}
