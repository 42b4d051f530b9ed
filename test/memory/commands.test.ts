import { expect, it } from "vitest";
import { memoryCommand } from "../../src/inbox/memory-commands.ts";
import { alone, rememberedAbout } from "../../src/memory/index.ts";
import { changeIn, kim, raj, startMemory } from "./setup.ts";

it("remembers, tells with sources, forgets and brings back, all with no model", async () => {
  await using knack = await startMemory();
  await knack.say("Please remember that Globex is on the Growth plan.");
  await knack.say("can you remember that Globex pays by wire?", { as: raj });
  const known = await knack.say("What do you know about Globex?");
  expect(known).toContain("Globex is on the Growth plan (said by Kim Okafor, 5 Nov 2026)");
  expect(known).toContain("Globex pays by wire (said by Raj Patel, 5 Nov 2026)");

  expect(await knack.say("forget Globex")).toContain("Several things fit, so I forgot nothing");
  expect(await knack.say("forget that Globex pays by cheque")).toContain("nothing like that");
  const reply = await knack.say("forget everything about Globex");
  expect(await knack.say("What do you know about Globex?")).toBe("I have nothing on that.");
  await knack.say(`memory undo ${changeIn(reply)}`);
  expect(await knack.say("What do you know about Globex?")).toBe(known);
});

it("keeps one teammate's settings for them alone", async () => {
  await using knack = await startMemory();
  await knack.say("I prefer tables");
  await knack.say("I'm in New York");
  await knack.say("remember that Kim Okafor prefers lists", { as: raj });
  expect(await knack.recall("anything")).toMatchObject({ prefersTables: true, timeZone: "America/New_York" });
  expect(await knack.recall("anything", { as: raj })).toMatchObject({ prefersTables: false, timeZone: undefined });
  expect((await rememberedAbout(knack.memory, alone(kim))).map(({ text }) => text)).toEqual([
    "Kim Okafor prefers tables",
    "Kim Okafor's time zone is America/New_York",
    "Kim Okafor prefers lists",
  ]);

  expect(await knack.say("what's my timezone?")).toContain("New_York");
  await knack.say("I prefer bullet points");
  expect((await knack.recall("anything")).prefersTables).toBe(false);
  await knack.say("I prefer tables");
  await knack.say("forget that I prefer tables");
  expect((await knack.recall("anything")).prefersTables).toBe(false);
});

it.each([
  ["my time zone is Mars/Olympus", "cannot tell which time zone"],
  ["remember that my time zone is IST", "cannot tell which time zone"],
  ["remember that", "Say what I should remember"],
  ["remember that for next time", "Say what I should remember"],
  ["remember that, thanks", "Say what I should remember"],
  ["remember that they pay by wire", "cannot tell who “they” is"],
  ["remember ???", "Say what I should remember"],
  [`remember that ${"very long ".repeat(500)}`, "Import it as a document"],
  ["memory", "After “memory”"],
  ["memory accept chg_nothing", "no open change"],
])("says what is wrong with a command (%#), and keeps nothing", async (text, problem) => {
  await using knack = await startMemory();
  expect(await knack.say(text)).toContain(problem);
  expect(await knack.say("memory health")).toContain("0 facts and 0 notes");
});

it.each([
  "Why did Globex's invoice change?",
  "Remember to leave a note",
  "remember when Globex churned?",
  "remember: to check Globex's invoice",
  "remember, check Globex's invoice and leave a note",
  "Remember Globex? Their invoice jumped. Explain it.",
  "remember that invoice from October, can you explain it",
  "can you remember why Globex's invoice went up?",
  "don't forget the note",
  "what do you know about why Globex's bill went up?",
  "what do you know about Globex? Also why did their invoice go up?",
  "forget it",
  "forget it, why did Globex's bill go up?",
  "forget that. explain Globex's invoice",
  "forget Initech and check Globex instead",
  "forget Initech - explain Globex's invoice",
  "forget the note, just explain Globex's invoice",
  "forget my correction",
  "Globex is on the Growth plan",
  "I am in a hurry",
  "memory usage on the Globex invoice looks high",
  "what did you think of Globex's invoice",
])("leaves “%s” to the rest of Knack", async (text) => {
  await using knack = await startMemory();
  expect(await knack.say(text)).toBeUndefined();
  expect(await knack.say("memory health")).toContain("0 facts and 0 notes");
});

