import { z } from "zod";
import { DAY_MS } from "../base/clock.ts";
import { Json } from "../base/json.ts";
import { Place } from "../base/task.ts";

/** How long a job that `stop` handed back is left alone. Its process should have ended by then. */
export const HANDED_BACK_FOR_MS = 1000;

/** Lanes have their own workers, so that learning never delays an answer. */
export type Lane = "work" | "learn";

export interface JobKind<Payload> {
  name: string;
  lane: Lane;
  payload: z.ZodType<Payload>;
  /** Where someone waits for it, to be told if it has to be set aside. */
  placeOf?(payload: Payload): Place | undefined | Promise<Place | undefined>;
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
  /** The time to tell someone. If nobody can be told, for an outage or a revoked token, work is kept for a day. */
  isLast: boolean;
}

type JobHandler<Payload> = (payload: Payload, attempt: Attempt) => Promise<void>;

const SetAside = z.object({ id: z.string(), job: Json, place: Place });
/** The queue adds this in place of a job that ends the process each time it runs. */
export const SET_ASIDE: JobKind<z.infer<typeof SetAside>> = { name: "set-aside", lane: "work", payload: SetAside };

export interface Queue {
  /** Resolves once the job is stored; to false if its key was known. */
  add<Payload>(kind: JobKind<Payload>, payload: Payload, options: JobOptions): Promise<boolean>;
  /** A handler that throws is tried again with back-off, a bounded number of times. */
  handle<Payload>(kind: JobKind<Payload>, handler: JobHandler<Payload>): void;
  /** Runs at start and then at this interval, on one process at a time. */
  every(name: string, intervalMs: number, run: () => Promise<void>): void;
  /** The names of those whose last run failed, on whichever process. */
  failingSchedules(): Promise<string[]>;
  start(options?: { withSchedules: boolean }): Promise<void>;
  /** Resolves when no job that this process can handle is waiting or running. */
  idle(): Promise<void>;
  /** Lets running jobs finish for a while, and hands back the rest. */
  stop(): Promise<void>;
}

/** The runs of schedules are jobs too, in a lane of their own. */
export type AnyLane = Lane | "schedule";
export const LANES: AnyLane[] = ["work", "learn", "schedule"];

/** How long a finished job's key is remembered. Slack and Intercom stop sending an event again within a day. */
export const KEY_MEMORY_MS = 14 * DAY_MS;

export interface Job {
  lane: AnyLane;
  kind: string;
  key: string;
  group: string;
  /** Sealed JSON. */
  payload: Buffer;
}

export interface Claim extends Pick<Job, "lane" | "kind" | "payload"> {
  id: string;
  /** Counts from 1, and includes attempts that a crash cut off. */
  attempt: number;
  /** The earlier attempts that threw. Only these use up its retries. */
  failures: number;
}

export interface Backlog {
  lane: AnyLane;
  kind: string;
  count: number;
}

/** Where jobs wait. A claim that has lapsed is ignored, so a process that was thought dead settles nothing. */
export interface JobStore {
  /** `earlierAttempts` is for a job that comes from another store. */
  insert(job: Job, earlierAttempts?: number): Promise<boolean>;
  /** Only the oldest unfinished job of a group can be claimed. */
  claim(lane: AnyLane, kinds: string[], most: number): Promise<Claim[]>;
  finish(claim: Claim): Promise<void>;
  postpone(claim: Claim, delayMs: number, failures: number): Promise<void>;
  /** Keeps this process's claims alive, and frees those of processes that have died. */
  tend(claims: Claim[]): Promise<void>;
  /** The jobs that are waiting or running. */
  backlog(): Promise<Backlog[]>;
  close(): Promise<void>;
}
