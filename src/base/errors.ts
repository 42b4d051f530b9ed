import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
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
  /** Whose token was refused, since one tool may call several services. */
  service?: string | undefined;
}

export class ServiceError extends KnackError {
  readonly isTransient: boolean;
  readonly retryAfterMs: number | undefined;
  readonly reason: ServiceFailure["reason"];
  readonly service: string | undefined;

  constructor(message: string, failure: ServiceFailure) {
    super("service", message, failure);
    this.name = "ServiceError";
    this.isTransient = failure.isTransient;
    this.retryAfterMs = failure.retryAfterMs;
    this.reason = failure.reason;
    this.service = failure.service;
  }
}

/** The model's tokens for the day are spent, so the same call will work tomorrow. */
export class AllowanceError extends KnackError {}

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

export interface Backoff {
  retries: number;
  firstDelayMs: number;
  /** A service that asks for a longer pause than this is reported as down, so that nobody waits in silence. */
  longestWaitMs: number;
}

const DEFAULT_BACKOFF: Backoff = { retries: 3, firstDelayMs: 200, longestWaitMs: 30_000 };

/** The one retry loop. The SDKs' own retries are switched off, since they resend writes blindly. */
export function withBackoff<T>(call: (attempt: number) => Promise<T>, backoff: Backoff = DEFAULT_BACKOFF): Promise<T> {
  return pRetry(call, {
    retries: backoff.retries,
    minTimeout: backoff.firstDelayMs,
    maxTimeout: backoff.longestWaitMs,
    randomize: true,
    shouldRetry: async ({ error }) => {
      if (!isOutage(error)) return false;
      if ((error.retryAfterMs ?? 0) > backoff.longestWaitMs) return false;
      if (error.retryAfterMs) await sleep(error.retryAfterMs);
      return true;
    },
  });
}
