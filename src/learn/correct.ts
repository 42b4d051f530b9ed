import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { mayShow, notice, type Task } from "../base/task.ts";
import { applyToLesson, type Change, changeLibrary, queueFollowUps } from "../library/change.ts";
import { loadEdition } from "../library/methods.ts";
import { rivalsOf } from "../library/suite.ts";
import { formatAmount } from "../method/report.ts";
import { describeValues, expectationsFor, givesValues, newKeysIn, type Values } from "../observe/figures.ts";
import { contradictionOf, caseFrom, checkIdFor, type MethodRun, recordObservation } from "../observe/record.ts";
import type { Observation, StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import { latestOf, predecessorsOf } from "../work/run-method.ts";
import { shownWrongMark } from "../work/standing.ts";
import type { Workplace } from "../work/workplace.ts";
import { withdrawAction } from "./messages.ts";
import { asMethodRun } from "./teach.ts";

const observationIdOf = (reply: Task): string => idFor("obs", reply.id);

/** The newest answer that is Knack's own work, which is what a correction is held against. */
export async function ownAnswer(knack: Workplace, run: Run): Promise<MethodRun> {
  const latest = await latestOf(knack.store, run);
  const found = [latest, ...(await predecessorsOf(knack.store, latest))].find(({ attributedTo }) => !attributedTo);
  const own = found && (await asMethodRun(knack.store, found));
  if (!own)
    throw new KnackError(
      "refused",
      "That run gave no figures, so there are none to correct. Tell me in words what to do in such a case.",
    );
  if (!(await knack.store.fixtures.get(own.id)))
    throw new KnackError("refused", "That run's records have expired. Ask again, and correct the new answer.");
  return own;
}

/** A teammate may overrule themselves and Knack's own review, but not each other. */
export async function otherPeoplesRivals(store: Tables, check: StoredCheck): Promise<string[]> {
  const rivals = (await rivalsOf(store, check)).filter(({ author }) => author && author.id !== check.author?.id);
  return rivals.map(
    ({ definition, audience }) =>
      `It contradicts ${mayShow(audience, check.audience) ? `the case "${definition.title}"` : "a private case"}.`,
  );
}

/** A teammate's new figures take the place of their own held ones for the same answer. */
async function replaceOwnHeld(change: Change, { id, runId, by }: Observation): Promise<void> {
  for (const held of await change.tables.observations.list({ run_id: runId, state: "held" }))
    if (held.id !== id && held.by?.id === by?.id) await applyToLesson(change, held, "replaced");
}

/** Turns a teammate's figures and findings into a case, says how they were read, and goes on without waiting. Safe to repeat. */
export async function correctFigures(
  knack: Workplace,
  reply: Task,
  run: Run,
  values: Values,
  isOwnersWord: boolean = false,
): Promise<void> {
  const id = observationIdOf(reply);
  const known = await knack.store.observations.get(id);
  if (known) return queueFollowUps(knack.store, known.methodId);
  const own = await ownAnswer(knack, run);
  const latest = await latestOf(knack.store, own);
  const { asker: by, place, text } = reply;
  const { recipe } = own.draft ?? (await loadEdition(knack.store, own.method.id)).version;
  const expect = expectationsFor(values, own.report);
  const whole =
    expect.total === undefined
      ? ""
      : `, exactly ${formatAmount(expect.total, own.report.total?.currency ?? null)} in all`;
  const read = `${describeValues(values, own.report, recipe)}${whole}`;
  const check = await caseFrom(knack, own, {
    id: checkIdFor(id),
    title: `Corrected: ${read}`,
    expect,
    origin: "correction",
    by,
  });

  // Standing by an answer that a later version has changed is a correction of that version.
  const isNoChange =
    own.status === "answered" && !(await knack.store.marks.get(shownWrongMark(own))) && givesValues(own.report, values);
  const against = isNoChange || isOwnersWord ? undefined : await contradictionOf(knack, own, values);
  const next = isNoChange
    ? `${values.figures ? "Those are my figures too, and I have kept them" : "That is my answer too, and I have kept it"} as a check.`
    : "That is now a check, and I am looking for a revision that passes it.";
  const fresh = newKeysIn(values, recipe).map((key) => `${key} is a new figure. `);
  const message = notice(`I read ${by.name}'s correction as: ${read}. ${fresh.join("")}${next}`, [withdrawAction(id)]);
  const observed = { id, kind: "correction", text, by, place, check, agreedBy: isOwnersWord ? by.id : null } as const;
  await changeLibrary(knack, own.method.id, by, async (change) => {
    // Looked for in the transaction, so that of two rival corrections the second always finds the first.
    const rivals = isOwnersWord ? [] : await otherPeoplesRivals(change.tables, check);
    const why = [...(against?.reasons ?? []), ...rivals];
    const details = { why, records: against?.records, message, runId: isNoChange ? undefined : latest.id };
    const lesson = await recordObservation(
      change,
      own,
      observed,
      why.length > 0 ? "contradicted" : "observed",
      details,
    );
    await replaceOwnHeld(change, lesson);
  });
}

/**
 * A lesson about how the work is done. Its rule is written in the learning lane, after any case from the same message.
 * Safe to repeat.
 */
export async function correctWorking(knack: Workplace, reply: Task, run: Run, advice: string): Promise<void> {
  // A run that failed or stopped has its records too, and a lesson can say what to do in its place.
  const { method, report } = run;
  const own = method && !report ? { ...run, method } : await ownAnswer(knack, run);
  const { asker: by, place, text } = reply;
  const isBesideCase = (await knack.store.observations.get(observationIdOf(reply)))?.kind === "correction";
  const id = isBesideCase ? idFor("obs", reply.id, "advice") : observationIdOf(reply);
  const said = `I ${isBesideCase ? "also " : ""}read that as a lesson for ${own.method.id}: ${advice}`;
  const message = notice(`${said}\nI am writing a check for it.`, [withdrawAction(id)]);
  await changeLibrary(knack, own.method.id, by, (change) =>
    recordObservation(change, own, { id, kind: "working", text, advice, by, place }, "observed", { message }),
  );
}
