import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { demoSlackData } from "../../src/demo/slack/index.ts";
import type { WorkspaceData } from "../../src/demo/stage.ts";
import { buildCustomer, buildInvoice, buildPrice, type LineSpec } from "../../src/demo/stripe/index.ts";

const SEAT = buildPrice({ id: "price_seat", name: "Seat", unitAmount: 12_000 });
const ASKERS = 20;

export interface Customer {
  email: string;
  contactId: string;
  stripeId: string;
  asker: string;
  request: string;
  /** The change in the amount due, in cents. */
  delta: number;
}

/** One-off items whose amounts differ between the months, so that every line has to be accounted for. */
function oneOffs(count: number, month: number): LineSpec[] {
  return Array.from({ length: count }, (_, line) => ({
    description: `Job ${month}-${line}`,
    amount: 100 + ((line * month) % 900),
  }));
}

/** A workspace in which each customer has a contact, and two invoices of this many lines. */
export function customersWith(lineCounts: number[]): { data: WorkspaceData; customers: Customer[] } {
  const slack = demoSlackData();
  const intercom = { ...demoIntercomData(), companies: [], contacts: [], conversations: [] } as ReturnType<
    typeof demoIntercomData
  >;
  const stripe: NonNullable<WorkspaceData["stripe"]> = { customers: [], invoices: [] };
  for (let asker = 0; asker < ASKERS; asker++) {
    slack.users.push({ id: `U0ASKER${asker}`, team_id: slack.teamId, real_name: `Asker${asker}`, profile: {} });
  }

  const customers = lineCounts.map((lineCount, index): Customer => {
    const tag = String(index).padStart(6, "0");
    const [email, contactId, stripeId] = [
      `billing@firm${tag}.example`,
      `6720c1a4e5b3f2a9d0${tag}`,
      `cus_Bench${tag}Xy`,
    ];
    const customer = buildCustomer({ id: stripeId, name: `Firm ${tag}`, email });
    const [before, after] = [10, 11].map((month) =>
      buildInvoice({
        id: `in_Bench${tag}M${month}`,
        customer,
        created: `2026-${month}-01T09:00:00Z`,
        lines: [{ price: SEAT, quantity: 5 + (month - 10) * (1 + (index % 7)) }, ...oneOffs(lineCount - 1, month)],
      }),
    );
    stripe.customers.push(customer);
    stripe.invoices.push(before, after);
    const custom_attributes = { stripe_customer_id: stripeId };
    intercom.contacts.push({ id: contactId, name: `Contact ${tag}`, email, custom_attributes, companyIds: [] });
    const request = `why did the invoice of ${email} change? Please leave an internal note.`;
    return {
      email,
      contactId,
      stripeId,
      request,
      asker: `U0ASKER${index % ASKERS}`,
      delta: after.amount_due - before.amount_due,
    };
  });
  return { data: { slack, intercom, stripe }, customers };
}

export const plainCustomers = (count: number): ReturnType<typeof customersWith> => customersWith(Array(count).fill(1));
