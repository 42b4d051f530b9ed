import { chmodSync, closeSync, openSync, readdirSync, statSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, it, vi } from "vitest";
import { damageToIndex } from "../../src/memory/search/sqlite.ts";
import { until } from "../store/site.ts";
import { AS_PAIRS, GOOD, RIGHT } from "../support/revisions.ts";
import { ACME, FIRST_ATTEMPT, HARBOR, JUNIPER, MAYA, SAM, startTeam } from "../support/team.ts";
import { runKnack, spawnServe, untilIdle } from "./served.ts";
import { startStandIns } from "../support/stand-ins.ts";

const preloading = (file) => ["--import", join(import.meta.dirname, file)];
const slackSays = (error) => ({ reply: { body: { ok: false, error } } });

async function startWatchedTeam(options = {}) {
  const logged: string[] = [];
  const team = await startTeam({ ...options, log: pino({}, { write: (line) => void logged.push(line) }) });
  await team.settle();
  return Object.assign(team, {
    logged: () => logged.join(""),
    metrics: async () => (await (await fetch(`${team.url}/metrics`)).text()).split("\n"),
    async health() {
      const response = await fetch(`${team.url}/healthz`);
      return { status: response.status, ...(await response.json()) };
    },
  });
}

describe("a revoked Slack token", () => {
  it.each([
    ["before the task starts", () => true],
    ["when the answer is ready", ({ url }) => url.pathname.endsWith("/chat.postMessage")],
  ])("loses nothing and shows everywhere, %s", async (_when, isRefused) => {
    await using team = await startWatchedTeam();
    team.slack.mishap = (request) => (isRefused(request) ? slackSays("token_revoked") : undefined);
    const at = await team.slack.mention(MAYA, "C0SUPPORT", HARBOR);
    await until(async () => (await team.health()).status === 503);
    expect(await team.health()).toMatchObject({ ok: false, store: true, slack: false });
    expect(await team.metrics()).toContain('knack_up{part="slack"} 0');
    expect(team.logged()).toMatch(/token_revoked. Check SLACK_BOT_TOKEN.*a service refuses its token/);

    team.slack.mishap = () => undefined;
    await team.settle();
    expect(team.slack.replies(at).filter(({ text }) => text.includes("+$225.00"))).toHaveLength(1);
    expect(team.notes()).toHaveLength(1);
    await until(async () => !(await team.health()).problems);
    expect(await team.health()).toEqual({ status: 200, ok: true, store: true, slack: true });
  });
});

it("keeps an answer that a channel will not take, and reports the outbox as stuck until it does", async () => {
  await using team = await startWatchedTeam();
  team.slack.mishap = ({ url }) => (url.pathname.endsWith("postMessage") ? slackSays("not_in_channel") : undefined);
  const at = await team.slack.mention(MAYA, "C0SUPPORT", HARBOR);
  await until(async () => (await team.health()).problems);
  expect(await team.health()).toMatchObject({ status: 200, problems: [{ part: "outbox" }] });
  expect(await team.metrics()).toContain('knack_up{part="outbox"} 0');
  expect(team.logged()).toMatch(/Invite Knack to the channel.*message kept for later/);

  team.slack.mishap = () => undefined;
  await team.settle();
  expect(team.slack.replies(at).filter(({ text }) => text.includes("+$225.00"))).toHaveLength(1);
  await until(async () => !(await team.health()).problems);
});

it("stays at 200 for a permission that it can do without, and gives 503 once Stripe refuses the key", async () => {
  await using team = await startWatchedTeam();
  team.intercom.data.missingPermissions = ["Read tickets"];
  team.stripe.data.missingPermissions = ["coupon_read"];
  await team.restart();
  expect((await team.ask(ACME)).text()).toContain("+$480.00");
  expect(await team.health()).toEqual({ status: 200, ok: true, store: true, slack: true });

  team.stripe.mishap = () => ({ reply: { status: 401, body: { error: { message: "Expired key" } } } });
  expect((await team.ask(HARBOR)).text()).toContain("Check STRIPE_API_KEY");
  expect(await team.health()).toMatchObject({ status: 503, problems: [{ part: "stripe" }] });
  expect(await team.metrics()).toContain('knack_up{part="stripe"} 0');

  team.stripe.mishap = () => undefined;
  await team.ask(HARBOR);
  expect(await team.health()).toMatchObject({ status: 200 });
});

it("reports a poll of Intercom that fails, until one works", async () => {
  await using team = await startWatchedTeam();
  const broken = { reply: { status: 400, body: { errors: [{ code: "bad_request" }] } } };
  team.intercom.mishap = ({ url }) => (url.pathname === "/conversations/search" ? broken : undefined);
  await team.restart();
  await team.settle();
  expect(await team.health()).toMatchObject({ status: 200, problems: [{ part: "intercom.poll" }] });
  expect(await team.metrics()).toContain('knack_up{part="intercom.poll"} 0');
  expect(team.logged()).toMatch(/intercom.poll.*bad_request.*a job failed/);

  team.intercom.mishap = () => undefined;
  await team.restart();
  await team.settle();
  expect(await team.health()).not.toHaveProperty("problems");
});

