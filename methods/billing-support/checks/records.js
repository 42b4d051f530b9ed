// The invoices that a run read, for the invariants. None of this is the method's code, so that a fault there is not
// repeated here.

export const sum = (entries) => (entries ?? []).reduce((total, { amount }) => total + amount, 0);

export const subscriptionOf = (invoice) =>
  invoice.parent?.subscription_details?.subscription ?? invoice.subscription ?? null;

export const isProration = (line) =>
  Boolean((line.parent?.subscription_item_details ?? line.parent?.invoice_item_details)?.proration || line.proration);

export const isRecurring = (line) =>
  !isProration(line) && Boolean(line.parent?.subscription_item_details || line.type === "subscription");

export const priceOf = (line) => line.pricing?.price_details?.price ?? line.price ?? line.plan;

export function invoicesIn(calls) {
  const read = calls.flatMap(({ tool, result }) =>
    ["stripe.invoices.list", "stripe.invoices.get"].includes(tool) ? (result?.invoices ?? result?.invoice ?? []) : [],
  );
  // An invoice that was read twice counts with the most lines.
  read.sort((a, b) => a.lines.data.length - b.lines.data.length);
  return new Map(read.map((invoice) => [invoice.id, invoice]));
}

/** The invoices that a finding names by number. */
export function namedBy(report, key, read) {
  const numbers = report.findings?.find((finding) => finding.key === key)?.value.split(", ") ?? [];
  return [...read.values()].filter(({ id, number }) => numbers.includes(number || id));
}

const haveOnePeriod = (a, b) =>
  a.period?.start < a.period?.end && a.period.start === b.period?.start && a.period.end === b.period.end;

/** An invoice that is written again by hand has plain items, which count as the void invoice's lines that they
 * repeat. One that repeats only the total counts as all of the void invoice. */
function inPlaceOf(invoice, original) {
  const { id, number, created, status, amount_due, starting_balance, ending_balance, pre_payment_credit_notes_amount } =
    invoice;
  const hasOtherLines =
    invoice.subtotal !== original.subtotal || invoice.lines.data.length !== original.lines.data.length;
  if (invoice.total === original.total && hasOtherLines)
    return {
      ...original,
      id,
      number,
      created,
      status,
      amount_due,
      starting_balance,
      ending_balance,
      pre_payment_credit_notes_amount,
    };
  const left = [...original.lines.data];
  const take = (matches) => (left.some(matches) ? left.splice(left.findIndex(matches), 1)[0] : undefined);
  const plain = invoice.lines.data.filter((line) => !isRecurring(line) && !isProration(line));
  const twins = new Map(plain.map((line) => [line, take(({ amount }) => amount === line.amount)]));
  for (const line of plain.filter((one) => !twins.get(one))) {
    const inPeriod = (other) => haveOnePeriod(line, other);
    if (left.filter(inPeriod).length === 1 && plain.length <= original.lines.data.length)
      twins.set(line, take(inPeriod));
  }
  const data = invoice.lines.data.map((line) => {
    const twin = twins.get(line);
    if (!twin) return line;
    return {
      ...(twin.amount === line.amount ? twin : { ...twin, ...countOf(line) }),
      id: line.id,
      amount: line.amount,
    };
  });
  return {
    ...invoice,
    parent: original.parent,
    subscription: original.subscription,
    lines: { ...invoice.lines, data },
  };
}

const countOf = ({ quantity, quantity_decimal }) => ({ quantity, quantity_decimal });

/** The invoices whose amounts due make up the total, by subscription and newest first. */
export function comparedIn(report, calls) {
  const read = invoicesIn(calls);
  const named = ["invoice", "compared_with"].flatMap((key) => namedBy(report, key, read));
  const cites = report.total?.cites.map((cite) => cite.replace(/\.amount_due$/, "")) ?? [];
  // Figures that a teammate proposes cite nothing, and are about the invoices of the answer that they correct.
  const ids = cites.length > 0 ? cites : (named.length > 0 ? named : report.sources).map(({ id }) => id);
  const cited = [...new Set(ids)].flatMap((id) => read.get(id) ?? []).sort((a, b) => b.created - a.created);
  // The earlier invoice may have replaced a void one too.
  const voided = [...read.values()].filter(({ status }) => status === "void").sort((a, b) => b.created - a.created);
  const isReplacedBy = (invoice) => (one) =>
    invoice.from_invoice?.invoice === one.id ||
    one.latest_revision === invoice.id ||
    (invoice.billing_reason === "manual" &&
      one.created <= invoice.created &&
      invoice.created - one.created < 31 * 86_400 &&
      [null, subscriptionOf(one)].includes(subscriptionOf(invoice)) &&
      (one.total === invoice.total || one.lines.data.some((a) => invoice.lines.data.some((b) => haveOnePeriod(a, b)))));
  const standing = cited.map((invoice) => {
    const original = named.length > 0 && invoice.status !== "void" && voided.find(isReplacedBy(invoice));
    return original ? { ...inPlaceOf(invoice, original), replaces: original.id } : invoice;
  });
  return [...Map.groupBy(standing, subscriptionOf).values()];
}
