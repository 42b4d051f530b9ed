// What Stripe adds or takes off after the lines and discounts: credit grants, tax, shipping, the balance, credit notes.
import { comparison, howItChanged, sideBySide } from "./figures.js";
import { makeUpOf, placeOf } from "./invoices.js";

const FOR_CUSTOMER = {
  shipping: "shipping",
  "credit grant applied": "prepaid credit",
  "account credit applied": "credit from your account",
  "balance owed from earlier": "an amount carried over from earlier",
  "negative total moved to account credit": "a total below zero, the rest of which stays on your account as credit",
  "amount rolled forward to a later invoice": "a deduction for an amount that is held over to a later invoice",
  "credit note": "a credit from us",
};

function entry(invoice, key, what, amount, ...fields) {
  const cites = fields.map((field) => `${invoice.id}.${field}`);
  return { key, what, name: what.replace(/ applied$/, ""), amount, cites, on: placeOf(invoice) };
}

/** Read, never recomputed. Some invoices carry the old list beside the new one, and only one may count. */
export function taxesOf(invoice) {
  const list = ["total_taxes", "total_tax_amounts"].find((field) => invoice[field]?.length > 0);
  if (!list) return [entry(invoice, "tax", "tax", invoice.tax ?? 0, "tax")];
  return invoice[list].map((tax, index) => ({
    ...entry(invoice, "tax", "tax", tax.amount, `${list}[${index}].amount`),
    isInclusive: tax.tax_behavior === "inclusive" || tax.inclusive === true,
    base: tax.taxable_amount,
    baseCite: `${invoice.id}.${list}[${index}].taxable_amount`,
    reason: tax.taxability_reason,
  }));
}

/** The entries that are part of the invoice's total. Inclusive tax is already inside the lines. */
export function beforeTotal(invoice) {
  // This list repeats the discounts.
  const grants = (invoice.total_pretax_credit_amounts ?? []).flatMap(({ type, amount }, index) =>
    type === "discount"
      ? []
      : [entry(invoice, "credits", "credit grant applied", -amount, `total_pretax_credit_amounts[${index}].amount`)],
  );
  const shipping = invoice.shipping_cost?.amount_subtotal ?? 0;
  return [
    ...taxesOf(invoice).filter(({ isInclusive }) => !isInclusive),
    entry(invoice, "shipping", "shipping", shipping, "shipping_cost.amount_subtotal"),
    ...grants,
  ];
}

/** A negative balance is credit for the customer, and a positive one is debt. */
function balanceOf(invoice) {
  const { total, ending_balance: ending } = invoice;
  const starting = invoice.starting_balance ?? 0;
  const moved = (amount, ...fields) => {
    const rise = starting > 0 ? "balance owed from earlier" : "negative total moved to account credit";
    const used = fields.filter((field) => invoice[field]);
    return entry(invoice, "credits", amount < 0 ? "account credit applied" : rise, amount, ...used);
  };
  // A draft has no ending balance yet, and uses credit only down to 0.
  if (ending == null) return [total + starting < 0 ? moved(-total, "total") : moved(starting, "starting_balance")];
  if (ending <= 0) return [moved(starting - ending, "starting_balance", "ending_balance")];
  return [
    moved(starting, "starting_balance"),
    entry(invoice, "credits", "amount rolled forward to a later invoice", -ending, "ending_balance"),
  ];
}

/** The entries between the total and the amount due. A credit note issued after payment changes neither. */
export function afterTotal(invoice) {
  const field = "pre_payment_credit_notes_amount";
  return [...balanceOf(invoice), entry(invoice, "credits", "credit note", -(invoice[field] ?? 0), field)];
}

/** All but tax, which has causes of its own. */
export function adjustmentFigures(previous, current, currency) {
  const [before, after] = [previous, current].map((invoice) =>
    [...beforeTotal(makeUpOf(invoice)), ...afterTotal(invoice)].filter(({ key }) => key !== "tax"),
  );
  return sideBySide(before, after, ({ what }) => what).map(([old, now]) => {
    const { key, what } = now[0] ?? old[0];
    const cause = key === "shipping" ? "shipping_changed" : "credit_changed";
    const because = howItChanged(FOR_CUSTOMER[what], old, now, currency);
    return comparison(key, what, old, now, currency, { cause, because });
  });
}
