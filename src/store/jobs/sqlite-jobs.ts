import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Generated } from "kysely";
import { codeOf } from "../../base/errors.ts";
import type { Database } from "../database.ts";
import { type Backlog, type Claim, type Job, type JobStore, KEY_MEMORY_MS } from "../queue.ts";

export interface JobRow extends Omit<Job, "group"> {
  seq: Generated<number>;
  workspace: string;
  group_key: string;
  state: "waiting" | "running" | "done";
  attempts: number;
  failures: number;
  /** When a waiting job may start, or when a finished one ended. Real time, whatever the app's clock says. */
  due_at: number;
  holder: string | null;
}

const UNFINISHED = ["waiting", "running"] as const;
const FORGOTTEN_AT_ONCE = 500;

/** Jobs as rows, which any process on the same file may work on. */
export function openSqliteJobs({ db, workspace, dataDir }: Database): JobStore {
  const sql = db.withTables<{ jobs: JobRow }>();
  const jobs = sql.selectFrom("jobs").where("jobs.workspace", "=", workspace);
  const running = sql.updateTable("jobs").where("workspace", "=", workspace).where("state", "=", "running");
  const claimed = ({ id, attempt }: Claim) => running.where("seq", "=", Number(id)).where("attempts", "=", attempt);
  let holder: Holder | undefined;

  async function forgetOldKeys(): Promise<void> {
    const old = jobs
      .select("seq")
      .where("state", "=", "done")
      .where("due_at", "<", Date.now() - KEY_MEMORY_MS)
      .limit(FORGOTTEN_AT_ONCE);
    await sql.deleteFrom("jobs").where("seq", "in", old).execute();
  }

  return {
    async insert({ group, ...job }, attempts = 0): Promise<boolean> {
      const result = await sql
        .insertInto("jobs")
        .values({ ...job, workspace, group_key: group, state: "waiting", attempts, failures: 0, due_at: 0 })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      return result.numInsertedOrUpdatedRows === 1n;
    },
    async claim(lane, kinds, most): Promise<Claim[]> {
      const { id } = (holder ??= becomeHolder(dataDir));
      const ready = jobs
        .select("seq")
        .where("state", "=", "waiting")
        .where("due_at", "<=", Date.now())
        .where("kind", "in", kinds)
        .where(({ not, exists, selectFrom }) =>
          not(
            exists(
              selectFrom("jobs as earlier")
                .select("earlier.seq")
                .where("earlier.workspace", "=", workspace)
                .where("earlier.lane", "=", lane)
                .whereRef("earlier.group_key", "=", "jobs.group_key")
                .where("earlier.state", "in", UNFINISHED)
                .whereRef("earlier.seq", "<", "jobs.seq"),
            ),
          ),
        )
        .orderBy("due_at")
        .orderBy("seq")
        .limit(most);
      const rows = await sql
        .updateTable("jobs")
        .set((row) => ({ state: "running", holder: id, attempts: row("attempts", "+", 1) }))
        .where("seq", "in", ready)
        .returning(["seq", "kind", "attempts", "failures", "payload"])
        .execute();
      return rows.map(({ seq, attempts, ...row }) => ({ ...row, id: String(seq), lane, attempt: attempts }));
    },
    async finish(claim): Promise<void> {
      // The row stays, without its payload, so that its key is not accepted again.
      await claimed(claim)
        .set({ state: "done", holder: null, payload: Buffer.alloc(0), due_at: Date.now() })
        .execute();
    },
    async postpone(claim, delayMs, failures): Promise<void> {
      await claimed(claim)
        .set({ state: "waiting", holder: null, failures, due_at: Date.now() + delayMs })
        .execute();
    },
    async tend(): Promise<void> {
      for (const job of await jobs.select("holder").distinct().where("state", "=", "running").execute()) {
        if (job.holder === null || job.holder === holder?.id || isAlive(dataDir, job.holder)) continue;
        await running.where("holder", "=", job.holder).set({ state: "waiting", holder: null }).execute();
      }
      await forgetOldKeys();
    },
    backlog(): Promise<Backlog[]> {
      return jobs
        .select(({ fn }) => ["lane", "kind", fn.countAll<number>().as("count")])
        .where("state", "in", UNFINISHED)
        .groupBy(["kind", "lane"])
        .execute();
    },
    async close(): Promise<void> {
      holder?.release();
      holder = undefined;
    },
  };
}

// A process that works on jobs keeps a file locked, and the system frees the lock when the process dies. Unlike a
// lease, that is seen at once and never taken from a process that is only slow. Unlike a process id, it is not reused,
// and it holds between containers. Node has no file locks, so each file is an empty SQLite database.

/** A younger file may be one whose lock is about to be taken. */
const SWEPT_AFTER_MS = 60_000;

interface Holder {
  id: string;
  release(): void;
}

const folderIn = (dataDir: string): string => join(dataDir, "workers");

function becomeHolder(dataDir: string): Holder {
  const folder = folderIn(dataDir);
  mkdirSync(folder, { recursive: true });
  for (const id of readdirSync(folder)) {
    const madeAt = statSync(join(folder, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - madeAt > SWEPT_AFTER_MS && !isAlive(dataDir, id)) rmSync(join(folder, id), { force: true });
  }
  const id = randomUUID();
  const lock = new Sqlite(join(folder, id));
  lock.exec("pragma journal_mode = memory; begin exclusive");
  return {
    id,
    release(): void {
      lock.close();
      rmSync(join(folder, id), { force: true });
    },
  };
}

function isAlive(dataDir: string, id: string): boolean {
  const path = join(folderIn(dataDir), id);
  let probe: Sqlite.Database | undefined;
  try {
    probe = new Sqlite(path, { readonly: true, fileMustExist: true, timeout: 0 });
    probe.pragma("schema_version");
    return false;
  } catch (error) {
    if (codeOf(error).startsWith("SQLITE_BUSY")) return true;
    if (!existsSync(path)) return false;
    throw error;
  } finally {
    probe?.close();
  }
}

export function hasLiveHolder(dataDir: string): boolean {
  return existsSync(folderIn(dataDir)) && readdirSync(folderIn(dataDir)).some((id) => isAlive(dataDir, id));
}
