import { thoseThatHold } from "../base/json.ts";
import { type Action, type Block, type Message, strongBlock, textBlock } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { type Edition, labelOf, loadEdition } from "../library/methods.ts";
import { layOutReport } from "../method/render.ts";
import type { Question, Run } from "../store/run-records.ts";
import { ruleWarnings } from "./live-rules.ts";
import { termsInWords } from "./quote-records.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Workplace } from "./workplace.ts";
import { targetOf } from "./expectations.ts";
import { writeInWords } from "./shown.ts";
import { isAlreadyNoted, isDue, type PlannedWrite, plannedWrites } from "./writes.ts";

const REPLY_HELD_BACK = "I am holding back the reply for the customer: I give one only from a tested method.";

const actionOn = (run: Run, name: string, label: string): Action => ({ name, target: run.id, label });

function warningsOn(run: Run, { kind, warning }: Standing): Block[] {
  const isCorrection = run.supersedes !== null && ["corrected", "confirmed", "doubted"].includes(kind);
  return thoseThatHold<Block>([
    [isCorrection, strongBlock("Corrected answer")],
    [warning, strongBlock(warning ?? "")],
    [kind === "unconfirmed", { kind: "list", title: "What did not hold", items: run.problems }],
  ]);
}

export function describeWrite(planned: PlannedWrite, run: Run, isDryRun: boolean): string[] {
  const { entry, isNote, earlier, write } = planned;
  const what = isNote ? `the ${earlier ? "correcting" : "internal"} note` : writeInWords(targetOf(write));
  if (entry?.state === "sent") return [isNote ? `I added ${what}.` : `Done: ${what}.`];
  if (entry) {
    const cause = typeof entry.result === "string" ? entry.result : "";
    return [`${isNote ? `I could not add ${what}` : `I could not do this: ${what}`}. ${cause}`.trim()];
  }
  if (isAlreadyNoted(planned, run)) return ["The earlier note has these figures already."];
  if (isDryRun && isDue(planned, run))
    return [isNote ? `Dry run: ${what} was not sent.` : `Dry run, so not done: ${what}.`];
  if (isDryRun || (isNote && !isDue(planned, run))) return [];
  const again =
    earlier && !isNote ? ["It was tried for the earlier answer too, so a click may make it a second time."] : [];
  return [`Waiting for a click: ${what}.`, ...again];
}

function actionsOn(run: Run, standing: Standing, edition: Edition | undefined, unsent: PlannedWrite[]): Action[] {
  const { kind, whyNotConfirm, whyNotWrite, whyNotDraft } = standing;
  const write = unsent.every(({ isNote }) => isNote) ? "Add note" : "Go ahead";
  return thoseThatHold<Action>([
    [kind === "wrong", actionOn(run, "put-right", "Post the corrected answer")],
    [!whyNotConfirm && run.standing !== "confirmed", { ...actionOn(run, "confirm", "Looks right"), style: "primary" }],
    [kind !== "superseded", actionOn(run, "correct", "Correct this")],
    [!whyNotWrite && unsent.length > 0, actionOn(run, "write", write)],
    [
      !whyNotDraft && (run.report?.reply || edition?.method.profile.customerDraft),
      actionOn(run, "draft", "Draft for customer"),
    ],
    [true, actionOn(run, "explain", "How did you get that?")],
  ]);
}

function footnoteOn(run: Run, edition: Edition | undefined): Block {
  const parts = [
    edition && `${labelOf(edition)}${edition.isProvisional ? " (provisional)" : ""}`,
    plural(run.cost.toolCalls, "look-up"),
    run.standing === "confirmed" && "confirmed by a teammate",
    run.id,
  ];
  return { kind: "footnote", text: parts.filter(Boolean).join(" · ") };
}

function questionMessage(run: Run, { text: question, choices }: Question): Message {
  const items = choices.map(({ label }, index) => `${index + 1}. ${label}`);
  return {
    kind: "question",
    runId: run.id,
    blocks: [textBlock(question), ...(items.length > 0 ? [{ kind: "list", items } satisfies Block] : [])],
    actions: choices.map(({ label }, index) => ({ name: "choose", target: `${run.id}:${index}`, label })),
  };
}

/** What a run's message says now. It follows from the store alone, so that it can be brought up to date. */
export async function messageFor(knack: Workplace, run: Run, standing: Standing): Promise<Message> {
  if (run.question) return questionMessage(run, run.question);
  if (run.said)
    return { kind: run.status === "answered" ? "notice" : "failure", runId: run.id, blocks: run.said, actions: [] };
  const noNote = run.wantsNote && run.writes.length === 0 ? [textBlock("No note was written.")] : [];
  const unkept = await ruleWarnings(knack.store, run);
  if (!run.report) {
    const sought = termsInWords(run.inputs);
    const blocks = [
      ...run.problems.map(textBlock),
      ...(sought ? [textBlock(`I looked for: ${sought}.`)] : []),
      ...unkept,
      ...noNote,
      { kind: "footnote", text: run.id } satisfies Block,
    ];
    return {
      kind: "failure",
      runId: run.id,
      blocks,
      actions: standing.kind === "superseded" ? [] : [actionOn(run, "retry", "Try again")],
    };
  }

  const edition = run.method ? await loadEdition(knack.store, run.method.id, run.method.versionId) : undefined;
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  const writes = await plannedWrites(knack, run);
  const unsent = writes.filter(
    (planned) => !isDryRun && planned.entry?.state !== "sent" && !isAlreadyNoted(planned, run),
  );
  return {
    kind: "answer",
    runId: run.id,
    blocks: [
      ...warningsOn(run, standing),
      ...unkept,
      ...run.remarks.map(textBlock),
      ...layOutReport(run.report, { ...(edition?.version ?? run.draft)?.recipe, asTable: run.asTable }),
      ...(standing.kind === "unchecked" && run.report.reply ? [textBlock(REPLY_HELD_BACK)] : []),
      ...writes.flatMap((planned) => describeWrite(planned, run, isDryRun)).map(textBlock),
      ...noNote,
      footnoteOn(run, edition),
    ],
    actions: actionsOn(run, standing, edition, unsent),
  };
}

/** Brings a posted answer up to date, if anything about it has changed. */
export async function refreshAnswer(knack: Workplace, runId: string): Promise<void> {
  const run = await knack.store.runs.require(runId);
  await knack.outbox.amend(runId, await messageFor(knack, run, await standingOf(knack.store, run)));
}
