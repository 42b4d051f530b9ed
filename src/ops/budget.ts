import { z } from "zod";
import type { Clock } from "../base/clock.ts";
import { AllowanceError } from "../base/errors.ts";
import type { Usage } from "../model/types.ts";
import type { Store } from "../store/store.ts";

const MARK = "model-spend";
const Spend = z.object({ day: z.string(), tokens: z.number() });

interface Budget {
  /** Throws once the day's tokens are spent. Calls that are under way then still finish. */
  beforeCall(): Promise<void>;
  onUsage(usage: Usage): Promise<void>;
}

/** Counted in the store, so that it holds across restarts and processes. */
export function createBudget({ marks }: Store, clock: Clock, tokensPerDay: number): Budget {
  const today = (): string => clock().toISOString().slice(0, 10);
  const spentIn = (mark: unknown): number => {
    const spend = Spend.safeParse(mark).data;
    return spend?.day === today() ? spend.tokens : 0;
  };
  return {
    async beforeCall(): Promise<void> {
      if (spentIn(await marks.get(MARK)) < tokensPerDay) return;
      const allowance = `${tokensPerDay.toLocaleString("en-US")} tokens (KNACK_MODEL_TOKENS_PER_DAY)`;
      throw new AllowanceError("limit", `The model has used today's ${allowance}. It is back at midnight UTC.`);
    },
    async onUsage({ inputTokens, outputTokens }: Usage): Promise<void> {
      await marks.add(MARK, null);
      await marks.update(MARK, (mark) => ({ day: today(), tokens: spentIn(mark) + inputTokens + outputTokens }));
    },
  };
}
