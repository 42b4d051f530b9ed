// Installs what is committed, as a user would, in a folder that knows nothing of this checkout.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { startStandIns } from "../../src/demo/stage.ts";

const scratch = await mkdtemp(join(tmpdir(), "knack-install-"));
const clone = join(scratch, "clone");
const run = promisify(execFile);

/** `npm test` describes this checkout in the environment. Only the user's own npm settings may reach another install. */
const OF_THIS_RUN = /^npm_(?!config_)|^npm_config_(local_prefix|global_prefix|prefix)$|^INIT_CWD$/;
const npmEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name)));
const npm = (cwd, ...args) =>
  run("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], { cwd, env: npmEnv, maxBuffer: 1e8 });

beforeAll(() => run("git", ["clone", "--quiet", shippedPath(), clone]));
afterAll(() => rm(scratch, { recursive: true, force: true }));

it("does not build when a checkout installs its packages", async () => {
  await npm(clone, "ci");
  expect(existsSync(join(clone, "dist"))).toBe(false);
});

describe.each([
  ["npm pack", async () => join(clone, (await npm(clone, "pack")).stdout.trim().split("\n").at(-1))],
  ["a git URL", async () => `git+file://${clone}`],
])("installed from %s", (way, source) => {
  const project = join(scratch, way.replaceAll(" ", "-"));
  const command = join(project, "node_modules", ".bin", "knack");
  const options = (env) => ({ cwd: project, env: { PATH: process.env.PATH, ...env } });
  const knack = async (...args) => (await run(command, args, options())).stdout;

  beforeAll(async () => {
    await mkdir(project);
    await writeFile(join(project, "package.json"), '{ "private": true }');
    await npm(project, "install", await source());
  });

  it("knows its version", async () => {
    const { version } = JSON.parse(await readFile(join(clone, "package.json"), "utf8"));
    expect(await knack("--version")).toBe(`${version}\n`);
  });

  it("gives an older Node one line", async () => {
    const asOlder = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.19.0'})";
    await expect(run(process.execPath, ["--import", asOlder, command, "demo"], options())).rejects.toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^Knack needs Node 24 .* this is Node 20\.19\.0\..*\n$/),
    });
  });

  it("plays the demo", async () => {
    expect(JSON.parse(await knack("demo", "--json"))).toMatchObject({ isLearned: true, unrecorded: 0 });
  });

  it("starts a method that passes its checks", async () => {
    await knack("methods", "new", "owed");
    expect(await knack("check", "owed")).toMatch(/^owed: (\d+) of \1 rows pass/);
  });

  it("passes the doctor, serves an answer in Slack, and stops in good order", async () => {
    await using standIns = await startStandIns();
    const { slack } = standIns;
    const env = { ...standIns.env, KNACK_LOG_LEVEL: "info" };
    expect(JSON.parse((await run(command, ["doctor", "--json"], options(env))).stdout).ok).toBe(true);

    const server = spawn(command, ["serve"], options(env));
    const exited = once(server, "exit");
    try {
      const log = [];
      createInterface(server.stderr).on("line", (line) => log.push(line));
      const patiently = { timeout: 300_000 };
      await expect.poll(() => log.join("\n"), patiently).toContain('"msg":"serving"');
      const { url } = JSON.parse(log.find((line) => line.includes('"msg":"serving"')));
      expect((await fetch(`${url}/healthz`)).status).toBe(200);
      slack.sendEventsTo(`${url}/slack/events`);
      const thread = await slack.mention("U0MAYA", "C0SUPPORT", "Why did Harbor's invoice change?");
      await expect.poll(() => slack.replies(thread).at(-1)?.text, patiently).toContain("+$225.00");
    } finally {
      server.kill("SIGTERM");
    }
    expect(await exited).toEqual([0, null]);
  });
});
