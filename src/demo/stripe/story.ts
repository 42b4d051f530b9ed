import type Stripe from "stripe";
import { buildCustomer, buildDiscount, buildPrice, buildSubscription, unixTime } from "./catalog.ts";
import { buildInvoice, type InvoiceSpec, type LineSpec } from "./invoice.ts";
import type { StripeData } from "./server.ts";

type Month = Omit<InvoiceSpec, "id" | "customer" | "created">;

/** One invoice on the 1st of each month, keyed by the month's number in 2026. */
function history(customer: Stripe.Customer, prefix: string, months: Record<number, Month>): Stripe.Invoice[] {
  return Object.entries(months).map(([number, spec]) => {
    const month = number.padStart(2, "0");
    return buildInvoice({
      id: `${customer.id.replace("cus_", "in_")}M${month}`,
      number: `${prefix}-00${month}`,
      customer,
      created: `2026-${month}-01T09:00:00Z`,
      ...spec,
    });
  });
}

function subscription(
  { id }: Stripe.Customer,
  item: { price: Stripe.Price; quantity?: number },
  status: "active" | "canceled" = "active",
): ReturnType<typeof buildSubscription> {
  const renews = "2026-12-01T09:00:00Z";
  return buildSubscription({ id: id.replace("cus_", "sub_"), customer: id, items: [item], renews, status });
}

/** The Stripe account of the demo, as it stands on 5 November 2026. */
export function demoStripeData(): StripeData {
  const acme = buildCustomer({ id: "cus_Qa81kTzAcme01", name: "Acme Inc", email: "billing@acme.example" });
  const sandbox = buildCustomer({ id: "cus_Pz64hRsAcme04", name: "Acme Sandbox", email: "dev@acme.example" });
  const europe = buildCustomer({ id: "cus_Ny52gQpAcme05", name: "Acme EU", email: "finance@acme-eu.example" });
  const harbor = buildCustomer({ id: "cus_Rb27mWxHarb02", name: "Harbor", email: "billing@harbor.example" });
  const juniper = buildCustomer({
    id: "cus_Sc39nVyJuni03",
    name: "Juniper Labs",
    email: "billing@juniperlabs.example",
  });

  const seat = buildPrice({ id: "price_team_seat", name: "Team seat", unitAmount: 12_000 });
  const growth = buildPrice({ id: "price_growth", name: "Growth plan", unitAmount: 60_000 });
  const scale = buildPrice({ id: "price_scale", name: "Scale plan", unitAmount: 90_000 });
  const seats = (quantity: number): { price: Stripe.Price; quantity: number } => ({ price: seat, quantity });
  const startup = buildDiscount({
    id: "di_Qa81kTzAcme01",
    coupon: "STARTUP",
    amountOff: 12_000,
    start: "2026-07-31T12:00:00Z",
    end: "2026-10-31T12:00:00Z",
  });
  const halfOfOctober = (quantity: number, amount: number, time: string): LineSpec => ({
    ...seats(quantity),
    amount,
    isProration: true,
    period: ["2026-10-16T21:00:00Z", "2026-11-01T09:00:00Z"],
    description: `${time} time on ${quantity} × Team seat after 16 Oct 2026`,
  });

  return {
    customers: [sandbox, acme, europe, harbor, juniper],
    subscriptions: [
      subscription(acme, seats(13)),
      subscription(sandbox, seats(1), "canceled"),
      subscription(europe, seats(5), "canceled"),
      subscription(harbor, { price: scale }),
      subscription(juniper, seats(8)),
    ],
    invoices: [
      ...history(acme, "QA81KT", {
        9: { lines: [seats(11)], discounts: [startup] },
        10: { lines: [seats(11)], discounts: [startup] },
        11: { lines: [halfOfOctober(11, -66_000, "Unused"), halfOfOctober(13, 78_000, "Remaining"), seats(13)] },
      }),
      ...history(sandbox, "PZ64HR", { 3: { lines: [seats(1)] }, 4: { lines: [seats(1)] } }),
      ...history(europe, "NY52GQ", { 5: { lines: [seats(4)] }, 6: { lines: [seats(5)] } }),
      ...history(harbor, "RB27MW", {
        10: { lines: [{ price: growth }] },
        11: { lines: [{ price: scale }], startingBalance: -7500 },
      }),
      ...history(juniper, "SC39NV", { 10: { lines: [seats(5)] }, 11: { lines: [seats(8)] } }),
    ],
    balanceTransactions: [
      {
        id: "cbtxn_Rb27mWxHarb02A",
        customer: harbor.id,
        created: unixTime("2026-10-20T15:00:00Z"),
        type: "adjustment",
        description: "Service credit",
        amount: -7500,
        ending_balance: -7500,
        currency: "usd",
      },
      {
        id: "cbtxn_Rb27mWxHarb02B",
        customer: harbor.id,
        created: unixTime("2026-11-01T09:00:00Z"),
        type: "applied_to_invoice",
        invoice: "in_Rb27mWxHarb02M11",
        amount: 7500,
        ending_balance: 0,
        currency: "usd",
      },
    ],
  };
}
