import type { Clock } from "../base/clock.ts";
import type { Database } from "../store/database.ts";
import { openTable, type Table } from "../store/table.ts";
import { isBareName, shortName } from "./words.ts";
import { AuditEntry, Change, Consent, Fact, Note } from "./records.ts";

type FactColumn = "subject" | "name" | "first_word" | "alias" | "thread" | "audience";
type NoteColumn = "state" | "document" | "speaker";

/** Only the guard reads or writes `facts` and `notes`. */
export interface MemoryTables {
  facts: Table<Fact, FactColumn>;
  notes: Table<Note, NoteColumn>;
  changes: Table<Change, "state">;
  consents: Table<Consent>;
  audit: Table<AuditEntry, "task_id">;
}

export function factColumns({ cipher }: Database, fact: Fact): Record<FactColumn, string | null> {
  const name = shortName(fact.subject.name);
  const [firstWord = name] = name.split(" ");
  return {
    subject: cipher.blind(fact.subject.id),
    name: cipher.blind(name),
    first_word: firstWord === name || isBareName(fact.subject) ? null : cipher.blind(firstWord),
    // Also the far end of a relation, so that it can be followed backwards.
    alias: fact.isAlias || fact.objectId ? cipher.blind(shortName(fact.object)) : null,
    thread: fact.level === "session" && fact.source.thread ? cipher.blind(fact.source.thread) : null,
    audience: cipher.blind(fact.audience),
  };
}

function noteColumns({ cipher }: Database, { state, source }: Note): Record<NoteColumn, string | null> {
  return {
    state,
    document: source.document && cipher.blind(source.document),
    speaker: source.by && cipher.blind(source.by.id),
  };
}

export function openMemoryTables(database: Database, clock: Clock): MemoryTables {
  const site = { ...database, clock };
  return {
    facts: openTable(site, "memory_facts", Fact, (fact) => factColumns(database, fact)),
    notes: openTable(site, "memory_notes", Note, (note) => noteColumns(database, note)),
    changes: openTable(site, "memory_changes", Change, ({ state }) => ({ state })),
    consents: openTable(site, "memory_consents", Consent),
    audit: openTable(site, "memory_audit", AuditEntry, ({ taskId }) => ({ task_id: taskId })),
  };
}

type FactRow = Record<FactColumn | "workspace" | "id", string> & { seq: number };

export type FactKeys = Partial<Record<FactColumn, string[]>>;

/** The newest facts that have any of these keys, oldest first. */
export async function findFactIds(database: Database, keys: FactKeys, most: number): Promise<string[]> {
  const rows: { id: string; seq: number }[] = [];
  for (const [column, values] of Object.entries(keys) as [FactColumn, string[]][]) {
    if (values.length === 0) continue;
    const found = await database.db
      .withTables<{ memory_facts: FactRow }>()
      .selectFrom("memory_facts")
      .select(["id", "seq"])
      .where("workspace", "=", database.workspace)
      .where(column, "in", values.map(database.cipher.blind))
      .orderBy("seq", "desc")
      .limit(most)
      .execute();
    rows.push(...found);
  }
  return [...new Set(rows.sort((a, b) => a.seq - b.seq).map(({ id }) => id))];
}
