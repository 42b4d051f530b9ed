import type { IntercomError } from "intercom-client";
import { z } from "zod";
import { ServiceError, type ServiceFailure } from "../../base/errors.ts";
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

/** As the Developer Hub names them. */
export type Permission =
  | "Read admins"
  | "Read and List articles"
  | "Read and list users and companies"
  | "Write users and companies"
  | `${"Read" | "Write"} ${"conversations" | "tickets"}`;

/** What is being done, for "Could not …", and the permission that it takes. */
export type Action = [doing: string, permission: Permission];

/** Leaves out Intercom's own message and the SDK's error, which can quote what was searched for. */
export function toServiceError([doing, permission]: Action, error: unknown): ServiceError {
  const { statusCode: status = UNREACHABLE, body, rawResponse } = refusalIn(error);
  const code = ErrorBody.safeParse(body).data?.errors[0]?.code;
  const fail = (cause: string, failure: Partial<ServiceFailure>): ServiceError =>
    new ServiceError(`Could not ${doing}: ${cause}.`, { isTransient: false, ...failure });
  if (status === UNREACHABLE) {
    const cause = code === "timeout" ? "Intercom did not answer in time" : "Intercom could not be reached";
    return fail(cause, { isTransient: true });
  }
  if (status === 429)
    return fail("Intercom's rate limit was reached", { isTransient: true, retryAfterMs: waitOf(rawResponse?.headers) });
  if (code === "api_plan_restricted")
    return fail("the workspace's Intercom plan does not include it", { reason: "permission" });
  // A missing permission is a 401 too, which only its code tells from a bad token.
  if (status === 403 || code === "token_unauthorized")
    return fail(`the Intercom app lacks "${permission}". Add it to its permissions in the Developer Hub`, {
      reason: "permission",
    });
  if (status === 401)
    return fail("Intercom refused the token. Check INTERCOM_ACCESS_TOKEN and INTERCOM_REGION", {
      reason: "revoked",
      service: "intercom",
    });
  return fail(`Intercom answered ${status}${code ? ` (${code})` : ""}`, { isTransient: isTransientStatus(status) });
}

/** For `.catch`, where a missing permission costs only one feature. */
export function ifNotPermitted<T>(fallback: (error: ServiceError) => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof ServiceError && error.reason === "permission") return fallback(error);
    throw error;
  };
}
