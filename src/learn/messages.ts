// What a thread and the owners are told of each event in a method's history.
import { thoseThatHold } from "../base/json.ts";
import {
  type Action,
  type Audience,
  type Block,
  mayShow,
  type Message,
  notice,
  strongBlock,
  TEAM,
  textBlock,
} from "../base/task.ts";
import { plural } from "../base/text.ts";
import { differenceBlocks } from "../check/differences.ts";
import { lossesAmong, nameOfCheck } from "../check/upgrade.ts";
import { lastEvent } from "../library/history.ts";
import { labelOf, loadEdition, versionIdOf } from "../library/methods.ts";
import { profileChangesOf } from "../library/promotion.ts";
import { binds, isUnchecked } from "../library/states.ts";
import { correctionActions, verdictActions } from "../library/waiting.ts";
import { changedFiles, diffRecipes } from "../method/files.ts";
import type { HistoryEntry, Observation, Verdict } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { SOUND_REPORT } from "../work/invariants.ts";
import type { Workplace } from "../work/workplace.ts";
import { askAboutRelease, awaitsFirstApproval } from "./release-approval.ts";
import {
  conflictActions,
  conflictBlocks,
  conflictNotice,
  conflictOf,
  ruleNews,
  whatGaveWay,
  whatIsNotChecked,
} from "./rule-messages.ts";
import { welcome } from "./teach.ts";
import { tellDecider, tellOwners } from "./tell.ts";

const MOST_NAMED = 4;

export const withdrawAction = (observationId: string): Action => ({
  name: "withdraw",
  target: observationId,
  label: "Withdraw",
});

/** The new check first, then a few others by name, and the rest as a count. */
function passedChecks({ rows, candidate }: Verdict, viewer: Audience): string[] {
  const passed = rows.filter(({ after }) => after === "pass");
  const isTarget = ({ checkId }: { checkId: string }): number => Number(checkId === candidate.targetCheckId);
  const named = passed
    .filter(
      ({ aspect, checkId, audience }) =>
        ["case", "invariant", "rule"].includes(aspect) && checkId !== SOUND_REPORT.name && mayShow(audience, viewer),
    )
    .sort((a, b) => isTarget(b) - isTarget(a))
    .slice(0, MOST_NAMED);
  const rest = passed.length - named.length;
  return [
    ...named.map(({ title }) => title),
    ...(rest > 0 ? [`${plural(rest, "more replay")}, with names and amounts changed too`] : []),
  ];
}

/** What changed and which checks passed, in a few lines, with Undo. */
async function learnedMessage(store: Tables, verdict: Verdict, lesson: Observation): Promise<Message> {
  const { methodId, parentId, recipe, reason } = verdict.candidate;
  const edition = await loadEdition(store, methodId, versionIdOf(verdict));
  const parent = parentId ? await store.versions.require(parentId) : undefined;
  const files = changedFiles(parent?.recipe, recipe).map(({ path }) => path);
  const basis = edition.isProvisional ? " It is provisional until more answers are confirmed." : "";
  const blocks: Block[] = [
    strongBlock(`Learned: ${labelOf(edition)} is now the default.`),
    textBlock(reason),
    ...(isUnchecked(lesson)
      ? []
      : [{ kind: "list", title: "Checks passed", items: passedChecks(verdict, lesson.audience) } satisfies Block]),
    ...whatIsNotChecked(lesson).map(textBlock),
    ...(await whatGaveWay(store, verdict, lesson.audience)).map(textBlock),
    { kind: "footnote", text: `Changed: ${files.join(", ")}.${basis}` },
  ];
  // Nobody asked for a shortcut and it changes no answer, so it gets one line, and leaves the answer above it in view.
  const brief: Block = { kind: "footnote", text: `Learned: ${labelOf(edition)} takes a shortcut. ${reason}` };
  return {
    kind: "lesson",
    blocks: verdict.candidate.kind === "shortcut" ? [brief] : blocks,
    actions: parent ? [{ name: "undo", target: edition.version.id, label: "Undo" }] : [],
  };
}

