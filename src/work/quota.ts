import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import type { Task } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { Workplace } from "./workplace.ts";

/** Stops a runaway automation before it spends the services' own limits. The task itself is stored already. */
export async function assertWithinQuota({ store, policy, clock }: Workplace, { asker }: Task): Promise<void> {
  const most = policy.limits?.tasksPerHour;
  if (most === undefined) return;
  const [oneTooMany] = await store.tasks.list({ asker: asker.id }, { newestFirst: true, skip: most, limit: 1 });
  if (!oneTooMany || clock().getTime() - Date.parse(oneTooMany.createdAt) >= HOUR_MS) return;
  const limit = `${plural(most, "task")} an hour from one person (KNACK_TASKS_PER_HOUR)`;
  throw new KnackError("limit", `I take at most ${limit}. Please try again later.`);
}
