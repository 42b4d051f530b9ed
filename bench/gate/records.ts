// Seeded customers for telling whether a revision behaves otherwise than its original. They owe nothing to any suite.
import { demoIntercomData, type IntercomData } from "../../src/demo/intercom/index.ts";
import { buildCustomer, buildInvoice, buildPrice, type StripeData, unixTime } from "../../src/demo/stripe/index.ts";
import { CAUSE_NAMES, generateBilling } from "../../test/support/invoice-generator.ts";
import { NAMES } from "../lessons/customers.ts";
import { type Dice, diceFor } from "../support/dice.ts";

const DAY = 86_400;
const FAILURES = ["card_declined", "expired_card", "insufficient_funds"];

export interface Customer {
  /** The values of any method's inputs. Each method gets those that it declares. */
  inputs: Record<string, unknown>;
  /** The generator's truth about the November invoice, where nothing has been done to the records that would change it. */
  truth: Record<string, number> | undefined;
}

export interface Records {
  stripe: Required<StripeData>;
  intercom: IntercomData;
  customers: Customer[];
}

/** Older renewals, and invoices that a comparison has to pass over. */
function historyOf({ customer, currency }, dice: Dice) {
  const price = buildPrice({ id: `price_legacy_${currency}`, name: "Legacy seat", unitAmount: 3000, currency });
  const invoiceOn = (day: string, rest = {}) =>
    buildInvoice({
      id: `${customer.id.replace("cus_", "in_")}D${day.replaceAll("-", "")}`,
      number: `${customer.id.slice(4).toUpperCase()}-${day.replaceAll("-", "")}`,
      customer,
      currency,
      created: `${day}T09:00:00Z`,
      lines: [{ price, quantity: dice.between(1, 20) }],
      ...rest,
    });
  const renewals = Array.from({ length: dice.pick([0, 0, 1, 2, 14]) }, (_, back) =>
    invoiceOn(new Date(Date.UTC(2026, 8 - back, 1)).toISOString().slice(0, 10)),
  );
  const oddities = [
    { status: "void" },
    { status: "draft" },
    { billingReason: "subscription_update" },
    { subscription: null },
  ];
  return [
    ...renewals,
    ...(dice.oneIn(3) ? [invoiceOn(dice.pick(["2026-10-15", "2026-11-03"]), dice.pick(oddities))] : []),
  ];
}

/** Gives an invoice a fate, and returns the charges that led to it. */
function collect(invoice, dice: Dice) {
  const fates = {
    paid: ["succeeded"],
    open: dice.pick([[], ["failed"], ["failed", "failed"], ["failed", "pending"]]),
    uncollectible: ["failed"],
  };
  const status = dice.pick(["paid", "paid", "paid", "open", "open", "uncollectible"]);
  const attempts = status === "paid" && dice.oneIn(3) ? ["failed", "succeeded"] : fates[status];
  const paid = status === "paid" ? invoice.amount_due : dice.oneIn(4) ? Math.floor(invoice.amount_due / 3) : 0;
  const intent = invoice.id.replace("in_", "pi_");
  Object.assign(invoice, {
    status,
    amount_paid: paid,
    amount_remaining: invoice.amount_due - paid,
    attempt_count: attempts.length,
    status_transitions: { paid_at: status === "paid" ? invoice.created + attempts.length * DAY : null },
    payments: {
      data: [{ id: invoice.id.replace("in_", "inpay_"), payment: { type: "payment_intent", payment_intent: intent } }],
    },
  });
  return attempts.map((outcome, index) => ({
    id: `${invoice.id.replace("in_", "ch_")}T${index}`,
    customer: invoice.customer,
    created: invoice.created + (index + 1) * DAY,
    amount: invoice.amount_due,
    amount_refunded: outcome === "succeeded" && dice.oneIn(4) ? Math.ceil(invoice.amount_due / 5) : 0,
    currency: invoice.currency,
    status: outcome,
    payment_intent: intent,
    failure_code: outcome === "failed" ? dice.pick(FAILURES) : null,
  }));
}

