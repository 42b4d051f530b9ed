import { isoDate } from "knack";

const isFailed = (charge) => charge.status === "failed";

function pays(charge, invoice) {
  return (invoice.payments?.data ?? []).some(
    ({ payment }) =>
      payment.charge === charge.id || (charge.payment_intent && payment.payment_intent === charge.payment_intent),
  );
}

function stateOf(invoice, attempts) {
  // Stripe counts an attempt without making a charge when there is nothing to charge.
  const hasFailed = attempts.some(isFailed) || (attempts.length === 0 && invoice.attempt_count > 0);
  if (invoice.status === "open") {
    if (attempts[0]?.status === "pending") return "processing";
    return hasFailed ? "failed" : "awaiting";
  }
  if (invoice.status === "uncollectible") return "writtenOff";
  if (!attempts.some(isFailed)) return undefined;
  return invoice.status === "paid" ? "recovered" : "voided";
}

/** Failed charges that belong to no invoice, each payment once however often it was tried. */
function loosePayments(invoices, charges) {
  const loose = charges.filter((charge) => !invoices.some((invoice) => pays(charge, invoice)));
  return [...Map.groupBy(loose, (charge) => charge.payment_intent ?? charge.id).values()]
    .filter((attempts) => attempts.some(isFailed))
    .map((attempts) => ({ state: "loose", attempts }));
}

/** Each payment that failed or is still to be made, newest first. Its attempts are newest first too. */
function paymentsOf(invoices, charges) {
  const invoiced = invoices.map((invoice) => {
    const attempts = charges.filter((charge) => pays(charge, invoice));
    return { state: stateOf(invoice, attempts), invoice, attempts };
  });
  return [...invoiced, ...loosePayments(invoices, charges)]
    .filter(({ state }) => state)
    .map((payment) => ({ ...payment, failure: payment.attempts.find(isFailed) }))
    .map((payment) => ({ ...payment, at: (payment.failure ?? payment.invoice).created }))
    .sort((a, b) => b.at - a.at);
}

/**
 * `lead` is the failure that was asked about: the month's if one was named, and one that is still unpaid before one
 * that is over. `others` are the month's other failures, and every open invoice.
 */
export function choosePayments({ invoices, charges, month, timeZone }) {
  const payments = paymentsOf(invoices, charges);
  const isInMonth = ({ invoice, attempts }) =>
    [invoice, ...attempts.filter(isFailed)].some(
      (record) => record && isoDate(record.created, timeZone).startsWith(month),
    );
  const failures = payments.filter(({ state, failure }) => failure || state === "failed" || state === "writtenOff");
  const asked = month ? failures.filter(isInMonth) : failures;
  const lead = asked.find(({ state }) => state === "failed") ?? asked[0];
  const isShown = (payment) => payment.invoice?.status === "open" || (month && asked.includes(payment));
  return { lead, others: payments.filter((payment) => payment !== lead && isShown(payment)) };
}
