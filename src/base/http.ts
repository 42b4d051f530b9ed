import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { hashOf } from "./json.ts";

/** One path of the public port. The server checks the method and the body's size before it calls `handle`. */
export interface Route {
  path: string;
  methods: string[];
  /** The body is still unread, since signatures are over its raw bytes. */
  handle(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
}

/** As a route's path, it takes every request. */
export const ANY_PATH = "*";

export const MOST_BODY_BYTES = 4 * 1024 * 1024;

/** Compares hashes, so that the time taken tells neither the secret nor its length. */
export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
}

/** A time-out, a clash, a rate limit or a server's fault: the same request may succeed later. */
export function isTransientStatus(status: number): boolean {
  return [408, 409, 429].includes(status) || status >= 500;
}

/** A Retry-After header, which gives seconds or a date. */
export function parseRetryAfter(header: string | null | undefined): number | undefined {
  const ms = Number(header) * 1000 || Date.parse(header ?? "") - Date.now();
  return ms > 0 ? ms : undefined;
}
