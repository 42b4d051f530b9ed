// An outage that outlasts the queue's retries delays a lesson, and does not end it. The job leaves the queue
// meanwhile, so that it holds up neither its method's other work nor a command that waits for the queue.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { HOUR_MS } from "../base/clock.ts";
import { AllowanceError, isOutage, isRevoked, messageOf } from "../base/errors.ts";
import { hashOf, Json, toJson } from "../base/json.ts";
import type { Attempt, JobKind } from "../store/queue.ts";
import type { Workplace } from "../work/workplace.ts";

export const RESUME_EVERY_MS = 30_000;
const MARK = "delayed-jobs";
/** A job that has been delayed for an hour is tried again after a quarter of an hour. */
const PAUSE_PER_DELAY = 0.25;

const Delayed = z.record(
  z.string(),
  z.object({
    name: z.string(),
    lane: z.enum(["work", "learn"]),
    payload: Json,
    group: z.string(),
    since: z.number(),
    dueAt: z.number(),
  }),
);
type Delayed = z.infer<typeof Delayed>;

/** Whether the same work can succeed later with no change to it: a service is down, or its key or allowance is out. */
export function willPass(error: unknown): boolean {
  return isOutage(error) || isRevoked(error) || error instanceof AllowanceError;
}

const keyOf = (name: string, payload: unknown): string => hashOf([name, payload]);

async function delayedJobs({ store }: Workplace): Promise<Delayed> {
  return Delayed.parse((await store.marks.get(MARK)) ?? {});
}

async function edit({ store }: Workplace, change: (jobs: Delayed) => Delayed): Promise<void> {
  await store.marks.add(MARK, {});
  await store.marks.update(MARK, (mark) => change(Delayed.parse(mark)));
}

/** The payload is stored as it is, so it must hold ids alone. */
export function delayJob<Payload>(
  knack: Workplace,
  { name, lane }: JobKind<Payload>,
  payload: Payload,
  group: string,
): Promise<void> {
  const [key, now] = [keyOf(name, payload), knack.clock().getTime()];
  return edit(knack, (jobs) => {
    const since = jobs[key]?.since ?? now;
    const dueAt = now + Math.min(HOUR_MS, (now - since) * PAUSE_PER_DELAY);
    return { ...jobs, [key]: { name, lane, payload: toJson(payload), group, since, dueAt } };
  });
}

interface PatientHandler<Payload> {
  run(knack: Workplace, payload: Payload, attempt: Attempt): Promise<void>;
  groupOf(payload: Payload): Promise<string>;
  /** Called when it is first delayed. */
  onDelay?(knack: Workplace, payload: Payload, why: string): Promise<void>;
}

export function handlePatiently<Payload>(
  knack: Workplace,
  kind: JobKind<Payload>,
  { run, groupOf, onDelay }: PatientHandler<Payload>,
): void {
  knack.store.queue.handle(kind, async (payload, attempt) => {
    const key = keyOf(kind.name, payload);
    const wasDelayed = Object.hasOwn(await delayedJobs(knack), key);
    const forget = async (): Promise<void> => {
      if (wasDelayed) await edit(knack, ({ [key]: _done, ...others }) => others);
    };
    try {
      await run(knack, payload, attempt);
    } catch (error) {
      if (!willPass(error) && attempt.isLast) await forget();
      // Most outages are over within the queue's own retries.
      if (!willPass(error) || (isOutage(error) && !attempt.isLast && !wasDelayed)) throw error;
      if (!wasDelayed) await onDelay?.(knack, payload, messageOf(error));
      return delayJob(knack, kind, payload, await groupOf(payload));
    }
    await forget();
  });
}

/** A job stays on the list until it is done, and one that a crash has lost is queued again an hour later. */
export async function resumeDelayed(knack: Workplace): Promise<void> {
  const now = knack.clock().getTime();
  for (const [key, { payload, group, dueAt, name, lane }] of Object.entries(await delayedJobs(knack))) {
    if (dueAt > now) continue;
    await edit(knack, (jobs) => (jobs[key] ? { ...jobs, [key]: { ...jobs[key], dueAt: now + HOUR_MS } } : jobs));
    await knack.store.queue.add({ name, lane, payload: Json }, payload, { key: randomUUID(), group });
  }
}
