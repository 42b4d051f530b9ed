import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Kysely } from "kysely";
import { systemClock } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { closeWith } from "../base/resources.ts";
import { openMemory } from "../memory/index.ts";
import { type Connection, exclusively } from "../store/connection.ts";
import { DATABASE_FILE, type DatabaseOptions } from "../store/database.ts";
import { hasLiveHolder, type JobRow } from "../store/jobs/sqlite-jobs.ts";
import { openRunIndex, RUN_INDEX_TABLES } from "../store/run-index.ts";
import { openStore, type Store } from "../store/store.ts";
import { indexRuns } from "../work/search.ts";

const PAGE = 100;

type Row = Record<string, unknown> & { workspace: string };
type AnyTables = Kysely<Record<string, Row & { rowid?: number }>>;

export interface Transfer {
  /** By table. */
  rows: Record<string, number>;
  jobs: number;
  /** Those that share the file and were left in it. */
  otherWorkspaces: string[];
}

/** Found by looking, so that a table which a later migration adds cannot be forgotten here. */
async function tablesOf(db: Connection): Promise<string[]> {
  const tables = await db.introspection.getTables();
  const isOwned = ({ columns }: (typeof tables)[number]): boolean => columns.some(({ name }) => name === "workspace");
  const apart = ["keys", "jobs", ...RUN_INDEX_TABLES];
  return tables.filter((table) => isOwned(table) && !apart.includes(table.name)).map(({ name }) => name);
}

/** Rows keep their order and stay sealed as they are. Only `seq` is counted anew, since other workspaces share it. */
async function copyTable(from: AnyTables, to: AnyTables, table: string, workspace: string): Promise<number> {
  const rows = from.selectFrom(table).selectAll().select("rowid as rowid").where("workspace", "=", workspace);
  for (let count = 0, after = 0; ;) {
    const page = await rows.where("rowid", ">", after).orderBy("rowid").limit(PAGE).execute();
    if (page.length === 0) return count;
    const values = page.map(({ seq: _seq, rowid: _rowid, ...row }) => row as Row);
    await to.insertInto(table).values(values).execute();
    count += page.length;
    after = Number(page.at(-1)?.rowid);
  }
}

async function copyJobs(from: Connection, target: Store): Promise<number> {
  const unfinished = await from
    .withTables<{ jobs: JobRow }>()
    .selectFrom("jobs")
    .selectAll()
    .where("workspace", "=", target.database.workspace)
    .where("state", "!=", "done")
    .where("lane", "!=", "schedule")
    .orderBy("seq")
    .execute();
  for (const { lane, kind, key, group_key: group, payload, attempts } of unfinished) {
    await target.jobs.insert({ lane, kind, key, group, payload }, attempts);
  }
  return unfinished.length;
}

/** Copies a workspace from SQLite to PostgreSQL, all or nothing. Both stores must be open with the same key. */
export async function transfer(source: Store, target: Store): Promise<Transfer> {
  const { workspace, dataDir } = source.database;
  if (hasLiveHolder(dataDir)) {
    throw new KnackError(
      "refused",
      `Knack is running on ${dataDir}. Stop it first, or its next work would be left behind.`,
    );
  }
  const tables = await tablesOf(source.database.db);

  return exclusively(source.database, workspace, (from) =>
    exclusively(target.database, workspace, async (to) => {
      const [reader, writer] = [from, to] as unknown as [AnyTables, AnyTables];
      const rows: Record<string, number> = {};
      for (const table of tables) {
        const present = writer.selectFrom(table).select("workspace").where("workspace", "=", workspace).limit(1);
        if (await present.executeTakeFirst()) {
          const remedy = "Nothing was copied: point KNACK_DATABASE_URL at an empty database.";
          throw new KnackError(
            "refused",
            `PostgreSQL already holds ${table} of the workspace "${workspace}". ${remedy}`,
          );
        }
        rows[table] = await copyTable(reader, writer, table, workspace);
      }
      await openRunIndex({ ...target.database, db: to }).clear();
      const others = await reader.selectFrom("keys").select("workspace").where("workspace", "!=", workspace).execute();
      // Last, and outside the transaction: if this is cut short, a second try finds the same keys.
      return { rows, jobs: await copyJobs(from, target), otherWorkspaces: others.map((row) => row.workspace) };
    }),
  );
}

export interface Migrated extends Transfer {
  source: string;
  /** The generated key's place, when none is set. */
  keyFile: string | undefined;
}

/** Copies the SQLite store in the data folder to the PostgreSQL database in the settings, and leaves it as it is. */
export async function migrateStore(settings: DatabaseOptions & { memoryFile?: string }, log: Log): Promise<Migrated> {
  const path = join(settings.dataDir, DATABASE_FILE);
  if (!settings.databaseUrl) throw new KnackError("usage", "Set KNACK_DATABASE_URL to the database to move to.");
  if (!existsSync(path)) throw new KnackError("refused", `There is no store at ${path}. Check KNACK_DATA_DIR.`);

  await using resources = new AsyncDisposableStack();
  const open = async (databaseUrl: string | undefined): Promise<Store> =>
    closeWith(resources, await openStore({ ...settings, databaseUrl, clock: systemClock, log }));
  const source = await open(undefined);
  const target = await open(settings.databaseUrl);
  const moved = await transfer(source, target);
  await indexRuns(target);
  // Opening memory builds its search index, which would otherwise hold up the first start.
  await (await openMemory({ store: target, clock: systemClock, log, vocabularyFile: settings.memoryFile })).close();
  return { ...moved, source: path, keyFile: source.database.keyFile };
}
