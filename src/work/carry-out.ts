// Does one assignment, and gives the run that it would become.
import type { Json, JsonObject } from "../base/json.ts";
import { type Block, type Task, textBlock } from "../base/task.ts";
import { shorten } from "../base/text.ts";
import type { Edition } from "../library/methods.ts";
import { requesterOf, requireTools } from "../library/scope.ts";
import { toolsOf } from "../method/recipe.ts";
import type { Choice, Question, Run, TraceEntry } from "../store/run-records.ts";
import { attemptByAgent } from "./agent/loop.ts";
import type { Assignment, Docket } from "./assign.ts";
import { lookUpKnowledge } from "./knowledge.ts";
import { NO_ORDERS, offerRelayed, placesFor } from "./referral.ts";
import { type Attempt, attemptMethod, blankAttempt, precededBy, referenceTo } from "./run-method.ts";
import { answersTo, finderOf, matchIn } from "./subject.ts";
import type { Workplace } from "./workplace.ts";

const MOST_LEFT_OUT = 6;
const LONGEST_LEFT_OUT = 80;

export function inputFromChoice(edition: Edition, input: string, { value }: Choice): Record<string, Json> {
  return { [input]: edition.version.recipe.inputs[input]?.type === "candidates" ? [value] : value };
}

/** Runs a method, and runs it again for each question that memory can answer, such as the contact and then the account. */
async function attemptWith(
  knack: Workplace,
  id: string,
  task: Task,
  edition: Edition,
  inputs: JsonObject,
  recalled: Choice[] = [],
): Promise<Attempt> {
  requireTools(toolsOf(edition.version.recipe), knack.tools, requesterOf(task));
  const attempt = await attemptMethod(knack, { id, task, edition, inputs });
  const { question, remarks } = attempt.run;
  const choice = question?.choices.length ? await knack.memory.recallChoice(task, question) : undefined;
  if (!question || !choice || recalled.some(({ value }) => value === choice.value)) {
    remarks.push(...recalled.map(({ label }) => `I took this to mean ${label}, as I was told before.`));
    return attempt;
  }
  const chosen = { ...inputs, ...inputFromChoice(edition, question.input, choice) };
  return precededBy(attempt.trace, await attemptWith(knack, id, task, edition, chosen, [...recalled, choice]));
}

function askFirst(
  { knack, task }: Docket,
  id: string,
  { edition, inputs }: { edition: Edition; inputs: JsonObject },
  question: Question,
): Attempt {
  return blankAttempt(knack, id, task, { status: "asked", method: referenceTo(edition), inputs, question });
}

async function runMethod(docket: Docket, id: string, job: Extract<Assignment, { kind: "method" }>): Promise<Attempt> {
  const { knack, task } = docket;
  const { edition, inputs, leftOut = [], names = [], guessed } = job;
  const { recipe } = edition.version;
  const attempt = await attemptWith(knack, id, task, edition, inputs);
  const { question, remarks, report } = attempt.run;
  const finder = finderOf(recipe);
  if (question?.choices.length === 0 && finder && !inputs[finder.name]) {
    const offered = await offerRelayed(docket, edition, question);
    return precededBy(offered.trace, { ...attempt, run: { ...attempt.run, question: offered.question } });
  }
  // To find nothing shows nothing, if the wrong words were searched for.
  if (guessed && report?.figures.length === 0 && !report.findings?.some(({ value }) => value))
    return precededBy(attempt.trace, askFirst(docket, id, job, guessed));
  const match = matchIn(recipe, attempt.trace);
  const strangers = names.filter((name) => match && !answersTo(match, name));
  const unread = [...new Set([...leftOut, ...strangers])].slice(0, MOST_LEFT_OUT);
  const quoted = unread.map((words) => `“${shorten(words, LONGEST_LEFT_OUT)}”`).join(", ");
  if (quoted) remarks.unshift(`I read this as “${edition.method.profile.title}”, and left out ${quoted}.`);
  return attempt;
}

/** Undefined where there is nothing to say. */
export async function carryOut(docket: Docket, id: string, assigned: Assignment): Promise<Attempt | undefined> {
  const { knack, task, reading } = docket;
  const blank = (fields: Partial<Run>): Attempt => blankAttempt(knack, id, task, fields);
  const after = async (trace: TraceEntry[], next: Assignment | undefined): Promise<Attempt | undefined> => {
    const attempt = next && (await carryOut(docket, id, next));
    return attempt && precededBy(trace, attempt);
  };
  const quoting = (said: Block[]): Attempt => blank({ status: "answered", said });
  const names = reading.names.filter(({ strength }) => strength !== "loose").map(({ text }) => text);
  switch (assigned.kind) {
    case "method":
      return runMethod(docket, id, assigned);
    case "doubt":
      return askFirst(docket, id, assigned, assigned.question);
    case "agent":
      return attemptByAgent(knack, assigned.model, id, { ...task, text: assigned.text });
    case "knowledge": {
      // What is left over from a method's job is searched by itself, without the customer.
      const { blocks, trace } = await lookUpKnowledge(knack, task, {
        ...assigned,
        names: assigned.otherwise ? names : [],
      });
      return blocks.length > 0 ? precededBy(trace, quoting(blocks)) : after(trace, assigned.otherwise);
    }
    case "order": {
      const { blocks, trace } = await placesFor(docket, assigned.named);
      if (blocks.length === 0 && assigned.otherwise) return after(trace, assigned.otherwise);
      const reason = assigned.otherwise
        ? "None of my methods does that. I never change anything in Stripe, and never write to a customer."
        : NO_ORDERS;
      return precededBy(trace, blank({ problems: [reason], said: [textBlock(reason), ...blocks] }));
    }
    case "question":
      return blank({ status: "asked", question: assigned.question });
    case "refusal":
      return blank({ problems: [assigned.reason] });
  }
}
