// A lesson that cannot stand with earlier checks. The gate has seen the conflict: a candidate follows the one and fails the others.
import { plural } from "../base/text.ts";
import { replacesUnasked } from "../library/suite.ts";
import type { Candidate, Observation, Row, StoredCheck, Verdict } from "../store/library-records.ts";
import { isFailing } from "./table.ts";

/** More than this says that the revision is bad, and not that the lesson contradicts them all. */
const MOST_CONFLICTS = 3;

export interface Conflict {
  /** The earlier checks that give way if the candidate is promoted. */
  checkIds: string[];
  /** What people are asked. It quotes no lesson, so that it can be told to anyone. */
  asks: string[];
  /** Who may decide besides an owner: the one person whose checks would give way. */
  author: Verdict["teacher"];
}

export function conflictOf(
  { contradicts = [] }: Candidate,
  lesson: Observation | undefined,
  lost: string[],
  suite: StoredCheck[],
): Conflict {
  const failed = suite.filter(({ id }) => contradicts.includes(id) && lost.includes(id));
  const disputed = failed.filter((check) => !lesson || !replacesUnasked(lesson, check));
  const author = disputed[0]?.author;
  const them = disputed.length === 1 ? "it" : "them";
  const ask = `It cannot stand with ${plural(disputed.length, "earlier check")}. Approving replaces ${them}, and declining keeps ${them}.`;
  const isOnePerson = author && disputed.every((check) => check.author?.id === author.id);
  return {
    checkIds: failed.map(({ id }) => id),
    asks: disputed.length > 0 ? [ask] : [],
    author: isOnePerson ? author : undefined,
  };
}

/** The earlier rules and cases that alone stand in the way of a rejected candidate that follows its own rule. */
export function checksInTheWay({ candidate, rows }: Verdict): string[] {
  const isOwn = ({ checkId }: Row): boolean => checkId === candidate.targetCheckId;
  const blocking = rows.filter((row) => isFailing(row) && (isOwn(row) || row.before !== row.after));
  const isEarlierCheck = (row: Row): boolean =>
    !isOwn(row) && row.after === "fail" && (row.aspect === "rule" || row.aspect === "case");
  const checkIds = [...new Set(blocking.map(({ checkId }) => checkId))];
  return blocking.every(isEarlierCheck) && checkIds.length <= MOST_CONFLICTS ? checkIds : [];
}
