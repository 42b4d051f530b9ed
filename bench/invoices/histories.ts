// Plays an account forward: quiet months, up to three events, and then the invoice that is asked about.
import { type Dice, diceFor } from "../support/dice.ts";
import { Account, addMonths, amountOf, type Bill, costOf, DAY, type Price, sum } from "./billing.ts";
import {
  ADD_ON,
  type BillingEvent,
  type CauseKind,
  type Effect,
  EVENTS,
  flatPrice,
  type Need,
  planOf,
  PLANS,
  prorated,
  type Scene,
  SEAT,
  TIER_LIMIT,
  unitOf,
} from "./events.ts";

export interface Cause {
  kind: CauseKind;
  amount: number;
}

export interface History {
  events: string[];
  account: Account;
  currency: string;
  asked: Bill;
  /** Null for an invoice that only settles a change, and so has nothing to be compared with. */
  against: Bill | null;
  causes: Cause[];
  /** What a coupon, a tax and a balance that did not change themselves add, as they follow the charges. */
  followOn: { discounts: number; tax: number; credits: number };
}

/** An event that decides what kind of invoice is asked about. A history has one at most. */
interface Occasion {
  /** The subjects of the events that can come with it. Without a list, all can. */
  allows?: string[];
  prorates?: boolean;
  /** Opens the subscription, and plays it up to the invoice before. */
  open?(account: Account, items: [Price, number][], dice: Dice): void;
  /** Issues the invoice. */
  close(scene: Scene): Effect[];
}

const BESIDE_THE_ITEMS = ["oneOff", "coupon", "tax", "credit"];
const YEARLY_ITEM = flatPrice("Platform licence", 120_000, 12);
const recurring = ({ items }: Account): number => sum(items.map(({ price, quantity }) => costOf(price, quantity)));

function longer(dice: Dice): (price: Price) => Price {
  const [months, times] = dice.pick([
    [3, 3],
    [12, 10],
  ] as const);
  return (price) => ({
    ...price,
    id: `${price.id}x${months}`,
    months,
    rates: price.rates.map((rate) => ({ ...rate, unit: rate.unit * times })),
  });
}

function renewWith(account: Account, kind: CauseKind, amount: number): Effect[] {
  account.renew();
  return [{ kind, amount }];
}

const OCCASIONS: Record<string, Occasion> = {
  intervalNow: {
    allows: BESIDE_THE_ITEMS,
    prorates: true,
    close({ account, dice }) {
      const before = recurring(account);
      const credit = amountOf(account.resetAnchor(longer(dice)));
      return [
        { kind: "interval", amount: recurring(account) - before },
        { kind: "unusedTime", amount: credit },
      ];
    },
  },
  intervalAtRenewal: {
    allows: BESIDE_THE_ITEMS,
    close({ account, dice }) {
      const [before, priceFor] = [recurring(account), longer(dice)];
      for (const item of account.items) item.price = priceFor(item.price);
      account.anchor = account.nextRenewal;
      return renewWith(account, "interval", recurring(account) - before);
    },
  },
  billingDay: {
    allows: BESIDE_THE_ITEMS,
    prorates: true,
    close: ({ account }) => [
      { kind: "billingDay", amount: 0 },
      { kind: "unusedTime", amount: amountOf(account.resetAnchor()) },
    ],
  },
  shortFirstPeriod: {
    allows: ["oneOff", "tax", "credit"],
    prorates: true,
    open(account, items, dice) {
      account.coupon = undefined;
      account.subscribe(items, { anchor: account.now + dice.between(12, 26) * DAY });
    },
    close: ({ account, before }) =>
      renewWith(account, "shortFirstPeriod", recurring(account) - amountOf(before.charges)),
  },
  trialEnded: {
    allows: ["oneOff", "credit"],
    open: (account, items, dice) => account.subscribe(items, { trialEnd: account.now + dice.pick([14, 30]) * DAY }),
    close: ({ account }) => renewWith(account, "trialEnded", recurring(account)),
  },
  longerItem: {
    open(account, items) {
      account.subscribe([...items, [YEARLY_ITEM, 1]]);
    },
    close: ({ account }) => renewWith(account, "longerItem", unitOf(YEARLY_ITEM)),
  },
  upgradeInvoiced: {
    allows: ["oneOff", "credit"],
    prorates: true,
    close({ account }) {
      const price = flatPrice("Enterprise", 59_900);
      return prorated(account.change(planOf(account), { price }, "always_invoice"));
    },
  },
  pendingItems: {
    allows: ["tax", "credit"],
    open(account, items, dice) {
      account.subscribe(items.map(([price, quantity]) => [flatPrice(price.product, unitOf(price) * 10, 12), quantity]));
      for (let month = 1, last = dice.between(1, 6); month <= last; month++) {
        account.now = addMonths(account.started, month);
        account.addOneOff("Session overage", dice.between(10, 90) * 100);
        account.invoicePendingItems();
      }
    },
    close({ account, dice }) {
      const before = amountOf(account.latest.charges);
      const { amount } = account.addOneOff("Session overage", before + dice.pick([-700, 1500, 4500]));
      account.now = addMonths(account.started, account.bills.length);
      account.invoicePendingItems();
      return [{ kind: "pendingItems", amount: amount - before }];
    },
  },
  reissued: {
    close({ account, dice }) {
      account.renew();
      account.now += dice.between(1, 3) * DAY;
      account.voidAndReissue();
      return [{ kind: "reissued", amount: 0 }];
    },
  },
};

