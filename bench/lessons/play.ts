// Teaches a course, does its tasks, and has the oracles judge the answers, Knack's and the baseline's.
import type { Settings } from "../../src/app/settings.ts";
import { createModel } from "../../src/model/openai.ts";
import { askBaseline } from "./baseline.ts";
import type { Asking, Course } from "./course.ts";
import { type Desk, openDesk, RELEASE_NOTE } from "./desk.ts";
import { type Lesson, standingAfter } from "./lesson.ts";
import { type Score, scoreOf } from "./score.ts";
import { linesUnder, type Seen } from "./seen.ts";
import { type Taught, teach } from "./teach.ts";

export interface Play {
  course: Course;
  model: NonNullable<Settings["model"]>;
  baselineTasks: number;
  tell(line: string): void;
  /** How many requests the model has had. */
  requests(): number;
}

export interface Played extends Pick<Taught, "decisions"> {
  scores: Score[];
  /** The names of lessons. One is lost if an answer misses it that would have followed it right after it was given. */
  unlearned: string[];
  lost: string[];
  /** Lessons whose oracle passes the very answer that they were given on, and so proves nothing. */
  toothless: string[];
  withoutUpgrade: number;
  modelCallsOnTasks: number;
  /** On the same tasks, and without the lessons that need another look-up. */
  baseline: { own: Score; knack: Score }[];
}

/** Evenly over the kinds of work, among the tasks to which a lesson applies. */
function baselineSample({ tasks }: Course, lessons: Lesson[], count: number): Asking[] {
  const fit = tasks.filter((task) => scoreOf(lessons, task, undefined, undefined).applying.length > 0);
  const turns = [...Map.groupBy(fit, ({ work }) => work).values()].flatMap((same) =>
    same.map((task, turn) => ({ task, turn })),
  );
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ task }) => task);
}

/** An exception is given on an answer that follows the earlier lesson, so that is the answer that has to fail it. */
async function toothlessIn(desk: Desk, { lessons }: Course, { untaught, after }: Taught): Promise<string[]> {
  const toothless: string[] = [];
  for (const given of lessons) {
    const { name, work, conflict, follows } = given.lesson;
    const earlier = conflict && after.get(conflict.with);
    const edition = conflict ? earlier?.isLearned && earlier.edition : untaught.get(work);
    if (edition && follows((await desk.readAsOf(edition, given)).seen, given.subject)) toothless.push(name);
  }
  return toothless;
}

export async function play({ course, model, baselineTasks, tell, requests }: Play): Promise<Played> {
  await using desk = await openDesk(course, model);
  const lessons = course.lessons.map(({ lesson }) => lesson);
  const inPrompt = lessons.filter(({ needsLookUp }) => !needsLookUp);
  const before = new Map<Asking, Seen>();
  const baseline = new Map<Asking, Promise<Seen | undefined>>();

  // The baseline is asked while Knack learns. Its answers are read before any rule could hold back their writes.
  async function onUntaught(untaught: Taught["untaught"]): Promise<void> {
    const sample = baselineSample(course, inPrompt, baselineTasks);
    for (const task of course.tasks.filter(({ work }) => untaught.has(work))) {
      const answer = await desk.readAsOf(untaught.get(task.work), task);
      before.set(task, answer.seen);
      if (sample.includes(task)) baseline.set(task, askBaseline(createModel(model), course, task, answer));
    }
  }
  const taught = await teach({ desk, course, tell, onUntaught });
  await Promise.all(baseline.values());

  const requestsBefore = requests();
  const answers = new Map<Asking, Seen>();
  for (const task of course.tasks.filter(({ work }) => taught.untaught.has(work))) {
    const { seen, run } = await desk.read(task);
    await desk.knack.store.queue.idle();
    if (run.method?.id === taught.untaught.get(task.work).method.profile.id) answers.set(task, seen);
  }
  const modelCallsOnTasks = requests() - requestsBefore;

  const scores = course.tasks.map((task) => scoreOf(lessons, task, answers.get(task), before.get(task)));
  const lost = new Set<string>();
  for (const [at, task] of course.tasks.entries()) {
    const { missed, misplaced, stillFollowed, isSpoilt } = scores[at];
    const faults = Object.entries({ missed, misplaced, "still followed": stillFollowed }).flatMap(([fault, names]) =>
      names.filter((name) => taught.after.get(name)?.isLearned).map((name) => `${fault} "${name}"`),
    );
    if (faults.length > 0 || (isSpoilt && before.has(task)))
      tell(
        `${task.work.request(task.subject)} ${faults.join(", ") || "no answer"}: ${JSON.stringify(answers.get(task))}`,
      );
    for (const { name, follows } of lessons.filter((lesson) => missed.includes(lesson.name))) {
      const then = taught.after.get(name);
      if (then?.isLearned && follows((await desk.readAsOf(then.edition, task)).seen, task.subject)) lost.add(name);
    }
  }

  const upgraded = lessons.filter(({ next }) => next === "upgrade").map(({ work }) => work);
  const hasUpgrade = (seen: Seen | undefined): boolean =>
    seen !== undefined && linesUnder(seen, "Sources").includes(RELEASE_NOTE);
  const declined = standingAfter(lessons).setAside.filter(({ conflict }) => conflict?.press === "decline");
  return {
    decisions: taught.decisions,
    scores,
    unlearned: lessons
      .map(({ name }) => name)
      .filter((name) => !taught.after.get(name)?.isLearned && !declined.some((lesson) => lesson.name === name)),
    lost: [...lost],
    toothless: await toothlessIn(desk, course, taught),
    withoutUpgrade: course.tasks.filter((task) => upgraded.includes(task.work) && !hasUpgrade(answers.get(task)))
      .length,
    modelCallsOnTasks,
    baseline: await Promise.all(
      Array.from(baseline, async ([task, answer]) => ({
        own: scoreOf(inPrompt, task, await answer, before.get(task)),
        knack: scoreOf(inPrompt, task, answers.get(task), before.get(task)),
      })),
    ),
  };
}
