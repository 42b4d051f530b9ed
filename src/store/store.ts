import type { Clock } from "../base/clock.ts";
import { Json } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { closeWith } from "../base/resources.ts";
import { placeKey, Task } from "../base/task.ts";
import { exclusively } from "./connection.ts";
import { type Database, type DatabaseOptions, openDatabase } from "./database.ts";
import { openSqliteJobs } from "./jobs/sqlite-jobs.ts";
import { createQueue, type WorkerOptions } from "./jobs/workers.ts";
import { HistoryEntry, Method, Observation, StoredCheck, Verdict, Version } from "./library-records.ts";
import type { JobStore, Queue } from "./queue.ts";
import { openRunIndex } from "./run-index.ts";
import { OutboxEntry, Run, StoredFixture, Trace } from "./run-records.ts";
import { createDecoded, type Decoded, openTable } from "./table.ts";

export type Tables = ReturnType<typeof openTables>;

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

function openTables(database: Database, clock: Clock, decoded: Decoded) {
  const site = { ...database, clock };
  return {
    tasks: openTable(site, "tasks", Task, (task) => ({ place: placeKey(task.place), asker: task.asker.id })),
    runs: openTable(site, "runs", Run, (run) => ({
      place: placeKey(run.place),
      method_id: run.method?.id ?? null,
      audience: run.audience,
      in_index: null,
    })),
    runIndex: openRunIndex(database),
    /** By run id. */
    traces: openTable(site, "traces", Trace),
    /** A run's fixture has the run's id. */
    fixtures: openTable(site, "fixtures", StoredFixture, ({ fixture }) => ({ audience: fixture.audience })),
    methods: openTable(site, "methods", Method, undefined, { decoded }),
    versions: openTable(site, "versions", Version, (version) => ({ method_id: version.methodId }), { decoded }),
    checks: openTable(site, "checks", StoredCheck, (check) => ({
      method_id: check.methodId,
      kind: check.definition.kind,
    })),
    observations: openTable(site, "observations", Observation, ({ methodId, runId, state }) => ({
      method_id: methodId,
      run_id: runId,
      state,
    })),
    verdicts: openTable(site, "verdicts", Verdict, ({ candidate, state }) => ({
      method_id: candidate.methodId,
      state,
    })),
    history: openTable(site, "history", HistoryEntry, ({ methodId, subjectId, pending }) => ({
      method_id: methodId,
      subject_id: subjectId,
      state: pending ? "pending" : "done",
    })),
    outbox: openTable(
      site,
      "outbox",
      OutboxEntry,
      ({ place, state, content }) => ({ place: placeKey(place), state, kind: content.kind }),
      // What is recorded here is sent next, and a power cut must not leave it sent but unrecorded.
      { afterAdd: database.flush },
    ),
    /** Small named values, such as a poller's cursor. */
    marks: openTable(site, "marks", Json),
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
  await using resources = new AsyncDisposableStack();
  const database = closeWith(resources, await openDatabase(options));
  const jobs = closeWith(resources, await openJobs(database, log));
  const decoded = createDecoded();
  const tables = openTables(database, clock, decoded);
  const queue = createQueue(jobs, database, tables.marks, options);
  resources.defer(() => queue.stop());
  const owned = resources.move();
  let closing: Promise<void> | undefined;

  return {
    ...tables,
    database,
    queue,
    jobs,
    transaction: (work) =>
      exclusively(database, database.workspace, (db) => work(openTables({ ...database, db }, clock, decoded))),
    close: () => (closing ??= owned.disposeAsync()),
  };
}
