// Scenarios about which invoices are compared. Each month has its own number of seats, so a wrong choice shows.
import { CONTACT_ID } from "../world.ts";
import { customer, flat, invoiceOn, item, november, october, price, prorated, seats } from "./records.ts";

const dollars = (value) => ({ value, currency: "usd" });
const history = [
  invoiceOn("08-01", [seats(1)]),
  invoiceOn("09-01", [seats(2)]),
  october([seats(4)]),
  november([seats(8)]),
];
const midCycle = invoiceOn("10-16", [prorated(2500)], { billingReason: "subscription_update" });
const second = { subscription: "sub_Tn41Second" };
const twoSubscriptions = [
  october([seats(2)]),
  november([seats(3)]),
  invoiceOn("10-03", [flat("Support", 9000)], second),
  invoiceOn("11-03", [flat("Support", 9700)], second),
];
const monthly = (count) =>
  Array.from({ length: count }, (_, back) => {
    const day = new Date(Date.UTC(2026, 10 - back, 1)).toISOString().slice(0, 10);
    return invoiceOn(day, [seats(back === 12 ? 1 : 3)]);
  });
const inEuros = (day, quantity) =>
  invoiceOn(day, [{ price: price("EU seat", 4000, { currency: "eur" }), quantity }], { ...second, currency: "eur" });

