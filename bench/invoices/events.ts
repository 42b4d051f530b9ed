// What can happen to an account. Each event states its own effect on the invoice, and that is the truth that is scored.
import type { Dice } from "../support/dice.ts";
import {
  type Account,
  amountOf,
  type Bill,
  type Charge,
  costOf,
  type Item,
  type Price,
  type ProrationBehavior,
} from "./billing.ts";

export type CauseKind =
  | "seats"
  | "tier"
  | "plan"
  | "price"
  | "itemAdded"
  | "itemRemoved"
  | "usage"
  | "billedEarly"
  | "proration"
  | "unusedTime"
  | "earlierProration"
  | "oneOff"
  | "couponStarted"
  | "couponEnded"
  | "taxRate"
  | "taxStatus"
  | "accountCredit"
  | "interval"
  | "billingDay"
  | "shortFirstPeriod"
  | "trialEnded"
  | "longerItem"
  | "pendingItems"
  | "reissued";

export interface Effect {
  kind: CauseKind;
  /** Of a coupon, tax or credit it is left out, since it depends on all else that the invoice holds. */
  amount?: number;
  /** It counts only if these end up on the invoice that is asked about. */
  charges?: Charge[];
}

/** An account in the period before the invoice that is asked about. */
export interface Scene {
  account: Account;
  dice: Dice;
  before: Bill;
  /** The usage on the invoice before. */
  usedBefore: number;
  /** Only a change that costs more is ever invoiced at once. */
  behavior(costsMore?: boolean): ProrationBehavior;
}

/** What an account must have had all along, for an event to be possible. */
export type Need = "seats" | "tiers" | "addOn" | "usage" | "threshold" | "endingCoupon" | "tax" | "earlierChange";

export interface BillingEvent {
  /** A history has one event at most for each subject. */
  subject: string;
  needs?: Need[];
  /** It is set for the start of the next period, and so comes after the other events. */
  isAtRenewal?: boolean;
  happen(scene: Scene): Effect[];
}

export function flatPrice(product: string, unit: number, months: number = 1): Price {
  const id = `price_${product.replaceAll(" ", "")}${String(unit).replace(".", "p")}m${months}`;
  return { id, product, months, rates: [{ upTo: null, unit }] };
}

export const PLANS: Price[] = [flatPrice("Starter", 2900), flatPrice("Growth", 9900), flatPrice("Scale", 24_900)];
export const ADD_ON: Price = flatPrice("Audit log", 4500);
export const SEAT = "Team seat";
export const TIER_LIMIT = 20;

export const unitOf = (price: Price): number => price.rates[0]?.unit ?? 0;

export function itemOf({ items }: Account, matches: (price: Price) => boolean): Item {
  const item = items.find(({ price }) => matches(price));
  if (!item) throw new Error("The account lacks an item that an event needs.");
  return item;
}

export const planOf = (account: Account): Item =>
  itemOf(account, (price) => PLANS.some(({ product }) => product === price.product));
const seatsOf = (account: Account): Item => itemOf(account, ({ product }) => product === SEAT);

/** A credit that stands alone is for unused time. With a charge for the remaining time, the two are one proration. */
export function prorated(charges: Charge[]): Effect[] {
  if (charges.length === 0) return [];
  const kind = charges.every(({ amount }) => amount < 0) ? "unusedTime" : "proration";
  return [{ kind, amount: amountOf(charges), charges }];
}

function useUpTo({ account, usedBefore }: Scene, total: number): Effect[] {
  const item = itemOf(account, ({ isMetered }) => isMetered === true);
  account.use(item, total - item.quantity);
  return [{ kind: "usage", amount: costOf(item.price, total) - costOf(item.price, usedBefore) }];
}

