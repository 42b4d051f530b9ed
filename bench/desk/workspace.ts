// A generated Stripe and Intercom workspace. Each request gets customers of its own, with the history that it asks about.
import type Stripe from "stripe";
import { type Contact, demoIntercomData, type IntercomData } from "../../src/demo/intercom/data.ts";
import { buildCustomer, buildPrice, buildSubscription, unixTime } from "../../src/demo/stripe/catalog.ts";
import { buildInvoice } from "../../src/demo/stripe/invoice.ts";
import type { StripeData } from "../../src/demo/stripe/server.ts";
import type { Dice } from "../support/dice.ts";

const words = (text: string): string[] => text.split(" ");
const STARTS = words("Bal Cor Dax Fen Gol Hal Jun Kel Lum Mar Nov Orl Pel Quin Ros Tal Ulm Ver Wex Zan");
const ENDS = words("adin bria corin dale mont ovia tis wick");
/** Names that are everyday words are the harder ones to tell from the rest of a request. */
const EVERYDAY = words(
  "Anchor Beacon Bridge Cedar Copper Falcon Forge Garden Granite Lantern Maple Meadow Orbit Pioneer Prairie Signal Summit Timber Willow Zenith",
);
const TRADES = ["", "", "", "", " Labs", " Health", " Logistics", " Studio", " Foods", " Systems"];
const PEOPLE = words("Ada Bruno Chloe Dev Elena Farid Greta Hugo Imani Jonas Keiko Luis");
const FAMILIES = words("Abara Berg Costa Duarte Eriksen Fontaine Gupta Haddad Ito Jansen");
const NOVEMBER = "2026-11-01T09:00:00Z";
const DECEMBER = "2026-12-01T09:00:00Z";

export interface History {
  /** What became of November's invoice. */
  november?: "paid" | "declined" | "overdue" | "paid twice";
  refund?: "succeeded" | "pending" | "failed";
  /** By default, seats were added. */
  hasFewerSeats?: boolean;
}

export interface Account {
  name: string;
  id: string;
  contact: Contact;
  seatPrice: number;
  /** November's invoice, and how much more it is than October's. */
  invoice: Stripe.Invoice;
  change: number;
  chargeId: string;
  last4: string;
  refunded: number;
}

export class Workspace {
  readonly stripe: Required<
    Pick<StripeData, "customers" | "invoices" | "subscriptions" | "upcoming" | "charges" | "refunds">
  > = {
    customers: [],
    invoices: [],
    subscriptions: [],
    upcoming: [],
    charges: [],
    refunds: [],
  };
  readonly intercom: IntercomData = {
    ...demoIntercomData(),
    companies: [],
    contacts: [],
    conversations: [],
    articles: [],
  };
  /** What teammates tell Knack before the first request. */
  readonly told: string[] = [];
  readonly accounts: (Account & History)[] = [];
  readonly dice: Dice;
  readonly #names: string[];

  constructor(dice: Dice) {
    this.dice = dice;
    this.#names = dice.shuffle([...STARTS.flatMap((start) => ENDS.map((end) => start + end)), ...EVERYDAY]);
  }

