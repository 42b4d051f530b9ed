import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { systemClock } from "../../src/base/clock.ts";
import { createLog } from "../../src/base/log.ts";
import { Person, TEAM } from "../../src/base/task.ts";
import { guarded, sourceOf } from "../../src/memory/guard.ts";
import { findNotes, type Memory, openMemory, type Viewer } from "../../src/memory/index.ts";
import { addNotes, type Draft } from "../../src/memory/notes/add.ts";
import type { Embedder } from "../../src/model/types.ts";
import { openStore } from "../../src/store/store.ts";
import type { Conversation, Search, Turn } from "./locomo.ts";

export const READER: Viewer = { person: Person.parse({ id: "reader", name: "Reader" }), audience: TEAM };

/** The real store on disk, encrypted, in a new folder under `parent`. */
export async function openKnack(parent: string, closing: AsyncDisposableStack, embedder?: Embedder): Promise<Memory> {
  const base = { clock: systemClock, log: createLog("warn") };
  const store = await openStore({ ...base, dataDir: mkdtempSync(join(parent, "knack-")), workspace: "bench" });
  closing.defer(() => store.close());
  return closing.adopt(await openMemory({ ...base, store, embedder }), (memory) => memory.close());
}

export function draftOf({ id, speaker, text, saidAt }: Turn): Draft {
  return { text, saidAt, source: { ...sourceOf(READER, "told"), by: { id: speaker, name: speaker }, message: id } };
}

export async function loadKnack(memory: Memory, { sessions }: Conversation): Promise<Search> {
  for (const session of sessions)
    await guarded(memory, READER, { action: "import" }, (guard) => addNotes(guard, session.map(draftOf)));
  return async (question) => (await findNotes(memory, READER, question, 10)).map(({ source }) => source.message ?? "");
}
