// Two payments of one amount are a duplicate only when the invoices leave no other reason for them.

const DAY = 86_400;
/** Equal payments that lie further apart are taken for regular ones, unless they paid one invoice. */
const NEAR = 3 * DAY;

export const subscriptionOf = (invoice) => invoice?.parent?.subscription_details?.subscription ?? invoice?.subscription;

/** An amount that is only held on the card has not been taken. */
export const isTaken = ({ status, captured }) => status === "succeeded" && captured !== false;

export function withInvoices(charges, invoices) {
  const pays = (charge) => (invoice) =>
    invoice.payments?.data.some(
      ({ payment }) =>
        payment?.charge === charge.id || (charge.payment_intent && payment?.payment_intent === charge.payment_intent),
    );
  return charges.map((charge) => ({ ...charge, invoice: invoices.find(pays(charge)) }));
}

function judge(earlier, later) {
  const [first, second] = [earlier.invoice, later.invoice];
  const gap = later.created - earlier.created;
  // Two equal instalments may pay one invoice.
  if (first && first === second)
    return 2 * later.amount > first.amount_due ? { isSure: true, extra: later, kept: earlier } : null;
  if (gap > NEAR) return null;
  if (first && second)
    return subscriptionOf(first) === subscriptionOf(second) ? { isSure: false, extra: later, kept: earlier } : null;
  const [extra, kept] = second ? [earlier, later] : [later, earlier];
  return { isSure: gap <= DAY && kept.invoice?.amount_due === kept.amount, extra, kept };
}

/** Each payment that repeats another, newest first, with the one that it repeats. */
export function duplicatesIn(charges) {
  const taken = charges.filter(isTaken);
  const pairs = taken.flatMap((later, index) =>
    taken
      .slice(index + 1)
      .filter(({ amount, currency }) => amount === later.amount && currency === later.currency)
      .flatMap((earlier) => judge(earlier, later) ?? []),
  );
  const surestFirst = pairs.toSorted((a, b) => b.isSure - a.isSure);
  return [...Map.groupBy(surestFirst, ({ extra }) => extra).values()].map(([pair]) => pair);
}
