import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import { describe, expect, it, vi } from "vitest";
import { notice } from "../../src/base/task.ts";
import { testQueue } from "./queue-suite.ts";
import { kindOf, newSite, onSqlite, taskOf, until } from "./site.ts";
import { testSearch } from "./search-suite.ts";
import { testTables } from "./tables-suite.ts";

describe("tables on SQLite", () => testTables(onSqlite));
describe("searching runs on SQLite", () => testSearch(onSqlite));
describe("the queue on SQLite", () => testQueue(onSqlite));

describe("the SQLite file", () => {
  it("is on the disk before a job is acknowledged or a message is sent, and a failed sync stops both", async () => {
    const site = await newSite();
    const { queue, outbox } = await site.open();
    await using handle = await open(join(site.dataDir, "knack.db-wal"));
    const failure = Object.assign(new Error("no space left"), { code: "ENOSPC" });
    using sync = vi.spyOn(Object.getPrototypeOf(handle), "datasync").mockRejectedValue(failure);
    const content = { kind: "message", message: notice("Hello") } as const;
    const entry = {
      marker: "m",
      place: taskOf("t").place,
      content,
      state: "sending",
      result: null,
      createdAt: "",
    } as const;
    await expect(outbox.add("m", entry)).rejects.toThrow("disk is full");
    for (const _delivery of [1, 2])
      await expect(queue.add(kindOf("note"), "", { key: "k" })).rejects.toThrow("disk is full");

    sync.mockReset();
    await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((key) => queue.add(kindOf("note"), "", { key: String(key) })));
    expect(sync.mock.calls.length).toBeOneOf([1, 2]);
  });

  it("keeps every byte when a newer release wrote it", async () => {
    const site = await newSite();
    const store = await site.open();
    await sql`insert into knack_migrations values ('999-future')`.execute(store.database.db);
    await store.close();
    new Sqlite(join(site.dataDir, "knack.db")).exec("pragma journal_mode = delete").close();
    rmSync(join(site.dataDir, "encryption.key"));
    const before = readFileSync(join(site.dataDir, "knack.db"));

    await expect(site.open()).rejects.toThrow("Upgrade Knack");
    expect(readdirSync(site.dataDir)).toEqual(["knack.db"]);
    expect(readFileSync(join(site.dataDir, "knack.db")).equals(before)).toBe(true);
  });

  it("is named as the cause when it is damaged, or its folder cannot be made", async () => {
    const site = await newSite();
    const file = join(site.dataDir, "knack.db");
    writeFileSync(file, "This is no database. ".repeat(100));
    await expect(site.open()).rejects.toThrow(/damaged.*Restore it from a backup/);
    await expect(site.open({ dataDir: join(file, "inside") })).rejects.toThrow("Check KNACK_DATA_DIR");
  });

  it("accepts nothing while the disk is full, says so, and carries on once there is room", async () => {
    const store = await (await newSite()).open();
    const { sqlite } = store.database;
    const [kind, large] = [kindOf("note"), "x".repeat(100_000)];
    sqlite.pragma("max_page_count = 1");
    await expect(store.queue.add(kind, large, { key: "k" })).rejects.toThrow("The store's disk is full");
    await expect(store.transaction(({ marks }) => marks.put("large", large))).rejects.toThrow("disk is full");

    sqlite.pragma("max_page_count = 100000");
    expect(await store.queue.add(kind, large, { key: "k" })).toBe(true);
  });

  it("settles a finished job once it can be written again, without running it twice", async () => {
    const site = await newSite();
    const { queue, database } = await site.open();
    let runs = 0;
    queue.handle(kindOf("note"), async () => void (runs++, database.sqlite.pragma("query_only = on")));
    await queue.add(kindOf("note"), "", { key: "k" });
    await queue.start();
    await until(() => site.logged.some((line) => line.includes('"chore":"settle"')));
    database.sqlite.pragma("query_only = off");
    await queue.idle();
    expect(runs).toBe(1);
  });

  it("forgets finished jobs after two weeks, and never a waiting one", async () => {
    const { queue, jobs, database } = await (await newSite()).open();
    queue.handle(kindOf("note"), async () => {});
    for (const key of ["old", "recent"]) await queue.add(kindOf("note"), "", { key });
    await queue.add(kindOf("unhandled"), "", { key: "waiting" });
    await queue.start();
    await queue.idle();
    await sql`update jobs set due_at = ${Date.now() - 15 * 86_400_000} where key != 'recent'`.execute(database.db);
    await jobs.tend([]);
    const { rows } = await sql`select key from jobs order by key`.execute(database.db);
    expect(rows).toEqual([{ key: "recent" }, { key: "waiting" }]);
  });
});
