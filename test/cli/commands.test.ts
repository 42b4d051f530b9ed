import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { demoIntercomData } from "../../src/demo/intercom/index.ts";
import { FIRST_ATTEMPT, startStandIns } from "../../src/demo/stage.ts";
import { readFiles } from "../../src/method/folder.ts";
import { tempDir } from "../store/site.ts";
import { AS_PAIRS, reconcilerWith } from "../support/revisions.ts";
import { knack } from "./knack.ts";

async function terminal(data?) {
  const standIns = await startStandIns(data);
  const { SLACK_BOT_TOKEN: _token, SLACK_SIGNING_SECRET: _secret, ...env } = standIns.env;
  return { ...standIns, run: (...args) => knack({ ...env, KNACK_METHODS_DIR: FIRST_ATTEMPT }, ...args) };
}

const toolsOf = ({ calls }) => calls.map(({ tool }) => tool);

it("searches on the first ask and not on the next, with no model and another attribute name", async () => {
  await using t = await terminal({ intercom: demoIntercomData({ attribute: "billing_account" }) });
  const first = await t.run("ask", "Why did Acme's November invoice jump?", "--json");
  expect(first.status).toBe(0);
  expect(toolsOf(first.json())).toContain("stripe.customers.search");

  const second = await t.run("ask", "why did harbor's november invoice change? leave a note", "--json");
  expect(toolsOf(second.json())).toEqual(["intercom.contacts.find", "stripe.invoices.list"]);
  expect(t.intercom.notes).toHaveLength(1);

  const third = await t.run("ask", "--dry-run", "Why did Juniper Labs' November invoice go up? Leave a note.");
  expect(third.stdout).toMatch(/\+\$360\.00 +Seats.*Dry run/s);
  expect(t.intercom.notes).toHaveLength(1);
  expect((await t.run("runs", "show", first.json().id)).stdout).toMatch(/4 new seats.*stripe\.customers\.search/s);
});

it("says what came of an approval, and fails when the change was not promoted", async () => {
  await using t = await terminal();
  const dir = join(tempDir(), "owed");
  await t.run("methods", "new", "owed", dir);
  const first = (await t.run("propose", dir, "--json")).json();
  await appendFile(join(dir, "answer.js"), "// Another edit.\n");
  const second = (await t.run("propose", dir, "--json")).json();

  expect(await t.run("approve", second.id)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Promoted: owed v1 is the default."),
  });
  expect(await t.run("approve", first.id)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Not promoted\. \S/),
  });
});

it("names the commands that decide a held correction", async () => {
  await using t = await terminal();
  const { id } = (await t.run("ask", "Why did Acme's November invoice jump?", "--json")).json();
  expect((await t.run("correct", id, "seats=123.47")).stdout).toMatch(/does not square.*knack approve obs_\w+/s);
});

it("takes a correction with no model, and a person's edit that passes it", async () => {
  await using t = await terminal();
  const { id } = (await t.run("ask", "Why did Acme's November invoice jump? Leave a note.", "--json")).json();
  const corrected = await t.run("correct", id, AS_PAIRS);
  expect(corrected.stdout).toMatch(/exactly \+\$480\.00.*needs a model.*These figures are/s);
  expect(await t.run("check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("seats: expected +$240.00, got +$480.00"),
  });

  const dir = join(tempDir(), "exported");
  await t.run("methods", "export", "billing-support", dir);
  expect(JSON.stringify(await readFiles(dir))).not.toMatch(/\bacme|\bdana|whitfield|Qa81kTz/i);

  await writeFile(join(dir, "explain.js"), reconcilerWith("figures.pop();"));
  expect((await t.run("check", dir)).status).toBe(1);
  await writeFile(join(dir, "explain.js"), reconcilerWith());
  expect(await t.run("check", dir)).toMatchObject({ status: 0 });
  expect(await t.run("propose", dir, "--approve")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("billing-support v3"),
  });
  expect((await t.run("methods", "diff", "billing-support")).stdout).toContain("+++ b/explain.js");
  expect((await t.run("runs", "list", "--json")).json()[0]).toMatchObject({
    method: { version: 3 },
    attributedTo: null,
  });

  const yaml = join(dir, "method.yaml");
  await writeFile(yaml, (await readFile(yaml, "utf8")).replace("owners: []", "owners: [U0SAM]"));
  expect(await t.run("propose", dir)).toMatchObject({ status: 1, stdout: expect.stringContaining("owner's approval") });
  expect((await t.run("propose", dir, "--approve")).status).toBe(0);

  expect((await t.run("methods", "rollback", "billing-support")).stdout).toContain(
    "billing-support v2 is the default again",
  );
});

it("exits with 2 on wrong use and 1 on a refusal, and names the cause", async () => {
  await using t = await terminal();
  expect(await t.run("ask")).toMatchObject({ status: 2, stdout: "" });
  expect(await knack({ PORT: "eighty", KNACK_WRITES: "never" }, "serve")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/KNACK_WRITES.*PORT/s),
  });
  expect(await t.run("correct", "run_none", "seats=1")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("no run run_none"),
  });
  expect(await t.run("methods", "show", "nothing")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("billing-support"),
  });
  expect(await t.run("ask", "Why did Globex's invoice jump?")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("could not find"),
  });
});

it("reconciles two saved invoices with no settings at all", async () => {
  await using t = await terminal();
  const dir = tempDir();
  const files = ["M10", "M11"].map((month) => join(dir, `${month}.json`));
  for (const [index, month] of ["M10", "M11"].entries())
    await writeFile(
      files[index],
      JSON.stringify(t.stripe.data.invoices.find(({ id }) => id === `in_Rb27mWxHarb02${month}`)),
    );

  expect((await knack({}, "reconcile", ...files, "--json")).json()).toMatchObject({
    currency: "usd",
    delta: 22_500,
    unexplained: 0,
    parts: [
      { kind: "plan", amount: 30_000 },
      { kind: "credits", amount: -7500 },
    ],
  });
});
