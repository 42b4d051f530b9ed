// After a promotion: which earlier answers were wrong, who has to be told, and putting them right.
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { hashOf, idFor } from "../base/json.ts";
import { type Audience, type Block, mayShow, type Message, TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { lateFetchFor, replay } from "../check/replay.ts";
import { type Edition, labelOf, loadEdition } from "../library/methods.ts";
import { activeInvariants } from "../library/suite.ts";
import type { Invariant } from "../method/checks.ts";
import { formatAmount, haveSameFigures, type Report, stillStands, sumsByKey } from "../method/report.ts";
import { type Declared, describeValues, valuesOf } from "../observe/figures.ts";
import { isMethodRun, type MethodRun } from "../observe/record.ts";
import type { HistoryEntry } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { refreshAnswer } from "../work/answer.ts";
import { attemptMethod, saveAttempt } from "../work/run-method.ts";
import { shownWrongMark, standingOf } from "../work/standing.ts";
import { finishRun } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { isAlreadyNoted, plannedWrites, retractStrayNotes, sendWrites } from "../work/writes.ts";
import { refreshButtons, tell, tellOwners } from "./tell.ts";

export const LOOK_BACK: JobKind<string> = { name: "look-back", lane: "learn", payload: z.string() };

const PAGE = 200;
const PER_MESSAGE = 20;

interface Wrong {
  /** The version that shows it to be wrong, which names the findings. */
  recipe: Declared;
  run: MethodRun;
  report: Report;
}

/** After a rollback, what the version showed to be wrong no longer counts as wrong. */
export async function queueLookBack({ store }: Workplace, { id, methodId, subjectId }: HistoryEntry): Promise<void> {
  const verdict = await store.verdicts.get(subjectId);
  const kind = verdict?.candidate.kind;
  // The gate lets these change no figure, unless an owner says so.
  const keepsFigures = kind === "shortcut" || (kind === "rework" && !verdict?.approvedBy);
  // It has a group of its own, so that thousands of replays do not hold up the method's next lesson.
  if (!keepsFigures && verdict?.candidate.parentId !== null)
    await store.queue.add(LOOK_BACK, methodId, { key: id, group: `look-back:${methodId}` });
}

/** Knack's own answer, which nothing has replaced. A disputed one is being put right by its own correction. */
async function isInPlace(store: Store, run: Run): Promise<boolean> {
  return ["answered", "corrected", "confirmed", "doubted", "wrong"].includes((await standingOf(store, run)).kind);
}

async function* answersInPlace(store: Store, methodId: string): AsyncGenerator<MethodRun> {
  for (let skip = 0; ; skip += PAGE) {
    const runs = await store.runs.list({ method_id: methodId }, { limit: PAGE, skip });
    for (const run of runs.filter(isMethodRun)) if (await isInPlace(store, run)) yield run;
    if (runs.length < PAGE) return;
  }
}

function toldMark({ run, report }: Omit<Wrong, "recipe">): string {
  const findings = (report.findings ?? []).map(({ key, value }) => [key, value]);
  return `told-wrong:${run.id}:${hashOf([sumsByKey(report), report.unexplained, ...findings]).slice(0, 12)}`;
}

/** What this version reports on an older version's records, where that differs. */
async function secondOpinion(
  knack: Workplace,
  edition: Edition,
  invariants: Invariant[],
  run: MethodRun,
): Promise<Report | "stands" | "unsure" | "skipped"> {
  const [stored, task] = await Promise.all([knack.store.fixtures.get(run.id), knack.store.tasks.get(run.taskId)]);
  if (!stored || !task || task.isDryRun) return "skipped";
  const fetchLate = lateFetchFor(knack, stored, edition.method.profile.scope.tools);
  const now = await replay({ ...knack, invariants }, edition.version.recipe, stored.fixture, fetchLate);
  const { report } = now.evidence;
  if (!report || now.status !== "answered" || now.unavailable.length > 0) return "unsure";
  return stillStands(run.report, report) ? "stands" : report;
}

/** Marks each wrong answer where it was given, and resolves to those that nobody has been told of. */
async function findWrong(knack: Workplace, edition: Edition): Promise<{ wrong: Wrong[]; unsure: number }> {
  const { store } = knack;
  const { id } = edition.method.profile;
  const invariants = await activeInvariants(store, id);
  // After a rollback, or a promotion that has just landed, some answers come from versions that build on this one.
  const notOlder = new Set([edition.version.id]);
  for (const version of await store.versions.list({ method_id: id }))
    if (notOlder.has(version.parentId ?? "")) notOlder.add(version.id);
  const wrong: Wrong[] = [];
  let unsure = 0;
  for await (const run of answersInPlace(store, id)) {
    const report = notOlder.has(run.method.versionId) ? "stands" : await secondOpinion(knack, edition, invariants, run);
    const wasWrong = (await store.marks.get(shownWrongMark(run))) !== undefined;
    if (report === "unsure") unsure++;
    if (report === "stands" && wasWrong) await showAs(knack, run, undefined);
    if (typeof report === "string") continue;
    const isNews = !(await store.marks.get(toldMark({ run, report })));
    if (isNews) wrong.push({ run, report, recipe: edition.version.recipe });
    if (isNews || !wasWrong) await showAs(knack, run, labelOf(edition));
  }
  return { wrong, unsure };
}

async function showAs(knack: Workplace, run: Run, wrongBy: string | undefined): Promise<void> {
  const { marks } = knack.store;
  await (wrongBy ? marks.put(shownWrongMark(run), wrongBy) : marks.remove(shownWrongMark(run)));
  // Writing the run, even as it is, has it indexed under its new standing.
  await knack.store.runs.update(run.id, (same) => same);
  await refreshAnswer(knack, run.id);
}

function figuresOf(report: Report, declared: Declared): string {
  const rest =
    report.unexplained === 0 ? "" : `, unexplained ${formatAmount(report.unexplained, report.total?.currency ?? null)}`;
  return describeValues(valuesOf(report), report, declared) + rest;
}

function listing(heading: string, wrong: Wrong[], footnotes: string[]): Message {
  const items = wrong.map(
    ({ run, report, recipe }) =>
      `${run.id}, for ${run.asker.name} on ${run.startedAt.slice(0, 10)}: ${report.summary}\nI said ${figuresOf(run.report, recipe)}. It is ${figuresOf(report, recipe)}.`,
  );
  return {
    kind: "notice",
    blocks: [
      { kind: "text", text: heading, isStrong: true },
      ...(items.length > 0 ? [{ kind: "list", items } satisfies Block] : []),
      ...footnotes.map((text): Block => ({ kind: "footnote", text })),
    ],
    actions: wrong.map(({ run }) => ({ name: "put-right", target: run.id, label: `Correct ${run.id}` })),
  };
}

/** Replays every retained answer of the older versions. A private one is named only in its own thread. */
export async function lookBack(knack: Workplace, methodId: string): Promise<void> {
  const edition = await loadEdition(knack.store, methodId);
  const { wrong, unsure } = await findWrong(knack, edition);
  if (wrong.length === 0 && unsure === 0) return;
  const label = labelOf(edition);
  const isShared = ({ run }: Wrong): boolean => run.audience === TEAM;
  const [shared, hidden] = [wrong.filter(isShared), wrong.filter((one) => !isShared(one))];
  for (const one of hidden) {
    const message = listing(`${label} shows that this answer was wrong. Do not pass it on.`, [one], []);
    await tell(knack, idFor("msg", toldMark(one)), one.run.place, { ...message, runId: one.run.id });
  }

  const heading =
    wrong.length > 0
      ? `${label} shows that ${plural(wrong.length, "earlier answer")} ${wrong.length === 1 ? "was" : "were"} wrong.`
      : `${label} found no earlier answer to be wrong.`;
  const footnotes = [
    shared.length > 0 &&
      "A click posts the corrected answer in its thread, and adds a correcting note if a note was left.",
    hidden.length > 0 && `${hidden.length} of them: given in private, so I have said so there.`,
    unsure > 0 &&
      `${plural(unsure, "earlier answer")} could not be checked: the new version gives no answer on those records.`,
  ].filter((text) => text !== false);
  for (let from = 0; from === 0 || from < shared.length; from += PER_MESSAGE) {
    const page = shared.slice(from, from + PER_MESSAGE);
    const cause = hashOf([edition.version.id, from, page.map(toldMark)]);
    await tellOwners(knack, methodId, cause, () => listing(heading, page, footnotes));
  }
  // All or none, so that a repeat makes the same pages and sends none of them twice.
  await knack.store.transaction(async ({ marks }) => {
    for (const one of wrong) await marks.put(toldMark(one), true);
  });
}

async function correctedRun(knack: Workplace, run: Run): Promise<Run> {
  const { store } = knack;
  if (!isMethodRun(run) || !(await isInPlace(store, run)))
    throw new KnackError("refused", "That answer has been replaced, or is being corrected.");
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
  if (!(await isInPlace(knack.store, corrected)))
    throw new KnackError("refused", "That answer has been replaced, or is being corrected.");
  const notes = (await plannedWrites(knack, corrected)).filter(
    (planned) => planned.isNote && planned.earlier && !isAlreadyNoted(planned, corrected),
  );
  await sendWrites(knack, corrected, await standingOf(knack.store, corrected), notes);
  await retractStrayNotes(knack, corrected);
  // The button stays while its note is unsent, since another click sends it.
  if ((await plannedWrites(knack, corrected)).every(({ entry }) => entry?.state !== "failed"))
    await refreshButtons(knack, run.id);
  return finishRun(knack, corrected);
}
