import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readStatement } from "../../src/memory/facts/statements.ts";
import { inspect, remember, tidy } from "../../src/memory/index.ts";
import { loadVocabulary } from "../../src/memory/vocabulary.ts";
import { changeIn, inPublic, kim, raj, startMemory } from "./setup.ts";

describe("typed facts", () => {
  it("keeps who said a fact, where, how sure it is and what superseded it", async () => {
    await using knack = await startMemory();
    const viewer = { ...inPublic, thread: "slack:C1:1.0", taskId: "task_a" };
    const first = await remember(knack.memory, viewer, "Globex is on the Starter plan", { tags: ["renewal"] });
    knack.passDays(1);
    const second = await remember(knack.memory, inPublic, "Globex's plan is Growth", { tags: ["renewal"] });

    expect(await inspect(knack.memory, inPublic, first.ids[0])).toMatchObject({
      subject: { name: "Globex" },
      predicate: "plan",
      object: "Starter",
      level: "domain",
      confidence: 1,
      decayRate: Math.LN2 / 120,
      tags: ["renewal"],
      consent: ["keep", "work", "share", "model"],
      source: { by: { id: kim.id }, thread: "slack:C1:1.0", message: "task_a" },
      supersededBy: [{ id: second.ids[0], at: "2026-11-06T10:00:00.000Z" }],
    });
  });

  it("never recalls a corrected value, even once the correction is forgotten", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Starter plan");
    expect(await knack.say("remember that Globex Inc is on the Growth plan", { as: raj })).toContain(
      "It replaces: Globex is on the Starter plan (said by Kim Okafor, 5 Nov 2026)",
    );
    expect((await knack.recall("Brief me on Globex")).facts).toEqual([
      "Globex is on the Growth plan (said by Raj Patel, 5 Nov 2026)",
    ]);

    await knack.say("forget Globex's plan");
    expect(await knack.say("what do you know about Globex?")).toBe("I have nothing on that.");
  });

  it("lets no fact retire one about another subject or predicate, or a second value where several can hold", async () => {
    await using knack = await startMemory();
    const facts = [
      "Globex is on the Growth plan",
      "Globex EU is on the Starter plan",
      "Globex's account owner is Lee",
      "Globex's contact is Hank",
      "Globex's contact is Marge",
      "Initech Inc is on the Scale plan",
      "Initech Ltd is on the Free plan",
    ];
    for (const fact of facts) expect(await knack.say(`remember that ${fact}`)).toBe(`Noted: ${fact}.`);
    const known = await knack.say("what do you know?");
    for (const fact of facts) expect(known).toContain(fact);

    expect((await knack.recall("Why did Globex EU pay more?")).facts).toEqual([expect.stringContaining("Starter")]);
    expect(await knack.say("remember that Initech is on the Growth plan")).toContain("Initech Inc, Initech Ltd");
  });

  it("keeps one copy of what is said again", async () => {
    await using knack = await startMemory();
    for (const as of [kim, raj, kim]) await knack.say("remember that Globex is on the Growth plan", { as });
    expect(await knack.say("memory health")).toContain("1 fact and 0 notes");
  });

  it("leaves no copy of a corrected value in a note that was said with it", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Starter plan. They pay yearly.");
    await knack.say("remember that the Globex account is on the Growth plan");
    const { facts } = await knack.recall("Globex");
    expect(facts).toEqual([expect.stringContaining("Growth"), expect.stringContaining("Globex: They pay yearly.")]);
  });

  it("ends a fact that is said to hold no longer", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say("remember that Globex is no longer on the Growth plan");
    expect((await knack.recall("Brief me on Globex")).facts).toEqual([expect.stringContaining("no longer")]);
  });

  it("follows a relation from either end, for as long as it holds", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Hank works at Globex");
    for (const name of ["Hank", "Globex"])
      expect(await knack.say(`what do you know about ${name}`)).toContain("Hank works at Globex");
    await knack.say("remember that Hank works at Initech");
    expect(await knack.say("what do you know about Globex")).toBe("I have nothing on that.");
  });

  it("finds an entity by its alias, and follows it when writing", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Starter plan");
    await knack.say("remember that Globex is also known as Big G");
    await knack.say("remember that Big G is on the Growth plan");
    const known = await knack.say("what do you know about big g?");
    expect(known).toContain("Globex is on the Growth plan");
    expect(known).not.toContain("Starter");
  });
});

