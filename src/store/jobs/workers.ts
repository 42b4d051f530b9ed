import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isOutage, isRevoked } from "../../base/errors.ts";
import { idFor, type Json } from "../../base/json.ts";
import { causeOf, type Log } from "../../base/log.ts";
import type { Place } from "../../base/task.ts";
import type { Database } from "../database.ts";
import {
  type AnyLane,
  type Attempt,
  type Claim,
  HANDED_BACK_FOR_MS,
  type JobStore,
  LANES,
  type Queue,
  SET_ASIDE,
} from "../queue.ts";
import type { Table } from "../table.ts";
import { createPlaces } from "./places.ts";
import { watchSuspects } from "./suspects.ts";

const POLL_MS = 250;
const TEND_MS = 1000;
/** At the longest pause, about a day. */
const MOST_FAILURES = 720;
/** The pauses of overtime grow to their full length in this many steps. */
const OVERTIME_STEPS = 24;

interface RetryPolicy {
  /** The pause after each failed attempt. The attempt after the last pause is told that it is the last. */
  retryDelaysMs: number[];
  /** An answer is owed even after that, so while a service is down, work is tried again at least this often. */
  overtimeDelayMs: number;
  /** How long `stop` lets running jobs go on. */
  stopGraceMs: number;
  /** How long a job that may have crashed the process lets others go first. */
  suspectPauseMs: number;
}

const DEFAULT_RETRY_POLICY: RetryPolicy = {
  retryDelaysMs: [250, 1000, 4000, 16_000],
  overtimeDelayMs: 120_000,
  stopGraceMs: 20_000,
  suspectPauseMs: 2000,
};

interface Handler {
  lane: AnyLane;
  run(payload: unknown, attempt: Attempt): Promise<void>;
  placeOf?(payload: unknown): Promise<Place | undefined>;
}

export interface JobEnding {
  kind: string;
  outcome: "done" | "retried" | "failed" | "set_aside";
  ms: number;
  error?: unknown;
}

export interface WorkerOptions {
  log: Log;
  patience?: Partial<RetryPolicy> | undefined;
  onJob?: ((ending: JobEnding) => void) | undefined;
}

export function createQueue(
  jobs: JobStore,
  { cipher, flush, bursts }: Database,
  marks: Table<Json>,
  { log, patience, onJob }: WorkerOptions,
): Queue {
  const { retryDelaysMs, overtimeDelayMs, stopGraceMs, suspectPauseMs } = { ...DEFAULT_RETRY_POLICY, ...patience };
  const handlers = new Map<string, Handler>();
  const intervals = new Map<string, number>();
  const running = new Map<Claim, Promise<void>>();
  const chores = new Map<string, Promise<void>>();
  const timers: NodeJS.Timeout[] = [];
  const woken = new Set<AnyLane>();
  const failing = new Set<string>();
  const places = createPlaces();
  const suspects = watchSuspects(marks, suspectPauseMs, (claim) => running.has(claim));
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
  function delayAfter({ lane, failures }: Claim, error: unknown): number | undefined {
    const isOwed = lane === "work" && (isOutage(error) || isRevoked(error)) && failures < MOST_FAILURES;
    const overtime = overtimeDelayMs * Math.min(1, (failures - retryDelaysMs.length + 1) / OVERTIME_STEPS);
    const delayMs = lane === "schedule" ? undefined : (retryDelaysMs[failures] ?? (isOwed ? overtime : undefined));
    return delayMs === undefined ? undefined : Math.max(delayMs, (isOutage(error) && error.retryAfterMs) || 0);
  }

  async function setAside(claim: Claim, payload: Json): Promise<void> {
    const { kind, lane } = claim;
    const id = idFor("job", kind, claim.id);
    const place = await handlers.get(kind)?.placeOf?.(payload);
    log.error({ job: kind, id }, "a job ended the process each time it ran, and was set aside");
    if (place) await add("work", SET_ASIDE.name, id, id, { id, job: { name: kind, lane, payload }, place });
    await suspects.clear(claim);
  }

  /** Resolves to the pause before the next attempt, if there is to be one. */
  async function runHandler(claim: Claim): Promise<number | undefined> {
    const { kind, attempt, failures } = claim;
    const started = performance.now();
    const report = async (outcome: JobEnding["outcome"], error?: unknown): Promise<void> => {
      onJob?.({ kind, outcome, error, ms: performance.now() - started });
      if (claim.lane === "schedule") await attemptChore("note schedule", () => noteSchedule(kind, outcome === "done"));
    };
    try {
      const payload = JSON.parse(cipher.open(claim.payload)) as Json;
      const isLast = failures >= retryDelaysMs.length;
      const hasRun = await suspects.run(claim, async () =>
        handlers.get(kind)?.run(payload, { number: attempt, isLast }),
      );
      if (!hasRun) await setAside(claim, payload);
      await report(hasRun ? "done" : "set_aside");
      return undefined;
    } catch (error) {
      if (!running.has(claim)) return undefined;
      const delayMs = delayAfter(claim, error);
      const outcome = delayMs === undefined ? "failed" : "retried";
      const level = outcome === "failed" ? "error" : "warn";
      log[level]({ job: kind, attempt, outcome, cause: causeOf(error) }, "a job failed");
      await report(outcome, error);
      return delayMs;
    }
  }

  async function noteSchedule(kind: string, hasWorked: boolean): Promise<void> {
    if (!hasWorked) await marks.put(`failing:${kind}`, true);
    else if (await marks.get(`failing:${kind}`)) await marks.remove(`failing:${kind}`);
  }

  async function perform(claim: Claim): Promise<void> {
    places.take(claim);
    const delayMs = await runHandler(claim);
    const settle = () =>
      delayMs === undefined ? jobs.finish(claim) : jobs.postpone(claim, delayMs, claim.failures + 1);
    // Until it is settled, the job holds up its group.
    while (running.has(claim) && !(await attemptChore("settle", settle))) await sleep(POLL_MS);
    running.delete(claim);
    places.leave(claim);
    wake(claim.lane);
  }

  async function fill(lane: AnyLane): Promise<void> {
    const kinds = [...handlers].filter(([, handler]) => handler.lane === lane).map(([name]) => name);
    const free = places.free(lane);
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
      handlers.set(kind.name, {
        lane: kind.lane,
        run: (payload, attempt) => handler(kind.payload.parse(payload), attempt),
        placeOf: async (payload) => kind.placeOf?.(kind.payload.parse(payload)),
      });
    },
    every(name, intervalMs, run): void {
      handlers.set(`every/${name}`, { lane: "schedule", run: () => run() });
      intervals.set(`every/${name}`, intervalMs);
    },
    async failingSchedules(): Promise<string[]> {
      const found = await marks.getMany([...intervals.keys()].map((kind) => `failing:${kind}`));
      return [...found.keys()].map((mark) => mark.replace("failing:every/", ""));
    },
    async start({ withSchedules } = { withSchedules: true }): Promise<void> {
      if (isStarted) return;
      isStarted = true;
      if (!withSchedules) for (const name of intervals.keys()) handlers.delete(name);
      timers.push(
        setInterval(places.noteWaiting, POLL_MS),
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
      for (const claim of unfinished) {
        places.leave(claim);
        await attemptChore("hand back", async () => {
          await suspects.clear(claim);
          await jobs.postpone(claim, HANDED_BACK_FOR_MS, claim.failures);
        });
      }
    },
  };
}
