import { isObject, type Json, type JsonObject } from "../../base/json.ts";

const EMBEDDED_LINES = 10;
const EXPANDABLE = /(^|\.)(customer|discounts|\w+_amounts\.discount|source\.coupon|price_details\.price|product)$/;
const ONLY_ON_REQUEST = /(^|\.)(subscriptions|payments|applies_to)$/;

/** Finds a whole record anywhere in the data, nearest the top first, so that a price need only stand inside an invoice. */
export function findRecord(everything: Json, id: string): JsonObject | undefined {
  const waiting = [everything];
  for (const value of waiting) {
    if (isObject(value) && value.id === id) return value;
    for (const inner of Object.values(value ?? {})) if (typeof inner === "object") waiting.push(inner);
  }
  return undefined;
}

/** What Stripe would send: related records as ids unless they were asked for, and only an invoice's first lines. */
export function asSent(reply: Json, expand: string[], everything: Json): Json {
  const isWanted = (path: string): boolean => expand.some((wanted) => `${wanted}.`.startsWith(`${path}.`));
  const visit = (stored: Json, path: string): Json => {
    if (Array.isArray(stored)) return stored.map((item) => visit(item, path));
    const value = typeof stored === "string" && isWanted(path) ? (findRecord(everything, stored) ?? stored) : stored;
    // The SDK's decimals turn themselves into text.
    if (!isObject(value) || "toJSON" in value) return value;
    if (EXPANDABLE.test(path) && !isWanted(path)) return value.id ?? null;
    const isCut = path.endsWith("lines") && Array.isArray(value.data) && value.data.length > EMBEDDED_LINES;
    const fields = isCut ? { ...value, data: (value.data as Json[]).slice(0, EMBEDDED_LINES), has_more: true } : value;
    return Object.fromEntries(
      Object.entries(fields).flatMap(([key, inner]) => {
        const innerPath = path ? `${path}.${key}` : key;
        return ONLY_ON_REQUEST.test(innerPath) && !isWanted(innerPath) ? [] : [[key, visit(inner, innerPath)]];
      }),
    );
  };
  return visit(reply, "");
}
