import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runKnack } from "../ops/served.ts";
import { ACME, startTeam } from "../support/team.ts";

it("imports, tells, audits a run and erases from the terminal, beside a running server", async () => {
  await using team = await startTeam();
  const dir = team.env.KNACK_DATA_DIR;
  const knack = (...args: string[]) => runKnack({ KNACK_DATA_DIR: dir }, "memory", ...args);
  mkdirSync(join(dir, "wiki"));
  const page = "\ufeff# Café rules\r\n\r\nAcme wants a call before any refund.\r\n";
  writeFileSync(join(dir, "wiki", "Rules.MD"), Buffer.from(page, "utf16le"));

  expect(await knack("import", "wiki", "absent.md")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("absent.md"),
  });
  expect(await knack("import", "wiki")).toMatchObject({ stdout: "wiki/Rules.MD: 1 added, 0 unchanged, 0 removed\n" });
  await knack("remember", "that Acme was on the Starter plan in Q1 2026");
  expect((await knack("about", "Acme", "--during", "February 2026")).stdout).toContain(
    "Starter plan, from 1 Jan 2026 until 31 Mar 2026",
  );
  expect((await knack("health")).stdout).toContain(join(dir, "encryption.key"));

  const run = await (await team.ask(ACME)).run();
  const audit = JSON.parse((await knack("audit", run.id, "--json")).stdout);
  expect(audit.recalled).toEqual([
    expect.stringContaining("Café rules: Acme wants a call before any refund. (from wiki/Rules.MD"),
  ]);
  expect(audit.trail).toContainEqual(
    expect.objectContaining({ action: "recall", disclosed: [expect.stringMatching(/^note_/)] }),
  );

  expect((await knack("erase", "Acme Inc")).stdout).toContain("Add --yes");
  expect((await knack("erase", "Acme Inc", "--yes")).stdout).toMatch(/Erased Acme Inc.*Cases that went/s);
  expect(await knack("forget", "everything about Acme")).toMatchObject({
    status: 1,
    stdout: "I found nothing like that to forget.\n",
  });
});
