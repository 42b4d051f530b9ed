import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { type NewDatabase, newSite, taskOf, tempDir } from "./site.ts";

export function testTables(newDatabase: NewDatabase) {
  it("gives back what was stored after a restart, whatever characters it holds", async () => {
    const site = await newSite(newDatabase);
    const task = taskOf("t'; drop table tasks; --", "nul \0, lone \ud83d, 株式会社 😀 \u2028");
    const first = await site.open();
    await first.tasks.add(task.id, task);
    await first.close();

    const { tasks } = await site.open();
    expect(await tasks.get(task.id)).toEqual(task);
    expect(await tasks.get("other")).toBeUndefined();
    await expect(tasks.require("other")).rejects.toThrow('There is no "other" among the stored tasks.');
  });

  it("adds an id once, and replaces it only when told to", async () => {
    const { marks } = await (await newSite(newDatabase)).open();
    const added = await Promise.all([1, 2, 3].map((value) => marks.add("cursor", value)));
    expect(added.filter(Boolean)).toHaveLength(1);
    expect(await marks.get("cursor")).toBe(added.indexOf(true) + 1);
    await marks.put("cursor", null);
    expect(await marks.get("cursor")).toBeNull();
    await marks.remove("cursor");
    expect(await marks.get("cursor")).toBeUndefined();
  });

  it("loses no update among writers that race", async () => {
    const site = await newSite(newDatabase);
    const stores = [await site.open(), await site.open()];
    await stores[0].marks.put("count", 0);
    await Promise.all(
      Array.from({ length: 40 }, (_, turn) => stores[turn % 2].marks.update("count", (count) => count + 1)),
    );
    expect(await stores[0].marks.get("count")).toBe(40);
    expect(await stores[0].marks.update("count", () => undefined)).toBeUndefined();
    expect(await stores[0].marks.update("absent", () => 1)).toBeUndefined();
  });

  it("lists, scans and fetches in the order of insertion, across pages", async () => {
    const store = await (await newSite(newDatabase)).open();
    const ids = Array.from({ length: 450 }, (_, index) => `t${450 - index}`);
    await store.transaction(async ({ tasks }) => {
      for (const [index, id] of ids.entries()) await tasks.add(id, taskOf(id, "text", String(index % 150)));
    });
    const inThread = { place: "slack:C0SUPPORT:0" };
    expect((await store.tasks.list(inThread)).map(({ id }) => id)).toEqual(["t450", "t300", "t150"]);
    expect(await store.tasks.list(inThread, { newestFirst: true, limit: 1 })).toMatchObject([{ id: "t150" }]);
    expect((await Array.fromAsync(store.tasks.scan())).map(([id]) => id)).toEqual(ids);
    expect((await store.tasks.getMany([...ids, "absent"])).size).toBe(450);
  });

  it("keeps workspaces apart", async () => {
    const site = await newSite(newDatabase);
    const [ours, theirs] = [await site.open(), await site.open({ workspace: "other" })];
    await ours.marks.put("name", "ours");
    expect(await theirs.marks.list()).toEqual([]);
    expect(await theirs.marks.add("name", "theirs")).toBe(true);
    await theirs.marks.remove("name");
    expect(await ours.marks.get("name")).toBe("ours");
  });

  it("undoes the whole of a transaction that fails", async () => {
    const store = await (await newSite(newDatabase)).open();
    const failing = store.transaction(async ({ marks }) => {
      await marks.put("half", true);
      throw new Error("stopped");
    });
    await expect(failing).rejects.toThrow("stopped");
    expect(await store.marks.list()).toEqual([]);
  });

  it("lets several processes create the store at once, and runs their transactions one at a time", async () => {
    const site = await newSite(newDatabase);
    expect(await Promise.all([1, 2, 3].map(() => site.spawn("count").exited))).toEqual([0, 0, 0]);
    expect(await (await site.open()).marks.get("count")).toBe(75);
  });

  it("stores no text in the clear, and keeps a generated key to its owner", async () => {
    const site = await newSite(newDatabase);
    const store = await site.open();
    await store.tasks.add("t1", taskOf("t1", "Dana Whitfield"));
    const { rows } = await sql<{ body: Buffer }>`select body from tasks`.execute(store.database.db);
    expect(rows.map(({ body }) => body.includes("Dana"))).toEqual([false]);
    expect(statSync(store.database.keyFile).mode & 0o777).toBe(0o600);
  });

  it("refuses a wrong or missing key before anything is written, and takes the generated one as a setting", async () => {
    const site = await newSite(newDatabase);
    const first = await site.open();
    await first.marks.put("name", "kept");
    await first.close();
    const keyFile = join(site.dataDir, "encryption.key");
    const key = readFileSync(keyFile, "utf8").trim();
    rmSync(keyFile);

    await expect(site.open()).rejects.toThrow(`there is no key at ${keyFile}. Set KNACK_ENCRYPTION_KEY`);
    await expect(site.open({ encryptionKey: "another key, long enough" })).rejects.toThrow("cannot be decrypted");
    expect(await (await site.open({ encryptionKey: key })).marks.get("name")).toBe("kept");
  });

  it("refuses a database from a newer release, and changes nothing in it", async () => {
    const site = await newSite(newDatabase);
    const { db } = (await site.open()).database;
    await sql`update knack_migrations set name = '999-future' where name = '001-loop'`.execute(db);
    const ledger = () => sql`select name from knack_migrations order by name`.execute(db);
    const before = await ledger();

    const elsewhere = site.databaseUrl ? { dataDir: tempDir() } : {};
    await expect(site.open(elsewhere)).rejects.toThrow("written by a newer release of Knack (999-future)");
    expect((await ledger()).rows).toEqual(before.rows);
  });
}
