import type { Json } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { loadEdition } from "../library/methods.ts";
import type { Choice, Question, Run } from "../store/run-records.ts";
import { MORE_DETAIL } from "../work/agent/moves.ts";
import { readingOptions } from "../work/choose-method.ts";
import { parseInput } from "../work/inputs/extract.ts";
import { inputFromChoice, type Lead, takeTask, WHICH_METHOD } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** Goes on with a run's own request, as a new task of whoever has moved it on. */
export async function continueRun(knack: Workplace, run: Run, reply: Task, lead: Lead): Promise<void> {
  const { text, earlier, links, isDryRun } = await knack.store.tasks.require(run.taskId);
  // A run that was to replace an answer hands that duty on.
  const fields = { wantsNote: run.wantsNote, supersedes: run.supersedes && run.id, ...lead.fields };
  await takeTask(knack, { ...reply, text, earlier, links, isDryRun }, { ...lead, fields });
}

/** The agent loop has no inputs to fill, so it gets the request again with the reply added. */
export async function askAgain(knack: Workplace, run: Run, reply: Task, fields: Lead["fields"] = {}): Promise<void> {
  const { text, earlier, links, isDryRun } = await knack.store.tasks.require(run.taskId);
  const handedOn = { supersedes: run.supersedes && run.id, ...fields };
  await takeTask(knack, { ...reply, text: `${text}\n${reply.text}`, earlier, links, isDryRun }, { fields: handedOn });
}

export async function takeChoice(
  knack: Workplace,
  run: Run,
  question: Question,
  reply: Task,
  choice: Choice,
): Promise<void> {
  if (question.input === WHICH_METHOD || !run.method) return continueRun(knack, run, reply, { methodId: choice.value });
  const edition = await loadEdition(knack.store, run.method.id);
  await knack.memory.keepChoice(reply, question, choice, run.inputs);
  await continueRun(knack, run, reply, {
    methodId: run.method.id,
    inputs: { ...run.inputs, ...inputFromChoice(edition, question.input, choice) },
  });
}

/** By number, or by words that only one of the labels holds. */
function choiceIn(text: string, choices: Choice[]): Choice | undefined {
  const wordsOf = (phrase: string): string[] => phrase.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = wordsOf(text).filter(
    (word) => !["the", "one", "please", "number", "option", "i", "mean", "it", "s", "is"].includes(word),
  );
  const [only = "", another] = words;
  const place =
    another === undefined
      ? Number(only) || ORDINALS.indexOf(only) + 1 || Number(only === "yes" && choices.length === 1)
      : 0;
  if (choices[place - 1]) return choices[place - 1];
  const fitting = choices.filter(
    ({ label, value }) => words.length > 0 && words.every((word) => wordsOf(`${label} ${value}`).includes(word)),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Resolves to false if the reply does not answer the question. */
export async function answerQuestion(
  knack: Workplace,
  run: Run,
  question: Question,
  reply: Task,
  isAddressed: boolean,
): Promise<boolean> {
  const choice = choiceIn(reply.text, question.choices);
  if (choice) return takeChoice(knack, run, question, reply, choice).then(() => true);
  if (!isAddressed && reply.asker.id !== run.asker.id) return false;
  if (question.input === MORE_DETAIL) return askAgain(knack, run, reply).then(() => true);
  if (!run.method) return false;
  const edition = await loadEdition(knack.store, run.method.id);
  const input = edition.version.recipe.inputs[question.input];
  const value: Json = input ? parseInput(input, reply.text, readingOptions(edition, reply)) : null;
  if (value === null) return false;
  await continueRun(knack, run, reply, { methodId: run.method.id, inputs: { ...run.inputs, [question.input]: value } });
  return true;
}
