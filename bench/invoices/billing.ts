// A simulator of Stripe's billing, for one subscription. It shares no code with the methods, and follows these pages of
// docs.stripe.com/billing: subscriptions/prorations, subscriptions/billing-cycle, subscriptions/mixed-interval and
// subscriptions/usage-based/thresholds. Prorations are those of the classic billing mode.

export const DAY = 86_400;

export interface Price {
  id: string;
  product: string;
  months: number;
  /** One rate for every unit, or tiers whose last `upTo` is null. */
  rates: { upTo: number | null; unit: number }[];
  tiersMode?: "volume" | "graduated";
  isMetered?: boolean;
}

export interface Item {
  id: string;
  price: Price;
  /** Of a metered price, the usage so far in this period. */
  quantity: number;
  start: number;
  end: number;
  billedEarly?: Charge | undefined;
}

export interface Charge {
  description: string;
  amount: number;
  quantity: number;
  start: number;
  end: number;
  /** A one-off item has neither. */
  itemId?: string;
  price?: Price;
  isProration?: boolean;
}

export interface Coupon {
  name: string;
  off: { percent: number } | { amount: number };
  start: number;
  /** Null is for ever. */
  months: number | null;
}

export interface Bill {
  index: number;
  reason: string;
  created: number;
  charges: Charge[];
  coupon: Coupon | undefined;
  /** By charge. */
  discounts: number[];
  taxPercent: number | undefined;
  taxStatus: TaxStatus;
  tax: number;
  total: number;
  startingBalance: number;
  due: number;
  isVoid?: boolean;
}

export type TaxStatus = "none" | "exempt" | "reverse";
export type ProrationBehavior = "none" | "create_prorations" | "always_invoice";

export const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
export const amountOf = (charges: Charge[]): number => sum(charges.map(({ amount }) => amount));

/** A month that lacks the day ends on its last one. */
export function addMonths(time: number, months: number): number {
  const date = new Date(time * 1000);
  const lastDay = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months + 1, 0)).getUTCDate();
  return date.setUTCMonth(date.getUTCMonth() + months, Math.min(date.getUTCDate(), lastDay)) / 1000;
}

/** The units that each rate applies to. Volume tiers put them all at one rate. */
function tranches({ rates, tiersMode }: Price, quantity: number): { tier: number; units: number; unit: number }[] {
  const reached = rates.findIndex(({ upTo }) => upTo === null || quantity <= upTo);
  const all = rates.slice(0, reached + 1).map(({ upTo, unit }, tier) => {
    const below = tiersMode === "graduated" ? (rates[tier - 1]?.upTo ?? 0) : 0;
    return { tier, unit, units: Math.min(quantity, upTo ?? quantity) - below };
  });
  return tiersMode === "graduated" ? all : all.slice(-1);
}

export function costOf(price: Price, quantity: number): number {
  return sum(tranches(price, quantity).map(({ units, unit }) => Math.round(units * unit)));
}

function chargesFor({ id, price, quantity, start, end }: Item): Charge[] {
  return tranches(price, quantity).map(({ tier, units, unit }) => ({
    description: `${units} × ${price.product}${price.tiersMode ? ` (Tier ${tier + 1})` : ""}`,
    amount: Math.round(units * unit),
    quantity: units,
    start,
    end,
    itemId: id,
    price,
  }));
}

export class Account {
  readonly bills: Bill[] = [];
  readonly credits: { created: number; amount: number }[] = [];
  readonly started: number;
  now: number;
  anchor: number;
  items: Item[] = [];
  trialEnd: number | undefined;
  coupon: Coupon | undefined;
  taxPercent: number | undefined;
  taxStatus: TaxStatus = "none";
  threshold: number | undefined;
  /** Negative is credit. */
  balance: number = 0;
  #pending: Charge[] = [];

  constructor(now: number) {
    this.started = this.now = this.anchor = now;
  }

  get latest(): Bill {
    const bill = this.bills.at(-1);
    if (!bill) throw new Error("The account has no invoice yet.");
    return bill;
  }

  get nextRenewal(): number {
    return Math.min(...this.items.map(({ end }) => end));
  }

