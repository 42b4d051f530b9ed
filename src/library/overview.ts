// The library as one reader sees it. App Home, the digest and the console all show these.
import { type Action, TEAM } from "../base/task.ts";
import type { Candidate, Method, Observation, StoredCheck, Version } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { lineageOf, numberOf } from "./methods.ts";
import type { Visibility } from "./scope.ts";

export interface Lesson {
  method: Method;
  version: Version;
  number: number;
  author: string;
  reason: string;
  /** `earlier` is one that the current version builds on. */
  standing: "current" | "earlier" | "undone";
}

/** A reason can quote a private thread, and its author names who was in it. */
export function storyOf(
  visibility: Visibility,
  { author, reason, audience }: Pick<Candidate, "author" | "reason" | "audience">,
): Pick<Lesson, "author" | "reason"> {
  return visibility.canRead(audience)
    ? { author, reason }
    : { author: "A teammate", reason: "It was taught in private." };
}

function standingIn(lineage: Version[], version: Version): Lesson["standing"] {
  if (lineage[0]?.id === version.id) return "current";
  return lineage.some(({ id }) => id === version.id) ? "earlier" : "undone";
}

/** Every version of a method, newest first. */
export async function lessonsOf(store: Tables, visibility: Visibility, method: Method): Promise<Lesson[]> {
  const versions = await store.versions.list({ method_id: method.profile.id }, { newestFirst: true });
  const lineage = await lineageOf(store, await store.versions.require(method.currentId));
  return versions.map((version) => {
    const standing = standingIn(lineage, version);
    return { method, version, number: numberOf(method, version.id), ...storyOf(visibility, version), standing };
  });
}

export function wordsOf(visibility: Visibility, { audience, by, text }: Observation): string {
  return visibility.canRead(audience) ? `${by?.name ?? "Knack"}: ${text}` : "It was made in private.";
}

export function titleOf(visibility: Visibility, { audience, definition }: StoredCheck): string {
  return visibility.canRead(audience) ? definition.title : "A private case";
}

/** What the team added comes first, newest first, then the folder's. A check that is only proposed binds nothing yet. */
export async function checksOf(store: Tables, methodId: string): Promise<StoredCheck[]> {
  const checks = (await store.checks.list({ method_id: methodId })).filter(({ state }) => state !== "proposed");
  const { own = [], folder = [] } = Object.groupBy(checks, ({ origin }) => (origin === "folder" ? "folder" : "own"));
  return [...own.reverse(), ...folder];
}

export const checkAction = ({ id, state }: StoredCheck): Action =>
  state === "active"
    ? { name: "retire-check", target: id, label: "Retire" }
    : { name: "restore-check", target: id, label: "Bring back" };

export const liftClickAction = (target: string): Action => ({
  name: "lift-click",
  target,
  label: "Write without a click",
});

export function methodActions({ profile: { id: target }, audience, isRetired, clickFor }: Method): Action[] {
  if (isRetired) return [{ name: "reinstate", target, label: "Use it again" }];
  const widen = audience === TEAM ? [] : [{ name: "widen", target, label: "Open to the team" }];
  return [
    ...widen,
    ...(clickFor ? [liftClickAction(target)] : []),
    { name: "retire", target, label: "Retire the method" },
  ];
}

export function rollBackActions(method: Method, current: Version): Action[] {
  if (current.parentId === null) return [];
  return [{ name: "undo", target: current.id, label: `Roll back to v${numberOf(method, current.parentId)}` }];
}

const ORIGINS: Record<StoredCheck["origin"], string> = {
  folder: "came with the method",
  correction: "from a correction",
  confirmation: "from a confirmed answer",
  review: "from Knack's own review",
  shortcut: "keeps a shortcut",
};

export function provenanceOf(
  visibility: Visibility,
  { id, methodId, state, origin, author, audience, definition }: StoredCheck,
): string {
  const by = author && visibility.canRead(audience) ? ` by ${author.name}` : "";
  const open = visibility.method(methodId)?.openChecks.includes(id) ? " · open: the current version fails it" : "";
  const kind = { invariant: "Holds on every run", rule: "A rule for every answer", case: "A replayed case" }[
    definition.kind
  ];
  return `${kind} · ${ORIGINS[origin]}${by}${state === "active" ? open : ` · ${state}`}`;
}
