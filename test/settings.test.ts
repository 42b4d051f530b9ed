import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { assertCanServe, loadSettings, SETTING_NAMES } from "../src/app/settings.ts";
import { tempDir } from "./store/site.ts";

const textOf = (path: string) => readFileSync(join(import.meta.dirname, "..", path), "utf8");

function fromFile(content: string | Buffer, env = {}) {
  const envFile = join(tempDir(), ".env");
  writeFileSync(envFile, content);
  return loadSettings(env, { envFile });
}

function problemsOf(load: () => unknown) {
  try {
    load();
  } catch (error) {
    expect(error.fault).toBe("usage");
    return error.message
      .replaceAll(/\S*\.env, /g, "")
      .split("\n- ")
      .slice(1);
  }
  return [];
}

it("needs no setting, and then has no service and no model", () => {
  const settings = loadSettings({}, { envFile: join(tempDir(), ".env") });
  expect(settings).toMatchObject({ dataDir: ".knack", writes: "auto", host: "127.0.0.1", port: 3000, owners: [] });
  expect([settings.slack, settings.intercom, settings.stripe, settings.model].filter(Boolean)).toEqual([]);
});

it("uses a local model that has an address and no key", () => {
  const { model } = loadSettings({ OPENAI_BASE_URL: "http://127.0.0.1:8080/v1/", KNACK_MODEL: "small" });
  expect(model).toEqual({ baseUrl: "http://127.0.0.1:8080/v1", model: "small", timeoutMs: 120_000 });
});

it("names every problem at once, and repeats no value", () => {
  const problems = problemsOf(() =>
    loadSettings({
      SLACK_BOT_TOKEN: "xapp-SECRET",
      INTERCOM_CLIENT_SECRET: "SECRET",
      STRIPE_API_KEY: "rk_SECRET pasted twice",
      KNACK_DATABASE_URL: "mysql://root:SECRET@db/knack",
      KNACK_OWNERS: "@maya",
      PORT: "80 80",
    }),
  );
  expect(problems).toEqual([
    "SLACK_BOT_TOKEN holds an app-level token; the bot's starts with xoxb-",
    "STRIPE_API_KEY has a space or an unusual character in it; copy it again",
    "KNACK_DATABASE_URL must be a URL that starts with postgres://",
    "KNACK_OWNERS must list Slack ids such as U024BE7LH, not names, with commas between them",
    "PORT must be a whole number from 0 to 65535",
    "INTERCOM_CLIENT_SECRET needs INTERCOM_ACCESS_TOKEN",
  ]);
});

it("lets the environment win over the file, even with a blank", () => {
  const settings = fromFile("PORT=1\nSTRIPE_API_KEY=rk_file\nHOST=::1", { PORT: "2", STRIPE_API_KEY: "" });
  expect(settings).toMatchObject({ port: 2, stripe: undefined, host: "::1" });
});

const FILE = "KNACK_WRITES=ask\nKNACK_OWNERS=U0MAYA,U0SAM\nKNACK_ENCRYPTION_KEY=clé#with=signs$in-it\n";

it.each<[string, string | Buffer]>([
  ["with Windows line endings and a byte-order mark", `\ufeff${FILE.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", Buffer.from(`\ufeff${FILE}`, "utf16le")],
  ["as Windows-1252", Buffer.from(FILE, "latin1")],
  ["for a shell", FILE.replaceAll(/^(\w+)=(.*)$/gm, "export $1='$2'")],
  ["with spaces and comments", FILE.replaceAll(/^(\w+)=(.*)$/gm, "# Note\n\n  $1 = $2  # why")],
  ["with a word processor's quotes", FILE.replaceAll(/^(\w+)=(.*)$/gm, "$1=“$2”")],
  ["with capitals and a loose list", FILE.replace("ask", "ASK").replace(",", "; ")],
  ["beside another program's settings", `OTHER_PROGRAM=1\n${FILE}`],
])("reads a file saved %s", (_how, content) => {
  expect(fromFile(content)).toMatchObject({
    writes: "ask",
    owners: ["U0MAYA", "U0SAM"],
    encryptionKey: "clé#with=signs$in-it",
  });
});

it("never takes a restriction that it cannot read for no restriction", () => {
  const content = 'KNACK_CHANNELS=#billing\nKNACK_WRITE=ask\nknack_owners=U0MAYA\nKNACK_WRITES: ask\nHOST="a';
  expect(problemsOf(() => fromFile(content))).toEqual([
    "line 2: there is no setting KNACK_WRITE",
    "line 3: write knack_owners in capitals",
    "line 4: expected NAME=value",
    "line 5: the quotes around HOST do not match",
    "KNACK_CHANNELS must list Slack ids such as C024BE91L, not names, with commas between them",
  ]);
});

it("starts a path in the file from the checkout, and a typed one from where it was typed", () => {
  const home = tempDir();
  writeFileSync(join(home, ".env"), "KNACK_METHODS_DIR=ours");
  expect(loadSettings({ KNACK_HOME: home, KNACK_TOOLS_FILE: "tools.yaml" }, { envFile: ".env" })).toMatchObject({
    dataDir: join(home, ".knack"),
    methodsDir: join(home, "ours"),
    toolsFile: "tools.yaml",
  });
});

it("serves only with a way in", () => {
  const problems = (env) => problemsOf(() => assertCanServe(loadSettings(env)));
  expect(problems({})[0]).toContain("there is nothing to serve");
  expect(problems({ SLACK_BOT_TOKEN: "xoxb-1" })[0]).toContain("needs SLACK_APP_TOKEN");
  expect(problems({ SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xapp-1" })).toEqual([]);
  expect(problems({ INTERCOM_ACCESS_TOKEN: "a" })).toEqual([]);
});

it("shows every setting in .env.example, with its true default", () => {
  const uncommented = textOf(".env.example").replaceAll(/^# (?=[A-Z_]+=)/gm, "");
  expect(uncommented.match(/^[A-Z_]+(?==)/gm).sort()).toEqual(SETTING_NAMES.toSorted());
  const services = { INTERCOM_ACCESS_TOKEN: "a", OPENAI_API_KEY: "b" };
  expect(fromFile(uncommented, services)).toEqual(loadSettings(services));
});

it("describes every setting in the manual", () => {
  const manual = textOf("docs/settings.md");
  expect(SETTING_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
