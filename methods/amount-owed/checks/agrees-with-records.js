const STATUSES = {
  overdue: "open",
  unpaid: "open",
  due: "open",
  written_off: "uncollectible",
  paused: "uncollectible",
  settled: "paid",
};

function figureProblem({ key, amount, currency, cites }, invoices) {
  const field = key === "settled" ? "amount_due" : "amount_remaining";
  const isInTime = ({ due_date }) =>
    !due_date || !["overdue", "due"].includes(key) || due_date < Date.now() / 1000 === (key === "overdue");
  const sum = invoices
    .filter((invoice) => invoice.status === STATUSES[key] && invoice.currency === currency && isInTime(invoice))
    .filter(({ id }) => cites.length === 0 || cites.includes(`${id}.${field}`))
    .reduce((total, invoice) => total + invoice[field], 0);
  // A teammate's figure cites nothing, and only has to be possible.
  return (cites.length === 0 ? amount > sum : amount !== sum) && `Stripe's invoices show no such amount as ${key}`;
}

export default function agreesWithRecords({ report, calls }) {
  const invoices = calls.flatMap(({ result }) => result?.invoices ?? []);
  const found = Object.fromEntries((report.findings ?? []).map(({ key, value }) => [key, value]));
  const main = invoices.find(({ number }) => number === found.invoice);
  const links = invoices.flatMap(({ hosted_invoice_url, invoice_pdf }) => [hosted_invoice_url, invoice_pdf]);
  const hosts = new Set(links.filter(Boolean).map((link) => link.split("/")[2]));
  const given = [...report.sources.map(({ url }) => url ?? ""), ...(report.reply?.match(/https:\/\/\S+/g) ?? [])];
  return [
    ...report.figures.filter(({ key }) => STATUSES[key]).map((figure) => figureProblem(figure, invoices)),
    found.paid &&
      main &&
      main.status !== "paid" &&
      main.status !== "void" &&
      `${main.number} is ${main.status}, not paid`,
    found.paid === false && invoices.every(({ status }) => status === "paid") && "every invoice is paid",
    given.some((link) => hosts.has(link.split("/")[2]) && !links.includes(link)) &&
      "a link is not one of these invoices' own",
  ].filter(Boolean);
}
