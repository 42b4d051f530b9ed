import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { FIRST_ATTEMPT, startStandIns } from "../../src/demo/stage.ts";
import { readFiles } from "../../src/method/folder.ts";
import { knack } from "./knack.ts";

it("starts a folder that can be promoted, asked, and given the run as a case", async () => {
  await using standIns = await startStandIns();
  const env = { ...standIns.env, KNACK_METHODS_DIR: FIRST_ATTEMPT };
  const dir = join(env.KNACK_DATA_DIR, "owed");
  const invoice = standIns.stripe.data.invoices.findLast(({ customer }) => customer === "cus_Rb27mWxHarb02");
  Object.assign(invoice, { status: "open", amount_remaining: 12_345 });

  expect((await knack(env, "methods", "new", "owed", dir)).status).toBe(0);
  expect((await knack(env, "propose", dir, "--approve")).stdout).toContain("Promoted: owed v1");
  const run = (await knack(env, "ask", "How much does Harbor owe us?", "--dry-run", "--json")).json();
  const added = await knack(env, "methods", "add-case", run.id, dir, "one-open", "--json");
  expect(added.json().expect.figures).toEqual({ open: 12_345 });
  const [checked] = (await knack({}, "check", dir, "--json")).json();
  expect(checked.passed).toBe(true);
  expect(checked.rows.filter(({ aspect }) => aspect === "case")).toHaveLength(2);

  const files = await readFiles(dir);
  expect(Object.values(files).join()).not.toMatch(/Harbor|cus_Rb27mWxHarb02/i);
  for (const path of Object.keys(files).filter((name) => name.endsWith(".yaml"))) {
    const [, schema] = /^# yaml-language-server: \$schema=(.*)/.exec(files[path]);
    expect(existsSync(join(dir, path, "..", schema))).toBe(true);
  }
  expect((await knack(env, "methods", "add-case", run.id, dir, "one-open")).stderr).toContain("already has a check");
});

it("refuses a bad id, and a folder that holds something", async () => {
  expect(await knack({}, "methods", "new", "../My Method")).toMatchObject({ status: 2 });
  const { status, stderr } = await knack({}, "methods", "new", "owed", shippedPath("schema"));
  expect([status, stderr]).toEqual([1, expect.stringContaining("is not an empty folder")]);
});
