import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { demoSlackData } from "../../src/demo/slack/index.ts";
import { runKnack } from "../ops/served.ts";
import { startTeam } from "../support/team.ts";
import { assertTaught, contentsOf, KEY } from "./formats/library.ts";
import { tempDir } from "./site.ts";

const FOLDER = join(import.meta.dirname, "formats");
const formats = readdirSync(FOLDER).flatMap((name) => /^(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

it.each(formats)(
  "opens a store of format %s whole, finishes its waiting task and uses what it learned",
  async (format) => {
    const env = { KNACK_DATA_DIR: tempDir(), KNACK_ENCRYPTION_KEY: KEY };
    writeFileSync(join(env.KNACK_DATA_DIR, "knack.db"), gunzipSync(readFileSync(join(FOLDER, `${format}.db.gz`))));
    const { waiting, ids } = JSON.parse(readFileSync(join(FOLDER, `${format}.json`), "utf8"));
    // Later messages than those that the store knows.
    await using team = await startTeam({
      env,
      data: { slack: { ...demoSlackData(), startsAt: "2026-11-05T11:00:00Z" } },
    });
    await team.settle();

    const contents = await contentsOf(team.app);
    for (const [table, known] of Object.entries(ids))
      expect(Object.keys(contents[table]), table).toEqual(expect.arrayContaining(known));
    expect(await team.threadAt(waiting).figures()).toEqual({ seats: 36_000 });
    await assertTaught(team);
    expect(await runKnack(team.env, "check")).toMatchObject({ status: 0 });
  },
);

it("finds the records of a thread again in a store that the migrate of 0.1.0 left without their places", async () => {
  const env = { KNACK_DATA_DIR: tempDir(), KNACK_ENCRYPTION_KEY: KEY };
  const file = join(env.KNACK_DATA_DIR, "knack.db");
  writeFileSync(file, gunzipSync(readFileSync(join(FOLDER, "1.db.gz"))));
  const db = new Database(file);
  const placed = ["tasks", "runs", "outbox"].map((table) => {
    const { place } = db.prepare(`select place from ${table} order by seq`).get();
    const { count } = db.prepare(`select count(*) as count from ${table} where place = ?`).get(place);
    db.exec(`update ${table} set place = null`);
    return { table, place, count };
  });
  db.close();

  await using team = await startTeam({ env });
  for (const { table, place, count } of placed)
    expect(await team.knack.store[table].count({ place }), table).toBeGreaterThanOrEqual(count);
});
