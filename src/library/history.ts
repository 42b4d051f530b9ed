// A method's history, in words. Slack, the console and the command line all show these lines.
import { canonical, thoseThatHold } from "../base/json.ts";
import { type Action, type Audience, TEAM } from "../base/task.ts";
import { profileChanges, routingChanges } from "../method/profile.ts";
import type { Access, HistoryEntry, Method } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { type Change, record } from "./change.ts";
import type { Visibility } from "./scope.ts";

/** Each follows the name of whoever did it. */
const DEEDS: Record<HistoryEntry["event"], string> = {
  observed: "raised a lesson",
  contradicted: "raised a contradicted correction",
  shared: "shared a private correction with the owners",
  agreed: "agreed with a correction",
  dismissed: "dismissed a correction",
  withdrawn: "withdrew a lesson",
  replaced: "replaced an earlier lesson or check",
  "rule-written": "worked out how a lesson can be checked",
  "rule-watches": "began to watch for an answer that breaks a lesson",
  "rule-broken": "found an answer that breaks a lesson",
  "revision-waits": "found a revision for a lesson, which needs approval",
  "revision-declined": "declined the revision for a lesson",
  "revision-overtaken": "began again on a lesson, since the method had changed",
  "gave-up": "found no revision for a lesson",
  learned: "learned a lesson",
  met: "found that the current version passes a check",
  unmet: "found that the current version fails a check",
  undone: "suspended a check with its version",
  relearning: "began again on a lesson, since its version broke an invariant",
  given: "gave the method a lesson of another",
  narrowed: "narrowed a lesson",
  delayed: "put off a lesson until a service is back",
  lost: "gave up a lesson for a new release",
  regained: "took a lesson back with the version that holds it",
  "removal-waits": "found a revision without a withdrawn lesson, which needs approval",
  "removal-overtaken": "began again on taking out a lesson, since the method had changed",
  "taken-out": "took a withdrawn lesson out of the method",
  "left-in": "left a withdrawn lesson in the method",
  "check-added": "added a check",
  "check-retired": "retired a check",
  "check-restored": "brought a check back",
  rejected: "rejected a change",
  asked: "asked for approval of a change",
  approved: "approved a change",
  declined: "declined a change",
  overtaken: "found a change out of date",
  promoted: "promoted a change",
  "approval-done": "checked an approved change once more",
  "approval-stalled": "could not finish checking an approved change",
  "relearning-began": "began to teach a new release the lessons that did not merge",
  "relearning-done": "finished teaching a new release",
  "rolled-back": "rolled back",
  "method-changed": "changed the settings of",
};

export interface HistoryLine extends Pick<HistoryEntry, "id" | "event" | "subjectId" | "at" | "why"> {
  by: string;
  /** Who did what, and to what. */
  text: string;
  actions: Action[];
}

export const accessOf = ({ profile: { scope } }: Pick<Method, "profile">): Access => {
  const { tools: _tools, ...access } = scope;
  return access;
};

/** Changes to scope, routing and need for approval. `audience` is that of a request which joins the routing. */
export async function recordMethodChange(
  change: Change,
  before: Method,
  after: Method,
  audience: Audience = TEAM,
): Promise<void> {
  const why = [
    ...profileChanges(before.profile, after.profile),
    // Opening a private method drops its private requests, which must not be quoted.
    ...(before.audience === after.audience ? routingChanges(before.taughtRouting, after.taughtRouting) : []),
    ...thoseThatHold([
      [before.audience !== after.audience, "It is open to the team."],
      [before.isRetired !== after.isRetired, after.isRetired ? "It is retired." : "It is in use again."],
      [
        canonical(before.clickFor ?? []) !== canonical(after.clickFor ?? []),
        after.clickFor
          ? `These writes wait for a click: ${after.clickFor.join(", ")}.`
          : "Its writes wait for no click.",
      ],
    ]),
  ];
  if (why.length === 0) return;
  const scope = { before: accessOf(before), after: accessOf(after) };
  const { methodId } = change;
  await record(change, { event: "method-changed", subjectId: methodId, subject: methodId, audience }, [], {
    why,
    ...(canonical(scope.before) !== canonical(scope.after) && { scope }),
  });
}

export const dateOf = (iso: string): string => `${iso.slice(0, 16).replace("T", " ")} UTC`;

/** The latest of these events for an observation, a check, a verdict or a version. */
export async function lastEvent(
  store: Tables,
  subjectId: string,
  ...events: HistoryEntry["event"][]
): Promise<HistoryEntry | undefined> {
  return (await store.history.list({ subject_id: subjectId })).findLast(({ event }) => events.includes(event));
}

/** Who teaches in private is private too. An owner's decision is not. */
function lineFor(visibility: Visibility, entry: HistoryEntry): HistoryLine {
  const { id, methodId, event, subjectId, subject, at, why, audience, scope } = entry;
  const isReadable = visibility.canRead(audience);
  const isDecision = ["agreed", "dismissed", "approved", "declined", "revision-declined"].includes(event);
  const by = !entry.by ? "Knack" : isReadable || isDecision ? entry.by.name : "A teammate";
  const isNamed = event === "rolled-back" || event === "method-changed";
  const about = isNamed ? ` ${subject}.` : isReadable ? `: ${subject}` : ", which is private.";
  const method = visibility.method(methodId);
  const isReversible = scope && method && canonical(accessOf(method)) === canonical(scope.after);
  const reverse = { name: "restore-scope", target: id, label: "Restore the earlier scope" };
  const actions = isReversible && visibility.owns(methodId) ? [reverse] : [];
  return { id, event, subjectId, at, by, text: `${by} ${DEEDS[event]}${about}`, why: isReadable ? why : [], actions };
}

/** Newest first. */
export async function historyOf(
  store: Tables,
  visibility: Visibility,
  where: { method_id: string } | { subject_id: string },
  page: { limit?: number; skip?: number } = {},
): Promise<HistoryLine[]> {
  return (await store.history.list(where, { ...page, newestFirst: true })).map((entry) => lineFor(visibility, entry));
}