function objections({ why, records = [] }: HistoryEntry): Block[] {
  const items = records.map((line) => (typeof line === "string" ? { label: line, url: null } : line));
  return thoseThatHold<Block>([
    [why.length > 0, { kind: "list", title: "What speaks against it", items: why }],
    [records.length > 0, { kind: "links", title: "The records", items }],
  ]);
}

function heldMessage(entry: HistoryEntry, { id, by, audience }: Observation): Message {
  const isPrivate = audience !== TEAM;
  const privacy = isPrivate
    ? " This conversation is private, so share the correction if the owners are to read it."
    : "";
  return notice(
    [
      strongBlock(`${by?.name}'s correction does not square with what I have.`),
      ...objections(entry),
      textBlock(`It binds only if an owner agrees.${privacy} You can also send new figures, or withdraw it.`),
      { kind: "footnote", text: id },
    ],
    [...(isPrivate ? [{ name: "share", target: id, label: "Share with the owners" }] : []), withdrawAction(id)],
  );
}

async function gaveUpText(
  { store, model }: Workplace,
  { why }: HistoryEntry,
  lesson: Observation,
): Promise<string | undefined> {
  const { kind, methodId } = lesson;
  // Nobody was promised a shortcut, and with no model an answer's own warning has said all that there is to say.
  if (!binds(lesson) && kind !== "working" && (kind === "waste" || !model)) return undefined;
  if (!(await store.methods.get(methodId))) return `I could not make a method of that answer. ${why.join(" ")}`;
  return `Nothing changed: ${labelOf(await loadEdition(store, methodId))} stays. ${[...why, ...whatIsNotChecked(lesson)].join(" ")}`;
}

function withdrawalText({ by, why, methodId }: HistoryEntry, { kind, checkId, removal }: Observation): string {
  const what = kind === "correction" ? "correction" : "lesson";
  const next = removal === "pending" ? [`I am taking it out of ${methodId}, and keeping what came after it.`] : why;
  return [`${by?.name} withdrew the ${what}${checkId ? ", and its check is retired" : ""}.`, ...next].join(" ");
}

async function leftInText(store: Tables, { methodId, why }: HistoryEntry): Promise<string> {
  const label = labelOf(await loadEdition(store, methodId));
  return [`A withdrawn lesson is still part of ${label}, so answers may go on following it.`, ...why].join(" ");
}

async function threadText(knack: Workplace, entry: HistoryEntry, lesson: Observation): Promise<string | undefined> {
  const { methodId, why } = entry;
  const name = entry.by?.name;
  switch (entry.event) {
    case "agreed":
      return `${name} agreed with the correction, so it is now a check.`;
    case "dismissed":
      return `${name} did not agree with the correction, so it does not bind.`;
    case "withdrawn":
      return withdrawalText(entry, lesson);
    case "removal-waits":
      return `A revision of ${methodId} without that lesson changes more than the lesson was about, so it waits for approval.`;
    case "taken-out":
      return `The lesson is out of ${labelOf(await loadEdition(knack.store, methodId))}, and the other lessons stand.`;
    case "left-in":
      return leftInText(knack.store, entry);
    case "lost":
      return `This lesson did not merge with a new release of ${methodId}, which an owner chose over it. Answers no longer follow it. You can teach it again on a new answer.`;
    case "delayed":
      return `I cannot learn this yet. ${why.join(" ")} I have kept it, and will go on as soon as I can.`;
    case "check-retired":
      return `${name} retired the check behind this correction.`;
    case "revision-declined":
      return `${name} declined the revision, so ${methodId} stays as it is.`;
    case "revision-waits": {
      const waiting = await knack.store.verdicts.list({ method_id: methodId, state: "waiting" });
      const verdict = waiting.findLast(({ candidate }) => candidate.observationId === lesson.id);
      const decider = verdict?.teacher ? `${verdict.teacher.name} to compare its answers` : "an owner's approval";
      const opening = `A revision of ${methodId} passes its checks, and waits for ${decider}`;
      return verdict && `${opening} (${verdict.id}). ${verdict.reasons.join(" ")}`;
    }
    case "rule-watches":
    case "rule-broken":
    case "met":
      return [ruleNews(entry.event, lesson), ...why].join("\n");
    case "rule-written":
      return why.join("\n");
    case "gave-up":
      return gaveUpText(knack, entry, lesson);
    default:
      return undefined;
  }
}

