// What a lesson is to the benchmark, and the kinds of task that lessons are given on.
import { Person } from "../../src/base/task.ts";
import type { Customer } from "./customers.ts";
import type { Seen } from "./seen.ts";
import type { Order } from "./shop.ts";

export const MAYA = Person.parse({ id: "U0MAYA", name: "Maya Chen" });
export const SAM = Person.parse({ id: "U0SAM", name: "Sam Ortiz" });
export const OWNER = Person.parse({ id: "U0OLIVE", name: "Olive Park", isAdmin: true });

export type Subject = Customer | Order;

/** One kind of task. Each has a method of its own, so lessons on two kinds can be given at the same time. */
export interface Work<S extends Subject = Subject> {
  name: string;
  /** No method does it yet: the agent loop answers it once on the shop's server, and a teammate confirms that. */
  isTaught?: boolean;
  request(subject: S): string;
  /** Whom a teammate would ask this about. */
  suits?(subject: S): boolean;
}

const shipped = (
  name: string,
  request: Work<Customer>["request"],
  suits?: Work<Customer>["suits"],
): Work<Customer> => ({
  name,
  request,
  suits,
});

export const BILLING = shipped(
  "billing-support",
  ({ name }) => `Why did the invoice for ${name} change this month?`,
  ({ bills: [before, after] }) => before > 0 && after > 0 && before !== after,
);
export const BRIEF = shipped(
  "account-brief",
  ({ name }) => `Brief me on ${name} before my call.`,
  ({ bills }) => bills[0] > 0,
);
export const PAYMENT = shipped(
  "failed-payment",
  ({ name }) => `Why did the payment for ${name} fail?`,
  ({ decline, serial }) => decline !== null || serial % 6 === 0,
);
export const OWED = shipped("amount-owed", ({ name }) => `How much does ${name} owe?`);
export const REFUND = shipped(
  "refund-status",
  ({ name }) => `Where is the refund for ${name}?`,
  ({ refund }) => refund !== null,
);
export const CHARGE = shipped(
  "charge-lookup",
  ({ name }) => `Was ${name} charged twice?`,
  ({ bills }) => bills[0] > 0,
);
export const CAN_CANCEL: Work<Order> = {
  name: "can an order be cancelled",
  isTaught: true,
  request: ({ order_id }) => `Can order ${order_id} still be cancelled?`,
};
export const CANCEL: Work<Order> = {
  name: "cancel an order",
  isTaught: true,
  request: ({ order_id }) => `Cancel order ${order_id}`,
  suits: ({ status }) => status !== "processed",
};

export interface Lesson<S extends Subject = Subject> {
  name: string;
  work: Work<S>;
  by: Person;
  /** The teammate's reply to an answer. Nothing else of a lesson reaches a model. */
  words: string | ((subject: S) => string);
  /** Whom it is given on, among those that it applies to. */
  givenOn?(subject: S): boolean;

  // The oracle.
  applies(subject: S): boolean;
  follows(seen: Seen, subject: S): boolean;
  /** Whether an answer acts on it at all, rightly or not. By default, `follows`. */
  shows?(seen: Seen): boolean;
  /** Following it may leave a stop in the place of an answer. */
  mayStop?: boolean;

  /** The earlier lesson that it contradicts, and the button that people then press. */
  conflict?: { with: string; press: "approve" | "narrow" | "decline" };
  commitsCompany?: boolean;
  /** It needs a record that the untaught method does not read, so the baseline is not held to it. */
  needsLookUp?: boolean;
  /** What happens to its method next. */
  next?: { withdraws: string } | "upgrade";
}

/** Ties a lesson's oracle to the subjects of its work. */
export const lessonOn = <S extends Subject>(work: Work<S>, lesson: Omit<Lesson<S>, "work">): Lesson => ({
  ...lesson,
  work,
});

export const always = (): boolean => true;

export const withdrawnIn = (lessons: Lesson[]): string[] =>
  lessons.flatMap(({ next }) => (typeof next === "object" ? [next.withdraws] : []));

/** The lessons that stand after all these have been given, and those that were withdrawn, replaced or declined. */
export function standingAfter(lessons: Lesson[]): { standing: Lesson[]; setAside: Lesson[] } {
  const gone = new Set([
    ...withdrawnIn(lessons),
    ...lessons.flatMap(({ name, conflict }) =>
      conflict?.press === "approve" ? [conflict.with] : conflict?.press === "decline" ? [name] : [],
    ),
  ]);
  const narrowed = lessons.map((lesson): Lesson => {
    const exceptions = lessons.filter(({ conflict }) => conflict?.with === lesson.name && conflict.press === "narrow");
    return {
      ...lesson,
      applies: (subject) => lesson.applies(subject) && !exceptions.some((one) => one.applies(subject)),
    };
  });
  return {
    standing: narrowed.filter(({ name }) => !gone.has(name)),
    setAside: narrowed.filter(({ name }) => gone.has(name)),
  };
}
