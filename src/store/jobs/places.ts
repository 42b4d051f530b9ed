import type { AnyLane, Claim } from "../queue.ts";

/** More at once would only share the same processor. */
const AT_WORK: Record<AnyLane, number> = { work: 16, learn: 2, schedule: 8 };
/** Tasks that only wait cost memory and a connection each. */
const MOST_WAITING = 500;
const SLOW_AFTER_MS = 400;
const IDLE_BELOW = 0.5;

/** How many jobs a process may run at once. One that waits on a service or a model gives up its place to another. */
export interface Places {
  take(claim: Claim): void;
  leave(claim: Claim): void;
  free(lane: AnyLane): number;
  /** Call it a few times a second. */
  noteWaiting(): void;
}

export function createPlaces(): Places {
  const startedAt = new Map<Claim, number>();
  const waiting = new Set<Claim>();
  let lastUse = performance.eventLoopUtilization();

  return {
    take: (claim) => void startedAt.set(claim, performance.now()),
    leave(claim): void {
      startedAt.delete(claim);
      waiting.delete(claim);
    },
    free: (lane) => AT_WORK[lane] - [...startedAt.keys()].filter((claim) => claim.lane === lane).length,
    // A task that is slow while the process has little to do is waiting, whichever service, model or tool it waits on.
    noteWaiting(): void {
      const { utilization } = performance.eventLoopUtilization(lastUse);
      lastUse = performance.eventLoopUtilization();
      if (utilization >= IDLE_BELOW) return;
      for (const [claim, at] of startedAt) {
        if (claim.lane === "schedule" || performance.now() - at < SLOW_AFTER_MS || waiting.size >= MOST_WAITING)
          continue;
        startedAt.delete(claim);
        waiting.add(claim);
      }
    },
  };
}
