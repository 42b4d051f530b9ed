// Scenarios in which the sum alone tells the wrong story. Each has its causes, its reply and its arithmetic.
import { unixTime } from "../../../src/demo/stripe/index.ts";
import { contactFor } from "../world.ts";
import { coupon, customer, edited, flat, invoiceOn, item, november, october, price, seats } from "./records.ts";

const UPDATE = { billingReason: "subscription_update" };
const FIRST = { billingReason: "subscription_create" };
const PENDING = { billingReason: "automatic_pending_invoice_item_invoice" };
const THRESHOLD = { billingReason: "subscription_threshold" };

const at = (day) => `${day.length === 5 ? `2026-${day}` : day}T09:00:00Z`;
const over = (line, start, end) => ({ ...line, period: [at(start), at(end)] });
const part = (line, amount, start, end) => ({ ...over(line, start, end), amount, isProration: true });
const team = (quantity) => ({ price: price("Team", 2000), quantity });
const yearly = (name, amount, quantity = 1) => ({ price: price(name, amount, { interval: "year" }), quantity });
const tiered = (quantity, amount) => ({ price: price("Team", null), quantity, amount });
const calls = (quantity, start, end) =>
  over({ price: price("API calls", 1, { isMetered: true }), quantity }, start, end);
const quarterly = edited(price("Basic", 9000), ({ recurring }) => void (recurring.interval_count = 3));
const [basic, plus] = [flat("Basic", 3000), flat("Plus", 9000)];
const pair = (current, previous) => ({ invoice: `TN41PK-${current}`, compared_with: previous && `TN41PK-${previous}` });
const OCTOBER_TO_NOVEMBER = pair("261101", "261001");

const upgraded = [
  invoiceOn("09-15", [basic]),
  invoiceOn("10-15", [basic]),
  invoiceOn("11-02", [part(basic, -1258, "11-02", "11-15"), part(plus, 3774, "11-02", "11-15")], UPDATE),
];
const voided = [october([team(5)]), november([team(7)], { status: "void" })];
const byHand = (amount, rest) =>
  invoiceOn("11-03", [over(item(amount, "Team, November"), "11-01", "12-01")], { billingReason: "manual", ...rest });
const beforeThreshold = [
  october([basic, calls(40_000, "09-01", "10-01")]),
  invoiceOn("10-24", [calls(75_000, "10-01", "10-24")], THRESHOLD),
];
const subscription = (fields) => [{ id: "sub_Tn41pKwNorth1", customer: customer.id, status: "active", ...fields }];
const monthsOf2026 = Array.from({ length: 10 }, (_, month) => `${String(month + 1).padStart(2, "0")}-01`);

