import { DAY_MS } from "../../base/clock.ts";
import type { Lane } from "../queue.ts";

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
