import { KnackError } from "../../base/errors.ts";
import { describeItem, type Remembered } from "../describe.ts";
import { believe, confidenceAt, STALE_BELOW } from "../facts/read.ts";
import type { Change, Item } from "../records.ts";
import { type Guard, guarded, type Memory, type Viewer } from "../guard.ts";
import { applyChange, declineChange, idsIn, undoChange } from "./changes.ts";

const MOST_LISTED = 50;

export interface ReviewItem {
  id: string;
  kind: Change["kind"];
  state: Change["state"];
  /** For a change that waits, a question to which "accept" is yes. */
  title: string;
  /** What accepting takes out of memory, what it puts in, and what that is weighed against. */
  retires: Remembered[];
  activates: Remembered[];
  keeps: Remembered[];
  at: string;
}

type Decision = "accept" | "decline" | "undo";

const TITLES: Record<Change["kind"], [waiting: string, done: string]> = {
  forget: ["Forget this?", "Forgotten on request"],
  fade: ["Forget this?", "Forgotten, as nobody had confirmed it for too long"],
  stale: ["Nobody has confirmed this for a long time. Forget it?", "Forgotten as out of date"],
  merge: ["These seem to say the same. Keep only the newer?", "Merged with a duplicate"],
  split: ["This note covers several things. Split it?", "Split into narrower notes"],
  contradiction: ["These seem to disagree. Believe the newer?", "Replaced by a newer statement"],
};

/** Whether a waiting change still makes sense: nothing in it has gone, been replaced or been confirmed since. */
export function isCurrent(change: Change, items: Item[], now: string): boolean {
  const isLive = (item: Item): boolean => item.state === (change.activates.includes(item.id) ? "held" : "active");
  const isSettled = (item: Item): boolean =>
    item.kind === "fact" &&
    (item.supersededBy.some(({ at, during }) => at >= change.at && during.to === null) ||
      (change.kind === "stale" && confidenceAt(item, now) >= STALE_BELOW));
  return items.length === idsIn(change).length && items.every((item) => isLive(item) && !isSettled(item));
}

/** Undefined unless the viewer may read every side of it. */
async function present(guard: Guard, change: Change): Promise<ReviewItem | undefined> {
  const items = await guard.items(idsIn(change));
  const isWaiting = change.state === "waiting";
  if (isWaiting ? !isCurrent(change, items, guard.now) : items.length < idsIn(change).length) return undefined;
  guard.disclose(items);
  const shown = (ids: string[]): Remembered[] =>
    items.filter(({ id }) => ids.includes(id)).map((item) => describeItem(guard.memory.vocabulary, item));
  const { id, kind, state, at } = change;
  const title = TITLES[kind][state === "applied" ? 1 : 0];
  return {
    id,
    kind,
    state,
    at,
    title,
    retires: shown(change.retires),
    activates: shown(change.activates),
    keeps: shown(change.keeps),
  };
}

function listChanges(memory: Memory, viewer: Viewer, state: Change["state"]): Promise<ReviewItem[]> {
  return guarded(memory, viewer, { action: "review" }, async (guard) => {
    const shown: ReviewItem[] = [];
    for (const change of await memory.tables.changes.list({ state }, { newestFirst: true })) {
      const item = await present(guard, change);
      if (item && shown.push(item) === MOST_LISTED) break;
    }
    return shown;
  });
}

/** What waits for a person, newest first. */
export function reviewQueue(memory: Memory, viewer: Viewer): Promise<ReviewItem[]> {
  return listChanges(memory, viewer, "waiting");
}

/** What has been done and can still be undone, newest first. */
export function recentChanges(memory: Memory, viewer: Viewer): Promise<ReviewItem[]> {
  return listChanges(memory, viewer, "applied");
}

/** Resolves to a receipt. Throws a "refused" `KnackError` if the change is not the viewer's to see or decide. */
export function decide(memory: Memory, viewer: Viewer, id: string, decision: Decision): Promise<string> {
  return guarded(memory, viewer, { action: decision }, async (guard) => {
    const change = await memory.tables.changes.get(id);
    if (!change || !(await present(guard, change)))
      throw new KnackError("refused", `There is no open change ${id} here.`);
    await { accept: applyChange, decline: declineChange, undo: undoChange }[decision](guard, change);
    return { accept: "Done.", decline: "Left as it was.", undo: "Undone." }[decision];
  });
}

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