it("answers `help` while Stripe leaves 20 tasks waiting", async () => {
  await using team = await startTeam();
  team.stripe.mishap = () => "hang";
  for (let count = 0; count < 20; count++) await team.slack.mention(MAYA, "C0SUPPORT", JUNIPER);
  const help = await team.slack.mention(SAM, "C0SUPPORT", "help");
  await until(() => team.slack.replies(help).length > 0);
  // None has got as far as a second attempt, which would follow its first time-out.
  expect(team.stripe.requests.length).toBeLessThanOrEqual(20);

  team.stripe.mishap = () => ({ reply: { status: 400, body: { error: { message: "Gone" } } } });
  team.stripe.server.closeAllConnections();
  await team.settle();
});

it("sets aside a task that kills the server, tells its asker, and takes it up again on a click", async () => {
  await using standIns = await startStandIns();
  const { slack } = standIns;
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT };
  const start = async (DIE_ON) => {
    const served = await spawnServe({ ...env, DIE_ON }, preloading("die-on.ts"));
    slack.sendEventsTo(`${served.url}/slack/events`);
    return served;
  };
  let served = await start("/v1/customers/search");
  const at = await slack.mention(MAYA, "C0SUPPORT", HARBOR);
  for (let crashes = 0; crashes < 4; crashes++) {
    await served.exited;
    // It may be dead again before it says that it is serving.
    served = await start("/v1/customers/search").catch(() => served);
  }
  await using last = served;
  await untilIdle(last);
  expect(slack.replies(at)).toMatchObject([{ text: expect.stringContaining("set it aside"), buttons: ["Try again"] }]);
  expect(last.lines.join()).toContain("ended the process each time it ran");

  await last.end("SIGTERM");
  await using mended = await start("nothing");
  await slack.click(MAYA, at, "Try again");
  await untilIdle(mended);
  expect(slack.replies(at)[1].text).toContain("+$225.00");
});

it("tells the thread of a lesson that is set aside, and learns it on a click, with time to write code", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  const { model, store } = team.knack;
  const { insert } = store.jobs;
  const { get } = store.marks;
  const thread = await team.ask(ACME);
  // As if it had been cut off twice, and had then ended the process twice by itself.
  store.jobs.insert = (job) => insert(job, job.kind === "learn" ? 2 : 0);
  store.marks.get = async (id) => (id.startsWith("crashes:") ? 2 : get(id));
  await thread.reply(AS_PAIRS);
  expect(thread.replies().at(-1)).toMatchObject({ text: expect.stringContaining("set it aside") });

  store.jobs.insert = insert;
  const asked = vi.spyOn(model, "ask");
  await thread.click("Try again");
  expect(await thread.figures()).toEqual(RIGHT);
  expect(asked.mock.calls).toMatchObject([[{ purpose: "revise_method", isLong: true }]]);
});

it("refuses to serve on a store that it cannot write, and names the file", async () => {
  await using standIns = await startStandIns();
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT };
  const dir = env.KNACK_DATA_DIR;
  await runKnack(env, "methods", "list");
  chmodSync(dir, 0o777);
  for (const file of readdirSync(dir)) chmodSync(join(dir, file), file === "knack.db" ? 0o444 : 0o777);
  await expect(spawnServe(env, preloading("unprivileged.ts"))).rejects.toThrow(
    /at its start:\nThe store cannot be written: \S+knack.db is read-only[^\n]+$/,
  );
});

it.each([
  ["from its first byte", (file) => writeFileSync(file, "This is no database. ".repeat(500))],
  [
    "in its last pages",
    (file) => {
      const [half, handle] = [statSync(file).size / 2, openSync(file, "r+")];
      writeSync(handle, Buffer.alloc(half, 0xab), 0, half, half);
      closeSync(handle);
    },
  ],
])("rebuilds a search index that is damaged %s", async (_where, damage) => {
  await using standIns = await startStandIns();
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT };
  await runKnack(env, "memory", "remember", "Refunds above 500 euros need approval from finance.");
  for (const command of [["reindex"], ["search", "refunds"]]) {
    expect(damageToIndex(env.KNACK_DATA_DIR)).toBeUndefined();
    damage(join(env.KNACK_DATA_DIR, "memory-index.db"));
    expect(damageToIndex(env.KNACK_DATA_DIR)).toBeDefined();
    const { status, stdout, stderr } = await runKnack(env, "memory", ...command);
    expect({ status, stdout }, stderr).toEqual({
      status: 0,
      stdout: expect.stringMatching(/\b1 note|above 500 euros/),
    });
  }
});
