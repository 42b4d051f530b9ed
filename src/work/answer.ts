import { thoseThatHold } from "../base/lists.ts";
import { type Action, type Block, type Message, strongBlock, textBlock } from "../base/message.ts";
import { type Edition, labelOf, loadEdition } from "../library/methods.ts";
import { layOutReport } from "../method/render.ts";
import { plural } from "../base/text.ts";
import type { Question, Run } from "../store/run-records.ts";
import { doubtAbout, shownWrongBy } from "./doubts.ts";
import { whyNoDraft } from "./draft.ts";
import type { Workplace } from "./workplace.ts";
import { isAlreadyNoted, isDue, type PlannedWrite, plannedWrites, retractStrayNotes, sendWrites } from "./writes.ts";

const actionOn = (run: Run, name: string, label: string): Action => ({ name, target: run.id, label });

function warningsOn(run: Run): Block[] {
  if (run.supersededBy)
    return [strongBlock("Superseded: a newer answer replaces this one. Do not pass these figures on.")];
  if (run.standing === "disputed")
    return [strongBlock("Disputed: this answer is being corrected. Do not pass these figures on.")];
  if (run.status === "unconfirmed") {
    const warning = strongBlock("I could not confirm these figures. Do not pass them on.");
    return [warning, { kind: "list", title: "What did not hold", items: run.problems }];
  }
  if (run.attributedTo)
    return [strongBlock(`These figures are ${run.attributedTo}'s. I have not reproduced them from the records.`)];
  if (!run.method)
    return [strongBlock("Unchecked: no tested method fits this task, so look it over before you use it.")];
  return run.supersedes ? [strongBlock("Corrected answer")] : [];
}

export function describeWrite(planned: PlannedWrite, run: Run, isDryRun: boolean): string[] {
  const { entry, isNote, earlier, write } = planned;
  const what = isNote ? `the ${earlier ? "correcting" : "internal"} note` : `the write ${write.tool}`;
  if (entry?.state === "sent") return [`I ${isNote ? "added" : "made"} ${what}.`];
  if (entry)
    return [
      `I could not ${isNote ? "add" : "make"} ${what}. ${typeof entry.result === "string" ? entry.result : ""}`.trim(),
    ];
  if (isAlreadyNoted(planned, run)) return ["The earlier note has these figures already."];
  if (isDryRun) return isDue(planned, run) ? [`Dry run: ${what} was not sent.`] : [];
  const again = earlier ? ["It was tried for the earlier answer too, so a click may make it a second time."] : [];
  if (!isNote) return [`Waiting for a click: ${write.tool} with ${JSON.stringify(write.args)}`, ...again];
  return isDue(planned, run) ? [`Waiting for a click: ${what}.`] : [];
}

function actionsOn(run: Run, edition: Edition | undefined, unsent: PlannedWrite[], isShownWrong: boolean): Action[] {
  const explain = actionOn(run, "explain", "How did you get that?");
  if (run.supersededBy) return [explain];
  const isUsable = run.status === "answered" && run.standing !== "disputed" && !isShownWrong;
  const offered: [boolean, Action][] = [
    [isShownWrong && run.standing !== "disputed", actionOn(run, "put-right", "Post the corrected answer")],
    [
      isUsable && run.standing === "unreviewed" && !run.attributedTo,
      { ...actionOn(run, "confirm", "Looks right"), style: "primary" },
    ],
    [true, actionOn(run, "correct", "Correct this")],
    [
      isUsable && unsent.length > 0,
      actionOn(run, "write", unsent.every(({ isNote }) => isNote) ? "Add note" : "Go ahead"),
    ],
    [
      isUsable && !!edition?.method.profile.customerDraft && !whyNoDraft(run),
      actionOn(run, "draft", "Draft for customer"),
    ],
    [true, explain],
  ];
  return thoseThatHold(offered);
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
export async function messageFor(knack: Workplace, run: Run): Promise<Message> {
  if (run.question) return questionMessage(run, run.question);
  const noNote = run.wantsNote && run.writes.length === 0 ? [textBlock("No note was written.")] : [];
  if (!run.report) {
    const blocks = [...run.problems.map(textBlock), ...noNote, { kind: "footnote", text: run.id } satisfies Block];
    return {
      kind: "failure",
      runId: run.id,
      blocks,
      actions: run.supersededBy ? [] : [actionOn(run, "retry", "Try again")],
    };
  }

  const edition = run.method ? await loadEdition(knack.store, run.method.id, run.method.versionId) : undefined;
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  const writes = await plannedWrites(knack, run);
  const unsent = writes.filter(
    (planned) => !isDryRun && planned.entry?.state !== "sent" && !isAlreadyNoted(planned, run),
  );
  const doubt = await doubtAbout(knack, run);
  const isShownWrong = doubt !== undefined && (await shownWrongBy(knack, run)) !== undefined;
  return {
    kind: "answer",
    runId: run.id,
    blocks: [
      ...warningsOn(run),
      ...(doubt ? [strongBlock(doubt)] : []),
      ...run.remarks.map(textBlock),
      ...layOutReport(run.report, { ...(edition?.version ?? run.draft)?.recipe, asTable: run.asTable }),
      ...writes.flatMap((planned) => describeWrite(planned, run, isDryRun)).map(textBlock),
      ...noNote,
      footnoteOn(run, edition),
    ],
    actions: actionsOn(run, edition, unsent, isShownWrong),
  };
}

export async function refreshAnswer(knack: Workplace, runId: string): Promise<void> {
  await knack.outbox.amend(runId, await messageFor(knack, await knack.store.runs.require(runId)));
}

/** Writes come first, so that the answer can say truly what became of them. Safe to repeat. */
export async function deliver(knack: Workplace, run: Run): Promise<void> {
  const { isDryRun } = await knack.store.tasks.require(run.taskId);
  // The agent loop's writes wait for a click, notes too: nothing has checked them, and none can be taken back.
  const mayWrite = run.status === "answered" && run.method !== null && knack.policy.writes === "auto" && !isDryRun;
  if (mayWrite) {
    const due = (await plannedWrites(knack, run)).filter((planned) => isDue(planned, run));
    await sendWrites(knack, run, due);
  }
  await knack.outbox.post(run.id, run.place, await messageFor(knack, run));
  if (!run.supersedes) return;
  await refreshAnswer(knack, run.supersedes);
  if (mayWrite) await retractStrayNotes(knack, run);
}
