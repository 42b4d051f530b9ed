import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isOutage, ServiceError } from "../../base/errors.ts";
import { causeOf, type Log } from "../../base/log.ts";
import type { Database } from "../database.ts";
import {
  type AnyLane,
  type Attempt,
  type Claim,
  HANDED_BACK_FOR_MS,
  type JobStore,
  LANES,
  type Queue,
} from "../queue.ts";

const WORKERS: Record<AnyLane, number> = { work: 16, learn: 2, schedule: 8 };
const POLL_MS = 250;
const TEND_MS = 1000;
/** It bounds overtime, and stops a job that ends the process each time it runs. */
const MOST_STARTS = 35;

interface RetryPolicy {
  /** The pause after each failed attempt. The attempt after the last pause is told that it is the last. */
  retryDelaysMs: number[];
  /** An answer is owed even after that, so while a service is down, work is tried again at this interval. */
  overtimeDelayMs: number;
  /** How long `stop` lets running jobs go on. */
  stopGraceMs: number;
}

const DEFAULT_RETRY_POLICY: RetryPolicy = {
  retryDelaysMs: [250, 1000, 4000, 16_000],
  overtimeDelayMs: 120_000,
  stopGraceMs: 20_000,
};

interface Handler {
  lane: AnyLane;
  run(payload: unknown, attempt: Attempt): Promise<void>;
}

export interface JobEnding {
  kind: string;
  outcome: "done" | "retried" | "failed";
  ms: number;
}

export interface WorkerOptions {
  log: Log;
  patience?: Partial<RetryPolicy> | undefined;
  onJob?: ((ending: JobEnding) => void) | undefined;
}

