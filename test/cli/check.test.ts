import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { writeFiles } from "../../src/method/files.ts";
import { readFiles } from "../../src/method/folder.ts";
import { knack } from "./knack.ts";

const dir = await mkdtemp(join(tmpdir(), "knack-check-test-"));
afterAll(() => rm(dir, { recursive: true }));
const starter = await readFiles(shippedPath("fixtures", "starter"));
const CASE = "checks/two-open-invoices.yaml";
const [broken, wrong] = [join(dir, "methods", "broken"), join(dir, "methods", "wrong")];
await writeFiles(broken, { "method.yaml": starter["method.yaml"], "answer.js": "export default () => {\n  1 +;\n};" });
await writeFiles(wrong, {
  ...starter,
  [CASE]: starter[CASE].replace("65000", "1").replace(/title: .*/, 'title: "<b> & \\e\\"x\\""'),
});

it("goes on past a script that does not parse, with no case to find it, and reports both folders as JUnit", async () => {
  const file = join(dir, "reports", "junit.xml");
  const { status, stdout, stderr } = await knack({}, "check", join(dir, "methods"), "--junit", file);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^broken: it does not load\.\nstarter: /);
  expect(stderr).toContain(`Checking ${wrong} (2 of 2)…`);
  expect(stderr).toContain(`${broken}/answer.js:2: SyntaxError`);
  const xml = await readFile(file, "utf8");
  expect(xml).toContain(
    `<testsuites name="knack check" tests="${xml.match(/<testcase /g).length}" failures="1" errors="1">`,
  );
  expect(xml).toContain(`<error message="${broken}/answer.js:2: SyntaxError`);
  expect(xml).toContain(
    'name="case: &lt;b&gt; &amp; &quot;x&quot;"><failure message="open: expected +$0.01, got +$650.00">',
  );
});

it("prints nothing but the XML when --junit has no file", async () => {
  const { status, stdout } = await knack({}, "check", shippedPath("fixtures", "starter"), "--junit");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^<\?xml .*failures="0".*<\/testsuites>\n$/s);
});

it("says so when --junit has swallowed the folder", async () => {
  const { status, stderr } = await knack({}, "check", "--junit", wrong);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`knack check ${wrong} --junit`)]);
});

it("does not promote a script that does not parse", async () => {
  const env = { KNACK_DATA_DIR: join(dir, "data"), KNACK_METHODS_DIR: shippedPath("fixtures", "starter") };
  const { status, stdout, stderr } = await knack(env, "propose", broken, "--approve");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Installing the methods/);
  expect(stdout).toMatch(/answer\.js:2: SyntaxError.*Rejected.*One of its scripts does not load\./s);
});
