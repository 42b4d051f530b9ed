// Scenarios about an invoice's lines. Every expected figure is worked out here from the scenario's causes.
import { toOlderShape } from "../../support/older-shape.ts";
import { edited, flat, invoiceOn, item, november, october, price, prorated, seats } from "./records.ts";

const metered = (quantity, name = "API calls", rate = 2) => ({
  price: price(name, rate, { isMetered: true }),
  quantity,
});
const viewers = (quantity, amount) => ({ price: price("Viewer seat", null), quantity, amount });
const packs = (quantity, amount) => ({ price: price("Storage", 6000), quantity, amount });
const onItem = (id, index) => (invoice) => {
  invoice.lines.data[index].parent.subscription_item_details.subscription_item = id;
};
const orders = (amounts) => amounts.map((amount, index) => item(amount, `Order ${index + 1}`));
const withoutPrices = (invoice) => {
  for (const { pricing } of invoice.lines.data) pricing.price_details.price = `${pricing.price_details.price.id}Gone`;
};

export const lineScenarios = {
  "seats-and-proration": {
    title: "Added seats and the proration for them are kept apart",
    invoices: [october([seats(11)]), november([prorated(-27_500), prorated(32_500), seats(13)])],
    figures: { seats: 2 * 5000, proration: 5000 },
    says: ["2 seats added", "a change on 1 Oct 2026"],
  },
  "seats-removed": {
    title: "A removed seat, and a proration that does not recur, lower the invoice",
    invoices: [october([prorated(1700), seats(2)]), november([seats(1)])],
    figures: { seats: -5000, proration: -1700 },
    says: ["1 seat removed", "on the previous invoice only"],
  },
  "price-and-quantity": {
    title: "When price and quantity both change, the quantity at the old price is seats and the rest is plan",
    invoices: [october([seats(10), flat("Support", 900)]), november([flat("Support", 900), seats(13, 6000)])],
    figures: { seats: 3 * 5000, plan: 13 * 1000 },
    says: ["changed from Team seat at $50.00 to Team seat at $60.00"],
  },
  "item-swapped": {
    title: "A subscription item that moves to another product is still the same item",
    invoices: [
      edited(october([{ ...flat("Basic", 1000), quantity: 8 }, seats(2)]), onItem("si_Tn41Main", 0)),
      edited(november([{ ...flat("Pro", 2500), quantity: 6 }, seats(2)]), onItem("si_Tn41Main", 0)),
    ],
    figures: { seats: -2 * 1000, plan: 6 * 1500 },
  },
  "only-plan-replaced": {
    title: "The only plan on each invoice is compared with the other, whatever its ids",
    invoices: [october([{ ...flat("Basic", 1000), quantity: 4 }]), november([{ ...flat("Pro", 2500), quantity: 5 }])],
    figures: { seats: 1000, plan: 5 * 1500 },
  },
  "add-ons": {
    title: "An add-on that comes and another that goes are plan, and not seats",
    invoices: [
      october([seats(3), { ...flat("Archive", 700), quantity: 4 }]),
      november([seats(3), { ...flat("Support", 9900), quantity: 2 }]),
    ],
    figures: { plan: 2 * 9900 - 4 * 700 },
    says: ["2 × Support added", "4 × Archive is not on this invoice"],
  },
  "add-on-listed-first": {
    title: "A new add-on is not taken for the old plan because it is listed first",
    invoices: [october([seats(3)]), november([flat("Support", 9900), seats(4)], { shipping: 650 })],
    figures: { seats: 5000, plan: 9900, shipping: 650 },
  },
  "add-on-dropped": {
    title: "A dropped add-on is not taken for the plan that stays",
    invoices: [october([flat("Support", 9900), seats(3)]), november([seats(4)])],
    figures: { seats: 5000, plan: -9900 },
  },
  "two-prices-of-one-product": {
    title: "Two prices of one product are each compared with themselves",
    invoices: [october([seats(4), seats(2, 2000)]), november([seats(5, 2000), seats(3)])],
    figures: { seats: 3 * 2000 - 5000 },
  },
  "tiers-and-packages": {
    title: "At an unchanged tiered or package price, the whole change is seats",
    invoices: [
      october([viewers(8, 7200), packs(140, 18_000)]),
      november([viewers(10, 9000), viewers(4, 2400), packs(204, 30_000)]),
    ],
    figures: { seats: 9000 + 2400 - 7200 + (30_000 - 18_000) },
    says: ["6 seats added (Viewer seat, from 8 to 14)"],
  },
  "tiers-to-flat-rate": {
    title: "Leaving a tiered price values the added seats at its old average",
    invoices: [october([viewers(10, 9000), viewers(2, 600)]), november([seats(15, 1000)])],
    figures: { seats: 3 * 800, plan: 15 * 200 },
  },
  "fractional-quantity": {
    title: "A fractional quantity is read exactly, and not as its truncation",
    invoices: [october([seats(1.25, 4000)]), november([seats(1.75, 6000)])],
    figures: { seats: 0.5 * 4000, plan: 1.75 * 2000 },
    says: ["0.5 seats added"],
  },
  "trial-ends": {
    title: "The end of a trial is plan, even when seats were added",
    invoices: [october([{ ...seats(3), amount: 0 }], { billingReason: "subscription_create" }), november([seats(4)])],
    figures: { plan: 4 * 5000 },
    says: ["was free on the previous invoice"],
  },
  "free-month": {
    title: "A month that is free is plan, apart from the seats that were added",
    invoices: [october([seats(3)]), november([{ ...seats(4), amount: 0 }])],
    figures: { seats: 5000, plan: -4 * 5000 },
    says: ["is free on this invoice"],
  },
  "from-no-seats": {
    title: "Seats that start from none are seats, and a new price for them is plan",
    invoices: [october([seats(0), viewers(0, 0)]), november([seats(2, 5500), viewers(1, 900)])],
    figures: { seats: 2 * 5000 + 900, plan: 2 * 500 },
  },
  usage: {
    title: "Metered lines are usage, at any price and beside seats",
    invoices: [
      october([seats(2), metered(1000), metered(50, "Exports", 10)]),
      november([seats(3), metered(24_104_515, "Events", 0.000381), metered(2500, "API calls", 3)]),
    ],
    figures: { seats: 5000, usage: 9184 + 7500 - 2000 - 500 },
    says: ["API calls went from 1,000 to 2,500 units", "the price of API calls went from $0.02 to $0.03"],
  },
  "prices-unreadable": {
    title: "Without its price, a line that is billed in arrears counts as usage, with an open question",
    invoices: [
      edited(october([seats(2), metered(1000)]), withoutPrices),
      edited(november([seats(4), metered(1600)]), withoutPrices),
    ],
    figures: { seats: 2 * 5000, usage: 600 * 2 },
    asks: ["metered?"],
  },
  "one-off-items": {
    title: "One-off items are quoted and never interpreted, and a prorated one is proration",
    invoices: [
      october([item(9900), item(1000, "VAT 21%"), seats(1)]),
      november([{ ...item(450), isProration: true }, item(-300, null), item(1200, "VAT 21%"), seats(1)]),
    ],
    figures: { one_off: -9900 + 200 - 300, proration: 450 },
    says: ["VAT 21%, from $10.00 to $12.00", "Setup fee, on the previous invoice only"],
  },
  "more-than-ten-lines": {
    title: "Lines past the tenth count, and many small items are folded into one figure",
    invoices: [
      october([seats(1)]),
      november([...orders([100, 200, 300, 400, 500, 600, 700, 800, 900, -50]), seats(2)]),
    ],
    figures: { seats: 5000, one_off: 4450 },
    says: ["Order 9", "5 smaller changes"],
  },
  "longer-than-the-list-reads": {
    title: "An invoice that is too long for the list is read again in full",
    invoices: [october([seats(1)]), november([...orders(Array(110).fill(10)), seats(2)])],
    figures: { seats: 5000, one_off: 1100 },
    calls: { required: ["stripe.invoices.get"] },
  },
  "older-api-shape": {
    title: "The API shape from before 2025 gives the same figures",
    invoices: [
      october([seats(4), flat("Basic", 1000), metered(100)], { tax: { percent: 10, isInclusive: true } }),
      november([prorated(800), item(2500), seats(6, 5500), flat("Basic", 1000), metered(350)], {
        tax: { percent: 10 },
      }),
    ].map(toOlderShape),
    figures: { seats: 10_000, plan: 3000, usage: 500, proration: 800, one_off: 2500, tax: 3800 },
  },
  "monthly-to-yearly": {
    title: "A switch to yearly billing is a change of plan with a credit for unused time",
    invoices: [
      october([flat("Basic", 2500)]),
      invoiceOn("10-16", [prorated(-1250), { price: price("Basic", 25_000, { interval: "year" }) }], {
        billingReason: "subscription_update",
      }),
    ],
    inputs: { invoice: ["TN41PK-261016"] },
    figures: { plan: 22_500, proration: -1250 },
    says: ["billed yearly instead of monthly, at $250.00 a year instead of $25.00 a month"],
  },
};
