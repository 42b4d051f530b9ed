// Replacing an earlier answer that a later version shows to be wrong.
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { type Audience, mayShow } from "../base/task.ts";
import { labelOf, loadEdition } from "../library/methods.ts";
import { haveSameFigures } from "../method/report.ts";
import type { Run } from "../store/run-records.ts";
import { attemptMethod, saveAttempt } from "../work/run-method.ts";
import { finishRun } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { isAlreadyNoted, plannedWrites, retractStrayNotes, sendWrites } from "../work/writes.ts";
import { isStanding } from "./past-answers.ts";

async function correctedRun(knack: Workplace, run: Run): Promise<Run> {
  const { store } = knack;
  if (!isStanding(run)) throw new KnackError("refused", "That answer has been replaced, or is being corrected.");
  const stored = await store.fixtures.get(run.id);
  if (!stored) throw new KnackError("refused", "That run's records have expired. Ask again for a new answer.");
  const edition = await loadEdition(store, run.method.id);
  const order = { id: idFor("run", run.id, "put-right"), task: await store.tasks.require(run.taskId), edition };
  const attempt = await attemptMethod(knack, { ...order, inputs: run.inputs, records: stored.fixture });
  const { status, report, problems } = attempt.run;
  if (status !== "answered" || !report)
    throw new KnackError("refused", `${labelOf(edition)} gives no answer on those records. ${problems.join(" ")}`);
  if (haveSameFigures(report, run.report))
    throw new KnackError("refused", `${labelOf(edition)} gives the same figures, so there is nothing to correct.`);
  return saveAttempt(store, { ...attempt, run: { ...attempt.run, supersedes: run.id, wantsNote: run.wantsNote } });
}

/** The click is the consent to the correcting note, even where writes wait for one. Safe to repeat. */
export async function putRight(knack: Workplace, run: Run, viewer: Audience): Promise<Run> {
  if (!mayShow(run.audience, viewer)) throw new KnackError("refused", "That run was made in private.");
  const corrected = (await knack.store.runs.get(idFor("run", run.id, "put-right"))) ?? (await correctedRun(knack, run));
  if (!isStanding(corrected)) throw new KnackError("refused", "That answer has been replaced, or is being corrected.");
  const notes = (await plannedWrites(knack, corrected)).filter(
    (planned) => planned.isNote && planned.earlier && !isAlreadyNoted(planned, corrected),
  );
  await sendWrites(knack, corrected, notes);
  await retractStrayNotes(knack, corrected);
  return finishRun(knack, corrected);
}