describe("two clocks", () => {
  it("tells what was true in a quarter apart from what was believed on a day", async () => {
    await using knack = await startMemory();
    knack.setTime("2026-06-20T09:00:00Z");
    await knack.say("remember that Globex is on the Starter plan");
    knack.setTime("2026-11-05T10:00:00Z");
    await knack.say("remember that Globex moved to the Growth plan on 1 October");

    const inQ3 = await knack.say("What plan was Globex on in Q3?");
    expect(inQ3).toContain("Globex was on the Starter plan, from 20 Jun 2026 until 30 Sep 2026");
    expect(inQ3).not.toContain("Growth");
    expect(await knack.say("what plan was Globex on on 1 November?")).toContain("Growth");
    for (const question of ["what did we believe on 1 November?", "What did you know about Globex on Nov 1?"]) {
      expect(await knack.say(question)).toContain("Starter");
      expect(await knack.say(question)).not.toContain("Growth");
    }
  });

  it("lets neither a fact about the past nor one about the future replace the present", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex will be on the Scale plan from 1 January 2027");
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say("remember that Globex was on the Starter plan in Q2");
    expect((await knack.recall("Globex")).facts).toEqual([expect.stringContaining("Growth")]);
    knack.setTime("2027-01-02T00:00:00Z");
    expect((await knack.recall("Globex")).facts).toEqual([expect.stringContaining("Scale")]);
  });

  it("leaves a question about the present, or one that it cannot answer, to the live records", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Growth plan");
    expect(await knack.say("What plan is Globex on?")).toBeUndefined();
    expect(await knack.say("What plan was Globex on in Q1?")).toBeUndefined();
  });

  it("gives each month the plan last stated for it, in whatever order the statements come", async () => {
    await using knack = await startMemory();
    const statement = fc.record({
      first: fc.integer({ min: 1, max: 5 }),
      length: fc.nat(3),
      plan: fc.constantFrom("Red", "Blue", "Gold"),
    });
    let round = 0;
    const property = fc.asyncProperty(fc.array(statement, { minLength: 1, maxLength: 5 }), async (statements) => {
      const name = `Firm${round++}`;
      const expected = new Map<number, string>();
      for (const { first, length, plan } of statements) {
        await knack.say(`remember that ${name} was on the ${plan} plan from 2026-0${first} to 2026-0${first + length}`);
        for (let month = first; month <= first + length; month++) expected.set(month, plan);
      }
      for (let month = 1; month <= 8; month++) {
        const answer = await knack.say(`what plan was ${name} on in 2026-0${month}?`);
        expect(answer?.match(/Red|Blue|Gold/g)?.join()).toBe(expected.get(month));
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 15 });
  });
});

describe("decay", () => {
  it("asks about a stale fact and does not rely on it until it is said again", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex is on the Growth plan");
    await knack.say("my time zone is Tokyo");
    knack.passDays(119);
    expect(await knack.recall("Brief me on Globex")).toMatchObject({ facts: [expect.any(String)], doubts: [] });

    knack.passDays(250);
    expect(await knack.recall("Brief me on Globex")).toMatchObject({
      timeZone: undefined,
      facts: [],
      doubts: [expect.stringContaining("your time zone"), expect.stringContaining("Is this still true? Globex is on")],
    });
    expect(await knack.say("what do you know about Globex")).toContain("may be out of date");

    await knack.say("remember that Globex is on the Growth plan");
    expect((await knack.recall("Brief me on Globex")).facts).toHaveLength(1);
  });

  it("queues a stale fact for review, forgets a faded one reversibly, and keeps history", async () => {
    await using knack = await startMemory();
    await knack.say("remember that Globex was on the Free plan in Q1");
    await knack.say("remember that Globex is on the Growth plan");
    knack.passDays(130);
    await tidy(knack.memory);
    await knack.say(`memory decline ${changeIn(await knack.say("memory review"))}`);
    expect((await knack.recall("Globex")).facts).toHaveLength(1);

    knack.passDays(500);
    expect(await tidy(knack.memory)).toMatchObject({ faded: 1 });
    expect(await knack.say("what do you know about Globex")).toBe("I have nothing on that.");
    expect(await knack.say("what plan was Globex on in Q1 2026?")).toContain("Free");
    await knack.say(`memory undo ${changeIn(await knack.say("memory changes"))}`);
    expect(await tidy(knack.memory)).toMatchObject({ faded: 0 });
    expect(await knack.say("what do you know about Globex")).toContain("Growth");
  });
});

