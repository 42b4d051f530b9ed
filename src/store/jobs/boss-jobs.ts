import { sql } from "kysely";
import type { Pool } from "pg";
import { fromKysely, type JobAttempt, PgBoss } from "pg-boss";
import { z } from "zod";
import { hashOf } from "../../base/json.ts";
import { causeOf, type Log } from "../../base/log.ts";
import type { Database } from "../database.ts";
import { throwExplained } from "../failures.ts";
import { exclusively } from "../connection.ts";
import { type AnyLane, type Backlog, type Claim, type JobStore, KEY_MEMORY_MS, LANES } from "../queue.ts";

const SCHEMA = "knack_jobs";
const JOBS = sql.table(`${SCHEMA}.job`);
const DAY_SECONDS = 86_400;
/** A running job that no process has vouched for in this long is handed to another. */
const SILENCE_MS = 10_000;

const Data = z.object({ kind: z.string(), payload: z.string(), earlierAttempts: z.int(), failures: z.int() });
type Data = z.infer<typeof Data>;

/** A claim comes back only to the store that gave it. */
type BossClaim = Claim & JobAttempt & Pick<Data, "earlierAttempts">;

const attemptOf = ({ id, retryCount }: BossClaim): JobAttempt => ({ id, retryCount });

/** `key_strict_fifo` keeps a group in order. The workers decide when to give up: a failed job would block its group. */
const QUEUE = {
  policy: "key_strict_fifo",
  retryLimit: 1000,
  expireInSeconds: 14 * DAY_SECONDS,
  retentionSeconds: 365 * DAY_SECONDS,
  deleteAfterSeconds: KEY_MEMORY_MS / 1000,
};

/** A job's id follows from its key, so that pg-boss accepts each key once. */
function uuidOf(...cause: string[]): string {
  return hashOf(cause).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

/** Jobs in pg-boss: one of its queues for each lane of a workspace. */
export async function openBossJobs(database: Database, pool: Pool, log: Log): Promise<JobStore> {
  const { db, workspace } = database;
  const executeSql = (text: string, values?: unknown[]) => pool.query(text, values).catch(throwExplained);
  const boss = new PgBoss({ db: { executeSql }, schema: SCHEMA, schedule: false });
  boss.on("error", (error) => log.warn({ cause: causeOf(error) }, "pg-boss could not do its upkeep"));
  const suffix = hashOf(workspace).slice(0, 16);
  const queueOf = (lane: AnyLane): string => `${lane}/${suffix}`;
  const laneOf = (queue: string): AnyLane => queue.split("/")[0] as AnyLane;
  const inWorkspace = sql`name in (${sql.join(LANES.map(queueOf))})`;
  let contact = { since: 0, last: 0 };

  await exclusively(database, "jobs", async () => {
    await boss.start();
    for (const lane of LANES) await boss.createQueue(queueOf(lane), QUEUE);
  }).catch(async (error: unknown) => {
    await boss.stop({ graceful: false });
    throw error;
  });

  function putBack(queue: string, attempt: JobAttempt, later?: { delayMs: number; data: Data }): Promise<void> {
    return db.transaction().execute(async (inside) => {
      const together = { db: fromKysely(inside) };
      const { affected } = await boss.fail(queue, attempt, null, together);
      if (affected === 0 || !later) return;
      await boss.update(queue, later.data, { id: attempt.id, startAfter: later.delayMs / 1000, ...together });
    });
  }

  /** pg-boss could expire them itself, but after an outage it would take every live process's jobs too. */
  async function freeSilentJobs(): Promise<void> {
    const now = performance.now();
    contact = { since: contact.last > 0 && now - contact.last < SILENCE_MS / 2 ? contact.since : now, last: now };
    if (now - contact.since < SILENCE_MS / 2) return;
    const { rows } = await sql<JobAttempt & { name: string }>`
      select name, id, retry_count as "retryCount" from ${JOBS}
      where ${inWorkspace} and state = 'active' and heartbeat_on < now() - ${SILENCE_MS} * interval '1 ms'`.execute(db);
    for (const { name, ...attempt } of rows) await putBack(name, attempt);
  }

  return {
    async insert({ lane, kind, key, group, payload }, earlierAttempts = 0): Promise<boolean> {
      const data: Data = { kind, payload: payload.toString("base64"), earlierAttempts, failures: 0 };
      const options = { id: uuidOf(kind, key), singletonKey: hashOf(group), group: { id: kind } };
      return (await boss.send(queueOf(lane), data, options)) !== null;
    },
    async claim(lane, kinds, batchSize): Promise<BossClaim[]> {
      // pg-boss can leave kinds out but not choose them, so the waiting ones are looked up first.
      const { rows } = await sql<{ kind: string }>`
        select distinct group_id as kind from ${JOBS} where name = ${queueOf(lane)} and state < 'active'`.execute(db);
      const ignoreGroups = rows.map(({ kind }) => kind).filter((kind) => !kinds.includes(kind));
      if (ignoreGroups.length === rows.length) return [];
      const claims: BossClaim[] = [];
      for (const { id, retryCount, data } of await boss.fetch(queueOf(lane), { batchSize, ignoreGroups })) {
        const { payload, ...job } = Data.parse(data);
        const attempt = job.earlierAttempts + retryCount + 1;
        const claim = { ...job, id, lane, attempt, retryCount, payload: Buffer.from(payload, "base64") };
        if (kinds.includes(job.kind)) claims.push(claim);
        else await putBack(queueOf(lane), attemptOf(claim));
      }
      return claims;
    },
    async finish(claim: BossClaim): Promise<void> {
      await db.transaction().execute(async (inside) => {
        const queue = queueOf(claim.lane);
        const { affected } = await boss.complete(queue, attemptOf(claim), null, { db: fromKysely(inside) });
        // The row stays so that its key is not accepted again. What it said need not.
        if (affected > 0)
          await sql`update ${JOBS} set data = null where name = ${queue} and id = ${claim.id}`.execute(inside);
      });
    },
    postpone(claim: BossClaim, delayMs, failures): Promise<void> {
      const { lane, kind, earlierAttempts, payload } = claim;
      const data = { kind, payload: payload.toString("base64"), earlierAttempts, failures };
      return putBack(queueOf(lane), attemptOf(claim), { delayMs, data });
    },
    async tend(claims: BossClaim[]): Promise<void> {
      // Either way it fails during an outage, which then shows as a gap in `contact`.
      if (claims.length === 0) await sql`select 1`.execute(db);
      for (const [lane, held] of Map.groupBy(claims, (claim) => claim.lane)) {
        await boss.touch(queueOf(lane), held.map(attemptOf));
      }
      await freeSilentJobs();
    },
    async backlog(): Promise<Backlog[]> {
      const { rows } = await sql<{ name: string; kind: string; count: number }>`
        select name, group_id as kind, count(*) from ${JOBS}
        where ${inWorkspace} and state <= 'active' group by name, group_id`.execute(db);
      return rows.map(({ name, kind, count }) => ({ lane: laneOf(name), kind, count }));
    },
    close: () => boss.stop({ graceful: false }),
  };
}
