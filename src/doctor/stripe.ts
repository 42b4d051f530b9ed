import type Stripe from "stripe";
import { z } from "zod";
import type { Settings } from "../app/settings.ts";
import { messageOf } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { Task, TEAM } from "../base/task.ts";
import type { Tool } from "../method/tool.ts";
import { connectStripe, refusalOf, type StripeAccount } from "../tools/stripe/client.ts";
import { stripeTools } from "../tools/stripe/index.ts";
import { type Permission, PERMISSION_NAMES, permissionIn } from "../tools/stripe/permissions.ts";
import { listOf } from "../tools/stripe/records.ts";
import { notReadIn } from "../work/gaps.ts";
import { failed, failure, type Finding, ok, skipped, warning } from "./finding.ts";

interface Listing {
  list(sdk: Stripe): Promise<unknown>;
  /** What is lost without it, where the shipped methods still work. */
  otherwise?: string;
}

const ONE = { limit: 1 };
const LISTINGS: Record<Permission, Listing> = {
  customer_read: { list: (sdk) => sdk.customers.list(ONE) },
  invoice_read: { list: (sdk) => sdk.invoices.list(ONE) },
  subscription_read: { list: (sdk) => sdk.subscriptions.list(ONE) },
  charge_read: { list: (sdk) => sdk.charges.list(ONE) },
  payment_intent_read: {
    list: (sdk) => sdk.paymentIntents.list(ONE),
    otherwise: "answers cannot tell a payment that waits for 3-D Secure from one with nothing to charge",
  },
  plan_read: { list: (sdk) => sdk.prices.list(ONE), otherwise: "seats may be taken for usage" },
  product_read: { list: (sdk) => sdk.products.list(ONE), otherwise: "seats may be taken for usage" },
  coupon_read: { list: (sdk) => sdk.coupons.list(ONE), otherwise: "answers say less about discounts" },
  dispute_read: { list: (sdk) => sdk.disputes.list(ONE), otherwise: "stripe.disputes.list fails" },
  credit_note_read: { list: (sdk) => sdk.creditNotes.list(ONE), otherwise: "stripe.creditNotes.list fails" },
};

const Listed = listOf(z.object({ id: z.string(), customer: z.string().nullish() }));
/** By permission, the record that its listing gave, if the account has one. */
type Samples = Partial<Record<Permission, z.infer<typeof Listed>["data"][number]>>;

const RESTRICTED_KEY = "a restricted key (rk_…) from the API keys page of Stripe's dashboard";
const EDIT_KEY = "Edit the restricted key in Stripe's dashboard";

interface Permissions {
  findings: Finding[];
  samples: Samples;
  lacking: string[];
  /** False after a bad key or an outage, when every further call would only say the same. */
  isUsable: boolean;
}

async function examinePermissions(stripe: StripeAccount): Promise<Permissions> {
  const result: Permissions = { findings: [], samples: {}, lacking: [], isUsable: true };
  const readable: string[] = [];
  for (const [id, { list, otherwise }] of Object.entries(LISTINGS) as [Permission, Listing][]) {
    const name = PERMISSION_NAMES[id];
    try {
      result.samples[id] = (await stripe.read(name.toLowerCase(), Listed, list)).data[0];
      readable.push(name);
    } catch (error) {
      if (refusalOf(error)?.statusCode !== 403) {
        const findings = [failure(error, `Set STRIPE_API_KEY to ${RESTRICTED_KEY}.`, "STRIPE_API_URL")];
        return { ...result, findings, isUsable: false };
      }
      const [text, fix] = [`The key cannot read ${name}`, `${EDIT_KEY}, and give it Read on ${name}.`];
      result.findings.push(otherwise ? warning(`${text}, so ${otherwise}.`, fix) : failed(`${text}.`, fix));
      result.lacking.push(id);
    }
  }
  if (readable.length > 0) result.findings.unshift(ok(`The key can read ${readable.join(", ")}.`));
  return result;
}

/** Real records where there are any, since Stripe has nothing to expand for an id that it does not know. */
function argumentsFor(name: string, samples: Samples): JsonObject {
  const { subscription_read: subscription, invoice_read: invoice, charge_read: charge } = samples;
  const customer = subscription?.customer ?? invoice?.customer ?? "cus_knackDoctor";
  const byCharge = { charge: charge?.id ?? "ch_knackDoctor", ...ONE };
  const special: Record<string, JsonObject> = {
    "stripe.customers.search": { name: "knack.invalid", email: "doctor@knack.invalid" },
    "stripe.customers.get": { id: customer },
    "stripe.invoices.get": { id: invoice?.id ?? "in_knackDoctor" },
    "stripe.invoices.upcoming": { customer, subscription: subscription?.id ?? "sub_knackDoctor" },
    "stripe.invoices.summaries": { customer, status: "draft" },
    "stripe.charges.search": { since: 2 ** 31 - 1, status: "failed", last4: "0000" },
    "stripe.refunds.ofCustomer": { customer },
    "stripe.refunds.list": byCharge,
    "stripe.disputes.list": byCharge,
  };
  return special[name] ?? { customer, ...ONE };
}

const TASK = Task.parse({
  id: "doctor",
  asker: { id: "doctor", name: "doctor" },
  place: { surface: "terminal", channel: "doctor", thread: null },
  audience: TEAM,
  text: "",
  createdAt: "",
});

/** Leaves out what follows from a permission that has its own finding. */
async function examineTool(tool: Tool, { samples, lacking }: Permissions): Promise<Finding[]> {
  const isNews = (text: string): boolean => !lacking.some((id) => text.includes(`rak_${id}`));
  const context = { task: TASK, marker: "", isResend: false, layOut: () => [] };
  try {
    const gaps = notReadIn(await tool.run(argumentsFor(tool.name, samples), context));
    return gaps.filter((gap) => gap.includes("rak_") && isNews(gap)).map((gap) => warning(gap, `${EDIT_KEY}.`));
  } catch (error) {
    const refusal = refusalOf(error);
    const isUnnamed = refusal?.statusCode === 403 && !permissionIn(refusal.message);
    if (isUnnamed ? lacking.length > 0 : !isNews(messageOf(error))) return [];
    const fix = refusal?.statusCode === 403 ? `${EDIT_KEY}.` : "Check STRIPE_API_URL, and any proxy before Stripe.";
    const found = failure(error, fix, "STRIPE_API_URL");
    return [{ ...found, text: `${tool.name}: ${found.text}` }];
  }
}

export async function examineStripe({ stripe: settings }: Settings): Promise<Finding[]> {
  if (!settings) return [skipped("STRIPE_API_KEY is not set.")];
  const permissions = await examinePermissions(connectStripe(settings));
  const { findings } = permissions;
  if (permissions.isUsable) {
    const tools = stripeTools(settings);
    const problems = (await Promise.all(tools.map((tool) => examineTool(tool, permissions)))).flat();
    findings.push(...new Map(problems.map((problem) => [problem.text, problem])).values());
    if (findings.every(({ status }) => status === "ok"))
      findings.push(ok(`All ${tools.length} of Knack's reads work, with their expansions.`));
  }
  if (settings.apiKey.startsWith("sk_"))
    findings.push(warning("The key can also write, which Knack never needs.", `Use ${RESTRICTED_KEY}.`));
  if (/^\w\w_test_/.test(settings.apiKey))
    findings.push(warning("This is a test key, which sees no real customers.", "Use a live key in production."));
  return findings;
}
