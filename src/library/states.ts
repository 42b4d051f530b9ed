// The life of a lesson, of a check and of a verdict, as pure functions. Each gives undefined where the event cannot
// happen in that state. `change.ts` applies what they give, and docs/architecture.md draws the lesson's states.
import type {
  Candidate,
  CheckEvent,
  Effect,
  LessonEvent,
  Observation,
  StoredCheck,
  Verdict,
  VerdictEvent,
} from "../store/library-records.ts";

/**
 * - `held`: contradicted, so it binds only if an owner agrees.
 * - `learning`: a revision is being looked for. `waiting`: one passes, and needs approval. `declined`: it got none.
 * - `watching`: no stored answer breaks its rule, so there is nothing to learn until a live one does.
 * - `learned`: the current version passes its check. `open`: it binds, and the current version fails it.
 * - `undone`: a person rolled its version back, or let a release replace it.
 * - `withdrawn` and `dismissed`: its author or an owner set it aside.
 */
type State = Observation["state"];

/** An `open` check is an active one that the current version fails. */
export type CheckState = StoredCheck["state"] | "open";

/** A lesson that is not stored yet is `new`. */
export type Lesson = Pick<Observation, "kind" | "agreedBy" | "reading" | "removal"> & { state: State | "new" };

export interface LessonStep {
  state: State;
  check?: CheckState;
  /** Its version goes too, if it has one. */
  takesVersionBack?: true;
  removal?: Observation["removal"];
  disputesAnswer?: boolean;
  effects: Effect[];
}

export const UNSETTLED: State[] = ["held", "learning", "watching", "waiting", "open", "declined"];
export const UNMET: State[] = ["waiting", "open", "declined"];
const SET_ASIDE: State[] = ["undone", "withdrawn", "dismissed"];

/** Whether the team still wants it, learned or not. */
export const stands = ({ state }: Pick<Observation, "state">): boolean =>
  !SET_ASIDE.includes(state) && state !== "declined";

export const saysAnswerIsWrong = ({ kind }: Pick<Lesson, "kind">): boolean =>
  kind === "correction" || kind === "review";

/** A lesson that no program can test. */
export const isGuidance = ({ reading }: Pick<Lesson, "reading">): boolean => reading?.proof === "untestable";

/** A lesson on the way of working counts as checked only once its rule has been seen to fail. */
export function isUnchecked({ kind, reading }: Pick<Lesson, "kind" | "reading">): boolean {
  return kind === "working" && reading?.proof !== "failed";
}

/** An accepted rule binds at once, unless people have to decide on it first. */
function hasBindingRule({ reading }: Pick<Lesson, "reading">): boolean {
  return reading?.proof === "failed" && !reading.commitsCompany && reading.contradicts.length === 0;
}

/** Whether its check binds even while no revision passes it. */
export function binds(lesson: Omit<Lesson, "state">): boolean {
  return saysAnswerIsWrong(lesson) || hasBindingRule(lesson) || lesson.agreedBy !== null;
}

/** No version passes it for now, so a teammate's figures stand in the thread under their name. */
function unmet(lesson: Lesson, state: State, effects: Effect[]): LessonStep {
  const attribution: Effect[] = lesson.kind === "correction" ? ["attribute-answer"] : [];
  return { state, ...(binds(lesson) && { check: "open" }), effects: [...effects, ...attribution] };
}

/** A shortcut and a confirmation leave the answer as it was. */
function passed({ kind, reading }: Lesson, effects: Effect[]): LessonStep {
  const reissue: Effect[] = kind === "waste" || kind === "confirmation" ? [] : ["reissue-answer"];
  const check = reading?.proof === "never-failed" ? "watching" : "active";
  return { state: "learned", check, effects: [...effects, ...reissue] };
}

const setAside = (state: State): LessonStep => ({
  state,
  check: "retired",
  effects: ["tell-thread", "release-answer"],
});

const removing = (...effects: Effect[]): LessonStep => ({ state: "withdrawn", removal: "pending", effects });

/** A withdrawn lesson that the current version still holds is `removing`, or `left-in` if nothing could take it out. */
type Phase = Lesson["state"] | "removing" | "left-in";

function phaseOf({ state, removal }: Pick<Lesson, "state" | "removal">): Phase {
  if (state !== "withdrawn" || !removal) return state;
  return removal === "pending" ? "removing" : "left-in";
}

const WITHDRAWABLE: Phase[] = [...UNSETTLED, "learned", "undone", "dismissed", "left-in"];

