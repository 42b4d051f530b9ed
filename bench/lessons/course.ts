// Whom each lesson is given on, and the tasks that follow, each for a customer or an order that was in no lesson.
import { type Customer, drawCustomer } from "./customers.ts";
import { FIRST_TEN } from "./first-ten.ts";
import { LATER } from "./later.ts";
import { always, type Lesson, type Subject, type Work } from "./lesson.ts";
import { drawOrder, type Order } from "./shop.ts";

export const LESSONS = [...FIRST_TEN, ...LATER];
export const MOST_TASKS = 200;
const MOST_DRAWS = 5000;

export interface Asking {
  work: Work;
  subject: Subject;
  /** Every id follows from it, which keeps the model's requests the same from run to run. */
  thread: string;
}

export interface Course {
  /** The first request of each kind that has no method yet. */
  introductions: Asking[];
  lessons: (Asking & { lesson: Lesson })[];
  tasks: Asking[];
  customers: Customer[];
  orders: Order[];
}

function draw(work: Work, serial: number, seed: number, fits: (subject: Subject) => boolean): Asking {
  for (let round = 0; round < MOST_DRAWS; round++) {
    const subject = (work.isTaught ? drawOrder : drawCustomer)(serial, `${seed}:${round}`);
    if ((work.suits ?? always)(subject) && fits(subject))
      return { work, subject, thread: `1793872800.${100_000 + serial}` };
  }
  throw new Error(`No draw fits number ${serial} (${work.name}).`);
}

const isPlainAndPending = ({ status, is_gift, country }: Order): boolean =>
  status === "pending" && !is_gift && country === "US";

/** The seed chooses only the tasks, so that the same recorded lessons can be tried on other customers. */
export function courseOf(lessons: Lesson[], taskCount: number, seed: number): Course {
  const works = [...new Set(lessons.map(({ work }) => work))];
  const given = lessons.map((lesson, at) => ({
    lesson,
    ...draw(lesson.work, at, 0, (subject) => lesson.applies(subject) && (lesson.givenOn ?? always)(subject)),
  }));
  const taught = works.filter(({ isTaught }) => isTaught);
  const introductions = taught.map((work, at) => draw(work, LESSONS.length + at, 0, isPlainAndPending));
  const firstSerial = LESSONS.length + taught.length;
  const tasks = Array.from({ length: taskCount }, (_, at) =>
    draw(works[at % works.length], firstSerial + at, seed, always),
  );
  const subjects = [...introductions, ...given, ...tasks].map(({ subject }) => subject);
  return {
    introductions,
    lessons: given,
    tasks,
    customers: subjects.filter((subject) => "billing" in subject),
    orders: subjects.filter((subject) => "order_id" in subject),
  };
}
