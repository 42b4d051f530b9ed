import Stripe from "stripe";
import { z } from "zod";
import { describeIssues, ServiceError } from "../../base/errors.ts";
import { toJson } from "../../base/json.ts";

export interface StripeSettings {
  apiKey: string;
  baseUrl?: string | undefined;
  timeoutMs?: number | undefined;
}

const DEFAULT_TIMEOUT_MS = 15_000;

export function createStripe({ apiKey, baseUrl, timeoutMs = DEFAULT_TIMEOUT_MS }: StripeSettings): Stripe {
  const url = new URL(baseUrl ?? "https://api.stripe.com");
  const isPlain = url.protocol === "http:";
  return new Stripe(apiKey, {
    host: url.hostname,
    port: url.port || (isPlain ? 80 : 443),
    protocol: isPlain ? "http" : "https",
    timeout: timeoutMs,
    maxNetworkRetries: 0,
    telemetry: false,
    // Under its default client the SDK resends once after a dropped connection, even with retries off.
    httpClient: Stripe.createFetchHttpClient(),
  });
}

function retryAfterMs(header: string | undefined): number | undefined {
  return header && Number(header) >= 0 ? Number(header) * 1000 : undefined;
}

function toServiceError(error: unknown, what: string): ServiceError {
  const fail = (cause: string, isTransient: boolean, wait?: number): ServiceError =>
    new ServiceError(`Could not read ${what} from Stripe: ${cause}`, { isTransient, retryAfterMs: wait, cause: error });
  if (error instanceof Stripe.errors.StripeConnectionError) return fail("it did not answer.", true);
  if (!(error instanceof Stripe.errors.StripeError) || !error.statusCode) return fail("its reply was garbled.", true);
  const { statusCode, headers } = error;
  // Stripe's own words for these two quote part of the key.
  if (statusCode === 401) return fail("it refused the key. Check STRIPE_API_KEY.", false);
  if (statusCode === 403) return fail("the key lacks a read permission for it. Edit the restricted key.", false);
  const wait = retryAfterMs(headers?.["retry-after"]);
  if (statusCode === 429) return fail("it is limiting requests.", true, wait);
  if (statusCode >= 500 || statusCode === 409) return fail(`it answered with status ${statusCode}.`, true, wait);
  return fail(error.message, false);
}

/** One attempt. The schema both validates the reply and drops every field that it does not name. */
export async function read<T>(what: string, schema: z.ZodType<T>, request: () => Promise<unknown>): Promise<T> {
  let reply: unknown;
  try {
    reply = await request();
  } catch (error) {
    throw toServiceError(error, what);
  }
  // Through JSON, so that the SDK's Decimal objects become the strings that they were on the wire.
  const parsed = schema.safeParse(toJson(reply));
  if (parsed.success) return parsed.data;
  const issues = describeIssues(new z.ZodError(parsed.error.issues.slice(0, 3)));
  throw new ServiceError(`Could not read ${what} from Stripe: its reply was malformed (${issues}).`, {
    isTransient: true,
  });
}

export function refusalOf(error: unknown): Stripe.errors.StripeError | undefined {
  return error instanceof ServiceError && error.cause instanceof Stripe.errors.StripeError ? error.cause : undefined;
}

/** For `.catch`: a record that does not exist is a result. In a list's filter Stripe reports it as a 400. */
export function nullIfMissing(error: unknown): null {
  if (refusalOf(error)?.code === "resource_missing") return null;
  throw error;
}

/** For details that an answer can do without, which a narrow key may not be allowed to read. */
export function nullIfUnreadable(error: unknown): null {
  return refusalOf(error)?.statusCode === 403 ? null : nullIfMissing(error);
}
