// The draft that a teammate may send to the customer as it stands. It uses each change's own words for the customer:
// the summary, labels, facts and open questions are written for teammates, and may name internal matters.
import { formatDate, formatMoney } from "knack";
import { howDayMoved, newPeriodCharge } from "./causes.js";
import { sumOf } from "./figures.js";
import { dueOn, numberOf } from "./invoices.js";

const MOST_REASONS = 3;
const NAME = /^\p{L}[\p{L}\p{M} .'’&-]{0,39}$/u;
const SHARED_MAILBOX = /\b(?:accounts?|accounting|billing|finance|support|admin|team)\b/i;
/** These only follow from the other changes. */
const FOLLOWERS = ["tax_followed", "discount_changed"];

const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
const wordsOf = (change) => change.because ?? change.label;

/** The contact chose their own name, so anything that is no plain name is left out. */
function greeting({ contact, company, stripe }) {
  const name = contact?.name?.trim() ?? "";
  if (!NAME.test(name) || /\.\S{2}/.test(name) || SHARED_MAILBOX.test(name)) return "Hello,";
  const [first] = name.split(" ");
  const isWhole = [company?.name, stripe.name].includes(name) || first.endsWith(".") || first.length < 2;
  return isWhole ? `Hello ${name},` : `Hi ${first},`;
}

/** Changes that have one story, such as the two halves of a short first period, are told once. */
function itemsOf(changes) {
  const groups = Map.groupBy(changes, (change) => change.detail ?? wordsOf(change));
  const items = [...groups].map(([words, group]) => ({ ...group[0], words, amount: sumOf(group) }));
  return items.filter(({ amount }) => amount !== 0);
}

/** One change, whose sentence only carries on its clause, needs no paragraph of its own. */
const isToldAtOnce = ([only, another]) =>
  !another && only?.words.startsWith(wordsOf(only)) && only.cause !== "not_shown";

/** ", because …": the largest changes that point the same way as the whole. */
function reasonsFor(items, total) {
  const along = items.filter(({ amount }) => amount * total > 0);
  const leading = along.filter(({ cause }) => !FOLLOWERS.includes(cause));
  const largestFirst = (leading.length > 0 ? leading : along).toSorted(
    (a, b) => Math.abs(b.amount) - Math.abs(a.amount),
  );
  const clauses = [...new Set(largestFirst.map(wordsOf))];
  const told = isToldAtOnce(items) ? largestFirst.map(({ words }) => words) : clauses.slice(0, MOST_REASONS);
  if (told.length === 0) return "";
  const list = told.length === 1 ? told[0] : `${told.slice(0, -1).join(", ")}, and ${told.at(-1)}`;
  return `, ${clauses.length > told.length ? "mainly " : ""}because ${list}`;
}

function headline({ previous, current, shown, isOneOfSeveral }, timeZone) {
  const dayOf = ({ created }) => formatDate(created, timeZone);
  const invoice = `Your invoice ${isOneOfSeveral ? `${numberOf(current)} ` : ""}of ${dayOf(current)} is ${dueOn(current)}`;
  if (!previous) return `${invoice}${reasonsFor(itemsOf(shown), current.total)}.`;
  const change = current.amount_due - previous.amount_due;
  if (change === 0) return `${invoice}, the same as your invoice of ${dayOf(previous)}.`;
  const size = `${formatMoney(Math.abs(change), current.currency)} ${change > 0 ? "more" : "less"}`;
  return `${invoice}, which is ${size} than your invoice of ${dayOf(previous)}${reasonsFor(itemsOf(shown), change)}.`;
}

function opening(pair, timeZone) {
  const { current, restart } = pair;
  const day = (seconds) => formatDate(seconds, timeZone);
  const { replaces, status } = current;
  const notes = [
    replaces &&
      `It replaces invoice ${numberOf(replaces)} of ${day(replaces.created)}, which was cancelled, so there is nothing to pay on that one.`,
    status === "void" && "That invoice has been cancelled, so there is nothing to pay on it.",
    status === "draft" && "That invoice is not final yet, so its amounts may still change.",
  ];
  const charge = restart && newPeriodCharge(pair, timeZone);
  const main = restart?.hasMoved
    ? [
        `You were invoiced again on ${day(current.created)} because your billing day ${howDayMoved(restart, timeZone)}.`,
        `The invoice charges ${charge}, and comes to ${dueOn(current)}.`,
      ]
    : [
        headline(pair, timeZone),
        restart &&
          `A new billing period began on ${day(restart.now.start)}${pair.shown.length > 1 ? "" : `, so the invoice charges ${charge}`}.`,
      ];
  return [...main, ...notes].filter(Boolean).join(" ");
}

function breakdown({ previous, current, shown, restart }, timeZone) {
  const items = itemsOf(shown);
  const detailOf = ({ words, cause }) =>
    sentence(words) + (cause === "not_shown" ? " Our billing records do not show why." : "");
  if (items.length === 0) return [];
  if (items.length === 1 && items[0].amount === current.amount_due - (previous?.amount_due ?? 0)) {
    const isSaid = restart ? items[0].cause === "unused_time" : isToldAtOnce(items);
    return isSaid ? [] : items.map(detailOf);
  }
  const money = (amount) => formatMoney(Math.abs(amount), current.currency);
  const size = ({ amount }) =>
    previous ? `${money(amount)} ${amount > 0 ? "more" : "less"}` : `${money(amount)}${amount > 0 ? "" : " off"}`;
  const title = previous
    ? `Compared with the ${dueOn(previous)} of ${formatDate(previous.created, timeZone)}:`
    : "It is made up of:";
  return [[title, ...items.map((item) => `- ${size(item)}: ${detailOf(item)}`)].join("\n")];
}

function overall(pairs, { amount, currency }) {
  const due = formatMoney(
    pairs.reduce((sum, { current }) => sum + current.amount_due, 0),
    currency,
  );
  const change = `${formatMoney(Math.abs(amount), currency)} ${amount > 0 ? "more" : "less"} than before`;
  const changes = pairs.flatMap(({ shown }) => shown);
  // One clause for the like changes of several invoices would understate them.
  const areDistinct = new Set(changes.map(wordsOf)).size === changes.length;
  const clauses = changes.map((one) => ({ ...one, detail: undefined }));
  const reasons = areDistinct ? reasonsFor(itemsOf(clauses), amount) : ", for the reasons below";
  return `Your ${pairs.length} invoices come to ${due} together, which is ${amount === 0 ? "the same as before" : change}${reasons}.`;
}

/** `focus` is the one charge that the request asked about. With a remainder there is no story to send. */
export function replyFor({ report, pairs, focus, who, timeZone }) {
  if (pairs.some((pair) => pair.report.unexplained !== 0)) return null;
  const changed =
    pairs.length > 1
      ? pairs.filter(({ shown }) => shown.length > 0).map((pair) => ({ ...pair, isOneOfSeveral: true }))
      : pairs;
  const unchanged = pairs.length - changed.length;
  return [
    greeting(who),
    focus && `The ${focus.amount} on your invoice of ${formatDate(focus.issued, timeZone)} ${focus.what}.`,
    pairs.length > 1 && overall(pairs, report.total),
    ...changed.flatMap((pair) => [opening(pair, timeZone), ...breakdown(pair, timeZone)]),
    changed.length > 0 && unchanged > 0 && `Your other ${unchanged === 1 ? "invoice" : "invoices"} did not change.`,
    "If anything here does not look right, please let us know.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
