// Stripe embeds 10 lines of an invoice and expands 4 levels deep, so the rest takes further requests.
import pLimit from "p-limit";
import { z } from "zod";
import type { StripeCall } from "./call.ts";
import { KEPT_FOR_MS } from "./client.ts";
import { Coupon, type Discount, type Invoice, Line, listOf, Price } from "./records.ts";

/** Past this an invoice keeps `lines.has_more`, and is reported as incomplete. */
export const MOST_LINES = 10_000;
const MOST_LOOK_UPS = 100;
/** Stripe allows 25 requests a second for each endpoint. */
const AT_ONCE = 5;

async function fetchRemainingLines(stripe: StripeCall, { id, lines }: Invoice, mostLines: number): Promise<void> {
  const known = new Set(lines.data.map((line) => line.id));
  while (lines.has_more && lines.data.length < mostLines) {
    const after = lines.data.at(-1)?.id;
    const page = await stripe.read("an invoice's lines", listOf(Line), (sdk) =>
      sdk.invoices.listLineItems(id, { limit: 100, ...(after && { starting_after: after }) }),
    );
    const fresh = page.data.filter((line) => !known.has(line.id));
    if (fresh.length === 0 && page.has_more) return;
    for (const line of fresh) known.add(line.id);
    lines.data.push(...fresh);
    lines.has_more = page.has_more;
  }
}

/** Fetches each id once. A record that is gone or forbidden is left out, and stays an id. */
async function lookUp<T>(
  stripe: StripeCall,
  ids: unknown[],
  fetch: (id: string) => Promise<T>,
): Promise<Map<unknown, T | null>> {
  const wanted = [...new Set(ids)].filter((id) => typeof id === "string");
  if (wanted.length > MOST_LOOK_UPS)
    stripe.notRead.add(`Only ${MOST_LOOK_UPS} prices or coupons were looked up in Stripe.`);
  const lookUpOne = async (id: string): Promise<[string, T | null]> => [id, await stripe.optional(fetch(id))];
  return new Map(await pLimit(AT_ONCE).map(wanted.slice(0, MOST_LOOK_UPS), lookUpOne));
}

/** Many customers share a few prices, and of the fields read here Stripe lets only names and labels be edited. */
export function lookUpPrices(stripe: StripeCall, ids: unknown[]): Promise<Map<unknown, Price | null>> {
  return lookUp(stripe, ids, (id) =>
    stripe.readExpanded("a price", Price, ["product"], (sdk, expand) => sdk.prices.retrieve(id, { expand }), id),
  );
}

const DatedCoupon = Coupon.extend({ created: z.int().nullish() });

/**
 * Puts each discount's coupon in place of its id. A deleted coupon's id can be used again, so a coupon that is newer than
 * the discount is not taken, and kept copies serve only discounts that began before any was fetched.
 */
export async function addCoupons(stripe: StripeCall, discounts: Discount[]): Promise<void> {
  const mayKeep = discounts.every(({ start }) => start && start * 1000 < Date.now() - KEPT_FOR_MS);
  const ids = discounts.map(({ source }) => source?.coupon);
  const coupons = await lookUp(stripe, ids, (id) =>
    stripe.read(
      "a coupon",
      DatedCoupon,
      (sdk) => sdk.coupons.retrieve(id, { expand: ["applies_to"] }),
      mayKeep ? `coupon ${id}` : undefined,
    ),
  );
  for (const { source, start } of discounts) {
    const found = coupons.get(source?.coupon);
    if (!source || !found) continue;
    const { created, ...coupon } = found;
    if ((created ?? 0) <= (start ?? Infinity)) source.coupon = coupon;
  }
}

async function expandPrices(stripe: StripeCall, invoices: Invoice[]): Promise<void> {
  const lines = invoices.flatMap((invoice) => invoice.lines.data);
  // Stripe makes a price for each one-off item. Those say nothing new, and would use up the look-ups.
  const ids = lines.map((line) => line.parent?.subscription_item_details && line.pricing?.price_details?.price);
  const prices = await lookUpPrices(stripe, ids);
  for (const detail of lines.flatMap((line) => line.pricing?.price_details ?? []))
    detail.price = prices.get(detail.price) ?? detail.price;
}

const isExpanded = (discount: string | Discount): discount is Discount => typeof discount !== "string";

async function expandCoupons(stripe: StripeCall, invoices: Invoice[]): Promise<void> {
  const discounts = invoices
    .flatMap((invoice) => invoice.total_discount_amounts ?? [])
    .flatMap(({ discount }) => (isExpanded(discount) ? discount : []));
  // A deleted coupon can no longer be fetched, but still arrives inside the invoice's own discounts.
  const embedded = new Map<unknown, NonNullable<Discount["source"]>["coupon"]>();
  for (const invoice of invoices) {
    for (const { id, source } of invoice.discounts?.filter(isExpanded) ?? []) if (id) embedded.set(id, source?.coupon);
    invoice.discounts &&= invoice.discounts.map((discount) => (isExpanded(discount) && discount.id) || discount);
  }
  await addCoupons(stripe, discounts);
  for (const { id, source } of discounts)
    if (typeof source?.coupon === "string") source.coupon = embedded.get(id) ?? source.coupon;
}

/** Adds, in place, the lines that were left out and the prices and coupons that were only named. */
export async function completeInvoices(
  stripe: StripeCall,
  invoices: Invoice[],
  mostLines: number = MOST_LINES,
): Promise<void> {
  const withLines = pLimit(AT_ONCE).map(invoices, (invoice) => fetchRemainingLines(stripe, invoice, mostLines));
  await Promise.all([withLines.then(() => expandPrices(stripe, invoices)), expandCoupons(stripe, invoices)]);
  // A caller that asks for fewer lines looks at `has_more` itself.
  if (mostLines === MOST_LINES && invoices.some(({ lines }) => lines.has_more))
    stripe.notRead.add("An invoice has more lines than were read.");
}
