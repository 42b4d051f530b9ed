// Reads an invoice's lines, in both of Stripe's API shapes. Descriptions are localised, so they are only ever quoted.
import { idOf, issuedAt } from "./invoices.js";

const LONGEST_NAME = 80;

function kindOf(line, price, isInArrears) {
  const { subscription_item_details: ofSubscription, invoice_item_details: ofItem } = line.parent ?? {};
  if (ofSubscription?.proration || ofItem?.proration || line.proration) return "proration";
  if (!ofSubscription && line.type !== "subscription") return "one_off";
  const usageType = price.recurring?.usage_type ?? price.usage_type;
  if (usageType) return usageType === "metered" ? "usage" : "licensed";
  // Without its price, the only sign of usage is that it is billed after its period.
  return isInArrears ? "usage" : "licensed";
}

function readLine(line, invoice) {
  const details = line.pricing?.price_details;
  const price = [details?.price, line.price, line.plan].find((record) => record?.id) ?? {};
  const isInArrears = line.period?.start < line.period?.end && line.period.end <= issuedAt(invoice);
  const kind = kindOf(line, price, isInArrears);
  const unit = line.pricing?.unit_amount_decimal ?? price.unit_amount_decimal ?? price.unit_amount ?? price.amount;
  // `quantity` is truncated: 1.5 reads as 1.
  const quantityField = line.quantity_decimal == null ? "quantity" : "quantity_decimal";
  const productName = price.product?.name || price.nickname;
  const name = (kind === "one_off" ? line.description || productName : productName || line.description) || "an item";
  return {
    kind,
    isKindInferred: kind === "usage" && !price.id,
    name: name.length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME).join("")}…` : name,
    amount: line.amount,
    cites: [`${line.id}.amount`],
    quantity: Number(line[quantityField] ?? 0),
    quantityCites: line[quantityField] == null ? [] : [`${line.id}.${quantityField}`],
    unit: unit == null || price.billing_scheme === "tiered" ? null : Number(unit),
    unitLabel: price.product?.unit_label,
    interval: price.recurring?.interval ?? price.interval,
    priceId: price.id ?? idOf(details?.price ?? line.price),
    productId: idOf(details?.product ?? price.product),
    itemId: idOf(line.parent?.subscription_item_details?.subscription_item ?? line.subscription_item),
    start: line.period?.start,
  };
}

/** The lines by kind: `licensed` (seats and plans), `usage`, `proration` and `one_off`. */
export function linesOf(invoice) {
  const lines = invoice.lines.data.map((line) => readLine(line, invoice));
  return { licensed: [], usage: [], proration: [], one_off: [], ...Object.groupBy(lines, ({ kind }) => kind) };
}
