import { setTimeout as sleep } from "node:timers/promises";
import type { Route } from "../base/http.ts";
import { causeOf, type Log } from "../base/log.ts";
import type { Store } from "../store/store.ts";

const MARK = "health";
/** About as much as one run stores. A full disk can go on taking smaller writes into pages that it already has. */
const PROBE = "x".repeat(32 * 1024);
const PROBE_TIMEOUT_MS = 3000;
/** The path needs no key, so that asking often must not make the store work often. */
const FRESH_MS = 1000;

export interface Health {
  ok: boolean;
  /** Whether it can be written. */
  store: boolean;
  /** Whether the socket is open, or events are taken over HTTP. Absent when Slack is not set up. */
  slack?: boolean | undefined;
}

export type HealthCheck = () => Promise<Health>;

export function createHealthCheck(
  { marks }: Store,
  slack: { isConnected(): boolean } | undefined,
  log: Log,
): HealthCheck {
  let last: { isWritable: Promise<boolean>; staleAt: number } | undefined;

  async function probe(): Promise<boolean> {
    try {
      await marks.put(MARK, PROBE);
      await marks.remove(MARK);
      return true;
    } catch (error) {
      log.error({ cause: causeOf(error) }, "the store cannot be written");
      return false;
    } finally {
      if (last) last.staleAt = performance.now() + FRESH_MS;
    }
  }

  return async () => {
    if (!last || performance.now() > last.staleAt) last = { isWritable: probe(), staleAt: Infinity };
    const store = await Promise.race([last.isWritable, sleep(PROBE_TIMEOUT_MS, false, { ref: false })]);
    const isConnected = slack?.isConnected();
    return { ok: store && isConnected !== false, store, slack: isConnected };
  };
}

export function healthRoute(check: HealthCheck): Route {
  return {
    path: "/healthz",
    methods: ["GET", "HEAD"],
    async handle(_request, response): Promise<void> {
      const health = await check();
      response.writeHead(health.ok ? 200 : 503, { "content-type": "application/json" }).end(JSON.stringify(health));
    },
  };
}
