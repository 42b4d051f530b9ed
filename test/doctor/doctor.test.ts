import { execFile } from "node:child_process";
import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { loadSettings } from "../../src/app/settings.ts";
import { shippedPath } from "../../src/base/resources.ts";
import { startStandIns } from "../../src/demo/stage.ts";
import { examine, examineSandbox } from "../../src/doctor/doctor.ts";
import { writeFiles } from "../../src/method/files.ts";
import { readFiles } from "../../src/method/folder.ts";
import { openDatabase } from "../../src/store/database.ts";
import { runKnack } from "../ops/served.ts";
import { SERVER_KINDS, startModelServer } from "../support/model-servers.ts";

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
  const isRead = ({ method, url }) => method === "GET" || /\/(search|create_preview)$/.test(url.pathname);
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

  it("only warns about a scope that Knack can do without", async () => {
    standIns.slack.mishap = () => undefined;
    standIns.slack.data.scopes = SCOPES.filter((scope) => scope !== "usergroups:read");
    expect(await troubles()).toEqual(only(/^warning slack: .*usergroups:read\. Nobody counts as a member/));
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

  it("finds an owner who has left, and a channel that Knack is not in", async () => {
    const { users, channels } = standIns.slack.data;
    users.find(({ id }) => id === "U0OLIVE").deleted = true;
    channels[0].is_member = false;
    expect(await troubles({ KNACK_OWNERS: "U0OLIVE", KNACK_CHANNELS: "C0SUPPORT" })).toEqual(
      only(/Knack is not in C0SUPPORT/, /U0OLIVE is deactivated/),
    );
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
    ["Read and list users and companies", "failed"],
    ["Read conversations", "failed"],
    ["Read admins", "failed"],
    ["Read tickets", "warning"],
    ["Read and List articles", "warning"],
  ])("names %s when only that is missing", async (permission, status) => {
    standIns.intercom.data.missingPermissions = [permission];
    expect(await troubles()).toEqual(only(`^${status} intercom: .*give the app the permission "${permission}"`));
  });

  it.each([
    ["contacts", '"name"'],
    ["contacts", '"email","operator":"="'],
    ["contacts", "custom_attributes"],
    ["conversations", "updated_at"],
    ["conversations", '"contact_ids","operator":"="'],
    ["conversations", '"contact_ids","operator":"IN"'],
    ["tickets", "updated_at"],
  ])("finds that the search of %s by %s is refused", async (kind, filter) => {
    standIns.intercom.mishap = ({ url, body }) =>
      url.pathname === `/${kind}/search` && body.includes(filter) ? { reply: { status: 400, body: {} } } : undefined;
    expect(await troubles()).toEqual(
      only(`^failed intercom: Could not search Intercom's ${kind}: Intercom answered 400`),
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

  it.each([
    ["customer_read", "failed", "Customers"],
    ["invoice_read", "failed", "Invoices"],
    ["subscription_read", "failed", "Subscriptions"],
    ["charge_read", "failed", "Charges and Refunds"],
    ["payment_intent_read", "warning", "Payment Intents"],
    ["plan_read", "warning", "Prices"],
    ["product_read", "warning", "Products"],
    ["coupon_read", "warning", "Coupons"],
    ["dispute_read", "warning", "Disputes"],
    ["credit_note_read", "warning", "Credit notes"],
  ])("names %s once when only that is missing", async (permission, status, name) => {
    standIns.stripe.data.missingPermissions = [permission];
    expect(await troubles()).toEqual(only(`^${status} stripe: .*give it Read on ${name}\\.$`));
  });

  it.each([
    ["create_preview", "stripe.invoices.upcoming"],
    ["customers/search", "stripe.customers.search"],
    ["refunds", "stripe.refunds.list"],
  ])("finds that only %s fails", async (path, tool) => {
    answer(standIns.stripe, path, { status: 502, body: { error: { message: "Bad gateway" } } });
    expect(await troubles()).toEqual(only(`^failed stripe: ${tool}: .*status 502`));
  });

  it("finds a permission that only an expansion needs", async () => {
    const reply = { status: 403, body: { error: { message: "It needs 'rak_payment_record_read'." } } };
    standIns.stripe.mishap = ({ url }) => (url.search.includes("payments") ? { reply } : undefined);
    expect(await troubles()).toEqual(only(/^warning stripe: .*lacks the permission rak_payment_record_read/));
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
  async function troublesWith(kind, { dialect = kind, spoil = () => {}, ...changes } = {}) {
    await using server = await startModelServer(kind, changes);
    spoil(server);
    const env = { OPENAI_BASE_URL: server.baseUrl, KNACK_MODEL: "small", KNACK_EMBEDDING_MODEL: "small" };
    return await troubles({ ...env, KNACK_MODEL_DIALECT: dialect });
  }

  it.each(SERVER_KINDS)("passes %s in its own dialect", async (kind) => {
    expect(await troublesWith(kind)).toEqual([]);
  });

  it.each([
    ["only talks, whatever the schema", "anthropic", { dialect: "" }, /^failed model: .*has structured output/],
    ["refuses tools in this API", "openai", { dialect: "" }, /^failed model: .*responses.*KNACK_MODEL_DIALECT/],
    ["calls no tool", "azure", { call: null }, /^failed model: The model did not call the tool/],
    ["cuts the prompt unseen", "ollama", { dialect: "", context: 4096 }, /^failed model: .*read only 2050/],
    ["has a small context", "ollama", { context: 16_384 }, /^warning model: .*16384.*OLLAMA_CONTEXT_LENGTH/],
  ])("names a server that %s", async (_what, kind, changes, pattern) => {
    expect(await troublesWith(kind, changes)).toEqual(only(pattern));
  });

  it.each([
    ["one of Knack's tools", "customers__find"],
    ["a tool's result", "tool_call_id"],
  ])("names a server that refuses %s", async (_what, refused) => {
    const reply = { status: 400, body: { error: { message: "Not that." } } };
    const spoil = (server) => (server.mishap = ({ body }) => (body.includes(refused) ? { reply } : undefined));
    expect(await troublesWith("azure", { spoil })).toEqual(only(/^failed model: .*Not that/));
  });

  it("tells a bad key from a wrong embedding model", async () => {
    const refusing = (path, status) => ({ spoil: (server) => answer(server, path, { status, body: {} }) });
    expect(await troublesWith("azure", refusing("/chat", 401))).toEqual(only(/did not accept the key/));
    expect(await troublesWith("azure", refusing("/embeddings", 404))).toEqual(only(/Set KNACK_EMBEDDING_MODEL/));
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

  it("names a damaged search index, and the command that mends it", async () => {
    const env = { ...standIns.env, KNACK_METHODS_DIR: STARTER };
    await runKnack(env, "memory", "reindex");
    await writeFile(join(dataDir, "memory-index.db"), "This is no database. ".repeat(500));
    expect(await troubles()).toEqual(only(/^failed store: .*memory-index.db, is damaged.*knack memory reindex/));
    await runKnack(env, "memory", "reindex");
    expect(await troubles()).toEqual([]);
  });

  it("names a file that Knack may not write", async () => {
    await (await openDatabase(settingsWith())).close();
    await chmod(dataDir, 0o777);
    for (const file of await readdir(dataDir)) await chmod(join(dataDir, file), file === "knack.db" ? 0o444 : 0o777);
    const args = ["--import", shippedPath("test/ops/unprivileged.ts"), shippedPath("src/cli/main.ts"), "doctor"];
    const env = { KNACK_METHODS_DIR: STARTER, KNACK_DATA_DIR: dataDir };
    const output = await new Promise((resolve) =>
      execFile(process.execPath, args, { env, cwd: dataDir }, (_error, stdout) => resolve(stdout)),
    );
    expect(output).toMatch(/^FAIL +store +The store cannot be written: \S+knack.db is read-only/m);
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

it("names a broken memory file, and an MCP server that is down", async () => {
  const [memoryFile, toolsFile] = [join(dataDir, "memory.yaml"), join(dataDir, "tools.yaml")];
  await writeFile(memoryFile, "predicates: [");
  await writeFile(toolsFile, `servers: { crm: { url: "${standIns.stripe.url}/mcp" } }`);
  expect(await troubles({ KNACK_MEMORY_FILE: memoryFile, KNACK_TOOLS_FILE: toolsFile })).toEqual(
    only(/^failed settings: .*KNACK_MEMORY_FILE/s, /^failed methods: The MCP server crm/),
  );
});

it.each([
  ["does not start", () => Promise.reject(new Error("No native build was found"))],
  ["lets a script see the process", async () => "$480.00 object undefined"],
])("names a sandbox that %s", async (_what, run) => {
  expect(await examineSandbox({ run })).toMatchObject({ status: "failed", fix: expect.stringContaining("Intel Macs") });
});
