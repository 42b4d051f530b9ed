import type { z } from "zod";

/** Who can mend it: the caller, an owner, a method's author, a service, the model, or whoever sets the limits. */
type Fault = "usage" | "refused" | "method" | "service" | "model" | "limit";

/** An error whose message is fit to show a teammate: it names the cause and, where there is one, the remedy. */
export class KnackError extends Error {
  readonly fault: Fault;

  constructor(fault: Fault, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "KnackError";
    this.fault = fault;
  }
}

export interface ServiceFailure extends ErrorOptions {
  /** A time-out, a 429, a 5xx or a garbled reply: the same call may succeed later. */
  isTransient: boolean;
  retryAfterMs?: number | undefined;
  /** `revoked`: the service no longer takes the token at all. `permission`: it takes it, but not for this call. */
  reason?: "revoked" | "permission" | undefined;
}

export class ServiceError extends KnackError {
  readonly isTransient: boolean;
  readonly retryAfterMs: number | undefined;
  readonly reason: ServiceFailure["reason"];

  constructor(message: string, failure: ServiceFailure) {
    super("service", message, failure);
    this.name = "ServiceError";
    this.isTransient = failure.isTransient;
    this.retryAfterMs = failure.retryAfterMs;
    this.reason = failure.reason;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A system or database error's code, such as "ENOENT", or "". */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function isOutage(error: unknown): error is ServiceError & { isTransient: true } {
  return error instanceof ServiceError && error.isTransient;
}

export function isRevoked(error: unknown): error is ServiceError & { reason: "revoked" } {
  return error instanceof ServiceError && error.reason === "revoked";
}

/** An outage may pass, and so may an error that nobody foresaw. Any other known fault would only come again. */
export function isWorthRetrying(error: unknown): boolean {
  return isOutage(error) || !(error instanceof KnackError);
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}
