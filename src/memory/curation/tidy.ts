import { setImmediate } from "node:timers/promises";
import { batchesOf } from "../../base/json.ts";
import { daysAfter } from "../dates.ts";
import { believe } from "../facts/read.ts";
import { type Guard, guarded, type Memory, SYSTEM } from "../guard.ts";
import { activeNotes, lacksEmbedding, withEmbeddings } from "../notes/search.ts";
import type { Fact, Note } from "../records.ts";
import { applyChange, dropChange, idsIn, isCurrent, proposeChange, UNDO_DAYS } from "./changes.ts";
import { curateNote, proposeSplit } from "./notes.ts";

const FADED_BELOW = 0.1;
const AUDIT_DAYS = 400;
/** The rest wait for the next round. */
const MOST_NOTES_A_ROUND = 2000;
const EMBEDDED_AT_ONCE = 100;

export interface Tidied {
  expired: number;
  faded: number;
  merged: number;
  linked: number;
  embedded: number;
  deleted: number;
}

async function tidyFact(guard: Guard, fact: Fact, done: Tidied): Promise<void> {
  if (fact.expiresAt !== null && fact.expiresAt <= guard.now) {
    await guard.remove(fact);
    done.expired++;
    return;
  }
  // What has been replaced is history, and is kept for questions about the past.
  const [belief] = believe(guard, [fact]);
  if (!belief?.isStale) return;
  const kind = belief.confidence < FADED_BELOW ? "fade" : "stale";
  const change = await proposeChange(guard, { kind, retires: [fact], occasion: fact.confirmedAt });
  if (change && kind === "fade") {
    await applyChange(guard, change);
    done.faded++;
  }
}

async function tidyNotes(guard: Guard, done: Tidied): Promise<void> {
  const due: string[] = [];
  for await (const note of guard.scan("note")) {
    const isDue = note.state === "active" && (!note.isTended || lacksEmbedding(guard, note));
    if (isDue && due.push(note.id) === MOST_NOTES_A_ROUND) break;
  }
  for (const batch of batchesOf(due, EMBEDDED_AT_ONCE)) {
    const notes = await activeNotes(guard, batch);
    for (const [at, note] of (await withEmbeddings(guard, notes)).entries()) {
      if (note.embedding === notes[at]?.embedding) continue;
      await guard.update(note, (latest) => ({ ...latest, embedding: note.embedding }));
      done.embedded++;
    }
  }
  for (const id of due) {
    // Read afresh, since an earlier note may have absorbed it.
    for (const note of await activeNotes(guard, [id])) {
      const { linked, changes } = await curateNote(guard, note);
      done.linked += linked;
      done.merged += changes.filter(({ change }) => change.state === "applied").length;
      await proposeSplit(guard, note);
    }
    // SQLite answers without ever yielding, and requests must not wait for this.
    await setImmediate();
  }
}

async function closeChanges(guard: Guard, done: Tidied): Promise<void> {
  const { changes } = guard.memory.tables;
  const undoable = new Set<string>();
  const old = [];
  for await (const [, change] of changes.scan()) {
    if (change.state === "waiting") {
      if (!isCurrent(change, await guard.items(idsIn(change)), guard.now)) await dropChange(guard, change);
    } else if (daysAfter(change.at, UNDO_DAYS) <= guard.now) old.push(change);
    else for (const id of change.retires) undoable.add(id);
  }
  for (const change of old) {
    const items = await guard.items(idsIn(change));
    const gone = items.filter(({ id, state }) => state === "retired" && !undoable.has(id));
    for (const item of gone) await guard.remove(item);
    done.deleted += gone.length;
    // A refusal is kept for as long as what it is about, so that the question is not asked again.
    if (change.state === "applied" || items.length === gone.length) await changes.remove(change.id);
  }
}

/** The periodic reorganisation. It makes the safe changes, queues the others, and calls no chat model. */
export async function tidy(memory: Memory): Promise<Tidied> {
  await mendIndex(memory);
  return guarded(memory, SYSTEM, { action: "tidy" }, async (guard) => {
    const done: Tidied = { expired: 0, faded: 0, merged: 0, linked: 0, embedded: 0, deleted: 0 };
    for await (const fact of guard.scan("fact")) {
      await tidyFact(guard, fact, done);
      await setImmediate();
    }
    await tidyNotes(guard, done);
    await closeChanges(guard, done);
    const { audit } = memory.tables;
    await audit.removeMany(await audit.idsBefore(new Date(daysAfter(guard.now, -AUDIT_DAYS))));
    return done;
  });
}

const NOTES_AT_ONCE = 2000;

/** Rebuilds the search index from the stored notes, with no call to a model. Resolves to how many it holds. */
export function reindex(memory: Memory): Promise<number> {
  return guarded(memory, SYSTEM, { action: "reindex" }, async (guard) => {
    const orphans = new Set(await memory.index.ids());
    const batch: Note[] = [];
    for await (const note of guard.scan("note")) {
      orphans.delete(note.id);
      if (batch.push(note) === NOTES_AT_ONCE) await memory.index.put(batch.splice(0));
    }
    await memory.index.put(batch);
    await memory.index.remove([...orphans]);
    return memory.index.size();
  });
}

/** After a crash, a restored backup or a move to another database, the index is behind the notes. */
export async function mendIndex(memory: Memory): Promise<void> {
  if ((await memory.index.size()) !== (await memory.tables.notes.count({ state: "active" }))) await reindex(memory);
}
