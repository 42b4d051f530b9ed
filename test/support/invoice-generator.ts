// Seeded pairs of invoices, built from known causes. The truth is worked out here from those causes, and owes nothing
// to the reconciler.
import {
  buildCustomer,
  buildDiscount,
  buildInvoice,
  buildPrice,
  buildSubscription,
} from "../../src/demo/stripe/index.ts";
import { toOlderShape } from "./older-shape.ts";

export const FIGURE_KEYS = "seats plan usage proration one_off discounts tax shipping credits".split(" ");
const DATES = ["2026-10-01T09:00:00Z", "2026-11-01T09:00:00Z"];
const MINIMUM_CHARGE = 50;

/** Mulberry32. */
function diceFor(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    pick: (items) => items[between(0, items.length - 1)],
    money: (low, high) => between(low, high) * 100,
  };
}

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** Each cause changes the two months, and adds what it costs to the truth. Discounts, tax and credits follow in `settle`. */
const CAUSES = {
  seats({ months: [, now], dice, truth }) {
    const added = dice.pick([-3, -2, -1, 1, 2, 3, 5, 8]);
    now.seat.quantity += added;
    truth.seats += added * now.seat.price.unit_amount;
  },
  priceChange({ months: [, now], dice, truth, price }) {
    const rise = dice.pick([-300, 200, 500, 1500]);
    now.seat.price = price("Team seat", now.seat.price.unit_amount + rise);
    truth.plan += rise * now.seat.quantity;
  },
  planChange({ months: [old, now], dice, truth, price }) {
    const [from, to] = [dice.money(300, 500), dice.pick([dice.money(100, 299), dice.money(501, 900)])];
    old.lines.push({ price: price("Growth plan", from), item: "plan" });
    now.lines.push({ price: price("Scale plan", to), item: "plan" });
    truth.plan += to - from;
  },
  addOn({ months, dice, truth, price }) {
    const [month, amount, quantity] = [dice.between(0, 1), dice.money(5, 90), dice.between(1, 3)];
    months[month].lines.push({ price: price("Priority support", amount), quantity });
    truth.plan += (month ? 1 : -1) * amount * quantity;
  },
  tieredSeats({ months, dice, truth, price }) {
    const quantities = [dice.between(1, 9), dice.between(11, 30)];
    const amounts = quantities.map((count) => Math.min(count, 10) * 900 + Math.max(count - 10, 0) * 600);
    for (const [index, { lines }] of months.entries())
      lines.push({ price: price("Viewer seat", null), quantity: quantities[index], amount: amounts[index] });
    truth.seats += amounts[1] - amounts[0];
  },
  fractionalSeats({ months, dice, truth, price, shape }) {
    const step = shape === "older" ? 1 : 0.25;
    const quantities = [dice.between(4, 6) * step, dice.between(7, 11) * step];
    for (const [index, { lines }] of months.entries())
      lines.push({ price: price("Part-time seat", 4000), quantity: quantities[index] });
    truth.seats += (quantities[1] - quantities[0]) * 4000;
  },
  usage({ months, dice, truth, price }) {
    const rate = dice.pick([0.04, 0.25, 3]);
    for (const [index, { lines }] of months.entries()) {
      const quantity = dice.between(0, 40_000);
      lines.push({ price: price("API calls", rate, true), quantity });
      truth.usage += (index ? 1 : -1) * Math.round(quantity * rate);
    }
  },
  proration({ months, dice, truth }) {
    for (const month of dice.pick([[1], [1], [0], [0, 1]])) {
      const amounts = [-dice.between(500, 9000), dice.between(500, 15_000)];
      months[month].lines.unshift(...amounts.map((amount) => ({ ...months[month].seat, amount, isProration: true })));
      truth.proration += (month ? 1 : -1) * sum(amounts);
    }
  },
  oneOff({ months, dice, truth }) {
    for (let count = dice.pick([1, 1, 2, 14]); count > 0; count--) {
      const [month, amount] = [dice.pick([0, 1, 1]), dice.pick([1, 1, 1, -1]) * dice.between(100, 4000)];
      months[month].lines.push({ amount, description: `Service ${count}` });
      truth.one_off += (month ? 1 : -1) * amount;
    }
  },
  couponEnds({ months: [old], dice, discount }) {
    old.discounts.push(discount({ amountOff: dice.money(5, 20), end: "2026-10-20T00:00:00Z" }));
  },
  couponStarts({ months: [, now], dice, discount }) {
    now.discounts.push(discount({ percentOff: dice.pick([10, 15, 25]) }));
  },
  itemDiscount({ months, dice, discount }) {
    const shared = discount({ percentOff: dice.pick([5, 20]) });
    for (const month of dice.pick([[0], [1], [0, 1]])) months[month].seat.discounts = [shared];
  },
  tax({ months, dice }) {
    const isInclusive = dice.between(0, 3) === 0;
    for (const month of dice.pick([[1], [0, 1], [0, 1]]))
      months[month].tax = { percent: dice.pick([8, 20]), isInclusive };
  },
  shipping({ months, dice }) {
    for (const month of dice.pick([[0], [1], [0, 1]])) months[month].shipping = dice.between(400, 3000);
  },
  balance({ months, dice }) {
    for (const month of dice.pick([[0], [1], [1], [0, 1]]))
      months[month].startingBalance = dice.pick([
        -dice.money(5, 30),
        -dice.money(5, 30),
        -5_000_000,
        dice.between(1, 49),
      ]);
  },
  creditGrant({ months, dice }) {
    months[dice.between(0, 1)].creditGrant = dice.money(1, 10);
  },
  creditNote({ months, dice }) {
    months[dice.between(0, 1)].creditNote = dice.money(1, 10);
  },
  negativeTotal({ months, dice, truth }) {
    const [month, amount] = [dice.between(0, 1), -dice.money(8000, 9000)];
    months[month].lines.unshift({ ...months[month].seat, discounts: [], amount, isProration: true });
    truth.proration += (month ? 1 : -1) * amount;
  },
};
export const CAUSE_NAMES = Object.keys(CAUSES);

