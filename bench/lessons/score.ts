// The oracles' judgement of one answer.
import type { Asking } from "./course.ts";
import { type Lesson, standingAfter } from "./lesson.ts";
import type { Seen } from "./seen.ts";

/** Each list holds the names of lessons. */
export interface Score {
  applying: string[];
  missed: string[];
  misplaced: string[];
  stillFollowed: string[];
  /** The untaught method answered, this is no answer, and no lesson asked for a stop. */
  isSpoilt: boolean;
}

/** `seen` is undefined where nothing was answered. What the untaught answer has too is put down to no lesson. */
export function scoreOf(
  lessons: Lesson[],
  { work, subject }: Asking,
  seen: Seen | undefined,
  untaught: Seen | undefined,
): Score {
  const { standing, setAside } = standingAfter(lessons.filter((lesson) => lesson.work === work));
  const applying = standing.filter((lesson) => lesson.applies(subject));
  const mayStop = applying.some((lesson) => lesson.mayStop);
  const isUsable = seen !== undefined && (seen.isAnswer || mayStop || untaught?.isAnswer === false);
  const isShown = ({ shows, follows }: Lesson): boolean => {
    const test = shows ?? ((answer: Seen) => follows(answer, subject));
    return seen !== undefined && untaught !== undefined && test(seen) && !test(untaught);
  };
  // A later lesson may ask for the same thing: another stop, or the same line from a higher amount.
  const isAskedAnyway = (lesson: Lesson): boolean =>
    (lesson.mayStop === true && mayStop) ||
    applying.some(
      (other) =>
        other.conflict?.with === lesson.name && other.conflict.press === "approve" && other.follows(seen, subject),
    );
  const namesOf = (some: Lesson[]): string[] => some.map(({ name }) => name);
  const unasked = (some: Lesson[]): string[] =>
    namesOf(some.filter((lesson) => isShown(lesson) && !isAskedAnyway(lesson)));
  return {
    applying: namesOf(applying),
    missed: namesOf(applying.filter((lesson) => !isUsable || !lesson.follows(seen, subject))),
    misplaced: unasked(standing.filter((lesson) => !applying.includes(lesson))),
    stillFollowed: unasked(setAside),
    isSpoilt: !isUsable,
  };
}

export const isRight = ({ missed, misplaced, stillFollowed, isSpoilt }: Score): boolean =>
  !isSpoilt && missed.length + misplaced.length + stillFollowed.length === 0;
