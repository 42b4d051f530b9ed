// What most agents do: keep every lesson in the prompt, and have the model follow them as it answers.
import { KnackError } from "../../src/base/errors.ts";
import type { Read } from "../../src/method/checks.ts";
import type { Model } from "../../src/model/types.ts";
import { compact, COMPACT_GUIDE } from "../../src/work/compact.ts";
import type { Asking, Course } from "./course.ts";
import { withdrawnIn } from "./lesson.ts";
import { Seen } from "./seen.ts";
import { wordsFor } from "./teach.ts";

export const BASELINE = "follow_lessons";

const INSTRUCTIONS = `You are a support team's assistant. You are given a request, the records that were read for it, and \
an answer that a program made without knowing the team's lessons. Give the answer again in the same shape, so that it \
follows every lesson that applies to it. Change nothing else. A lesson holds for its own kind of task only. \
sections are shown in their order, under the summary. offersWrite is whether the requested change will be made. \
Amounts in the records are in minor units. ${COMPACT_GUIDE}`;

const RULINGS = {
  approve: "This replaces the earlier lesson that it contradicts.",
  narrow: "This is an exception to the earlier lesson that it contradicts.",
  decline: "An owner turned this down, and the earlier lesson stands.",
};

/** Every lesson in its teacher's words, with what people decided about it. */
function lessonsInWords({ lessons }: Course): string {
  const withdrawn = withdrawnIn(lessons.map(({ lesson }) => lesson));
  const lines = lessons
    .filter(({ lesson }) => !withdrawn.includes(lesson.name))
    .map((given) => {
      const { work, by, conflict } = given.lesson;
      return `- ${by.name}, on an answer of the kind "${work.name}": "${wordsFor(given)}" ${conflict ? RULINGS[conflict.press] : ""}`.trim();
    });
  return `The team's lessons, oldest first:\n${lines.join("\n")}`;
}

/** Undefined where the model gave no usable reply. */
export async function askBaseline(
  model: Model,
  course: Course,
  { work, subject }: Asking,
  { seen, reads }: { seen: Seen; reads: Read[] },
): Promise<Seen | undefined> {
  const records = reads.map(({ tool, args, result }) => `${tool} ${JSON.stringify(args)}\n→ ${compact(result)}`);
  const content = [
    `Request, of the kind "${work.name}": ${work.request(subject)}`,
    `Records:\n${records.join("\n")}`,
    `Answer: ${JSON.stringify(seen)}`,
  ].join("\n\n");
  const instructions = `${INSTRUCTIONS}\n\n${lessonsInWords(course)}`;
  try {
    return (await model.ask({ purpose: BASELINE, instructions, turns: [{ role: "user", content }], reply: Seen }))
      .value;
  } catch (error) {
    if (error instanceof KnackError) return undefined;
    throw error;
  }
}
