import type { IncomingMessage, ServerResponse } from "node:http";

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
