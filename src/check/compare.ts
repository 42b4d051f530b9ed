// Nothing changes unseen: every difference between a candidate's answers and its parent's needs a cause or a person.
import { thoseThatHold } from "../base/json.ts";
import type { Audience } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { Part, type Shown } from "../method/parts.ts";
import { isWrite, type Recipe } from "../method/recipe.ts";
import { haveSameFigures } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Candidate, Differences, DifferingAnswer, Row, StoredCheck } from "../store/library-records.ts";
import { shownOf } from "../work/shown.ts";
import { unreachedChanges } from "./coverage/coverage.ts";
import { changedTexts, differingParts, nameOfAnswer, PART_NAMES, sideBySide, textsOf, without } from "./differences.ts";
import { actionsBeyond, type Neighbour, replayNeighbours } from "./neighbours.ts";
import { unfoundedIn } from "./origins.ts";
import { type Replayed, evaluateCase, resultOf } from "./replay.ts";
import { allowedParts, appliesTo, type RuleTrial } from "./rule-rows.ts";
import { type Subject, toRow } from "./trial.ts";

const MOST_KEPT_FOR_AN_AUDIENCE = 5;
const MOST_UNREACHED_NAMED = 3;
const MOST_ROWS_FOR_PROPOSER = 4;

export interface ComparisonPlan {
  rules: RuleTrial;
  parent: Recipe;
  candidate: Candidate;
  /** The check that the candidate is to pass, or the one that it withdraws. */
  target: StoredCheck | undefined;
  /** The words of the lesson behind it. */
  lesson: string;
  /** Whether the parent's answers offer a draft for the customer. */
  parentDrafts: boolean;
  isApproved: boolean;
}

/** One replay on which the two versions differ. */
interface Difference {
  subject: Subject;
  name: string;
  before: Shown;
  after: Shown;
  parts: Part[];
  /** Those of the parts that nothing gave cause to change. */
  uncaused: Part[];
  isRewritten: boolean;
  unfounded: string[];
  /** The tools with which the candidate writes here, while its parent does not. */
  newWrites: string[];
}

export interface Comparison {
  differences: Differences | undefined;
  /** What the teacher may allow. With no teacher, an owner does. */
  forTeacher: string[];
  forOwner: string[];
  /** What a proposer could have avoided, as rows to send back to it. */
  avoidable: Row[];
}

export const NOT_COMPARED: Comparison = { differences: undefined, forTeacher: [], forOwner: [], avoidable: [] };

export function writesBeyondNotes({ steps }: Recipe, tools: Toolbox): string[] {
  return steps.flatMap((step) =>
    "tool" in step && isWrite(step, tools) && !tools.get(step.tool)?.isNote ? [step.tool] : [],
  );
}

function changesConclusion(before: Replayed, after: Replayed): boolean {
  const [was, now] = [before.evidence.report, after.evidence.report];
  return before.status !== after.status || (was !== null && now !== null && !haveSameFigures(was, now));
}

/** The parts in which this candidate may differ from its parent on this replay. */
function partsWithCause({ rules, candidate, target }: ComparisonPlan, subject: Subject, before: Replayed): Part[] {
  const { after, isObserved, cases } = subject;
  const anywhereIf = (hasCause: boolean): Part[] => (hasCause ? Part.options : []);
  if (candidate.kind === "shipped") return Part.options;
  if (target?.definition.kind === "rule") {
    if (candidate.kind === "withdrawal") return anywhereIf(appliesTo(rules, target.id, subject));
    const parts = allowedParts(rules, target.id, subject);
    // A run that now stops, or no longer does, loses or gains its whole answer.
    const mayEndOtherwise = parts.includes("status") || parts.includes("writes");
    return mayEndOtherwise && before.status !== after.status ? Part.options : parts;
  }
  const expect = cases.find(({ label }) => label.checkId === target?.id)?.expect;
  switch (candidate.kind) {
    case "fix": {
      const wasFailed = expect !== undefined && evaluateCase(expect, before).outcome !== "pass";
      return anywhereIf(changesConclusion(before, after) || before.status === "unconfirmed" || wasFailed);
    }
    case "withdrawal":
      return anywhereIf(isObserved || changesConclusion(before, after));
    case "rework":
      // Before there were rules, a lesson on the layout left a case that asserts the order.
      return target?.definition.kind === "case" && target.definition.expect.assert ? ["order"] : [];
    default:
      return [];
  }
}