const stories = {
  "monthly-to-annual": {
    title: "A move to yearly billing is the invoice that went up, and not the renewal before it",
    invoices: [
      invoiceOn("09-15", [team(5)]),
      invoiceOn("10-15", [team(5)]),
      invoiceOn("11-02", [part(team(5), -4194, "11-02", "11-15"), yearly("Team", 20_000, 5)], UPDATE),
    ],
    figures: { plan: 90_000, proration: -4194 },
    findings: { ...pair("261102", "261015"), interval_changed: 90_000, unused_time: -4194 },
    arithmetic: ["5 × $200.00 = $1,000.00", "−5 × $20.00 × 13 of 31 days = −$41.94"],
    reply:
      "Your invoice of 2 Nov 2026 is $958.06, which is $858.06 more than your invoice of 15 Oct 2026, because " +
      "Team is now billed yearly instead of monthly. A new billing period began on 2 Nov 2026.\n\n" +
      "Compared with the $100.00 of 15 Oct 2026:\n" +
      "- $900.00 more: Team is now billed yearly instead of monthly, each at $200.00 a year instead of $20.00 a" +
      " month. This invoice covers 2 Nov 2026 to 2 Nov 2027.\n" +
      "- $41.94 less: Unused time on Team is credited, from 2 Nov 2026 to 15 Nov 2026.",
  },
  "anchor-reset": {
    title: "A second invoice in one month is put down to the billing day that moved",
    invoices: [
      invoiceOn("09-10", [plus]),
      invoiceOn("10-10", [plus]),
      invoiceOn("10-20", [part(plus, -6097, "10-20", "11-10"), plus], UPDATE),
    ],
    inputs: { month: "2026-10", day: "2026-10-20" },
    figures: { proration: -6097 },
    findings: { ...pair("261020", "261010"), billing_day_moved: "2026-10-20", unused_time: -6097 },
    arithmetic: ["−$90.00 × 21 of 31 days = −$60.97"],
    reply:
      "You were invoiced again on 20 Oct 2026 because your billing day moved from the 10th to the 20th of the " +
      "month. The invoice charges $90.00 for 20 Oct 2026 to 20 Nov 2026, less $60.97 for unused time, and comes" +
      " to $29.03.",
  },
  "upgrade-invoiced-now": {
    title: "The amount in the request finds an upgrade that was invoiced at once",
    invoices: [invoiceOn("09-15", [flat("Basic", 2800)]), ...upgraded.slice(1)],
    inputs: { amount: { value: 25.16, currency: "usd" } },
    figures: { proration: 2516 },
    findings: { ...pair("261102", null), mid_period_change: 2516 },
    arithmetic: ["$37.74 − $12.58 = $25.16"],
    reply:
      "Your invoice of 2 Nov 2026 is $25.16, because Basic was changed to Plus partway through the period, on 2" +
      " Nov 2026.\n\n" +
      "Plus costs $37.74 for 2 Nov 2026 to 15 Nov 2026, less $12.58 for the unused time on Basic.",
  },
  "upgrade-after-unchanged-renewal": {
    title: "When the latest renewal did not change, the extra invoice after it is the one that is meant",
    invoices: upgraded,
    figures: { proration: 2516 },
    findings: { ...pair("261102", null), mid_period_change: 2516 },
    says: ["The renewal before it, TN41PK-261015 of 15 Oct 2026, did not change"],
  },
  "day-of-extra-invoice": {
    title: "A day picks the invoice of that day, and not the month's renewal",
    invoices: [...upgraded, invoiceOn("11-04", [flat("Support", 500)], { subscription: "sub_Tn41Second" })],
    inputs: { month: "2026-11", day: "2026-11-02" },
    figures: { proration: 2516 },
  },
  "day-without-invoice": {
    title: "A day with no invoice falls back to its month, and the answer asks about it",
    invoices: [october([team(5)]), november([team(6)])],
    inputs: { month: "2026-11", day: "2026-11-04" },
    figures: { seats: 2000 },
    asks: ["None was issued or paid on 4 Nov 2026"],
    isTestOnly: true,
  },
  reissued: {
    title: "An invoice that was written again by hand is read as the void one that it replaces",
    invoices: [...voided, byHand(14_000)],
    inputs: { month: "2026-11" },
    figures: { seats: 4000 },
    findings: { ...pair("261103", "261001"), replaces: "TN41PK-261101", seats_added: 4000 },
    arithmetic: ["2 seats × $20.00 = $40.00"],
    reply:
      "Your invoice of 3 Nov 2026 is $140.00, which is $40.00 more than your invoice of 1 Oct 2026, because 2 " +
      "seats were added at $20.00 each, so Team went from 5 to 7. It replaces invoice TN41PK-261101 of 1 Nov " +
      "2026, which was cancelled, so there is nothing to pay on that one.",
  },
  "reissued-as-one-line": {
    title: "A replacement that gives only the total is explained by what the void invoice was made of",
    invoices: [
      october([team(5)]),
      november([team(7)], { status: "void", discounts: [coupon("LOYAL", { percentOff: 10 })] }),
      byHand(12_600),
    ],
    figures: { seats: 4000, discounts: -1400 },
    findings: { ...pair("261103", "261001"), replaces: "TN41PK-261101", seats_added: 4000, discount_started: -1400 },
  },
  "reissued-for-less": {
    title: "A replacement for another amount takes no quantity from the void invoice, and says that it cannot tell why",
    invoices: [...voided, byHand(12_500, { subscription: null })],
    figures: { plan: 2500 },
    findings: { ...pair("261103", "261001"), replaces: "TN41PK-261101", not_shown: 2500 },
    asks: ["Why did the charge for Team change?"],
    replies: ["Our billing records do not show why."],
  },
  "annual-pending-items": {
    title: "Overage that is invoiced each month beside a yearly plan is compared with the month before",
    invoices: [
      invoiceOn("03-01", [yearly("Team", 20_000, 5)], FIRST),
      october([item(2000, "Session overage")], PENDING),
      november([item(6500, "Session overage")], PENDING),
    ],
    figures: { one_off: 4500 },
    findings: { ...OCTOBER_TO_NOVEMBER, one_off_changed: 4500 },
    arithmetic: ["$65.00 − $20.00 = $45.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $65.00, which is $45.00 more than your invoice of 1 Oct 2026, because " +
      "Session overage went from $20.00 to $65.00.",
  },
  quarterly: {
    title: "Three months at the same rate are a change of interval, and no rise in price",
    invoices: [october([basic]), november([over({ price: quarterly }, "11-01", "2027-02-01")])],
    figures: { plan: 6000 },
    findings: { ...OCTOBER_TO_NOVEMBER, interval_changed: 6000, price_changed: null },
    arithmetic: ["$90.00 − $30.00 = $60.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $90.00, which is $60.00 more than your invoice of 1 Oct 2026, because " +
      "Basic is now billed every 3 months instead of monthly, at $90.00 every 3 months instead of $30.00 a " +
      "month, which is the same rate. This invoice covers 1 Nov 2026 to 1 Feb 2027.",
  },
  "trial-end-tiered": {
    title: "The end of a trial on a tiered price is not put down to the seat that was added",
    invoices: [invoiceOn("10-18", [over(tiered(10, 0), "10-18", "11-01")], FIRST), november([tiered(11, 22_000)])],
    figures: { plan: 22_000 },
    findings: { ...pair("261101", "261018"), trial_ended: 22_000, seats_added: null },
    arithmetic: ["11 × $20.00 = $220.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $220.00, which is $220.00 more than your invoice of 18 Oct 2026, because " +
      "your trial ended on 1 Nov 2026.\n\n" +
      "Team was free during your trial. This invoice bills 11 × Team for 1 Nov 2026 to 1 Dec 2026.",
  },
  "month-long-trial": {
    title: "The subscription shows that a whole free month on a tiered price was a trial",
    invoices: [october([tiered(10, 0)], FIRST), november([tiered(11, 22_000)])],
    subscriptions: subscription({ trial_end: unixTime(at("11-01")) }),
    figures: { plan: 22_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, trial_ended: 22_000 },
  },
  "free-tier-outgrown": {
    title: "Outgrowing a tier that costs nothing is no end of a trial",
    invoices: [october([tiered(3, 0)], FIRST), november([tiered(5, 0), tiered(3, 6000)])],
    subscriptions: subscription({ trial_end: null }),
    figures: { seats: 6000 },
    findings: { ...OCTOBER_TO_NOVEMBER, seats_added: 6000, trial_ended: null },
  },
  "short-first-period": {
    title: "The first whole month after a short first period adds no item",
    invoices: [invoiceOn("10-21", [part(team(5), 3548, "10-21", "11-01")], FIRST), november([team(6)])],
    figures: { seats: 2000, plan: 10_000, proration: -3548 },
    findings: { ...pair("261101", "261021"), short_first_period: 6452, seats_added: 2000, item_added: null },
    reply:
      "Your invoice of 1 Nov 2026 is $120.00, which is $84.52 more than your invoice of 21 Oct 2026, because " +
      "your first invoice covered only part of a period, and 1 seat was added.\n\n" +
      "Compared with the $35.48 of 21 Oct 2026:\n" +
      "- $20.00 more: 1 seat was added at $20.00 each, so Team went from 5 to 6.\n" +
      "- $64.52 more: Your first invoice covered only part of a period, from 21 Oct 2026 to 1 Nov 2026, and " +
      "this one covers a whole period.",
  },
  "mixed-interval": {
    title: "A yearly item beside a monthly one renews, and is found on last year's invoice, beyond the first page",
    invoices: [
      invoiceOn("2025-11-01", [yearly("Platform", 120_000), basic], FIRST),
      ...["2025-12-01", ...monthsOf2026].map((day) => invoiceOn(day, [basic])),
      november([yearly("Platform", 120_000), basic]),
    ],
    figures: { plan: 120_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, own_interval: 120_000, item_added: null },
    arithmetic: ["$1,200.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $1,230.00, which is $1,200.00 more than your invoice of 1 Oct 2026, " +
      "because Platform is billed yearly, and has just renewed for 1 Nov 2026 to 1 Nov 2027. It was last billed" +
      " at $1,200.00 on 1 Nov 2025.",
  },
  "mixed-interval-month-after": {
    title: "A yearly item that is paid for is not said to be removed from the next month's invoice",
    invoices: [october([yearly("Platform", 120_000), basic]), november([basic])],
    figures: { plan: -120_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, own_interval: -120_000, item_removed: null },
    replies: ["Platform is billed yearly, and the previous invoice covers it until 1 Oct 2027"],
  },
  threshold: {
    title: "Usage that rose is kept apart from the part of it that a threshold invoice billed",
    invoices: [
      ...beforeThreshold,
      november([basic, calls(90_000, "10-01", "11-01"), { ...calls(0, "10-01", "10-24"), amount: -75_000 }]),
    ],
    figures: { usage: -25_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, usage_changed: 50_000, already_billed: -75_000 },
    arithmetic: ["90,000 × $0.01 = $900.00", "$900.00 − $400.00 = $500.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $180.00, which is $250.00 less than your invoice of 1 Oct 2026, because " +
      "$750.00 of your usage was already billed on 24 Oct 2026.\n\n" +
      "Compared with the $430.00 of 1 Oct 2026:\n" +
      "- $500.00 more: Your use of API calls went from 40,000 to 90,000, at $0.01 each.\n" +
      "- $750.00 less: This part of your usage was already billed on 24 Oct 2026, so it is not charged again.",
  },
  "threshold-remainder": {
    title: "A renewal that bills only the usage after a threshold tells the same story",
    invoices: [...beforeThreshold, november([basic, calls(15_000, "10-24", "11-01")])],
    figures: { usage: -25_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, usage_changed: 50_000, already_billed: -75_000 },
    says: ["from 40,000 to 90,000"],
  },
  "threshold-invoice": {
    title: "A threshold invoice is explained as usage that was billed early",
    invoices: beforeThreshold,
    inputs: { amount: { value: 750, currency: "usd" } },
    figures: { usage: 75_000 },
    findings: { ...pair("261024", null), threshold_reached: 75_000 },
    reply:
      "Your invoice of 24 Oct 2026 is $750.00, because your use of API calls reached the amount at which we " +
      "bill before the period ends.\n\n" +
      "You used 75,000 units of API calls.",
  },
  "volume-tier": {
    title: "A seat fewer that raises the invoice is put down to the price tier",
    invoices: [october([tiered(21, 42_000)]), november([tiered(20, 50_000)])],
    figures: { seats: 8000 },
    findings: { ...OCTOBER_TO_NOVEMBER, tier_changed: 8000, seats_removed: null },
    arithmetic: ["20 × $25.00 = $500.00", "21 × $20.00 = $420.00"],
    reply:
      "Your invoice of 1 Nov 2026 is $500.00, which is $80.00 more than your invoice of 1 Oct 2026, because " +
      "going from 21 to 20 seats put all 20 in a tier with a higher price.\n\n" +
      "The price of Team depends on how many you have. You now pay for 20 seats, at $25.00 each instead of " +
      "$20.00.",
  },
  "schedule-reset-credit": {
    title: "A credit for unused time is no charge, and a period that begins a day early moves no billing day",
    invoices: [
      october([plus]),
      invoiceOn("10-31", [part(plus, -290, "10-31", "11-01"), over(plus, "10-31", "12-01")], UPDATE),
    ],
    figures: { proration: -290 },
    findings: { ...pair("261031", "261001"), unused_time: -290, billing_day_moved: null },
    arithmetic: ["−$90.00 × 1 of 31 days = −$2.90"],
    reply:
      "Your invoice of 31 Oct 2026 is $87.10, which is $2.90 less than your invoice of 1 Oct 2026, because " +
      "$2.90 is credited for unused time on Plus. A new billing period began on 31 Oct 2026, so the invoice " +
      "charges $90.00 for 31 Oct 2026 to 1 Dec 2026, less $2.90 for unused time.",
  },
  "tax-rate": {
    title: "A new rate of tax is named",
    invoices: [october([plus], { tax: { percent: 21 } }), november([plus], { tax: { percent: 23 } })],
    figures: { tax: 180 },
    findings: { ...OCTOBER_TO_NOVEMBER, tax_rate_changed: 180 },
    arithmetic: ["23% × $90.00 = $20.70", "21% × $90.00 = $18.90"],
    reply:
      "Your invoice of 1 Nov 2026 is $110.70, which is $1.80 more than your invoice of 1 Oct 2026, because the " +
      "tax rate went from 21% to 23%.",
  },
  "tax-rate-and-seats": {
    title: "The tax on added seats is kept apart from the change of rate",
    invoices: [october([seats(2)], { tax: { percent: 21 } }), november([seats(3)], { tax: { percent: 23 } })],
    figures: { seats: 5000, tax: 3450 - 2100 },
    findings: { ...OCTOBER_TO_NOVEMBER, seats_added: 5000, tax_followed: 1050, tax_rate_changed: 300 },
  },
  "tax-exemption-ends": {
    title: "Tax that begins is put down to the exemption that the earlier invoice records",
    invoices: [
      october([plus], { overrides: { customer_tax_exempt: "reverse" } }),
      november([plus], { tax: { percent: 19 } }),
    ],
    figures: { tax: 1710 },
    findings: { ...OCTOBER_TO_NOVEMBER, tax_status_changed: 1710 },
    reply:
      "Your invoice of 1 Nov 2026 is $107.10, which is $17.10 more than your invoice of 1 Oct 2026, because tax" +
      " at 19% is now charged on $90.00. The previous invoice has none added, because the reverse charge " +
      "applies on it.",
  },
  "tax-rate-uncertain": {
    title: "A rate that a small invoice cannot pin down is not given as exact",
    invoices: [october([flat("Basic", 1000)]), november([flat("Basic", 1000)], { tax: { percent: 8.875 } })],
    figures: { tax: 89 },
    says: ["tax at about 8.9%"],
    asks: ["Why is there no tax on TN41PK-261001? The records do not show it"],
    isTestOnly: true,
  },
  "tax-rate-listed": {
    title: "A rate that the invoice lists is given exactly, however small the invoice",
    invoices: [8.5, 8.875].map((percentage, later) =>
      [october, november][later]([flat("Basic", 1000)], {
        tax: { percent: percentage },
        overrides: { default_tax_rates: [{ percentage }] },
      }),
    ),
    figures: { tax: 4 },
    says: ["the rate went from 8.5% to 8.875%"],
  },
  "amount-is-one-line": {
    title: "An amount that is one line of the invoice is explained first, with no open question",
    invoices: [october([plus]), november([plus, flat("SSO", 15_000), item(150_000, "Workshop: 3 seats added")])],
    inputs: { amount: { value: 1500, currency: "usd" } },
    figures: { plan: 15_000, one_off: 150_000 },
    findings: { ...OCTOBER_TO_NOVEMBER, item_added: 15_000, one_off_changed: 150_000 },
    replies: ["Hi Ada,\n\nThe $1,500.00 on your invoice of 1 Nov 2026 is a one-time charge for Workshop"],
  },
  "nickname-stays-internal": {
    title: "A price's nickname stays out of the reply",
    invoices: [
      october([plus]),
      edited(november([plus, { ...flat("Extra", 700), description: "1 × Extra" }]), ({ lines }) => {
        Object.assign(lines.data[1].pricing.price_details.price, { nickname: "churn risk", product: "prod_Extra" });
      }),
    ],
    figures: { plan: 700 },
    replies: ["because Extra was added"],
    isTestOnly: true,
  },
  "twenty-subscriptions": {
    title: "Twenty subscriptions with invoices of eleven lines get an answer",
    invoices: Array.from({ length: 20 }, (_, index) =>
      ["10-01", "11-01"].map((day, later) =>
        invoiceOn(day, [...Array(10).fill(item(100)), seats(2 + later)], {
          id: `in_Tn41S${index}M${later}`,
          number: `TN41PK-${100 + 20 * later + index}`,
          subscription: `sub_Tn41S${index}`,
        }),
      ),
    ).flat(),
    figures: { seats: 20 * 5000 },
    says: ["They have 20 subscriptions"],
    isTestOnly: true,
  },
};

const asAda = { contacts: [contactFor(customer, { name: "Ada Berg" })] };

export const historyScenarios = Object.fromEntries(
  Object.entries(stories).map(([name, story]) => [
    name,
    { ...story, ...asAda, inputs: { customer: [customer.email], ...story.inputs } },
  ]),
);
