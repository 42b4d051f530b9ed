// What a reader should know about each invoice besides the figures, and where one does not add up.
import { formatMoney } from "knack";
import { afterTotal, beforeTotal, taxesOf } from "./adjustments.js";
import { discountsOf } from "./discounts.js";
import { sumOf } from "./figures.js";
import { idOf, numberOf } from "./invoices.js";

const inclusiveTaxesOf = (invoice) => taxesOf(invoice).filter(({ isInclusive }) => isInclusive);

export function factsAbout(invoice) {
  const name = `Invoice ${numberOf(invoice)}`;
  const money = (amount) => formatMoney(amount, invoice.currency);
  const included = sumOf(inclusiveTaxesOf(invoice));
  const { post_payment_credit_notes_amount: creditedLater, from_invoice: original } = invoice;
  return [
    included && `${name} has ${money(included)} of tax inside its prices, which adds nothing to the amount due.`,
    creditedLater &&
      `${name} was credited ${money(creditedLater)} after payment, which leaves its amount due as it was.`,
    original && !invoice.replaces && `${name} is a revision of ${idOf(original.invoice)}.`,
    invoice.status === "uncollectible" && `${name} is marked as uncollectible.`,
  ].filter(Boolean);
}

function suspectForTotal(invoice) {
  if (inclusiveTaxesOf(invoice).length === 0) return "";
  if (["exempt", "reverse"].includes(invoice.customer_tax_exempt))
    return " The customer pays no tax, and Stripe may have taken the tax that the prices include out of them.";
  return invoice.shipping_cost ? " Tax that is included in the shipping may be the cause." : "";
}

/** Each invoice is held against its own fields, since two equal gaps would cancel out of the change. */
export function questionsAbout(invoice) {
  const name = `Invoice ${numberOf(invoice)}`;
  const money = (amount) => formatMoney(amount, invoice.currency);
  const { lines, total, amount_due: due, status, latest_revision: revision } = invoice;
  const expectedTotal = sumOf(lines.data) + sumOf(discountsOf(invoice)) + sumOf(beforeTotal(invoice));
  const expectedDue = total + sumOf(afterTotal(invoice));
  const questions = [];
  if (lines.has_more) {
    questions.push(
      `${name} is incomplete: only its first ${lines.data.length} lines were read. The missing lines come to ` +
        `${money(total - expectedTotal)}, and an item that seems added or gone may be among them.`,
    );
  } else if (expectedTotal !== total) {
    questions.push(
      `${name} has a total of ${money(total)}, but its lines, discounts, tax and shipping come to ` +
        `${money(expectedTotal)}.${suspectForTotal(invoice)}`,
    );
  }
  if (expectedDue !== due) {
    const suspect = invoice.ending_balance && !invoice.starting_balance ? " Its starting balance may be missing." : "";
    questions.push(
      `${name} has ${money(due)} due, but its total, balance and credit notes come to ${money(expectedDue)}.${suspect}`,
    );
  }
  if (status === "draft") questions.push(`${name} is a draft, so its amounts can still change.`);
  if (status === "void")
    questions.push(`${name} is void, so nothing is owed on it.${revision ? ` ${idOf(revision)} replaces it.` : ""}`);
  return questions;
}
