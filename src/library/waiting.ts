// What waits for an owner's decision, and whether a button for it can still be used.
import { z } from "zod";
import { toJson } from "../base/json.ts";
import { Action, type Message, TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import type { HistoryEntry, Observation, Verdict } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { dateOf, lastEvent } from "./history.ts";
import { labelOf, loadEdition } from "./methods.ts";
import { storyOf } from "./overview.ts";
import { profileChangesOf } from "./promotion.ts";
import type { Visibility } from "./scope.ts";
import { mayBeWithdrawn } from "./states.ts";

export interface WaitingItem {
  /** A verdict's or a correction's. */
  id: string;
  methodId: string;
  title: string;
  words: string;
  /** Why an owner is asked. */
  why: string[];
  /** A correction's run, if the reader may see it. */
  runId?: string;
  actions: Action[];
}

/** The id may be several, joined by ":", for the methods of one release. */
export const verdictActions = ({ id }: Pick<Verdict, "id">): Action[] => [
  { name: "approve", target: id, label: "Approve", style: "primary" },
  { name: "decline", target: id, label: "Decline", style: "danger" },
];

export const correctionActions = ({ id }: Observation): Action[] => [
  { name: "agree", target: id, label: "Agree", style: "primary" },
  { name: "dismiss", target: id, label: "Dismiss", style: "danger" },
];

function verdictItem(visibility: Visibility, verdict: Verdict): WaitingItem {
  const { id, candidate, reasons, rows } = verdict;
  const { author, reason } = storyOf(visibility, candidate);
  const passed = `${rows.filter(({ after }) => after === "pass").length} of ${plural(rows.length, "replayed row")} pass.`;
  return {
    id,
    methodId: candidate.methodId,
    title: `A change to ${candidate.methodId}`,
    words: `${author}: ${reason}`,
    why: [...new Set([...reasons, ...profileChangesOf(verdict)]), passed],
    actions: verdictActions(verdict),
  };
}

async function correctionItem(store: Tables, visibility: Visibility, held: Observation): Promise<WaitingItem> {
  const { id, methodId, runId, audience, isShared, by, text } = held;
  const item = { id, methodId, title: `A correction of ${methodId} that the records or another case contradict` };
  const isOwnToRead = visibility.canRead(audience);
  if (!isOwnToRead && !isShared)
    return {
      ...item,
      words: "It was made in private, and its author has been asked to share it.",
      why: [],
      actions: [],
    };
  const why = (await lastEvent(store, id, "contradicted"))?.why ?? [];
  return {
    ...item,
    words: `${by?.name}: ${text}`,
    why,
    ...(isOwnToRead && { runId }),
    actions: correctionActions(held),
  };
}

/** What waits for this reader, oldest first. */
export async function waitingFor(store: Tables, visibility: Visibility): Promise<WaitingItem[]> {
  const verdicts = (await store.verdicts.list({ state: "waiting" })).filter(({ approvedBy }) => !approvedBy);
  const held = await store.observations.list({ state: "held" });
  const owned = held.filter(({ methodId }) => visibility.owns(methodId));
  return [
    ...verdicts.filter((verdict) => visibility.decides(verdict)).map((verdict) => verdictItem(visibility, verdict)),
    ...(await Promise.all(owned.map((correction) => correctionItem(store, visibility, correction)))),
  ];
}

const OUTCOMES: Partial<Record<HistoryEntry["event"], string>> = {
  approved: "Approved",
  declined: "Declined",
  agreed: "Agreed to",
  dismissed: "Dismissed",
  withdrawn: "Withdrawn",
  replaced: "Replaced",
  "check-retired": "Set aside",
  "gave-up": "Set aside",
  shared: "Shared",
  "rolled-back": "Undone",
};

async function outcomeOf(store: Tables, subjectId: string, ...events: HistoryEntry["event"][]): Promise<string> {
  const entry = await lastEvent(store, subjectId, ...events);
  if (!entry) return "That has been decided already.";
  return `${OUTCOMES[entry.event]} by ${entry.by?.name ?? "Knack"} on ${dateOf(entry.at)}.`;
}

async function whyNotUndoable(store: Tables, versionId: string): Promise<string | undefined> {
  const { methodId } = await store.versions.require(versionId);
  const [edition, current] = [await loadEdition(store, methodId, versionId), await loadEdition(store, methodId)];
  if (current.version.id === versionId) return undefined;
  if (current.number < edition.number) return outcomeOf(store, versionId, "rolled-back");
  return `Only the current version can be undone. That is ${labelOf(current)}, not v${edition.number}.`;
}

async function whyDecided(store: Tables, verdictId: string): Promise<string | undefined> {
  const { state, approvedBy, reasons } = await store.verdicts.require(verdictId);
  if (state === "stale") return `Out of date. ${reasons.join(" ")}`;
  return state === "waiting" && !approvedBy ? undefined : outcomeOf(store, verdictId, "approved", "declined");
}

/** Why a button does nothing now: it has been used, or is out of date. The message shows this in its place. */
export async function whySpent(store: Tables, { name, target }: Omit<Action, "label">): Promise<string | undefined> {
  const SET_ASIDE = ["dismissed", "withdrawn", "replaced", "check-retired", "gave-up"] as const;
  switch (name) {
    case "approve":
    case "narrow":
    case "decline": {
      const whys = await Promise.all(target.split(":").map((id) => whyDecided(store, id)));
      return whys.includes(undefined) ? undefined : [...new Set(whys)].join(" ");
    }
    case "agree":
    case "dismiss":
    case "share": {
      const { state, isShared } = await store.observations.require(target);
      if (state !== "held") return outcomeOf(store, target, "agreed", ...SET_ASIDE);
      return name === "share" && isShared ? outcomeOf(store, target, "shared") : undefined;
    }
    case "withdraw": {
      const isOpen = mayBeWithdrawn(await store.observations.require(target));
      return isOpen ? undefined : outcomeOf(store, target, ...SET_ASIDE);
    }
    case "undo":
      return whyNotUndoable(store, target);
    case "put-right":
      return (await store.runs.get(target))?.supersededBy ? `${target} has been corrected.` : undefined;
    case "widen": {
      const { audience, profile } = await store.methods.require(target);
      const isOpen = audience === TEAM && profile.scope.channels.length + profile.scope.intercomTeams.length === 0;
      return isOpen ? `${target} is open to the team.` : undefined;
    }
    case "lift-click":
      return (await store.methods.require(target)).clickFor ? undefined : `${target} writes without a click.`;
    case "retire":
    case "merge": {
      const methods = await store.methods.getMany(target.split(":"));
      const retired = methods.values().find(({ isRetired }) => isRetired);
      return retired && `${retired.profile.id} is retired.`;
    }
    default:
      return undefined;
  }
}

/** A sent message with buttons, as it was posted, so that it can be brought up to date. */
export const Buttons = z.array(z.object({ marker: z.string(), blocks: z.int(), actions: z.array(Action) }));

export const buttonsMark = (target: string): string => `buttons:${target}`;

export async function keepButtons({ marks }: Tables, marker: string, { blocks, actions }: Message): Promise<void> {
  for (const target of new Set(actions.flatMap(({ target }) => target.split(":")))) {
    await marks.add(buttonsMark(target), []);
    await marks.update(buttonsMark(target), (mark) => {
      const known = Buttons.parse(mark);
      const isKnown = known.some((sent) => sent.marker === marker);
      return isKnown ? undefined : toJson([...known, { marker, blocks: blocks.length, actions }]);
    });
  }
}
