import type { Clock } from "../base/clock.ts";
import { Json } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { placeKey, Task } from "../base/task.ts";
import { exclusively } from "./connection.ts";
import { type Database, type DatabaseOptions, openDatabase } from "./database.ts";
import { openSqliteJobs } from "./jobs/sqlite-jobs.ts";
import { createQueue, type WorkerOptions } from "./jobs/workers.ts";
import { HistoryEntry, Method, Observation, StoredCheck, Verdict, Version } from "./library-records.ts";
import type { JobStore, Queue } from "./queue.ts";
import { openRunIndex, type RunIndex } from "./run-index.ts";
import { OutboxEntry, Run, StoredFixture, Trace } from "./run-records.ts";
import { createDecoded, type Decoded, openTable, type Table } from "./table.ts";

export interface Tables {
  tasks: Table<Task, "place" | "asker">;
  runs: Table<Run, "place" | "method_id" | "audience" | "in_index">;
  runIndex: RunIndex;
  /** By run id. */
  traces: Table<Trace>;
  /** A run's fixture has the run's id. */
  fixtures: Table<StoredFixture, "audience">;
  methods: Table<Method>;
  versions: Table<Version, "method_id">;
  checks: Table<StoredCheck, "method_id" | "kind">;
  observations: Table<Observation, "method_id" | "run_id" | "state">;
  verdicts: Table<Verdict, "method_id" | "state">;
  history: Table<HistoryEntry, "method_id" | "subject_id" | "state">;
  outbox: Table<OutboxEntry, "place" | "state" | "kind">;
  /** Small named values, such as a poller's cursor. */
  marks: Table<Json>;
}

export interface Store extends Tables {
  database: Database;
  queue: Queue;
  /** What lies behind the queue. */
  jobs: JobStore;
  /**
   * Transactions run one at a time, across processes. Inside, use only the tables that are handed in: SQLite has one
   * connection, and the outer ones would wait for it.
   */
  transaction<T>(work: (tables: Tables) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

function openTables(database: Database, clock: Clock, decoded: Decoded): Tables {
  return {
    tasks: openTable(database, clock, {
      name: "tasks",
      schema: Task,
      columns: (task) => ({ place: placeKey(task.place), asker: task.asker.id }),
    }),
    runs: openTable(database, clock, {
      name: "runs",
      schema: Run,
      columns: (run) => ({
        place: placeKey(run.place),
        method_id: run.method?.id ?? null,
        audience: run.audience,
        in_index: null,
      }),
    }),
    runIndex: openRunIndex(database),
    traces: openTable(database, clock, { name: "traces", schema: Trace }),
    fixtures: openTable(database, clock, {
      name: "fixtures",
      schema: StoredFixture,
      columns: ({ fixture }) => ({ audience: fixture.audience }),
    }),
    methods: openTable(database, clock, { name: "methods", schema: Method, decoded }),
    versions: openTable(database, clock, {
      name: "versions",
      schema: Version,
      decoded,
      columns: (version) => ({ method_id: version.methodId }),
    }),
    checks: openTable(database, clock, {
      name: "checks",
      schema: StoredCheck,
      columns: (check) => ({ method_id: check.methodId, kind: check.definition.kind }),
    }),
    observations: openTable(database, clock, {
      name: "observations",
      schema: Observation,
      columns: ({ methodId, runId, state }) => ({ method_id: methodId, run_id: runId, state }),
    }),
    verdicts: openTable(database, clock, {
      name: "verdicts",
      schema: Verdict,
      columns: ({ candidate, state }) => ({ method_id: candidate.methodId, state }),
    }),
    history: openTable(database, clock, {
      name: "history",
      schema: HistoryEntry,
      columns: ({ methodId, subjectId, pending }) => ({
        method_id: methodId,
        subject_id: subjectId,
        state: pending ? "pending" : "done",
      }),
    }),
    outbox: openTable(database, clock, {
      name: "outbox",
      schema: OutboxEntry,
      // What is recorded here is sent next, and a power cut must not leave it sent but unrecorded.
      afterAdd: database.flush,
      columns: ({ place, state, content }) => ({ place: placeKey(place), state, kind: content.kind }),
    }),
    marks: openTable(database, clock, { name: "marks", schema: Json }),
  };
}

export interface StoreOptions extends DatabaseOptions, WorkerOptions {
  clock: Clock;
}

async function openJobs(database: Database, log: Log): Promise<JobStore> {
  if (!database.pool) return openSqliteJobs(database);
  const { openBossJobs } = await import("./jobs/boss-jobs.ts");
  return openBossJobs(database, database.pool, log);
}

export async function openStore(options: StoreOptions): Promise<Store> {
  const { clock, log } = options;
  const database = await openDatabase(options);
  const jobs = await openJobs(database, log).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  const decoded = createDecoded();
  const tables = openTables(database, clock, decoded);
  const queue = createQueue(jobs, database, tables.marks, options);
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    await queue.stop();
    await jobs.close();
    await database.close();
  }

  return {
    ...tables,
    database,
    queue,
    jobs,
    transaction: (work) =>
      exclusively(database, database.workspace, (db) => work(openTables({ ...database, db }, clock, decoded))),
    close: () => (closing ??= close()),
  };
}
