import type { Clock } from "../base/clock.ts";
import { Json } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { placeKey, Task } from "../base/task.ts";
import { type Database, type DatabaseOptions, openDatabase } from "./database.ts";
import { Method, Observation, StoredCheck, Verdict, Version } from "./library-records.ts";
import type { Queue } from "./queue.ts";
import { OutboxEntry, Run, StoredFixture, Trace } from "./run-records.ts";
import { openTable, type Table } from "./table.ts";
import { createTableQueue } from "./table-queue.ts";

export interface Tables {
  tasks: Table<Task, "place">;
  runs: Table<Run, "place" | "method_id" | "audience">;
  /** By run id. */
  traces: Table<Trace>;
  /** A run's fixture has the run's id. */
  fixtures: Table<StoredFixture, "audience">;
  methods: Table<Method>;
  versions: Table<Version, "method_id">;
  checks: Table<StoredCheck, "method_id">;
  observations: Table<Observation, "method_id" | "run_id">;
  verdicts: Table<Verdict, "method_id" | "state">;
  outbox: Table<OutboxEntry, "place" | "state">;
  /** Small named values, such as a poller's cursor. */
  marks: Table<Json>;
}

export interface Store extends Tables {
  database: Database;
  queue: Queue;
  /** Inside, use only the tables that are handed in: SQLite has one connection, and the outer ones would wait for it. */
  transaction<T>(work: (tables: Tables) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

function openTables(database: Database, clock: Clock): Tables {
  return {
    tasks: openTable(database, clock, {
      name: "tasks",
      schema: Task,
      columns: (task) => ({ place: placeKey(task.place) }),
    }),
    runs: openTable(database, clock, {
      name: "runs",
      schema: Run,
      columns: (run) => ({ place: placeKey(run.place), method_id: run.method?.id ?? null, audience: run.audience }),
    }),
    traces: openTable(database, clock, { name: "traces", schema: Trace }),
    fixtures: openTable(database, clock, {
      name: "fixtures",
      schema: StoredFixture,
      columns: ({ fixture }) => ({ audience: fixture.audience }),
    }),
    methods: openTable(database, clock, { name: "methods", schema: Method }),
    versions: openTable(database, clock, {
      name: "versions",
      schema: Version,
      columns: (version) => ({ method_id: version.methodId }),
    }),
    checks: openTable(database, clock, {
      name: "checks",
      schema: StoredCheck,
      columns: (check) => ({ method_id: check.methodId }),
    }),
    observations: openTable(database, clock, {
      name: "observations",
      schema: Observation,
      columns: ({ methodId, runId }) => ({ method_id: methodId, run_id: runId }),
    }),
    verdicts: openTable(database, clock, {
      name: "verdicts",
      schema: Verdict,
      columns: ({ candidate, state }) => ({ method_id: candidate.methodId, state }),
    }),
    outbox: openTable(database, clock, {
      name: "outbox",
      schema: OutboxEntry,
      columns: ({ place, state }) => ({ place: placeKey(place), state }),
    }),
    marks: openTable(database, clock, { name: "marks", schema: Json }),
  };
}

export async function openStore(options: DatabaseOptions & { clock: Clock; log: Log }): Promise<Store> {
  const database = await openDatabase(options);
  const queue = createTableQueue(database, options.log);
  return {
    ...openTables(database, options.clock),
    database,
    queue,
    transaction: (work) =>
      database.db.transaction().execute((db) => work(openTables({ ...database, db }, options.clock))),
    async close(): Promise<void> {
      await queue.stop();
      await database.close();
    },
  };
}
