// The story in the terminal.
import { shippedPath } from "../base/resources.ts";
import { placeKey } from "../base/task.ts";
import { plural, readText } from "../base/text.ts";
import { describeRows, isFailing } from "../check/table.ts";
import { labelOf, lineageOf, loadEdition } from "../library/methods.ts";
import { diffRecipes } from "../method/files.ts";
import { formatAmount, type Sums, sumsByKey } from "../method/report.ts";
import { describeValues } from "../observe/figures.ts";
import type { Row, Verdict, Version } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import { toPlainText } from "../tools/intercom/notes.ts";
import type { Workplace } from "../work/workplace.ts";
import { approveLesson, lastChapterOf, METHOD, type Step, STEPS, STORY, submitEdit, threadOf } from "./script.ts";
import type { Stage } from "./stage.ts";
import type { Transcript } from "./transcript.ts";

export interface Answer {
  version: number | undefined;
  status: Run["status"];
  figures: Sums;
  unexplained: number | undefined;
  calls: string[];
}

/** What the story came to, all read back from the store. */
export interface Outcome {
  first: Answer;
  acme: Answer;
  harbor: Answer;
  checks: Row[];
  badEdits: { name: string; state: string; reasons: string[] }[];
  notes: number;
  /** Whether a revision of the answer was promoted. */
  isLearned: boolean;
  lesson: LessonOutcome;
}

/** What came of the lesson in words. */
export interface LessonOutcome {
  /** Its rule's sentence, and how the rule fared before and after the revision. */
  rule: string | null;
  before: Row["before"] | null;
  after: Row["after"] | null;
  /** The gate's verdict on the edit that would lose it. */
  edit: Verdict["state"] | null;
}

interface Telling extends Stage {
  transcript: Transcript;
}

async function play(telling: Telling, step: Step): Promise<void> {
  telling.transcript.person(step.speaker, step.text);
  await step.start(telling);
  await telling.app.knack.store.queue.idle();
  telling.transcript.knack();
}

async function answerOf({ app }: Telling, run: Run | undefined): Promise<Answer> {
  if (!run) throw new Error("Knack did not answer.");
  const trace = await app.knack.store.traces.require(run.id);
  const calls = trace.entries.filter(({ kind }) => kind === "tool").map(({ name }) => name);
  return {
    version: run.method?.version,
    status: run.status,
    figures: run.report ? sumsByKey(run.report) : {},
    unexplained: run.report?.unexplained,
    calls,
  };
}

async function showChanges({ app, transcript }: Telling, lineage: Version[]): Promise<Row[]> {
  let rows: Row[] = [];
  for (const [index, version] of lineage.entries()) {
    if (index === 0) continue;
    const how = version.kind === "shortcut" ? "proposed from the trace, with no model" : "proposed by the model";
    transcript.narrate(`v${index} → v${index + 1}, ${how}:`);
    transcript.diff(diffRecipes(lineage[index - 1]?.recipe, version.recipe));
    rows = (await app.knack.store.verdicts.require(version.verdictId ?? "")).rows;
  }
  return rows;
}

async function showGate(stage: Telling, lineage: Version[], rows: Row[]): Promise<Outcome["badEdits"]> {
  const { app, transcript } = stage;
  for (const { reasons, rows: theirs } of await app.knack.store.verdicts.list({ state: "rejected" })) {
    transcript.narrate(`One of Knack's own proposals was rejected. ${reasons.join(" ")}`);
    transcript.block(describeRows(theirs.filter(isFailing)));
  }
  transcript.narrate(`The checks behind v${lineage.length}, replayed on it and on its parent:`);
  transcript.block(describeRows(rows));

  const base = lineage.find((_, at) => lineage[at + 1]?.kind === "fix");
  if (!base) return [];
  const badEdits = [];
  for (const [name, fault] of Object.entries(BAD_EDITS)) {
    const { state, reasons, rows: theirs } = await submitBadEdit(app.knack, name, base);
    transcript.narrate(`A bad edit, written for this demo: ${fault}. The gate's verdict: ${state}.`);
    transcript.block(describeRows(theirs.filter(isFailing).slice(0, 2)));
    badEdits.push({ name, state, reasons });
  }
  return badEdits;
}

function showSummary(
  { transcript, standIns }: Telling,
  rows: [name: string, run: Run | undefined, answer: Answer][],
): void {
  const lines = rows.flatMap(([name, run, { version, figures, calls }]) => {
    const report = run?.report;
    const what = report
      ? `${describeValues({ figures }, report)}; ${formatAmount(report.unexplained, report.total?.currency ?? null)} unexplained`
      : "no answer";
    const counted = Object.entries(Object.groupBy(calls, (call) => call)).map(([call, all = []]) =>
      all.length > 1 ? `${call} × ${all.length}` : call,
    );
    return [
      `${name.padEnd(16)}v${version}  ${what}`,
      `${" ".repeat(20)}${plural(calls.length, "look-up")}: ${counted.join(", ")}`,
    ];
  });
  transcript.block(lines.join("\n"));
  const { notes, customerReplies } = standIns.intercom;
  transcript.narrate(
    `Intercom holds ${plural(notes.length, "internal note")}, and ${plural(customerReplies.length, "message")} to customers.`,
  );
}

