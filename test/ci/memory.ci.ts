import { sql } from "kysely";
import { Client } from "pg";
import { pino } from "pino";
import { afterAll, describe, expect, it } from "vitest";
import { erase, findNotes, importDocument, tidy } from "../../src/memory/index.ts";
import { migrateStore } from "../../src/ops/migrate.ts";
import { ada, changeIn, inPublic, startMemory, topicEmbedder } from "../memory/setup.ts";
import { startPostgres } from "../support/postgres.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());

const onPostgres = async (setup = {}) =>
  startMemory({ embedder: topicEmbedder(), databaseUrl: await postgres.createDatabase(), ...setup });
const found = async (knack, query) => (await findNotes(knack.memory, inPublic, query)).map(({ text }) => text);

describe("memory on PostgreSQL", () => {
  it("supersedes facts, curates notes and erases", async () => {
    await using knack = await onPostgres();
    await knack.say("remember that Globex is on the Starter plan");
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say("remember that Globex refunds take 5 days");
    await knack.say(`memory accept ${changeIn(await knack.say("remember that Globex refunds take 9 days"))}`);
    await tidy(knack.memory);
    expect((await knack.recall("Brief me on Globex")).facts).toEqual([
      expect.stringContaining("Growth"),
      expect.stringContaining("9 days"),
    ]);

    const { deleted } = await erase(knack.memory, "Globex", { by: ada, tools: new Map(), isDryRun: false });
    expect(deleted).toEqual({ facts: 2, notes: 2 });
    expect(await knack.memory.index.size()).toBe(0);
  });

  it("ranks a rare word above a common one among more notes than it reads", async () => {
    await using knack = await onPostgres({ embedder: undefined });
    const text = [...Array.from({ length: 100 }, (_, at) => `Ticket ${at} is closed`), "The zeppelin is late"].join(
      "\n\n",
    );
    await importDocument(knack.memory, inPublic, { name: "log.txt", text, format: "text" });
    expect((await found(knack, "closed tickets on zeppelins"))[0]).toBe("The zeppelin is late");
  });

  it("finds by meaning with pgvector, within one audience and workspace, from an index that holds no words", async () => {
    const databaseUrl = await postgres.createDatabase();
    await using knack = await onPostgres({ databaseUrl });
    await using other = await onPostgres({ databaseUrl, dataDir: knack.dataDir, workspace: "other" });
    await knack.say("remember that Parcels leave at noon");
    await knack.say("remember that Passwords expire yearly");
    await knack.say("remember that A parcel was stolen", { in: "dm" });
    await other.say("remember that Parcels leave at dawn");

    expect(await found(knack, "delivery")).toEqual(["Parcels leave at noon"]);
    expect(await found(knack, "parcel")).toEqual(["Parcels leave at noon"]);
    const { db } = knack.store.database;
    expect((await sql`select 1 from pg_extension where extname = 'vector'`.execute(db)).rows).toHaveLength(1);
    const { rows } = await sql`select * from memory_index`.execute(db);
    expect(rows).toHaveLength(4);
    expect(JSON.stringify(rows)).not.toMatch(/parcel|noon|U0KIM/i);
  });

  it("finds by meaning for a role that may not install pgvector", async () => {
    const url = await postgres.createDatabase();
    const admin = new Client(url);
    await admin.connect();
    await admin
      .query(`create role plain login; alter database ${url.split("/").at(-1)} owner to plain`)
      .finally(() => admin.end());
    await using knack = await onPostgres({ databaseUrl: url.replace("knack@", "plain@") });
    await knack.say("remember that Parcels leave at noon");
    expect(await found(knack, "delivery")).toEqual(["Parcels leave at noon"]);
    expect(knack.logged.join()).toContain("plain SQL");
  });

  it("rebuilds its index after a move from SQLite", async () => {
    await using before = await startMemory({ embedder: topicEmbedder() });
    await before.say("remember that Globex is on the Growth plan. Parcels leave at noon.");
    const place = { dataDir: before.dataDir, workspace: "default", databaseUrl: await postgres.createDatabase() };
    await migrateStore(place, pino({ level: "silent" }));

    await using after = await startMemory({ ...place, embedder: topicEmbedder() });
    expect(await found(after, "delivery")).toEqual(["Parcels leave at noon."]);
    expect(await after.say("what do you know about Globex")).toContain("Growth");
  });
});
