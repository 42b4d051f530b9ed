import type { App } from "../app/app.ts";
import { shippedPath } from "../base/resources.ts";
import { placeKey, TEAM } from "../base/task.ts";
import { plural, readText } from "../base/text.ts";
import { submit } from "../check/gate.ts";
import { describeRows, isFailing } from "../check/table.ts";
import { labelOf, lineageOf, loadEdition } from "../library/methods.ts";
import { diffRecipes } from "../method/files.ts";
import { formatAmount, type Sums, sumsByKey } from "../method/report.ts";
import { describeValues } from "../observe/figures.ts";
import type { Row, Verdict, Version } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import { toPlainText } from "../tools/intercom/notes.ts";
import type { Workplace } from "../work/workplace.ts";
import type { At } from "./slack/index.ts";
import type { StandIns } from "./stage.ts";
import type { Transcript } from "./transcript.ts";

const METHOD = "billing-support";
export const CHANNEL = "C0SUPPORT";

export const STORY = {
  acme: "Acme is asking in Intercom why their November invoice jumped by $480. Check Stripe and leave an internal billing note on their contact explaining the increase.",
  correction:
    "That's not right. Only 2 seats were added (+$240), $120 is mid-October proration, and $120 is a startup coupon that expired. Always reconcile the whole invoice, with plan changes, coupons and account credit.",
  harbor: "Harbor is asking why their invoice changed by $225. Check Stripe and leave an internal note.",
};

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
}

interface Stage {
  app: App;
  standIns: StandIns;
  transcript: Transcript;
}

async function settle({ app, transcript }: Stage): Promise<void> {
  await app.knack.store.queue.idle();
  transcript.knack();
}

async function ask(stage: Stage, user: string, name: string, text: string): Promise<At> {
  stage.transcript.person(name, `@Knack ${text}`);
  const at = await stage.standIns.slack.mention(user, CHANNEL, text);
  await settle(stage);
  return at;
}

async function answerOf({ app }: Stage, run: Run | undefined): Promise<Answer> {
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

async function showChanges({ app, transcript }: Stage, lineage: Version[]): Promise<Row[]> {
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

async function showGate(stage: Stage, lineage: Version[], rows: Row[]): Promise<Outcome["badEdits"]> {
  const { app, transcript } = stage;
  for (const { reasons, rows: theirs } of await app.knack.store.verdicts.list({ state: "rejected" })) {
    transcript.narrate(`One of Knack's own proposals was rejected. ${reasons.join(" ")}`);
    transcript.block(describeRows(theirs.filter(isFailing)));
  }
  transcript.narrate(`The checks behind v${lineage.length}, replayed on it and on its parent:`);
  transcript.block(describeRows(rows));

  const [base, current] = [lineage.findLast(({ kind }) => kind !== "fix"), lineage.at(-1)];
  if (!base || !current || base === current) return [];
  const badEdits = [];
  for (const [name, fault] of Object.entries(BAD_EDITS)) {
    const { state, reasons, rows: theirs } = await submitBadEdit(app.knack, name, base, current);
    transcript.narrate(`A bad edit, written for this demo: ${fault}. The gate's verdict: ${state}.`);
    transcript.block(describeRows(theirs.filter(isFailing).slice(0, 2)));
    badEdits.push({ name, state, reasons });
  }
  return badEdits;
}

function showSummary(
  { transcript, standIns }: Stage,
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

/** Plays the story through Slack. It only types and reads: everything else is Knack's own doing. */
export async function playStory(stage: Stage, { isSelfReview }: { isSelfReview: boolean }): Promise<Outcome> {
  const { app, standIns, transcript } = stage;
  const { store } = app.knack;
  const runsAt = ({ channel, thread }: At): Promise<Run[]> =>
    store.runs.list({ place: placeKey({ surface: "slack", channel, thread }) });

  transcript.heading(
    isSelfReview ? "A first attempt, and Knack's own review of it" : "A first attempt, and a lesson from its own trace",
  );
  const acme = await ask(stage, "U0MAYA", "Maya", STORY.acme);
  if (!isSelfReview) {
    transcript.heading("A lesson from a teammate");
    transcript.person("Sam", STORY.correction);
    await standIns.slack.reply("U0SAM", acme, STORY.correction);
    await settle(stage);
  }

  transcript.heading("What changed");
  const edition = await loadEdition(store, METHOD);
  const lineage = (await lineageOf(store, edition.version)).reverse();
  const checks = await showChanges(stage, lineage);
  transcript.heading("The gate");
  const badEdits = await showGate(stage, lineage, checks);

  transcript.heading(`Another customer, on ${labelOf(await loadEdition(store, METHOD))}`);
  const harbor = await ask(stage, "U0MAYA", "Maya", STORY.harbor);
  transcript.person("The note on the contact, in Intercom", toPlainText(standIns.intercom.notes.at(-1)?.body ?? null));

  transcript.heading("Before and after");
  const [acmeRuns, harborRuns] = await Promise.all([runsAt(acme), runsAt(harbor)]);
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
  };
}

export const BAD_EDITS = {
  "wrong-buckets": "its parts add up to the change, in the wrong buckets",
  memorised: "it has the corrected answer by heart",
};

/** Wraps the first attempt's script in a bad one, and offers that to the gate in place of the current version. */
export async function submitBadEdit(knack: Workplace, name: string, base: Version, current: Version): Promise<Verdict> {
  const { scripts } = base.recipe;
  const bad = await readText(shippedPath("fixtures", "demo", "bad-edits", `${name}.js`));
  return submit(knack, {
    methodId: base.methodId,
    kind: "edit",
    recipe: { ...base.recipe, scripts: { ...scripts, "guess.js": scripts["explain.js"] ?? "", "explain.js": bad } },
    parentId: current.id,
    author: "The demo",
    reason: "A bad edit, written for the demo.",
    audience: TEAM,
    observationId: null,
    targetCheckId: null,
    profile: null,
    checks: null,
    shipped: null,
  });
}
