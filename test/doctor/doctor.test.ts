import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { shippedPath } from "../../src/base/resources.ts";
import { startLoopback } from "../../src/demo/loopback.ts";
import { startStandIns } from "../../src/demo/stage.ts";
import { examine } from "../../src/doctor/doctor.ts";
import { writeFiles } from "../../src/method/files.ts";
import { readFiles } from "../../src/method/folder.ts";
import { loadSettings } from "../../src/app/settings.ts";
import { openDatabase } from "../../src/store/database.ts";
import { completion } from "../support/scripted-model.ts";

const STARTER = shippedPath("fixtures", "starter");
const SCOPES = parse(await readFile(shippedPath("manifest.yml"), "utf8")).oauth_config.scopes.bot;
let standIns;
let dataDir;

function answer(standIn, path, reply) {
  const earlier = standIn.mishap;
  standIn.mishap = (request) => (request.url.pathname.includes(path) ? { reply } : earlier(request));
}

function signInAs(scopes, identity = { bot_id: "B1" }) {
  const body = { ok: true, team_id: "T1", team: "Team", user_id: "U1", ...identity };
  answer(standIns.slack, "auth.test", { body, headers: { "x-oauth-scopes": scopes.join(",") } });
}

const settingsWith = (env) =>
  loadSettings({ ...standIns.env, STRIPE_API_KEY: "rk_live_standin", KNACK_METHODS_DIR: STARTER, ...env });
const findingsFor = (env) => examine(() => settingsWith(env));

/** What a user has to act on, as one line each. */
async function troubles(env) {
  const findings = (await findingsFor(env)).filter((finding) => "fix" in finding);
  return findings.map(({ status, area, text, fix }) => `${status} ${area}: ${text} ${fix}`);
}
const only = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

beforeEach(async () => {
  standIns = await startStandIns();
  dataDir = standIns.env.KNACK_DATA_DIR;
  signInAs(SCOPES);
});
afterEach(() => standIns[Symbol.asyncDispose]());

it("finds nothing wrong with a sound set-up, and writes nothing anywhere", async () => {
  const { slack, intercom, stripe } = standIns;
  const env = { SLACK_APP_TOKEN: slack.appToken, KNACK_OWNERS: "U0OLIVE", KNACK_CHANNELS: "C0SUPPORT" };
  expect(await troubles({ ...env, KNACK_METHODS_DIR: undefined })).toEqual([]);
  expect(slack.requests.map(({ url }) => url.pathname).sort()).toEqual(
    ["apps.connections.open", "auth.test", "conversations.info", "users.info"].map((name) => `/api/${name}`),
  );
  const isRead = ({ method, url }) => method === "GET" || url.pathname.endsWith("/search");
  expect([...intercom.requests, ...stripe.requests].filter((request) => !isRead(request))).toEqual([]);
  expect(await readdir(dataDir)).toEqual([]);
});

it("reports each bad setting, and sends no key anywhere meanwhile", async () => {
  expect(await troubles({ PORT: "eighty", STRIPE_API_URL: "proxy" })).toEqual(
    only(/^failed settings: STRIPE_API_URL must be a URL/, /^failed settings: PORT must be a whole number/),
  );
  expect(standIns.slack.requests).toEqual([]);
});

describe("Slack", () => {
  it("names the scopes that are missing", async () => {
    signInAs(SCOPES.filter((scope) => !["im:write", "users:read.email"].includes(scope)));
    expect(await troubles()).toEqual(only(/^failed slack: .*: im:write, users:read.email\. .*reinstall/));
  });

  it("tells the two tokens apart, and quotes neither", async () => {
    standIns.slack.mishap = () => undefined;
    const found = await troubles({ SLACK_BOT_TOKEN: "xoxb-wrong", SLACK_APP_TOKEN: "xapp-wrong" });
    expect(found).toEqual(only(/Set SLACK_BOT_TOKEN/, /connections:write, and set SLACK_APP_TOKEN/));
    expect(found.join()).not.toContain("-wrong");
  });

  it("refuses a person's token", async () => {
    signInAs(SCOPES, {});
    expect(await troubles()).toEqual(only(/a person's, not a bot's/));
  });

  it("finds an owner or a channel that does not exist, and a missing way in", async () => {
    expect(await troubles({ KNACK_OWNERS: "U0NOBODY", KNACK_CHANNELS: "C0NOWHERE", SLACK_SIGNING_SECRET: "" })).toEqual(
      only(/needs SLACK_APP_TOKEN/, /invite @Knack in C0NOWHERE/, /U0NOBODY.*Correct KNACK_OWNERS/),
    );
  });
});

