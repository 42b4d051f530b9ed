export default function agreesWithRecords({ report, calls }) {
  const results = calls.map(({ result }) => result ?? {});
  const failed = results.flatMap(({ charges }) => charges ?? []).filter(({ status }) => status === "failed");
  const late = results
    .flatMap(({ invoices }) => invoices ?? [])
    .filter(({ status, due_date }) => status === "open" && !(due_date >= Date.now() / 1000));
  const amounts = {
    failed: new Map(failed.map(({ id, amount }) => [`${id}.amount`, amount])),
    overdue: new Map(late.map(({ id, amount_remaining }) => [`${id}.amount_remaining`, amount_remaining])),
  };
  const figures = report.figures.filter(({ key, cites }) => amounts[key] && cites.length > 0);
  const isHeld = ({ key, amount, cites }) => cites.reduce((sum, cite) => sum + amounts[key].get(cite), 0) === amount;
  const isAdmitted = report.openQuestions.length > 0 || /at least/i.test(report.summary);
  return [
    ...new Set(figures.filter((figure) => !isHeld(figure)).map(({ key }) => `Stripe shows no such amount as ${key}`)),
    results.some(({ hasMore }) => hasMore) && !isAdmitted && "a list was cut short, and the answer does not say so",
    report.reply && "a list of several customers is no reply for any one of them",
  ].filter(Boolean);
}
