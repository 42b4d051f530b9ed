import { LRUCache } from "lru-cache";
import type Stripe from "stripe";
import { z } from "zod";
import { describeIssues, ServiceError, type ServiceFailure } from "../../base/errors.ts";
import { isTransientStatus, parseRetryAfter } from "../../base/http.ts";
import { isObject, toJson } from "../../base/json.ts";
import { describePermission, permissionIn } from "./permissions.ts";

export interface StripeSettings {
  apiKey: string;
  baseUrl?: string | undefined;
  timeoutMs?: number | undefined;
}

const DEFAULT_TIMEOUT_MS = 15_000;
const MOST_KEPT = 2000;
export const KEPT_FOR_MS: number = 15 * 60_000;

export interface StripeAccount {
  /**
   * One attempt. The schema both validates the reply and drops every field that it does not name. With `keepAs`, the
   * reply serves later reads of that name for a while, so give it only for a record whose amounts cannot be edited.
   */
  read<T>(what: string, schema: z.ZodType<T>, request: (sdk: Stripe) => Promise<unknown>, keepAs?: string): Promise<T>;
}

class Refusal extends ServiceError {
  declare cause: Stripe.errors.StripeError;
}

const fetchForSdk: typeof fetch = async (url, init) => {
  // `fetch` sets this header too. Once the undici package is loaded, as it is by Bolt, a request with both is refused.
  const headers = new Headers(init?.headers);
  headers.delete("content-length");
  const response = await fetch(url, { ...init, headers });
  // The SDK drops the status of a reply that is not in Stripe's own form, such as a proxy's page for an unknown path.
  if (response.status !== 404 && response.status !== 405) return response;
  const body: unknown = await response.json().catch(() => null);
  const error = (isObject(body) && body.error) || { message: `it answered with status ${response.status}.` };
  return Response.json({ error }, { status: response.status });
};

function createClient(Sdk: typeof Stripe, { apiKey, baseUrl, timeoutMs = DEFAULT_TIMEOUT_MS }: StripeSettings): Stripe {
  const url = new URL(baseUrl ?? "https://api.stripe.com");
  const isPlain = url.protocol === "http:";
  return new Sdk(apiKey, {
    host: url.hostname,
    port: url.port || (isPlain ? 80 : 443),
    protocol: isPlain ? "http" : "https",
    timeout: timeoutMs,
    maxNetworkRetries: 0,
    telemetry: false,
    // Under its default client the SDK resends once after a dropped connection, even with retries off.
    httpClient: Sdk.createFetchHttpClient(fetchForSdk),
  });
}

function toServiceError({ errors }: typeof Stripe, error: unknown, what: string): ServiceError {
  const Kind = error instanceof errors.StripeError ? Refusal : ServiceError;
  const fail = (cause: string, failure: Partial<ServiceFailure> = {}): ServiceError =>
    new Kind(`Could not read ${what} from Stripe: ${cause}`, { isTransient: false, ...failure, cause: error });
  if (error instanceof errors.StripeConnectionError) return fail("it did not answer.", { isTransient: true });
  if (!(error instanceof errors.StripeError) || !error.statusCode)
    return fail("its reply was garbled.", { isTransient: true });
  const { statusCode, headers } = error;
  // Stripe's own words for these two quote part of the key.
  if (statusCode === 401)
    return fail("it refused the key. Check STRIPE_API_KEY.", { reason: "revoked", service: "stripe" });
  if (statusCode === 403) {
    const id = permissionIn(error.message);
    const lacking = id ? describePermission(id) : "a read permission for it";
    return fail(`the key lacks ${lacking}. Edit the restricted key.`, { reason: "permission" });
  }
  const later = { isTransient: true, retryAfterMs: parseRetryAfter(headers?.["retry-after"]) };
  if (statusCode === 429) return fail("it is limiting requests.", later);
  if (isTransientStatus(statusCode)) return fail(`it answered with status ${statusCode}.`, later);
  return fail(error.message);
}

function parseReply<T>(what: string, schema: z.ZodType<T>, reply: unknown): T {
  // Through JSON, so that the SDK's Decimal objects become the strings that they were on the wire.
  const parsed = schema.safeParse(toJson(reply));
  if (parsed.success) return parsed.data;
  const issues = describeIssues(new z.ZodError(parsed.error.issues.slice(0, 3)));
  throw new ServiceError(`Could not read ${what} from Stripe: its reply was malformed (${issues}).`, {
    isTransient: true,
  });
}

export function connectStripe(settings: StripeSettings): StripeAccount {
  let client: Stripe | undefined;
  const kept = new LRUCache<string, { reply: unknown }>({ max: MOST_KEPT, ttl: KEPT_FOR_MS });
  return {
    async read(what, schema, request, keepAs) {
      const known = keepAs === undefined ? undefined : kept.get(keepAs);
      if (known) return parseReply(what, schema, known.reply);
      // Loaded at the first call, since most commands make none.
      const { default: Sdk } = await import("stripe");
      let reply: unknown;
      try {
        reply = await request((client ??= createClient(Sdk, settings)));
      } catch (error) {
        throw toServiceError(Sdk, error, what);
      }
      const record = parseReply(what, schema, reply);
      if (keepAs !== undefined) kept.set(keepAs, { reply });
      return record;
    },
  };
}

export function refusalOf(error: unknown): Stripe.errors.StripeError | undefined {
  return error instanceof Refusal ? error.cause : undefined;
}

/** For `.catch`: a record that does not exist is a result. In a list's filter Stripe reports it as a 400. */
export function nullIfMissing(error: unknown): null {
  if (refusalOf(error)?.code === "resource_missing") return null;
  throw error;
}

/** A narrow key may not be allowed to read it, or a proxy may not pass it on. An outage is neither. */
export function isUnreadable(error: unknown): boolean {
  return [403, 404, 405].includes(refusalOf(error)?.statusCode ?? 0);
}
