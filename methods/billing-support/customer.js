// Says whose invoices these are, which contact gets the note, and where their balance came from.
import { formatDate, formatMoney } from "knack";
import { describeMatch } from "./contact.js";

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

/** The contact for the note. One that holds another customer's id must not get this customer's figures. */
export function recipientOf({ contact, byEmail, account }) {
  const chosen = contact.contactId ? contact : byEmail?.length === 1 ? describeMatch(byEmail[0]) : null;
  if (!chosen) return { question: "No single Intercom contact belongs to this Stripe customer, so there is no note." };
  const isSameAddress = account.email && account.email.toLowerCase() === chosen.email?.toLowerCase();
  const isTheirs = chosen.heldIds.length === 0 || chosen.heldIds.includes(account.id) || isSameAddress;
  if (isTheirs || chosen.isChoice || account.foundBy === "search") return { recipient: chosen };
  return { question: `Intercom has ${chosen.heldIds[0]} for ${chosen.name}, not ${account.id}, so there is no note.` };
}

export function customerRemarks(recipient, account) {
  const { contactCount, contactName, chosenBecause, isColleaguesId, heldIds = [] } = recipient ?? {};
  const isSearched = account.foundBy === "search";
  return {
    facts: [
      contactCount > 1 && `Of ${contactCount} contacts, this is about ${contactName}: ${chosenBecause}.`,
      isColleaguesId && !isSearched && "The Stripe id comes from a colleague's contact, as this one has none.",
      isSearched && `A search of Stripe by name and e-mail address found the customer ${account.id}.`,
      account.deleted && `The Stripe customer ${account.id} has been deleted, and its subscriptions are cancelled.`,
    ].filter(Boolean),
    openQuestions:
      isSearched && heldIds.length > 0
        ? [`Should Intercom hold ${account.id}? It has ${heldIds[0]}, which is stale: Stripe has no invoices for it.`]
        : [],
  };
}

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
