// A crash cuts off every running job, and does not say which of them caused it. So a job that was cut off repeatedly
// is a suspect: suspects run one at a time, and each start is written down first. One that ends the process even then
// is set aside, so that it cannot keep the server down.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Json } from "../../base/json.ts";
import type { Claim } from "../queue.ts";
import type { Table } from "../table.ts";

const CUT_OFFS_OF_A_SUSPECT = 2;
const MOST_CRASHES_ALONE = 2;

export interface Suspects {
  /** Resolves to false, without running it, for a job that has to be set aside. */
  run(claim: Claim, work: () => Promise<void>): Promise<boolean>;
  /** For a job that is handed back as its process stops, which is no crash. */
  clear(claim: Claim): Promise<void>;
}

const isSuspect = ({ attempt, failures }: Claim): boolean => attempt - 1 - failures >= CUT_OFFS_OF_A_SUSPECT;
const markOf = ({ id }: Claim): string => `crashes:${id}`;

/** A suspect waits for `pauseMs` first, so that other work gets done between two crashes. */
export function watchSuspects(marks: Table<Json>, pauseMs: number, isHeld: (claim: Claim) => boolean): Suspects {
  const oneAtATime = pLimit(1);

  async function runAlone(claim: Claim, work: () => Promise<void>): Promise<boolean> {
    if (!isHeld(claim)) throw new Error("The job was handed back while it waited.");
    const crashes = Number((await marks.get(markOf(claim))) ?? 0);
    if (crashes >= MOST_CRASHES_ALONE) return false;
    await marks.put(markOf(claim), crashes + 1);
    await work().finally(() => marks.remove(markOf(claim)));
    return true;
  }

  return {
    async run(claim, work) {
      if (!isSuspect(claim)) return work().then(() => true);
      await sleep(pauseMs);
      return oneAtATime(runAlone, claim, work);
    },
    clear: async (claim) => (isSuspect(claim) ? marks.remove(markOf(claim)) : undefined),
  };
}
