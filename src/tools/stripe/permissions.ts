// A restricted key's permissions. Stripe asks for those of each record that a request expands, too.

/** By the id in Stripe's refusals, the name in its dashboard. */
export const PERMISSION_NAMES = {
  charge_read: "Charges and Refunds",
  coupon_read: "Coupons",
  credit_note_read: "Credit notes",
  customer_read: "Customers",
  dispute_read: "Disputes",
  invoice_read: "Invoices",
  payment_intent_read: "Payment Intents",
  plan_read: "Prices",
  product_read: "Products",
  subscription_read: "Subscriptions",
};
export type Permission = keyof typeof PERMISSION_NAMES;

const isKnown = (id: string): id is Permission => Object.hasOwn(PERMISSION_NAMES, id);

/** The end of each path that Knack expands, and can do without. */
const EXPANSIONS: Record<string, RegExp> = {
  coupon_read: /\.source\.coupon$/,
  customer_read: /(^|\.)customer$/,
  product_read: /(^|\.)product$/,
  subscription_read: /(^|\.)subscriptions$/,
};

/** Only the id is taken from the message, which also quotes part of the key. */
export function permissionIn(refusal: string): string | undefined {
  return /['‘](?:rak_)?([a-z_]{1,60}_(?:read|write))['’]/.exec(refusal)?.[1];
}

export function describePermission(id: string): string {
  return isKnown(id) ? `Read on ${PERMISSION_NAMES[id]} (rak_${id})` : `the permission rak_${id}`;
}

/** What to expand once Stripe has refused. Where it names no permission that is known here, nothing is. */
export function expansionsWithout(permission: string | undefined, paths: string[]): string[] {
  const refused = EXPANSIONS[permission ?? ""];
  if (!refused) return isKnown(permission ?? "") ? paths : [];
  // A discount is readable without its coupon.
  return paths.map((path) => path.replace(refused, "")).filter((path) => path !== "" && path !== "data");
}