describe("Intercom", () => {
  it.each([
    ["Europe", "us", "eu"],
    ["Australia", "eu", "au"],
    ["US", "eu", "us"],
  ])("holds a workspace in %s against the setting %s", async (hosted, set, wanted) => {
    standIns.intercom.data.region = hosted;
    expect(await troubles({ INTERCOM_REGION: set })).toEqual(only(`Set INTERCOM_REGION=${wanted}`));
  });

  it("names a missing permission, and an author who is no teammate", async () => {
    answer(standIns.intercom, "/conversations", { status: 403, body: {} });
    expect(await troubles({ INTERCOM_ADMIN_ID: "1" })).toEqual(
      only(/permission "Read conversations"/, /names no teammate/),
    );
  });

  it.each([
    [401, /Copy INTERCOM_ACCESS_TOKEN/],
    [503, /check the network and INTERCOM_API_URL/],
  ])("tells a bad token from an outage (%i)", async (status, fix) => {
    answer(standIns.intercom, "/", { status, body: {} });
    expect(await troubles()).toEqual(only(fix));
  });
});

describe("Stripe", () => {
  const refusal = (status) => ({
    status,
    body: { error: { type: "invalid_request_error", message: "rk_live_***din" } },
  });

  it("fails for a permission that the methods need, and warns for one that they can do without", async () => {
    for (const path of ["/invoices", "/coupons"]) answer(standIns.stripe, path, refusal(403));
    expect(await troubles()).toEqual(only(/^failed stripe: .*Read on Invoices/, /^warning stripe: .*Read on Coupons/));
  });

  it("reports a bad key once, without Stripe's quote of it", async () => {
    answer(standIns.stripe, "/", refusal(401));
    const found = await troubles();
    expect(found).toEqual(only(/^failed stripe: .*refused the key/));
    expect(found[0]).not.toContain("***");
  });

  it("warns about a key that can write, and a test key", async () => {
    expect(await troubles({ STRIPE_API_KEY: "sk_test_1" })).toEqual(only(/can also write/, /test key/));
  });
});

describe("the model", () => {
  async function troublesWith(content, spoil = () => {}) {
    const server = await startLoopback(({ url }) => ({
      body: url.pathname.endsWith("/embeddings") ? { data: [{ embedding: [3, 4] }] } : completion({ content }),
    }));
    spoil(server);
    return troubles({ OPENAI_BASE_URL: server.url, KNACK_EMBEDDING_MODEL: "small" }).finally(() => server.close());
  }
  const FOLLOWED = '{"self_test":"schema_was_followed"}';

  it("passes when it follows the schema, and fails when it only talks", async () => {
    expect(await troublesWith(FOLLOWED)).toEqual([]);
    expect(await troublesWith("Yes.")).toEqual(only(/^failed model: .*has structured output/));
  });

  it("tells a bad key from a wrong embedding model", async () => {
    const refusing = (path, status) => (server) => answer(server, path, { status, body: {} });
    expect(await troublesWith(FOLLOWED, refusing("/chat", 401))).toEqual(only(/did not accept the key/));
    expect(await troublesWith(FOLLOWED, refusing("/embeddings", 404))).toEqual(only(/Set KNACK_EMBEDDING_MODEL/));
  });
});

describe("the store", () => {
  it("says where the key is, and notices one that is exposed, wrong or lost", async () => {
    await (await openDatabase(settingsWith())).close();
    const keyFile = join(dataDir, "encryption.key");
    expect(await findingsFor()).toContainEqual({ area: "store", status: "ok", text: expect.stringContaining(keyFile) });
    await chmod(keyFile, 0o644);
    expect(await troubles()).toEqual(only(/^warning store: .*chmod 600/));
    expect(await troubles({ KNACK_ENCRYPTION_KEY: "another key altogether" })).toEqual(only(/cannot be decrypted/));
    await rm(keyFile);
    expect(await troubles()).toEqual(only(/^failed store: .*there is no key at/));
    expect(await readdir(dataDir)).not.toContain("encryption.key");
  });

  it("reports a damaged file, and a data folder that is a file", async () => {
    const file = join(dataDir, "knack.db");
    await writeFile(file, "This is no database, and never was one.");
    expect(await troubles()).toEqual(only(/^failed store: .*damaged/));
    expect(await troubles({ KNACK_DATA_DIR: join(file, "data") })).toEqual(only(/is not a folder/));
  });
});

describe("the methods", () => {
  it("names the file and line of each broken folder, and an id that is used twice", async () => {
    const starter = await readFiles(STARTER);
    const dir = join(dataDir, "methods");
    await writeFiles(join(dir, "a"), { ...starter, "answer.js": "\nexport default (" });
    await writeFiles(join(dir, "b"), starter);
    await writeFiles(join(dir, "c"), { "method.yaml": "id: [" });
    expect(await troubles({ KNACK_METHODS_DIR: dir })).toEqual(
      only(/a\/answer\.js:2: SyntaxError/, /are both "starter"/, /c\/method\.yaml:1: .*knack check/),
    );
  });

  it("reports a folder that is empty or missing, and a method whose service has no key", async () => {
    expect(await troubles({ KNACK_METHODS_DIR: dataDir })).toEqual(only(/There are no methods/));
    expect(await troubles({ KNACK_METHODS_DIR: join(dataDir, "none") })).toEqual(only(/Set KNACK_METHODS_DIR/));
    expect(await troubles({ STRIPE_API_KEY: "" })).toEqual(only(/^warning methods: .*Set STRIPE_API_KEY/));
  });
});
