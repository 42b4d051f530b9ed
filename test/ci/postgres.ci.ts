import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";
import { testQueue } from "../store/queue-suite.ts";
import { kindOf, newSite, tempDir, until } from "../store/site.ts";
import { testSearch } from "../store/search-suite.ts";
import { testTables } from "../store/tables-suite.ts";
import { freePort, startPostgres } from "../support/postgres.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());
const onPostgres = () => postgres.createDatabase();

describe("tables on PostgreSQL", () => testTables(onPostgres));
describe("searching runs on PostgreSQL", () => testSearch(onPostgres));
describe("the queue on PostgreSQL", () => testQueue(onPostgres));

describe("the PostgreSQL server", () => {
  it("is named as the cause when it cannot be used, without its password", async () => {
    const site = await newSite(onPostgres);
    const failure = (databaseUrl: string) => site.open({ databaseUrl }).then(String, (error) => error.message);
    const closed = `postgres://knack:hunter2@127.0.0.1:${await freePort()}/knack`;
    expect(await failure(closed)).toMatch(/^PostgreSQL cannot be reached \(connect ECONNREFUSED [\d.:]+\)\.$/);
    expect(await failure(`${site.databaseUrl}_absent`)).toMatch(/does not exist\). Check KNACK_DATABASE_URL/);
    expect(await failure(closed.replace("hunter2", "hunt#er2"))).toMatch(/^KNACK_DATABASE_URL cannot be read/);
  });

  it("tells a second machine where to find the key", async () => {
    const site = await newSite(onPostgres);
    await site.open();
    await expect(site.open({ dataDir: tempDir() })).rejects.toThrow("it is in encryption.key, in the data folder");
  });

  it("can crash for longer than a claim lasts: nothing is acknowledged meanwhile, and no job runs twice", async () => {
    const site = await newSite(onPostgres);
    const queues = [(await site.open()).queue, (await site.open()).queue];
    const [kind, release, runs] = [kindOf("note"), Promise.withResolvers<void>(), [] as string[]];
    for (const queue of queues) {
      queue.handle(kind, (text) => (runs.push(text), release.promise));
      await queue.start();
    }
    await queues[0].add(kind, "before", { key: "1" });
    await until(() => runs.length === 1);
    await postgres.interrupt(async () => {
      await expect(queues[0].add(kind, "during", { key: "2" })).rejects.toThrow("PostgreSQL cannot be reached");
      await sleep(11_000);
    });
    await sleep(7000);
    release.resolve();
    await queues[1].add(kind, "after", { key: "2" });
    await queues[0].idle();
    expect(runs).toEqual(["before", "after"]);
  });
});
