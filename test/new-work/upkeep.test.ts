import { expect, it } from "vitest";
import { DAY_MS } from "../../src/base/clock.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { restoreCheck } from "../../src/learn/decisions.ts";
import { mergeMethods, retireMethod } from "../../src/manage/methods.ts";
import { keepUp } from "../../src/manage/upkeep.ts";
import { OPERATOR, OPERATOR_AS_OWNER } from "../../src/library/scope.ts";
import { activeChecks } from "../../src/library/suite.ts";
import { runKnack } from "../ops/served.ts";
import { OLIVE, startTeam } from "../support/team.ts";
import { propose, startWithMethod } from "./folders.ts";
import { call, HARBOR_LATE, LATE, lateScript } from "./support.ts";

const NAMES = ["Initech", "Globex", "Umbrella", "Hooli", "Vandelay", "Soylent"];

it("prunes confirmed cases that are all alike, and keeps a corrected one, an unusual one and one that an owner brings back", async () => {
  await using team = await startWithMethod();
  const { accounts, parcels } = team.carrier.data;
  for (const [index, name] of NAMES.entries()) {
    accounts.push({ id: `acct_8Kk${index}Zz`, name });
    parcels[`acct_8Kk${index}Zz`] = [{ id: `pcl_Q9q${index}`, status: "late", weight: 2, amount: 700 + index }];
    const thread = await team.ask(`How many of ${name}'s parcels are late?`);
    await (name === "Soylent" ? thread.reply("late=1") : thread.click("Looks right"));
  }
  await (await team.ask(LATE)).click("Looks right");

  await keepUp(team.knack);
  const checks = await team.knack.store.checks.list({ method_id: "late-parcels" });
  expect(checks.map(({ state }) => state)).toEqual([
    "active",
    "active",
    "active",
    "retired",
    "retired",
    "active",
    "active",
  ]);
  await restoreCheck(team.knack, checks[3].id, OPERATOR_AS_OWNER);
  await keepUp(team.knack);
  expect(await activeChecks(team.knack.store, "late-parcels")).toHaveLength(6);
});

it("offers once to retire a method that has gone unused, and retires it only on an owner's word", async () => {
  let days = 0;
  const clock = () => new Date(Date.parse(DEMO_NOW) + days * DAY_MS);
  await using team = await startWithMethod({}, { clock, turns: () => call("knack.decline", { reason: "No." }) });
  days = 30;
  await team.ask(LATE);
  days = 61;
  await keepUp(team.knack);
  await keepUp(team.knack);
  expect(team.slack.dms(OLIVE).map(({ text }) => text)).toEqual([
    expect.stringContaining("Nobody has used billing-support for 61 days"),
  ]);
  await expect(retireMethod(team.knack, "billing-support", OPERATOR)).rejects.toThrow("Only an owner");
  await team.clickInDm(OLIVE, "Retire");
  expect((await team.edition()).method.isRetired).toBe(true);
});

it("offers to merge two methods that overlap, and merges only into one that passes the other's cases", async () => {
  await using team = await startWithMethod({ scope: { channels: ["C0SUPPORT"] } });
  await (await team.ask(LATE)).reply("late=2");
  const routing = { examples: ["How many late parcels does Northwind have?", "Count Northwind's late parcels"] };
  const other = { id: "delays", routing, scope: { channels: ["C0GENERAL"] } };
  await propose(team, { ...other, script: lateScript(["late", "lost"]) });
  await keepUp(team.knack);
  await team.clickInDm(OLIVE, "Keep delays");
  expect(team.lastEphemeral(OLIVE)).toContain("it fails 1 case of late-parcels");

  await propose(team, other);
  await team.clickInDm(OLIVE, "Keep delays");
  expect((await (await team.ask(HARBOR_LATE)).run()).method.id).toBe("delays");
  await expect(propose(team, { ...other, script: lateScript(["lost"]) })).rejects.toThrow("breaks 1 confirmed case");
  await expect(mergeMethods(team.knack, "delays", "late-parcels", OPERATOR_AS_OWNER)).rejects.toThrow("is retired");
});

it("finds no overlap among the shipped methods", async () => {
  await using team = await startTeam({ methods: "shipped" });
  await keepUp(team.knack);
  expect(team.slack.dms(OLIVE)).toEqual([]);
});

it("changes a scope and retires a method from the command line", async () => {
  await using team = await startTeam();
  const knack = (...args) => runKnack(team.env, "methods", ...args);
  expect((await knack("scope", "billing-support", "--channels", "C0GENERAL, C0PRIVATE")).status).toBe(0);
  expect((await team.edition()).method.profile.scope.channels).toEqual(["C0GENERAL", "C0PRIVATE"]);
  expect((await knack("scope", "billing-support", "--channels", "#general")).status).toBe(2);
  expect(await knack("retire", "billing-support")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("billing-support is retired."),
  });
});
