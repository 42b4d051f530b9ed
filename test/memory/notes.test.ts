import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  findNotes,
  health,
  importDocument,
  inspect,
  knowledgeAbout,
  remember,
  reviewQueue,
  tidy,
} from "../../src/memory/index.ts";
import { changeIn, inPublic, raj, startMemory, topicEmbedder } from "./setup.ts";

const HANDBOOK = `---
title: Handbook
---
# Handbook

## Refunds

Approval above 500 euros comes from finance.

Never grant one for:

- Setup fees
- Usage that was already consumed

## Hours

| Office | Opens |
|---|---|
| Lisbon | 08:00 |
| Toronto | 09:30 |
`;
const handbook = (text = HANDBOOK) => ({ name: "handbook.md", text, format: "markdown" as const });
const found = async (knack, query) => (await findNotes(knack.memory, inPublic, query)).map(({ text }) => text);
const note = async (knack, text) => (await remember(knack.memory, inPublic, text)).ids[0];

describe("documents", () => {
  it("become one note for each paragraph, item and row, under their headings", async () => {
    await using knack = await startMemory();
    expect(await importDocument(knack.memory, inPublic, handbook())).toMatchObject({ added: 6 });
    expect(await knack.say("what do you know about setup fees?")).toContain(
      "Handbook › Refunds › Never grant one for: Setup fees (from handbook.md, 5 Nov 2026)",
    );
    expect((await findNotes(knack.memory, inPublic, "When does Toronto open?"))[0]).toMatchObject({
      text: "Office: Toronto; Opens: 09:30",
      context: "Handbook › Hours",
      keywords: expect.arrayContaining(["toronto"]),
    });
    expect(await reviewQueue(knack.memory, inPublic)).toEqual([]);
  });

  it("read the same with spaces at the ends of their lines", async () => {
    await using knack = await startMemory();
    await importDocument(knack.memory, inPublic, handbook(HANDBOOK.replaceAll("\n", "  \n")));
    expect(await knack.say("what do you know about setup fees?")).toContain("Never grant one for: Setup fees");
    expect(await importDocument(knack.memory, inPublic, handbook())).toMatchObject({ added: 0, unchanged: 6 });
  });

  it("are replaced by a new import, which brings back nothing that was forgotten", async () => {
    await using knack = await startMemory();
    await importDocument(knack.memory, inPublic, handbook());
    await knack.say("forget setup fees");
    const again = await importDocument(knack.memory, inPublic, handbook(HANDBOOK.replace("500", "800")));
    expect(again).toMatchObject({ added: 1, removed: 1, unchanged: 5 });
    const texts = (await found(knack, "refund approval setup")).join();
    expect(texts).toContain("800");
    expect(texts).not.toMatch(/500|Setup/);
  });

  it("are cut into short passages however they are written, and refused if they are not text", async () => {
    await using knack = await startMemory();
    const text = `${Array.from({ length: 400 }, (_, at) => `word${at}`).join(" ")}\n\n東京の請求書`;
    await importDocument(knack.memory, inPublic, { name: "long.txt", text, format: "text" });
    for (const word of ["word0", "word399", "請求"]) {
      const [best] = await found(knack, word);
      expect(best).toContain(word);
      expect(best.length).toBeLessThanOrEqual(800);
    }
    await expect(importDocument(knack.memory, inPublic, handbook("PK\0\0"))).rejects.toThrow("not a text file");
  });
});

