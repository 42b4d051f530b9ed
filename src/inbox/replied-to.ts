// What a reply is a reply to, where that is not simply the newest run in its thread.
import { HOUR_MS } from "../base/clock.ts";
import { placeKey, type Task } from "../base/task.ts";
import { loadEdition } from "../library/methods.ts";
import { gistOf, readBareInputs, readFixedForm, type Reply, type ReplyMeaning } from "../observe/read-reply.ts";
import type { Run } from "../store/run-records.ts";
import { messagesAt } from "../work/outbox.ts";
import type { Workplace } from "../work/workplace.ts";

const MOST_LOOKED_BACK = 20;
const STILL_TALKING_MS = HOUR_MS;
const LONGEST_ANSWER_WORDS = 3;

async function fixedFormFor({ store }: Workplace, task: Task, run: Run): Promise<ReplyMeaning | undefined> {
  return readFixedForm({ task, run, edition: run.method ? await loadEdition(store, run.method.id) : undefined });
}

/** In a DM people reply below the answer, and not in its thread. */
async function runAboveInDm(knack: Workplace, task: Task): Promise<Run | undefined> {
  if (task.audience !== `person:${task.asker.id}`) return undefined;
  const [run] = await knack.store.runs.list({ audience: task.audience }, { limit: 1, newestFirst: true });
  if (!run || Date.parse(task.createdAt) - Date.parse(run.startedAt) > STILL_TALKING_MS) return undefined;
  if (run.question) return gistOf(task.text).length <= LONGEST_ANSWER_WORDS ? run : undefined;
  return run.report && (await fixedFormFor(knack, task, run)) ? run : undefined;
}

/** The newest run, unless it came to nothing and the reply is about the answer that still stands above it. */
export async function runRepliedTo(knack: Workplace, task: Task): Promise<Run | undefined> {
  const here = { place: placeKey(task.place) };
  const runs = await knack.store.runs.list(here, { limit: MOST_LOOKED_BACK, newestFirst: true });
  const [newest] = runs;
  if (!newest) return runAboveInDm(knack, task);
  const answer = runs.find(({ report }) => report);
  if (!answer || answer === newest || answer.supersededBy) return newest;
  const wasDeclined = !newest.method && !newest.question;
  return wasDeclined || (await fixedFormFor(knack, task, answer))?.kind === "figures" ? answer : newest;
}

/** Right after "What is wrong with it?", a bare name or month is the one that was meant. */
export async function readAfterAsking({ store }: Workplace, reply: Reply): Promise<ReplyMeaning | undefined> {
  const last = (await messagesAt(store, reply.task.place)).at(-1)?.message;
  return last?.kind === "question" && !readFixedForm(reply) ? readBareInputs(reply) : undefined;
}