/** A lesson in words becomes a rule, the rule fails and then passes, and an edit that would lose it is stopped. */
async function playLastChapter(stage: Telling): Promise<LessonOutcome> {
  const { transcript } = stage;
  transcript.heading("A lesson in words");
  await play(stage, STEPS.lesson);
  const approver = await approveLesson(stage);
  if (approver) transcript.narrate(`${approver} reads the answers side by side, and approves.`);
  transcript.knack();
  const { rule, row, promotion } = (await lastChapterOf(stage)) ?? {};
  const outcome = { rule: rule?.definition.title ?? null, before: row?.before ?? null, after: row?.after ?? null };
  if (!rule || !row || !promotion) {
    transcript.narrate(rule ? "No revision followed the rule this time." : "The lesson got no rule this time.");
    return { ...outcome, edit: null };
  }
  transcript.heading("Its rule fails, and then passes");
  transcript.narrate(`A model that never saw the method's code wrote the rule: ${outcome.rule}`);
  transcript.narrate("It counts as a check only because it was seen to fail. Before the revision, and after:");
  transcript.block(describeRows([row]));
  transcript.narrate("From now on it runs on every answer, with no model.");

  transcript.heading("An edit that would lose it");
  transcript.narrate(STEPS.edit.text);
  await STEPS.edit.start(stage);
  const edit = (await lastChapterOf(stage))?.edit;
  transcript.narrate(`The gate's verdict: ${edit?.state}. ${edit?.reasons.join(" ")}`);
  transcript.block(describeRows(edit?.rows.filter(isFailing) ?? []));
  if (edit?.state !== "promoted")
    transcript.narrate(`${labelOf(await loadEdition(stage.app.knack.store, METHOD))} stays, and Sam's lesson with it.`);
  return { ...outcome, edit: edit?.state ?? null };
}

/** Plays the story through Slack. It only types and reads: everything else is Knack's own doing. */
export async function playStory(stage: Telling, { isSelfReview }: { isSelfReview: boolean }): Promise<Outcome> {
  const { app, standIns, transcript } = stage;
  const { store } = app.knack;
  const runsAt = (request: string): Promise<Run[]> =>
    store.runs.list({ place: placeKey({ surface: "slack", ...threadOf(stage, request) }) });

  transcript.heading(
    isSelfReview ? "A first attempt, and Knack's own review of it" : "A first attempt, and a lesson from its own trace",
  );
  await play(stage, STEPS.acme);
  if (!isSelfReview) {
    transcript.heading("A lesson from a teammate");
    await play(stage, STEPS.correction);
  }

  transcript.heading("What changed");
  const edition = await loadEdition(store, METHOD);
  const lineage = (await lineageOf(store, edition.version)).reverse();
  const checks = await showChanges(stage, lineage);
  transcript.heading("The gate");
  const badEdits = await showGate(stage, lineage, checks);

  transcript.heading(`Another customer, on ${labelOf(await loadEdition(store, METHOD))}`);
  await play(stage, STEPS.harbor);
  transcript.person("The note on the contact, in Intercom", toPlainText(standIns.intercom.notes.at(-1)?.body ?? null));

  transcript.heading("Before and after");
  const [acmeRuns, harborRuns] = await Promise.all([runsAt(STORY.acme), runsAt(STORY.harbor)]);
  const [first, corrected, reused] = [acmeRuns[0], acmeRuns.at(-1), harborRuns.at(-1)];
  const answers = {
    first: await answerOf(stage, first),
    acme: await answerOf(stage, corrected),
    harbor: await answerOf(stage, reused),
  };
  showSummary(stage, [
    ["Acme, at first", first, answers.first],
    ["Acme, corrected", corrected, answers.acme],
    ["Harbor", reused, answers.harbor],
  ]);
  return {
    ...answers,
    checks,
    badEdits,
    notes: standIns.intercom.notes.length,
    isLearned: lineage.some(({ kind }) => kind === "fix"),
    lesson: await playLastChapter(stage),
  };
}

const BAD_EDITS = {
  "wrong-buckets": "its parts add up to the change, in the wrong buckets",
  memorised: "it has the corrected answer by heart",
};

/** Wraps the first attempt's script in a bad one, and offers that to the gate in place of the current version. */
async function submitBadEdit(knack: Workplace, name: string, base: Version): Promise<Verdict> {
  const { scripts } = base.recipe;
  const bad = await readText(shippedPath("fixtures", "demo", "bad-edits", `${name}.js`));
  const wrapped = { ...scripts, "guess.js": scripts["explain.js"] ?? "", "explain.js": bad };
  return submitEdit(knack, { ...base.recipe, scripts: wrapped }, "The demo", "A bad edit, written for the demo.");
}
