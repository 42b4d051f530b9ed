import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { Input } from "../method/recipe.ts";
import type { Question } from "../store/run-records.ts";

const MOST_CHOICES = 10;
const Matches = z.object({ matches: z.array(z.looseObject({ label: z.string(), value: z.string() })) });

export function questionFor(name: string, input: Input | undefined): Question {
  return { input: name, text: input?.question ?? `I need one more thing: ${input?.description ?? name}`, choices: [] };
}

/** A look-up confirms an input only with exactly one match. Anything else is a question, never a guess. */
export function confirmInput(
  result: Json,
  name: string,
  input: Input | undefined,
): { match: Json } | { question: Question } {
  const parsed = Matches.safeParse(result);
  if (!parsed.success)
    throw new KnackError("method", `A step that confirms "${name}" must return { matches: [{ label, value }] }.`);
  const { matches } = parsed.data;
  const [only] = matches;
  if (only && matches.length === 1) return { match: only as Json };
  if (!only) {
    const question = questionFor(name, input);
    return { question: { ...question, text: `I could not find that ${name}. ${question.text}` } };
  }
  const more = matches.length > MOST_CHOICES ? ` Here are the first ${MOST_CHOICES}.` : "";
  const choices = matches.slice(0, MOST_CHOICES).map(({ label, value }) => ({ label, value }));
  return {
    question: {
      input: name,
      text: `I found ${matches.length} matches for the ${name}. Which one do you mean?${more}`,
      choices,
    },
  };
}
