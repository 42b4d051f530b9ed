import type { Clock } from "../base/clock.ts";
import type { Log } from "../base/log.ts";
import { type Audience, type Person, placeKey, type Task } from "../base/task.ts";
import type { Embedder, Model } from "../model/types.ts";
import type { Store } from "../store/store.ts";
import type { NoteIndex } from "./search/note-index.ts";
import type { MemoryTables } from "./tables.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** What memory's functions stand on. Other folders only hand it back to them. */
export interface Memory {
  store: Store;
  model: Model | undefined;
  embedder: Embedder | undefined;
  clock: Clock;
  log: Log;
  vocabulary: Vocabulary;
  tables: MemoryTables;
  index: NoteIndex;
  close(): Promise<void>;
}

/** Who is reading or writing, and who else can see the result. */
export interface Viewer {
  person: Person;
  audience: Audience;
  thread?: string;
  taskId?: string;
}

export function viewerOf(task: Task): Viewer {
  return { person: task.asker, audience: task.audience, thread: placeKey(task.place), taskId: task.id };
}

/** A person on their own, as in a DM or on a page that only they see. */
export function alone(person: Person): Viewer {
  return { person, audience: `person:${person.id}` };
}
