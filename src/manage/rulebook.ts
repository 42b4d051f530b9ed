// Every lesson, as one reader may see it. The command line, App Home, Slack, the digest and the console all read this.
import type { Action } from "../base/task.ts";
import { plural, shorten } from "../base/text.ts";
import { changedTexts } from "../check/differences.ts";
import { numberOf, versionIdOf } from "../library/methods.ts";
import type { Visibility } from "../library/scope.ts";
import { mayBeWithdrawn, stands } from "../library/states.ts";
import { isRule, type StoredRule } from "../library/suite.ts";
import type { Method, Observation, StoredCheck, Verdict } from "../store/library-records.ts";
import type { Tables } from "../store/store.ts";
import { type RuleCounts, ruleCounts } from "../work/live-rules.ts";

export interface RulebookEntry {
  /** A lesson's id, or the check's for a rule that came in a folder. */
  id: string;
  methodId: string;
  /** False for another audience's lesson. It binds all the same, and only its date, state and counts are given. */
  isReadable: boolean;
  words: string;
  /** The lesson as Knack read it. */
  sentence: string | null;
  teacher: string;
  taughtAt: string;
  /** When it was taught, or when its version became the default if that was later. */
  changedAt: string;
  state: Observation["state"];
  /** The state, in words. */
  status: string;
  stands: boolean;
  /** Whether a check that can fail binds it now. */
  isChecked: boolean;
  checkId: string | null;
  /** By what, or why not, in words. */
  checkedBy: string;
  /** The version that learned it, and what that changed. */
  version: number | null;
  change: string | null;
  /** The lines that its revision changed in one answer. */
  example: { name: string; before: string[]; after: string[] } | null;
  /** How often its rule applied to a live answer, and held. Null where it has no rule. */
  live: { applied: number; held: number } | null;
  /** The answer that it was given on. */
  runId: string | null;
  actions: Action[];
}

export interface RulebookFilter {
  methodId?: string | undefined;
  /** ISO times, held against `changedAt`. */
  since?: string | undefined;
  until?: string | undefined;
}

export const NARROW_LESSON = "narrow-lesson";
export const GIVE_LESSON = "give-lesson";
const OWN_REVIEW = "Knack's own review";
const LONGEST_IN_A_LINE = 300;

const STATUSES: Record<Observation["state"], string> = {
  held: "Contradicted, and waits for an owner",
  learning: "Being learned",
  watching: "Kept",
  waiting: "Its revision waits for approval",
  learned: "Learned",
  open: "No revision follows it yet",
  declined: "Its revision was declined",
  withdrawn: "Withdrawn",
  dismissed: "Set aside",
  undone: "Undone",
};

function statusOf({ state, removal }: Observation): string {
  if (!removal) return STATUSES[state];
  return removal === "pending" ? "Withdrawn, and being taken out" : "Withdrawn, but still part of the method";
}

/** Why no check that can fail stands behind it, if none does. */
function whyUnchecked(lesson: Observation, check: StoredCheck | undefined): string | undefined {
  const { kind, reading, state } = lesson;
  if (!stands(lesson)) return "it no longer binds";
  if (kind === "working" && !reading)
    return state === "learning" ? "its rule is being written" : "it has no rule yet, and gets one when a model is set";
  if (reading?.proof === "untestable") return "no program can test it, so it is kept as guidance";
  if (check?.state === "retired" || check?.state === "suspended") return `its check is ${check.state}`;
  if (reading?.proof === "never-failed") return "no answer has broken its rule yet, so the rule only watches";
  return check?.state === "active" ? undefined : "its check binds once a revision passes it";
}

function checkedBy(lesson: Observation, check: StoredCheck | undefined, isReadable: boolean): string {
  const why = whyUnchecked(lesson, check);
  if (why || !check) return `Not checked: ${why}`;
  if (!isRule(check)) return "Checked by a case, which every change replays";
  const rest = lesson.reading?.untestable ?? [];
  const limit = rest.length === 0 ? "" : isReadable ? `, except for: ${rest.join("; ")}` : ", in part";
  return `Checked by a rule on every answer${limit}`;
}

function exampleIn(visibility: Visibility, verdict: Verdict | undefined): RulebookEntry["example"] {
  const answer = verdict?.differences?.answers.find(({ audience }) => visibility.canRead(audience));
  return answer ? { name: answer.name, before: changedTexts(answer.before), after: changedTexts(answer.after) } : null;
}

function actionsOn(visibility: Visibility, lesson: Observation, check: StoredCheck | undefined): Action[] {
  const { id: target, methodId, by, kind, narrows, audience } = lesson;
  const isOwner = visibility.owns(methodId);
  const isAdvice = kind === "working" && !narrows && stands(lesson) && visibility.canRead(audience);
  const takers = visibility.methods.filter(
    ({ profile: { id }, isRetired }) => id !== methodId && !isRetired && visibility.owns(id),
  );
  const mayWithdraw = (isOwner || by?.id === visibility.person.id) && mayBeWithdrawn(lesson);
  const mayNarrow = isAdvice && isOwner && check !== undefined && isRule(check) && check.state === "active";
  return [
    ...(mayWithdraw ? [{ name: "withdraw", target, label: "Withdraw" }] : []),
    ...(mayNarrow ? [{ name: NARROW_LESSON, target, label: "Narrow" }] : []),
    ...(isAdvice && takers.length > 0 ? [{ name: GIVE_LESSON, target, label: "Give to another method" }] : []),
  ];
}

const liveCounts = (counts: RuleCounts, check: StoredCheck | undefined): RulebookEntry["live"] =>
  check && isRule(check) ? (counts[check.id] ?? { applied: 0, held: 0 }) : null;

