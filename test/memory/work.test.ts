import { describe, expect, it } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/data.ts";
import { erase } from "../../src/memory/index.ts";
import { ACME, HARBOR, MAYA, SAM, startTeam } from "../support/team.ts";
import { ada, changeIn, kim } from "./setup.ts";

const fixtureOf = async (team, thread) => (await team.knack.store.fixtures.get((await thread.run()).id)).fixture;

describe("memory changes the work", () => {
  it("dates one teammate's reports in their time zone and lays them out as they prefer, and nobody else's", async () => {
    await using team = await startTeam({ methods: "shipped" });
    await team.dm("my time zone is Honolulu");
    await team.ask("I prefer tables");
    const question = "Why did Acme's invoice change?";
    const [hers, his] = [await team.ask(question), await team.ask(question, { user: SAM })];

    expect(hers.text()).toContain("QA81KT-0011 of 31 Oct 2026");
    expect(his.text()).toContain("QA81KT-0011 of 1 Nov 2026");
    expect([(await hers.run()).asTable, (await his.run()).asTable]).toEqual([true, false]);
    expect(hers.text()).toMatch(/Seats {2,}2 seats added/);
    expect(his.text()).toContain("Seats: 2 seats added");
  });

  it("takes “they” under an answer for its customer, and leaves advice there to be learned", async () => {
    await using team = await startTeam();
    const thread = await team.ask(HARBOR);
    const tell = (text) => thread.reply(`@Knack ${text}`);
    await tell("remember that they're on the Growth plan");
    expect(thread.lastReply()).toMatch(/Noted: Harbor.* is on the Growth plan/);
    await tell("Remember, always show the credit first");
    expect(thread.lastReply()).toContain("Reading a correction in words needs a model");
  });

  it("does not ask again which customer was meant", async () => {
    const intercom = demoIntercomData();
    intercom.companies.push({ id: "6720b7f09a1d4c3e8b5fa209", name: "Acme GmbH", custom_attributes: {} });
    const contact = {
      id: "6720c1a4e5b3f2a9d0c4e109",
      name: "Uwe Roth",
      email: "uwe@roth.example",
      custom_attributes: {},
    };
    intercom.contacts.push({ ...contact, companyIds: ["6720b7f09a1d4c3e8b5fa209"] });
    await using team = await startTeam({ methods: "shipped", data: { intercom } });

    const first = await team.ask("Why did Acme's invoice change?");
    const { choices } = (await first.run()).question;
    await first.click(choices.find(({ label }) => label.startsWith("Acme Inc")).label);

    const second = await team.ask("Explain the latest invoice for Acme");
    expect(await second.runs()).toMatchObject([{ status: "answered" }]);
    expect(second.text()).toContain("I took this to mean Acme Inc");

    await team.ask("forget what Acme means");
    expect(await (await team.ask("Why did Acme's invoice change?")).run()).toMatchObject({ status: "asked" });
  });

  it("records what a run confirmed, shows the run what was recalled, and never lets a fact beat a record", async () => {
    let now = new Date("2026-11-05T10:00:00Z");
    await using team = await startTeam({ methods: "shipped", replies: {}, clock: () => now });
    await team.ask("remember that Acme's coupon ends on 31 December 2026");
    await team.ask("remember that Acme is on the Enterprise plan");
    await team.dm("remember that Acme is about to churn");
    const thread = await team.ask(ACME);

    expect(thread.text()).toContain("coupon STARTUP ended 31 Oct 2026");
    const { recalled } = (await fixtureOf(team, thread)).task;
    expect(recalled).toEqual([expect.stringContaining("31 Dec 2026"), expect.stringContaining("Enterprise")]);
    const trace = await team.knack.store.traces.get((await thread.run()).id);
    expect(trace.entries[0]).toMatchObject({ kind: "memory", result: recalled });

    const known = (await team.ask("what do you know about cus_Qa81kTzAcme01?")).text();
    expect(known).toMatch(/coupon end date is 31 Oct 2026 \(read from the records in run_/);
    expect(known).toContain("Acme Inc's contact is Dana Whitfield");
    expect(known).not.toContain("31 Dec");
    const reply = (await team.ask("remember that Acme's coupon ends on 30 November")).text();
    expect(reply).toContain("set that aside");
    await team.ask(`memory decline ${changeIn(reply)}`);

    now = new Date("2027-04-01T10:00:00Z");
    const later = await team.ask(ACME);
    expect(later.text()).toContain("Is this still true? Acme is on the Enterprise plan");
    expect((await fixtureOf(team, later)).task.recalled).toEqual([]);
    expect(team.model.asked).toEqual([]);
  });
});

describe("erasing", () => {
  const TABLES = "tasks runs traces fixtures methods checks observations verdicts versions outbox marks".split(" ");

  /** The tables in which a record still matches, decrypted. */
  async function holding({ knack, app }, pattern: RegExp) {
    const tables = [...TABLES.map((name) => [name, knack.store[name]]), ...Object.entries(app.memory.tables)];
    const found = [];
    for (const [name, table] of tables) if (pattern.test(JSON.stringify(await table.list()))) found.push(name);
    return found;
  }
  const erasing = ({ app, knack }, who, options = {}) =>
    erase(app.memory, who, { by: ada, tools: knack.tools, isDryRun: false, ...options });

  async function busyTeam() {
    const team = await startTeam();
    await team.ask("remember that Acme is on the Enterprise plan");
    await team.dm("remember that Dana Whitfield is on leave");
    await team.dm("my time zone is Lisbon");
    await team.ask("remember that Acme EU is on the Starter plan");
    await (await team.ask(ACME)).reply("seats=240 proration=120 discounts=120");
    const harbor = await team.ask(HARBOR, { user: SAM });
    await harbor.click("Looks right");
    return Object.assign(team, { harbor });
  }

  it("takes a customer out of every table, says which cases went, and leaves the others' work running", async () => {
    await using team = await busyTeam();
    const { store } = team.knack;
    const harbor = await team.harbor.run();
    await store.runs.put("run_unfound", { ...harbor, id: "run_unfound", inputs: { customer: ["acme"] } });
    const [lesson] = await store.observations.list();
    const version = (await store.versions.list()).at(-1);
    await store.versions.put(version.id, { ...version, observationId: lesson.id, reason: "Their seats cost $240" });
    const taughtRouting = { examples: [ACME, HARBOR], declines: [] };
    await store.methods.update("billing-support", (method) => ({ ...method, taughtRouting }));
    const traces = /Acme(?! EU)|\["acme"\]|Whitfield|acme\.example|6720c1a4e5b3f2a9d0c4e101|seats cost|jumped by/;
    const before = await holding(team, traces);
    expect(before).toEqual(expect.arrayContaining(["tasks", "runs", "traces", "fixtures", "outbox", "facts", "notes"]));
    await expect(erasing(team, "Acme Inc", { by: kim })).rejects.toThrow("Only an admin");
    await expect(erasing(team, "billing@acme.example")).rejects.toThrow("could be any of");
    const preview = await erasing(team, "Acme Inc", { isDryRun: true });
    expect(await holding(team, traces)).toEqual(before);

    const erasure = await erasing(team, "Acme Inc");
    expect(erasure).toEqual({ ...preview, isDryRun: false });
    expect(erasure.cases).toContainEqual(
      expect.objectContaining({ methodId: "billing-support", title: expect.stringContaining("240") }),
    );
    expect(erasure.deleted.observations).toBeGreaterThan(0);
    expect(await holding(team, traces)).toEqual([]);

    expect((await store.methods.get("billing-support")).taughtRouting.examples).toEqual([HARBOR]);
    expect((await team.ask("what do you know about Acme EU")).text()).toContain("Starter");
    expect(await team.harbor.run()).toMatchObject({ standing: "confirmed" });
    expect(await (await team.ask(HARBOR)).run()).toMatchObject({ status: "answered" });
  });

  it("takes a teammate out of every table, and keeps what they taught about others", async () => {
    await using team = await busyTeam();
    await (await team.dm("Why did Harbor's invoice change?")).click("Looks right");
    const reader = (id) => ({ [id]: { audience: `person:${id}`, through: "2026-11-02T09:00:00.000Z" } });
    await team.knack.store.marks.put("readers", { ...reader(MAYA), ...reader(SAM) });
    await team.knack.store.queue.add({ name: "unhandled", lane: "work" }, MAYA, { key: "one" });
    const erasure = await erasing(team, MAYA);

    expect(await team.knack.store.marks.get("readers")).toEqual(reader(SAM));
    expect(erasure.unfinishedJobs).toBe(1);
    expect(erasure.cases).toContainEqual(expect.objectContaining({ title: expect.stringContaining("Confirmed") }));
    expect(await holding(team, /Maya|U0MAYA|maya@|is Europe.Lisbon|"object":"Europe|on leave/)).toEqual([]);
    const known = (await team.ask("what do you know about Acme", { user: SAM })).text();
    expect(known).toContain("Enterprise plan (said by a former teammate");
    expect(await team.knack.store.observations.list()).toContainEqual(expect.objectContaining({ kind: "correction" }));
  });
});
