// The records that the scenarios share. Money is in minor units.
import { buildCustomer, buildDiscount, buildInvoice, buildPrice } from "../../../src/demo/stripe/index.ts";

export const customer = buildCustomer({ id: "cus_Tn41pKwNorth1", name: "Northwind", email: "ap@northwind.example" });

export const price = (name, unitAmount, rest = {}) =>
  buildPrice({ id: `price_${name}${unitAmount ?? ""}`.replaceAll(/\W/g, ""), name, unitAmount, ...rest });
export const seats = (quantity, unitAmount = 5000) => ({ price: price("Team seat", unitAmount), quantity });
export const flat = (name, amount) => ({ price: price(name, amount) });
export const prorated = (amount) => ({ ...seats(1), amount, isProration: true });
export const item = (amount, description = "Setup fee") => ({ amount, description });
export const coupon = (name, terms) => buildDiscount({ coupon: name, id: `di_Tn41${name}`, ...terms });

/** An invoice of a day in 2026, such as "11-01", unless the day has a year. Its id and number follow from the day. */
export function invoiceOn(day, lines, rest = {}) {
  const date = day.length === 5 ? `2026-${day}` : day;
  const digits = date.slice(2).replaceAll("-", "");
  const owner = rest.customer ?? customer;
  return buildInvoice({
    id: `${owner.id.replace("cus_", "in_")}D${digits}`,
    number: `TN41PK-${digits}`,
    customer: owner,
    created: `${date}T09:00:00Z`,
    lines,
    ...rest,
  });
}

export const october = (lines, rest) => invoiceOn("10-01", lines, rest);
export const november = (lines, rest) => invoiceOn("11-01", lines, rest);

/** Edits a built invoice, for records that no builder would make. */
export function edited(invoice, edit) {
  edit(invoice);
  return invoice;
}
