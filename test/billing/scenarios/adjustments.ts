// Scenarios about discounts, tax, shipping and credit, and about invoices that do not add up.
import { unixTime } from "../../../src/demo/stripe/index.ts";
import { toOlderShape } from "../../support/older-shape.ts";
import {
  coupon,
  customer,
  edited,
  flat,
  invoiceOn,
  item,
  november,
  october,
  price,
  prorated,
  seats,
} from "./records.ts";

const startup = coupon("STARTUP", { amountOff: 1200, start: "2026-07-31", end: "2026-10-31" });
const loyal = coupon("LOYAL", { percentOff: 10 });
const loyalOnItem = coupon("LOYAL", { percentOff: 10, id: "di_Tn41OnItem" });
const onlyForBasic = edited(coupon("BASIC5", { amountOff: 500 }), ({ source }) => {
  source.coupon.applies_to = { products: ["prod_Basic"] };
});

const transaction = (day, type, amount, ending_balance, rest = {}) => ({
  id: `cbtxn_Tn41${day.replace("-", "")}`,
  customer: customer.id,
  created: unixTime(`2026-${day}T09:00:00Z`),
  currency: "usd",
  type,
  amount,
  ending_balance,
  ...rest,
});

/** A discount that October has and November lacks. */
const gone = (title, discount, wording) => ({
  title,
  invoices: [october([seats(2)], { discounts: [discount] }), november([seats(2)])],
  figures: { discounts: 700 },
  ...wording,
});

const inCurrency = (currency, says) => ({
  title: `Amounts in ${currency.toUpperCase()} have Stripe's number of decimals`,
  invoices: ["10-01", "11-01"].map((day, index) =>
    invoiceOn(day, [{ price: price("Team seat", 12_500, { currency }), quantity: 1 + index }], { currency }),
  ),
  figures: { seats: 12_500 },
  says: [says],
  isTestOnly: currency !== "jpy",
});