/** What one month's discounts, tax, shipping and credits come to, in Stripe's order. */
function settle(month) {
  const { seat, lines, discounts, tax, shipping = 0, creditGrant = 0, startingBalance = 0 } = month;
  const amountOf = (line) =>
    line.amount ?? Math.round((line.quantity ?? 1) * Number(line.price.unit_amount_decimal.toString()));
  const gross = sum([seat, ...lines].map(amountOf));
  const percentOf = (amount, { source }) => Math.round((amount * source.coupon.percent_off) / 100);
  const onSeats = sum((seat.discounts ?? []).map((discount) => percentOf(amountOf(seat), discount)));
  // The seat line comes first, and is always large enough to take a fixed discount whole.
  const left = [amountOf(seat) - onSeats, ...lines.filter((line) => !line.isProration).map(amountOf)];
  const onInvoice = discounts.map(
    (discount) =>
      discount.source.coupon.amount_off ??
      sum(left.filter((amount) => amount > 0).map((amount) => percentOf(amount, discount))),
  );
  const discounted = onSeats + sum(onInvoice);
  const taxable = gross - discounted - creditGrant;
  const taxed = tax && !tax.isInclusive ? Math.round((taxable * tax.percent) / 100) : 0;
  const total = taxable + taxed + shipping;
  const payable = total + startingBalance < MINIMUM_CHARGE ? 0 : total + startingBalance;
  const creditNote = Math.min(month.creditNote ?? 0, payable);
  return {
    creditNote,
    discounts: -discounted,
    tax: taxed,
    shipping,
    credits: payable - total - creditGrant - creditNote,
  };
}

