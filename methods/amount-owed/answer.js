import { formatDate, formatMoney, isoDate } from "knack";
import { standingOf } from "./standing.js";
import { dashboardUrl, letterTo } from "./words.js";

const MOST_SHOWN = 10;

/** The invoices that the request points at, and what it points at in vain. */
function select(billed, { who, numbers, month, timeZone }) {
  const wanted = [...who.named, ...(numbers ?? [])].map((one) => one.toLowerCase());
  const named = billed.filter(
    ({ id, number }) => wanted.includes(id.toLowerCase()) || wanted.includes(number?.toLowerCase()),
  );
  if (named.length > 0) return { chosen: named };
  if (numbers) return { chosen: [], missing: `no invoice ${numbers.join(" or ")}` };
  if (!month) return { chosen: [] };
  const chosen = billed.filter(({ created }) => isoDate(created, timeZone).startsWith(month));
  return {
    chosen,
    missing: chosen.length === 0 && `no invoice from ${formatDate(Date.parse(`${month}-01`) / 1000).slice(2)}`,
  };
}

/** Amounts in different currencies do not add up. */
function owedOn(open) {
  const sumOf = (group) => group.reduce((sum, { invoice }) => sum + invoice.amount_remaining, 0);
  return [...Map.groupBy(open, ({ invoice }) => invoice.currency)]
    .map(([currency, group]) => formatMoney(sumOf(group), currency))
    .join(" and ");
}

function figureOf({ invoice, key, field, money }, who, day) {
  const { id, number, created, currency, amount_due, amount_paid } = invoice;
  const difference = `${formatMoney(amount_due, currency)} billed − ${formatMoney(amount_paid ?? 0, currency)} paid = ${money}`;
  const text = `Invoice ${number}: ${key === "settled" ? `${money} billed and paid` : difference}`;
  const arithmetic = [{ text, url: dashboardUrl("invoices", invoice, who) }];
  return {
    key,
    label: `${number} of ${day(created)}`,
    amount: invoice[field],
    currency,
    cites: [`${id}.${field}`],
    arithmetic,
  };
}

function linksOf({ invoice: { number, hosted_invoice_url, invoice_pdf }, isOpen }) {
  return [
    isOpen && hosted_invoice_url && { label: `Pay ${number}`, url: hosted_invoice_url },
    invoice_pdf && { label: `PDF of ${number}`, url: invoice_pdf },
  ].filter(Boolean);
}

function findingsOn(standings, timeZone) {
  const [{ invoice }] = standings;
  const unpaid = standings.filter(({ key }) => key && key !== "settled");
  const late = standings.filter(({ since }) => since).sort((a, b) => a.since - b.since)[0];
  const deciding = unpaid.length > 0 ? unpaid : standings.filter(({ key }) => key);
  // With several unpaid invoices, no one field decides.
  const cites =
    unpaid.length > 1 ? ["stripe.invoices.summaries.invoices"] : deciding.map((one) => `${one.invoice.id}.status`);
  const lateField = late?.invoice.due_date ? "due_date" : "created";
  return [
    deciding.length > 0 && { key: "paid", value: unpaid.length === 0, cites },
    { key: "invoice", value: invoice.number, cites: [`${invoice.id}.number`] },
    late && { key: "overdue_since", value: isoDate(late.since, timeZone), cites: [`${late.invoice.id}.${lateField}`] },
  ].filter(Boolean);
}

export default function answer(records) {
  const { who, timeZone } = records;
  if (!who.stripe) return { stop: who.noStripe };
  const day = (seconds) => formatDate(seconds, timeZone);
  const billed = records.invoices.invoices.filter(({ status }) => status !== "draft");
  const all = billed.map((invoice) => standingOf(invoice, day, records.subscriptions ?? []));
  const open = all.filter(({ isOpen }) => isOpen).reverse();
  const { chosen, missing } = select(billed, records);
  const isWhole = chosen.length === 0;
  const latest = all.filter(({ key }) => key).slice(0, 1);
  const about = isWhole ? (open.length > 0 ? open : latest) : all.filter(({ invoice }) => chosen.includes(invoice));
  const shown = about.slice(0, MOST_SHOWN);
  const cut = about.length > MOST_SHOWN ? ` Only ${MOST_SHOWN} of the ${about.length} invoices are listed.` : "";
  const list = shown.map(({ invoice, money, state }) => `${money} on invoice ${invoice.number} ${state}`);
  const each = list.length > 0 ? `${list.join(", and ")}.${cut}` : "No invoice has been issued.";
  const writtenOff = all.filter(({ key }) => key === "written_off");
  const others = open.filter((one) => !about.includes(one));

  function opening(name, has) {
    const lack = missing ? `${name} ${has} ${missing}. ` : "";
    if (!isWhole) return lack;
    if (open.length > 0) return `${lack}${name} ${has} ${owedOn(open)} left to pay: `;
    return `${lack}${name} ${has} no open invoice. ${about.length > 0 ? "Most recently, " : ""}`;
  }
  const { balance, currency } = who.stripe;
  return {
    summary: `${opening(who.name, "has") || `${who.name}: `}${each}`,
    figures: about.filter(({ key }) => key).map((one) => figureOf(one, who, day)),
    findings: about.length > 0 ? findingsOn(about, timeZone) : [],
    facts: [
      ...shown.map(({ invoice, retry }) => retry && `Stripe tries to collect ${invoice.number} on ${retry}.`),
      ...shown.map(
        ({ invoice, isOpen }) =>
          isOpen &&
          invoice.amount_paid > 0 &&
          `${formatMoney(invoice.amount_paid, invoice.currency)} of ${invoice.number} has been paid.`,
      ),
      others.length > 0 &&
        `Apart from that, they have ${owedOn(others)} left to pay, on ${others.map(({ invoice }) => invoice.number).join(", ")}.`,
      writtenOff.some((one) => !about.includes(one)) &&
        `In all, ${owedOn(writtenOff)} was never paid and has been written off.`,
      balance &&
        `Their next invoice will carry ${formatMoney(Math.abs(balance), currency)} of ${balance < 0 ? "account credit" : "earlier debt"}.`,
      ...who.facts,
    ].filter(Boolean),
    openQuestions: [
      shown.some(({ key }) => key === "unpaid") && "Is a payment under way? The invoice alone does not show it.",
      records.invoices.hasMore && "Is an older invoice open? Only the newest 1,000 were read.",
    ].filter(Boolean),
    sources: [
      ...shown.flatMap((one) => [
        { label: `Invoice ${one.invoice.number}`, id: one.invoice.id, url: dashboardUrl("invoices", one.invoice, who) },
        ...linksOf(one),
      ]),
      ...who.sources,
    ],
    reply: letterTo(who, [
      // That the team has given up on a debt is not for the customer to hear.
      `${opening("You", "have")}${each}`.replaceAll(", and has been written off", ""),
      shown
        .flatMap(linksOf)
        .map(({ label, url }) => `${label}: ${url}`)
        .join("\n"),
    ]),
  };
}
