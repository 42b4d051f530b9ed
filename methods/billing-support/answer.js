// Puts the answer together: the reconciled invoices, why they were chosen, and whose they are.
import { formatMoney } from "knack";
import { balanceFacts, customerRemarks, recipientOf } from "./customer.js";
import { sumOf } from "./figures.js";
import { numberOf, subscriptionOf } from "./invoices.js";
import reconcile from "./reconcile.js";
import { replyFor } from "./reply.js";

/** Several subscriptions make one report, in which each figure names its invoice. */
function combine(reports, pairs) {
  if (reports.length === 1) return reports[0];
  const all = (field) => reports.flatMap((report) => report[field]);
  const totals = all("total");
  const noun = pairs.every(({ current }) => subscriptionOf(current)) ? "subscriptions" : "separate invoices";
  return {
    summary: `They have ${reports.length} ${noun}, and each is shown. ${all("summary").join(" ")}`,
    total: {
      ...totals[0],
      label: `across ${reports.length} ${noun}`,
      amount: sumOf(totals),
      cites: totals.flatMap(({ cites }) => cites),
    },
    figures: reports.flatMap(({ figures }, index) =>
      figures.map((figure) => ({ ...figure, label: `${numberOf(pairs[index].current)}: ${figure.label}` })),
    ),
    unexplained: all("unexplained").reduce((sum, amount) => sum + amount),
    facts: all("facts"),
    openQuestions: all("openQuestions"),
    sources: all("sources"),
  };
}

export default function answer({ choice, whole, transactions, contact, byEmail, account, timeZone }) {
  const inFull = (invoice) => whole.find(({ id }) => id === invoice?.id) ?? invoice;
  const pairs = choice.pairs.map(({ previous, current }) => ({ previous: inFull(previous), current: inFull(current) }));
  const report = combine(
    pairs.map((pair) => reconcile({ ...pair, timeZone })),
    pairs,
  );
  const { recipient, question } = recipientOf({ contact, byEmail, account });
  const remarks = customerRemarks(recipient, account);
  const balances = pairs
    .flatMap(({ current, previous }) => (previous ? [current, previous] : [current]))
    .flatMap((invoice) => balanceFacts(invoice, transactions ?? [], timeZone));
  const name = account.name ?? pairs[0].current.customer_name ?? recipient?.name ?? account.id;
  const remainder =
    report.unexplained && `${formatMoney(Math.abs(report.unexplained), report.total.currency)} is unexplained.`;
  return {
    contactId: recipient?.contactId ?? null,
    report: {
      ...report,
      summary: [`${name}: ${report.summary}`, ...choice.leads, remainder].filter(Boolean).join(" "),
      facts: [...report.facts, ...new Set(balances), ...choice.facts, ...remarks.facts],
      openQuestions: [...report.openQuestions, ...choice.openQuestions, ...remarks.openQuestions, question].filter(
        Boolean,
      ),
      sources: recipient
        ? [
            ...report.sources,
            { label: `Contact ${recipient.contactName}`, id: recipient.contactId, url: recipient.url },
          ]
        : report.sources,
      reply: replyFor({ report, contactName: recipient?.personName ?? null }),
    },
  };
}
