import { bytesType, type Migration, withSequence } from "./migration.ts";

/** Each table with the columns that it is searched by. The rest of a record is in its encrypted `body`. */
const RECORD_TABLES: Record<string, string[]> = {
  tasks: ["place"],
  runs: ["place", "method_id", "audience"],
  traces: [],
  fixtures: ["audience"],
  methods: [],
  versions: ["method_id"],
  checks: ["method_id"],
  observations: ["method_id", "run_id"],
  verdicts: ["method_id", "state"],
  outbox: ["place", "state"],
  marks: [],
};

export const createLoopTables: Migration = async (db, engine) => {
  for (const [name, columns] of Object.entries(RECORD_TABLES)) {
    let table = withSequence(db.schema.createTable(name), engine)
      .addColumn("workspace", "text", (column) => column.notNull())
      .addColumn("id", "text", (column) => column.notNull())
      .addColumn("revision", "integer", (column) => column.notNull())
      .addColumn("created_at", "text", (column) => column.notNull())
      .addColumn("body", bytesType(engine), (column) => column.notNull())
      .addUniqueConstraint(`${name}_id`, ["workspace", "id"]);
    for (const column of columns) table = table.addColumn(column, "text");
    await table.execute();
    for (const column of columns.filter((key) => key !== "audience")) {
      await db.schema.createIndex(`${name}_${column}`).on(name).columns(["workspace", column, "seq"]).execute();
    }
  }

  await withSequence(db.schema.createTable("jobs"), engine)
    .addColumn("workspace", "text", (column) => column.notNull())
    .addColumn("kind", "text", (column) => column.notNull())
    .addColumn("key", "text", (column) => column.notNull())
    .addColumn("group_key", "text", (column) => column.notNull())
    .addColumn("state", "text", (column) => column.notNull())
    .addColumn("attempts", "integer", (column) => column.notNull())
    .addColumn("due_at", "bigint", (column) => column.notNull())
    .addColumn("holder", "text")
    .addColumn("payload", bytesType(engine))
    .addUniqueConstraint("jobs_key", ["workspace", "kind", "key"])
    .execute();
  await db.schema.createIndex("jobs_state").on("jobs").columns(["workspace", "state", "group_key", "seq"]).execute();
};
