import { formatDate, formatMoney, isoDate } from "knack";
import { changesBetween, isUsage } from "./changes.js";
import { nameOf } from "./plan.js";
import { quote } from "./seats.js";
import { dashboardUrl, letterTo } from "./words.js";

const PERIODIC = ["subscription_cycle", "subscription_create"];

const planOf = ({ items }) => items.data.map(({ price }) => nameOf(price)).join(" + ");
const directionOf = (change) => ["lower", "the same", "higher"][Math.sign(change) + 1];

function outlookOf(subscription, invoice, earlier, who) {
  const last = earlier?.find(
    ({ status, billing_reason, currency }) =>
      PERIODIC.includes(billing_reason) && !["draft", "void"].includes(status) && currency === invoice?.currency,
  );
  const url = dashboardUrl("subscriptions", subscription, who);
  return {
    subscription,
    invoice,
    last,
    url,
    hasUsage: invoice?.lines.data.some(isUsage),
    change: last && invoice.amount_due - last.amount_due,
  };
}

/** Finishes a sentence that starts with "the next invoice". Usage can only grow, so such an amount is a floor. */
function describe({ invoice, last, change, hasUsage }, day) {
  const money = (amount) => formatMoney(amount, invoice.currency);
  const amount = `${hasUsage ? "stands at" : "is expected to be"} ${money(invoice.amount_due)}${hasUsage ? " so far, for" : " on"} ${day(invoice.created)}`;
  const against = last && (change === 0 ? "the same as" : `${money(Math.abs(change))} ${directionOf(change)} than`);
  const comparison = last ? `, which is ${against} the ${money(last.amount_due)} of ${day(last.created)}` : "";
  return `${amount}${comparison}.${hasUsage ? " Usage until then will add to it." : ""}`;
}

function changeLines({ invoice, last }) {
  const money = (amount, signed) => formatMoney(amount, invoice.currency, { signed });
  return (last ? changesBetween(last, invoice) : []).map(
    ({ label, from, to, amount }) => `${label}: ${money(amount, true)} (${money(from)} last time, ${money(to)} next)`,
  );
}

function figureOf({ subscription, invoice, url }, day) {
  const { id, amount_due: amount, currency, lines } = invoice;
  const money = (one) => formatMoney(one, currency);
  const rest = amount - lines.data.reduce((sum, line) => sum + line.amount, 0);
  const terms = [
    ...lines.data.map((line) => `${money(line.amount)} (${line.description ?? "an item"})`),
    ...(rest ? [`${money(rest)} (discounts, tax and credit)`] : []),
  ];
  const arithmetic = [{ text: `${terms.join(" + ")} = ${money(amount)}`, url }];
  return {
    key: "next",
    label: `${day(invoice.created)}, ${planOf(subscription)}`,
    amount,
    currency,
    cites: [`${id}.amount_due`],
    arithmetic,
  };
}

function findingsOn({ subscription, invoice, last, change }, timeZone) {
  const cites = [`${invoice.id}.amount_due`, `${last?.id}.amount_due`];
  const money = (amount) => formatMoney(amount, invoice.currency);
  return [
    { key: "date", value: isoDate(invoice.created, timeZone), cites: [`${invoice.id}.created`] },
    { key: "subscription", value: subscription.id, cites: ["stripe.subscriptions.list.subscriptions"] },
    last && { key: "direction", value: directionOf(change), cites },
    last && {
      key: "change",
      value: change,
      currency: invoice.currency,
      cites,
      arithmetic: [
        { text: `${money(invoice.amount_due)} next − ${money(last.amount_due)} last time = ${money(change)}` },
      ],
    },
  ].filter(Boolean);
}

function standingOf({ subscription, invoice }, day) {
  const { cancel_at, cancel_at_period_end, items, status, trial_end, pause_collection } = subscription;
  const end = cancel_at ?? (cancel_at_period_end && items.data[0].current_period_end);
  const plan = planOf(subscription);
  return [
    end && `The subscription to ${plan} is set to end on ${day(end)}.`,
    !end && !invoice && `No further invoice is planned for ${plan}.`,
    status === "trialing" && trial_end && `The trial of ${plan} ends on ${day(trial_end)}.`,
    pause_collection && `Collection is paused for ${plan}, so its invoice would not be charged for now.`,
  ].filter(Boolean);
}

function forecast(who, coming, day) {
  if (coming.length === 0)
    return {
      summary: `${who.name} has no invoice coming.`,
      facts: [],
      reply: ["No further invoice is planned for your account."],
    };
  const isOne = coming.length === 1;
  const opening = (whose) =>
    coming
      .map(
        (one, index) =>
          `${index === 0 ? `${whose} next invoice` : "The one"}${isOne ? "" : ` for ${planOf(one.subscription)}`} ${describe(one, day)}`,
      )
      .join(" ");
  const changes = coming.flatMap(changeLines);
  return {
    summary: opening(`${who.name}'s`),
    facts: changes,
    reply: [
      opening("Your"),
      changes.length > 0 && ["What changes:", ...changes.map((line) => `- ${line}`)].join("\n"),
      "This is an estimate until the invoice is issued.",
    ],
  };
}

export default function answer(records) {
  const { who, plan, previews, earlier, changed, timeZone } = records;
  const day = (seconds) => formatDate(seconds, timeZone);
  const outlooks = plan.live.map((subscription, index) =>
    outlookOf(subscription, previews[index].invoice, earlier[index], who),
  );
  const coming = outlooks.filter(({ invoice }) => invoice).sort((a, b) => a.invoice.created - b.invoice.created);
  const standings = outlooks.flatMap((one) => standingOf(one, day));
  const [first] = coming;
  if (plan.change && !(first && changed))
    return { stop: [`Stripe gives no preview for ${who.name}.`, ...standings].join(" ") };
  const { summary, figures = [], facts, reply } = plan.change ? quote(records, first, day) : forecast(who, coming, day);
  return {
    summary: [summary, ...standings].join(" "),
    figures: [...coming.map((one) => figureOf(one, day)), ...figures],
    findings: first ? findingsOn(first, timeZone) : [],
    facts: [...facts, ...who.facts],
    openQuestions:
      plan.liveCount > plan.live.length
        ? [`What about the rest? Only ${plan.live.length} of their ${plan.liveCount} subscriptions were previewed.`]
        : [],
    sources: [
      ...[...new Set([...coming, ...outlooks])].map(({ subscription, url }) => ({
        label: `Subscription to ${planOf(subscription)}`,
        id: subscription.id,
        url,
      })),
      ...coming.flatMap(({ last }) =>
        last ? { label: `Last invoice, ${last.number}`, id: last.id, url: dashboardUrl("invoices", last, who) } : [],
      ),
      ...who.sources,
    ],
    reply: letterTo(who, [...reply, standings.join(" ")]),
  };
}
