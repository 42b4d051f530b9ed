import { isObject, type Json, type JsonObject, valueAt } from "../../base/json.ts";
import { type Loopback, type SeenRequest, type StandInReply, startLoopback } from "../loopback.ts";
import type { Sketch } from "./catalog.ts";
import { previewWithQuantity } from "./preview.ts";
import type Stripe from "stripe";

/** Read afresh for each request, so a test may change it while the stand-in runs. */
export interface StripeData {
  customers: (Sketch<Stripe.Customer> | Stripe.DeletedCustomer)[];
  invoices: Stripe.Invoice[];
  subscriptions?: Sketch<Stripe.Subscription>[];
  /** Previews of next invoices, found by their subscription. */
  upcoming?: Stripe.Invoice[];
  charges?: Sketch<Stripe.Charge>[];
  payment_intents?: Sketch<Stripe.PaymentIntent>[];
  refunds?: Sketch<Stripe.Refund>[];
  disputes?: Sketch<Stripe.Dispute>[];
  creditNotes?: Sketch<Stripe.CreditNote>[];
  balanceTransactions?: Sketch<Stripe.CustomerBalanceTransaction>[];
  /** What the restricted key may not read, such as "coupon_read". */
  missingPermissions?: string[];
}

type Tables = Partial<Record<string, JsonObject[]>>;

const DEEPEST_EXPANSION = 4;
const FILTERS = ["customer", "subscription", "charge", "invoice", "status", "email", "payment_intent"];

function refuse(status: number, message: string, details: JsonObject = {}): StandInReply {
  return { status, body: { error: { type: "invalid_request_error", message, ...details } } };
}

const missing = (status: number, kind: string, id: string, param: string = "id"): StandInReply =>
  refuse(status, `No such ${kind}: '${id}'`, { code: "resource_missing", param });

function page(records: JsonObject[], params: URLSearchParams): StandInReply {
  const after = params.get("starting_after");
  const start = records.findIndex(({ id }) => id === after) + 1;
  if (after && start === 0) return missing(400, "object", after, "starting_after");
  const end = start + Number(params.get("limit") ?? 10);
  return { body: { object: "list", data: records.slice(start, end), has_more: end < records.length } };
}

function list(records: JsonObject[], params: URLSearchParams): StandInReply {
  const matches = (record: JsonObject, key: string): boolean =>
    [null, "all", record[key] ?? valueAt(record, ["parent", "subscription_details", key])].includes(params.get(key));
  const [from, to] = [Number(params.get("created[gte]") ?? 0), Number(params.get("created[lt]") ?? Infinity)];
  const isOutside = ({ created }: JsonObject): boolean => Number(created) < from || Number(created) >= to;
  const found = records.filter((record) => !isOutside(record) && FILTERS.every((key) => matches(record, key)));
  return page(
    found.sort((a, b) => Number(b.created) - Number(a.created)),
    params,
  );
}

const CLAUSE = /([\w.]+)(:|~|>=|<=)(?:"((?:[^"\\]|\\.)*)"|(\d+))/gs;
const MOST_CLAUSES = 10;
/** Of the fields in docs.stripe.com/search, those that Knack asks for. */
const SEARCHABLE: Partial<Record<string, string[]>> = {
  customers: ["name", "email"],
  invoices: ["number"],
  charges: ["amount", "currency", "created", "status", "payment_method_details.card.last4"],
};

/** A query joins its clauses with AND or with OR, never with both. */
function search(resource: string, records: JsonObject[], params: URLSearchParams): StandInReply {
  const query = params.get("query") ?? "";
  const clauses = [...query.matchAll(CLAUSE)];
  const joiner = [" OR ", " AND "].find((word) => clauses.map(([clause]) => clause).join(word) === query);
  const isKnown = clauses.every(([, field = ""]) => SEARCHABLE[resource]?.includes(field));
  if (!joiner || !isKnown || clauses.length > MOST_CLAUSES) return refuse(400, "The search query is not valid.");
  const matches = (record: JsonObject): boolean =>
    clauses[joiner === " OR " ? "some" : "every"](([, field = "", operator, escaped, number = ""]) => {
      const held = String(valueAt(record, field.split(".")) ?? "").toLowerCase();
      const wanted = (escaped ?? number).replaceAll(/\\(.)/gs, "$1").toLowerCase();
      if (operator === ">=" || operator === "<=")
        return (Number(held) - Number(wanted)) * (operator === ">=" ? 1 : -1) >= 0;
      return operator === "~" ? held.includes(wanted) : held === wanted;
    });
  const cursor = params.get("page");
  const paging = new URLSearchParams({ limit: params.get("limit") ?? "10", ...(cursor && { starting_after: cursor }) });
  const reply = page(records.filter(matches), paging);
  const { data, has_more } = reply.body as { data?: JsonObject[]; has_more?: boolean };
  return data
    ? { body: { object: "search_result", data, has_more, next_page: has_more ? data.at(-1)?.id : null } }
    : reply;
}

