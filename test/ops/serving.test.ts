import { request } from "node:http";
import { join } from "node:path";
import { pino } from "pino";
import { expect, it, vi } from "vitest";
import { MOST_BODY_BYTES } from "../../src/base/http.ts";
import { tempDir, until } from "../store/site.ts";
import { AS_PAIRS, GOOD, IN_WORDS, READS_FIGURES } from "../support/revisions.ts";
import { rawReply } from "../support/scripted-model.ts";
import { ACME, HARBOR, JUNIPER, MAYA, SAM, startTeam } from "../support/team.ts";
import { runKnack } from "./served.ts";

async function healthOf(team) {
  const response = await fetch(`${team.url}/healthz`);
  return { status: response.status, ...(await response.json()) };
}

it("is unhealthy while Slack's socket is down", async () => {
  await using team = await startTeam({ socket: true });
  expect(await healthOf(team)).toEqual({ status: 200, ok: true, store: true, slack: true });
  team.slack.mishap = () => ({ reply: { status: 500, body: "" } });
  team.slack.dropSockets();
  await until(async () => (await healthOf(team)).status === 503);
  expect(await healthOf(team)).toMatchObject({ store: true, slack: false });
  team.slack.mishap = () => undefined;
  await until(async () => (await healthOf(team)).ok);
});

it("acknowledges nothing while its disk is full, reports that, and answers Slack's retry once there is room", async () => {
  const logged: string[] = [];
  await using team = await startTeam({ log: pino({}, { write: (line) => void logged.push(line) }) });
  await team.settle();
  const { sqlite } = team.knack.store.database;
  sqlite.exec("vacuum; pragma max_page_count = 1");
  const long = `${HARBOR}${" ".repeat(20_000)}Thanks.`;
  await expect(team.slack.dm(MAYA, long)).rejects.toThrow("The app answered 500");
  expect(await healthOf(team)).toEqual({ status: 503, ok: false, store: false, slack: true });
  expect(logged.join("")).toMatch(/disk is full.*a Slack event was not handled/);

  sqlite.pragma("max_page_count = 1000000");
  await team.slack.redeliver(team.slack.dms(MAYA)[0]);
  await team.settle();
  expect(team.notes()).toHaveLength(1);
  await until(async () => (await healthOf(team)).ok);
});

it("counts runs, calls, tokens and verdicts for Prometheus, behind a token if one is set", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] }, env: { KNACK_METRICS_TOKEN: "scrape" } });
  await (await team.ask(ACME)).reply(AS_PAIRS);
  expect((await fetch(`${team.url}/metrics`)).status).toBe(401);
  const response = await fetch(`${team.url}/metrics`, { headers: { authorization: "Bearer scrape" } });
  const text = await response.text();
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'knack_run_seconds_count{status="answered"} 2',
      'knack_tool_call_seconds_count{tool="intercom.contacts.addNote",outcome="ok"} 2',
      'knack_model_tokens_total{purpose="revise_method",direction="input"} 100',
      'knack_verdicts_total{kind="fix",state="promoted"} 1',
      'knack_job_seconds_count{kind="slack.message",outcome="done"} 2',
      'knack_jobs_unfinished{lane="work"} 0',
      'knack_up{part="store"} 1',
      "knack_outbox_unsent 0",
    ]),
  );
  expect(text).toContain("process_resident_memory_bytes");
});

it("logs each run by its id, and no secret and no customer, even when errors quote them", async () => {
  const logged: string[] = [];
  const log = pino({ level: "trace", base: null }, { write: (line) => void logged.push(line) });
  const echo = ({ text }) => rawReply({ status: 400, body: { error: { message: `Acme sk-hush ${text}` } } });
  // Only the first review fails, since the pauses between its tries come to 21 seconds.
  let reviews = 0;
  const review = (request) => (reviews++ === 0 ? echo(request) : { explanation: "", verdict: "holds", figures: [] });
  const replies = { read_reply: [READS_FIGURES], revise_method: [GOOD], review_run: review };
  await using team = await startTeam({ log, replies, env: { OPENAI_API_KEY: "sk-hush", KNACK_MODEL_REVIEW: "on" } });
  const acme = await team.ask(ACME);
  await acme.reply(IN_WORDS);
  await team.ask("remember that Globex pays by wire");
  team.stripe.mishap = () => ({
    reply: { status: 400, body: { error: { message: `No Harbor for ${team.env.STRIPE_API_KEY}` } } },
  });
  await team.ask(HARBOR);
  vi.spyOn(team.knack.router, "route").mockImplementationOnce(async (text) => JSON.parse(text));
  await team.ask(JUNIPER.replace("Why did ", ""));

  const lines = logged.map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ msg: "run finished", runId: (await acme.run()).id, status: "answered" }),
  );
  expect(lines).toContainEqual(expect.objectContaining({ cause: expect.stringMatching(/^SyntaxError at .*\.ts:\d+/) }));
  expect(lines).toContainEqual(expect.objectContaining({ cause: 'The model\'s server answered 400: "…".' }));
  expect(logged.join("")).not.toMatch(/acme|harbor|juniper|whitfield|cus_|@|\$\d|wire|sk-hush|xoxb|rk_test|stand-in/i);
});