export const mayBeWithdrawn = (lesson: Pick<Lesson, "state" | "removal">): boolean =>
  lesson.state !== "dismissed" && WITHDRAWABLE.includes(phaseOf(lesson));

const FROM_AN_OWNER = {
  from: ["new"] satisfies Phase[],
  step: (): LessonStep => ({ state: "learning", effects: ["tell-thread", "learn"] }),
};

/** `isBuiltOn` says that going back one version would not take the lesson out, or would take another with it. */
const LESSON_STEPS: Record<LessonEvent, { from: Phase[]; step(lesson: Lesson, isBuiltOn: boolean): LessonStep }> = {
  observed: {
    from: ["new"],
    step: (lesson) => ({
      state: "learning",
      check: binds(lesson) || lesson.kind === "confirmation" ? "active" : "proposed",
      disputesAnswer: saysAnswerIsWrong(lesson),
      effects: ["refresh-answer", "tell-thread", "learn"],
    }),
  },
  contradicted: {
    from: ["new", "learning"],
    step: () => ({
      state: "held",
      check: "proposed",
      disputesAnswer: true,
      effects: ["refresh-answer", "tell-thread", "tell-owners"],
    }),
  },
  shared: { from: ["held"], step: () => ({ state: "held", effects: ["tell-owners"] }) },
  agreed: { from: ["held"], step: () => ({ state: "learning", check: "active", effects: ["tell-thread", "learn"] }) },
  dismissed: { from: ["held"], step: () => setAside("dismissed") },
  given: FROM_AN_OWNER,
  narrowed: FROM_AN_OWNER,
  withdrawn: {
    from: WITHDRAWABLE,
    step: (_lesson, isBuiltOn) =>
      isBuiltOn
        ? { ...removing("tell-thread", "take-out"), check: "retired" }
        : { ...setAside("withdrawn"), takesVersionBack: true },
  },
  "removal-waits": { from: ["removing"], step: () => removing("tell-thread") },
  "removal-overtaken": { from: ["removing"], step: () => removing("take-out") },
  "taken-out": { from: ["removing"], step: () => setAside("withdrawn") },
  "left-in": {
    from: ["removing", "withdrawn"],
    step: () => ({ state: "withdrawn", removal: "failed", effects: ["tell-thread", "tell-owners"] }),
  },
  replaced: {
    from: [...UNSETTLED, "learned", "undone", "dismissed"],
    step: () => ({ state: "withdrawn", check: "retired", effects: ["release-answer"] }),
  },
  // A lesson is `learned` here if an earlier release stored it with no rule.
  "rule-written": {
    from: ["learning", "learned"],
    step: (lesson) =>
      lesson.state === "learned"
        ? { state: "learned", check: "active", effects: [] }
        : { state: "learning", ...(binds(lesson) && { check: "active" }), effects: ["tell-thread"] },
  },
  "rule-watches": {
    from: ["learning", "learned"],
    step: ({ state }) =>
      state === "learned"
        ? { state, check: "watching", effects: [] }
        : { state: "watching", check: "watching", effects: ["tell-thread"] },
  },
  "rule-broken": {
    from: ["watching", "learned"],
    step: (lesson) => ({
      state: "learning",
      check: binds(lesson) ? "active" : "proposed",
      effects: ["refresh-answer", "tell-thread", "learn"],
    }),
  },
  "revision-waits": { from: ["learning"], step: (lesson) => unmet(lesson, "waiting", ["tell-thread"]) },
  "revision-declined": {
    from: ["waiting"],
    // A check that came only with the revision goes with it, so that the same change is not offered again.
    step: (lesson) => ({
      state: "declined",
      check: binds(lesson) && lesson.kind !== "working" ? "open" : "retired",
      effects: ["tell-thread"],
    }),
  },
  "revision-overtaken": { from: ["learning", "waiting"], step: () => ({ state: "learning", effects: ["learn"] }) },
  delayed: { from: ["learning"], step: (lesson) => unmet(lesson, "learning", ["tell-thread"]) },
  "gave-up": {
    from: ["learning"],
    step: (lesson) =>
      unmet(lesson, binds(lesson) || isGuidance(lesson) ? "open" : "dismissed", ["tell-thread", "tell-owners"]),
  },
  learned: { from: ["learning", "waiting"], step: (lesson) => passed(lesson, ["tell-thread", "tell-owners"]) },
  met: {
    from: ["learning", ...UNMET],
    step: (lesson) => passed(lesson, lesson.kind === "working" ? ["tell-thread"] : []),
  },
  unmet: { from: ["learned"], step: () => ({ state: "open", check: "open", effects: [] }) },
  undone: { from: ["learned"], step: () => ({ state: "undone", check: "suspended", effects: [] }) },
  lost: { from: ["learned"], step: () => ({ state: "undone", check: "suspended", effects: ["tell-thread"] }) },
  regained: { from: ["undone"], step: () => ({ state: "learned", check: "active", effects: [] }) },
  // Knack's own rollback says nothing against a teammate's figures.
  relearning: {
    from: ["learned"],
    step: (lesson) =>
      binds(lesson) ? { state: "learning", effects: ["learn"] } : { state: "undone", check: "suspended", effects: [] },
  },
  "check-retired": {
    from: [...UNSETTLED, "learned"],
    step: ({ state }) => (state === "learned" ? { state, check: "retired", effects: [] } : setAside("dismissed")),
  },
  "check-restored": {
    from: [...SET_ASIDE, "removing", "left-in", "learned", "declined"],
    step: () => ({ state: "learning", check: "active", effects: ["learn"] }),
  },
};

