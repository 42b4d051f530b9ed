import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { alone, auditTrail, findNotes, inspect, remember, rememberedAbout, tidy } from "../../src/memory/index.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { ada, changeIn, inPublic, kim, raj, startMemory, topicEmbedder } from "./setup.ts";

describe.each(["dm", "private"] as const)("what was said in a %s place", (place) => {
  it("reaches no wider audience through recall, questions, aliases, forgetting or the health report", async () => {
    await using knack = await startMemory({ embedder: topicEmbedder() });
    await knack.say("remember that Globex is on the Starter plan");
    const outside = async () => {
      const asks = [
        "what do you know about Globex?",
        "what do you know about Bluebird?",
        "what do you know about money back",
        "what do you know?",
        "forget the refund",
        "memory health",
        "memory review",
        "memory changes",
      ];
      const seen = [];
      for (const where of [{}, { as: ada }, { as: ada, in: "dm" }]) {
        for (const ask of asks) seen.push(await knack.say(ask, where));
        seen.push(await knack.recall("Globex Bluebird refund", where));
      }
      return seen;
    };
    const before = await outside();

    await knack.say("remember that Globex is on the Secret plan", { in: place });
    await knack.say("remember that Globex is also known as Bluebird", { in: place });
    await knack.say("remember that Globex gets a quiet refund of 500", { in: place });
    await knack.say("remember that Globex gets a quiet refund of 900", { in: place });
    await tidy(knack.memory);

    expect(await outside()).toEqual(before);
    const inside = await knack.say("what do you know about Bluebird?", { in: place });
    expect(inside).toMatch(/Secret.*quiet refund/s);
    expect(inside).not.toContain("Starter");
  });

  it("leaves a public note untouched by links, merges and contradictions", async () => {
    await using knack = await startMemory({ embedder: topicEmbedder() });
    const { ids } = await remember(knack.memory, inPublic, "Refunds for annual contracts take 5 days");
    const before = await inspect(knack.memory, inPublic, ids[0]);
    for (const text of [
      "Refunds for annual contracts take 5 days",
      "Refunds for annual contracts take 9 days",
      "Legal blocks refunds for annual contracts",
    ])
      await knack.say(`remember that ${text}`, { in: place });
    await tidy(knack.memory);
    expect(await inspect(knack.memory, inPublic, ids[0])).toEqual(before);

    const later = await remember(knack.memory, inPublic, "Legal blocks refunds for annual contracts");
    await tidy(knack.memory);
    expect(await inspect(knack.memory, inPublic, later.ids[0])).toMatchObject({ state: "active", links: ids });
    expect(await knack.say("memory review")).toBe("There is nothing to look at.");
  });

  it("cannot be read, forgotten or decided on by its id", async () => {
    await using knack = await startMemory();
    const viewer = { person: kim, audience: knack.task("", { in: place }).audience };
    const { ids } = await remember(knack.memory, viewer, "The layoff affects 5 people");
    const change = changeIn(await knack.say("remember that The layoff affects 8 people", { in: place }));

    expect(await inspect(knack.memory, alone(ada), ids[0])).toBeUndefined();
    expect(await knack.say(`forget ${ids[0]}`, { as: ada })).toContain("nothing like that");
    expect(await knack.say(`memory accept ${change}`, { as: ada })).toContain("no open change");
    expect(await knack.say(`memory accept ${change}`, { in: place })).toBe("Done.");
  });

  it("enters no prompt elsewhere", async () => {
    await using scripted = await startScriptedModel({ extract_facts: () => ({ assertions: [] }) });
    await using knack = await startMemory({ model: scripted.model });
    await knack.say("remember that Globex is on the Secret plan", { in: place });
    await knack.loop.keepStatement(knack.task("Globex seems to have changed plan again"));
    expect(scripted.asked).toHaveLength(1);
    expect(scripted.asked[0].text).not.toContain("Secret");
  });

  it("applies a setting to its owner's answers everywhere, without quoting it", async () => {
    await using knack = await startMemory();
    await knack.say("my time zone is Europe/Berlin");
    await knack.say("my time zone is Tokyo", { in: place });
    expect(await knack.recall("What about Kim Okafor?")).toMatchObject({ timeZone: "Asia/Tokyo", facts: [] });
    expect(await knack.say("what do you know about me?")).not.toContain("Tokyo");
    expect(await knack.say("forget my time zone")).not.toContain("Tokyo");
    expect((await knack.recall("anything")).timeZone).toBeUndefined();
  });
});

it("shares nothing between two workspaces in one store", async () => {
  await using ours = await startMemory({ embedder: topicEmbedder() });
  await using theirs = await startMemory({ embedder: topicEmbedder(), dataDir: ours.dataDir, workspace: "other" });
  const { ids } = await remember(ours.memory, inPublic, "Globex is on the Growth plan. Refunds take 5 days.");
  await theirs.say("remember that Refunds take 9 days");
  await tidy(theirs.memory);

  expect(await theirs.say("what do you know about Globex")).toBe("I have nothing on that.");
  expect(await findNotes(theirs.memory, inPublic, "refunds")).toMatchObject([
    { text: "Refunds take 9 days", links: [] },
  ]);
  for (const id of ids) expect(await inspect(theirs.memory, inPublic, id)).toBeUndefined();
  expect(await findNotes(ours.memory, inPublic, "refunds")).toMatchObject([
    { text: "Refunds take 5 days.", disputedBy: [] },
  ]);
});

