import { createRecordTable, type Migration } from "./migration.ts";

/** Records are encrypted, so the history of what was stored before is filled in by `library/upgrade.ts`. */
export const createHistoryTable: Migration = async (db, engine) => {
  const columns = ["method_id", "subject_id", "state"];
  await createRecordTable(db, engine, "history", columns);
  for (const column of columns)
    await db.schema.createIndex(`history_${column}`).on("history").columns(["workspace", column, "seq"]).execute();
};
