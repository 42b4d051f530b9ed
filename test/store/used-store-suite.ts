// formats/make-0.1.0.ts shows how each thing came to be. Old buttons are clicked as that release posted them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it } from "vitest";
import { openApp } from "../../src/app/app.ts";
import { loadSettings } from "../../src/app/settings.ts";
import { demoSlackData } from "../../src/demo/slack/index.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { OPERATOR_AS_OWNER, visibilityOf } from "../../src/library/scope.ts";
import { searchRuns } from "../../src/work/search.ts";
import { HARBOR_LATE, LATE, lateScript, revision, startCarrierTeam } from "../new-work/support.ts";
import { runKnack } from "../ops/served.ts";
import { GIVES_UP, RIGHT } from "../support/revisions.ts";
import { ACME, MAYA, OLIVE, SAM } from "../support/team.ts";
import { contentsOf, KEY } from "./formats/library.ts";
import type { NewDatabase } from "./site.ts";

const unzip = (name) => gunzipSync(readFileSync(join(import.meta.dirname, "formats", name)));
const left = JSON.parse(unzip("0.1.0.json.gz").toString());
const COUNTS_LOST = lateScript(["late", "lost"]);

/** The tests share one store, in which each has a method or a thread of its own. */
export function testUsedStore(newDatabase: NewDatabase) {
  let team;
  let opened;

  beforeAll(async () => {
    const env = { KNACK_ENCRYPTION_KEY: KEY, KNACK_DATABASE_URL: await newDatabase() };
    team = await startCarrierTeam({
      env,
      // Later messages than those that the store knows.
      data: { slack: { ...demoSlackData(), startsAt: "2026-11-05T11:00:00Z" } },
      replies: {
        revise_method: ({ text }) => (text.includes("explain.js") ? GIVES_UP : revision({ "answer.js": COUNTS_LOST })),
      },
      async prepare(standIns) {
        const settings = { ...standIns.env, ...env };
        standIns.slack.messages.push(...structuredClone(left.messages));
        standIns.intercom.notes.push(...left.notes);
        writeFileSync(join(settings.KNACK_DATA_DIR, "knack.db"), unzip("0.1.0.db.gz"));
        if (env.KNACK_DATABASE_URL) expect((await runKnack(settings, "migrate")).stdout).toContain("2 waiting jobs");
        // The records are read before any job has run.
        await using app = await openApp(loadSettings(settings), { clock: () => new Date(DEMO_NOW) });
        opened = await contentsOf(app);
      },
    });
    await team.settle();
  });
  afterAll(() => team?.[Symbol.asyncDispose]());

  const threadOf = (name) => team.threadAt(left.threads[name], MAYA);
  const shown = async (id) => JSON.parse((await knack("methods", "show", id, "--json")).stdout);

  async function knack(...args) {
    const result = await runKnack(team.env, ...args);
    await team.settle();
    return result;
  }

  async function clickAsOwner(about, label) {
    const message = team.slack.dms(OLIVE).find(({ text, buttons }) => text.includes(about) && buttons.includes(label));
    await team.slack.click(OLIVE, message, label);
    await team.settle();
  }

  it("gives back every field of every record", () => {
    expect(opened).toMatchObject(left.records);
  });

  it("finds the runs that were stored, by customer and by words", async () => {
    const visibility = await visibilityOf(team.knack, team.app.members, OPERATOR_AS_OWNER);
    const { runs } = await searchRuns(team.knack.store, visibility, { customer: "Dana", words: "jumped" }, 50);
    expect(runs.filter(({ run }) => run.subject === undefined).length).toBeGreaterThan(0);
    for (const { run } of runs) expect(run.report.summary).toContain("Acme");
  });

  it("answers the question that was queued, with its note", async () => {
    expect(threadOf("queuedTask").lastReply()).toMatch(/\+\$300\.00.*−\$75\.00.*billing-support v[34]/s);
    expect(team.notes().filter((note) => note.includes("Harbor"))).toHaveLength(1);
  });

  it("learns the correction that was queued", async () => {
    expect(threadOf("queuedLesson").text()).toMatch(/Learned: shipping-summary v2.*Acme Inc has 3 late/s);
  });

  it("uses the learned correction and the shortcut", async () => {
    const thread = await team.ask(ACME);
    // Version 3 was learned, and version 4 has this release's folder merged in.
    expect(thread.replies()[0].text).toContain("billing-support v4");
    expect(await thread.figures()).toEqual(RIGHT);
    expect(team.searches()).toBe(0);
  });

  it("still knows the answer that a later version showed wrong, and corrects it on a click", async () => {
    const thread = threadOf("shownWrong");
    expect(await knack("draft", (await thread.run()).id)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("was wrong"),
    });
    await thread.click("Post the corrected answer", SAM);
    expect(thread.lastReply()).toMatch(/Corrected answer.*\+\$240\.00/s);
  });

  it("binds the held correction when an owner agrees", async () => {
    expect((await shown("billing-support")).waiting).toHaveLength(1);
    await clickAsOwner("Sam corrected an answer", "Agree");
    expect(threadOf("held").text()).toMatch(/Olive agreed.*These figures are Sam's.*\+\$360\.00\s+Plan/s);
    const { checks, waiting } = await shown("billing-support");
    expect(waiting).toEqual([]);
    expect(checks).toContainEqual(expect.objectContaining({ title: "Confirmed: seats +$360.00", state: "retired" }));
  });

  it("runs a taught method with no model, worded as it was taught, and only where it was taught", async () => {
    const asked = team.model.asked.length;
    expect((await team.ask(HARBOR_LATE)).replies()[0].text).toMatch(/Is the depot shut.*Postage.*late-parcels v2/s);
    expect(team.model.asked).toHaveLength(asked);
    expect((await team.ask(HARBOR_LATE, { channel: "C0GENERAL" })).lastReply()).toMatch(/^Unchecked/);
    await clickAsOwner("late-parcels", "Open to the team");
    expect((await team.ask(HARBOR_LATE, { channel: "C0GENERAL" })).text()).toContain("Harbor has 3 late");
  });

  it("warns of the open correction until an edit passes it, and lets no edit drop the lesson on wording", async () => {
    expect((await team.ask(LATE)).replies()[0].text).toContain("open correction");
    const dir = join(team.env.KNACK_DATA_DIR, "late-parcels");
    await knack("methods", "export", "late-parcels", dir);
    const [script, yaml] = [join(dir, "answer.js"), join(dir, "method.yaml")];
    writeFileSync(script, readFileSync(script, "utf8").replace('["late"]', '["late", "lost"]'));
    const laidOut = readFileSync(yaml, "utf8");

    writeFileSync(yaml, laidOut.replace("- openQuestions", "- facts"));
    expect(await knack("propose", dir)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("openQuestions must come first"),
    });
    writeFileSync(yaml, laidOut);
    expect((await knack("propose", dir, "--approve")).stdout).toContain("late-parcels v3");
    expect(threadOf("open").lastReply()).toMatch(/Corrected answer.*Acme Inc has 3 late/s);
    expect((await team.ask(LATE)).text()).not.toContain("open correction");
  });

  it("lets the taught method that an owner approved write without asking again", async () => {
    expect((await team.ask("Open a claim for Harbor")).text()).toContain("parcel-claims v1");
    expect(team.carrier.data.claims).toEqual([{ account_id: "acct_9Zr4Tb" }]);
  });

  it("leaves the undone version undone until an owner brings its check back", async () => {
    expect((await team.ask("Delay report for Acme")).text()).toMatch(/Acme Inc has 2 late.*delay-report v1/s);
    const [check] = (await shown("delay-report")).checks;
    expect(check.state).toBe("suspended");
    expect((await knack("methods", "restore-check", check.id)).status).toBe(0);
    expect((await team.ask("Delay report for Harbor")).text()).toContain("Harbor has 5 late");
  });

  it("keeps the declined fix out, even when its old Approve button is clicked", async () => {
    const [declined] = await team.knack.store.verdicts.list({ method_id: "depot-audit", state: "declined" });
    expect(await team.press(OLIVE, "approve", declined.id)).toContain("decided already");
    expect((await team.ask("Depot audit for Acme")).replies()[0].text).toMatch(
      /correction.*Acme Inc has 2 late.*depot-audit v1/s,
    );
  });

  it("promotes the waiting fix on an owner's click, and corrects its thread", async () => {
    await clickAsOwner("A change to courier-review", "Approve");
    expect(threadOf("waitingFix").lastReply()).toMatch(/Corrected answer.*Acme Inc has 3 late.*courier-review v2/s);
    expect((await team.ask("Courier review for Harbor")).text()).not.toContain("open correction");
  });

  it("promotes the waiting edit when it is approved, and brings the retired check back", async () => {
    const { retiredCheck, waitingEdit } = left.ids;
    const stateIn = ({ checks }) => checks.find(({ id }) => id === retiredCheck).state;
    const before = await shown("owed");
    expect(before).toMatchObject({ version: 1, waiting: [{ id: waitingEdit }] });
    expect(stateIn(before)).toBe("retired");

    expect((await knack("approve", waitingEdit)).stdout).toContain("owed v2");
    await knack("methods", "restore-check", retiredCheck);
    const after = await shown("owed");
    expect(after).toMatchObject({ version: 2, waiting: [], profile: { scope: { owners: [OLIVE, SAM] } } });
    expect(stateIn(after)).toBe("active");
  });

  it("knows its facts and notes, and keeps a private note private", async () => {
    expect((await team.ask("what do you know about Globex?")).text()).toContain("pays by wire (said by Maya");
    expect((await team.ask("what do you know about Initech?")).text()).toContain("Scale plan (said by Sam");
    expect((await team.dm("what do you know about refunds?")).text()).toContain("second pair of eyes");
    expect((await team.dm("what do you know about refunds?", SAM)).text()).not.toContain("second pair of eyes");
  });
}
