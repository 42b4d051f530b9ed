import { believe } from "../facts/read.ts";
import { guarded } from "../guard.ts";
import type { Memory, Viewer } from "../types.ts";
import { idsIn } from "./changes.ts";
import { isCurrent } from "./review.ts";

/** Counts of what the viewer may read. */
export interface Health {
  facts: number;
  notes: number;
  redundant: number;
  contradictory: number;
  stale: number;
  /** Notes with no link, no entity and no document around them. */
  unlinked: number;
  broad: number;
  /** Facts that do not fit the vocabulary. */
  parked: number;
}

export function health(memory: Memory, viewer: Viewer): Promise<Health> {
  return guarded(memory, viewer, { action: "health" }, async (guard) => {
    const counts: Health = {
      facts: 0,
      notes: 0,
      redundant: 0,
      contradictory: 0,
      stale: 0,
      unlinked: 0,
      broad: 0,
      parked: 0,
    };
    for await (const fact of guard.scan("fact")) {
      const [belief] = believe(guard, [fact]);
      if (belief) counts.facts++;
      if (belief?.isStale) counts.stale++;
      if (fact.state === "parked") counts.parked++;
    }
    for await (const { state, links, entities, before, after } of guard.scan("note")) {
      if (state !== "active") continue;
      counts.notes++;
      if ([links, entities, before, after].every(({ length }) => length === 0)) counts.unlinked++;
    }
    for (const change of await memory.tables.changes.list({ state: "waiting" })) {
      if (!isCurrent(change, await guard.items(idsIn(change)), guard.now)) continue;
      if (change.kind === "merge") counts.redundant++;
      if (change.kind === "contradiction") counts.contradictory++;
      if (change.kind === "split") counts.broad++;
    }
    return counts;
  });
}
