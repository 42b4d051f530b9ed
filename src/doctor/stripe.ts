import type Stripe from "stripe";
import { z } from "zod";
import type { Settings } from "../app/settings.ts";
import { connectStripe, refusalOf, type StripeAccount } from "../tools/stripe/client.ts";
import { listOf } from "../tools/stripe/records.ts";
import { failed, failure, type Finding, ok, skipped, warning } from "./finding.ts";

interface Permission {
  name: string;
  list(sdk: Stripe): Promise<unknown>;
  /** What is lost without it, where the shipped methods still work. */
  otherwise?: string;
}

const ONE = { limit: 1 };
const PERMISSIONS: Permission[] = [
  { name: "Customers", list: (sdk) => sdk.customers.list(ONE) },
  { name: "Invoices", list: (sdk) => sdk.invoices.list(ONE) },
  { name: "Subscriptions", list: (sdk) => sdk.subscriptions.list(ONE) },
  { name: "Charges", list: (sdk) => sdk.charges.list(ONE) },
  { name: "Prices", list: (sdk) => sdk.prices.list(ONE), otherwise: "seats may be taken for usage" },
  { name: "Products", list: (sdk) => sdk.products.list(ONE), otherwise: "seats may be taken for usage" },
  { name: "Coupons", list: (sdk) => sdk.coupons.list(ONE), otherwise: "answers say less about discounts" },
  { name: "Refunds", list: (sdk) => sdk.refunds.list(ONE), otherwise: "stripe.refunds.list fails" },
  { name: "Disputes", list: (sdk) => sdk.disputes.list(ONE), otherwise: "stripe.disputes.list fails" },
  { name: "Credit notes", list: (sdk) => sdk.creditNotes.list(ONE), otherwise: "stripe.creditNotes.list fails" },
];

const RESTRICTED_KEY = "a restricted key (rk_…) from the API keys page of Stripe's dashboard";

/** One at a time, so that a bad key or an outage is reported once. */
async function examinePermissions(stripe: StripeAccount): Promise<Finding[]> {
  const readable: string[] = [];
  const problems: Finding[] = [];
  for (const { name, list, otherwise } of PERMISSIONS) {
    const error = await stripe.read(name.toLowerCase(), listOf(z.unknown()), list).catch((thrown: unknown) => thrown);
    const fix = `Edit the restricted key in Stripe's dashboard, and give it Read on ${name}.`;
    if (!(error instanceof Error)) readable.push(name);
    else if (refusalOf(error)?.statusCode !== 403) {
      problems.push(failure(error, `Set STRIPE_API_KEY to ${RESTRICTED_KEY}.`, "STRIPE_API_URL"));
      break;
    } else if (otherwise) problems.push(warning(`The key cannot read ${name}, so ${otherwise}.`, fix));
    else problems.push(failed(`The key cannot read ${name}.`, fix));
  }
  return [...(readable.length > 0 ? [ok(`The key can read ${readable.join(", ")}.`)] : []), ...problems];
}

export async function examineStripe({ stripe: settings }: Settings): Promise<Finding[]> {
  if (!settings) return [skipped("STRIPE_API_KEY is not set.")];
  const findings = await examinePermissions(connectStripe(settings));
  if (settings.apiKey.startsWith("sk_"))
    findings.push(warning("The key can also write, which Knack never needs.", `Use ${RESTRICTED_KEY}.`));
  if (/^\w\w_test_/.test(settings.apiKey))
    findings.push(warning("This is a test key, which sees no real customers.", "Use a live key in production."));
  return findings;
}
