import type { Json } from "../base/json.ts";
import { placeKey, type Task } from "../base/task.ts";
import { wordsIn } from "../base/text.ts";
import { loadEdition } from "../library/methods.ts";
import { isVisible, requesterOf } from "../library/scope.ts";
import { gistOf, isHoldingOn, readWithoutModel, type Reply, saysOnly } from "../observe/read-reply.ts";
import type { Choice, Question, Run } from "../store/run-records.ts";
import { MORE_DETAIL } from "../work/agent/loop.ts";
import { readingOptions, routingProfile, WHICH_METHOD } from "../work/route.ts";
import { parseInput } from "../work/inputs/extract.ts";
import { noteWishIn } from "../work/inputs/note.ts";
import { findReferences } from "../work/inputs/references.ts";
import { openDocket, plainPlan } from "../work/assign.ts";
import { inputFromChoice } from "../work/carry-out.ts";
import { type Lead, takeTask } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const AGREEMENT = /^(?:yes|yeah|yep|sure|that one)(?:,? (?:please|thanks))?\W*$/i;

/** Goes on with a run's own request, as a new task of whoever has moved it on. */
export async function continueRun(knack: Workplace, run: Run, reply: Task, lead: Lead): Promise<void> {
  const { text, earlier, links, isDryRun } = await knack.store.tasks.require(run.taskId);
  // A run that was to replace an answer hands that duty on.
  const fields = {
    wantsNote: noteWishIn(reply.text) ?? run.wantsNote,
    supersedes: run.supersedes && run.id,
    ...lead.fields,
  };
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
  if (choices.length === 1 && AGREEMENT.test(text.trim())) return choices[0];
  const words = gistOf(text);
  const [only = "", another] = words;
  const place =
    another === undefined ? Number(only.replace(/(?<=\d)(?:st|nd|rd|th)$/, "")) || ORDINALS.indexOf(only) + 1 : 0;
  if (choices[place - 1]) return choices[place - 1];
  const fitting = (wanted: string[]): Choice | undefined => {
    const [one, other] = choices.filter(({ label, value }) =>
      wanted.every((word) => wordsIn(`${label} ${value}`).includes(word)),
    );
    return wanted.length > 0 && !other ? one : undefined;
  };
  // A word that is mostly padding can be the one that tells two names apart: "Acme One", "Acme Company".
  return words.length > 0 && !/^no\b/i.test(text) ? (fitting(words) ?? fitting(wordsIn(text))) : undefined;
}

/** A reply that named nobody gets a new question, and the choices before it still stand. */
async function lastOffer({ store }: Workplace, run: Run): Promise<Run> {
  const runs = await store.runs.list({ place: placeKey(run.place) }, { limit: 5, newestFirst: true });
  const found = runs.find(({ question }) => question?.choices.length !== 0);
  return found?.question && found.question.input === run.question?.input ? found : run;
}

/** "Brief me on Globex" holds a customer's name, but does not say whose invoice was meant. */
async function isNewRequest({ store, router }: Workplace, reply: Task): Promise<boolean> {
  const visible = (await store.methods.list()).filter((method) => isVisible(method, requesterOf(reply)));
  return (await router.route(reply.text, visible.map(routingProfile))).kind === "routed";
}

/**
 * "Did they pay it?" under an answer is another method's job, and no remark on that answer. With a model, only a plain
 * request is taken so. Without a mention, only the asker's own question or order is.
 */
export async function asksForOtherWork(knack: Workplace, reply: Reply): Promise<boolean> {
  const { task, run, isAddressed } = reply;
  const { kind } = readWithoutModel(reply);
  if (!["new_task", "follow_up", "not_for_me", "needs_model"].includes(kind)) return false;
  if (!isAddressed && task.asker.id !== run.asker.id) return false;
  // "Plan: refund" is a note to the team.
  if (!isAddressed && task.text.includes(":")) return false;
  const docket = await openDocket(knack, task);
  const { jobs, isAsking, isOrder } = docket.reading;
  if (kind === "needs_model" ? !isAsking || isOrder || /\d/.test(task.text) : !isAsking && !isAddressed) return false;
  const isOther = jobs.some(({ methodId }) => methodId !== run.method?.id);
  return knack.model ? isOther && (await plainPlan(docket)) !== undefined : isOther || isOrder;
}

/** An address, id or link is there to be used, but a name can turn up in any sentence. Null if none is meant. */
async function candidatesMeant(knack: Workplace, reply: Task, found: Json[], isAddressed: boolean): Promise<Json> {
  const whole = found.filter((candidate) => saysOnly(reply.text, [candidate]));
  if (whole.length > 0 && !isAddressed) return whole;
  if (saysOnly(reply.text, found)) return found;
  if (isAddressed) return (await isNewRequest(knack, reply)) ? null : found;
  return findReferences(reply.text).references.length > 0 ? found : null;
}

/** Resolves to false if the reply does not answer the question. */
export async function answerQuestion(
  knack: Workplace,
  run: Run,
  question: Question,
  reply: Task,
  isAddressed: boolean,
): Promise<boolean> {
  if (isHoldingOn(reply.text)) return true;
  const offer = question.choices.length > 0 ? run : await lastOffer(knack, run);
  const offered = offer.question ?? question;
  const choice = choiceIn(reply.text, offered.choices);
  if (choice) return takeChoice(knack, offer, offered, reply, choice).then(() => true);
  if (!isAddressed && reply.asker.id !== run.asker.id) return false;
  if (question.input === MORE_DETAIL) return askAgain(knack, run, reply).then(() => true);
  if (!run.method) return false;
  const edition = await loadEdition(knack.store, run.method.id);
  const input = edition.version.recipe.inputs[question.input];
  const parsed = input ? parseInput(input, reply.text, readingOptions(edition, reply)) : null;
  const value = Array.isArray(parsed) ? await candidatesMeant(knack, reply, parsed, isAddressed) : parsed;
  if (value === null) return false;
  await continueRun(knack, run, reply, { methodId: run.method.id, inputs: { ...run.inputs, [question.input]: value } });
  return true;
}
