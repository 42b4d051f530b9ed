import { execFile } from "node:child_process";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { pino } from "pino";
import { expect, it, onTestFinished } from "vitest";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { ACME, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { addressOf, browserAt, linkFor, METHOD, proposeEdit, signIn } from "./support.ts";

const MINUTE = 60_000;

it("shows nothing without a sign-in, and nothing on the webhook port", async () => {
  await using team = await startTeam();
  const stranger = browserAt(await addressOf(team));
  for (const path of ["/", `/methods/${METHOD}`, "/runs", "/learning", "/chat", "/demo"]) {
    expect(await stranger.get(path)).toMatchObject({ status: 401, text: expect.stringContaining("knack console") });
  }
  expect(await addressOf(team)).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await browserAt(team.url).get("/")).status).toBe(404);
});

it("lets a link survive previews, and work for one of two who race with it", async () => {
  await using team = await startTeam();
  const link = await linkFor(team, MAYA);
  const browsers = [browserAt(await addressOf(team)), browserAt(await addressOf(team))];
  for (const browser of browsers) expect((await browser.get(link)).text).toContain("signing in as Maya");
  expect(browsers[0].cookies.size).toBe(0);
  const pages = await Promise.all(browsers.map((browser) => browser.press("Continue")));
  expect(pages.map(({ status }) => status).sort()).toEqual([200, 401]);
  expect((await browsers[0].get(link)).text).toContain("no longer works");
});

it("takes a double click on Continue, and goes on to the page that was asked for", async () => {
  await using team = await startTeam();
  const browser = browserAt(await addressOf(team));
  await browser.get("/runs?customer=acme");
  await browser.get("/favicon.ico");
  const [{ action, fields }] = (await browser.get(await linkFor(team, MAYA))).forms;
  // The browser drops the reply to the first click, and its cookie with it.
  await browserAt(await addressOf(team)).send(action, { fields });
  expect((await browser.send(action, { fields })).markup).toContain('name="customer" value="acme"');
});

it("asks before another person's link replaces a session", async () => {
  await using team = await startTeam();
  const [maya, link] = [await signIn(team, MAYA), await linkFor(team, SAM)];
  expect((await maya.get(link)).text).toMatch(/This link is for Sam.*Stay signed in as Maya/);
  await maya.press("sign in as Sam", { replaces: "" });
  expect((await maya.get("/")).text).toContain("Maya Sign out");
  await maya.get(link);
  expect((await maya.press("sign in as Sam")).text).toContain("Sam Sign out");
});

it("ends a link after 10 minutes, and a session after 12 hours or on signing out", async () => {
  let now = Date.parse(DEMO_NOW);
  await using team = await startTeam({ clock: () => new Date(now) });
  const [link, maya, sam] = [await linkFor(team, MAYA), await signIn(team, MAYA), await signIn(team, SAM)];
  expect(maya.lastCookie).toMatch(/HttpOnly; SameSite=Lax/);
  const kept = new Map(sam.cookies);
  await sam.press("Sign out");
  for (const cookie of kept) sam.cookies.set(...cookie);
  expect((await sam.get("/")).status).toBe(401);

  now += 11 * MINUTE;
  expect((await maya.get(link)).status).toBe(401);
  expect((await maya.get("/")).status).toBe(200);
  now += 12 * 60 * MINUTE;
  expect((await maya.get("/")).status).toBe(401);
});

it("keeps a session across a restart, but not for someone who has left", async () => {
  await using team = await startTeam();
  const [maya, sam] = [await signIn(team, MAYA), await signIn(team, SAM)];
  team.slack.data.users.find(({ id }) => id === SAM).deleted = true;
  // A restart also empties the cache of people, which would otherwise take five minutes.
  await team.restart();
  const statusOf = async ({ cookies }) => {
    const browser = browserAt(await addressOf(team));
    for (const cookie of cookies) browser.cookies.set(...cookie);
    return (await browser.get("/")).status;
  };
  expect([await statusOf(maya), await statusOf(sam)]).toEqual([200, 401]);
});

