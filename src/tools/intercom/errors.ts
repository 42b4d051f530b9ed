import type { IntercomError } from "intercom-client";
import { z } from "zod";
import { ServiceError } from "../../base/errors.ts";
import { isTransientStatus, parseRetryAfter } from "../../base/http.ts";

const UNREACHABLE = 599;
const ErrorBody = z.object({ errors: z.array(z.object({ code: z.string().regex(/^\w+$/) })) });

/**
 * The SDK's time limit stops at the headers, and when `fetch` rejects its timer keeps the process alive. So this one
 * reads the whole body within the limit, and turns a failure into a status.
 */
export function boundedFetch(timeoutMs: number): typeof fetch {
  return async (url, init) => {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, { ...init, signal });
      return new Response((await response.text()) || null, response);
    } catch {
      return Response.json(
        { errors: [{ code: signal.aborted ? "timeout" : "no_connection" }] },
        { status: UNREACHABLE },
      );
    }
  };
}

/** By its shape, since the SDK is loaded only at the first call. */
export function refusalIn(error: unknown): Partial<IntercomError> {
  return error instanceof Error && "statusCode" in error ? (error as IntercomError) : {};
}

function waitOf(headers: Headers | undefined): number | undefined {
  const resetAt = Number(headers?.get("x-ratelimit-reset"));
  return (
    parseRetryAfter(headers?.get("retry-after")) ?? (resetAt > 0 ? Math.max(0, resetAt * 1000 - Date.now()) : undefined)
  );
}

/** Leaves out Intercom's own message and the SDK's error, which can quote what was searched for. */
export function toServiceError(doing: string, error: unknown): ServiceError {
  const { statusCode: status = UNREACHABLE, body, rawResponse } = refusalIn(error);
  const code = ErrorBody.safeParse(body).data?.errors[0]?.code;
  const fail = (cause: string, isTransient: boolean, retryAfterMs?: number): ServiceError =>
    new ServiceError(`Could not ${doing}: ${cause}.`, { isTransient, retryAfterMs });
  if (status === UNREACHABLE)
    return fail(code === "timeout" ? "Intercom did not answer in time" : "Intercom could not be reached", true);
  if (status === 429) return fail("Intercom's rate limit was reached", true, waitOf(rawResponse?.headers));
  if (status === 401) return fail("Intercom refused the token. Check INTERCOM_ACCESS_TOKEN and INTERCOM_REGION", false);
  if (status === 403) return fail("Intercom forbade it. Check the app's permissions in the Developer Hub", false);
  return fail(`Intercom answered ${status}${code ? ` (${code})` : ""}`, isTransientStatus(status));
}

/** For tickets, which have a permission of their own that a team without tickets need not grant. */
export function ifForbidden<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (refusalIn(error).statusCode === 403) return fallback;
    throw error;
  };
}
