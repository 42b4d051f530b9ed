// Puts the answer together: the reconciled invoices, what happened to the account, and why these were chosen.
import { formatMoney } from "knack";
import { addition } from "./arithmetic.js";
import { balanceFacts } from "./balance.js";
import { eventsOf, findingsOf } from "./causes.js";
import { sumOf } from "./figures.js";
import { restartBetween } from "./history.js";
import { numberOf, subscriptionOf } from "./invoices.js";
import { explain } from "./reconcile.js";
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
      arithmetic: [
        ...totals.flatMap(({ arithmetic }) => arithmetic),
        addition(
          totals.map(({ amount }) => amount),
          totals[0].currency,
        ),
      ],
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

export default function answer({ choice, whole, transactions, subscriptions, who, timeZone }) {
  const inFull = (invoice) =>
    invoice && { ...invoice, lines: (whole.find((one) => one?.id === invoice.id) ?? invoice).lines };
  const pairs = choice.pairs.map(({ background, ...pair }) => {
    const [previous, current] = [inFull(pair.previous), inFull(pair.current)];
    const subscription = subscriptions?.find(({ id }) => id === subscriptionOf(current));
    const trialEnd = subscription && (subscription.trial_end ?? null);
    const restart = restartBetween(previous, current, timeZone);
    return { previous, current, restart, ...explain({ previous, current, background, trialEnd, timeZone }) };
  });
  const report = combine(
    pairs.map((pair) => pair.report),
    pairs,
  );
  const balances = pairs
    .flatMap(({ current, previous }) => (previous ? [current, previous] : [current]))
    .flatMap((invoice) => balanceFacts(invoice, transactions ?? [], timeZone));
  const name = who.stripe.name ?? pairs[0].current.customer_name ?? who.name;
  const events = pairs.flatMap((pair) => eventsOf(pair, timeZone));
  const remainder =
    report.unexplained && `${formatMoney(Math.abs(report.unexplained), report.total.currency)} is unexplained.`;
  return {
    report: {
      ...report,
      summary: [`${name}: ${report.summary}`, ...events, ...choice.leads, remainder].filter(Boolean).join(" "),
      findings: findingsOf(pairs, timeZone),
      facts: [...report.facts, ...new Set(balances), ...choice.facts, ...who.facts],
      openQuestions: [...report.openQuestions, ...choice.openQuestions],
      sources: [...report.sources, ...who.sources],
      reply: replyFor({ report, pairs, focus: choice.focus, who, timeZone }),
    },
  };
}