it("keeps a statement that comes before a task, and leaves the task to be done", async () => {
  await using knack = await startMemory();
  expect(await knack.say("Remember that Globex pays late. Why did their invoice go up?")).toBeUndefined();
  expect(await knack.say("I prefer tables. Explain Globex's invoice")).toBeUndefined();
  expect(await knack.recall("Brief me on Globex")).toMatchObject({
    prefersTables: true,
    facts: ["Globex pays late. (said by Kim Okafor, 5 Nov 2026)"],
  });
  expect(await knack.say("remember that they have a coupon. Explain it")).toMatch(
    /cannot tell who.*not done the rest/s,
  );
});

it.each([
  "Globex is touchy. Check with Raj before any refund.",
  "if Globex calls, explain the coupon",
  "Ann, who is their CFO, signs every order",
  "we call Globex and check their address",
])("keeps the whole of the rule “%s”", async (rule) => {
  await using knack = await startMemory();
  expect(await knack.say(`remember that ${rule}`)).toBe(`Noted: ${rule}`);
});

it("takes no thanks, please or emoji for a part of a command", async () => {
  await using knack = await startMemory();
  expect(await knack.say("remember that Globex pays by wire, thanks! :pray:")).toBe("Noted: Globex pays by wire");
  for (const question of ["what do you know about Globex? thanks", "do you know anything about globex, please?"])
    expect(await knack.say(question)).toContain("pays by wire");
  expect(await knack.say("forget everything about Globex please")).toContain("Forgotten");
});

it("does the same message once however often it is delivered, and nothing on a dry run", async () => {
  await using knack = await startMemory();
  const command = memoryCommand(knack.memory);
  const task = knack.task("remember that Globex is on the Growth plan. Parcels leave at noon.");
  await command({ ...task, isDryRun: true });
  expect(await knack.say("memory health")).toContain("0 facts and 0 notes");
  expect(await command(task)).toEqual(await command(task));
  expect(await knack.say("memory health")).toContain("1 fact and 1 note");
});

const choice = (label: string) => ({ label, value: label.toLowerCase().replaceAll(" ", "_") });
const [inc, eu, labs] = ["Globex Inc", "Globex EU", "Globex Labs"].map(choice);
const which = (...choices) => ({ input: "customer", text: "Which one?", choices });

it("recalls which customer was meant: one's own choice first, and only while it is on offer", async () => {
  await using knack = await startMemory();
  const keep = (picked, where?) =>
    knack.loop.keepChoice(knack.task("Brief me on Globex", where), which(inc, eu), picked, { customer: ["Globex"] });
  const recall = (question, where?, text = "why did globex pay more") =>
    knack.loop.recallChoice(knack.task(text, where), question);
  const third = { ...raj, id: "U0LEE" };

  await keep(eu, { in: "dm" });
  expect(await recall(which(inc, eu))).toBeUndefined();
  await keep(inc);
  expect(await recall(which(inc, eu, labs))).toEqual(inc);
  expect(await recall(which(inc, eu), { as: raj })).toEqual(inc);
  expect(await recall(which(eu, labs))).toBeUndefined();
  expect(await recall(which(inc, choice("Initech")), {}, "compare Globex and Initech")).toBeUndefined();

  await keep(eu, { as: raj });
  expect(await recall(which(inc, eu))).toEqual(inc);
  expect(await recall(which(inc, eu), { as: raj })).toEqual(eu);
  expect(await recall(which(inc, eu), { as: third })).toBeUndefined();

  knack.passDays(200);
  expect(await recall(which(inc, eu))).toBeUndefined();
});

it("takes which customer is meant from words too, if they fit just one", async () => {
  await using knack = await startMemory();
  const recall = () => knack.loop.recallChoice(knack.task("Brief me on Globex"), which(inc, eu));
  await knack.say("remember that when I say Globex, I mean Globex EU");
  expect(await recall()).toEqual(eu);
  await knack.say("remember that Globex means Globex Inc");
  expect(await recall()).toEqual(inc);
  await knack.say("remember that Globex means Globex");
  expect(await recall()).toBeUndefined();
});
