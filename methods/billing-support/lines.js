// Reads an invoice's lines, in both of Stripe's API shapes. Descriptions are localised, so they are only ever quoted.
import { timesRate } from "./arithmetic.js";
import { idOf, issuedAt, makeUpOf, placeOf } from "./invoices.js";
import { intervalOf } from "./periods.js";

const LONGEST_NAME = 80;

const shortName = (name) => (name.length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME).join("")}…` : name);

/** Only for show: "5 × Team (at $20.00 / month)" reads badly in a sentence that gives another quantity. */
const itemIn = ({ description }) => description?.replace(/^[\d.,]+ × /, "").split(" (")[0] || "an item";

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
  const listed = price.unit_amount_decimal ?? price.unit_amount ?? price.amount;
  // A free line may give its own rate as 0, whatever its price is.
  const rate = (line.amount === 0 ? listed : null) ?? line.pricing?.unit_amount_decimal ?? listed;
  const isTiered = price.billing_scheme === "tiered";
  const unit = rate == null || isTiered ? null : Number(rate);
  // `quantity` is truncated: 1.5 reads as 1.
  const quantityField = line.quantity_decimal == null ? "quantity" : "quantity_decimal";
  const quantity = Number(line[quantityField] ?? 0);
  const productName = price.product?.name || price.nickname;
  const name = (kind === "one_off" ? line.description || productName : productName || line.description) || "an item";
  return {
    kind,
    isKindInferred: kind === "usage" && !price.id,
    id: line.id,
    name: shortName(name),
    // A price's nickname is the team's own, and customers never see it.
    publicName: shortName(kind === "one_off" ? line.description || "an item" : price.product?.name || itemIn(line)),
    hasProductName: Boolean(price.product?.name),
    amount: line.amount,
    cites: [`${line.id}.amount`],
    quantity,
    quantityCites: line[quantityField] == null ? [] : [`${line.id}.${quantityField}`],
    unit,
    how: quantity === 1 ? null : timesRate(quantity, unit, line.amount, invoice.currency),
    isTiered,
    tiersMode: price.tiers_mode,
    unitLabel: price.product?.unit_label,
    interval: intervalOf(price, kind === "licensed" && line.amount > 0 ? line.period : null),
    priceId: price.id ?? idOf(details?.price ?? line.price),
    productId: idOf(details?.product ?? price.product),
    itemId: idOf(line.parent?.subscription_item_details?.subscription_item ?? line.subscription_item),
    start: line.period?.start,
    end: line.period?.end,
    on: placeOf(invoice),
  };
}

/** An invoice that was written again by hand has plain items. The void one's lines say what they are for. */
function asOnVoid(lines, originals) {
  const left = new Set(originals);
  const take = (matches) => matches.length > 0 && left.delete(matches[0]) && matches[0];
  const plain = lines.filter(({ kind }) => kind === "one_off");
  const found = new Map(plain.map((line) => [line, take([...left].filter(({ amount }) => amount === line.amount))]));
  for (const line of plain.filter((one) => !found.get(one) && one.start < one.end)) {
    const inPeriod = [...left].filter(({ start, end }) => start === line.start && end === line.end);
    if (inPeriod.length === 1 && plain.length <= originals.length) found.set(line, take(inPeriod));
  }
  return lines.map((line) => {
    const original = found.get(line);
    if (!original) return line;
    const { amount, cites, on, how, quantity, quantityCites } = line;
    if (amount === original.amount) return { ...original, cites, on };
    const isCounted = original.unit !== null && original.unit === line.unit;
    return {
      ...original,
      amount,
      cites,
      on,
      how,
      ...(isCounted ? { quantity, quantityCites } : { isUncounted: true }),
    };
  });
}

const SIGNS_OF_AN_ITEM = ["priceId", "itemId", "productId"];

export const isSameItem = (a, b) => SIGNS_OF_AN_ITEM.some((sign) => a[sign] && a[sign] === b[sign]);

const read = new WeakMap();

/** The lines by kind: `licensed` (seats and plans), `usage`, `proration` and `one_off`. */
export function linesOf(invoice) {
  if (makeUpOf(invoice) !== invoice) return linesOf(makeUpOf(invoice));
  if (read.has(invoice)) return read.get(invoice);
  const allOf = (one) => one.lines.data.map((line) => readLine(line, one));
  const lines = invoice.replaces ? asOnVoid(allOf(invoice), allOf(invoice.replaces)) : allOf(invoice);
  const byKind = { licensed: [], usage: [], proration: [], one_off: [], ...Object.groupBy(lines, ({ kind }) => kind) };
  read.set(invoice, byKind);
  return byKind;
}