function sentencesOf(shown: Shown, parts: Part[]): string[] {
  const texts = parts.filter((part) => part !== "order" && part !== "writes").flatMap((part) => textsOf(shown, part));
  return texts.flatMap((text) => text.split(/[.!?](?:\s+|$)/)).filter(Boolean);
}

/** Whether sentences both go and come, and are not only added, removed or moved. */
function rewrites(before: Shown, after: Shown, parts: Part[]): boolean {
  const [was, now] = [sentencesOf(before, parts), sentencesOf(after, parts)];
  return before.status.state === after.status.state && without(was, now).length > 0 && without(now, was).length > 0;
}

/** A step of arithmetic gives amounts that it has worked out, so only its link needs an origin. */
function textsIn(shown: Shown): string[] {
  const worded = Part.options.filter((part) => part !== "writes" && part !== "arithmetic");
  return [...worded.flatMap((part) => textsOf(shown, part)), ...shown.arithmetic.flatMap(({ url }) => url ?? [])];
}

/** A revision may drop a finding that only its lesson needed, but an edit has no such cause. */
function changesFinding({ evidence: was }: Replayed, { evidence: now }: Replayed, { kind }: Candidate): boolean {
  return (was.report?.findings ?? []).some(({ key, value }) => {
    const other = now.report?.findings?.find((finding) => finding.key === key);
    return other ? other.value !== value : kind === "edit";
  });
}

function differenceOn(plan: ComparisonPlan, subject: Subject, neighbour?: Neighbour): Difference[] {
  const { rules, parent, candidate, target, lesson, parentDrafts } = plan;
  const { recipe, drafts, context } = rules.trial;
  const { before: was, after: now } = neighbour ?? subject;
  // A run that fails for want of a read has given no answer to compare.
  if (!was || (now.ending.kind === "failed" && now.unavailable.length > was.unavailable.length)) return [];
  // Nor has the parent, on the cases that a release brings for its new reads.
  if (candidate.kind === "shipped" && was.ending.kind === "failed" && was.unavailable.length > 0) return [];
  // Rules and programs read a finding that the layout hides, so a change to one is shown to whoever decides.
  const showsFindings = changesFinding(was, now, candidate);
  const laidOut = (own: Recipe): Recipe =>
    showsFindings ? { ...own, hide: own.hide?.filter((section) => section !== "findings") ?? [] } : own;
  const [before, after] = [
    shownOf(was, laidOut(parent), { customerDraft: parentDrafts }),
    shownOf(now, laidOut(recipe), { customerDraft: drafts }),
  ];
  const all = differingParts(before, after);
  // Knack's own draft only repeats the figures.
  const isEchoed = all.includes("figures") && !was.evidence.report?.reply && !now.evidence.report?.reply;
  const parts = all.filter((part) => part !== "reply" || !isEchoed);
  if (parts.length === 0) return [];

  const caused = neighbour ? Part.options : partsWithCause(plan, subject, was);
  const followsRule = target?.definition.kind === "rule" && candidate.kind !== "withdrawal";
  const origins = { texts: [...textsIn(before), lesson], evidence: now.evidence, tools: context.tools };
  const { runId, fixture } = subject.stored;
  // The cases of a folder often share one made-up customer.
  const name = `${nameOfAnswer(parent, fixture, was)}${runId ? "" : ` (the case "${subject.label.title}")`}`;
  return [
    {
      subject,
      name: neighbour ? `${name}, if its ${neighbour.alteration}` : name,
      before,
      after,
      parts,
      uncaused: parts.filter((part) => !caused.includes(part)),
      isRewritten: followsRule && !neighbour && rewrites(before, after, parts),
      unfounded:
        candidate.kind === "shipped" || neighbour ? [] : unfoundedIn(without(textsIn(after), textsIn(before)), origins),
      newWrites: actionsBeyond(was, now, context.tools).map(({ tool }) => tool),
    },
  ];
}

function concernOf({ newWrites, unfounded }: Difference): string | null {
  if (newWrites.length > 0) return "It writes here, and the current version does not.";
  return unfounded.length > 0 ? `Not from the records or the lesson: ${unfounded.join(", ")}.` : null;
}

