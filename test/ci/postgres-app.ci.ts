import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { ensurePostgres } from "../../scripts/postgres.mjs";
import { afterAll, describe, expect, it, vi } from "vitest";
import { placeKey } from "../../src/base/task.ts";
import { FIRST_ATTEMPT } from "../../src/demo/stage.ts";
import { runKnack, spawnServe, untilIdle } from "../ops/served.ts";
import { assertTaught, contentsOf, teach } from "../store/formats/library.ts";
import { tempDir } from "../store/site.ts";
import { testUsedStore } from "../store/used-store-suite.ts";
import { startPostgres } from "../support/postgres.ts";
import { GOOD } from "../support/revisions.ts";
import { HARBOR, JUNIPER, MAYA, SAM, startTeam } from "../support/team.ts";
import { startStandIns } from "../support/stand-ins.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());
vi.stubEnv("PATH", `${await ensurePostgres()}${delimiter}${process.env.PATH}`);

it("moves a SQLite library to PostgreSQL whole, with its waiting work, and only once", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await teach(team);
  const env = { ...team.env, KNACK_DATABASE_URL: await postgres.createDatabase() };
  expect(await runKnack(env, "migrate")).toMatchObject({ status: 1, stderr: expect.stringContaining("Stop it first") });

  const { queue, jobs } = team.knack.store;
  await queue.stop();
  await jobs.close();
  const waiting = await team.slack.mention(SAM, "C0GENERAL", JUNIPER);
  const before = await contentsOf(team.app);
  const { stdout } = await runKnack(env, "migrate");
  expect(stdout).toMatch(/and 1 waiting job to PostgreSQL.*set KNACK_ENCRYPTION_KEY/s);
  expect(await runKnack(env, "migrate")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Nothing was copied"),
  });

  await team.restart(env);
  await team.settle();
  expect(team.knack.store.database.engine).toBe("postgres");
  const { marks: _cursors, ...records } = before;
  expect(await contentsOf(team.app)).toMatchObject(records);
  const [{ place }] = Object.values(records.runs);
  for (const table of ["tasks", "runs", "outbox"])
    expect(await team.knack.store[table].count({ place: placeKey(place) }), table).toBeGreaterThan(0);
  expect(await team.threadAt(waiting).figures()).toEqual({ seats: 36_000 });
  await assertTaught(team);
});

describe("a store that release 0.1.0 left in use, moved to PostgreSQL", () =>
  testUsedStore(() => postgres.createDatabase()));

it("learns on PostgreSQL, and restores from a backup that was taken while serving", async () => {
  const env = {
    KNACK_DATABASE_URL: await postgres.createDatabase(),
    KNACK_ENCRYPTION_KEY: "sixteen characters or more",
  };
  await using team = await startTeam({ replies: { revise_method: [GOOD] }, env });
  await teach(team);
  const { file } = JSON.parse((await runKnack(team.env, "backup", join(tempDir(), "backup"), "--json")).stdout);

  const restored = await postgres.createDatabase();
  execFileSync("pg_restore", ["--exit-on-error", "--no-owner", `--dbname=${restored}`, file]);
  await team.restart({ KNACK_DATABASE_URL: restored });
  await assertTaught(team);
});

it("shares the work between two servers that start together, with one promotion and each thread in order", async () => {
  await using standIns = await startStandIns();
  const { slack, intercom } = standIns;
  const shared = {
    KNACK_DATABASE_URL: await postgres.createDatabase(),
    KNACK_ENCRYPTION_KEY: "sixteen characters or more",
  };
  const start = () =>
    spawnServe({ ...standIns.env, ...shared, KNACK_METHODS_DIR: FIRST_ATTEMPT, KNACK_DATA_DIR: tempDir() });
  const servers = await Promise.all([start(), start()]);
  await using _first = servers[0];
  await using _second = servers[1];
  const through = (turn: number) => (slack.sendEventsTo(`${servers[turn % 2].url}/slack/events`), slack);

  const threads = [];
  for (let turn = 0; turn < 6; turn++) {
    const at = await through(turn).mention(MAYA, "C0SUPPORT", `${JUNIPER} Please leave a note.`);
    await through(turn + 1).redeliver(at);
    await through(turn + 1).reply(MAYA, at, `@Knack ${HARBOR}`);
    threads.push(at);
  }
  await untilIdle(servers[0]);

  const totals = (at) => slack.replies(at).flatMap(({ text }) => /^(\S+) Total/m.exec(text)?.[1] ?? []);
  expect(threads.map(totals)).toEqual(Array(6).fill(["+$360.00", "+$225.00"]));
  expect(intercom.notes).toHaveLength(12);
  const lessons = threads.flatMap((at) => slack.replies(at)).filter(({ text }) => text.startsWith("Learned"));
  expect(lessons).toMatchObject([{ text: expect.stringContaining("billing-support v2") }]);
  expect(servers.map(({ lines }) => lines.some((line) => line.includes("run finished")))).toEqual([true, true]);
});

it("has doctor name a database that takes no writes", async () => {
  await using standIns = await startStandIns();
  const url = await postgres.createDatabase();
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT, KNACK_DATABASE_URL: url };
  await runKnack(env, "methods", "list");
  expect((await runKnack(env, "doctor")).stdout).toContain("Knack may write to it.");
  const readOnly = `${url}${url.includes("?") ? "&" : "?"}options=-c%20default_transaction_read_only%3Don`;
  expect((await runKnack({ ...env, KNACK_DATABASE_URL: readOnly }, "doctor")).stdout).toMatch(
    /^FAIL +store +PostgreSQL will not let Knack write/m,
  );
});
