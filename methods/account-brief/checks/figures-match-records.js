import { figureProblems, resultsOf, wordingProblems } from "./records.js";

const IN_SUMMARY = ["spend", "refunded", "outstanding"];

export default function figuresMatchRecords({ report, calls }) {
  const invoices = resultsOf(calls, "stripe.invoices.list").flatMap((result) => result.invoices);
  const charges = resultsOf(calls, "stripe.charges.list").flatMap((result) => result.charges);
  const accounts = resultsOf(calls, "customers.find").flatMap(({ matches }) =>
    matches.flatMap(({ stripe }) => stripe ?? []),
  );
  const customer = accounts.filter(({ id }) => calls.some(({ args }) => args.customer === id));
  const billed = invoices.filter(({ status }) => status !== "draft" && status !== "void");
  return [
    ...figureProblems(report.figures, {
      spend: { records: billed, field: "amount_paid" },
      refunded: { records: charges, field: "amount_refunded" },
      latest: { records: billed, field: "amount_due" },
      outstanding: { records: billed.filter(({ status }) => status === "open"), field: "amount_remaining" },
      credit: { records: customer.filter(({ balance }) => balance < 0), field: "balance" },
      debt: { records: customer.filter(({ balance }) => balance > 0), field: "balance" },
    }),
    ...wordingProblems(
      report.figures.filter(({ key }) => IN_SUMMARY.includes(key)),
      report.summary,
    ),
  ];
}
