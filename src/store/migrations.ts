import { type CreateTableBuilder, type Kysely, sql } from "kysely";
import { KnackError } from "../base/errors.ts";
import { type Connection, type Engine, exclusively, type Link } from "./connection.ts";

type Migration = (db: Connection, engine: Engine) => Promise<void>;

/** Adds `seq`, the primary key, which counts up in the order of insertion. */
function withSequence<Name extends string>(
  table: CreateTableBuilder<Name>,
  engine: Engine,
): CreateTableBuilder<Name, "seq"> {
  return engine === "sqlite"
    ? table.addColumn("seq", "integer", (column) => column.primaryKey().autoIncrement())
    : table.addColumn("seq", "bigserial", (column) => column.primaryKey());
}

/** A table that `openTable` can use. `columns` are those that it is searched by. */
async function createRecordTable(db: Connection, engine: Engine, name: string, columns: string[]): Promise<void> {
  let table = withSequence(db.schema.createTable(name), engine)
    .addColumn("workspace", "text", (column) => column.notNull())
    .addColumn("id", "text", (column) => column.notNull())
    .addColumn("revision", "integer", (column) => column.notNull())
    .addColumn("created_at", "text", (column) => column.notNull())
    .addColumn("body", engine === "sqlite" ? "blob" : "bytea", (column) => column.notNull())
    .addUniqueConstraint(`${name}_id`, ["workspace", "id"]);
  for (const column of columns) table = table.addColumn(column, "text");
  await table.execute();
}

/** Each table with the columns that it is searched by. The rest of a record is in its encrypted `body`. */
const LOOP_TABLES: Record<string, string[]> = {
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

const createLoopTables: Migration = async (db, engine) => {
  for (const [name, columns] of Object.entries(LOOP_TABLES)) {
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

/** Each table with the columns that it is searched by. All but `state` and `task_id` hold keyed hashes. */
const MEMORY_TABLES: Record<string, string[]> = {
  memory_facts: ["subject", "name", "first_word", "alias", "thread", "audience"],
  memory_notes: ["state", "document", "speaker"],
  memory_changes: ["state"],
  memory_consents: [],
  memory_audit: ["task_id"],
};

/** The search index is not here: it is derived from `memory_notes`, and memory builds it for itself. */
const createMemoryTables: Migration = async (db, engine) => {
  for (const [name, columns] of Object.entries(MEMORY_TABLES)) {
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

/** Records are encrypted, so the history of what was stored before is filled in by `library/upgrade.ts`. */
const createHistoryTable: Migration = async (db, engine) => {
  const columns = ["method_id", "subject_id", "state"];
  await createRecordTable(db, engine, "history", columns);
  for (const column of columns)
    await db.schema.createIndex(`history_${column}`).on("history").columns(["workspace", column, "seq"]).execute();
};

/** `store/run-index.ts` fills it. The runs that are there already start as not indexed. */
const createRunIndex: Migration = async (db, engine) => {
  await db.schema.alterTable("runs").addColumn("in_index", "text").execute();
  await sql`create index runs_unindexed on runs (workspace, in_index, seq) where in_index is null`.execute(db);
  const inKeyOrder = sql.raw(engine === "sqlite" ? "without rowid" : "");
  await sql`create table run_blocks (workspace text not null, block bigint not null, bits bigint not null,
    earliest text not null, latest text not null, stamp text not null,
    primary key (workspace, block)) ${inKeyOrder}`.execute(db);
  await sql`create table run_terms (workspace text not null, block bigint not null, term text not null,
    bits bigint not null, primary key (workspace, term, block)) ${inKeyOrder}`.execute(db);
  await sql`create index run_terms_block on run_terms (workspace, block)`.execute(db);
};

/** A released migration is never changed: add another. */
const MIGRATIONS: Record<string, Migration> = {
  "001-loop": createLoopTables,
  "002-memory": createMemoryTables,
  "003-history": createHistoryTable,
  "004-run-index": createRunIndex,
};

const ledger = (db: Connection): Kysely<{ knack_migrations: { name: string } }> =>
  db.withTables<{ knack_migrations: { name: string } }>();

/** Only reads. It refuses a database that a newer release has changed. */
export async function pendingMigrations({ db, engine }: Link): Promise<[string, Migration][]> {
  const findLedger =
    engine === "sqlite"
      ? sql`select 1 from sqlite_master where name = 'knack_migrations'`
      : sql`select 1 from pg_tables where tablename = 'knack_migrations' and schemaname = current_schema()`;
  const isNew = (await findLedger.execute(db)).rows.length === 0;
  const rows = isNew ? [] : await ledger(db).selectFrom("knack_migrations").select("name").execute();
  const unknown = rows.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    const remedy = "Upgrade Knack, or restore a backup from before the upgrade. Nothing was changed.";
    throw new KnackError("refused", `The store was written by a newer release of Knack (${unknown.name}). ${remedy}`);
  }
  return Object.entries(MIGRATIONS).filter(([name]) => !rows.some((row) => row.name === name));
}

/** All or nothing, and one process at a time. On SQLite, Kysely's own migrator is neither. */
export function migrate(target: Link): Promise<void> {
  const { engine } = target;
  return exclusively(target, "migrate", async (db) => {
    await sql`create table if not exists knack_migrations (name text primary key)`.execute(db);
    for (const [name, up] of await pendingMigrations({ db, engine })) {
      await up(db, engine);
      await ledger(db).insertInto("knack_migrations").values({ name }).execute();
    }
  });
}
