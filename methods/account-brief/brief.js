import { formatDate, formatMoney } from "knack";
import { identify, stripeLink } from "./identity.js";
import { moneyOf } from "./money.js";
import { describeSubscription, hasEnded, planOf } from "./plan.js";

const MOST_CONVERSATIONS = 5;

function billingOf({ who, account: { customer }, invoices, charges, subscriptions }, day) {
  if (!customer) {
    const doubt = "What do they pay? No Stripe customer matches, so put their Stripe id on the Intercom contact.";
    return {
      summary: `${who.name} was not found in Stripe.`,
      figures: [],
      facts: [],
      openQuestions: [doubt],
      sources: [],
    };
  }
  const { figures, latest, isDisputed, isPartial } = moneyOf({ customer, invoices, charges }, day);
  const amountsOf = (wanted) =>
    figures
      .filter(({ key }) => key === wanted)
      .map(({ amount, currency }) => formatMoney(amount, currency))
      .join(" and ");
  const live = subscriptions.filter((subscription) => !hasEnded(subscription));
  const plan = live.length > 0 ? `is on ${live.map(planOf).join(" and ")}` : "has no current subscription";
  const spend = `${isPartial ? "at least " : ""}${amountsOf("spend") || "nothing"}`;
  const refunds = amountsOf("refunded") && `, before refunds of ${amountsOf("refunded")}`;
  const owed = amountsOf("outstanding") && ` ${amountsOf("outstanding")} is outstanding.`;
  return {
    summary: `${who.name} ${plan}, and paid ${spend} on invoices in the last 12 months${refunds}.${owed}`,
    figures,
    facts: [
      ...(live.length > 0 ? live : subscriptions.slice(0, 1)).map((subscription) =>
        describeSubscription(subscription, day),
      ),
      ...(isDisputed ? ["They disputed a payment in the last 12 months."] : []),
    ],
    openQuestions: isPartial ? ["What is the year's whole spend? Only the newest invoices and charges were read."] : [],
    sources: latest ? [stripeLink(`Invoice ${latest.number}`, "invoices", latest)] : [],
  };
}

function talkOf({ who, conversations: { conversations, hasMore } }, day) {
  const shown = conversations.slice(0, MOST_CONVERSATIONS);
  const open = conversations.filter(({ state }) => state !== "closed").length;
  return {
    summary:
      conversations.length === 0
        ? "The contact has had no conversations."
        : `Open or snoozed: ${open} of the contact's ${hasMore ? "newest " : ""}${conversations.length} conversation${conversations.length === 1 ? "" : "s"}.`,
    // Quoted, because a subject is the customer's own words.
    facts: shown.map(({ updated_at, state, subject }) => `Conversation of ${day(updated_at)} (${state}): "${subject}"`),
    openQuestions:
      who.contactCount > 1 ? ["What have their colleagues asked? Only this contact's conversations were read."] : [],
    sources: shown.map(({ id, url, updated_at }) => ({ label: `Conversation of ${day(updated_at)}`, id, url })),
  };
}

export default function brief(records) {
  const day = (seconds) => formatDate(seconds, records.timeZone);
  const billing = billingOf(records, day);
  const talk = talkOf(records, day);
  const identity = identify(records.who, records.account);
  return {
    summary: `${billing.summary} ${talk.summary}`,
    figures: billing.figures,
    facts: [...billing.facts, ...talk.facts, ...identity.facts],
    openQuestions: [...billing.openQuestions, ...talk.openQuestions],
    sources: [...identity.sources, ...billing.sources, ...talk.sources],
  };
}
