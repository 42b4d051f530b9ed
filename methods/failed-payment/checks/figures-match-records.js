import { figureProblems, resultsOf, wordingProblems } from "./records.js";

export default function figuresMatchRecords({ report, calls }) {
  const invoices = resultsOf(calls, "stripe.invoices.list").flatMap((result) => result.invoices);
  const charges = resultsOf(calls, "stripe.charges.list").flatMap((result) => result.charges);
  const withStatus = (records, wanted) => records.filter(({ status }) => status === wanted);
  const open = { records: withStatus(invoices, "open"), field: "amount_remaining" };
  const cited = report.figures.flatMap(({ cites }) => cites);
  const isLinked = (cite) => report.sources.some(({ id, url }) => cite.startsWith(`${id}.`) && url?.endsWith(id));
  return [
    ...figureProblems(report.figures, {
      failed: open,
      awaiting: open,
      paused: { records: invoices.filter(({ status }) => !["open", "paid"].includes(status)), field: "amount_due" },
      recovered: { records: withStatus(invoices, "paid"), field: "amount_paid" },
      writtenOff: { records: withStatus(invoices, "uncollectible"), field: "amount_remaining" },
      voided: { records: withStatus(invoices, "void"), field: "amount_due" },
      uninvoiced: { records: withStatus(charges, "failed"), field: "amount" },
    }),
    ...wordingProblems(report.figures, [report.summary, ...report.facts].join(" ")),
    ...(new Set(cited).size < cited.length ? ["one payment is counted twice"] : []),
    ...(cited.every(isLinked) ? [] : ["a cited record is not linked under the sources"]),
  ];
}
