// What differs between two invoices of one subscription, as amounts that add up to the change in what is due.
import { nameOf } from "./plan.js";

export const sumOf = (records) => (records ?? []).reduce((sum, { amount }) => sum + amount, 0);
export const priceOf = (line) => line.pricing?.price_details?.price ?? line.price;

export function isProration({ parent, proration }) {
  return Boolean(parent?.subscription_item_details?.proration ?? parent?.invoice_item_details?.proration ?? proration);
}

export const isUsage = (line) => !isProration(line) && priceOf(line)?.recurring?.usage_type === "metered";

function labelOf(line) {
  if (isProration(line)) return "Part-period charges";
  const isOneOff = line.parent?.type === "invoice_item_details" || line.type === "invoiceitem";
  if (isOneOff || !priceOf(line)) return "One-off items";
  return `${nameOf(priceOf(line))}${isUsage(line) ? " (usage so far)" : ""}`.replace(/^the/, "The");
}

function partsOf(invoice) {
  const taxes = (invoice.total_taxes ?? invoice.total_tax_amounts ?? []).filter(
    (tax) => !tax.inclusive && tax.tax_behavior !== "inclusive",
  );
  const lines = [...Map.groupBy(invoice.lines.data, labelOf)].map(([label, own]) => {
    const isCounted = own.length === 1 && !isProration(own[0]) && label !== "One-off items";
    return [label, { amount: sumOf(own), quantity: isCounted ? own[0].quantity : undefined }];
  });
  return new Map([
    ...lines,
    ["Discounts", { amount: -sumOf(invoice.total_discount_amounts) }],
    ["Tax", { amount: sumOf(taxes) }],
    ["Account balance and credit notes", { amount: invoice.amount_due - invoice.total }],
  ]);
}

export function changesBetween(last, next) {
  const [before, after] = [partsOf(last), partsOf(next)];
  const changes = [...new Set([...after.keys(), ...before.keys()])].map((label) => {
    const [from, to] = [before.get(label), after.get(label)];
    const counts =
      from?.quantity && to?.quantity && from.quantity !== to.quantity
        ? `, from ${from.quantity} to ${to.quantity}`
        : "";
    return {
      label: `${label}${counts}`,
      from: from?.amount ?? 0,
      to: to?.amount ?? 0,
      amount: (to?.amount ?? 0) - (from?.amount ?? 0),
    };
  });
  const rest = next.amount_due - last.amount_due - sumOf(changes);
  return [...changes, { label: "Other", from: 0, to: rest, amount: rest }].filter(({ amount }) => amount !== 0);
}
