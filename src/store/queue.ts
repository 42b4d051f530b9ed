import type { z } from "zod";

/** How long a job that `stop` handed back is left alone. Its process should have ended by then. */
export const HANDED_BACK_FOR_MS = 1000;

/** Lanes have their own workers, so that learning never delays an answer. */
export type Lane = "work" | "learn";

export interface JobKind<Payload> {
  name: string;
  lane: Lane;
  payload: z.ZodType<Payload>;
}

interface JobOptions {
  /** A key is accepted once for each kind of job, however often it is offered. */
  key: string;
  /** Jobs of one group run one at a time, in the order in which they were added. */
  group?: string;
}

export interface Attempt {
  /** Counts from 1. A job that was cut off by a crash runs again, so handlers must be safe to repeat. */
  number: number;
  /** The time to tell someone. Work that throws an outage even now, since nobody could be told, is kept for an hour. */
  isLast: boolean;
}

type JobHandler<Payload> = (payload: Payload, attempt: Attempt) => Promise<void>;

export interface Queue {
  /** Resolves once the job is stored; to false if its key was known. */
  add<Payload>(kind: JobKind<Payload>, payload: Payload, options: JobOptions): Promise<boolean>;
  /** A handler that throws is tried again with back-off, a bounded number of times. */
  handle<Payload>(kind: JobKind<Payload>, handler: JobHandler<Payload>): void;
  /** Runs at start and then at this interval, on one process at a time. */
  every(name: string, intervalMs: number, run: () => Promise<void>): void;
  start(options?: { withSchedules: boolean }): Promise<void>;
  /** Resolves when no job that this process can handle is waiting or running. */
  idle(): Promise<void>;
  /** Lets running jobs finish for a while, and hands back the rest. */
  stop(): Promise<void>;
}
