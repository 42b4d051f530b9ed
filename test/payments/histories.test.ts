import { expect, it } from "vitest";
import { scoreHistories } from "../../bench/invoices/score.ts";

it("compares the right invoices and names each cause, and no other, in 40 simulated histories", async () => {
  const misses = [];
  const figures = await scoreHistories({ seed: 1, size: 40, onMiss: (miss) => misses.push(miss) });

  expect(misses).toEqual([]);
  expect(figures.filter(({ met }) => !met)).toEqual([]);
  expect(figures.find(({ name }) => name.startsWith("Causes named")).value).toBeGreaterThan(80);
});
