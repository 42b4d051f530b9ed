import { z } from "zod";
import { KnackError } from "../../base/errors.ts";
import { toJson } from "../../base/json.ts";
import { defineTool, type Tool } from "../../method/tool.ts";
import type { Intercom } from "../intercom/client.ts";
import { ATTRIBUTE_NOTES, STRIPE_AMOUNTS, STRIPE_IDS } from "../intercom/tools.ts";
import { StripeCall } from "../stripe/call.ts";
import { connectStripe, type StripeSettings } from "../stripe/client.ts";
import { STRIPE_FIELDS } from "../stripe/records.ts";
import { findCustomer } from "./find.ts";
import type { Match } from "./match.ts";

const NOTES = `Gives { matches }: one for each customer that the candidates name, so with several, ask which. contact \
(in Intercom), company and stripe (the Stripe customer; a negative balance is credit) can each be null, and noStripe \
then says why. named has the ids of the invoices, charges and subscriptions among the candidates. facts and sources \
can go into a Report as they are. value, as the only candidate, finds the customer again. With no match, reason says \
what was looked for, and offers may hold near matches, which only a person can confirm. ${ATTRIBUTE_NOTES}`;

/** It works with either service alone. */
export function findCustomerTool(intercom: Intercom | undefined, settings: StripeSettings | undefined): Tool {
  const account = settings && connectStripe(settings);
  return defineTool({
    name: "customers.find",
    description:
      "Find the customer that a request names, in Intercom and Stripe, from guesses: names, e-mail addresses, ids, invoice numbers and links.",
    effect: "read",
    input: z.strictObject({ candidates: z.array(z.string()) }),
    notes: NOTES,
    fields: {
      ids: ["contact.id", "company.id", "stripe.id", "sources.id", "named", ...STRIPE_IDS],
      personal: [
        "matches.label",
        "matches.name",
        "offers.label",
        "company.name",
        ...["contact", "stripe"].flatMap((record) => [`${record}.name`, `${record}.email`]),
      ],
      money: ["stripe.balance", ...STRIPE_AMOUNTS],
      team: ["facts", "sources.label", "url"],
      links: STRIPE_FIELDS.links ?? [],
    },
    async run({ candidates }, { foresee }) {
      if (!intercom && !account)
        throw new KnackError(
          "refused",
          "Neither Intercom nor Stripe is set up. Set INTERCOM_ACCESS_TOKEN or STRIPE_API_KEY.",
        );
      const stripe = account && new StripeCall(account);
      const notRead = stripe?.notRead ?? new Set<string>();
      const onLikely = (match: Match): void => foresee?.(toJson({ matches: [match] }));
      const found = await findCustomer({ intercom, stripe, notRead, onLikely }, candidates);
      return { ...found, ...(notRead.size > 0 && { notRead: [...notRead] }) };
    },
  });
}
