// What the payments come to, in words for the team (`summary`) and for the customer (`reply`).
import { formatMoney } from "knack";
import { isTaken, subscriptionOf } from "./duplicates.js";

const amountOf = ({ amount, currency }) => formatMoney(amount, currency);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function itemsOn({ lines }) {
  const nameOf = (line) => line.pricing?.price_details?.price?.product?.name ?? line.description;
  const names = [...new Set(lines.data.map(nameOf).filter(Boolean))];
  return `${names.slice(0, 3).join(", ")}${names.length > 3 || lines.has_more ? " and more" : ""}`;
}

export function purposeOf({ invoice }) {
  if (!invoice) return "no invoice that I can find";
  const items = itemsOn(invoice);
  const what = items && subscriptionOf(invoice) ? `the subscription to ${items}` : items;
  return `invoice ${invoice.number}${what ? `, ${what}` : ""}`;
}

function apart({ extra, kept }, day) {
  const [first, second] = [kept.created, extra.created].sort((a, b) => a - b);
  if (day(first) !== day(second)) return `(on ${day(first)} and ${day(second)})`;
  const minutes = Math.round((second - first) / 60);
  const gap = minutes < 120 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour");
  return `on ${day(first)}, ${minutes === 0 ? "within a minute" : `${gap} apart`}`;
}

/** What is still to go back. Either of the two payments may be the one that was refunded. */
export function overpaidBy({ extra, kept }) {
  return Math.max(0, extra.amount - (extra.amount_refunded ?? 0) - (kept.amount_refunded ?? 0));
}

export function onDuplicate(name, [pair, ...others], day) {
  const { extra, kept, isSure } = pair;
  const twice = `${amountOf(extra)} twice ${apart(pair, day)}`;
  if (!isSure) {
    const invoices = [kept, extra].flatMap(({ invoice }) => invoice?.number ?? []);
    const ties = [
      "Neither is tied to an invoice",
      `Only one is tied to an invoice, ${invoices[0]}`,
      `They paid ${invoices.join(" and ")}`,
    ];
    return {
      explanation: "a possible duplicate",
      summary: `${name} paid ${twice}. ${ties[invoices.length]}, and the records do not show whether both were meant.`,
      question: "Were both payments meant? Look at the two in Stripe before you tell the customer.",
      reply: [`I can see that you paid ${twice}.`, "Were you expecting both payments?"],
    };
  }
  const left = overpaidBy(pair);
  const money = formatMoney(left, extra.currency);
  const partly = left < extra.amount ? `${money} of the extra payment` : "The extra payment";
  const refund = left === 0 ? "The extra payment has been refunded." : `${partly} has not been refunded.`;
  const more = others.length > 0 ? ` ${counted(others.length, "more payment")} may repeat another.` : "";
  return {
    explanation: left === 0 ? "a refunded duplicate" : "a duplicate",
    summary: `${name} was charged ${twice}, for one invoice, ${kept.invoice.number}. ${refund}${more}`,
    reply: [
      `You were charged ${twice}, for invoice ${kept.invoice.number}, and only one payment was due. I'm sorry about that.`,
      left === 0 ? refund : `So far, ${partly.replace("The", "the")} has not been refunded.`,
    ],
  };
}

export function onOneCharge(name, charge, day) {
  const card = charge.payment_method_details?.card?.last4;
  const what = `${amountOf(charge)} on ${day(charge.created)}${card ? ` on the card ending in ${card}` : ""}`;
  const refunded =
    charge.amount_refunded > 0
      ? ` ${formatMoney(charge.amount_refunded, charge.currency)} of it has been refunded.`
      : "";
  const untaken = {
    failed: "That attempt failed, so no money was taken.",
    pending: "The payment is still being processed.",
  };
  const fate = isTaken(charge)
    ? `It was taken once.${refunded}`
    : (untaken[charge.status] ?? "The amount was only held, and not taken.");
  return {
    explanation: charge.status === "failed" ? "a failed attempt" : "no duplicate",
    summary: `The charge of ${what} is ${name}'s, for ${purposeOf(charge)}. ${fate}`,
    question: !charge.invoice && "What was it for? Its page in Stripe may say.",
    reply: [
      `The charge of ${what} ${charge.invoice ? `was for ${purposeOf(charge)}` : "was made on your account with us"}.`,
      fate,
    ],
  };
}

export function onNoDuplicate(name, charges, span, day) {
  const taken = charges.filter(isTaken);
  const subscriptions = [...Map.groupBy(taken, ({ invoice }) => subscriptionOf(invoice))]
    .filter(([id]) => id)
    .map(
      ([, [latest]]) =>
        `${itemsOn(latest.invoice) || latest.invoice.number} (${amountOf(latest)} on ${day(latest.created)})`,
    );
  const failed = charges.find(
    (charge) => charge.status === "failed" && taken.some(({ amount }) => amount === charge.amount),
  );
  const list = taken.map(
    (charge) => `- ${amountOf(charge)} on ${day(charge.created)}${charge.invoice ? `, for ${purposeOf(charge)}` : ""}`,
  );
  const verdict = (explanation, reason) => ({
    explanation,
    summary: `${name} was not charged twice ${span}. ${reason}`,
    reply: [
      `You were not charged twice ${span}. ${reason}`,
      list.length > 0 && ["Here is what you paid:", ...list].join("\n"),
    ],
  });
  if (subscriptions.length > 1)
    return verdict(
      "several subscriptions",
      `There are ${subscriptions.length} subscriptions, each billed on its own: ${subscriptions.join(" and ")}.`,
    );
  if (failed)
    return verdict(
      "a failed attempt",
      `An attempt to charge ${amountOf(failed)} failed on ${day(failed.created)}. A bank may list it, but it took no money.`,
    );
  if (taken.length === 0) return verdict("no duplicate", "No payment went through in that time.");
  const latest = `${amountOf(taken[0])} on ${day(taken[0].created)}${taken[0].invoice ? `, for ${purposeOf(taken[0])}` : ""}`;
  return verdict(
    "no duplicate",
    taken.length === 1
      ? `There was one payment: ${latest}.`
      : `None of the ${taken.length} payments repeats another. The latest was ${latest}.`,
  );
}
