import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { Database } from "./database.ts";
import { type ClaimedJob, openJobTable } from "./job-table.ts";
import type { Attempt, Lane, Queue } from "./queue.ts";

const WORKERS: Record<Lane, number> = { work: 16, learn: 2 };
const MOST_ATTEMPTS = 5;
const FIRST_DELAY_MS = 250;
const POLL_MS = 250;
const STOP_GRACE_MS = 20_000;

interface Handler {
  lane: Lane;
  run(payload: unknown, attempt: Attempt): Promise<void>;
}

/** The queue for SQLite: jobs are rows, and any process on the same file may work on them. */
export function createTableQueue(database: Database, log: Log): Queue {
  const table = openJobTable(database);
  const handlers = new Map<string, Handler>();
  const running: Record<Lane, Set<Promise<void>>> = { work: new Set(), learn: new Set() };
  const schedules: { intervalMs: number; tick(): void }[] = [];
  const ticks = new Map<string, Promise<void>>();
  const timers: NodeJS.Timeout[] = [];
  let isStarted = false;
  let claiming = Promise.resolve();
  let isWakePending = false;

  const report = (job: string) => (error: unknown) =>
    log.error({ job, cause: messageOf(error) }, "background work failed");

  async function perform({ seq, kind, attempts, payload }: ClaimedJob): Promise<void> {
    const isLast = attempts >= MOST_ATTEMPTS;
    try {
      await handlers.get(kind)?.run(payload, { number: attempts, isLast });
    } catch (error) {
      report(kind)(error);
      return isLast ? table.finish(seq, "failed") : table.postpone(seq, FIRST_DELAY_MS * 4 ** (attempts - 1));
    }
    await table.finish(seq, "done");
  }

  async function fillLanes(): Promise<void> {
    isWakePending = false;
    for (const lane of ["work", "learn"] as const) {
      const kinds = [...handlers].filter(([, handler]) => handler.lane === lane).map(([name]) => name);
      const free = WORKERS[lane] - running[lane].size;
      if (!isStarted || free === 0 || kinds.length === 0) continue;
      for (const job of await table.claim(kinds, free)) {
        const work: Promise<void> = perform(job)
          .catch(report(job.kind))
          .finally(() => {
            running[lane].delete(work);
            wake();
          });
        running[lane].add(work);
      }
    }
  }

  function wake(): void {
    if (isWakePending || !isStarted) return;
    isWakePending = true;
    // On a later turn, so that whoever added the job acknowledges it first.
    setImmediate(() => (claiming = claiming.then(fillLanes).catch(report("claim"))));
  }

  return {
    async add(kind, payload, { key, group }): Promise<boolean> {
      const isNew = await table.insert({
        kind: kind.name,
        key,
        group: `${kind.lane}/${group ?? `${kind.name}/${key}`}`,
        payload,
      });
      wake();
      return isNew;
    },
    handle(kind, handler): void {
      handlers.set(kind.name, {
        lane: kind.lane,
        run: (payload, attempt) => handler(kind.payload.parse(payload), attempt),
      });
    },
    every(name, intervalMs, run): void {
      const tick = (): void => {
        if (!ticks.has(name))
          ticks.set(
            name,
            run()
              .catch(report(name))
              .finally(() => ticks.delete(name)),
          );
      };
      schedules.push({ intervalMs, tick });
    },
    async start({ withSchedules } = { withSchedules: true }): Promise<void> {
      isStarted = true;
      await table.tendLeases();
      timers.push(
        setInterval(wake, POLL_MS),
        setInterval(() => void table.tendLeases().catch(report("leases")), POLL_MS * 8),
      );
      for (const { intervalMs, tick } of withSchedules ? schedules : []) {
        timers.push(setInterval(tick, intervalMs));
        tick();
      }
      wake();
    },
    async idle(): Promise<void> {
      while (ticks.size > 0 || (handlers.size > 0 && (await table.hasUnfinished([...handlers.keys()]))))
        await sleep(10);
    },
    async stop(): Promise<void> {
      if (!isStarted) return;
      isStarted = false;
      for (const timer of timers.splice(0)) clearInterval(timer);
      await claiming;
      const inFlight = Promise.all([...running.work, ...running.learn, ...ticks.values()]);
      await Promise.race([inFlight, sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      await table.handBack();
    },
  };
}
