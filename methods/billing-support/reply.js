// The draft that a teammate may send to the customer. It uses the figures alone: the summary, facts and open
// questions are written for teammates, and may name internal matters.
import { formatMoney } from "knack";

const NAMES = {
  seats: "Seats",
  plan: "Plan",
  usage: "Usage",
  proration: "Proration",
  one_off: "One-off items",
  discounts: "Discounts",
  tax: "Tax",
  shipping: "Shipping",
  credits: "Credits",
};

const signed = ({ amount, currency }) => formatMoney(amount, currency, { signed: true });

/** It also gets `contactName`, the contact's full name, which is null when there is none. */
export function replyFor({ report: { figures, total, unexplained } }) {
  if (figures.length === 0 || unexplained !== 0) return null;
  return [
    "Hello,",
    "",
    "Thanks for asking. Here is what makes up the difference:",
    "",
    ...figures.map((figure) => `- ${NAMES[figure.key] ?? figure.key} (${figure.label}): ${signed(figure)}`),
    "",
    `Together that comes to ${signed(total)}.`,
  ].join("\n");
}