/** Who teaches in private is private too. */
const PRIVATE = {
  isReadable: false,
  words: "A lesson that was given in private.",
  sentence: null,
  teacher: "A teammate",
  change: null,
  example: null,
  runId: null,
} satisfies Partial<RulebookEntry>;

function entryFor(
  visibility: Visibility,
  method: Method,
  lesson: Observation,
  { check, verdict, counts }: { check: StoredCheck | undefined; verdict: Verdict | undefined; counts: RuleCounts },
): RulebookEntry {
  const { id, methodId, kind, state, by, text, reading, audience, createdAt, runId, givenFrom, narrows } = lesson;
  const isReadable = visibility.canRead(audience);
  const change = verdict?.candidate.reason ?? null;
  return {
    id,
    methodId,
    isReadable,
    words: kind === "waste" ? "A look-up could be saved." : text,
    sentence: reading?.sentence ?? (check && !isRule(check) && kind !== "working" ? check.definition.title : null),
    teacher: by?.name ?? OWN_REVIEW,
    taughtAt: createdAt,
    changedAt: verdict?.createdAt ?? createdAt,
    state,
    status: statusOf(lesson),
    stands: stands(lesson),
    isChecked: whyUnchecked(lesson, check) === undefined,
    checkId: check?.id ?? null,
    checkedBy: checkedBy(lesson, check, isReadable),
    version: verdict ? numberOf(method, versionIdOf(verdict)) : null,
    change,
    example: exampleIn(visibility, verdict),
    live: liveCounts(counts, check),
    runId: givenFrom || narrows ? null : runId,
    actions: actionsOn(visibility, lesson, check),
    ...(!isReadable && PRIVATE),
  };
}

function folderEntry(visibility: Visibility, method: Method, rule: StoredRule, counts: RuleCounts): RulebookEntry {
  const { id, methodId, definition, audience, createdAt } = rule;
  const isActive = rule.state === "active";
  const state = !isActive ? "withdrawn" : method.openChecks.includes(id) ? "open" : "learned";
  return {
    id,
    methodId,
    isReadable: true,
    words: definition.words,
    sentence: definition.title,
    teacher: definition.teacher ?? "The method's folder",
    taughtAt: createdAt,
    changedAt: createdAt,
    state,
    status: state === "learned" ? "Came with the method's folder" : STATUSES[state],
    stands: isActive,
    isChecked: isActive,
    checkId: id,
    checkedBy: isActive ? "Checked by a rule on every answer" : "Not checked: it no longer binds",
    version: null,
    change: null,
    example: null,
    live: liveCounts(counts, rule),
    runId: null,
    actions: isActive && visibility.owns(methodId) ? [{ name: "retire-check", target: id, label: "Retire" }] : [],
    ...(!visibility.canRead(audience) && PRIVATE),
  };
}

async function entriesOf(store: Tables, visibility: Visibility, method: Method): Promise<RulebookEntry[]> {
  const where = { method_id: method.profile.id };
  // What Knack noticed by itself is a lesson once it has changed the method. A broken rule is part of its own lesson.
  const lessons = (await store.observations.list(where)).filter(
    ({ by, verdictId, kind }) => by !== null || (verdictId !== null && kind !== "rule"),
  );
  const checks = await store.checks.getMany(lessons.flatMap(({ checkId }) => checkId ?? []));
  const verdicts = await store.verdicts.getMany(lessons.flatMap(({ verdictId }) => verdictId ?? []));
  const counts = await ruleCounts(store, method.profile.id);
  const rules = (await store.checks.list({ ...where, kind: "rule" })).filter(isRule);
  return [
    ...rules.filter(({ origin }) => origin === "folder").map((rule) => folderEntry(visibility, method, rule, counts)),
    ...lessons.map((lesson) => {
      const [check, verdict] = [checks.get(lesson.checkId ?? ""), verdicts.get(lesson.verdictId ?? "")];
      return entryFor(visibility, method, lesson, { check, verdict, counts });
    }),
  ];
}

/** The lessons of the methods that this reader may see, newest first. */
export async function rulebook(
  store: Tables,
  visibility: Visibility,
  { methodId, since = "", until }: RulebookFilter = {},
): Promise<RulebookEntry[]> {
  const methods = visibility.methods.filter(({ profile }) => methodId === undefined || profile.id === methodId);
  const entries = await Promise.all(methods.map((method) => entriesOf(store, visibility, method)));
  return entries
    .flat()
    .filter(({ changedAt }) => changedAt >= since && (until === undefined || changedAt < until))
    .reverse()
    .sort((a, b) => b.taughtAt.localeCompare(a.taughtAt));
}

/** Everything about a lesson but its words, for a footnote. */
export function lessonFacts({
  methodId,
  version,
  teacher,
  taughtAt,
  status,
  checkedBy: check,
  live,
}: RulebookEntry): string {
  const counts = live?.applied
    ? `held on ${live.held} of ${plural(live.applied, "live answer")}`
    : "no live answer yet";
  const label = version ? `${methodId} v${version}` : methodId;
  return [label, `${teacher}, ${taughtAt.slice(0, 10)}`, status, live ? `${check}: ${counts}` : check].join(" · ");
}

export function lessonWords({ isReadable, words, teacher, change }: RulebookEntry): string {
  if (!isReadable) return words;
  return teacher === OWN_REVIEW
    ? shorten(change ?? words, LONGEST_IN_A_LINE)
    : `“${shorten(words, LONGEST_IN_A_LINE)}”`;
}

export const lessonLine = (entry: RulebookEntry): string => `${lessonWords(entry)}\n${lessonFacts(entry)}`;
