import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Generated } from "kysely";
import type { Database } from "./database.ts";

interface JobRow {
  seq: Generated<number>;
  workspace: string;
  kind: string;
  key: string;
  group_key: string;
  state: "waiting" | "running" | "done" | "failed";
  attempts: number;
  /** When a waiting job may start, or when a running job's lease ends. Real time, whatever the app's clock says. */
  due_at: number;
  holder: string | null;
  payload: Buffer | null;
}

export interface ClaimedJob {
  seq: number;
  kind: string;
  attempts: number;
  payload: unknown;
}

export interface JobTable {
  insert(job: { kind: string; key: string; group: string; payload: unknown }): Promise<boolean>;
  claim(kinds: string[], most: number): Promise<ClaimedJob[]>;
  finish(seq: number, state: "done" | "failed"): Promise<void>;
  postpone(seq: number, delayMs: number): Promise<void>;
  /** Renews this process's leases, and frees the jobs of processes that have died. */
  tendLeases(): Promise<void>;
  handBack(): Promise<void>;
  hasUnfinished(kinds: string[]): Promise<boolean>;
}

const LEASE_MS = 30_000;

function hasDied(holder: string): boolean {
  const [host, pid] = holder.split("/");
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "ESRCH";
  }
}

export function openJobTable({ db, workspace, cipher }: Database): JobTable {
  const sql = db.withTables<{ jobs: JobRow }>();
  const holder = `${hostname()}/${process.pid}/${randomUUID()}`;
  const jobs = sql.selectFrom("jobs").where("jobs.workspace", "=", workspace);
  const update = sql.updateTable("jobs").where("workspace", "=", workspace);
  const mine = update.where("state", "=", "running").where("holder", "=", holder);

  return {
    async insert({ kind, key, group, payload }): Promise<boolean> {
      const sealed = cipher.seal(JSON.stringify(payload ?? null));
      const result = await sql
        .insertInto("jobs")
        .values({ workspace, kind, key, group_key: group, state: "waiting", attempts: 0, due_at: 0, payload: sealed })
        .onConflict((conflict) => conflict.columns(["workspace", "kind", "key"]).doNothing())
        .executeTakeFirst();
      return result.numInsertedOrUpdatedRows === 1n;
    },
    async claim(kinds, most): Promise<ClaimedJob[]> {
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
                .where("earlier.state", "in", ["waiting", "running"])
                .whereRef("earlier.group_key", "=", "jobs.group_key")
                .whereRef("earlier.seq", "<", "jobs.seq"),
            ),
          ),
        )
        .orderBy("seq")
        .limit(most);
      const rows = await sql
        .updateTable("jobs")
        .set((row) => ({ state: "running", holder, due_at: Date.now() + LEASE_MS, attempts: row("attempts", "+", 1) }))
        .where("seq", "in", ready)
        .returning(["seq", "kind", "attempts", "payload"])
        .execute();
      return rows.map((row) => ({ ...row, payload: row.payload && JSON.parse(cipher.open(row.payload)) }));
    },
    async finish(seq, state): Promise<void> {
      // The row stays, without its payload, so that its key is not accepted again.
      await mine.where("seq", "=", seq).set({ state, holder: null, payload: null, due_at: Date.now() }).execute();
    },
    async postpone(seq, delayMs): Promise<void> {
      await mine
        .where("seq", "=", seq)
        .set({ state: "waiting", holder: null, due_at: Date.now() + delayMs })
        .execute();
    },
    async tendLeases(): Promise<void> {
      for (const job of await jobs.select(["seq", "holder", "due_at"]).where("state", "=", "running").execute()) {
        const same = update.where("seq", "=", job.seq).where("holder", "=", job.holder);
        if (job.holder === holder) await same.set({ due_at: Date.now() + LEASE_MS }).execute();
        else if (job.due_at < Date.now() || hasDied(job.holder ?? ""))
          await same.set({ state: "waiting", holder: null, due_at: 0 }).execute();
      }
    },
    async handBack(): Promise<void> {
      await mine.set({ state: "waiting", holder: null, due_at: 0 }).execute();
    },
    async hasUnfinished(kinds): Promise<boolean> {
      const unfinished = jobs.select("seq").where("state", "in", ["waiting", "running"]).where("kind", "in", kinds);
      return (await unfinished.limit(1).executeTakeFirst()) !== undefined;
    },
  };
}
