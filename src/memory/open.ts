import { type Clock, DAY_MS } from "../base/clock.ts";
import type { Log } from "../base/log.ts";
import type { Embedder, Model } from "../model/types.ts";
import type { Store } from "../store/store.ts";
import { tidy } from "./curation/tidy.ts";
import { migrateFacts } from "./facts/migrate.ts";
import { openNoteIndex } from "./search/note-index.ts";
import { mendIndex } from "./search/reindex.ts";
import { openMemoryTables } from "./tables.ts";
import type { Memory } from "./types.ts";
import { loadVocabulary } from "./vocabulary.ts";

const TIDY_EVERY_MS = DAY_MS / 4;

export interface MemoryOptions {
  store: Store;
  model?: Model | undefined;
  embedder?: Embedder | undefined;
  clock: Clock;
  log: Log;
  /** A YAML file with a team's own predicates and tags. */
  vocabularyFile?: string | undefined;
}

/** Call it before the store's queue starts, which then tidies memory on a schedule. Close it after the queue stops. */
export async function openMemory({
  store,
  model,
  embedder,
  clock,
  log,
  vocabularyFile,
}: MemoryOptions): Promise<Memory> {
  const vocabulary = await loadVocabulary(vocabularyFile);
  const tables = openMemoryTables(store.database, clock);
  const index = await openNoteIndex(store.database, log);
  const memory: Memory = { store, model, embedder, clock, log, vocabulary, tables, index, close: () => index.close() };
  await migrateFacts(memory);
  await mendIndex(memory);
  store.queue.every("tidy-memory", TIDY_EVERY_MS, async () => log.debug(await tidy(memory), "Tidied memory"));
  return memory;
}
