import { formatDate, formatMoney, isoDate, toMinorUnits } from "knack";
import { describe } from "./states.js";
import { dashboardUrl, letterTo } from "./words.js";

const MOST_OTHERS = 5;
/** A refund that was sent longer ago than this is hardly the one that a customer is waiting for. */
const OLD_DAYS = 45;

const amountOf = ({ amount, currency }) => formatMoney(amount, currency);

function onNone({ who, amount }, others) {
  const { balance, currency } = who.stripe;
  const wanted = amount?.currency ?? currency ?? "usd";
  const of = amount ? ` of ${formatMoney(toMinorUnits(amount.value, wanted), wanted)}` : "";
  const credit =
    balance < 0 && `${formatMoney(-balance, currency)} of account credit, which goes towards the next invoice.`;
  return {
    summary: `Stripe shows no refund${of} for ${who.name}.`,
    facts: [credit && `They have ${credit}`, ...others.facts, ...who.facts].filter(Boolean),
    openQuestions: ["Was one promised, or paid outside Stripe? The conversation may say.", ...others.questions],
    sources: who.sources,
    reply: letterTo(who, [`I can't see a refund${of} on your account so far.`, credit && `You have ${credit}`]),
  };
}

export default function answer(records) {
  const { who, amount, timeZone } = records;
  if (!who.stripe) return { stop: who.noStripe };
  const { refunds, hasMore } = records.refunds;
  const day = (seconds) => formatDate(seconds, timeZone);
  const isOfNamed = refunds.some(({ charge }) => who.named.includes(charge.id));
  const refund = refunds.find(
    (one) =>
      (!isOfNamed || who.named.includes(one.charge.id)) &&
      (!amount || one.amount === toMinorUnits(amount.value, one.currency)),
  );
  const rest = refunds.filter((one) => one !== refund);
  const others = {
    facts: [
      ...rest
        .slice(0, MOST_OTHERS)
        .map(
          (one) =>
            `Another refund, of ${amountOf(one)}, ${describe(one, day(one.created))?.team ?? `is ${one.status}.`}`,
        ),
      rest.length > MOST_OTHERS && `Only ${MOST_OTHERS} of their ${rest.length} other refunds are listed.`,
    ],
    questions: hasMore ? ["Was an older payment refunded? Only the newest 1,000 charges were read."] : [],
  };
  if (!refund) return onNone(records, others);

  const { id, charge, created, currency } = refund;
  const standing = describe(refund, day(created));
  if (!standing) return { stop: `Stripe gives the refund ${id} a status that I do not know: ${refund.status}.` };
  const { state, key } = standing;
  const { reference, type } = (state === "sent" && refund.destination_details?.card) || {};
  const reversal =
    type === "reversal" && "It went as a reversal, so the original charge drops off the statement and no credit shows.";
  const isOld = state === "sent" && !amount && Date.now() / 1000 - created > OLD_DAYS * 86_400;
  const payment = `the payment of ${amountOf(charge)} on ${day(charge.created)}`;
  const url = dashboardUrl("payments", charge, who);
  const arithmetic = [
    {
      text: `${amountOf(charge)} paid − ${amountOf(refund)} refund = ${formatMoney(charge.amount - refund.amount, currency)}`,
      url,
    },
  ];
  return {
    summary: `${who.name}'s ${rest.length > 0 && !amount && !isOfNamed ? "latest " : ""}refund of ${amountOf(refund)} ${standing.team}`,
    figures: [{ key, label: `of ${payment}`, amount: refund.amount, currency, cites: [`${id}.amount`], arithmetic }],
    findings: [
      { key: "state", value: state, cites: [`${id}.status`] },
      { key: "date", value: isoDate(created, timeZone), cites: [`${id}.created`] },
      { key: "payment", value: charge.id, cites: [`${id}.charge.id`] },
    ],
    facts: [
      key === "failed" &&
        `Stripe counts ${formatMoney(charge.amount_refunded ?? 0, currency)} of that payment as refunded.`,
      reversal,
      reference && `Their bank can trace it by the reference ${reference}.`,
      ...others.facts,
      ...who.facts,
    ].filter(Boolean),
    openQuestions: [
      state === "failed" && "How should they get the money? Stripe does not try a failed refund again.",
      isOld && "Are they waiting for a newer refund? Stripe shows none since this one.",
      ...others.questions,
    ].filter(Boolean),
    sources: [{ label: `Payment of ${day(charge.created)}, with its refund`, id: charge.id, url }, ...who.sources],
    reply: letterTo(who, [
      `Your refund of ${amountOf(refund)} ${standing.customer}`,
      reversal,
      state === "sent" &&
        !reversal &&
        `It is for ${payment}. How soon it shows on your statement depends on your bank.`,
      reference && `If you can't see it, your bank can trace it by the reference ${reference}.`,
    ]),
  };
}
