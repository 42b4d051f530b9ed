import { KnackError } from "../../base/errors.ts";
import { idFor } from "../../base/json.ts";
import { describeItem, type Remembered } from "../describe.ts";
import { believe, confidenceAt, STALE_BELOW } from "../facts/read.ts";
import { reconfirm, supersedeRivals } from "../facts/write.ts";
import { type Guard, guarded, type Memory, requireRightToRetire, type Viewer } from "../guard.ts";
import type { Change, Item, State } from "../records.ts";

/** How long a change can be undone. After that, what it retired is deleted. */
export const UNDO_DAYS = 30;

interface Proposal {
  kind: Change["kind"];
  retires?: Item[];
  activates?: Item[];
  keeps?: Item[];
  /** Tells a new occasion from one that has been decided. */
  occasion?: string;
}

export function idsIn({ retires, activates, keeps }: Change): string[] {
  return [...retires, ...activates, ...keeps];
}

async function markDispute(guard: Guard, change: Change, isOpen: boolean): Promise<void> {
  if (change.kind !== "contradiction") return;
  for (const note of await guard.notes(change.retires)) {
    await guard.update(note, (latest) => {
      const others = latest.disputedBy.filter((id) => !change.keeps.includes(id));
      return { ...latest, disputedBy: isOpen ? [...others, ...change.keeps] : others };
    });
  }
}

/** Resolves to undefined if the same was proposed before: what a person has declined or undone is not raised again. */
export async function proposeChange(guard: Guard, proposal: Proposal): Promise<Change | undefined> {
  const idsOf = (items: Item[] = []): string[] => items.map(({ id }) => id);
  const ids = { retires: idsOf(proposal.retires), activates: idsOf(proposal.activates), keeps: idsOf(proposal.keeps) };
  const id = idFor("chg", proposal.kind, proposal.occasion ?? "", ...Object.values(ids).flat().sort());
  const change: Change = { id, kind: proposal.kind, state: "waiting", ...ids, decidedBy: null, at: guard.now };
  if (!(await guard.memory.tables.changes.add(id, change))) return undefined;
  await markDispute(guard, change, true);
  return change;
}

async function setState(guard: Guard, ids: string[], state: State): Promise<void> {
  for (const item of await guard.items(ids)) {
    // A note that comes back is compared afresh with what has been written meanwhile.
    await guard.update(item, (latest) => ({ ...latest, state, ...(latest.kind === "note" && { isTended: false }) }));
  }
}

/** Compare-and-swap, so that two people who decide at once do not both act. */
async function move(guard: Guard, change: Change, from: Change["state"], to: Change["state"]): Promise<Change> {
  requireRightToRetire(guard.viewer, await guard.items(idsIn(change)));
  const moved = await guard.memory.tables.changes.update(change.id, (latest) =>
    latest.state === from ? { ...latest, state: to, decidedBy: guard.viewer.person.id, at: guard.now } : undefined,
  );
  if (!moved) throw new KnackError("refused", `${change.id} is not ${from}, so it cannot be ${to}.`);
  await markDispute(guard, change, false);
  return moved;
}

export async function applyChange(guard: Guard, change: Change): Promise<Change> {
  const applied = await move(guard, change, "waiting", "applied");
  await setState(guard, change.activates, "active");
  await setState(guard, change.retires, "retired");
  for (const item of await guard.items(change.activates)) if (item.kind === "fact") await supersedeRivals(guard, item);
  for (const open of await guard.memory.tables.changes.list({ state: "waiting" })) {
    const isMoot = open.activates.length === 0 && idsIn(open).some((id) => change.retires.includes(id));
    if (isMoot) await dropChange(guard, open);
  }
  return applied;
}

/** To decline to forget a stale fact is to say that it is still true. */
async function declineChange(guard: Guard, change: Change): Promise<Change> {
  const declined = await move(guard, change, "waiting", "declined");
  await setState(guard, change.activates, "retired");
  for (const item of await guard.items(change.retires)) if (item.kind === "fact") await reconfirm(guard, item);
  return declined;
}

async function undoChange(guard: Guard, change: Change): Promise<Change> {
  const undone = await move(guard, change, "applied", "undone");
  await setState(guard, change.retires, "active");
  await setState(guard, change.activates, "retired");
  for (const item of await guard.items(change.keeps)) {
    if (item.kind !== "fact") continue;
    await guard.update(item, (latest) => ({
      ...latest,
      supersededBy: latest.supersededBy.filter(({ id }) => !change.activates.includes(id)),
    }));
  }
  return undone;
}

/** Closes a proposal that events have overtaken. */
export async function dropChange(guard: Guard, change: Change): Promise<void> {
  await markDispute(guard, change, false);
  for (const item of await guard.items(change.activates)) if (item.state === "held") await guard.remove(item);
  await guard.memory.tables.changes.remove(change.id);
}

const MOST_LISTED = 50;

export interface ReviewItem extends Pick<Change, "id" | "kind" | "state" | "at"> {
  /** For a change that waits, a question to which "accept" is yes. */
  title: string;
  /** What accepting takes out of memory, what it puts in, and what that is weighed against. */
  retires: Remembered[];
  activates: Remembered[];
  keeps: Remembered[];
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

const NO_COUNTS = {
  facts: 0,
  notes: 0,
  redundant: 0,
  contradictory: 0,
  stale: 0,
  /** Notes with no link, no entity and no document around them. */
  unlinked: 0,
  broad: 0,
  /** Facts that do not fit the vocabulary. */
  parked: 0,
};

/** Counts of what the viewer may read. */
export type Health = typeof NO_COUNTS;

export function health(memory: Memory, viewer: Viewer): Promise<Health> {
  return guarded(memory, viewer, { action: "health" }, async (guard) => {
    const counts = { ...NO_COUNTS };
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
