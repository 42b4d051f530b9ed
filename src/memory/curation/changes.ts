import { KnackError } from "../../base/errors.ts";
import { idFor } from "../../base/json.ts";
import { reconfirm, supersedeRivals } from "../facts/write.ts";
import { type Guard, requireRightToRetire } from "../guard.ts";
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
export async function declineChange(guard: Guard, change: Change): Promise<Change> {
  const declined = await move(guard, change, "waiting", "declined");
  await setState(guard, change.activates, "retired");
  for (const item of await guard.items(change.retires)) if (item.kind === "fact") await reconfirm(guard, item);
  return declined;
}

export async function undoChange(guard: Guard, change: Change): Promise<Change> {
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