export const adjustmentScenarios = {
  "coupon-expired": {
    title: "A coupon that ran out raises the invoice, and is not taken for seats",
    invoices: [october([seats(11, 1200)], { discounts: [startup] }), november([seats(13, 1200)])],
    figures: { seats: 2400, discounts: 1200 },
    says: ["coupon STARTUP ended 31 Oct 2026", "was due to end on 31 Oct 2026"],
  },
  "coupon-removed": {
    ...gone(
      "A coupon that went before its end is an open question",
      coupon("YEAR", { amountOff: 700, end: "2027-03-01" }),
    ),
    asks: ["to run until 1 Mar 2027, so it was removed or replaced"],
    isTestOnly: false,
  },
  "coupon-forever": gone("A coupon with no end that is gone was removed", coupon("EVER", { amountOff: 700 }), {
    asks: ["It had no end date"],
  }),
  "coupon-once": gone("A coupon for one invoice is used up", coupon("HI", { amountOff: 700, duration: "once" }), {
    says: ["is used up"],
  }),
  "coupon-on-invoice": gone(
    "A discount that was put on one invoice is a one-off",
    { ...coupon("SORRY", { amountOff: 700 }), invoice: "in_Tn41pKwNorth1D261001" },
    { says: ["for the previous invoice only"] },
  ),
  "coupon-deleted": gone(
    "A deleted discount's end is worked out from its coupon",
    { ...coupon("OLD", { amountOff: 700, start: "2026-07-15", end: "2026-10-15" }), end: undefined, deleted: true },
    { says: ["coupon OLD ended 15 Oct 2026"], isTestOnly: false },
  ),
  "coupon-null": {
    title: "A discount whose coupon is unknown gets no reason",
    invoices: [
      edited(october([seats(2)], { discounts: [coupon("LOST", { amountOff: 700 })] }), ({ discounts }) => {
        discounts[0].source.coupon = null;
      }),
      november([seats(2)]),
    ],
    figures: { discounts: 700 },
    asks: ["do not give its terms"],
  },
  "coupon-for-another-product": {
    title: "A coupon that covers no product on the invoice is not said to be removed",
    invoices: [october([flat("Basic", 2000)], { discounts: [onlyForBasic] }), november([flat("Pro", 3000)])],
    figures: { plan: 1000, discounts: 500 },
    says: ["covers nothing on this invoice"],
  },
  "item-and-invoice-discounts": {
    title: "Item and invoice discounts each count once, even with one coupon on both",
    invoices: [
      october([seats(2), flat("Support", 4000)], { discounts: [loyal] }),
      november([{ ...seats(4), discounts: [loyalOnItem] }, flat("Support", 4000)], { discounts: [loyal] }),
    ],
    figures: { seats: 10_000, discounts: -2000 - 2200 + 1400 },
    says: ["coupon LOYAL applied", "coupon LOYAL, from $14.00 to $22.00"],
  },
  "older-discount-and-tax": {
    title: "An invoice that lists its tax in both API shapes counts it once",
    invoices: [
      toOlderShape(october([seats(2)], { discounts: [startup], tax: { percent: 10 } })),
      edited(november([seats(2)], { tax: { percent: 20 } }), (invoice) => {
        Object.assign(invoice, { total_tax_amounts: [{ amount: 2000, inclusive: false }], tax: 2000 });
      }),
    ],
    figures: { discounts: 1200, tax: 2000 - 880 },
    says: ["coupon STARTUP ended 31 Oct 2026"],
  },
  "tax-and-shipping": {
    title: "Exclusive taxes and shipping are figures, and tax on shipping is tax",
    invoices: [
      october([seats(2)], { tax: { percent: 10 }, shipping: 500 }),
      edited(november([seats(3)], { tax: { percent: 10 }, shipping: 1200 }), (invoice) => {
        invoice.total_taxes.push({ amount: 120, tax_behavior: "exclusive" });
        invoice.shipping_cost = { amount_subtotal: 1200, amount_tax: 120, amount_total: 1320 };
        invoice.total = invoice.amount_due = 15_000 + 1500 + 1320;
      }),
    ],
    figures: { seats: 5000, tax: 500 + 120, shipping: 700 },
  },
  "inclusive-tax": {
    title: "Tax that is inside the prices adds nothing",
    invoices: [2, 3].map((count, index) =>
      [october, november][index]([seats(count, 6000)], { tax: { percent: 20, isInclusive: true } }),
    ),
    figures: { seats: 6000 },
    says: ["$30.00 of tax inside its prices"],
  },
  "upgrade-and-credit": {
    title: "Account credit lowers the amount due, and its origin is named",
    invoices: [october([flat("Growth", 60_000)]), november([flat("Scale", 90_000)], { startingBalance: -7500 })],
    balanceTransactions: [
      transaction("08-03", "adjustment", -100, -100, { description: "Long since spent" }),
      transaction("09-01", "applied_to_invoice", 100, 0),
      transaction("10-20", "credit_note", -7500, -7500),
      transaction("11-01", "applied_to_invoice", 7500, 0, { invoice: "in_Tn41pKwNorth1D261101" }),
      transaction("11-03", "adjustment", -900, -900, { description: "For next time" }),
    ],
    figures: { plan: 30_000, credits: -7500 },
    says: ["$75.00 of account credit came from a credit note on 20 Oct 2026", "total went from $600.00 to $900.00"],
    neverSays: ["Long since spent", "For next time"],
  },
  "credit-larger-than-invoice": {
    title: "Only the credit that an invoice used counts",
    invoices: [october([seats(2)], { startingBalance: -13_000 }), november([seats(2)], { startingBalance: -3000 })],
    figures: { credits: 10_000 - 3000 },
  },
  "grants-and-credit-notes": {
    title: "Credit grants and credit notes before payment count, and those after payment do not",
    invoices: [
      october([seats(2)], { creditGrant: 300, creditNote: 450, overrides: { post_payment_credit_notes_amount: 999 } }),
      november([seats(2)], { discounts: [loyal], creditGrant: 2000, creditNote: 1100, startingBalance: -70 }),
    ],
    figures: { discounts: -1000, credits: -1700 - 650 - 70 },
    says: ["credited $9.99 after payment"],
  },
  "negative-total": {
    title: "A negative total leaves nothing due, and the rest becomes credit",
    invoices: [october([seats(5)]), november([prorated(-9000), seats(1)])],
    figures: { seats: -20_000, proration: -9000, credits: 4000 },
    says: ["negative total moved to account credit"],
  },
  "rolled-forward": {
    title: "An amount below the minimum charge is rolled forward, and collected next time",
    invoices: [
      october([seats(1, 30)], { minimumCharge: 50, startingBalance: 7 }),
      november([seats(4, 30)], { startingBalance: 37 }),
    ],
    balanceTransactions: [
      transaction("10-01", "invoice_too_small", 37, 37, { created: unixTime("2026-10-01T09:01:00Z") }),
    ],
    figures: { seats: 90, credits: 30 + 37 },
    says: ["rolled forward", "$0.37 of debt came from an invoice below the minimum charge"],
  },
  "draft-with-credit": {
    title: "A draft that was asked for uses credit only down to nothing, and is called a draft",
    invoices: [october([seats(1)]), november([seats(2)], { status: "draft", startingBalance: -51_315 })],
    inputs: { customer: ["in_Tn41pKwNorth1D261101"] },
    figures: { seats: 5000, credits: -10_000 },
    asks: ["is a draft"],
  },
  "draft-with-some-credit": {
    title: "A draft uses the whole of a smaller credit",
    invoices: [october([seats(1)]), november([seats(2)], { status: "draft", startingBalance: -1500 })],
    inputs: { customer: ["in_Tn41pKwNorth1D261101"] },
    figures: { seats: 5000, credits: -1500 },
    asks: ["is a draft"],
  },
  "zero-decimal-currency": inCurrency("jpy", "¥12,500 more"),
  "three-decimal-currency": inCurrency("kwd", "KWD 12.500 more"),
  "two-decimals-despite-intl": inCurrency("isk", "ISK 125.00 more"),
  "control-total-altered": {
    title: "Control: when the total alone is altered, the figures stay and the difference is unexplained",
    invoices: [october([seats(2)]), november([seats(3)], { overrides: { total: 15_777, amount_due: 15_777 } })],
    figures: { seats: 5000 },
    unexplained: 777,
    says: ["$7.77 is unexplained"],
    asks: ["has a total of $157.77, but its lines, discounts, tax and shipping come to $150.00"],
  },
  "control-amount-due-altered": {
    title: "Control: a gap on the earlier invoice, however small, is unexplained and never credit",
    invoices: [
      october([seats(2)], { overrides: { amount_due: 10_001 } }),
      november([seats(3)], { startingBalance: -200 }),
    ],
    figures: { seats: 5000, credits: -200 },
    unexplained: -1,
    asks: ["has $100.01 due"],
  },
  "gaps-that-cancel": {
    title: "Equal gaps on both invoices are still an open question",
    invoices: [october, november].map((month) =>
      month([seats(2)], { overrides: { total: 10_300, amount_due: 10_300 } }),
    ),
    figures: {},
    asks: ["261101 has a total of $103.00", "261001 has a total of $103.00"],
  },
  "exempt-from-inclusive-tax": {
    title: "Tax that Stripe took out of an exempt customer's price is unexplained, with the likely cause",
    invoices: [
      october([seats(2)]),
      november([seats(2)], {
        tax: { percent: 0, isInclusive: true },
        overrides: { customer_tax_exempt: "reverse", total: 9091, amount_due: 9091 },
      }),
    ],
    figures: {},
    unexplained: -909,
    asks: ["The customer pays no tax"],
  },
  "starting-balance-missing": {
    title: "A starting balance that Stripe left out is named as the likely cause",
    invoices: [
      october([item(1000)]),
      november([item(1000)], { startingBalance: -1500, overrides: { starting_balance: 0 } }),
    ],
    figures: { credits: 500 },
    unexplained: -1500,
    asks: ["Its starting balance may be missing"],
  },
};
