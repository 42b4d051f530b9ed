import { expect, it } from "vitest";
import { createBudget } from "../../src/ops/budget.ts";
import { newSite } from "../store/site.ts";

it("stops every process's model calls once the day's tokens are spent, until midnight UTC", async () => {
  const site = await newSite();
  let now = new Date("2026-11-05T23:59:00Z");
  const [ours, theirs] = [await site.open(), await site.open()].map((store) => createBudget(store, () => now, 1000));
  await Promise.all([ours, theirs, ours].map((budget) => budget.onUsage({ inputTokens: 300, outputTokens: 33 })));
  await theirs.beforeCall();

  await ours.onUsage({ inputTokens: 1, outputTokens: 0 });
  await expect(theirs.beforeCall()).rejects.toThrow("today's 1,000 tokens (KNACK_MODEL_TOKENS_PER_DAY)");
  now = new Date("2026-11-06T00:00:00Z");
  await theirs.onUsage({ inputTokens: 999, outputTokens: 0 });
  await ours.beforeCall();
});
