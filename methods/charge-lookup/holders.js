import { toMinorUnits } from "knack";

/** The customers who may hold the card. Four digits are not unique, so with several Knack asks. */
export default function holders({ charges, card, amount, offers }) {
  const fitting = charges.filter((charge) => !amount || charge.amount === toMinorUnits(amount.value, charge.currency));
  const ids = [...new Set(fitting.flatMap(({ customer }) => customer?.id ?? []))];
  if (ids.length > 0 || offers) return { ids };
  if (fitting.length > 0) return { stop: `The charge ${fitting[0].id} fits, but it belongs to no Stripe customer.` };
  const what = `charge ${amount ? "of that amount " : ""}on a card ending in ${card.last4}`;
  return {
    stop: `Stripe shows no ${what} in the last ${card.days} days. If you know the customer, ask again with their name.`,
  };
}
