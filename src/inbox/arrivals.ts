import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { mayShow, Task } from "../base/task.ts";
import { isServed, mayUse, type Requester } from "../library/scope.ts";
import type { Run } from "../store/run-records.ts";
import { outOfScope } from "../work/route.ts";
import type { Workplace } from "../work/workplace.ts";
import type { Arrival, Incoming } from "./types.ts";

export function taskFrom(
  { clock }: Workplace,
  arrival: Arrival & Pick<Incoming, "text" | "earlier" | "links" | "isDryRun">,
): Task {
  return Task.parse({
    ...arrival,
    id: idFor("task", arrival.key),
    asker: arrival.from,
    createdAt: clock().toISOString(),
  });
}

export const requesterAt = ({ from, place, audience }: Arrival): Requester => ({ person: from, place, audience });

/** Why this person may not act on the run from here, if they may not. */
export async function whyShutOut(knack: Workplace, run: Run, requester: Requester): Promise<string | undefined> {
  if (requester.place.surface !== "terminal" && !mayShow(run.audience, requester.audience))
    return "That run was made in private.";
  const method = run.method ? await knack.store.methods.get(run.method.id) : undefined;
  if (method) return mayUse(method, requester, knack.policy) ? undefined : outOfScope(method);
  return isServed(requester, knack.policy) ? undefined : "I do not work in this channel.";
}

export async function requireRun(knack: Workplace, runId: string, arrival: Arrival): Promise<Run> {
  const run = await knack.store.runs.get(runId);
  if (!run) throw new KnackError("refused", `There is no run ${runId}.`);
  const refusal = await whyShutOut(knack, run, requesterAt(arrival));
  if (refusal) throw new KnackError("refused", refusal);
  return run;
}