function tablesOf(data: StripeData): Tables {
  const { creditNotes, customers, missingPermissions: _, ...rest } = data;
  const owned = Map.groupBy(data.subscriptions ?? [], ({ customer }) => customer);
  const withSubscriptions = customers.map((customer) => {
    const live = owned.get(customer.id)?.filter(({ status }) => status !== "canceled");
    return customer.deleted ? customer : { ...customer, subscriptions: { data: live ?? [], has_more: false } };
  });
  const refunds = Map.groupBy(data.refunds ?? [], ({ charge }) => charge);
  const charges = (data.charges ?? []).map((charge) => {
    const own = refunds.get(charge.id) ?? [];
    return { ...charge, refunds: { data: own.slice(0, EMBEDDED_LINES), has_more: own.length > EMBEDDED_LINES } };
  });
  const empty = {
    payment_intents: [],
    subscriptions: [],
    refunds: [],
    disputes: [],
    prices: [],
    products: [],
    coupons: [],
  };
  // Not copied: only a reply is turned into JSON, so that a request costs the same however much the account holds.
  return {
    ...empty,
    ...rest,
    charges,
    credit_notes: creditNotes ?? [],
    customers: withSubscriptions,
  } as unknown as Tables;
}

function preview(tables: Tables, params: URLSearchParams): StandInReply {
  const [stored] = (list(tables.upcoming ?? [], params).body as { data: unknown[] }).data as Stripe.Invoice[];
  if (!stored) return refuse(404, "No upcoming invoices.", { code: "invoice_upcoming_none" });
  if (!params.has("subscription_details[items][0][id]")) return { body: stored };
  const subscription = tables.subscriptions?.find(({ id }) => id === params.get("subscription"));
  const body = previewWithQuantity(stored, subscription as Sketch<Stripe.Subscription> | undefined, params);
  return body ? { body } : refuse(400, "The quantity of this item cannot be set.");
}

function route(tables: Tables, { method, url }: SeenRequest, params: URLSearchParams): StandInReply {
  const [resource = "", id, part] = url.pathname.split("/").slice(2).map(decodeURIComponent);
  const customer = params.get("customer");
  if (customer && !tables.customers?.some((each) => each.id === customer))
    return missing(400, "customer", customer, "customer");
  if (id === "create_preview") return preview(tables, params);
  const records = tables[resource];
  if (method !== "GET" || !(id ?? records))
    return refuse(404, `Unrecognized request URL (${method}: ${url.pathname}).`);
  if (!id) return list(records ?? [], params);
  if (id === "search") return search(resource, records ?? [], params);
  const record = findRecord(tables as JsonObject, id);
  if (!record) return missing(404, resource.replace(/s$/, ""), id);
  if (part === "lines") return page(valueAt(record, ["lines", "data"]) as JsonObject[], params);
  if (part !== "balance_transactions") return { body: record };
  return list(tables.balanceTransactions?.filter((each) => each.customer === id) ?? [], params);
}

/**
 * By a resource, or a field that expands to one. From docs.stripe.com/stripe-apps/reference/permissions, which has
 * refunds under charges. Of the two things that Stripe might do about an expansion, refusing it is the stricter.
 */
const PERMISSIONS: Record<string, string> = {
  charge: "charge_read",
  refund: "charge_read",
  coupon: "coupon_read",
  credit_note: "credit_note_read",
  customer: "customer_read",
  dispute: "dispute_read",
  invoice: "invoice_read",
  payment_intent: "payment_intent_read",
  price: "plan_read",
  product: "product_read",
  subscription: "subscription_read",
};

function missingPermission({ missingPermissions }: StripeData, url: URL, expand: string[]): string | undefined {
  const names = [url.pathname.split("/")[2] ?? "", ...expand.flatMap((path) => path.split("."))];
  return names.map((name) => PERMISSIONS[name.replace(/s$/, "")] ?? "").find((id) => missingPermissions?.includes(id));
}

function respond(data: StripeData, request: SeenRequest): StandInReply {
  if (!request.headers.authorization?.startsWith("Bearer ")) return refuse(401, "You did not provide an API key.");
  const params = request.method === "GET" ? request.url.searchParams : new URLSearchParams(request.body);
  const expand = [...params].flatMap(([key, path]) => (key.startsWith("expand[") ? [path] : []));
  const tooDeep = expand.find((path) => path.split(".").length > DEEPEST_EXPANSION);
  if (tooDeep) return refuse(400, `You cannot expand more than 4 levels of a property. Property: ${tooDeep}`);
  const permission = missingPermission(data, request.url, expand);
  // Its shape is in stripe/stripe-node#2246: part of the key, and the permission in quotes.
  if (permission)
    return refuse(403, `The key 'rk_***din' lacks a permission. Having the 'rak_${permission}' permission would do.`);
  const tables = tablesOf(data);
  const reply = route(tables, request, params);
  return reply.status || !isObject(reply.body) ? reply : { body: asSent(reply.body, expand, tables as JsonObject) };
}

export async function startStripe(data: StripeData): Promise<Loopback & { data: StripeData }> {
  const stripe = Object.assign(await startLoopback((request): StandInReply => respond(stripe.data, request)), { data });
  return stripe;
}

const EMBEDDED_LINES = 10;
const EXPANDABLE = /(^|\.)(customer|discounts|\w+_amounts\.discount|source\.coupon|price_details\.price|product)$/;
const ONLY_ON_REQUEST = /(^|\.)(subscriptions|payments|applies_to|refunds)$/;

/** Finds a whole record anywhere in the data, nearest the top first, so that a price need only stand inside an invoice. */
function findRecord(everything: Json, id: string): JsonObject | undefined {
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
