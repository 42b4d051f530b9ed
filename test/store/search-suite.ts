import * as fc from "fast-check";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { Person } from "../../src/base/task.ts";
import { Run } from "../../src/store/run-records.ts";
import { indexRuns, searchRuns } from "../../src/work/search.ts";
import { type NewDatabase, newSite, taskOf } from "./site.ts";

const CUSTOMERS = ["Zoë Ångström", "Globex", "Initech", "株式会社山田"];
const WORDS = ["refund", "seats", "coupon", "renewal", "dispute"];
const METHODS = ["billing", "brief", "secret"];
const dayOf = (number) => new Date(Date.UTC(2026, 0, 1 + number)).toISOString();

function viewerOf(audiences = ["team"], methodIds = ["billing", "brief"]) {
  const seesRun = (run) => audiences.includes(run.audience) && methodIds.includes(run.method.id);
  return { audiences, methods: methodIds.map((id) => ({ profile: { id } })), seesRun };
}

async function addRun(store, id, { text = "Why?", method = "billing", ...fields } = {}) {
  const task = taskOf(id, text);
  const run = Run.parse({
    ...task,
    taskId: id,
    asker: Person.parse(task.asker),
    method: { id: method, versionId: "v", version: 1 },
    inputs: {},
    subject: "Globex",
    status: "answered",
    report: { summary: "It came to $1,680.00.", total: null, figures: [], unexplained: 0 },
    ...{ question: null, problems: [], remarks: [], writes: [], wantsNote: false, asTable: false, attributedTo: null },
    ...{ standing: "unreviewed", supersedes: null, supersededBy: null, startedAt: dayOf(0), durationMs: 1 },
    cost: { toolCalls: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0 },
    ...fields,
  });
  await store.tasks.add(id, task);
  await store.runs.add(id, run);
  return { ...run, text };
}

const idsFound = async (store, search) =>
  (await searchRuns(store, viewerOf(), search, 50)).runs.map(({ run }) => run.id);

export function testSearch(newDatabase: NewDatabase) {
  it("gives, a page at a time in both directions, the very runs that reading them all would", async () => {
    const store = await (await newSite(newDatabase)).open();
    const shape = fc.record({
      subject: fc.constantFrom(...CUSTOMERS),
      text: fc.subarray(WORDS).map((words) => words.join(" ")),
      method: fc.constantFrom(...METHODS),
      audience: fc.constantFrom("team", "team", "person:U0SAM"),
      standing: fc.constantFrom("unreviewed", "confirmed", "disputed"),
      late: fc.nat(3),
    });
    const runs = [];
    // Runs are not always stored in the order in which they started.
    for (const [at, { late, ...fields }] of (await fc.sample(shape, { seed: 1, numRuns: 200 })).entries())
      runs.unshift(await addRun(store, `r${at}`, { ...fields, startedAt: dayOf(Math.floor(at / 10) - late) }));

    const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
    const searches = fc.record({
      customer: maybe(fc.constantFrom(...CUSTOMERS)),
      words: fc.subarray(WORDS, { maxLength: 2 }).map((words) => words.join(" ")),
      method: maybe(fc.constantFrom(...METHODS)),
      standing: maybe(fc.constantFrom("answered", "confirmed", "disputed")),
      since: maybe(fc.nat(12).map(dayOf)),
      until: maybe(fc.integer({ min: 8, max: 20 }).map(dayOf)),
    });
    let found = 0;
    for (const search of await fc.sample(searches, { seed: 2, numRuns: 60 })) {
      const { customer, words, method, standing, since = "", until = "9" } = search;
      const expected = runs
        .filter((run) => viewerOf().seesRun(run) && run.startedAt >= since && run.startedAt < until)
        .filter((run) => (customer ?? run.subject) === run.subject && (method ?? run.method.id) === run.method.id)
        .filter((run) => !standing || run.standing === standing.replace("answered", "unreviewed"))
        .filter((run) => words.split(" ").every((word) => run.text.includes(word)));
      const pages = [await searchRuns(store, viewerOf(), search, 7)];
      while (pages.at(-1).hasOlder)
        pages.push(await searchRuns(store, viewerOf(), { ...search, olderThan: pages.at(-1).runs.at(-1).position }, 7));
      expect(pages.flatMap((page) => page.runs.map(({ run }) => run.id))).toEqual(expected.map(({ id }) => id));
      expect(pages.length).toBe(Math.max(1, Math.ceil(expected.length / 7)));
      if (pages[1])
        expect(await searchRuns(store, viewerOf(), { ...search, newerThan: pages[1].runs[0].position }, 7)).toEqual(
          pages[0],
        );
      found += expected.length;
    }
    expect(found).toBeGreaterThan(200);
  });

  it("reads words as people type them, and follows a run that changes or goes", async () => {
    const store = await (await newSite(newDatabase)).open();
    await addRun(store, "zoe", { subject: "Zoë Ångström (zoe@fjord.example)", text: "Two invoices, 100% wrong" });
    await addRun(store, "yamada", {
      subject: "株式会社山田",
      report: null,
      said: [{ kind: "text", text: "See the handbook." }],
    });
    for (const search of [
      { customer: "ZOE angstrom's" },
      { customer: "zoe@fjord.example" },
      { words: "invoice 1680 maya" },
      { words: "'100%\" --" },
    ])
      expect(await idsFound(store, search)).toEqual(["zoe"]);
    expect(await idsFound(store, { customer: "山田", words: "handbook" })).toEqual(["yamada"]);
    expect(await idsFound(store, { customer: "invoices" })).toEqual([]);
    await expect(idsFound(store, { words: "%" })).rejects.toThrow("needs a letter or a digit");
    await expect(idsFound(store, { words: "a b c d e f g h i j k l m" })).rejects.toThrow("12 words at most");

    await store.runs.update("zoe", (run) => ({ ...run, standing: "disputed" }));
    expect(await idsFound(store, { standing: "disputed" })).toEqual(["zoe"]);
    expect(await idsFound(store, { standing: "answered" })).toEqual([]);
    await store.runs.remove("zoe");
    expect(await idsFound(store, {})).toEqual(["yamada"]);
  });

  it("keeps only keyed hashes, apart for each workspace, and builds anew an index made with another key", async () => {
    const site = await newSite(newDatabase);
    const [store, other] = [await site.open(), await site.open({ workspace: "other" })];
    await addRun(store, "ours");
    await addRun(other, "theirs");
    await Promise.all([indexRuns(store), indexRuns(other)]);
    const { rows } = await sql`select term from run_terms`.execute(store.database.db);
    expect(rows.length).toBeGreaterThan(10);
    expect(rows.filter(({ term }) => !/^[\da-f]{16}$/.test(term))).toEqual([]);
    expect(new Set(rows.map(({ term }) => term)).size).toBe(rows.length);
    expect(await idsFound(other, { customer: "globex" })).toEqual(["theirs"]);

    await sql`update run_terms set term = 'x' || term`.execute(store.database.db);
    await sql`update run_blocks set stamp = 'another key'`.execute(store.database.db);
    expect(await idsFound(store, { customer: "globex" })).toEqual(["ours"]);
  });
}