describe("recall", () => {
  it("finds a note by other forms of its words, by its meaning and by an entity's alias", async () => {
    await using knack = await startMemory({ embedder: topicEmbedder() });
    await knack.say("remember that Globex is also known as Big G");
    for (const text of ["Finance paid the reimbursements", "Parcels leave at noon", "Globex dislikes phone calls"])
      await note(knack, text);
    expect(await found(knack, "who pays?")).toEqual(["Finance paid the reimbursements"]);
    expect(await found(knack, "delivery")).toEqual(["Parcels leave at noon"]);
    expect(await found(knack, "Big G")).toEqual(["Globex dislikes phone calls"]);
    expect(await found(knack, '"a" OR NEAR(* -')).toEqual([]);
  });

  it("brings a run only what bears on it, and calls no embedding model for that", async () => {
    const embedder = topicEmbedder();
    await using knack = await startMemory({ embedder });
    await knack.say("remember that Globex is on the Growth plan");
    for (const text of ["Globex dislikes phone calls", "Initech gets its invoice by post", "Parcels leave at noon"])
      await note(knack, text);
    embedder.seen.length = 0;
    const { facts } = await knack.recall("Why did the Globex invoice jump in November?");
    expect(facts).toEqual([expect.stringContaining("Growth"), expect.stringContaining("phone calls")]);
    expect(embedder.seen).toEqual([]);
  });

  it("brings a run a note about its customer that was written before the customer was known", async () => {
    await using knack = await startMemory();
    await note(knack, "Globex dislikes phone calls");
    await note(knack, "Globex Asia wants everything in writing");
    const { facts } = await knack.recall(
      "Globex is asking why their November invoice jumped by so much. Please check it.",
    );
    expect(facts).toEqual([expect.stringContaining("phone calls")]);
  });

  it("stays within its token budget, and says how much it left out", async () => {
    await using knack = await startMemory();
    for (const what of ["flights", "hotels", "meals", "taxis", "visas"])
      await note(knack, `Travel rule: ${what} need approval`);
    const { items, omitted } = await knowledgeAbout(knack.memory, inPublic, "travel", { tokens: 40 });
    expect([items.length, omitted]).toEqual([2, 3]);
  });

  it("works while the embedding model is down, and catches up as it tidies", async () => {
    const down = { name: "topics", embed: () => Promise.reject(new Error("Down")) };
    await using knack = await startMemory({ embedder: down });
    await note(knack, "Parcels leave at noon");
    expect(await found(knack, "parcel")).toHaveLength(1);

    await knack.restart({ embedder: topicEmbedder() });
    expect(await found(knack, "delivery")).toEqual([]);
    expect(await tidy(knack.memory)).toMatchObject({ embedded: 1 });
    expect(await found(knack, "delivery")).toHaveLength(1);

    await knack.restart({ embedder: { ...topicEmbedder(), name: "another" } });
    expect(await tidy(knack.memory)).toMatchObject({ embedded: 1 });
  });

  it("rebuilds a lost index from the notes, with no embedding call", async () => {
    await using knack = await startMemory({ embedder: topicEmbedder() });
    await note(knack, "Parcels leave at noon");
    const embedder = topicEmbedder();
    await knack.restart({ embedder }, () => rmSync(join(knack.dataDir, "memory-index.db")));
    expect(await found(knack, "delivery")).toEqual(["Parcels leave at noon"]);
    expect(embedder.seen).toEqual(["delivery"]);
  });
});

describe("links", () => {
  it("join only notes that relate, and update the older one's context with its history kept", async () => {
    await using knack = await startMemory();
    const older = await note(knack, "Annual contracts renew in January");
    const unrelated = await note(knack, "The January offsite is in Porto");
    const newer = await note(knack, "Legal reviews annual contracts first");

    expect(await inspect(knack.memory, inPublic, newer)).toMatchObject({ links: [older] });
    expect(await inspect(knack.memory, inPublic, unrelated)).toMatchObject({ links: [] });
    expect(await inspect(knack.memory, inPublic, older)).toMatchObject({
      links: [newer],
      context: "See also a note of 5 Nov 2026 on contracts, annual",
      history: [{ context: "", causeId: newer }],
    });
    expect(await found(knack, "legal")).toEqual([
      "Legal reviews annual contracts first",
      "Annual contracts renew in January",
    ]);
    expect(await health(knack.memory, inPublic)).toMatchObject({ notes: 3, unlinked: 1 });
  });
});

