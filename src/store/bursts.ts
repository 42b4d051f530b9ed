import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

// Tasks and replays make the event loop's turns long, and acknowledging an event takes several turns. So that Slack
// does not time out, tasks and replays pause while events arrive in a burst.

/** A mention is two events, so a teammate or two never count as a burst. */
const BURST_EVENTS = 6;
const QUIET_MS = 20;
/** A large burst comes in waves, so it takes a longer silence to end it. */
const LARGE_BURST = { events: 50, quietMs: 100 };
/** Work goes on, one step at a time, under a flood that never ends. */
const LONGEST_WAIT_MS = 5000;
const SLICE_MS = 10;

export interface Bursts {
  /** A burst is not over while one of its events is being stored: its sender is only waiting for the disk. */
  countEvent<Result>(store: () => Promise<Result>): Promise<Result>;
  /** Resolves at once, unless events are coming in a burst. */
  untilCalm(): Promise<void>;
  /** For each round of a long loop: it also lets events be read now and then. */
  giveWay(): Promise<void>;
}

export function watchBursts(): Bursts {
  let streak = 0;
  let storing = 0;
  let lastStoredAt = 0;
  let calm = Promise.resolve();
  let sliceEndsAt = 0;

  async function untilQuiet(): Promise<void> {
    const quietMs = (): number => (streak < LARGE_BURST.events ? QUIET_MS : LARGE_BURST.quietMs);
    do {
      await sleep(QUIET_MS);
      // After a long turn the timer fires before the sockets are read.
      await nextTurn();
    } while (storing > 0 || performance.now() - lastStoredAt < quietMs());
    streak = 0;
  }

  async function untilCalm(): Promise<void> {
    if (streak >= BURST_EVENTS) await Promise.race([calm, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  return {
    untilCalm,
    async countEvent(store) {
      if (streak++ === 0) calm = untilQuiet();
      storing++;
      try {
        return await store();
      } finally {
        storing--;
        lastStoredAt = performance.now();
      }
    },
    async giveWay(): Promise<void> {
      if (performance.now() > sliceEndsAt) {
        await nextTurn();
        sliceEndsAt = performance.now() + SLICE_MS;
      }
      await untilCalm();
    },
  };
}
