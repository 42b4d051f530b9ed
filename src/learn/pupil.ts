import { hashOf } from "../base/json.ts";
import { holdsWords } from "../base/text.ts";
import { isMethodRun, type MethodRun } from "../observe/record.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { findNames } from "../work/inputs/names.ts";
import { predecessorsOf } from "../work/run-method.ts";

async function methodIdFor(store: Store, run: Run, name: string): Promise<string> {
  for (const { id } of [run, ...(await predecessorsOf(store, run)).filter(({ taskId }) => taskId === run.taskId)]) {
    const earlier = (await store.observations.list({ run_id: id })).at(-1);
    if (earlier && !(await store.methods.get(earlier.methodId))?.isRetired) return earlier.methodId;
  }
  const { text } = await store.tasks.require(run.taskId);
  const names = findNames(text).flatMap((found) => (/\p{Lu}/u.test(found.text) ? [found.text] : []));
  const words = name.split("-").filter((word) => word && !holdsWords(names.join(" "), word));
  const base = words.join("-") || "taught";
  for (let round = 0; ; round++) {
    const id = round === 0 ? base : `${base}-${hashOf([run.id, round]).slice(0, 4)}`;
    if (!(await store.methods.get(id)) && (await store.observations.count({ method_id: id })) === 0) return id;
  }
}

/**
 * A run as the answer of a method. The agent loop's answer stands for version 0 of the method that it would become, so
 * that confirming and correcting it make checks and observations like any other.
 */
export async function asMethodRun(store: Store, run: Run): Promise<MethodRun | undefined> {
  if (isMethodRun(run)) return run;
  if (!run.draft || !run.report) return undefined;
  const method = { id: await methodIdFor(store, run, run.draft.name), versionId: "", version: 0 };
  return { ...run, report: run.report, method };
}
