import { expect, it } from "vitest";
import { Account, addMonths, amountOf, costOf, DAY } from "../../bench/invoices/billing.ts";
import { EVENTS, flatPrice } from "../../bench/invoices/events.ts";
import { historyFor } from "../../bench/invoices/histories.ts";
import { numberOf } from "../../bench/invoices/records.ts";
import { expectedCauses, mark } from "../../bench/invoices/score.ts";

const at = (iso) => Date.parse(iso) / 1000;
const histories = Array.from({ length: 300 }, (_, index) => historyFor(7, index));

it("prorates an upgrade as in Stripe's example: 10 to 20 dollars at half time is 5 more", () => {
  const account = new Account(at("2026-06-01"));
  account.subscribe([[flatPrice("Basic", 1000), 1]]);
  account.now += 15 * DAY;
  account.change(account.items[0], { price: flatPrice("Plus", 2000) }, "create_prorations");

  expect(account.renew().charges.map(({ amount }) => amount)).toEqual([-500, 1000, 2000]);
});

it("bills thresholds on volume tiers as in Stripe's example", () => {
  const rates = [
    { upTo: 10_000, unit: 50 },
    { upTo: null, unit: 40 },
  ];
  const price = { ...flatPrice("Impressions", 0), rates, tiersMode: "volume", isMetered: true };
  const account = Object.assign(new Account(at("2026-06-01")), { threshold: 500_000 });
  account.subscribe([[price, 0]]);
  for (const units of [10_000, 2500, 12_500]) account.use(account.items[0], units);

  expect(account.bills.slice(1).map(({ charges }) => charges.map(({ amount }) => amount))).toEqual([
    [500_000],
    [1_000_000, -500_000],
  ]);
  expect(costOf({ ...price, tiersMode: "graduated" }, 10_250)).toBe(510_000);
});

it("bills a subscription of 31 January on the last day of February, and then on 31 March", () => {
  const account = new Account(at("2027-01-31"));
  account.subscribe([[flatPrice("Basic", 1000), 1]]);

  expect([account.renew().created, account.renew().created]).toEqual([at("2027-02-28"), at("2027-03-31")]);
  expect(addMonths(at("2028-01-31"), 1)).toBe(at("2028-02-29"));
  expect(amountOf(account.latest.charges)).toBe(1000);
});

it("gives histories of one to three events, of every kind, and the same ones for a seed", () => {
  const kinds = new Set(histories.flatMap(({ events }) => events));

  expect(new Set(histories.map(({ events }) => events.length))).toEqual(new Set([1, 2, 3]));
  expect([...kinds]).toEqual(expect.arrayContaining(Object.keys(EVENTS)));
  expect(kinds.size).toBe(Object.keys(EVENTS).length + 9);
  expect(historyFor(7, 5).account.bills).toEqual(histories[5].account.bills);
});

it("marks a wrong invoice, a wrong amount, a missing cause and an invented one", () => {
  const history = histories.find(({ events }) => events.join() === "oneOff");
  const pair = { invoice: numberOf(history.asked), compared_with: numberOf(history.against) };
  const right = { ...pair, ...expectedCauses(history) };
  const { one_off_changed: amount, ...without } = right;

  expect(mark(history, right)).toEqual({ isRightPair: true, missed: [], untrue: [] });
  expect(mark(history, { ...right, compared_with: pair.invoice }).isRightPair).toBe(false);
  expect(mark(history, { ...right, one_off_changed: amount + 1 })).toMatchObject({
    missed: ["one_off_changed"],
    untrue: ["one_off_changed"],
  });
  expect(mark(history, { ...without, not_shown: amount })).toMatchObject({ missed: ["one_off_changed"], untrue: [] });
  expect(mark(history, { ...without, seats_added: amount }).untrue).toEqual(["seats_added"]);
});