  /** With a trial the first invoice is for nothing. With a later anchor it is for part of a period. */
  subscribe(wanted: [Price, number][], first: { trialEnd?: number; anchor?: number } = {}): void {
    this.trialEnd = first.trialEnd;
    this.anchor = first.trialEnd ?? first.anchor ?? this.now;
    this.items = wanted.map(([price, quantity]) => this.#newItem(price, quantity, this.#periodEnd(price)));
    const charges = this.items
      .filter(({ price }) => !price.isMetered)
      .flatMap((item) => {
        if (first.anchor) return this.#prorate({ ...item, start: addMonths(item.end, -item.price.months) }, "Time");
        if (!first.trialEnd) return chargesFor(item);
        const { id: itemId, ...line } = item;
        return { ...line, itemId, amount: 0, description: `Trial period for ${item.price.product}` };
      });
    this.#invoice("subscription_create", charges);
  }

  /** Goes to the end of the current period, and invoices the items that renew then. */
  renew(): Bill {
    this.now = this.nextRenewal;
    const due = this.items.filter(({ end }) => end === this.now);
    return this.#invoice("subscription_cycle", this.#startPeriod(due));
  }

  /** Changes an item, or with a quantity of 0 removes it. Gives the prorations. */
  change(item: Item, to: Partial<Pick<Item, "price" | "quantity">>, behavior: ProrationBehavior): Charge[] {
    const unused = item.quantity > 0 && behavior !== "none" ? [this.#prorate(item, "Unused time")] : [];
    Object.assign(item, to);
    this.items = this.items.filter((each) => each !== item || item.quantity > 0);
    if (behavior === "none") return [];
    const prorations = [...unused, ...(item.quantity > 0 ? [this.#prorate(item, "Remaining time")] : [])];
    this.#pending.push(...prorations);
    if (behavior === "always_invoice") this.#invoice("subscription_update", []);
    return prorations;
  }

  add(price: Price, behavior: ProrationBehavior): Charge[] {
    const item = this.#newItem(price, 0, this.nextRenewal);
    item.start = this.items.find(({ end }) => end === item.end)?.start ?? this.now;
    this.items.push(item);
    return this.change(item, { quantity: 1 }, behavior);
  }

  /** Starts a new period now, as a change of interval does too. Gives the credits for unused time. */
  resetAnchor(priceFor: (price: Price) => Price = (price) => price): Charge[] {
    const credits = this.items.map((item) => this.#prorate(item, "Unused time"));
    this.#pending.push(...credits);
    this.anchor = this.now;
    for (const item of this.items) item.price = priceFor(item.price);
    this.#invoice("subscription_update", this.#startPeriod(this.items));
    return credits;
  }

  /** Usage is billed in arrears, or at once when what is not yet billed reaches the threshold. */
  use(item: Item, units: number): void {
    item.quantity += units;
    const charges = this.#usage(item);
    if (this.threshold === undefined || amountOf(charges) < this.threshold) return;
    this.#invoice("subscription_threshold", charges, []);
    const [whole] = charges;
    const amount = -costOf(item.price, item.quantity);
    item.billedEarly = whole && { ...whole, description: "Amount previously billed", amount, quantity: 0 };
  }

  addOneOff(description: string, amount: number): Charge {
    const charge = { description, amount, quantity: 1, start: this.now, end: this.now };
    this.#pending.push(charge);
    return charge;
  }

  invoicePendingItems(): Bill {
    return this.#invoice("automatic_pending_invoice_item_invoice", []);
  }

  grantCredit(amount: number): void {
    this.balance -= amount;
    this.credits.push({ created: this.now, amount: -amount });
  }

  /** A subscription's invoice cannot be revised, so its lines are entered again as plain items. */
  voidAndReissue(): Bill {
    const voided = Object.assign(this.latest, { isVoid: true });
    this.balance = voided.startingBalance;
    const copies = voided.charges.map(({ description, amount, start, end }, index) => {
      // A plain item is discountable, which a proration was not, so each is entered net of its discount.
      return { description, amount: amount - (voided.discounts[index] ?? 0), quantity: 1, start, end };
    });
    return this.#invoice("manual", copies, []);
  }

  get activeCoupon(): Coupon | undefined {
    const { coupon } = this;
    return coupon && (coupon.months === null || this.now < addMonths(coupon.start, coupon.months)) ? coupon : undefined;
  }

  #newItem(price: Price, quantity: number, end: number): Item {
    return { id: `si_${price.product.replaceAll(" ", "")}`, price, quantity, start: this.now, end };
  }

  /** Counted from the anchor, so that a period that ended on 28 February is followed by one to 31 March. */
  #periodEnd({ months }: Price): number {
    let passed = 0;
    while (addMonths(this.anchor, passed) <= this.now) passed += months;
    return addMonths(this.anchor, passed);
  }

  #usage(item: Item): Charge[] {
    return [...chargesFor({ ...item, end: this.now }), ...(item.billedEarly ? [item.billedEarly] : [])];
  }

  #startPeriod(items: Item[]): Charge[] {
    return items.flatMap((item) => {
      const usage = item.price.isMetered ? this.#usage(item) : undefined;
      Object.assign(item, { start: this.now, end: this.#periodEnd(item.price) });
      if (usage) Object.assign(item, { quantity: 0, billedEarly: undefined });
      return usage ?? chargesFor(item);
    });
  }

  /** By the second, from the discounted price. */
  #prorate({ id, price, quantity, start, end }: Item, kind: "Unused time" | "Remaining time" | "Time"): Charge {
    const off = this.activeCoupon?.off ?? { percent: 0 };
    if (!("percent" in off)) throw new Error("Prorations under a coupon for a fixed amount are not simulated.");
    const part = Math.round((costOf(price, quantity) * (1 - off.percent / 100) * (end - this.now)) / (end - start));
    const description = `${kind} on ${quantity} × ${price.product}`;
    const amount = kind === "Unused time" ? -part : part;
    return { description, amount, quantity, start: this.now, end, itemId: id, price, isProration: true };
  }

  /** Pending items come first. Then the discount, the tax and the customer's balance, in that order. */
  #invoice(reason: string, own: Charge[], pending: Charge[] = this.#pending.splice(0)): Bill {
    const charges = [...pending, ...own];
    const coupon = reason === "manual" ? undefined : this.activeCoupon;
    let left = coupon && "amount" in coupon.off ? coupon.off.amount : 0;
    const discounts = charges.map(({ amount, isProration }) => {
      if (!coupon || isProration) return 0;
      if ("percent" in coupon.off) return Math.round((amount * coupon.off.percent) / 100);
      const taken = Math.max(0, Math.min(left, amount));
      left -= taken;
      return taken;
    });
    const { taxPercent, taxStatus, balance: startingBalance, now: created } = this;
    const taxable = amountOf(charges) - sum(discounts);
    const tax = taxStatus === "none" ? Math.round((taxable * (taxPercent ?? 0)) / 100) : 0;
    const total = taxable + tax;
    const due = Math.max(0, total + startingBalance);
    this.balance = total + startingBalance - due;
    const amounts = { charges, coupon, discounts, taxPercent, taxStatus, tax, total, startingBalance, due };
    this.bills.push({ index: this.bills.length, reason, created, ...amounts });
    return this.latest;
  }
}