  #bill(
    customer: Stripe.Customer,
    price: Stripe.Price,
    seats: number,
    month: 10 | 11,
    history: History,
  ): Stripe.Invoice {
    const key = `${customer.id.slice(4)}M${month}`;
    const state = month === 11 ? (history.november ?? "paid") : "paid";
    const isOpen = state === "declined" || state === "overdue";
    const amount = seats * (price.unit_amount ?? 0);
    const payment = { type: "payment_intent", payment_intent: `pi_${key}` };
    const paid = { status: isOpen ? "open" : "paid", amount_requested: amount, amount_paid: isOpen ? 0 : amount };
    const overrides = {
      payments: { object: "list", has_more: false, data: [{ id: `inpay_${key}`, ...paid, payment }] },
      invoice_pdf: `https://pay.stripe.example/invoice/in_${key}/pdf`,
      hosted_invoice_url: `https://invoice.stripe.example/i/in_${key}`,
      ...(state === "declined" && {
        attempted: true,
        attempt_count: 1,
        next_payment_attempt: unixTime("2026-11-08T09:00:00Z"),
      }),
      ...(state === "overdue" && { collection_method: "send_invoice", due_date: unixTime("2026-11-03T09:00:00Z") }),
    };
    return buildInvoice({
      id: `in_${key}`,
      number: `${customer.name?.slice(0, 3).toUpperCase()}${this.accounts.length}-00${month}`,
      customer,
      created: `2026-${month}-01T09:00:00Z`,
      lines: [{ price, quantity: seats }],
      status: isOpen ? "open" : "paid",
      overrides: overrides as Partial<Stripe.Invoice>,
    });
  }

  #charge(invoice: Stripe.Invoice, last4: string, fields: object = {}): string {
    const key = invoice.id.slice(3);
    const charge = {
      id: `ch_${key}`,
      object: "charge",
      customer: invoice.customer,
      created: invoice.created + 3600,
      amount: invoice.amount_due,
      currency: "usd",
      status: "succeeded",
      livemode: true,
      payment_intent: `pi_${key}`,
      amount_refunded: 0,
      disputed: false,
      payment_method_details: { type: "card", card: { brand: "visa", last4, exp_month: 8, exp_year: 2028 } },
      ...fields,
    };
    this.stripe.charges.push(charge as (typeof this.stripe.charges)[number]);
    return charge.id;
  }

  add(history: History = {}): Account {
    const { dice, stripe, intercom } = this;
    const at = this.accounts.length;
    const word = this.#names[at];
    if (!word) throw new Error(`A workspace has ${this.#names.length} customers at most.`);
    const name = word + dice.pick(TRADES);
    const email = `billing@${word.toLowerCase()}.example`;
    const customer = buildCustomer({ id: `cus_Dk${1000 + at}x${dice.between(1000, 9999)}`, name, email });
    const seatPrice = dice.pick([1500, 2400, 4000, 6500]);
    const price = buildPrice({ id: `price_seat${seatPrice}`, name: "Team seat", unitAmount: seatPrice });
    const before = dice.between(8, 40);
    const seats = before + dice.between(1, 6) * (history.hasFewerSeats ? -1 : 1);
    const [october, invoice] = [
      this.#bill(customer, price, before, 10, history),
      this.#bill(customer, price, seats, 11, history),
    ];
    const last4 = String(3000 + 37 * at);
    const refunded = history.refund ? dice.between(1, 5) * seatPrice : 0;
    const octoberCharge = this.#charge(october, last4, { amount_refunded: history.refund === "failed" ? 0 : refunded });
    let chargeId = "";
    if (history.november === "declined") {
      const outcome = { type: "issuer_declined", reason: "insufficient_funds", seller_message: "Insufficient funds." };
      const created = unixTime("2026-11-03T09:00:00Z");
      chargeId = this.#charge(invoice, last4, { status: "failed", failure_code: "card_declined", outcome, created });
    } else if (history.november !== "overdue") chargeId = this.#charge(invoice, last4);
    if (history.november === "paid twice")
      this.#charge(invoice, last4, {
        id: `${chargeId}b`,
        payment_intent: `pi_${at}again`,
        created: invoice.created + 3840,
      });
    if (history.refund) {
      const failure = history.refund === "failed" && { failure_reason: "expired_or_canceled_card" };
      const created = unixTime("2026-10-27T12:00:00Z");
      stripe.refunds.push({
        id: `re_Dk${at}`,
        charge: octoberCharge,
        created,
        amount: refunded,
        currency: "usd",
        status: history.refund,
        ...failure,
      });
    }
    const items = [{ price, quantity: seats }];
    stripe.customers.push(customer);
    stripe.invoices.push(october, invoice);
    stripe.subscriptions.push(
      buildSubscription({ id: customer.id.replace("cus_", "sub_"), customer: customer.id, items, renews: DECEMBER }),
    );
    const overrides = { period_start: unixTime(NOVEMBER) };
    stripe.upcoming.push(
      buildInvoice({
        id: `upcoming_in_Dk${at}`,
        customer,
        created: DECEMBER,
        lines: items,
        status: "draft",
        overrides,
      }),
    );

    const company = { id: `6720b7f09a1d4c3e8b5f${1000 + at}`, name, custom_attributes: {} };
    const contact = {
      id: `6720c1a4e5b3f2a9d0c4${1000 + at}`,
      name: `${dice.pick(PEOPLE)} ${dice.pick(FAMILIES)}`,
      email,
      custom_attributes: dice.oneIn(6) ? {} : { stripe_customer_id: customer.id },
      companyIds: [company.id],
    };
    intercom.companies.push(company);
    intercom.contacts.push(contact as Contact);
    const change = invoice.amount_due - october.amount_due;
    const account = {
      ...history,
      name,
      id: customer.id,
      contact: contact as Contact,
      seatPrice,
      invoice,
      change,
      chargeId,
      last4,
      refunded,
    };
    this.accounts.push(account);
    return account;
  }

  /** Gives its id. */
  addConversation({ contact }: Account, message: string): string {
    const { conversations, now } = this.intercom;
    const id = String(215_470_000_001_000 + conversations.length);
    const time = now - 3600 * (conversations.length + 1);
    conversations.push({
      id,
      contactIds: [contact.id],
      state: "open",
      body: `<p>${message}</p>`,
      created_at: time,
      updated_at: time,
      parts: [],
    });
    return id;
  }

  addArticle(title: string, text: string): void {
    const id = String(9000 + (this.intercom.articles?.length ?? 0));
    this.intercom.articles?.push({
      id,
      title,
      body: `<p>${text}</p>`,
      url: `https://help.example/articles/${id}`,
      state: "published",
    });
  }
}