describe("consent", () => {
  it("hides what a person said, and what is about them, from the moment that they withdraw it", async () => {
    await using knack = await startMemory();
    await knack.say("remember that my role is team lead");
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say("remember that Kim Okafor covers the weekend shift", { as: raj });
    expect(await knack.say("what do you know about Kim?", { as: raj })).toMatch(/team lead.*weekend/s);

    expect(await knack.say("memory withdraw share")).toContain("I may not show them to others");
    expect(await knack.say("what do you know about Kim Okafor?", { as: raj })).toBe("I have nothing on that.");
    expect((await knack.recall("Globex", { as: raj })).facts).toEqual([]);
    expect(await rememberedAbout(knack.memory, alone(kim))).toHaveLength(2);

    await knack.say("memory grant share");
    expect((await knack.recall("Globex", { as: raj })).facts).toHaveLength(1);
  });

  it("stops using, embedding and keeping, each with its own scope", async () => {
    const embedder = topicEmbedder();
    await using knack = await startMemory({ embedder });
    await knack.say("I prefer tables");
    await knack.say("memory withdraw model");
    await knack.say("remember that Refunds take 5 days");
    await knack.say("what do you know about refunds");
    await tidy(knack.memory);
    expect(embedder.seen).toEqual([]);
    expect(await knack.recall("refunds")).toMatchObject({ prefersTables: true, facts: [] });

    await knack.say("memory withdraw work, keep");
    expect((await knack.recall("refunds")).prefersTables).toBe(false);
    expect(await knack.say("remember that Globex is on the Growth plan")).toContain("withdrawn their consent");
    expect(await knack.say("memory withdraw everything now")).toContain("The scopes are");
  });

  it("honours the narrower scopes of a single item", async () => {
    await using knack = await startMemory();
    await remember(knack.memory, inPublic, "Globex is on the Growth plan", { consent: ["keep", "share"] });
    expect(await knack.say("what do you know about Globex")).toContain("Growth");
    expect((await knack.recall("Globex")).facts).toEqual([]);
  });

  it("lets only its owner, or an admin, forget a fact about a teammate", async () => {
    await using knack = await startMemory();
    await knack.say("remember that my role is team lead");
    expect(await knack.say("forget Kim Okafor's role", { as: raj })).toContain("Only Kim Okafor");
    expect(await knack.say("forget Kim Okafor's role", { as: ada })).toContain("Forgotten");
  });
});

it("shows a restricted tag only to its readers, in their own DMs, and keeps it from models", async () => {
  const embedder = topicEmbedder();
  await using knack = await startMemory({
    embedder,
    vocabulary: "tags:\n  legal: { readers: [S0LEGAL], model: false }",
  });
  await knack.say("remember that Globex threatened a lawsuit #legal");
  expect(embedder.seen).toEqual([]);

  const ask = (where) => knack.say("what do you know about the lawsuit", where);
  expect(await ask({ as: raj, in: "dm" })).toContain("threatened");
  for (const where of [{ as: raj }, { as: ada, in: "dm" }]) expect(await ask(where)).not.toContain("threatened");
  expect((await knack.recall("Globex lawsuit", { as: raj, in: "dm" })).facts).toEqual([]);
  expect(await knack.say("remember that escalations go to #billing")).toBe("Noted: escalations go to #billing");
});

it("audits each read, write and refusal with ids and no content", async () => {
  await using knack = await startMemory();
  const { ids } = await remember(knack.memory, inPublic, "Globex is on the Growth plan");
  await knack.say("remember that Globex's contact is Hank", { in: "dm" });
  await knack.say("what do you know about Globex", { as: raj });
  await knack.say("memory withdraw keep");
  await knack.say("remember that Globex's contact is Marge");

  const trail = await auditTrail(knack.memory, { limit: 5 });
  expect(trail).toMatchObject([
    { action: "remember", personId: kim.id, written: ids },
    { action: "remember", audience: "person:U0KIM" },
    { action: "ask", personId: raj.id, disclosed: ids, withheld: 1 },
    { action: "withdraw keep for U0KIM" },
    { action: "remember", written: [], isRefused: true },
  ]);
  expect(JSON.stringify(trail)).not.toMatch(/Globex|Hank|Marge/);
});

it("leaves no name or word readable in the data folder or the log", async () => {
  await using knack = await startMemory({ embedder: topicEmbedder() });
  await knack.say("remember that Globex's contact is Hankerson", { in: "dm" });
  await knack.say("remember that Globex's email address is hankerson@globex.example");
  await knack.say("remember that Hankerson wants a refund for the zeppelin");
  await knack.say("what do you know about zeppelin");
  await tidy(knack.memory);

  const files = readdirSync(knack.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["knack.db", "memory-index.db", "encryption.key"]),
  );
  const everything = [...files.map(({ name }) => readFileSync(join(knack.dataDir, name), "latin1")), ...knack.logged];
  expect(everything.join().match(/globex|hankerson|zeppelin|okafor|U0KIM/gi)).toBeNull();
});
