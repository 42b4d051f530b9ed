import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { idFor, Json } from "../base/json.ts";
import { notice } from "../base/task.ts";
import { SET_ASIDE } from "../store/queue.ts";
import type { Workplace } from "./workplace.ts";

export const SET_ASIDE_MARK = "set-aside:";
/** The name of the button that queues such a job again. */
export const RESUME = "resume";

const KeptJob = z.object({ name: z.string(), lane: z.enum(["work", "learn"]), payload: Json });

/** Keeps each job that the queue sets aside, and tells whoever waits for it. */
export function handleSetAside({ store, outbox }: Pick<Workplace, "store" | "outbox">): void {
  store.queue.handle(SET_ASIDE, async ({ id, job, place }) => {
    await store.marks.put(SET_ASIDE_MARK + id, job);
    const text =
      "I crashed each time I worked on this, so I have set it aside. " +
      "Please tell whoever runs Knack. The same request may well crash me again.";
    const again = { name: RESUME, target: id, label: "Try again" };
    await outbox.post(idFor("msg", "set-aside", id), place, { ...notice(text, [again]), kind: "failure" });
  });
}

/** Jobs are safe to repeat, so whatever it had done before is not done twice. */
export async function resumeJob({ store }: Pick<Workplace, "store">, id: string): Promise<void> {
  const job = KeptJob.safeParse(await store.marks.get(SET_ASIDE_MARK + id)).data;
  if (!job) throw new KnackError("refused", "That has been tried again already, or is too old. Ask me anew.");
  await store.queue.add({ ...job, payload: Json }, job.payload, { key: `resumed:${id}` });
  await store.marks.remove(SET_ASIDE_MARK + id);
}