const RENEWAL: Occasion = {
  close({ account }) {
    account.renew();
    return [];
  },
};

function chooseEvents(dice: Dice, most: number, allows: string[] | undefined): [string, BillingEvent][] {
  const possible = dice.shuffle(Object.entries(EVENTS)).filter(([, { subject }]) => allows?.includes(subject) ?? true);
  return possible
    .filter(([, event], index) => possible.findIndex(([, { subject }]) => subject === event.subject) === index)
    .slice(0, most)
    .sort(([, a], [, b]) => Number(a.isAtRenewal ?? false) - Number(b.isAtRenewal ?? false));
}

function startingItems(dice: Dice, needs: Need[], isPlain: boolean): [Price, number][] {
  const items: [Price, number][] = [[dice.pick(PLANS), 1]];
  const seat = flatPrice(SEAT, dice.pick([800, 1250, 4000]));
  const rates = [
    { upTo: TIER_LIMIT, unit: 2500 },
    { upTo: null, unit: 2000 },
  ];
  const tiered = (tiersMode: "volume" | "graduated"): Price => ({
    ...seat,
    id: `price_${tiersMode}`,
    rates,
    tiersMode,
  });
  if (needs.includes("tiers")) items.push([tiered("volume"), TIER_LIMIT + dice.between(-3, 3)]);
  else if (needs.includes("seats") || dice.oneIn(2))
    items.push(dice.oneIn(6) ? [tiered("graduated"), dice.between(25, 40)] : [seat, dice.between(5, 40)]);
  if (needs.includes("addOn") || dice.oneIn(5)) items.push([ADD_ON, 1]);
  if (needs.includes("usage") || (!isPlain && dice.oneIn(4)))
    items.push([{ ...flatPrice("API calls", dice.pick([0.25, 1, 2])), isMetered: true }, 0]);
  return items;
}

/** The events' own amounts, with those of the coupon, the tax and the credit, which the two invoices settle. */
function settle(
  effects: Effect[],
  billed: Bill,
  asked: Bill,
  against: Bill | null,
): Pick<History, "causes" | "followOn"> {
  const change = (of: (bill: Bill) => number, now: Bill): number => of(now) - (against ? of(against) : 0);
  const followOn = {
    discounts: change(({ discounts }) => 0 - sum(discounts), billed),
    tax: change(({ tax }) => tax, asked),
    credits: change(({ due, total }) => due - total, asked),
  };
  const settledBy: Partial<Record<CauseKind, keyof typeof followOn>> = {
    couponStarted: "discounts",
    couponEnded: "discounts",
    taxRate: "tax",
    taxStatus: "tax",
    accountCredit: "credits",
  };
  const causes = effects
    .filter(({ charges = [] }) => charges.every((charge) => billed.charges.includes(charge)))
    .flatMap(({ kind, amount = 0 }) => {
      const key = settledBy[kind];
      if (!key) return { kind, amount };
      // Of a new rate, only what it adds to the old rate on the same charges.
      const atOldRate = Math.round(((asked.total - asked.tax) * (against?.taxPercent ?? 0)) / 100);
      const settled = kind === "taxRate" ? asked.tax - atOldRate : followOn[key];
      followOn[key] -= settled;
      return settled === 0 ? [] : { kind, amount: settled };
    });
  const explained = sum([...causes.map(({ amount }) => amount), ...Object.values(followOn)]);
  if (explained !== change(({ due }) => due, asked))
    throw new Error("The simulator's events do not add up to the change in its invoices.");
  return { causes, followOn };
}

