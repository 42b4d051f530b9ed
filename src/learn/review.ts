import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { mayShow, notice, placeKey, strongBlock, textBlock } from "../base/task.ts";
import { passesCase } from "../check/replay.ts";
import { findShortcuts } from "../improve/shortcut.ts";
import { applyToCheck, changeLibrary, queueFollowUps, restoreParent } from "../library/change.ts";
import { type Edition, labelOf, loadEdition } from "../library/methods.ts";
import { rivalsOf } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import { formatAmount } from "../method/report.ts";
import { describeValues, expectationsFor } from "../observe/figures.ts";
import { reviewByModel } from "../observe/model-review.ts";
import {
  caseFrom,
  checkIdFor,
  isMethodRun,
  type MethodRun,
  type Observed,
  recordObservation,
} from "../observe/record.ts";
import type { Tables } from "../store/store.ts";
import { quoteRecords } from "../work/quote-records.ts";
import { standingOf } from "../work/standing.ts";
import type { Workplace } from "../work/workplace.ts";
import { reviewRules } from "./rules.ts";
import { tellOwners } from "./tell.ts";

async function observe(knack: Workplace, run: MethodRun, observed: Observed): Promise<void> {
  await changeLibrary(knack, run.method.id, null, (change) => recordObservation(change, run, observed));
}

async function reviewWaste(knack: Workplace, run: MethodRun, { version }: Edition): Promise<void> {
  const trace = await knack.store.traces.get(run.id);
  for (const { signature } of findShortcuts(version.recipe, trace?.entries ?? [], knack.tools)) {
    await observe(knack, run, { id: idFor("obs", version.id, signature), kind: "waste", text: signature, by: null });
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
  const check = await caseFrom(knack, run, { id: checkIdFor(id), title, expect, origin: "review", by: null });
  await observe(knack, run, { id, kind, text, by: null, check });
}

async function isUntouched(store: Tables, runId: string): Promise<boolean> {
  return ["answered", "doubted"].includes((await standingOf(store, await store.runs.require(runId))).kind);
}

async function reviewAgainstRecords(
  knack: Workplace,
  run: MethodRun,
  { version, isProvisional, isConfirmed }: Edition,
): Promise<void> {
  const { model, policy, store, tools } = knack;
  const id = idFor("obs", run.id, "review");
  if (await store.observations.get(id)) return queueFollowUps(store, run.method.id);
  const isDue = policy.modelReview && isProvisional && !isConfirmed && run.report.total !== null;
  if (!model || !isDue || !(await isUntouched(store, run.id))) return;

  const { fixture } = await store.fixtures.require(run.id);
  const finding = await reviewByModel(model, { recipe: version.recipe, report: run.report, fixture }, tools).catch(
    (error: unknown) => {
      if (error instanceof KnackError && error.fault === "model") return "unverified" as const;
      throw error;
    },
  );
  knack.log.info({ runId: run.id, review: typeof finding === "string" ? finding : "wrong" }, "run reviewed");
  if (typeof finding === "string") return;

  const read = describeValues(finding, run.report);
  const plan = {
    id: checkIdFor(id),
    title: `From the records: ${read}`,
    expect: expectationsFor({ figures: finding.figures }, run.report),
  };
  const check = await caseFrom(knack, run, { ...plan, origin: "review", by: null });
  const message = notice([
    strongBlock("I held my answer against the records, and it is wrong. Do not pass it on."),
    textBlock(`${finding.explanation}\nThe records give: ${read}. That is now a check.`),
    {
      kind: "links",
      title: "The records",
      items: quoteRecords(finding.cites, { reads: fixture.reads, tools, report: run.report }),
    },
  ]);
  await changeLibrary(knack, run.method.id, null, async (change) => {
    // A teammate may have got there first while the model was reading.
    if (!(await isUntouched(change.tables, run.id)) || (await rivalsOf(change.tables, check)).length > 0) return;
    const observed = { id, kind: "review", text: finding.explanation, by: null, check } as const;
    await recordObservation(change, run, observed, "observed", { message, runId: run.id });
  });
}

/** Takes back a version that broke an invariant which its parent keeps on the same records. Safe to repeat. */
async function rollBackIfWorse(knack: Workplace, run: MethodRun, edition: Edition): Promise<void> {
  const { store } = knack;
  const { version, number } = edition;
  if (run.status !== "unconfirmed" || !version.parentId) return;
  const parent = await loadEdition(store, run.method.id, version.parentId);
  const text = `${labelOf(edition)} broke an invariant that v${parent.number} keeps on the same records, so I rolled it back. ${labelOf(parent)} is the default again.`;
  const id = idFor("chk", run.id, "rollback");
  // The case keeps the fault from coming back, and shows after a crash that this was decided.
  const title = `Keeps every invariant where v${number} broke one`;
  const check = await caseFrom(knack, run, { id, title, expect: {}, origin: "review", by: null });
  if (
    parent.method.currentId === version.id &&
    !(await store.checks.get(id)) &&
    (await passesCase(knack, parent, check))
  ) {
    const taught = await store.observations.get(version.observationId ?? "");
    const message = taught && placeKey(taught.place) !== placeKey(run.place) ? notice(text) : undefined;
    await changeLibrary(knack, run.method.id, null, async (change) => {
      if ((await change.tables.methods.require(run.method.id)).currentId !== version.id) return;
      await applyToCheck(change, check, "check-added");
      await restoreParent(change, { why: [`It broke an invariant in ${run.id}.`], message });
    });
  }
  if (!(await store.checks.get(id))) return;
  await knack.outbox.post(idFor("msg", id), run.place, notice(text));
  await tellOwners(knack, run.method.id, id, (viewer) =>
    notice(
      `${text}\n${mayShow(run.audience, viewer) ? `In ${run.id}: ${run.problems.join("\n")}` : "The run was a private one."}`,
    ),
  );
}

/** Knack's look at its own run, after the answer has gone out. A dry run teaches nothing. */
export async function reviewRun(knack: Workplace, runId: string): Promise<void> {
  const run = await knack.store.runs.get(runId);
  const task = run && (await knack.store.tasks.get(run.taskId));
  if (!run || !task || task.isDryRun || run.attributedTo) return;
  if (run.report) await knack.memory.afterRun(task, run);
  await reviewRules(knack, run);
  if (!isMethodRun(run)) return;
  const edition = await loadEdition(knack.store, run.method.id, run.method.versionId);
  if (run.status === "answered") await reviewWaste(knack, run, edition);
  // The broken run is answered again as any other is, and so only after the undone lesson has had its new try.
  await rollBackIfWorse(knack, run, edition);
  await reviewSoundness(knack, run);
  await reviewAgainstRecords(knack, run, edition);
}