it("gives a link in Slack only to whoever clicks, and stores it nowhere", async () => {
  await using team = await startTeam();
  const thread = await team.ask("console");
  await thread.click("Sign in to the console", SAM);
  const [, link, token] = /\((http\S+token=(\w+))\)/.exec(team.lastEphemeral(SAM));
  expect((await browserAt(await addressOf(team)).get(link)).text).toContain("signing in as Sam");
  expect(team.slack.ephemerals(MAYA)).toEqual([]);
  const { marks, outbox } = team.knack.store;
  expect(JSON.stringify([thread.text(), await Array.fromAsync(marks.scan()), await outbox.list()])).not.toContain(
    token,
  );
});

it("signs the operator in with a link from another process", async () => {
  await using team = await startTeam({ clock: () => new Date() });
  const verdict = await proposeEdit(team);
  const env = { ...team.env, PATH: process.env.PATH, KNACK_HOME: team.env.KNACK_DATA_DIR };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["src/cli/main.ts", "console", "--approve", "--json"],
    { env },
  );
  const browser = browserAt(await addressOf(team));
  await browser.get(JSON.parse(stdout).url);
  expect((await browser.press("Continue")).text).toContain("The operator");
  await browser.press("Approve");
  await team.settle();
  expect((await team.knack.store.verdicts.get(verdict.id)).state).toBe("approved");
});

it("refuses a form without its token or from another site, and a name that is not its own", async () => {
  await using team = await startTeam();
  await team.ask(ACME);
  const olive = await signIn(team, OLIVE);
  const othersToken = (await signIn(team, MAYA)).page.forms[0].fields.csrf;
  for (const [typed, headers] of [[{ csrf: "" }], [{ csrf: othersToken }], [{}, { origin: "https://other.example" }]]) {
    await olive.get(`/methods/${METHOD}`);
    expect((await olive.press("Roll back", typed, headers)).status).toBe(403);
  }
  expect(await team.version()).toBe(2);
  expect((await olive.send("/", { headers: { host: "other.example" } })).status).toBe(421);
  expect((await olive.send("/act", { fields: { name: "x".repeat(100_000) } })).status).toBe(413);
  const { headers } = await olive.get(`/methods/${METHOD}`);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect(headers["cache-control"]).toBe("no-store");
  expect((await olive.press("Roll back", { back: "//other.example" })).text).toContain("What Knack has been taught");
});

it("works behind a proxy, whether or not that takes the path's prefix off", async () => {
  await using team = await startTeam({ env: { KNACK_CONSOLE_URL: "https://tools.example/knack/" } });
  expect(await linkFor(team, OLIVE)).toMatch(/^https:\/\/tools\.example\/knack\/sign-in\?token=/);
  const olive = await signIn(team, OLIVE, { host: "tools.example", origin: "https://tools.example" });
  expect(olive.lastCookie).toMatch(/Path=\/knack;.*Secure/);
  for (const path of [`/knack/methods/${METHOD}`, `/methods/${METHOD}`, "/knack"]) {
    const { status, markup } = await olive.get(path);
    expect(status).toBe(200);
    expect(markup.match(/(?:href|src|action)="(?!\/knack\/|#)[^"]*"/g)).toBeNull();
  }
});

it("still serves when the console's port is taken, says so, and hands out no link to that port", async () => {
  const other = createServer();
  await new Promise((resolve) => other.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => other.close());
  const logged = [];
  const log = pino({ level: "warn" }, { write: (line) => logged.push(line) });
  await using team = await startTeam({ log, env: { KNACK_CONSOLE_PORT: String(other.address().port) } });
  expect(logged.join()).toMatch(/EADDRINUSE.*KNACK_CONSOLE_PORT.*serving without the console/);
  expect((await team.ask(ACME)).text()).toContain("$480");
  await (await team.ask("console")).click("Sign in to the console");
  expect(team.lastEphemeral()).toContain("The console is not running");
});
