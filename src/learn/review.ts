import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { findShortcuts } from "../improve/shortcut.ts";
import { type Edition, loadEdition } from "../library/methods.ts";
import type { Expectations } from "../method/checks.ts";
import { formatAmount } from "../method/report.ts";
import { quoteRecords } from "../observe/contradiction.ts";
import { describeFigures, expectationsFor } from "../observe/figures.ts";
import { reviewByModel } from "../observe/model-review.ts";
import { caseFrom, checkIdFor, isMethodRun, type MethodRun, recordObservation, rivalsOf } from "../observe/record.ts";
import type { Workplace } from "../work/workplace.ts";
import { queueLearning } from "./jobs.ts";
import { setStanding } from "./reissue.ts";
import { rollBackIfWorse } from "./rollback.ts";

async function reviewWaste(knack: Workplace, run: MethodRun, { version }: Edition): Promise<void> {
  const trace = await knack.store.traces.get(run.id);
  for (const { signature } of findShortcuts(version.recipe, trace?.entries ?? [], knack.tools)) {
    const sighting = {
      id: idFor("obs", version.id, signature),
      kind: "waste",
      text: signature,
      by: null,
      state: "learning",
    } as const;
    await queueLearning(knack, await recordObservation(knack, run, sighting, undefined));
  }
}

/** A broken invariant or a remainder. One of each kind is taken up for a version each day, so that a bad day costs little. */
async function reviewSoundness(knack: Workplace, run: MethodRun): Promise<void> {
  const { total, unexplained } = run.report;
  const isBroken = run.status === "unconfirmed";
  if (!isBroken && unexplained === 0) return;
  const kind = isBroken ? "invariant" : "remainder";
  const id = idFor("obs", run.method.versionId, kind, run.startedAt.slice(0, 10));
  const text = isBroken
    ? run.problems.join("\n")
    : `${formatAmount(unexplained, total?.currency ?? null)} is unexplained.`;
  const expect: Expectations = isBroken ? { status: "answered" } : { total: total?.amount, unexplained: 0 };
  const title = isBroken ? "Keeps every invariant where it once broke one" : "Explains what was once a remainder";
  const check = await caseFrom(knack, run, {
    id: checkIdFor(id),
    title,
    expect,
    origin: "review",
    by: null,
    state: "proposed",
  });
  await queueLearning(
    knack,
    await recordObservation(knack, run, { id, kind, text, by: null, state: "learning" }, check),
  );
}

async function isUntouched(knack: Workplace, runId: string): Promise<boolean> {
  const { standing, supersededBy } = await knack.store.runs.require(runId);
  return standing === "unreviewed" && !supersededBy;
}

async function reviewAgainstRecords(
  knack: Workplace,
  run: MethodRun,
  { version, isProvisional, isConfirmed }: Edition,
): Promise<void> {
  const { model, policy, store, tools } = knack;
  const id = idFor("obs", run.id, "review");
  const known = await store.observations.get(id);
  if (known?.state === "learning") await setStanding(knack, run.id, "disputed");
  if (known) return queueLearning(knack, known);
  const isDue =
    policy.modelReview &&
    isProvisional &&
    !isConfirmed &&
    run.status === "answered" &&
    !run.supersedes &&
    run.report.total !== null;
  if (!model || !isDue || !(await isUntouched(knack, run.id))) return;

  const { fixture } = await store.fixtures.require(run.id);
  const finding = await reviewByModel(model, { recipe: version.recipe, report: run.report, fixture }, tools).catch(
    (error: unknown) => {
      if (error instanceof KnackError && error.fault === "model") return "unverified" as const;
      throw error;
    },
  );
  knack.log.info({ runId: run.id, review: typeof finding === "string" ? finding : "wrong" }, "run reviewed");
  // A teammate may have got there first while the model was reading.
  if (typeof finding === "string" || !(await isUntouched(knack, run.id))) return;

  const read = describeFigures(finding.figures, run.report);
  const plan = {
    id: checkIdFor(id),
    title: `From the records: ${read}`,
    expect: expectationsFor(finding.figures, run.report),
  };
  const check = await caseFrom(knack, run, { ...plan, origin: "review", by: null, state: "active" });
  if ((await rivalsOf(store, check)).length > 0) return;
  // Stored first: a disputed answer with no observation behind it would stay disputed.
  const sighting = { id, kind: "review", text: finding.explanation, by: null, state: "learning" } as const;
  const observation = await recordObservation(knack, run, sighting, check);
  await setStanding(knack, run.id, "disputed");
  await knack.outbox.post(idFor("msg", id, "found"), run.place, {
    kind: "notice",
    blocks: [
      {
        kind: "text",
        text: "I held my answer against the records, and it is wrong. Do not pass it on.",
        isStrong: true,
      },
      { kind: "text", text: `${finding.explanation}\nThe records give: ${read}. That is now a check.` },
      {
        kind: "list",
        title: "The records",
        items: quoteRecords(finding.cites, fixture.reads, tools, run.report.total?.currency ?? null),
      },
    ],
    actions: [],
  });
  await queueLearning(knack, observation);
}

/** Knack's look at its own run, after the answer has gone out. A dry run and a failed one teach nothing. */
export async function reviewRun(knack: Workplace, runId: string): Promise<void> {
  const run = await knack.store.runs.get(runId);
  const task = run && (await knack.store.tasks.get(run.taskId));
  if (!run || !task || task.isDryRun || run.attributedTo) return;
  await knack.memory.afterRun(task, run);
  if (!isMethodRun(run)) return;
  const edition = await loadEdition(knack.store, run.method.id, run.method.versionId);
  if (run.status === "answered") await reviewWaste(knack, run, edition);
  // The broken run is answered again as any other is, and so only after the undone lesson has had its new try.
  await rollBackIfWorse(knack, run, edition);
  await reviewSoundness(knack, run);
  await reviewAgainstRecords(knack, run, edition);
}
