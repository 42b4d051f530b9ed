import { formatDate, formatMoney, isoDate } from "knack";
import { moneyOf, overdueOf } from "./money.js";
import { describeSubscription, hasEnded, planOf, renewalOf } from "./plan.js";

const MOST_CONVERSATIONS = 5;
const MOST_LINKED = 5;

function billingOf({ who, invoices, charges, subscriptions, timeZone }, day) {
  const customer = who.stripe;
  if (!customer) {
    return {
      summary: `${who.name} was not found in Stripe.`,
      figures: [],
      findings: [],
      facts: [],
      openQuestions: [`What do they pay? ${who.noStripe}`],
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
  const overdue = overdueOf(invoices.invoices);
  const late = overdue.sums.map(({ amount, currency }) => formatMoney(amount, currency)).join(" and ");
  const lateness = late && ` Of that, ${late} is overdue, since ${day(overdue.oldest.at)}.`;
  const [sum, otherCurrency] = overdue.sums;
  const renewal = renewalOf(live);
  const dateFinding = (key, { at, cite }) => ({ key, value: isoDate(at, timeZone), cites: [cite] });
  const linked = [...new Set([...overdue.invoices.slice(0, MOST_LINKED), ...(latest ? [latest] : [])])];
  return {
    summary: `${who.name} ${plan}, and paid ${spend} on invoices in the last 12 months${refunds}.${owed}${lateness}`,
    figures,
    findings: [
      sum &&
        !otherCurrency && {
          key: "overdue",
          value: sum.amount,
          currency: sum.currency,
          cites: sum.cites,
          arithmetic: sum.arithmetic,
        },
      sum && dateFinding("overdue_since", overdue.oldest),
      renewal && dateFinding("renews", renewal),
    ].filter(Boolean),
    facts: [
      ...(live.length > 0 ? live : subscriptions.slice(0, 1)).map((subscription) =>
        describeSubscription(subscription, day),
      ),
      ...(isDisputed ? ["They disputed a payment in the last 12 months."] : []),
    ],
    openQuestions: isPartial ? ["What is the year's whole spend? Only the newest invoices and charges were read."] : [],
    sources: linked.map(({ id, number }) => ({
      label: `Invoice ${number}`,
      id,
      url: customer.url.replace(/customers\/.*/, `invoices/${id}`),
    })),
  };
}

function talkOf({ who, conversations: listed }, day) {
  if (!listed)
    return {
      summary: "No conversations were read, as I have no Intercom contact for them.",
      facts: [],
      openQuestions: [],
      sources: [],
    };
  const { conversations, hasMore } = listed;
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
  return {
    summary: `${billing.summary} ${talk.summary}`,
    figures: billing.figures,
    findings: billing.findings,
    facts: [...billing.facts, ...talk.facts, ...records.who.facts],
    openQuestions: [...billing.openQuestions, ...talk.openQuestions],
    sources: [...records.who.sources, ...billing.sources, ...talk.sources],
  };
}