describe("curation", () => {
  it("merges an exact duplicate by itself, and can undo that", async () => {
    await using knack = await startMemory();
    await note(knack, "Refunds take 5 days");
    expect(await knack.say("remember: refunds take 5 days.", { as: raj })).toBe("I already had that.");
    expect(await found(knack, "refunds")).toHaveLength(1);
    await knack.say(`memory undo ${changeIn(await knack.say("memory changes"))}`);
    await tidy(knack.memory);
    expect(await found(knack, "refunds")).toHaveLength(2);
  });

  it("leaves a near duplicate to a person", async () => {
    await using knack = await startMemory();
    await note(knack, "Finance approves all large refunds");
    await note(knack, "Large refunds are approved by finance");
    expect(await health(knack.memory, inPublic)).toMatchObject({ notes: 2, redundant: 1 });
    await knack.say(`memory accept ${changeIn(await knack.say("memory review"))}`);
    expect(await found(knack, "refunds")).toEqual(["Large refunds are approved by finance"]);
  });

  it.each([
    ["Refunds take 5 days", "Refunds take 10 days"],
    ["Globex accepts phone calls", "Globex doesn't accept phone calls"],
    ["Globex's billing contact is Hank", "Globex's billing contact is Marge Bell"],
    ["Payouts run on Monday", "Payouts now run on Friday"],
  ])("flags “%s” against “%s” until a person decides", async (older, newer) => {
    await using knack = await startMemory();
    await note(knack, older);
    const reply = await knack.say(`remember that ${newer}`);
    expect(reply).toContain(`It may disagree with: ${older}`);
    expect((await knack.recall(older)).facts).toContain(
      `${older} (said by Kim Okafor, 5 Nov 2026; a later note may say otherwise)`,
    );
    expect(await health(knack.memory, inPublic)).toMatchObject({ contradictory: 1 });

    await knack.say(`memory accept ${changeIn(reply)}`);
    expect(await found(knack, older)).toEqual([newer]);
    expect(await knack.say(`memory accept ${changeIn(reply)}`)).toContain("is not waiting");
  });

  it("does not raise again what a person has declined", async () => {
    await using knack = await startMemory();
    await note(knack, "Order 123 was refunded");
    await knack.say(`memory decline ${changeIn(await knack.say("remember that Order 456 was refunded"))}`);
    knack.passDays(40);
    await knack.restart({ embedder: topicEmbedder() });
    await tidy(knack.memory);
    expect(await reviewQueue(knack.memory, inPublic)).toEqual([]);
    expect(await findNotes(knack.memory, inPublic, "order")).toMatchObject([{ disputedBy: [] }, { disputedBy: [] }]);
  });

  it("sees neither a duplicate nor a contradiction in the same words about someone else", async () => {
    await using knack = await startMemory();
    await note(knack, "Globex always pays its large annual invoices by bank wire within 30 days");
    await note(knack, "Initech always pays its large annual invoices by bank wire within 60 days");
    await knack.say("remember that I cover weekends");
    await knack.say("remember that I cover weekends", { as: raj });
    expect(await health(knack.memory, inPublic)).toMatchObject({ notes: 4, redundant: 0, contradictory: 0 });
  });

  it("offers to split a broad note, and can put it together again", async () => {
    await using knack = await startMemory();
    const broad = "Parcels leave at noon. They are weighed first. Passwords expire yearly. The offsite is in Porto.";
    await note(knack, broad);
    expect(await found(knack, "passwords")).toEqual([broad]);
    const change = changeIn(await knack.say("memory review"));
    await knack.say(`memory accept ${change}`);
    expect((await found(knack, "weighed"))[0]).toBe("Parcels leave at noon. They are weighed first.");
    await knack.say(`memory undo ${change}`);
    expect(await found(knack, "passwords")).toEqual([broad]);
  });

  it("drops a question once one side of it is forgotten", async () => {
    await using knack = await startMemory();
    await note(knack, "Refunds take 5 days");
    await note(knack, "Refunds take 10 days");
    await knack.say("forget that refunds take 10 days");
    expect(await reviewQueue(knack.memory, inPublic)).toEqual([]);
    expect((await knack.recall("refunds")).facts).toEqual(["Refunds take 5 days (said by Kim Okafor, 5 Nov 2026)"]);
  });

  it("runs on the queue's schedule, and deletes for good what was forgotten 30 days ago", async () => {
    await using knack = await startMemory();
    const id = await note(knack, "Parcels leave at noon");
    await knack.say("forget parcels");
    knack.passDays(29);
    await tidy(knack.memory);
    expect(await inspect(knack.memory, inPublic, id)).toMatchObject({ state: "retired" });
    knack.passDays(1);
    await knack.store.queue.start({ withSchedules: true });
    await expect.poll(() => inspect(knack.memory, inPublic, id), { timeout: 60_000 }).toBeUndefined();
  });
});

it("reads Markdown with spaces at the ends of its lines as it does without them", async () => {
  await using knack = await startMemory();
  const document = { name: "handbook.md", format: "markdown" } as const;
  await importDocument(knack.memory, inPublic, { ...document, text: HANDBOOK });
  const text = HANDBOOK.replaceAll("\n", "  \t\u00a0\n");
  expect(await importDocument(knack.memory, inPublic, { ...document, text })).toMatchObject({ added: 0, removed: 0 });
});
