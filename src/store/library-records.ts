import { z } from "zod";
import { Message, Audience, Person, Place } from "../base/task.ts";
import { Case, Check, Expectations, Invariant, Rule } from "../method/checks.ts";
import { Part } from "../method/parts.ts";
import { Profile, Routing, Scope } from "../method/profile.ts";
import { Recipe } from "../method/recipe.ts";
import { Sums } from "../method/report.ts";

export const Method = z.object({
  profile: Profile,
  currentId: z.string(),
  /** Every version that was ever promoted; a version's number is its place here, from 1. */
  history: z.array(z.object({ versionId: z.string(), supportingCases: z.int(), isConfirmed: z.boolean() })),
  /** Requests that teammates rerouted. They outlive edits to the folder. */
  taughtRouting: Routing,
  /** The folder as it was last seen in the methods directory, to tell what a newer one changes. */
  shipped: z.object({ hash: z.string(), profile: Profile }).nullable(),
  /** A method taught in private stays there until an owner widens it. */
  audience: Audience,
  isRetired: z.boolean(),
  /** The taught writes, each of which waits for a teammate's click until an owner lifts that. */
  clickFor: z.array(z.string()).optional(),
  /** The binding checks that the current version fails. */
  openChecks: z.array(z.string()).default([]),
});
export type Method = z.infer<typeof Method>;

/**
 * A `fix` changes answers. A `rework` changes the way of working or the wording, and should leave figures alone.
 * A `withdrawal` takes one lesson out.
 */
const ChangeKind = z.enum(["shipped", "edit", "fix", "rework", "shortcut", "new", "withdrawal"]);

const changeFields = {
  methodId: z.string(),
  kind: ChangeKind,
  recipe: Recipe,
  parentId: z.string().nullable(),
  author: z.string(),
  reason: z.string(),
  observationId: z.string().nullable(),
  /** Who may read the reason, which can quote a private thread. */
  audience: Audience,
};

export const Version = z.object({
  ...changeFields,
  id: z.string(),
  hash: z.string(),
  verdictId: z.string().nullable(),
  createdAt: z.string(),
});
export type Version = z.infer<typeof Version>;

export const StoredCheck = z.object({
  id: z.string(),
  methodId: z.string(),
  definition: z.discriminatedUnion("kind", [
    Invariant,
    Case.omit({ fixture: true }).extend({ fixtureId: z.string() }),
    Rule.omit({ fixture: true }).extend({ fixtureId: z.string().optional() }),
  ]),
  origin: z.enum(["folder", "correction", "confirmation", "review", "shortcut"]),
  author: z.object({ id: z.string(), name: z.string() }).nullable(),
  /**
   * A `proposed` check binds only once the revision that it asks for is promoted. A rule is `watching` until it has
   * been seen to fail: it runs on live answers, and has no row in the gate.
   */
  state: z.enum(["active", "proposed", "watching", "suspended", "retired"]),
  /** Two cases that share one of these keys speak of the same records, and so can contradict each other. */
  subjects: z.array(z.string()),
  audience: Audience,
  createdAt: z.string(),
});
export type StoredCheck = z.infer<typeof StoredCheck>;

/** What the writer of rules made of a lesson on the way of working. */
export const LessonReading = z.object({
  sentence: z.string(),
  /** Only a rule that has `failed` on a stored answer counts as a check. An `untestable` lesson has no rule. */
  proof: z.enum(["failed", "never-failed", "untestable"]),
  /** What the lesson asks for and its rule does not test. */
  untestable: z.array(z.string()),
  commitsCompany: z.boolean(),
  /** Whether the version that was current then followed it on the observed records. */
  isFollowed: z.boolean(),
  /** The ids of the earlier rules that it seems to contradict, and whether it only makes an exception to them. */
  contradicts: z.array(z.string()),
  isException: z.boolean(),
});
export type LessonReading = z.infer<typeof LessonReading>;

