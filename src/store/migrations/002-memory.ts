import { sql } from "kysely";
import { createRecordTable, type Migration } from "./migration.ts";

/** Each table with the columns that it is searched by. All but `state` and `task_id` hold keyed hashes. */
const RECORD_TABLES: Record<string, string[]> = {
  memory_facts: ["subject", "name", "first_word", "alias", "thread", "audience"],
  memory_notes: ["state", "document", "speaker"],
  memory_changes: ["state"],
  memory_consents: [],
  memory_audit: ["task_id"],
};

/** The search index is not here: it is derived from `memory_notes`, and memory builds it for itself. */
export const createMemoryTables: Migration = async (db, engine) => {
  for (const [name, columns] of Object.entries(RECORD_TABLES)) {
    await createRecordTable(db, engine, name, columns);
    for (const column of columns) {
      await db.schema
        .createIndex(`${name}_${column}`)
        .on(name)
        .columns(["workspace", column, "seq"])
        .where(sql.ref(column), "is not", null)
        .execute();
    }
  }
};
