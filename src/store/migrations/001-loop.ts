import { createRecordTable, type Migration, withSequence } from "./migration.ts";

/** Each table with the columns that it is searched by. The rest of a record is in its encrypted `body`. */
const RECORD_TABLES: Record<string, string[]> = {
  tasks: ["place", "asker"],
  runs: ["place", "method_id", "audience"],
  traces: [],
  fixtures: ["audience"],
  methods: [],
  versions: ["method_id"],
  checks: ["method_id", "kind"],
  observations: ["method_id", "run_id", "state"],
  verdicts: ["method_id", "state"],
  outbox: ["place", "state", "kind"],
  marks: [],
};

const EXPIRING = ["traces", "fixtures", "outbox"];

export const createLoopTables: Migration = async (db, engine) => {
  for (const [name, columns] of Object.entries(RECORD_TABLES)) {
    await createRecordTable(db, engine, name, columns);
    await db.schema.createIndex(`${name}_order`).on(name).columns(["workspace", "seq"]).execute();
    if (EXPIRING.includes(name)) {
      await db.schema.createIndex(`${name}_age`).on(name).columns(["workspace", "created_at"]).execute();
    }
    for (const column of columns.filter((key) => key !== "audience")) {
      await db.schema.createIndex(`${name}_${column}`).on(name).columns(["workspace", column, "seq"]).execute();
    }
  }

  await db.schema
    .createTable("keys")
    .addColumn("workspace", "text", (column) => column.primaryKey())
    .addColumn("fingerprint", "text", (column) => column.notNull())
    .execute();

  // On PostgreSQL, pg-boss keeps the jobs in a schema of its own.
  if (engine === "postgres") return;
  let jobs = withSequence(db.schema.createTable("jobs"), engine);
  for (const name of ["workspace", "lane", "kind", "key", "group_key", "state"]) {
    jobs = jobs.addColumn(name, "text", (column) => column.notNull());
  }
  await jobs
    .addColumn("attempts", "integer", (column) => column.notNull())
    .addColumn("failures", "integer", (column) => column.notNull())
    .addColumn("due_at", "integer", (column) => column.notNull())
    .addColumn("holder", "text")
    .addColumn("payload", "blob", (column) => column.notNull())
    .execute();
  await db.schema.createIndex("jobs_key").unique().on("jobs").columns(["key", "kind", "workspace"]).execute();
  await db.schema.createIndex("jobs_due").on("jobs").columns(["workspace", "state", "due_at"]).execute();
  await db.schema.createIndex("jobs_group").on("jobs").columns(["group_key", "workspace", "lane", "state"]).execute();
};
