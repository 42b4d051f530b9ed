import { guarded, KEEPER } from "../guard.ts";
import type { Note } from "../records.ts";
import { countActiveNotes } from "../tables.ts";
import type { Memory } from "../types.ts";

const NOTES_AT_ONCE = 2000;

/** Rebuilds the search index from the stored notes, with no call to a model. Resolves to how many it holds. */
export function reindex(memory: Memory): Promise<number> {
  return guarded(memory, KEEPER, { action: "reindex" }, async (guard) => {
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
  if ((await memory.index.size()) !== (await countActiveNotes(memory.store.database))) await reindex(memory);
}
