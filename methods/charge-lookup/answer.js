import { formatDate, formatMoney, isoDate, toMinorUnits } from "knack";
import { duplicatesIn, isTaken, withInvoices } from "./duplicates.js";
import { onDuplicate, onNoDuplicate, onOneCharge, overpaidBy, purposeOf } from "./verdict.js";
import { dashboardUrl, letterTo } from "./words.js";

/** Two monthly bills, which is what someone who looks at a statement has in mind. */
const RECENT_DAYS = 60;
const MOST_SHOWN = 10;

/** The charges that the request points at, or else the recent ones. */
function select(charges, { who, asked: { amount, month, last4 }, timeZone }) {
  const named = charges.filter(({ id, invoice }) => who.named.includes(id) || who.named.includes(invoice?.id));
  if (named.length > 0) return { charges: named, isSpecific: true };
  const since = Date.now() / 1000 - RECENT_DAYS * 86_400;
  const isInTime = ({ created }) => (month ? isoDate(created, timeZone).startsWith(month) : amount || created >= since);
  const fitting = charges.filter(
    (charge) =>
      isInTime(charge) &&
      (!amount || charge.amount === toMinorUnits(amount.value, charge.currency)) &&
      (!last4 || charge.payment_method_details?.card?.last4 === last4),
  );
  const time = month
    ? `in ${formatDate(Date.parse(`${month}-01`) / 1000).slice(2)}`
    : !amount && `in the last ${RECENT_DAYS} days`;
  const span = [last4 && `on the card ending in ${last4}`, time].filter(Boolean).join(" ");
  return { charges: fitting, isSpecific: Boolean(amount), span };
}

function onNothing({ who, asked: { amount } }, span) {
  const currency = amount?.currency ?? who.stripe.currency ?? "usd";
  const what = ["charge", amount && `of ${formatMoney(toMinorUnits(amount.value, currency), currency)}`, span]
    .filter(Boolean)
    .join(" ");
  return {
    summary: `Stripe shows no ${what} for ${who.name}.`,
    question:
      "Could it be on another account, or shown in another currency? The date and the card's last four digits would tell.",
    reply: [
      `I can't find a ${what} on your account.`,
      "Could you send me its date and the last four digits of the card?",
    ],
  };
}

function duplicateFigure(pair, who, day) {
  const { extra, kept } = pair;
  const money = (amount) => formatMoney(amount, extra.currency);
  const refunded = [extra, kept].filter(({ amount_refunded }) => amount_refunded > 0);
  const less = refunded.map(({ amount_refunded }) => ` − ${money(amount_refunded)} refunded`).join("");
  const text = `2 × ${money(extra.amount)} paid − ${money(kept.amount)} due${less} = ${money(overpaidBy(pair))}`;
  return {
    key: "duplicate",
    label: `the extra payment of ${day(extra.created)}`,
    amount: overpaidBy(pair),
    currency: extra.currency,
    cites: [`${extra.id}.amount`, ...refunded.map(({ id }) => `${id}.amount_refunded`)],
    arithmetic: [{ text, url: dashboardUrl("payments", extra, who) }],
  };
}

function chargeFigure(charge, who, day) {
  const { id, amount, currency, created } = charge;
  const text = `One payment of ${formatMoney(amount, currency)} on ${day(created)}`;
  const arithmetic = [{ text, url: dashboardUrl("payments", charge, who) }];
  return {
    key: "charged",
    label: `${day(created)}, ${charge.invoice ? `for ${purposeOf(charge)}` : "tied to no invoice"}`,
    amount,
    currency,
    cites: [`${id}.amount`],
    arithmetic,
  };
}

function findingsOn(explanation, pair, main, invoice) {
  const cites = pair ? [`${pair.extra.id}.amount`, `${pair.kept.id}.amount`] : ["stripe.charges.list.charges"];
  return [
    (!pair || pair.isSure) && { key: "charged_twice", value: Boolean(pair), cites },
    { key: "explanation", value: explanation, cites },
    { key: "payment", value: main.id, cites: [`${main.id}.id`] },
    invoice?.number && { key: "invoice", value: invoice.number, cites: [`${invoice.id}.number`] },
  ].filter(Boolean);
}

export default function answer(records) {
  const { who, timeZone } = records;
  if (!who.stripe) return { stop: who.noStripe };
  const day = (seconds) => formatDate(seconds, timeZone);
  const all = withInvoices(records.charges.charges, records.invoices);
  const { charges, isSpecific, span } = select(all, records);
  const everyPair = duplicatesIn(all);
  const pairs = everyPair.filter(({ extra, kept }) => charges.includes(extra) || charges.includes(kept));
  const [pair] = pairs;

  function conclude() {
    if (pair) return [onDuplicate(who.name, pairs, day), pairs.flatMap(({ extra, kept }) => [extra, kept])];
    if (charges.length === 0) return [onNothing(records, span), []];
    if (isSpecific) return [onOneCharge(who.name, charges[0], day), charges.slice(0, 1)];
    return [onNoDuplicate(who.name, charges, span, day), charges];
  }
  const [verdict, about] = conclude();
  const shown = [...new Set(about)].slice(0, MOST_SHOWN);
  const [main] = shown;
  const invoice = (pair?.kept ?? main)?.invoice;
  const alike = isSpecific && !pair ? charges.slice(1, 4).map(({ created }) => day(created)) : [];
  const elsewhere = everyPair.find((other) => other.isSure && !pairs.includes(other) && overpaidBy(other) > 0);
  const isCut = records.charges.hasMore || records.hasMoreInvoices;
  const labelOf = (charge) =>
    pair?.isSure && charge === pair.extra ? "The duplicate payment" : `Payment of ${day(charge.created)}`;
  return {
    summary: verdict.summary,
    figures: [
      ...shown.filter(isTaken).map((charge) => chargeFigure(charge, who, day)),
      ...pairs.filter((one) => one.isSure && overpaidBy(one) > 0).map((one) => duplicateFigure(one, who, day)),
    ],
    findings: main ? findingsOn(verdict.explanation, pair, main, invoice) : [],
    facts: [
      isSpecific &&
        main?.calculated_statement_descriptor &&
        `On a statement it reads "${main.calculated_statement_descriptor}".`,
      alike.length > 0 && `Other charges that fit include those of ${alike.join(", ")}.`,
      elsewhere &&
        `Apart from this, they were charged twice on ${day(elsewhere.extra.created)}, and that has not been refunded in full.`,
      shown.some(({ disputed }) => disputed) && "The customer has disputed a payment here with their bank.",
      new Set(about).size > MOST_SHOWN && `Only ${MOST_SHOWN} of the ${new Set(about).size} charges are listed.`,
      records.isFoundByCard && "The customer was found by the card's last four digits, which other cards can share.",
      ...who.facts,
    ].filter(Boolean),
    openQuestions: [
      verdict.question,
      isCut && "What about older payments? Only the newest 100 charges and invoices were read.",
    ].filter(Boolean),
    sources: [
      ...shown.map((charge) => ({ label: labelOf(charge), id: charge.id, url: dashboardUrl("payments", charge, who) })),
      ...(invoice
        ? [{ label: `Invoice ${invoice.number}`, id: invoice.id, url: dashboardUrl("invoices", invoice, who) }]
        : []),
      ...who.sources,
    ],
    reply: letterTo(who, verdict.reply),
  };
}