export const EVENTS: Record<string, BillingEvent> = {
  seats: {
    subject: "seats",
    needs: ["seats"],
    happen({ account, dice, behavior }) {
      const item = seatsOf(account);
      const more = dice.pick([-3, -2, -1, 1, 2, 3, 5, 10]);
      const amount = costOf(item.price, item.quantity + more) - costOf(item.price, item.quantity);
      const prorations = account.change(item, { quantity: item.quantity + more }, behavior(more > 0));
      return [{ kind: "seats", amount }, ...prorated(prorations)];
    },
  },
  tier: {
    subject: "seats",
    needs: ["tiers"],
    happen({ account, dice, behavior }) {
      const item = seatsOf(account);
      const { price, quantity: before } = item;
      const quantity = before > TIER_LIMIT ? TIER_LIMIT - dice.between(0, 2) : TIER_LIMIT + dice.between(1, 4);
      const amount = costOf(price, quantity) - costOf(price, before);
      return [{ kind: "tier", amount }, ...prorated(account.change(item, { quantity }, behavior()))];
    },
  },
  plan: {
    subject: "plan",
    happen({ account, dice, behavior }) {
      const item = planOf(account);
      const price = dice.pick(PLANS.filter(({ product }) => product !== item.price.product));
      const amount = unitOf(price) - unitOf(item.price);
      return [{ kind: "plan", amount }, ...prorated(account.change(item, { price }, behavior(amount > 0)))];
    },
  },
  price: {
    subject: "plan",
    isAtRenewal: true,
    happen({ account, dice }) {
      const item = account.items.find(({ price }) => price.product === SEAT && !price.tiersMode) ?? planOf(account);
      const rise = dice.pick([-200, 100, 250, 500]);
      account.change(item, { price: flatPrice(item.price.product, unitOf(item.price) + rise) }, "none");
      return [{ kind: "price", amount: rise * item.quantity }];
    },
  },
  itemAdded: {
    subject: "addOn",
    happen({ account, behavior }) {
      const price = flatPrice("Priority support", 7500);
      return [{ kind: "itemAdded", amount: unitOf(price) }, ...prorated(account.add(price, behavior()))];
    },
  },
  itemRemoved: {
    subject: "addOn",
    needs: ["addOn"],
    happen({ account, behavior }) {
      const item = itemOf(account, ({ id }) => id === ADD_ON.id);
      const credit = account.change(item, { quantity: 0 }, behavior());
      return [{ kind: "itemRemoved", amount: -unitOf(ADD_ON) }, ...prorated(credit)];
    },
  },
  earlierProration: {
    subject: "earlier",
    needs: ["earlierChange"],
    happen: ({ before }) => [
      { kind: "earlierProration", amount: -amountOf(before.charges.filter(({ isProration }) => isProration)) },
    ],
  },
  usage: {
    subject: "usage",
    needs: ["usage"],
    happen: (scene) => useUpTo(scene, Math.round(scene.usedBefore * scene.dice.pick([0.2, 0.7, 1.3, 2.6]))),
  },
  threshold: {
    subject: "usage",
    needs: ["usage", "threshold"],
    happen(scene) {
      const { account, dice, usedBefore } = scene;
      const early = usedBefore * 3 + dice.between(0, 500);
      useUpTo(scene, early);
      const billedEarly = amountOf(account.latest.charges);
      account.now += 3600;
      return [...useUpTo(scene, early + dice.between(100, usedBefore)), { kind: "billedEarly", amount: -billedEarly }];
    },
  },
  oneOff: {
    subject: "oneOff",
    happen({ account, dice }) {
      const description = dice.pick(["Onboarding workshop", "Data migration", "Set-up fee"]);
      const charge = account.addOneOff(description, dice.between(5, 150) * 1000);
      return [{ kind: "oneOff", amount: charge.amount, charges: [charge] }];
    },
  },
  couponStarted: {
    subject: "coupon",
    happen({ account, dice }) {
      const off = { percent: dice.pick([10, 20, 25]) };
      account.coupon = { name: "LOYALTY", off, start: account.now, months: dice.pick([null, 6]) };
      return [{ kind: "couponStarted" }];
    },
  },
  couponEnded: { subject: "coupon", needs: ["endingCoupon"], happen: () => [{ kind: "couponEnded" }] },
  taxRate: {
    subject: "tax",
    needs: ["tax"],
    happen({ account, dice }) {
      account.taxPercent = (account.taxPercent ?? 0) + dice.pick([-2, 0.5, 1, 2]);
      return [{ kind: "taxRate" }];
    },
  },
  taxStatus: {
    subject: "tax",
    needs: ["tax"],
    happen({ account, dice }) {
      account.taxStatus = account.taxStatus === "none" ? dice.pick(["exempt", "reverse"] as const) : "none";
      return [{ kind: "taxStatus" }];
    },
  },
  accountCredit: {
    subject: "credit",
    isAtRenewal: true,
    happen({ account, dice }) {
      account.grantCredit(dice.between(5, 60) * 100);
      return [{ kind: "accountCredit" }];
    },
  },
};