function invoiceFor(customer, currency, month, index) {
  const { seat, lines, ...rest } = month;
  const all = [seat, ...lines];
  const invoice = buildInvoice({
    ...rest,
    id: `${customer.id.replace("cus_", "in_")}M${10 + index}`,
    number: `${customer.id.slice(4).toUpperCase()}-00${10 + index}`,
    customer,
    currency,
    created: DATES[index],
    minimumCharge: MINIMUM_CHARGE,
    lines: all,
  });
  // A subscription item keeps its id when its price is swapped.
  for (const [at, { item }] of all.entries())
    if (item)
      invoice.lines.data[at].parent.subscription_item_details.subscription_item = `si_${customer.id.slice(4)}${item}`;
  return invoice;
}

/**
 * One customer with an October and a November 2026 invoice, in that order. `truth` has the change for every figure key,
 * and `total` is their sum. For `startStripe`, pass `{ customers: [customer], subscriptions, invoices }`.
 *
 * Options, each drawn from the seed unless given: `name`, `email`, `shape` ("current" or "older"), `currency`, and
 * `causes` (some of CAUSE_NAMES). `extraLines` adds that many one-off lines to each invoice.
 */
export function generateBilling(seed, customerId, options = {}) {
  const dice = diceFor(seed);
  const drawn = {
    shape: dice.pick(["current", "current", "older"]),
    currency: dice.pick(["usd", "usd", "usd", "eur", "jpy", "kwd"]),
    causes: Array.from({ length: dice.between(1, 5) }, () => dice.pick(["seats", ...CAUSE_NAMES])),
  };
  const { shape, currency, causes: wanted, extraLines = 0, ...person } = { ...drawn, ...options };
  const causes = CAUSE_NAMES.filter((name) => wanted.includes(name));
  const customer = buildCustomer({
    id: customerId,
    name: `Customer ${seed}`,
    email: `billing@customer${seed}.example`,
    currency,
    ...person,
  });

  // The same id always means the same terms, so that many customers can share one stand-in.
  const price = (name, unitAmount, isMetered = false) => {
    const id = `price_${name}_${unitAmount}_${currency}`.replaceAll(/\W/g, "");
    return buildPrice({ id, name, unitAmount, currency, isMetered });
  };
  const discount = (terms) => {
    const coupon = terms.amountOff ? `WELCOME${terms.amountOff}` : `SAVE${terms.percentOff}`;
    return buildDiscount({ ...terms, coupon, id: `di_${customerId.slice(4)}${coupon}` });
  };
  const seat = { price: price("Team seat", dice.money(40, 150)), quantity: dice.between(4, 25), item: "seat" };
  const months = DATES.map(() => ({ seat: { ...seat }, lines: [], discounts: [] }));
  const truth = Object.fromEntries(FIGURE_KEYS.map((key) => [key, 0]));
  for (const name of causes) CAUSES[name]({ months, dice, truth, price, discount, shape });

  for (const [index, month] of months.entries()) {
    const sign = index ? 1 : -1;
    for (let line = 0; line < extraLines; line++) {
      const amount = dice.between(100, 900);
      month.lines.push({ amount, description: `Order ${line}` });
      truth.one_off += sign * amount;
    }
    const { creditNote, ...amounts } = settle(month);
    month.creditNote = creditNote;
    for (const [key, amount] of Object.entries(amounts)) truth[key] += sign * amount;
  }

  const invoices = months.map((month, index) => invoiceFor(customer, currency, month, index));
  const subscription = buildSubscription({
    id: customerId.replace("cus_", "sub_"),
    customer: customerId,
    items: [months[1].seat],
    renews: "2026-12-01T09:00:00Z",
  });
  return {
    customer,
    subscriptions: [subscription],
    invoices: shape === "older" ? invoices.map(toOlderShape) : invoices,
    truth,
    total: sum(Object.values(truth)),
    currency,
    causes,
  };
}
