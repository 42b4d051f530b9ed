import { DAY_MS } from "../base/clock.ts";
import { mendIndex, tidy, reindex } from "./curation/tidy.ts";
import { migrateFacts } from "./facts/write.ts";
import type { Memory } from "./guard.ts";
import { openNoteIndex } from "./search/note-index.ts";
import { openMemoryTables } from "./tables.ts";
import { loadVocabulary } from "./vocabulary.ts";

export { auditTrail, findNotes, inspect, knowledgeAbout, rememberedAbout } from "./ask.ts";
export { consentBlocks, forgettingBlocks, healthBlocks, knowledgeBlocks, reviewBlocks, sidesOf } from "./blocks.ts";
export { decide, health, recentChanges, type ReviewItem, reviewQueue } from "./curation/changes.ts";
export { reindex, tidy } from "./curation/tidy.ts";
export { readPeriod } from "./dates.ts";
export { asLine } from "./describe.ts";
export { erase } from "./erasure/erase.ts";
export { forget } from "./forget.ts";
export { importDocument } from "./notes/add.ts";
export { readKnownAt } from "./requests.ts";
export { remember } from "./remember.ts";
export { alone, grantedScopes, type Memory, setConsent, type Viewer, viewerOf } from "./guard.ts";

const TIDY_EVERY_MS = DAY_MS / 4;

export interface MemoryOptions extends Pick<Memory, "store" | "model" | "embedder" | "clock" | "log"> {
  /** A YAML file with a team's own predicates and tags. */
  vocabularyFile?: string | undefined;
}

/** Call it before the store's queue starts, which then tidies memory on a schedule. Close it after the queue stops. */
export async function openMemory({ vocabularyFile, ...options }: MemoryOptions): Promise<Memory> {
  const { store, clock, log } = options;
  const vocabulary = await loadVocabulary(vocabularyFile);
  const tables = openMemoryTables(store.database, clock);
  const index = await openNoteIndex(store.database, log, async () => {
    log.warn({ notes: await reindex(memory) }, "Memory's search index was damaged, and has been rebuilt");
  });
  const memory: Memory = { ...options, vocabulary, tables, index, close: () => index.close() };
  await migrateFacts(memory);
  await mendIndex(memory);
  store.queue.every("tidy-memory", TIDY_EVERY_MS, async () => log.debug(await tidy(memory), "Tidied memory"));
  return memory;
}