/** Puts the Stripe id on the contact, on the company, nowhere or out of date, and may add a namesake. */
function addToIntercom({ intercom, stripe }: Records, { id, name, email }, serial: number, dice: Dice): void {
  const held = dice.pick(["contact", "contact", "contact", "company", "nowhere", "stale"]);
  const attribute = dice.pick(["stripe_customer_id", "stripe_customer_id", "stripe_id", "Billing account"]);
  const companyId = `6720b7f09a1d4c3e8b5f${1000 + serial}`;
  intercom.companies.push({ id: companyId, name, custom_attributes: held === "company" ? { [attribute]: id } : {} });
  intercom.contacts.push({
    id: `6720c1a4e5b3f2a9d0c4${1000 + serial}`,
    name: `Person ${serial}`,
    email: dice.oneIn(3) ? email.replace("billing", "office") : email,
    custom_attributes: { contact: { [attribute]: id }, stale: { [attribute]: `${id}Gone` } }[held] ?? {},
    companyIds: [companyId],
  });
  if (dice.oneIn(3))
    stripe.customers.push(
      buildCustomer({ id: `${id}Twin`, name: dice.pick([name, `${name} Sandbox`]), email: `dev.${email}` }),
    );
}

export function generateRecords(seed: number, count: number): Records {
  const stripe = { customers: [], subscriptions: [], invoices: [], charges: [] } as unknown as Required<StripeData>;
  const intercom = { ...demoIntercomData(), companies: [], contacts: [], conversations: [] };
  const records: Records = { stripe, intercom, customers: [] };
  for (let serial = 0; serial < count; serial++) {
    const dice = diceFor("records", seed, serial);
    const name = NAMES[serial];
    const billing = generateBilling(seed * 10_000 + serial, `cus_Gt${seed}n${1000 + serial}`, {
      name,
      email: `billing@${name.toLowerCase()}.example`,
      causes: [CAUSE_NAMES[serial % CAUSE_NAMES.length], ...dice.shuffle(CAUSE_NAMES).slice(0, dice.between(0, 4))],
    });
    const {
      customer,
      currency,
      invoices: [, november],
    } = billing;
    // Now and then the amount due is not what the invoice's own parts come to.
    const remainder = serial % 6 === 0 ? dice.pick([-1, 1]) * [1, 40, 2500][(serial / 6) % 3] : 0;
    november.amount_due += remainder;
    customer.balance = dice.pick([0, 0, -dice.between(1, 9000), dice.between(1, 9000)]);
    const invoices = [...billing.invoices, ...historyOf(billing, dice)];
    const billed = invoices.filter(({ status }) => status !== "draft" && status !== "void");
    const loose = {
      id: `ch_${customer.id.slice(4)}Loose`,
      customer: customer.id,
      created: unixTime("2026-11-04T12:00:00Z"),
      amount: 990,
      currency,
      status: "failed",
    };
    stripe.customers.push(customer);
    stripe.subscriptions.push(...billing.subscriptions);
    stripe.invoices.push(...invoices);
    stripe.charges.push(...billed.flatMap((invoice) => collect(invoice, dice)), ...(dice.oneIn(6) ? [loose] : []));
    addToIntercom(records, customer, serial, dice);

    const month = remainder ? null : dice.pick([null, null, null, "2026-11", "2026-11", "2026-10", "2025-10"]);
    const named = dice.oneIn(6)
      ? dice.pick([customer.id, `https://dashboard.stripe.com/invoices/${november.id}`])
      : name;
    const inputs = {
      customer: [named],
      month,
      invoice: dice.oneIn(10) ? [november.number] : null,
      amount: null,
      account: null,
    };
    records.customers.push({ inputs, truth: remainder || (month && month !== "2026-11") ? undefined : billing.truth });
  }
  return records;
}
