import { setTimeout as sleep } from "node:timers/promises";
import { isRevoked } from "../base/errors.ts";
import type { Route } from "../base/http.ts";
import { causeOf, type Log } from "../base/log.ts";
import { plural } from "../base/text.ts";
import type { Store } from "../store/store.ts";

const MARK = "health";
/** About as much as one run stores. A full disk can go on taking smaller writes into pages that it already has. */
const PROBE = "x".repeat(32 * 1024);
const PROBE_TIMEOUT_MS = 3000;
/** The path needs no key, so that asking often must not make the store work often. */
const FRESH_MS = 1000;
/** After this long without a refusal, any call that the service takes shows that the token works again. */
const REFUSAL_COUNTS_FOR_MS = 60_000;
const MOST_UNSENT_READ = 200;

/** Learns from the calls that are made anyway whether a service still takes its token. */
export interface TokenWatch {
  /** `source` starts with the service's name, as a tool's name or a job's kind does: "slack.message". */
  observe(source: string, error?: unknown): void;
  watch<T>(source: string, call: Promise<T>): Promise<T>;
  /** The services that refuse their token. */
  refusing(): string[];
}

export function createTokenWatch(log: Log): TokenWatch {
  const refusals = new Map<string, { service: string; at: number }>();
  const serviceOf = (source: string): string => source.replace(/^every\//, "").split(".")[0] ?? source;
  const refusing = (): string[] => [...new Set(refusals.values().map(({ service }) => service))];

  function observe(source: string, error?: unknown): void {
    if (isRevoked(error)) {
      const service = error.service ?? serviceOf(source);
      if (!refusing().includes(service)) log.error({ service, cause: causeOf(error) }, "a service refuses its token");
      refusals.set(source, { service, at: performance.now() });
    }
    const service = refusals.get(source)?.service ?? serviceOf(source);
    if (error !== undefined || !refusing().includes(service)) return;
    for (const [other, refusal] of refusals) {
      const isOld = refusal.service === service && performance.now() - refusal.at > REFUSAL_COUNTS_FOR_MS;
      if (other === source || isOld) refusals.delete(other);
    }
    if (!refusing().includes(service)) log.info({ service }, "a service takes its token again");
  }

  return {
    observe,
    refusing,
    watch(source, call) {
      call.then(
        () => observe(source),
        (error: unknown) => observe(source, error),
      );
      return call;
    },
  };
}

export interface Problem {
  /** A service, "outbox", or a schedule such as "intercom.poll". */
  part: string;
  /** The path is public, so this never quotes an error. The log has the details. */
  cause: string;
}

export interface Health {
  ok: boolean;
  /** Whether it can be written. */
  store: boolean;
  /** Whether Slack takes the token, and the socket is open or events come over HTTP. Absent when it is not set up. */
  slack?: boolean | undefined;
  /** Absent when there are none. Only a refused token makes `ok` false: the rest pass by themselves or cost one feature. */
  problems?: Problem[];
}

export type HealthCheck = () => Promise<Health>;

/** Throws, in an operator's words, unless the store takes a write. */
export async function probeStore({ marks }: Pick<Store, "marks">): Promise<void> {
  await marks.put(MARK, PROBE);
  await marks.remove(MARK);
}

/** These are read from the store, so every process reports them, whichever met them. */
async function storedProblems({ outbox, queue }: Store): Promise<Problem[]> {
  const unsent = await outbox.list({ state: "sending", kind: "message" }, { limit: MOST_UNSENT_READ });
  const stuck = unsent.filter(({ result }) => result !== null).length;
  const problems = (await queue.failingSchedules()).map((part) => ({ part, cause: "Its last run failed." }));
  if (stuck > 0) problems.push({ part: "outbox", cause: `${plural(stuck, "message")} could not be sent yet.` });
  return problems;
}

interface Watched {
  store: Store;
  slack: { isConnected(): boolean } | undefined;
  tokens: TokenWatch;
  log: Log;
}

export function createHealthCheck({ store, slack, tokens, log }: Watched): HealthCheck {
  let last: { problems: Promise<Problem[] | undefined>; staleAt: number } | undefined;

  /** Undefined if the store is down. */
  async function askStore(): Promise<Problem[] | undefined> {
    try {
      await probeStore(store);
      return await storedProblems(store);
    } catch (error) {
      log.error({ cause: causeOf(error) }, "the store cannot be written");
      return undefined;
    } finally {
      if (last) last.staleAt = performance.now() + FRESH_MS;
    }
  }

  return async () => {
    if (!last || performance.now() > last.staleAt) last = { problems: askStore(), staleAt: Infinity };
    const stored = await Promise.race([last.problems, sleep(PROBE_TIMEOUT_MS, undefined, { ref: false })]);
    const refusing = tokens.refusing();
    const isSlackUp = slack && slack.isConnected() && !refusing.includes("slack");
    const problems = [...refusing.map((part) => ({ part, cause: "It refuses its token." })), ...(stored ?? [])];
    return {
      ok: stored !== undefined && isSlackUp !== false && refusing.length === 0,
      store: stored !== undefined,
      slack: isSlackUp,
      ...(problems.length > 0 && { problems }),
    };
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
