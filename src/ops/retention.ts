import { type Clock, DAY_MS, HOUR_MS } from "../base/clock.ts";
import { batchesOf } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { UNSETTLED } from "../library/states.ts";
import { fixtureIdOf } from "../library/suite.ts";
import type { Store, Tables } from "../store/store.ts";
import { SET_ASIDE_MARK } from "../work/set-aside.ts";

const EVERY_MS = HOUR_MS;
/** Answers wait for the store while a batch is removed. */
const BATCH = 1000;

interface Expired {
  traces: number;
  fixtures: number;
  messages: number;
}

type Needs = Record<"traces" | "fixtures", Set<string>>;

/** A retired case counts too, since Undo can bring it back. So does a lesson that is still to be learned. */
async function stillNeeded({ checks, observations }: Tables): Promise<Needs> {
  const needs: Needs = { traces: new Set(), fixtures: new Set() };
  for (const state of UNSETTLED) {
    for (const { runId } of await observations.list({ state })) {
      needs.traces.add(runId);
      needs.fixtures.add(runId);
    }
  }
  for await (const [, check] of checks.scan()) needs.fixtures.add(fixtureIdOf(check) ?? "");
  return needs;
}

/** The outbox's record of a write stays with its run: without it, a late click would write the note again. */
async function expireBefore(store: Store, cutoff: Date): Promise<Expired> {
  const expired: Expired = { traces: 0, fixtures: 0, messages: 0 };
  const needs = await stillNeeded(store);
  for (const name of ["traces", "fixtures"] as const) {
    const old = await store[name].idsBefore(cutoff);
    for (const batch of batchesOf(
      old.filter((id) => !needs[name].has(id)),
      BATCH,
    )) {
      expired[name] += await store.transaction(async (tables) => {
        // A teammate may have confirmed or corrected one of these runs meanwhile.
        const needed = (await stillNeeded(tables))[name];
        return tables[name].removeMany(batch.filter((id) => !needed.has(id)));
      });
    }
  }
  for (const state of ["sent", "failed"]) {
    expired.messages += await store.outbox.removeMany(await store.outbox.idsBefore(cutoff, { kind: "message", state }));
  }
  const oldMarks = await store.marks.idsBefore(cutoff);
  await store.marks.removeMany(oldMarks.filter((id) => id.startsWith(SET_ASIDE_MARK)));
  return expired;
}

export function scheduleRetention({ store, clock, log }: { store: Store; clock: Clock; log: Log }, days: number): void {
  store.queue.every("retention", EVERY_MS, async () => {
    const expired = await expireBefore(store, new Date(clock().getTime() - days * DAY_MS));
    if (Object.values(expired).some((count) => count > 0)) log.info(expired, "expired old records");
  });
}