export async function messageToThread(
  knack: Workplace,
  entry: HistoryEntry,
  lesson: Observation,
): Promise<Message | undefined> {
  const { store } = knack;
  if (entry.event === "contradicted") return heldMessage(entry, lesson);
  if (entry.event === "learned" && lesson.verdictId)
    return learnedMessage(store, await store.verdicts.require(lesson.verdictId), lesson);
  const conflict = entry.event === "revision-waits" && (await conflictNotice(store, lesson));
  if (conflict) return notice(conflict, [withdrawAction(lesson.id)]);
  const text = await threadText(knack, entry, lesson);
  return text ? notice(text) : entry.pending?.message;
}

async function askForApproval(knack: Workplace, verdict: Verdict): Promise<void> {
  if (awaitsFirstApproval(verdict)) return askAboutRelease(knack, verdict);
  const { id, candidate, reasons, rows, differences, teacher } = verdict;
  const { methodId, parentId, recipe, author, reason, audience } = candidate;
  const parent = parentId ? (await knack.store.versions.require(parentId)).recipe : undefined;
  // A release's diff can run to thousands of lines, and its owner decides on answers and tools.
  const diff = candidate.upgrade ? "" : diffRecipes(parent, recipe);
  const settings = profileChangesOf(verdict);
  const passed = rows.filter(({ after }) => after === "pass").length;
  const conflict = await conflictOf(knack.store, verdict);
  const heading =
    candidate.kind === "withdrawal"
      ? `I took a withdrawn lesson out of ${methodId}. Do these answers read as they should?`
      : teacher
        ? `I revised ${methodId} after ${teacher.name}'s lesson. Do these answers read as they should?`
        : `A change to ${methodId} by ${author} needs an owner's approval.`;
  await tellDecider(knack, verdict, id, (viewers) => ({
    kind: "approval",
    blocks: [
      ...(conflict ? conflictBlocks(conflict, viewers) : [strongBlock(heading)]),
      textBlock(viewers.some((viewer) => mayShow(audience, viewer)) ? reason : "It was taught in private."),
      { kind: "list", title: "Why you are asked", items: reasons },
      ...differenceBlocks(differences, viewers),
      ...(settings.length > 0
        ? [{ kind: "list", title: "It changes the method's settings", items: settings } satisfies Block]
        : []),
      ...(diff && !teacher ? [{ kind: "code", text: diff } satisfies Block] : []),
      { kind: "footnote", text: `${passed} of ${plural(rows.length, "replayed row")} pass · ${id}` },
    ],
    actions: conflict ? conflictActions(conflict) : verdictActions(verdict),
  }));
}

/** An owner who may not read a private correction is asked once its author has shared it. */
async function askToAgree(knack: Workplace, lesson: Observation): Promise<void> {
  const { id, methodId, by, text, audience, isShared } = lesson;
  const held = await lastEvent(knack.store, id, "contradicted");
  if (!held) return;
  const question = `${by?.name} corrected an answer of ${methodId}, and the correction is contradicted. Should it bind?`;
  const blocks = [strongBlock(question), textBlock(text), ...objections(held)];
  await tellOwners(knack, methodId, held.id, (viewer) =>
    isShared || mayShow(audience, viewer)
      ? { kind: "approval", blocks, actions: correctionActions(lesson) }
      : undefined,
  );
}

