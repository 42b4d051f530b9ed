import { z } from "zod";
import { defineTool, type Tool } from "../../method/tool.ts";
import { nullIfMissing, nullIfUnreadable, refusalOf, type StripeAccount } from "./client.ts";
import { Customer, Id, listOf, STRIPE_FIELDS } from "./records.ts";

const MOST_MATCHES = 20;
const SHORTEST_SUBSTRING = 3;
const NOTES = `subscriptions.data lists the subscriptions that have not been cancelled, each with its status; "active", \
"trialing" and "past_due" are live. balance is in minor units: negative is credit for the customer, positive is debt.`;

const Words = z.string().trim().min(1).max(500);
const quoted = (value: string): string => `"${value.replaceAll(/["\\]/g, "\\$&")}"`;

/** Where `expand` was ignored, a customer would otherwise seem to have no subscription. */
async function addSubscriptions(stripe: StripeAccount, customer: z.infer<typeof Customer>): Promise<void> {
  if (customer.deleted || customer.subscriptions) return;
  const list = await stripe
    .read("subscriptions", Customer.shape.subscriptions, (sdk) => sdk.subscriptions.list({ customer: customer.id }))
    .catch(nullIfUnreadable);
  if (list) customer.subscriptions = { data: list.data.filter(({ status }) => status !== "canceled") };
}

export function customerTools(stripe: StripeAccount): Tool[] {
  const page = { limit: MOST_MATCHES, expand: ["data.subscriptions"] };
  return [
    defineTool({
      name: "stripe.customers.search",
      description: "Find Stripe customers by part of their name, or by e-mail address. With both, either may match.",
      effect: "read",
      notes: `Gives { customers, hasMore }. Names are not unique, and the index can lag by up to an hour, so an id that \
is already known is better than a search. ${NOTES}`,
      fields: STRIPE_FIELDS,
      input: z
        .strictObject({ name: Words.optional(), email: Words.optional() })
        .refine(({ name, email }) => name ?? email, "neither a name nor an e-mail address"),
      async run({ name, email }) {
        const query = [
          name && `name${name.length < SHORTEST_SUBSTRING ? ":" : "~"}${quoted(name)}`,
          email && `email:${quoted(email)}`,
        ]
          .filter(Boolean)
          .join(" OR ");
        const found = await stripe
          .read("customers", listOf(Customer), (sdk) => sdk.customers.search({ query, ...page }))
          .catch((error: unknown) => {
            // Search is closed to some accounts, such as those in India. Listing by the exact address never is.
            if (!email || refusalOf(error)?.statusCode !== 400) throw error;
            return stripe.read("customers", listOf(Customer), (sdk) => sdk.customers.list({ email, ...page }));
          });
        for (const customer of found.data) await addSubscriptions(stripe, customer);
        return { customers: found.data, hasMore: found.has_more };
      },
    }),
    defineTool({
      name: "stripe.customers.get",
      description: "Read one Stripe customer by id.",
      effect: "read",
      notes: `Gives { customer }: null for an unknown id, and only { id, deleted: true } for a deleted customer, whose \
invoices stay readable. ${NOTES}`,
      fields: STRIPE_FIELDS,
      input: z.strictObject({ id: Id }),
      async run({ id }) {
        const customer = await stripe
          .read("a customer", Customer, (sdk) => sdk.customers.retrieve(id, { expand: ["subscriptions"] }))
          .catch(nullIfMissing);
        if (customer) await addSubscriptions(stripe, customer);
        return { customer };
      },
    }),
  ];
}
