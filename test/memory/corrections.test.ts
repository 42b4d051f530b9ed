import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { erase } from "../../src/memory/index.ts";
import { ada, startMemory } from "./setup.ts";

const recalled = async (knack, where?) =>
  (await knack.recall("Brief me on Globex", where)).facts.map((line) => line.replace(/ \(said by.*/, ""));

it.each([
  "Globex is on the Scale plan, not Growth",
  "actually Globex is on the Scale plan",
  "Globex's plan is now Scale instead of Growth",
  "Globex is on the Scale plan rather than the Growth plan",
])("replaces the old value on “%s”", async (correction) => {
  await using knack = await startMemory();
  await knack.say("remember that Globex is on the Growth plan");
  await knack.say(`remember that ${correction}`);
  expect(await recalled(knack)).toEqual(["Globex is on the Scale plan"]);
});

it.each(["Globex is not on the Growth plan", "Globex isn't on the Growth plan anymore", "Globex's plan is NOT Growth"])(
  "ends a value on “%s”, and drops that denial when the value is back",
  async (denial) => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say(`remember that ${denial}`);
    expect(await recalled(knack)).toEqual([denial]);
    await knack.say("remember that Globex is on the Growth plan", { in: "dm" });
    expect(await recalled(knack)).toEqual([denial]);
    await knack.say("remember that Globex is on the Growth plan");
    expect(await recalled(knack)).toEqual(["Globex is on the Growth plan"]);
  },
);

it("corrects a value that was said in one sentence with something else", async () => {
  await using knack = await startMemory();
  await knack.say("remember that Globex is on the Growth plan and pays by wire");
  await knack.say("remember that Globex is on the Scale plan");
  expect(await recalled(knack)).toEqual(["Globex is on the Scale plan", "Globex pays by wire"]);
});

it("says that a fact still stands when a correction could only be kept as a note, but not one from a DM", async () => {
  await using knack = await startMemory();
  await knack.say("remember that Globex is on the Growth plan");
  await knack.say("remember that Initech is on the Growth plan", { in: "dm" });
  expect(await knack.say("remember that Globex upgraded to Ultra")).toContain("I still go by: Globex is on the Growth");
  expect(await knack.say("remember that Globex pays by card now")).toBe("Noted: Globex pays by card now");
  expect(await knack.say("remember that Initech upgraded to Ultra")).not.toContain("Growth");
});

it("drops a setting wherever it was given, and keeps no note of that", async () => {
  await using knack = await startMemory();
  await knack.say("I prefer tables", { in: "dm" });
  await knack.say("I'm in Berlin");
  await knack.say("I don't want tables anymore");
  await knack.say("I'm no longer in Berlin", { in: "dm" });
  expect(await knack.recall("anything")).toMatchObject({ prefersTables: false, timeZone: undefined });
  expect(await knack.say("memory health", { in: "dm" })).toContain("0 notes");
});

it("tells a note about a customer that is older than the first fact about them", async () => {
  await using knack = await startMemory();
  await knack.say("remember that Globex pays by wire");
  await knack.say("remember that Globex is on the Growth plan");
  expect(await knack.say("what do you know about Globex?")).toContain("pays by wire");
});

it("leaves not even the hashed words of an erased note in the index's files", async () => {
  await using knack = await startMemory();
  await knack.say("remember that Globex is insolvent");
  const { cipher, workspace } = knack.store.database;
  // The index stores a word without the start that it shares with the one before.
  const hash = cipher.blind(`${workspace}\nteam\nglobex`).slice(4, 16).toLowerCase();
  const isOnDisk = () =>
    ["memory-index.db", "memory-index.db-wal"].some((file) => readFileSync(join(knack.dataDir, file)).includes(hash));
  expect(isOnDisk()).toBe(true);
  await erase(knack.memory, "Globex", { by: ada, tools: new Map(), isDryRun: false });
  expect(isOnDisk()).toBe(false);
});