export function nextLesson(lesson: Lesson, event: LessonEvent, isBuiltOn: boolean = false): LessonStep | undefined {
  const { from, step } = LESSON_STEPS[event];
  return from.includes(phaseOf(lesson)) ? step(lesson, isBuiltOn) : undefined;
}

const CHECK_STEPS: Record<CheckEvent, { from: (CheckState | "new")[]; to: CheckState }> = {
  "check-added": { from: ["new", "proposed", "suspended", "retired"], to: "active" },
  "check-retired": { from: ["active", "open", "watching"], to: "retired" },
  "check-restored": { from: ["suspended", "retired"], to: "active" },
  replaced: { from: ["active", "open"], to: "retired" },
  undone: { from: ["active", "open"], to: "suspended" },
  unmet: { from: ["active"], to: "open" },
  met: { from: ["open"], to: "active" },
};

/** Where a lesson stands behind the check, its step decides what follows. */
export function nextCheck(state: CheckState | "new", event: CheckEvent): CheckState | undefined {
  const { from, to } = CHECK_STEPS[event];
  return from.includes(state) ? to : undefined;
}

/** `checking` is a waiting verdict that has been approved, and is going through the gate once more. */
export type VerdictState = Verdict["state"] | "new" | "checking";

export interface VerdictStep {
  state: Verdict["state"];
  /** What it means for the lesson that the candidate came from. */
  lesson?: LessonEvent;
  effects: Effect[];
}

const VERDICT_STEPS: Record<VerdictEvent, Partial<Record<VerdictState, VerdictStep>>> = {
  rejected: { new: { state: "rejected", effects: [] } },
  asked: { new: { state: "waiting", lesson: "revision-waits", effects: ["tell-owners"] } },
  promoted: { new: { state: "promoted", lesson: "learned", effects: ["look-back", "tell-owners"] } },
  approved: { waiting: { state: "waiting", effects: ["check-approved"] } },
  declined: { waiting: { state: "declined", lesson: "revision-declined", effects: [] } },
  overtaken: {
    new: { state: "stale", lesson: "revision-overtaken", effects: [] },
    waiting: { state: "stale", lesson: "revision-overtaken", effects: [] },
    checking: { state: "stale", lesson: "revision-overtaken", effects: ["tell-owners"] },
    relearning: { state: "stale", effects: [] },
  },
  "relearning-began": { new: { state: "relearning", effects: ["carry-on-upgrade"] } },
  "relearning-done": { relearning: { state: "stale", effects: [] } },
  "approval-done": { checking: { state: "approved", effects: ["tell-owners"] } },
  "approval-stalled": { checking: { state: "waiting", effects: ["tell-owners"] } },
};

/** What the same verdicts mean for a lesson that the candidate takes out. */
const FOR_A_WITHDRAWAL: Partial<Record<LessonEvent, LessonEvent>> = {
  "revision-waits": "removal-waits",
  "revision-declined": "left-in",
  "revision-overtaken": "removal-overtaken",
  learned: "taken-out",
};

export function nextVerdict(
  state: VerdictState,
  event: VerdictEvent,
  { kind, upgrade }: Pick<Candidate, "kind" | "upgrade">,
): VerdictStep | undefined {
  const step = VERDICT_STEPS[event][state];
  // Nobody would propose a release again.
  if (step && upgrade && event === "overtaken") return { ...step, effects: [...step.effects, "carry-on-upgrade"] };
  return step?.lesson && kind === "withdrawal" ? { ...step, lesson: FOR_A_WITHDRAWAL[step.lesson] } : step;
}