export const choosingScenarios = {
  "month-asked": {
    title: "The month that was asked about is compared with the one before it",
    invoices: history,
    inputs: { month: "2026-10" },
    figures: { seats: 10_000 },
  },
  "month-against-another": {
    title: "Two months that are named are compared with each other, whatever lies between them",
    invoices: history,
    inputs: { month: "2026-11", against: "2026-09" },
    figures: { seats: 30_000 },
    says: ["Not in these figures: TN41PK-261001"],
  },
  "against-a-year-ago": {
    title: "The month to compare with is found beyond the latest invoices",
    invoices: monthly(15),
    inputs: { against: "2025-11" },
    figures: { seats: 10_000 },
  },
  "against-month-without-invoice": {
    title: "With no invoice in the month to compare with, the one before is used, and the answer asks about it",
    invoices: history.slice(2),
    inputs: { against: "2026-09" },
    figures: { seats: 20_000 },
    asks: ["compares with 2026-09"],
  },
  "against-beside-two-numbers": {
    title: "Two invoices that are named win over a month to compare with",
    invoices: history.slice(0, 3),
    inputs: { invoice: ["TN41PK-260801", "TN41PK-261001"], against: "2026-09" },
    figures: { seats: 15_000 },
  },
  "month-west-of-utc": {
    title: "A renewal on the 1st is that month's invoice, also where it is still the day before",
    invoices: history,
    inputs: { month: "2026-10" },
    timeZone: "Pacific/Honolulu",
    figures: { seats: 10_000 },
    says: ["30 Sep 2026"],
  },
  "month-east-of-utc": {
    title: "A renewal on the asker's 1st is that month's invoice, also while it is the day before in UTC",
    invoices: history.map((invoice) => ({ ...invoice, created: invoice.created - 12 * 3600 })),
    inputs: { month: "2026-10" },
    timeZone: "Australia/Sydney",
    figures: { seats: 10_000 },
    says: ["1 Oct 2026"],
  },
  "number-asked": {
    title: "An invoice number picks that invoice, among other codes and in any case",
    invoices: history.slice(0, 3),
    inputs: { invoice: ["ENG-123", "tn41pk-260901"] },
    figures: { seats: 5000 },
    // Its spelling differs from the record's, so it could not be renamed with it.
    isTestOnly: true,
  },
  "link-asked": {
    title: "A dashboard link alone finds the invoice, its customer and the contact",
    invoices: history.slice(0, 3),
    inputs: { customer: ["https://dashboard.stripe.com/acct_1Team/invoices/in_Tn41pKwNorth1D260901?tab=events"] },
    figures: { seats: 5000 },
  },
  "two-invoices-named": {
    title: "Two invoices of one subscription that are both named are compared with each other",
    invoices: history,
    inputs: { invoice: ["TN41PK-260801", "TN41PK-261001"] },
    figures: { seats: 15_000 },
  },
  "number-of-another-month": {
    title: "An invoice that is named wins over the month, and the answer asks whether it is the right one",
    invoices: history.slice(1),
    inputs: { invoice: ["TN41PK-261101"], month: "2026-10" },
    figures: { seats: 20_000 },
    asks: ["it was not issued in 2026-10"],
  },
  "number-unknown": {
    title: "A number that this customer does not have gets no answer about another invoice",
    invoices: history.slice(2),
    inputs: { invoice: ["TN41PK-0099"] },
    stops: "no invoice with the number TN41PK-0099",
    isTestOnly: true,
  },
  "plain-number-unknown": {
    title: "An unknown invoice number gets no answer about another invoice",
    invoices: [november([seats(2)], { number: "100234" })],
    inputs: { invoice: ["100299"] },
    stops: "no invoice with the number 100299",
  },
  "other-code": {
    title: "A code that is no invoice number, or a payment page's link, leaves the choice as an open question",
    invoices: history,
    inputs: { invoice: ["ENG-123"], customer: ["Northwind", "https://invoice.stripe.com/i/acct_1/live_YWN"] },
    figures: { seats: 20_000 },
    asks: ["has the number ENG-123", "payment page"],
  },
  "link-unknown": {
    title: "A link to an invoice that does not exist gets no answer about another",
    invoices: history.slice(2),
    inputs: { customer: ["in_1Nowhere", "Northwind"] },
    choices: [`${CONTACT_ID} ${customer.id}`],
  },
  "month-without-invoice": {
    title: "A month that has only a draft gets no answer about another month",
    invoices: [...history.slice(1, 3), november([seats(8)], { status: "draft" })],
    inputs: { month: "2026-11" },
    stops: "in Nov 2026. Invoice in_Tn41pKwNorth1D261101 of 1 Nov 2026 is still a draft. Their latest is TN41PK-261001",
  },
  "month-before-first-invoice": {
    title: "A month with no invoice of any kind gets no answer about another month",
    invoices: history.slice(2),
    inputs: { month: "2026-03" },
    stops: "in Mar 2026. Their latest is TN41PK-261101",
  },
  "skips-what-is-not-comparable": {
    title: "Draft, void, one-off and mid-cycle invoices are passed over, and named",
    invoices: [
      october([seats(4)], { status: "uncollectible" }),
      invoiceOn("10-05", [seats(30)], { status: "void" }),
      midCycle,
      invoiceOn("10-20", [item(9900)], { subscription: null }),
      invoiceOn("10-25", [item(300)], { billingReason: "subscription_threshold" }),
      november([seats(5)], { status: "open" }),
      invoiceOn("11-04", [seats(50)], { status: "draft" }),
    ],
    figures: { seats: 5000 },
    says: ["$25.00, an extra mid-cycle invoice", "a one-off invoice", "a void invoice", "marked as uncollectible"],
  },
  "amount-is-mid-cycle-invoice": {
    title: "An extra invoice is named as the cause when it has the asker's amount",
    invoices: [october([seats(4)]), midCycle, november([seats(5)])],
    inputs: { amount: dollars(75) },
    figures: { seats: 5000 },
    says: ["The $75.00 is this change together with TN41PK-261016 of 16 Oct 2026, an extra mid-cycle invoice"],
  },
  "mid-cycle-invoice-asked": {
    title: "A mid-cycle invoice that was asked for is explained on its own",
    invoices: [october([seats(4)]), midCycle, november([seats(5)])],
    inputs: { invoice: ["TN41PK-261016"] },
    figures: { proration: 2500 },
    says: ["is an extra mid-cycle invoice"],
  },
  "void-invoice-asked": {
    title: "A void invoice that was asked for is called void, with its revision",
    invoices: [
      october([seats(4)]),
      november([seats(5)], { status: "void", overrides: { latest_revision: "in_Rev2" } }),
    ],
    inputs: { invoice: ["TN41PK-261101"] },
    figures: { seats: 5000 },
    asks: ["is void, so nothing is owed on it. in_Rev2 replaces it."],
    isTestOnly: true,
  },
  "amount-differs": {
    title: "The records win over the asker's amount, and the answer says so",
    invoices: history.slice(2),
    inputs: { amount: dollars(480) },
    figures: { seats: 20_000 },
    says: ["The request says $480.00, but the records show a change of +$200.00"],
    asks: ["Where does the $480.00"],
  },
  "dollars-of-another-country": {
    title: "An amount in dollars fits an invoice in Canadian dollars",
    invoices: [october([seats(1)], { currency: "cad" }), november([seats(2)], { currency: "cad" })],
    inputs: { amount: dollars(50) },
    figures: { seats: 5000 },
    neverSays: ["The request says"],
    isTestOnly: true,
  },
  "subscription-by-amount": {
    title: "Of several subscriptions, the one whose change fits the amount is chosen",
    invoices: twoSubscriptions,
    inputs: { amount: dollars(50) },
    figures: { seats: 5000 },
    says: ["this is the one that fits the amount"],
  },
  "each-subscription": {
    title: "With no amount to go by, each subscription is shown",
    invoices: [...twoSubscriptions, invoiceOn("09-02", [seats(9)], { subscription: "sub_Tn41Ended" })],
    figures: { seats: 5000, plan: 700 },
    says: ["They have 2 subscriptions", "TN41PK-261103: changed from Support"],
  },
  "new-subscription": {
    title: "A new subscription is named as a cause",
    invoices: [
      october([seats(2)]),
      november([seats(2)]),
      invoiceOn("11-03", [flat("Support", 9700)], { ...second, billingReason: "subscription_create" }),
    ],
    inputs: { month: "2026-11" },
    figures: { plan: 9700 },
    says: ["the first invoice of a new subscription"],
  },
  "subscription-replaced": {
    title: "A subscription that replaced another is not compared with it, but the asker's amount is traced",
    invoices: [
      october([seats(2)]),
      november([flat("Scale", 13_000)], { ...second, billingReason: "subscription_create" }),
    ],
    inputs: { amount: dollars(30) },
    figures: { plan: 13_000 },
    says: ["The $30.00 is the difference from TN41PK-261001"],
    isTestOnly: true,
  },
  "two-currencies": {
    title: "Currencies are never added together",
    invoices: [inEuros("09-30", 1), inEuros("10-30", 4), october([seats(2)]), november([seats(3)])],
    figures: { seats: 5000 },
    says: ["Not in these figures: TN41PK-261030 of 30 Oct 2026 for €160.00"],
  },
  "first-invoice": {
    title: "A first invoice is explained on its own",
    invoices: [november([item(2000), seats(3)], { billingReason: "subscription_create", tax: { percent: 10 } })],
    figures: { plan: 15_000, one_off: 2000, tax: 1700 },
    says: ["is their first invoice"],
  },
  "only-one-off-invoices": {
    title: "A customer with no subscription has their last two invoices compared",
    invoices: [october([item(4000)], { subscription: null }), november([item(6500)], { subscription: null })],
    figures: { one_off: 2500 },
  },
  "a-year-ago": {
    title: "A month beyond the first page of invoices is still found",
    invoices: monthly(14),
    inputs: { month: "2025-12" },
    figures: { seats: 10_000 },
  },
};