export const Observation = z.object({
  id: z.string(),
  methodId: z.string(),
  runId: z.string(),
  /** A `confirmation` is observed only on an answer of the agent loop, which it turns into a method. */
  kind: z.enum(["correction", "confirmation", "working", "review", "invariant", "remainder", "waste", "rule"]),
  /** The teammate's words, or Knack's own finding. */
  text: z.string(),
  by: Person.nullable(),
  /** What the run should have given. It becomes the check `checkId`. */
  expect: Expectations,
  checkId: z.string().nullable(),
  /** A `working` lesson apart from whatever else its message said. */
  advice: z.string().optional(),
  reading: LessonReading.optional(),
  /** People chose to keep the rules that it contradicts, wherever it does not apply itself. */
  narrowsOthers: z.boolean().optional(),
  /** For the kind `rule`: the standing rule that a live answer broke. */
  ruleId: z.string().optional(),
  /** The rule that an owner narrows with it. It is learned as an exception to that rule. */
  narrows: z.string().optional(),
  /** The lesson of another method that an owner gave to this one. */
  givenFrom: z.string().optional(),
  /** Set while a withdrawn lesson is still part of the current version. */
  removal: z.enum(["pending", "failed"]).optional(),
  /** `library/states.ts` says what each one means. */
  state: z.enum([
    "held",
    "learning",
    "watching",
    "waiting",
    "learned",
    "open",
    "declined",
    "withdrawn",
    "dismissed",
    "undone",
  ]),
  /** The owner who made it bind although it was contradicted, or who brought it back. */
  agreedBy: z.string().nullable(),
  /** Its author lets the method's owners read it, although it was said in private. */
  isShared: z.boolean().optional(),
  /** The verdict that promoted its lesson. */
  verdictId: z.string().nullable(),
  /** Where to tell what came of it. */
  place: Place,
  audience: Audience,
  createdAt: z.string(),
});
export type Observation = z.infer<typeof Observation>;

/** How a newer shipped method has been merged with the team's changes. */
export const Upgrade = z.object({
  /** As it was shipped. It is the base of the next merge. */
  release: Recipe,
  /** The team's versions that did not merge. */
  unmerged: z.array(z.string()),
  /** Whether the team's checks that it fails are still to be learned again, and the checks that were tried. */
  relearning: z.enum(["ahead", "done", "no-model"]),
  relearned: z.array(z.string()),
  /** What an owner has allowed so far, as they were asked it. Any approval lets cases read with the release's tools. */
  approved: z.array(z.string()).optional(),
});
export type Upgrade = z.infer<typeof Upgrade>;

export const Candidate = z.object({
  ...changeFields,
  /** The check that the observation produced. For a withdrawal it is the withdrawn one, which need not pass. */
  targetCheckId: z.string().nullable(),
  /** The records that the proposer was shown. The gate replays them, whether or not a check rests on them. */
  fixtureId: z.string().optional(),
  /** Its lesson offers or promises customers something, and so needs an owner. */
  commitsCompany: z.boolean().optional(),
  /** The earlier checks that its lesson may not be able to stand with. If it fails one, people choose. */
  contradicts: z.array(z.string()).optional(),
  /** Only a folder brings these. A proposer cannot touch the scope or the suite. */
  profile: Profile.nullable(),
  checks: z.array(Check).nullable(),
  /** Identifies a folder from the methods directory, and holds its profile before a team's changes are laid over it. */
  shipped: Method.shape.shipped,
  upgrade: Upgrade.optional(),
});
export type Candidate = z.infer<typeof Candidate>;

export const Outcome = z.enum(["pass", "fail", "inconclusive", "skipped"]);
export type Outcome = z.infer<typeof Outcome>;

export const Row = z.object({
  checkId: z.string(),
  title: z.string(),
  aspect: z.enum(["loading", "ending", "case", "invariant", "rule", "disguise", "cited", "control", "parity"]),
  before: Outcome,
  after: Outcome,
  /** Expected and actual values, for the version under test. */
  problems: z.array(z.string()),
  problemsBefore: z.array(z.string()),
  /** The proposer learns only whether a hidden row passed. */
  isHidden: z.boolean(),
  audience: Audience,
});
export type Row = z.infer<typeof Row>;

export const ChangedAnswer = z.object({
  runId: z.string(),
  audience: Audience,
  before: Sums,
  after: Sums.nullable(),
  /** As people read them, where either answer has any. */
  findings: z.object({ before: z.array(z.string()), after: z.array(z.string()) }).optional(),
});
export type ChangedAnswer = z.infer<typeof ChangedAnswer>;

export const AnswerLine = z.object({ part: Part, text: z.string(), isChanged: z.boolean() });
export type AnswerLine = z.infer<typeof AnswerLine>;

export const DifferingAnswer = z.object({
  /** By customer and date. */
  name: z.string(),
  fixtureId: z.string(),
  runId: z.string().nullable(),
  audience: Audience,
  /** What to look out for in this one. */
  concern: z.string().nullable(),
  before: z.array(AnswerLine),
  after: z.array(AnswerLine),
});
export type DifferingAnswer = z.infer<typeof DifferingAnswer>;

/** `count` of the `replays` read differently. `answers` are the few that most need to be seen. */
export const Differences = z.object({ count: z.int(), replays: z.int(), answers: z.array(DifferingAnswer) });
export type Differences = z.infer<typeof Differences>;

