import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { isOutage } from "./errors.ts";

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
