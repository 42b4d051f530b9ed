export default function agreesWithRecords({ report, calls }) {
  const charges = calls.filter(({ tool }) => tool === "stripe.charges.list").flatMap(({ result }) => result.charges);
  const taken = charges.filter(({ status, captured }) => status === "succeeded" && captured !== false);
  const repeated = taken.filter((one) => taken.some((other) => other !== one && other.amount === one.amount));
  const found = Object.fromEntries((report.findings ?? []).map(({ key, value }) => [key, value]));
  const cited = (key) => report.figures.filter((figure) => figure.key === key && figure.cites.length > 0);
  const isPayment = ({ amount, currency, cites }) =>
    taken.some(
      (charge) => cites.includes(`${charge.id}.amount`) && charge.amount === amount && charge.currency === currency,
    );
  const isWithinPayment = ({ amount, cites }) =>
    repeated.some(
      (charge) => cites.includes(`${charge.id}.amount`) && amount <= charge.amount - (charge.amount_refunded ?? 0),
    );
  const saysRefunded = /(?<!not )been refunded/.test(`${report.summary} ${report.reply}`);
  return [
    !cited("charged").every(isPayment) && "an amount is shown as charged that no payment took",
    !cited("duplicate").every(isWithinPayment) && "more is shown as paid too much than a repeated payment still holds",
    found.charged_twice && repeated.length === 0 && "no two payments of one amount went through",
    found.charged_twice === false &&
      cited("duplicate").length > 0 &&
      "it shows a duplicate, and says that there is none",
    found.payment &&
      !report.sources.some(({ url }) => url?.endsWith(`/payments/${found.payment}`)) &&
      "the payment is not linked",
    saysRefunded &&
      !charges.some(({ amount_refunded }) => amount_refunded > 0) &&
      "it speaks of a refund that Stripe does not show",
  ].filter(Boolean);
}
