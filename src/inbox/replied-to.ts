import { placeKey, type Task } from "../base/task.ts";
import { loadEdition } from "../library/methods.ts";
import { readFixedForm } from "../observe/read-plainly.ts";
import type { Run } from "../store/run-records.ts";
import type { Workplace } from "../work/workplace.ts";

const MOST_LOOKED_BACK = 20;

/** The newest run in the thread, unless it came to nothing and the reply is about the answer that still stands above it. */
export async function runRepliedTo({ store }: Workplace, task: Task): Promise<Run | undefined> {
  const runs = await store.runs.list({ place: placeKey(task.place) }, { limit: MOST_LOOKED_BACK, newestFirst: true });
  const [newest] = runs;
  const answer = runs.find(({ report }) => report);
  if (!newest || !answer || answer === newest || answer.supersededBy) return newest;
  const wasDeclined = !newest.method && !newest.question;
  const edition = answer.method ? await loadEdition(store, answer.method.id) : undefined;
  return wasDeclined || readFixedForm({ task, run: answer, edition })?.kind === "figures" ? answer : newest;
}
