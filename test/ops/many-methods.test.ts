import { expect, it } from "vitest";
import { diceFor } from "../../bench/support/dice.ts";
import { createLookAlikes } from "../../src/work/routing/look-alikes.ts";

const dice = diceFor("many methods");
const word = () => Array.from({ length: 3 }, () => dice.pick([..."bdgklmnprt"]) + dice.pick([..."aiou"])).join("");
const profileOf = (id, [thing, state]) => ({
  id,
  title: id,
  description: `Counts the ${thing} of a customer.`,
  routing: { examples: [`How many of their ${thing} are ${state}?`, `List the ${state} ${thing}`], declines: [] },
});

it("compares each of 300 methods with a few others, and still finds the one that it overlaps", () => {
  const topics = Array.from({ length: 300 }, () => [word(), word()]);
  const earlier = createLookAlikes();
  const compared = topics.flatMap((topic, index) => earlier.add(index, profileOf(`method-${index}`, topic)));
  expect(compared.length).toBeLessThanOrEqual(300 * 8);
  for (const index of [0, 150, 299]) expect(earlier.add(-1, profileOf("again", topics[index]))).toContain(index);
});
