// Gives the lessons through the real app. Each method gets its own in order, and the methods go side by side in rounds.
// Knack has finished each step before the next begins, so the model is asked the same things however fast it replies.
import { describeMessages } from "../../src/cli/command.ts";
import { type Edition, loadEdition } from "../../src/library/methods.ts";
import type { Asking, Course } from "./course.ts";
import type { Desk } from "./desk.ts";
import { type Lesson, MAYA, OWNER, type Work } from "./lesson.ts";

/** People are not asked again and again for one lesson, so a loop here would be a fault to count, and not to wait out. */
const MOST_DECISIONS_FOR_A_STEP = 3;

type Given = Course["lessons"][number];
type Step = { kind: "lesson" | "withdrawal" | "upgrade"; given: Given };

export interface Taught {
  /** Each work's method as it was before any lesson. A method that Knack failed to learn is missing. */
  untaught: Map<Work, Edition>;
  /** By a lesson's name: its method right after it, and whether the answer that it was given on then followed it. */
  after: Map<string, { edition: Edition; isLearned: boolean }>;
  decisions: { counted: number; conflictsAndCommitments: number };
}

export interface TeachingPlan {
  desk: Desk;
  course: Course;
  tell(line: string): void;
  /** Called once every method exists, before any lesson on a taught one. */
  onUntaught(untaught: Taught["untaught"]): Promise<void>;
}

export const wordsFor = ({ lesson: { words }, subject }: Given): string =>
  typeof words === "string" ? words : words(subject);

function stepsFor(work: Work, { lessons }: Course): (Step | undefined)[] {
  const steps = lessons
    .filter((given) => given.work === work)
    .flatMap((given): Step[] => {
      const { next } = given.lesson;
      const steps: Step[] = [{ kind: "lesson", given }];
      if (next === "upgrade") steps.push({ kind: "upgrade", given });
      else if (next)
        steps.push({ kind: "withdrawal", given: lessons.find(({ lesson }) => lesson.name === next.withdraws) });
      return steps;
    });
  // A taught method spends the first round on being taught.
  return work.isTaught ? [undefined, ...steps] : steps;
}

export async function teach({ desk, course, tell, onUntaught }: TeachingPlan): Promise<Taught> {
  const { store } = desk.knack;
  const works = [...new Set(course.lessons.map(({ work }) => work))];
  const taught: Taught = {
    untaught: new Map(),
    after: new Map(),
    decisions: { counted: 0, conflictsAndCommitments: 0 },
  };
  const methodOf = (work: Work): string => taught.untaught.get(work)?.method.profile.id ?? "";
  const lessonsOn = async ({ thread }: Asking) =>
    (await store.observations.list()).filter(({ place, by }) => place.thread === thread && by);

  /** An owner says yes to whatever waits, but for a conflict, which the lesson settles. Resolves to how often. */
  async function decide(asking: Asking, methodId: string, conflict?: Lesson["conflict"]): Promise<number> {
    for (let made = 0; ; made++) {
      await store.queue.idle();
      const [held] = (await lessonsOn(asking)).filter(({ state }) => state === "held");
      const [verdict] = await store.verdicts.list({ method_id: methodId, state: "waiting" });
      if (made === MOST_DECISIONS_FOR_A_STEP || !(held || verdict)) return made;
      const button = held ? "agree" : ((verdict.conflicts && conflict?.press) ?? "approve");
      tell(
        `  ${methodId}: "${button}" was pressed. ${held ? "Knack doubted the correction." : verdict.reasons.join(" ")}`,
      );
      await desk.press(asking, OWNER, button, (held ?? verdict).id);
    }
  }

  /** Both are asked before either is confirmed, since the model that routes a request is shown every method. */
  async function introduce(): Promise<void> {
    const runs = await Promise.all(course.introductions.map((asking) => desk.ask(asking)));
    await Promise.all(
      course.introductions.map(async (asking, at) => {
        await desk.press(asking, MAYA, "confirm", runs[at].id);
        const methodId = (await lessonsOn(asking))[0]?.methodId ?? "";
        await decide(asking, methodId);
        if (await store.methods.get(methodId)) taught.untaught.set(asking.work, await loadEdition(store, methodId));
        else tell(`NOT LEARNED, ${asking.work.name}:\n${describeMessages(await desk.messagesOn(asking))}`);
      }),
    );
  }

  async function giveLesson(given: Given): Promise<void> {
    const { lesson, work, subject } = given;
    await desk.reply(given, lesson.by, wordsFor(given));
    const made = await decide(given, methodOf(work), lesson.conflict);
    const excused = lesson.conflict || lesson.commitsCompany ? Math.min(made, 1) : 0;
    taught.decisions.counted += made - excused;
    taught.decisions.conflictsAndCommitments += excused;

    const edition = await loadEdition(store, methodOf(work));
    const isLearned = lesson.follows((await desk.readAsOf(edition, given)).seen, subject);
    taught.after.set(lesson.name, { edition, isLearned });
    if (isLearned || lesson.conflict?.press === "decline")
      tell(`"${lesson.name}": ${methodOf(work)} is at v${edition.number}`);
    else tell(`NOT LEARNED, "${lesson.name}":\n${describeMessages((await desk.messagesOn(given)).slice(1))}`);
  }

  async function take({ kind, given }: Step): Promise<void> {
    const { lesson, work } = given;
    if (!taught.untaught.has(work)) return;
    if (kind === "lesson") return giveLesson(given);
    if (kind === "upgrade") for (const problem of await desk.upgrade(methodOf(work))) tell(`  ${problem}`);
    else for (const { id } of (await lessonsOn(given)).toReversed()) await desk.press(given, lesson.by, "withdraw", id);
    const made = await decide(given, methodOf(work));
    taught.decisions.counted += made;
    const what = kind === "upgrade" ? "The upgrade" : `Withdrawing "${lesson.name}"`;
    tell(`${what}: ${methodOf(work)} is at v${(await loadEdition(store, methodOf(work))).number}`);
  }

  for (const work of works.filter(({ isTaught }) => !isTaught))
    taught.untaught.set(work, await loadEdition(store, work.name));
  const lanes = works.map((work) => stepsFor(work, course));
  for (let round = 0; lanes.some((steps) => round < steps.length); round++) {
    const steps = lanes.flatMap((lane) => lane[round] ?? []);
    for (const { kind, given } of steps)
      if (kind === "lesson" && taught.untaught.has(given.work)) await desk.ask(given, given.lesson.by);
    await store.queue.idle();
    await Promise.all([...steps.map(take), round === 0 && introduce()]);
    if (round === 0) await onUntaught(taught.untaught);
  }
  return taught;
}