async function reportFault(knack: Workplace, entry: HistoryEntry, lesson: Observation): Promise<void> {
  const { id, methodId, kind, text, audience } = lesson;
  const isFault = binds(lesson) || (kind === "invariant" && knack.model);
  if (!isFault || !(await knack.store.methods.get(methodId))) return;
  const heading = `${labelOf(await loadEdition(knack.store, methodId))} has a fault that I could not mend (${id}).`;
  await tellOwners(knack, methodId, entry.id, (viewer) =>
    notice([heading, ...(mayShow(audience, viewer) ? [text, ...entry.why] : [])].join("\n")),
  );
}

async function reportApproval(
  knack: Workplace,
  { id, event, methodId, why }: HistoryEntry,
  verdict: Verdict,
): Promise<void> {
  const approver = (await lastEvent(knack.store, verdict.id, "approved"))?.by?.name ?? "an owner";
  const change = `change to ${methodId} that ${approver} approved`;
  const outcome = event === "approval-done" ? `is now ${why.join("")}.` : `was not promoted. ${why.join(" ")}`;
  await tellDecider(knack, verdict, id, () =>
    event === "approval-stalled"
      ? notice(`I could not finish checking the ${change}. Please approve it again.`, verdictActions(verdict))
      : notice(`The ${change} ${outcome}`),
  );
}

/** What was learned again, which cases could not be replayed, and what reads differently. */
async function reportUpgrade(knack: Workplace, verdict: Verdict): Promise<void> {
  const { store } = knack;
  const { id, candidate, differences, retires, rows } = verdict;
  const { methodId, upgrade } = candidate;
  if (!upgrade) return;
  const kept = await store.checks.getMany(upgrade.relearned.filter((checkId) => !retires.includes(checkId)));
  const { unreplayed } = await lossesAmong(store, methodId, retires, rows);
  const lists = [
    { title: "These did not merge, so I learned them again", checks: [...kept.values()] },
    { title: "These are retired, since they lack a read that I could not fetch", checks: unreplayed },
  ].flatMap(({ title, checks }): Block[] =>
    checks.length > 0 ? [{ kind: "list", title, items: checks.map(nameOfCheck) }] : [],
  );
  if (!differences && lists.length === 0) return;
  const edition = await loadEdition(store, methodId, versionIdOf(verdict));
  const heading = `A new release made ${labelOf(edition)} the default${differences ? ", and some answers read differently" : ""}.`;
  await tellOwners(knack, methodId, `${id}:differences`, (viewer) =>
    notice(
      [strongBlock(heading), ...lists, ...differenceBlocks(differences, [viewer])],
      [{ name: "undo", target: edition.version.id, label: "Undo" }],
    ),
  );
}

export async function tellOwnersOf(
  knack: Workplace,
  entry: HistoryEntry,
  lesson: Observation | undefined,
): Promise<void> {
  const { verdicts } = knack.store;
  const verdict = await verdicts.get(entry.subjectId);
  if (verdict && entry.event === "promoted") return reportUpgrade(knack, verdict);
  if (verdict) return entry.event === "asked" ? askForApproval(knack, verdict) : reportApproval(knack, entry, verdict);
  if (!lesson) return;
  if (entry.event === "gave-up") return reportFault(knack, entry, lesson);
  if (entry.event === "left-in") {
    const { methodId, audience, text } = lesson;
    const [whole, bare] = [await leftInText(knack.store, entry), await leftInText(knack.store, { ...entry, why: [] })];
    return tellOwners(knack, methodId, entry.id, (viewer) =>
      notice(mayShow(audience, viewer) ? `${whole}\nThe lesson: "${text}"` : `${bare} It was given in private.`, [
        { ...withdrawAction(lesson.id), label: "Try again" },
      ]),
    );
  }
  if (entry.event !== "learned") return askToAgree(knack, lesson);
  const promoted = await verdicts.get(lesson.verdictId ?? "");
  if (promoted?.candidate.kind === "new") await welcome(knack, lesson, promoted);
}
