import { formatMoney } from "knack";

/** One figure for each currency, since amounts in different currencies do not add up. */
function sums(key, noun, records, field) {
  const counted = records.filter((record) => record[field] > 0);
  return [...Map.groupBy(counted, ({ currency }) => currency)].map(([currency, group]) => {
    const amount = group.reduce((sum, record) => sum + record[field], 0);
    const label = `${group.length} ${noun}${group.length === 1 ? "" : "s"}`;
    const terms = group.map((record) => formatMoney(record[field], currency)).join(" + ");
    const arithmetic = [{ text: `${label}: ${terms}${group.length > 1 ? ` = ${formatMoney(amount, currency)}` : ""}` }];
    return { key, label, amount, currency, cites: group.map(({ id }) => `${id}.${field}`), arithmetic };
  });
}

/** An invoice that is charged automatically has no due date. It is late once Stripe has planned another try. */
function lateSince({ id, due_date, attempt_count, next_payment_attempt, created }) {
  if (due_date) return due_date < Date.now() / 1000 && { at: due_date, cite: `${id}.due_date` };
  return (attempt_count > 1 || (attempt_count > 0 && next_payment_attempt)) && { at: created, cite: `${id}.created` };
}

export function overdueOf(all) {
  const invoices = all.filter((invoice) => invoice.status === "open" && lateSince(invoice));
  const [oldest] = invoices.map(lateSince).sort((a, b) => a.at - b.at);
  return { invoices, oldest, sums: sums("overdue", "invoice", invoices, "amount_remaining") };
}

function balanceOf({ id, balance, currency }) {
  if (!balance) return [];
  // Stripe's balance is what the customer owes, so credit is negative.
  const key = balance < 0 ? "credit" : "debt";
  return [{ key, label: "Goes onto the next invoice", amount: Math.abs(balance), currency, cites: [`${id}.balance`] }];
}

export function moneyOf({ customer, invoices, charges }, day) {
  const yearAgo = new Date();
  yearAgo.setUTCFullYear(yearAgo.getUTCFullYear() - 1);
  const isRecent = (seconds) => seconds * 1000 >= yearAgo.getTime();
  const isCutShort = (records, hasMore) => hasMore && isRecent(records.at(-1).created);

  const billed = invoices.invoices.filter(({ status }) => status !== "draft" && status !== "void");
  const paid = billed.filter((invoice) => isRecent(invoice.status_transitions?.paid_at ?? invoice.created));
  const open = billed.filter(({ status }) => status === "open");
  const recentCharges = charges.charges.filter(({ created }) => isRecent(created));
  const [latest] = billed;
  return {
    figures: [
      ...sums("spend", "invoice", paid, "amount_paid"),
      ...sums("refunded", "payment", recentCharges, "amount_refunded"),
      ...(latest
        ? [
            {
              key: "latest",
              label: `${day(latest.created)}, ${latest.status}`,
              amount: latest.amount_due,
              currency: latest.currency,
              cites: [`${latest.id}.amount_due`],
            },
          ]
        : []),
      ...sums("outstanding", "invoice", open, "amount_remaining"),
      ...balanceOf(customer),
    ],
    latest,
    isDisputed: recentCharges.some(({ disputed }) => disputed),
    isPartial: isCutShort(invoices.invoices, invoices.hasMore) || isCutShort(charges.charges, charges.hasMore),
  };
}
