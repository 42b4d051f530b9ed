// Says where the credit or debt on an invoice came from.
import { formatDate, formatMoney } from "knack";

const MOST_TRANSACTIONS = 3;
const ORIGINS = {
  adjustment: "an adjustment made by hand",
  credit_note: "a credit note",
  applied_to_invoice: "an invoice with a negative total",
  invoice_too_small: "an invoice below the minimum charge",
  invoice_too_large: "an invoice above the maximum charge",
  invoice_overpaid: "an overpayment",
  unapplied_from_invoice: "a voided invoice",
};

/** The changes that built up an invoice's starting balance: those since the balance last stood at 0. */
export function balanceFacts(invoice, transactions, timeZone) {
  if (!invoice.starting_balance) return [];
  const ownIndex = transactions.findLastIndex((one) => one.invoice === invoice.id && one.type === "applied_to_invoice");
  const earlier =
    ownIndex >= 0 ? transactions.slice(ownIndex + 1) : transactions.filter((one) => one.created < invoice.created);
  const inCurrency = earlier.filter(({ currency }) => currency === invoice.currency);
  const cleared = inCurrency.findIndex((one) => one.ending_balance === 0);
  return inCurrency
    .slice(0, cleared >= 0 ? cleared : undefined)
    .filter(({ amount }) => amount * invoice.starting_balance > 0)
    .slice(0, MOST_TRANSACTIONS)
    .map(({ amount, currency, type, created, description }) => {
      const what = `${formatMoney(Math.abs(amount), currency)} of ${amount < 0 ? "account credit" : "debt"}`;
      const origin = ORIGINS[type] ?? `a change of the kind "${type}"`;
      return `${what} came from ${origin} on ${formatDate(created, timeZone)}${description ? ` ("${description}")` : ""}.`;
    });
}
