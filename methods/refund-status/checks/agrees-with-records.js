const STATUSES = {
  sent: ["succeeded"],
  pending: ["pending", "requires_action"],
  "waiting for the customer": ["requires_action"],
  failed: ["failed", "canceled"],
  cancelled: ["canceled"],
};

export default function agreesWithRecords({ report, calls }) {
  const refunds = calls.flatMap(({ result }) => result?.refunds ?? []);
  const thatAre = (state) => refunds.filter(({ status }) => STATUSES[state]?.includes(status));
  const found = Object.fromEntries((report.findings ?? []).map(({ key, value }) => [key, value]));
  const isHeld = ({ key, amount, currency, cites }) => {
    const own = thatAre(key).filter(
      (refund) => refund.currency === currency && (cites.length === 0 || cites.includes(`${refund.id}.amount`)),
    );
    const sum = own.reduce((total, refund) => total + refund.amount, 0);
    // A teammate's figure cites nothing, and only has to be possible.
    return cites.length === 0 ? amount <= sum : amount === sum;
  };
  const saysSent = /(?<!no money )was sent|has been (?:sent|refunded)/.test(`${report.summary} ${report.reply}`);
  return [
    ...report.figures
      .filter((figure) => STATUSES[figure.key] && !isHeld(figure))
      .map(({ key }) => `Stripe shows no such amount as ${key}`),
    STATUSES[found.state] && thatAre(found.state).length === 0 && `Stripe shows no refund that is ${found.state}`,
    saysSent && thatAre("sent").length === 0 && "it says that a refund was sent, and none was",
    found.payment &&
      !report.sources.some(({ url }) => url?.endsWith(`/payments/${found.payment}`)) &&
      "the payment is not linked",
  ].filter(Boolean);
}
