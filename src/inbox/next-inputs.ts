// The inputs of an earlier answer that still hold once a reply has changed some: "and October?", "I meant Globex".
import type { JsonObject } from "../base/json.ts";
import type { Input } from "../method/recipe.ts";
import type { Reply } from "../observe/read-reply.ts";
import { isTime } from "../work/inputs/times.ts";
import { finderOf, inputsFrom, subjectOf } from "../work/subject.ts";
import type { Workplace } from "../work/workplace.ts";

const isCode = ({ type, phrases = [] }: Input): boolean => type === "candidates" || phrases.join().includes("#");

/** A time, an invoice and a count each choose what is looked at, and an old choice would win over the new one. */
const isChoice = (input: Input, value: unknown): boolean =>
  isTime(input, value) ||
  (!input.required && (input.type === "candidates" || Boolean(input.type === "number" && input.phrases)));

/** A follow-up is a new question, where a correction still asks the old one. */
export async function nextInputs(
  knack: Workplace,
  { task, run, edition }: Reply,
  given: JsonObject,
  kind: "follow_up" | "wrong_input",
): Promise<JsonObject> {
  if (!edition) return { ...run.inputs, ...given };
  const { recipe } = edition.version;
  const who = finderOf(recipe)?.name;
  const declared = Object.entries(recipe.inputs).filter(([name]) => name !== who);
  const choosesAnew = declared.some(([name, input]) => given[name] != null && isChoice(input, given[name]));
  const isSomeoneElse = who !== undefined && given[who] != null;
  const isSpent = (input: Input, value: unknown): boolean =>
    (choosesAnew && isChoice(input, value)) ||
    (kind === "follow_up" &&
      (["amount", "baseMonth", "day"].includes(input.type) || (isSomeoneElse && !input.required && isCode(input))));
  const spent = declared.filter(([name, input]) => isSpent(input, run.inputs[name])).map(([name]) => name);
  // The customer may have been named by an invoice's number, which would choose that invoice again.
  const subject = choosesAnew && !isSomeoneElse ? await subjectOf(knack, task) : undefined;
  return {
    ...Object.fromEntries(Object.entries(run.inputs).filter(([name]) => !spent.includes(name))),
    ...(subject && inputsFrom(subject, recipe, false)),
    ...given,
  };
}
