import { join } from "node:path";
import { toJson } from "../../src/base/json.ts";
import { demoIntercomData, startIntercom } from "../../src/demo/intercom/index.ts";
import { startStripe } from "../../src/demo/stripe/index.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { findCustomerTool } from "../../src/tools/customers/index.ts";
import { connectIntercom, intercomTools } from "../../src/tools/intercom/index.ts";
import { stripeTools } from "../../src/tools/stripe/index.ts";
import { runFolder } from "../support/run-folder.ts";

export const METHOD_DIR = join(import.meta.dirname, "../../methods/billing-support");
export const NOW = "2026-11-05T10:00:00.000Z";
const { recipe } = await loadFolder(METHOD_DIR);

/** Runs the reconciler alone on two invoices. */
export function reconcile(sandbox, previous, current) {
  return sandbox.run({ files: recipe.scripts, entry: "reconcile.js", input: toJson({ previous, current }), now: NOW });
}

export function toolsAt(stripeUrl, intercomUrl) {
  const stripe = { apiKey: "sk_test_stand_in", baseUrl: stripeUrl };
  const intercom = connectIntercom({ token: "stand-in", baseUrl: intercomUrl });
  return [findCustomerTool(intercom, stripe), ...stripeTools(stripe), ...intercomTools(intercom)];
}

/** Runs the whole method once, through the real tools, against stand-ins that hold these records. */
export async function runBilling(sandbox, { stripe: stripeData, intercom: intercomData, inputs, timeZone }) {
  const stripe = await startStripe(stripeData);
  const intercom = await startIntercom({ ...demoIntercomData(), companies: [], conversations: [], ...intercomData });
  const tools = toolsAt(stripe.url, intercom.url);
  try {
    const allInputs = { month: null, day: null, invoice: null, amount: null, ...inputs };
    return await runFolder(METHOD_DIR, { tools, sandbox, inputs: allInputs, now: NOW, timeZone });
  } finally {
    await Promise.all([stripe.close(), intercom.close()]);
  }
}

export const CONTACT_ID = "6720c1a4e5b3f2a9d0c4f001";

/** An Intercom contact that holds this Stripe customer's id. */
export function contactFor({ id, name, email }, fields = {}) {
  return { id: CONTACT_ID, name, email, custom_attributes: { stripe_customer_id: id }, companyIds: [], ...fields };
}