export function historyFor(seed: number, index: number): History {
  const dice = diceFor("history", seed, index);
  const named = dice.oneIn(2) ? [dice.pick(Object.keys(OCCASIONS))] : [];
  const occasion = OCCASIONS[named[0] ?? ""] ?? RENEWAL;
  const events = chooseEvents(dice, dice.between(1, 3) - named.length, occasion.allows);
  const needs = events.flatMap(([, event]) => event.needs ?? []);
  const has = (name: string): boolean => [...named, ...events.map(([each]) => each)].includes(name);

  const account = new Account(Date.UTC(2025, dice.between(0, 11), dice.between(1, 31), dice.between(0, 23)) / 1000);
  const quietMonths = has("longerItem") ? 11 : occasion.open ? 0 : dice.between(1, 14);
  const usedBefore = dice.between(4, 90) * 1000;
  if (needs.includes("tax") || dice.oneIn(3)) account.taxPercent = dice.pick([8.25, 19, 21]);
  if (has("taxStatus") && dice.oneIn(2)) account.taxStatus = dice.pick(["exempt", "reverse"] as const);
  const isFixedOff = !occasion.prorates && !has("earlierProration") && dice.oneIn(3);
  if (needs.includes("endingCoupon") || (!has("couponStarted") && dice.oneIn(6))) {
    const off = isFixedOff ? { amount: 1500 } : { percent: dice.pick([10, 15, 50]) };
    // One that ends does so just before the renewal, so an invoice in mid-period would still have it.
    account.coupon = { name: "WELCOME", off, start: account.now, months: has("couponEnded") ? quietMonths + 1 : null };
  }
  const items = startingItems(dice, needs, occasion.allows !== undefined);
  if (occasion.open) occasion.open(account, items, dice);
  else account.subscribe(items);
  const meter = account.items.find(({ price }) => price.isMetered);
  if (meter && needs.includes("threshold")) account.threshold = costOf(meter.price, usedBefore * 3);
  for (let month = 1; month <= quietMonths; month++) {
    if (meter) account.use(meter, month === quietMonths ? usedBefore : dice.between(1000, usedBefore));
    if (month === quietMonths && needs.includes("earlierChange")) {
      account.now += dice.between(3, 20) * DAY;
      account.add(flatPrice("Extra storage", 3000), "create_prorations");
    }
    account.renew();
  }

  const before = account.latest;
  const canProrate = !(account.coupon && "amount" in account.coupon.off);
  const behavior: Scene["behavior"] = (costsMore) => {
    if (!canProrate || dice.oneIn(4)) return "none";
    return costsMore && dice.oneIn(3) ? "always_invoice" : "create_prorations";
  };
  const scene = { account, dice, before, usedBefore, behavior };
  const step = (): void => void (account.now += dice.between(DAY, 2.5 * DAY));
  const effects = events.flatMap(([, event]) => {
    step();
    return event.happen(scene);
  });
  if (meter && meter.quantity === 0) account.use(meter, usedBefore);
  step();
  if (occasion.prorates && !occasion.open) account.now += dice.between(0, 14) * DAY;
  // In mid-period a coupon ends only by being taken off.
  if (has("couponEnded") && occasion.prorates) account.coupon = undefined;
  effects.push(...occasion.close(scene));

  const asked = account.latest;
  const billed = account.bills.find(({ isVoid }) => isVoid) ?? asked;
  const against = has("upgradeInvoiced") ? null : before;
  const truth = settle(effects, billed, asked, against);
  // Sometimes the invoice is no longer the newest when it is asked about.
  if (!has("pendingItems") && dice.oneIn(5)) account.renew();
  account.now += dice.between(1, 5) * DAY;
  const currency = dice.pick(["usd", "usd", "eur", "gbp", "jpy"]);
  return { events: [...named, ...events.map(([name]) => name)], account, currency, asked, against, ...truth };
}