export const Verdict = z.object({
  id: z.string(),
  candidate: Candidate,
  hashes: z.object({ candidate: z.string(), parent: z.string().nullable(), suite: z.string() }),
  /**
   * `passed` lasts until the swap makes it `promoted` or `stale`. An `approved` one has a later verdict that promoted it.
   * A release is `relearning` while it is taught the lessons that did not merge.
   */
  state: z.enum(["passed", "promoted", "rejected", "waiting", "relearning", "approved", "declined", "stale"]),
  /** Why it was rejected, or what an owner is asked to approve. They quote no case. */
  reasons: z.array(z.string()),
  rows: z.array(Row),
  changedAnswers: z.array(ChangedAnswer),
  differences: Differences.optional(),
  /** Who may decide besides an owner: the lesson's teacher, or in a conflict the teacher of the earlier one. */
  teacher: z.object({ id: z.string(), name: z.string() }).optional(),
  /** The earlier checks that the candidate fails in order to follow its lesson. They give way if it is promoted. */
  conflicts: z.array(z.string()).optional(),
  /** Set where it was rejected only so that its proposer would try again. A person could allow it as it is. */
  isAllowable: z.boolean().optional(),
  supportingCases: z.int(),
  /** Checks from the candidate's folder that join the suite. */
  adds: z.array(z.string()),
  /** Writes that a lesson brings, which are to keep their click. */
  clickFor: z.array(z.string()).optional(),
  /** Checks that an owner's approval retires. */
  retires: z.array(z.string()),
  approvedBy: z.string().nullable(),
  /** The method's profile when the candidate was judged, which a rollback restores. */
  profileBefore: Profile.optional(),
  createdAt: z.string(),
});
export type Verdict = z.infer<typeof Verdict>;

/** Who may use a method, and who owns it. Its tools follow from its steps, and change through the gate. */
export const Access = Scope.omit({ tools: true });
export type Access = z.infer<typeof Access>;

export const LessonEvent = z.enum([
  "observed",
  "contradicted",
  "shared",
  "agreed",
  "dismissed",
  "withdrawn",
  "replaced",
  "rule-written",
  "rule-watches",
  "rule-broken",
  "revision-waits",
  "revision-declined",
  "revision-overtaken",
  "gave-up",
  "learned",
  "met",
  "unmet",
  "undone",
  "relearning",
  "given",
  "narrowed",
  "delayed",
  "lost",
  "regained",
  "removal-waits",
  "removal-overtaken",
  "taken-out",
  "left-in",
  "check-retired",
  "check-restored",
]);
export type LessonEvent = z.infer<typeof LessonEvent>;

export const CheckEvent = z.enum([
  "check-added",
  ...LessonEvent.extract(["replaced", "met", "unmet", "undone", "check-retired", "check-restored"]).options,
]);
export type CheckEvent = z.infer<typeof CheckEvent>;

export const VerdictEvent = z.enum([
  "rejected",
  "asked",
  "approved",
  "declined",
  "overtaken",
  "promoted",
  "approval-done",
  "approval-stalled",
  "relearning-began",
  "relearning-done",
]);
export type VerdictEvent = z.infer<typeof VerdictEvent>;

/** What follows an event outside its transaction. */
export const Effect = z.enum([
  "refresh-answer",
  "tell-thread",
  "tell-owners",
  "release-answer",
  "reissue-answer",
  "attribute-answer",
  "refresh-answers",
  "learn",
  "take-out",
  "carry-on-upgrade",
  "check-approved",
  "recheck-suite",
  "look-back",
]);
export type Effect = z.infer<typeof Effect>;

/** One event in the life of a method: who, when and why. */
export const HistoryEntry = z.object({
  id: z.string(),
  methodId: z.string(),
  event: z.enum([
    ...LessonEvent.options,
    ...CheckEvent.options,
    ...VerdictEvent.options,
    "rolled-back",
    "method-changed",
  ]),
  /** The observation, check, verdict, version or method that it happened to. */
  subjectId: z.string(),
  /** The subject as people know it: a lesson's words, a check's title, a version's number. */
  subject: z.string(),
  /** Null for Knack itself. */
  by: z.object({ id: z.string(), name: z.string() }).nullable(),
  at: z.string(),
  why: z.array(z.string()),
  /** The records that speak against a correction. */
  records: z.array(z.union([z.string(), z.object({ label: z.string(), url: z.string().nullable() })])).optional(),
  /** Who may read `subject`, `why` and `records`. */
  audience: Audience,
  /** The lesson whose thread is told. */
  observationId: z.string().nullable(),
  scope: z.object({ before: Access, after: Access }).optional(),
  /** What is still to be done, stored with the event so that a crash loses none of it. */
  pending: z.object({ effects: z.array(Effect), message: Message.optional(), runId: z.string().optional() }).nullable(),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;
