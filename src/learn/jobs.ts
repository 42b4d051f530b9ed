import { z } from "zod";
import type { Observation } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Workplace } from "../work/workplace.ts";

export const LEARN: JobKind<string> = { name: "learn", lane: "learn", payload: z.string() };

const Approval = z.object({ verdictId: z.string(), ownerId: z.string(), ownerName: z.string() });
export type Approval = z.infer<typeof Approval>;
export const APPROVE: JobKind<Approval> = { name: "approve", lane: "learn", payload: Approval };

/** One group for each method, so that it learns one thing at a time, always from its current version. */
export const groupOf = (methodId: string): string => `method:${methodId}`;

/** `cause` tells a new reason to learn from a repeat of the last one. */
export async function queueLearning(
  { store }: Workplace,
  { id, methodId }: Observation,
  cause: string = "",
): Promise<void> {
  await store.queue.add(LEARN, id, { key: `${id}:${cause}`, group: groupOf(methodId) });
}