describe("a team's own vocabulary", () => {
  const withTier = "predicates:\n  tier:\n    label: tier\n";

  it("migrates stored facts when a predicate is renamed and narrowed, and loses none", async () => {
    await using knack = await startMemory({ vocabulary: withTier });
    await knack.say("remember that Globex's tier is top");
    await knack.say("remember that Initech's tier is unheard-of");

    const narrowed =
      "predicates:\n  support_level:\n    label: support level\n    was: [tier]\n    type: choice\n    values: { gold: [top], silver: [] }\n";
    await knack.restart({ vocabulary: narrowed });
    expect(await knack.say("what do you know about Globex")).toContain("Globex's support level is gold");
    expect(await knack.say("what do you know about Initech")).toBe("I have nothing on that.");
    expect(await knack.say("memory health")).toMatch(/1 +parked/);

    await knack.restart({ vocabulary: withTier });
    expect(await knack.say("what do you know about Initech")).toContain("Initech's tier is unheard-of");
  });

  it("keeps only the newest value once a predicate becomes single", async () => {
    await using knack = await startMemory({ vocabulary: `${withTier}    single: false\n` });
    await knack.say("remember that Globex's tier is silver");
    await knack.say("remember that Globex's tier is gold");
    expect((await knack.recall("Globex")).facts).toHaveLength(2);
    await knack.restart({ vocabulary: Buffer.from(`\ufeff${withTier.replaceAll("\n", "\r\n")}`, "utf16le") });
    expect((await knack.recall("Globex")).facts).toEqual([expect.stringContaining("gold")]);
  });

  it.each([
    ["predicates:\n  tier:\n    label: tier\n    type: colour\n", "predicates.tier.type"],
    ["predicates:\n  tier:\n    label: tier\n    phrases: [is gold]\n", "A phrase needs {subject} and {value}"],
    ["predicate: {}", "predicate"],
    ["predicates: [", "vocabulary.yaml cannot be used"],
  ])("names what is wrong with %j", async (vocabulary, problem) => {
    await using knack = await startMemory();
    await expect(knack.restart({ vocabulary })).rejects.toThrow(problem);
  });
});

describe("reading a statement with no model", async () => {
  const vocabulary = await loadVocabulary(undefined);
  const read = (text: string) => readStatement(text, vocabulary, new Date("2026-11-05T10:00:00Z"));

  it.each([
    ["Globex’s plan is now Growth.", "Globex", "plan", "Growth"],
    ["the plan for Bank of Ireland is Team Plus", "Bank of Ireland", "plan", "Team Plus"],
    ["Juniper Labs' account manager is Lee", "Juniper Labs", "account_owner", "Lee"],
    ["Globex, Inc. is on the Pro plan", "Globex, Inc.", "plan", "Pro"],
    ["Hank works at Globex", "Hank", "company", "Globex"],
    ["Globex's coupon expired on 31 October", "Globex", "coupon_end", "31 October"],
    [
      "the saved filter late payers is status:open AND days > 30",
      "late payers",
      "saved_query",
      "status:open AND days > 30",
    ],
    ["the saved filter open ones is state is not closed", "open ones", "saved_query", "state is not closed"],
    ["• *Globex* is on the `Pro` plan", "Globex", "plan", "Pro"],
    ["Globex's plan is the Pro plan", "Globex", "plan", "Pro"],
    ["Globex is on the Pro plan (said by Kim, 5 Jan 2026; may be out of date)", "Globex", "plan", "Pro"],
    ["I’m on Pacific time", "I", "time_zone", "Pacific"],
    ["my timezone is UTC+5:30", "my", "time_zone", "UTC+5:30"],
    ["I prefer my answers as a table", "I", "layout", "a table"],
    ["I prefer tables over lists", "I", "layout", "tables"],
  ])("reads %s", (text, subject, predicate, value) => {
    expect(read(text)).toMatchObject({ subject, predicate, value });
  });

  it.each([
    "Globex is on the Growth plan, not sure",
    "> Globex is on the Growth plan",
    "I think Globex is on the Growth plan",
    "Globex was on the Growth plan",
    "Globex will be on the Growth plan",
    "Globex's plan is Growth but they want to leave",
    "Globex and Initech are on the Growth plan",
    "Is Globex on the Growth plan?",
    "Globex's coupon ends 03/04/2027",
    "Raj prefers tables",
    "I am in a meeting",
    "I don't like tables",
  ])("takes no typed fact from %s", (text) => {
    expect(read(text)).toBeUndefined();
  });
});
