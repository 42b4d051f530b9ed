import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

// Node accepts one connection in each turn of the event loop. While tasks and replays make the turns long, the last of
// a hundred new connections would wait for seconds, and its sender would give up. So in a burst they stand back.

/** A mention is two events, so a teammate or two never count as a burst. */
const BURST_EVENTS = 6;
const QUIET_MS = 20;
/** Work goes on, slowly, under a flood that never ends. */
const LONGEST_WAIT_MS = 5000;
const SLICE_MS = 10;

export interface Rush {
  noteEvent(): void;
  /** Resolves at once, unless events are coming in a burst. */
  untilCalm(): Promise<void>;
  /** For each round of a long loop: it also lets events be read now and then. */
  giveWay(): Promise<void>;
}

export function watchRush(): Rush {
  let streak = 0;
  let calm = Promise.resolve();
  let sliceEndsAt = 0;

  async function untilQuiet(): Promise<void> {
    for (let seen = 0; seen !== streak;) {
      seen = streak;
      await sleep(QUIET_MS);
      // After a long turn the timer fires before the sockets are read.
      await nextTurn();
    }
    streak = 0;
  }

  async function untilCalm(): Promise<void> {
    if (streak >= BURST_EVENTS) await Promise.race([calm, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  return {
    untilCalm,
    noteEvent(): void {
      if (streak++ === 0) calm = untilQuiet();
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
