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
