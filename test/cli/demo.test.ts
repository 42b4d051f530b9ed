import { readdir } from "node:fs/promises";
import { expect, it } from "vitest";
import { RECORDINGS, startDemo } from "../../src/demo/stage.ts";
import { playStory } from "../../src/demo/story.ts";
import { createTranscript } from "../../src/demo/transcript.ts";
import { RIGHT } from "../support/revisions.ts";
import { knack } from "./knack.ts";

it("plays the story from the command line with no settings, and says that the replies are recorded", async () => {
  const { status, stdout, stderr } = await knack({}, "demo");

  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(
    /replies are recorded.*4 new seats.*Learned.*Learned.*Corrected answer.*\+\+\+ b\/explain\.js/s,
  );
  expect(stdout).toMatch(/bad edit, written for this demo.*rejected/s);
});

it("ends both ways at the right figures, and has no recording to spare", async () => {
  let spare = new Set(await readdir(RECORDINGS));
  for (const isSelfReview of [false, true]) {
    await using demo = await startDemo({ isSelfReview });
    const lines = [];
    const transcript = createTranscript(demo.standIns.slack, (text) => lines.push(text));
    const { first, acme, harbor, checks, badEdits, lesson } = await playStory(
      { ...demo, transcript },
      { isSelfReview },
    );

    expect(demo.recorded.counts.misses).toBe(0);
    expect(first.figures).toEqual({ seats: 48_000 });
    expect(acme).toMatchObject({ figures: RIGHT, unexplained: 0 });
    expect([harbor.figures, harbor.unexplained]).toEqual([{ plan: 30_000, credits: -7500 }, 0]);
    expect(harbor.calls).not.toContain("stripe.customers.search");
    expect(
      checks
        .filter(({ after }) => after === "pass")
        .map(({ title }) => title)
        .join("\n"),
    ).toMatch(/^(?=.*stripe customer id)(?=.*\+\$240\.00)(?=.*cites both invoices)/s);
    expect(badEdits.map(({ state }) => state)).toEqual(["rejected", "rejected"]);
    expect(lesson).toMatchObject({ before: "fail", after: "pass", edit: "rejected" });
    expect(lines.join("\n").includes("I held my answer against the records")).toBe(isSelfReview);
    spare = spare.intersection(new Set(demo.recorded.unused()));
  }
  expect([...spare]).toEqual([]);
});
