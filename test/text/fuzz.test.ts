// A reader that is worse than linear runs into the test's time limit here. `bench text` measures how each one grows.
import { expect, it } from "vitest";
import { diceFor } from "../../bench/support/dice.ts";
import { startTeam } from "../support/team.ts";
import { patternsFor, PIECES, TEXT_READERS, textOf } from "../support/text-readers.ts";

/** The most that a Slack message holds. */
const LONG = 40_000;
const STALLED_ONCE = ["in May vs June last month ", "paid on 3 Oct 2026 in USD, "];
/** Each of these can be a level deeper, for a reader that calls itself. */
const NESTING = "> - ";
const SEED = process.env.FUZZ_SEED ?? "1";

it.each(Object.entries(TEXT_READERS))("%s: reads long and repetitive text", async (name, reader) => {
  const dice = diceFor(SEED, name);
  const known = [...STALLED_ONCE, NESTING].map((unit) => ({
    opening: dice.pick(reader.openings ?? [""]),
    unit,
    ending: "?",
  }));
  const patterns = patternsFor(reader, dice, 30);
  const jumble = () => Array.from({ length: 40 }, () => dice.pick(PIECES)).join("");
  const texts = [
    ...[...known, dice.pick(patterns), dice.pick(patterns)].map((pattern) => textOf(pattern, LONG)),
    ...patterns.map((pattern) => textOf(pattern, 100)),
    ...Array.from({ length: 10 }, jumble),
  ];
  const crashes = [];
  for (const text of texts)
    await Promise.try(() => reader.read(text)).catch((error) =>
      crashes.push([text.slice(0, 80), String(error).slice(0, 200)]),
    );
  expect(crashes).toEqual([]);
});

it("replies to such a message in Slack, and goes on working", async () => {
  await using team = await startTeam();
  for (const unit of STALLED_ONCE) {
    const thread = await team.ask(textOf({ opening: "what do you know about ", unit, ending: "?" }, LONG - 1000));
    expect(thread.replies().length).toBeGreaterThan(0);
  }
  expect((await team.ask("Why did Harbor's invoice change?")).text()).toContain("+$225.00");
});