/** Resolves to the reply's status, or to "cut" if the server hung up first. */
function postHuge(url: string, declaresLength: boolean) {
  return new Promise((resolve) => {
    const signed = {
      "x-slack-signature": "v0=0",
      "x-slack-request-timestamp": Math.floor(Date.now() / 1000),
      "x-hub-signature": "sha1=0",
    };
    const headers = { ...signed, ...(declaresLength && { "content-length": MOST_BODY_BYTES + 1 }) };
    const posting = request(
      url,
      { method: "POST", headers },
      ({ statusCode }) => (resolve(statusCode), posting.destroy()),
    );
    posting.on("error", () => resolve("cut"));
    // A declared body never comes, so a server that waited for it would never reply.
    posting.write(Buffer.alloc(declaresLength ? 1 : MOST_BODY_BYTES + 1, " "));
    if (!declaresLength) posting.end();
  });
}

it("refuses a body over the limit, whether or not it declares its length, and goes on", async () => {
  await using team = await startTeam();
  for (const path of ["/slack/events", "/intercom/webhook"]) {
    expect(await postHuge(team.url + path, true)).toBe(413);
    expect(await postHuge(team.url + path, false)).toBeOneOf([413, "cut"]);
  }
  expect(await (await team.ask(JUNIPER)).figures()).toEqual({ seats: 36_000 });
});

it("refuses one person's tasks over the hourly limit before any look-up, and takes them again an hour later", async () => {
  let now = new Date("2026-11-05T10:00:00Z");
  await using team = await startTeam({ clock: () => now, env: { KNACK_TASKS_PER_HOUR: "2" } });
  for (const _ of [1, 2]) expect((await team.ask(JUNIPER)).text()).toContain("+$360.00");
  const calls = team.stripe.requests.length;
  const refused = await team.ask(JUNIPER);
  expect(refused.lastReply()).toContain("I take at most 2 tasks an hour from one person (KNACK_TASKS_PER_HOUR)");
  expect(team.stripe.requests).toHaveLength(calls);
  expect((await team.ask(JUNIPER, { user: SAM })).text()).toContain("+$360.00");

  now = new Date("2026-11-05T11:00:00Z");
  await refused.click("Try again");
  expect(await refused.figures()).toEqual({ seats: 36_000 });
});

it("calls the model no more once the day's tokens are spent, says so, and still runs its methods", async () => {
  const route = () => ({ methodId: "billing-support", inputs: [{ name: "customer", value: "Juniper Labs" }] });
  await using team = await startTeam({ replies: { route }, env: { KNACK_MODEL_TOKENS_PER_DAY: "100" } });
  const vague = "Priya over at Juniper Labs is grumbling about money again";
  expect((await team.ask(vague)).text()).toContain("+$360.00");
  await team.restart();
  expect((await team.ask(vague)).lastReply()).toContain("The model has used today's 100 tokens");
  expect((await team.ask(JUNIPER)).text()).toContain("+$360.00");
  expect(team.model.asked).toHaveLength(1);
});

it("expires old traces, records and messages, and keeps cases and what stops a second note", async () => {
  let now = new Date("2026-11-05T10:00:00Z");
  await using team = await startTeam({ methods: "shipped", clock: () => now });
  const [confirmed, plain] = [await team.ask(ACME), await team.ask(HARBOR)];
  await confirmed.click("Looks right");
  now = new Date("2026-11-20T10:00:00Z");
  const recent = await team.ask(JUNIPER);
  const ids = await Promise.all([confirmed, plain, recent].map(async (thread) => (await thread.run()).id));
  const fixtures = await team.knack.store.fixtures.count();

  now = new Date("2026-12-05T10:00:01Z");
  await team.restart();
  await team.settle();
  const { store } = team.knack;
  const kept = (table) => Promise.all(ids.map(async (id) => (await table.get(id)) !== undefined));
  expect(await kept(store.traces)).toEqual([false, false, true]);
  expect(await kept(store.outbox)).toEqual([false, false, true]);
  expect(await kept(store.fixtures)).toEqual([true, false, true]);
  expect(await store.fixtures.count()).toBe(fixtures - 1);

  await plain.click("Looks right");
  expect(team.lastEphemeral()).toContain("That run's records have expired");
  await plain.click("How did you get that?");
  await plain.reply("seats=225");
  expect(plain.lastReply()).toContain("expired");
  expect((await runKnack(team.env, "write", ids[1])).status).toBe(0);
  expect(team.notes()).toHaveLength(2);
});

it("backs up while serving, and a server on the backup knows what was learned", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await (await team.ask(ACME)).reply(AS_PAIRS);
  await team.ask("remember that Globex pays by wire");
  const folder = join(tempDir(), "backup");
  const { status, stdout } = await runKnack(team.env, "backup", folder, "--with-key");
  expect([status, stdout]).toEqual([0, expect.stringContaining("The key is beside it")]);

  await team.restart({ KNACK_DATA_DIR: folder });
  expect(await (await team.ask(HARBOR)).figures()).toEqual({ plan: 30_000, credits: -7500 });
  expect((await team.ask("what do you know about Globex?")).text()).toContain("pays by wire");
  expect(await team.version()).toBe(3);
});

it("takes a task from the terminal beside the server, and both use what it taught", async () => {
  await using team = await startTeam();
  const { status, stdout } = await runKnack(team.env, "ask", HARBOR);
  expect([status, stdout]).toEqual([0, expect.stringContaining("Learned: billing-support v2")]);
  await team.ask(ACME);
  expect([team.searches(), team.notes().length]).toEqual([1, 2]);
});
