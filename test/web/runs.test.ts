import { sql } from "kysely";
import { afterAll, beforeAll, expect, it } from "vitest";
import { OPERATOR_AS_OWNER } from "../../src/library/scope.ts";
import { erase } from "../../src/memory/index.ts";
import { GOOD } from "../support/revisions.ts";
import { ACME, HARBOR, JUNIPER, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { FIGURES, signIn } from "./support.ts";

let team;
let maya;
let acme;

beforeAll(async () => {
  team = await startTeam({ replies: { revise_method: [GOOD] } });
  acme = await team.ask(ACME);
  await acme.reply(FIGURES, SAM);
  await team.dm(JUNIPER, OLIVE);
  await team.ask(HARBOR);
  maya = await signIn(team, MAYA);
});
afterAll(() => team[Symbol.asyncDispose]());

async function found(query, browser = maya) {
  const { markup } = await browser.get(`/runs?${query}`);
  return Array.from(markup.matchAll(/<h3><a href="\/runs\/\w+">([^<]*)/g), ([, name]) => name);
}

it("finds a run by its customer, its words, its method and its standing, and links to its thread", async () => {
  expect(await found("")).toEqual(["Harbor", "Acme Inc", "Acme Inc"]);
  expect(await found("customer=dana+whitfield&standing=corrected&method=billing-support")).toEqual(["Acme Inc"]);
  expect(maya.page.text).toMatch(/Corrected Maya: Acme is asking.*invoice changed by \$480\.00/);
  expect(maya.page.markup).toContain(`https://slack.com/archives/C0SUPPORT/p${acme.at.ts.replace(".", "")}"`);
  expect(await found("words=%24225")).toEqual(["Harbor"]);
  expect(await found("method=(none)")).toEqual([]);
});

it("names the customer of a request from Intercom, and links to its conversation", async () => {
  await using other = await startTeam();
  const [{ id }] = other.intercom.data.conversations;
  await other.intercom.deliver(
    `${other.url}/intercom/webhook`,
    other.intercom.webhookFor(
      id,
      other.intercom.addTeammateNote(id, "maya@team.example", "@Knack why did their invoice go up?"),
    ),
  );
  await other.settle();
  const browser = await signIn(other, MAYA);
  expect(await found("customer=acme", browser)).toEqual(["Acme Inc"]);
  expect(browser.page.markup).toContain(`https://app.intercom.com/a/inbox/kn4ckdem/inbox/conversation/${id}"`);
});

it("finds a private run for its own audience alone", async () => {
  expect(await found("customer=juniper")).toEqual([]);
  expect(await found("customer=juniper", await signIn(team, OLIVE))).toEqual(["Juniper Labs"]);
});

it("reads dates in the viewer's time zone, and names what it cannot read", async () => {
  const { id } = await acme.run();
  // Still the evening of 1 November in New York, on the day that its clocks go back.
  await team.knack.store.runs.update(id, (run) => ({ ...run, startedAt: "2026-11-02T04:30:00.000Z" }));
  expect(await found("from=2026-11-01&to=2026-11-01")).toEqual(["Acme Inc"]);
  expect(await found("from=2026-11-02&to=2026-11-04")).toEqual([]);
  expect(await found("from=2026-11-02&to=9999-12-31")).toEqual(["Harbor", "Acme Inc"]);
  for (const [query, problem] of [
    ["from=yesterday", "Write a date as"],
    ["from=2026-11-05&to=2026-11-01", "first date is after"],
    ["standing=odd", "no such standing"],
    [`words=${"a".repeat(201)}`, "200 characters at most"],
  ])
    expect((await maya.get(`/runs?${query}`)).text).toContain(problem);
});

it("keeps no trace of an erased customer in the index, and still finds the others", async () => {
  const { db } = team.knack.store.database;
  const terms = async () => new Set((await sql`select term from run_terms`.execute(db)).rows.map(({ term }) => term));
  await found("");
  const before = await terms();
  await erase(team.app.memory, "6720b7f09a1d4c3e8b5fa202", { by: OPERATOR_AS_OWNER, tools: team.knack.tools });
  expect(await terms()).toEqual(new Set());
  expect(await found("words=harbor")).toEqual([]);
  expect(await found("customer=acme")).toHaveLength(2);
  expect(before.difference(await terms()).size).toBeGreaterThan(3);
});

it("pages both ways with no empty page, and charts many tasks as means over dated axes", async () => {
  const { runs } = team.knack.store;
  const model = { ...(await acme.run()), supersedes: null, subject: "Globex" };
  for (let at = 0; at < 50; at++) {
    const [id, startedAt] = [`run_${at}`, new Date(Date.UTC(2026, 10, 6 + at, 15)).toISOString()];
    await runs.add(id, { ...model, id, startedAt });
  }
  const linkTo = (label) =>
    new RegExp(`href="/runs\\?([^"]*)">${label}`).exec(maya.page.markup)?.[1].replaceAll("&amp;", "&");
  expect(await found("customer=globex")).toHaveLength(25);
  const first = maya.page.text;
  expect(linkTo("← Newer")).toBeUndefined();
  expect(await found(linkTo("Older"))).toHaveLength(25);
  expect(linkTo("Older")).toBeUndefined();
  await found(linkTo("← Newer"));
  expect(maya.page.text).toBe(first);

  expect((await maya.get("/learning")).text).toMatch(/mean of 3 tasks.*Look-ups a task 0 \d \d \d+ Nov 25 Dec/);
});