export function createQueue(
  jobs: JobStore,
  { cipher, flush, bursts }: Database,
  { log, patience, onJob }: WorkerOptions,
): Queue {
  const { retryDelaysMs, overtimeDelayMs, stopGraceMs } = { ...DEFAULT_RETRY_POLICY, ...patience };
  const handlers = new Map<string, Handler>();
  const intervals = new Map<string, number>();
  const running = new Map<Claim, Promise<void>>();
  const chores = new Map<string, Promise<void>>();
  const timers: NodeJS.Timeout[] = [];
  const woken = new Set<AnyLane>();
  const failing = new Set<string>();
  let isStarted = false;
  let claiming = Promise.resolve();

  /** An outage is logged when it begins, not at every poll. */
  async function attemptChore(name: string, work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      failing.delete(name);
      return true;
    } catch (error) {
      if (!failing.has(name)) log.error({ chore: name, cause: causeOf(error) }, "the queue cannot use the store");
      failing.add(name);
      return false;
    }
  }

  function doChore(name: string, work: () => Promise<unknown>): Promise<void> {
    const chore = chores.get(name) ?? attemptChore(name, work).then(() => void chores.delete(name));
    chores.set(name, chore);
    return chore;
  }

  /** Undefined when the job is not to be tried again. */
  function delayAfter({ lane, attempt, failures }: Claim, error: unknown): number | undefined {
    const outage = isOutage(error) ? error : undefined;
    const overtime = outage && lane === "work" && attempt < MOST_STARTS ? overtimeDelayMs : undefined;
    const delayMs = lane === "schedule" ? undefined : (retryDelaysMs[failures] ?? overtime);
    return delayMs === undefined ? undefined : Math.max(delayMs, outage?.retryAfterMs ?? 0);
  }

  /** Resolves to the pause before the next attempt, if there is to be one. */
  async function runHandler(claim: Claim): Promise<number | undefined> {
    const { kind, attempt, failures, payload } = claim;
    const started = performance.now();
    const report = (outcome: JobEnding["outcome"]): void => onJob?.({ kind, outcome, ms: performance.now() - started });
    try {
      if (attempt > MOST_STARTS) throw new ServiceError("It was cut off too often.", { isTransient: false });
      const isLast = failures >= retryDelaysMs.length;
      await handlers.get(kind)?.run(JSON.parse(cipher.open(payload)), { number: attempt, isLast });
      report("done");
      return undefined;
    } catch (error) {
      const delayMs = delayAfter(claim, error);
      const outcome = delayMs === undefined ? "failed" : "retried";
      log[outcome === "failed" ? "error" : "warn"](
        { job: kind, attempt, outcome, cause: causeOf(error) },
        "a job failed",
      );
      report(outcome);
      return delayMs;
    }
  }

  async function perform(claim: Claim): Promise<void> {
    const delayMs = await runHandler(claim);
    const settle = () =>
      delayMs === undefined ? jobs.finish(claim) : jobs.postpone(claim, delayMs, claim.failures + 1);
    // Until it is settled, the job holds up its group.
    while (running.has(claim) && !(await attemptChore("settle", settle))) await sleep(POLL_MS);
    running.delete(claim);
    wake(claim.lane);
  }

  async function fill(lane: AnyLane): Promise<void> {
    const kinds = [...handlers].filter(([, handler]) => handler.lane === lane).map(([name]) => name);
    const free = WORKERS[lane] - [...running.keys()].filter((claim) => claim.lane === lane).length;
    if (!isStarted || free === 0 || kinds.length === 0) return;
    for (const claim of await jobs.claim(lane, kinds, free)) running.set(claim, perform(claim));
  }

  function wake(lane: AnyLane): void {
    if (!isStarted || woken.has(lane)) return;
    woken.add(lane);
    // On a later turn, so that events that have come in are stored first.
    setImmediate(async () => {
      await bursts.untilCalm();
      claiming = claiming.then(async () => {
        woken.delete(lane);
        await attemptChore(`claim ${lane}`, () => fill(lane));
      });
    });
  }

  async function add(lane: AnyLane, kind: string, key: string, group: string, payload: unknown): Promise<boolean> {
    const isNew = await jobs.insert({ lane, kind, key, group, payload: cipher.seal(JSON.stringify(payload ?? null)) });
    wake(lane);
    // Also for a known key, whose first offer may not be on the disk yet.
    await flush();
    return isNew;
  }

  /** Every process offers each run under the same key, and none is offered while the last is unfinished. */
  function offerRun(name: string, key: string): Promise<void> {
    return doChore(name, async () => {
      const isBusy = (await jobs.backlog()).some(({ kind }) => kind === name);
      if (isStarted && !isBusy) await add("schedule", name, key, name, null);
    });
  }

  const tend = (): Promise<void> => doChore("tend", () => jobs.tend([...running.keys()]).then(flush));

  return {
    add({ lane, name }, payload, { key, group }): Promise<boolean> {
      const store = (): Promise<boolean> => add(lane, name, key, group ?? `${name}/${key}`, payload);
      return lane === "work" ? bursts.countEvent(store) : store();
    },
    handle(kind, handler): void {
      const run: Handler["run"] = (payload, attempt) => handler(kind.payload.parse(payload), attempt);
      handlers.set(kind.name, { lane: kind.lane, run });
    },
    every(name, intervalMs, run): void {
      handlers.set(`every/${name}`, { lane: "schedule", run: () => run() });
      intervals.set(`every/${name}`, intervalMs);
    },
    async start({ withSchedules } = { withSchedules: true }): Promise<void> {
      if (isStarted) return;
      isStarted = true;
      if (!withSchedules) for (const name of intervals.keys()) handlers.delete(name);
      timers.push(
        setInterval(() => LANES.forEach(wake), POLL_MS),
        setInterval(tend, TEND_MS),
      );
      await tend();
      for (const [name, intervalMs] of withSchedules && isStarted ? intervals : []) {
        timers.push(setInterval(() => offerRun(name, String(Math.floor(Date.now() / intervalMs))), intervalMs));
        await offerRun(name, randomUUID());
      }
      LANES.forEach(wake);
    },
    async idle(): Promise<void> {
      while ((await jobs.backlog()).some(({ kind }) => handlers.has(kind))) await sleep(10);
    },
    async stop(): Promise<void> {
      if (!isStarted) return;
      isStarted = false;
      await claiming;
      // The timers go on meanwhile, or other processes would take over the jobs that are finishing.
      await Promise.race([Promise.all(running.values()), sleep(stopGraceMs, undefined, { ref: false })]);
      for (const timer of timers.splice(0)) clearInterval(timer);
      await Promise.all(chores.values());
      const unfinished = [...running.keys()];
      running.clear();
      for (const claim of unfinished)
        await attemptChore("hand back", () => jobs.postpone(claim, HANDED_BACK_FOR_MS, claim.failures));
    },
  };
}
