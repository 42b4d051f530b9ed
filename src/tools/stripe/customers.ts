import { z } from "zod";
import type { Tool } from "../../method/tool.ts";
import { defineStripeTool, type StripeCall } from "./call.ts";
import { nullIfMissing, refusalOf, type StripeAccount } from "./client.ts";
import { Customer, Id, listOf } from "./records.ts";

const MOST_MATCHES = 20;
const SHORTEST_SUBSTRING = 3;
const NOTES = `subscriptions.data lists the subscriptions that have not been cancelled, each with its status; "active", \
"trialing" and "past_due" are live. balance is in minor units: negative is credit for the customer, positive is debt.`;

const Words = z.string().trim().min(1).max(500);
export const quoted = (value: string): string => `"${value.replaceAll(/["\\]/g, "\\$&")}"`;

/** Where `expand` was ignored, a customer would otherwise seem to have no subscription. */
async function addSubscriptions(stripe: StripeCall, customer: z.infer<typeof Customer>): Promise<void> {
  if (customer.deleted) return;
  const list =
    customer.subscriptions ??
    (await stripe.optional(
      stripe.read("subscriptions", Customer.shape.subscriptions, (sdk) =>
        sdk.subscriptions.list({ customer: customer.id }),
      ),
    ));
  if (list?.has_more) stripe.notRead.add(`Only ${list.data.length} of a customer's subscriptions were read with it.`);
  if (list) customer.subscriptions = { data: list.data.filter(({ status }) => status !== "canceled") };
}

export function customerTools(account: StripeAccount): Tool[] {
  const limit = MOST_MATCHES;
  const paths = ["data.subscriptions"];
  return [
    defineStripeTool(account, {
      name: "stripe.customers.search",
      description: "Find Stripe customers by part of their name, or by e-mail address. With both, either may match.",
      notes: `Gives { customers, hasMore }. Names are not unique, and the index can lag by up to an hour, so an id that \
is already known is better than a search. ${NOTES}`,
      input: z
        .strictObject({ name: Words.optional(), email: Words.optional() })
        .refine(({ name, email }) => name ?? email, "neither a name nor an e-mail address"),
      async run({ name, email }, stripe) {
        const query = [
          name && `name${name.length < SHORTEST_SUBSTRING ? ":" : "~"}${quoted(name)}`,
          email && `email:${quoted(email)}`,
        ]
          .filter(Boolean)
          .join(" OR ");
        const found = await stripe
          .readExpanded("customers", listOf(Customer), paths, (sdk, expand) =>
            sdk.customers.search({ query, limit, expand }),
          )
          .catch((error: unknown) => {
            // Search is closed to some accounts, such as those in India. Listing by the exact address never is.
            if (!email || refusalOf(error)?.statusCode !== 400) throw error;
            return stripe.readExpanded("customers", listOf(Customer), paths, (sdk, expand) =>
              sdk.customers.list({ email, limit, expand }),
            );
          });
        for (const customer of found.data) await addSubscriptions(stripe, customer);
        return { customers: found.data, hasMore: found.has_more };
      },
    }),
    defineStripeTool(account, {
      name: "stripe.customers.get",
      description: "Read one Stripe customer by id.",
      notes: `Gives { customer }: null for an unknown id, and only { id, deleted: true } for a deleted customer, whose \
invoices stay readable. ${NOTES}`,
      input: z.strictObject({ id: Id }),
      async run({ id }, stripe) {
        const customer = await stripe
          .readExpanded("a customer", Customer, ["subscriptions"], (sdk, expand) =>
            sdk.customers.retrieve(id, { expand }),
          )
          .catch(nullIfMissing);
        if (customer) await addSubscriptions(stripe, customer);
        return { customer };
      },
    }),
  ];
}