/** What a person most needs to see comes first, then the answer that the lesson was given on, then real runs. */
function toKeep(found: Difference[]): DifferingAnswer[] {
  const rankOf = (one: Difference): number => {
    const { newWrites, unfounded, uncaused, isRewritten, subject } = one;
    const marks = [
      newWrites.length > 0,
      unfounded.length > 0,
      uncaused.length > 0,
      isRewritten,
      subject.isObserved,
      subject.stored.runId !== null,
    ];
    return marks.reduce((rank, mark) => rank * 2 + Number(mark), 0);
  };
  const kept = new Map<Audience, number>();
  return found
    .toSorted((a, b) => rankOf(b) - rankOf(a))
    .flatMap((one) => {
      const {
        id: fixtureId,
        runId,
        fixture: { audience },
      } = one.subject.stored;
      kept.set(audience, (kept.get(audience) ?? 0) + 1);
      if ((kept.get(audience) ?? 0) > MOST_KEPT_FOR_AN_AUDIENCE) return [];
      return {
        name: one.name,
        fixtureId,
        runId,
        audience,
        concern: concernOf(one),
        ...sideBySide(one.before, one.after, one.parts),
      };
    });
}

function rowForProposer({ subject, before, after, uncaused, unfounded }: Difference): Row {
  const lines = sideBySide(before, after, uncaused);
  const problems = thoseThatHold([
    [
      uncaused.length > 0,
      `it must read as it did. Before: ${changedTexts(lines.before).join(" ") || "nothing"} After: ${changedTexts(lines.after).join(" ") || "nothing"}`,
    ],
    [
      unfounded.length > 0,
      `${unfounded.join(", ")} is not in the records or the lesson. Leave it out, or make it a finding that cites its fields`,
    ],
  ]);
  return toRow(subject.label, "parity", resultOf([]), resultOf(problems));
}

function describeUnreached(places: string[]): string[] {
  const rest = places.length - MOST_UNREACHED_NAMED;
  const named = [...places.slice(0, MOST_UNREACHED_NAMED), ...(rest > 0 ? [`and ${plural(rest, "more place")}`] : [])];
  return places.length > 0 ? [`It changes what no replay puts to the test: ${named.join("; ")}.`] : [];
}

export async function compareWithParent(plan: ComparisonPlan): Promise<Comparison> {
  const { candidate, target, isApproved } = plan;
  const { trial } = plan.rules;
  const found: Difference[] = [];
  for (const subject of trial.subjects) {
    await trial.context.giveWay?.();
    found.push(...differenceOn(plan, subject));
  }
  const hasWrites = writesBeyondNotes(trial.recipe, trial.context.tools).length > 0;
  const neighbours = hasWrites ? await replayNeighbours(trial, candidate.kind !== "edit") : [];
  const all = [...found, ...neighbours.flatMap((neighbour) => differenceOn(plan, neighbour.subject, neighbour))];
  const unreached = candidate.kind === "edit" && !isApproved ? await unreachedChanges(trial, all.length === 0) : [];

  const uncaused = found.filter((one) => one.uncaused.length > 0);
  const unfounded = found.filter((one) => one.unfounded.length > 0);
  const rewritten = found.filter(({ isRewritten }) => isRewritten);
  const newWrites = [...new Set(all.flatMap((one) => one.newWrites))];
  const where = Part.options
    .filter((part) => uncaused.some((one) => one.uncaused.includes(part)))
    .map((part) => PART_NAMES[part]);
  // An edit has no lesson, and for a lesson that no rule can test, any difference may be what was asked for.
  const hasMeasure = candidate.kind === "fix" || candidate.kind === "withdrawal" || target?.definition.kind === "rule";
  const avoidable = found.filter((one) => (hasMeasure && one.uncaused.length > 0) || one.unfounded.length > 0);
  const shownFirst = avoidable.toSorted((a, b) => Number(a.subject.label.isHidden) - Number(b.subject.label.isHidden));
  return {
    differences:
      all.length > 0 ? { count: found.length, replays: trial.subjects.length, answers: toKeep(all) } : undefined,
    forTeacher: thoseThatHold([
      [
        uncaused.length > 0,
        `It changes ${plural(uncaused.length, "answer")}${hasMeasure ? " beyond what was asked" : ""}, in ${new Intl.ListFormat("en-GB").format(where)}.`,
      ],
      [rewritten.length > 0, `It rewrites sentences in ${plural(rewritten.length, "answer")}.`],
      [
        unfounded.length > 0,
        `In ${plural(unfounded.length, "answer")} it gives an amount, a date or a link that is not from the records or the lesson.`,
      ],
    ]),
    forOwner: [
      ...(newWrites.length > 0 ? [`It writes where the current version does not: ${newWrites.join(", ")}.`] : []),
      ...(newWrites.length === 0 && found.length === 0 && all.length > 0
        ? ["It answers differently on records that are one field away from a case."]
        : []),
      ...describeUnreached(unreached),
    ],
    avoidable: shownFirst.slice(0, MOST_ROWS_FOR_PROPOSER).map(rowForProposer),
  };
}
