// One case cannot show that a method only answers the request that taught it. Its text can.
import { leavesOf } from "../base/json.ts";
import { thoseThatHold } from "../base/lists.ts";
import { type Task, TEAM } from "../base/task.ts";
import { holdsWords, wordsIn } from "../base/text.ts";
import { mappingsOf, type Recipe } from "../method/recipe.ts";
import { findReferences } from "../work/inputs/references.ts";
import type { Compiled } from "./compile.ts";

/** This many of a private request's words in a row are a quotation. */
const QUOTATION = 6;

const READS_MONTH = /\binputs\W{1,3}month\b|\bmonth\b[^{}]*\}\s*=\s*\S*inputs\b|\binputs:\s*\{[^{}]*\bmonth\b/;

/** All that the author of a recipe chose, without the limits and the descriptions that the host adds. */
function writingOf({ steps, scripts, figures, guidance }: Recipe): string {
  const prompts = steps.flatMap((step) => ("prompt" in step ? [step.prompt] : []));
  return [
    ...steps.flatMap(mappingsOf),
    ...prompts,
    ...Object.values(scripts),
    ...Object.values(figures),
    guidance,
  ].join("\n");
}

function quotes(text: string, request: string): boolean {
  const [words, written] = [wordsIn(request), ` ${wordsIn(text).join(" ")} `];
  return words.slice(QUOTATION - 1).some((_, at) => written.includes(` ${words.slice(at, at + QUOTATION).join(" ")} `));
}

/** The 30 of "the last 30 days" becomes an input, since the next request may say 7. */
export function withNumbersAsInputs(compiled: Compiled, { text }: Task): Compiled {
  const held = new Set(leavesOf(compiled.inputs).map(([, leaf]) => leaf));
  const writing = writingOf(compiled.recipe);
  const { inputs, recipe } = structuredClone(compiled);
  for (const [, digits = "", next = ""] of findReferences(text).rest.matchAll(
    /(?<![\w.,])(\d+)(?![\w]|[.,]\d) ?(\p{L}*)/gu,
  )) {
    const value = Number(digits);
    if (value < 2 || held.has(value) || !holdsWords(writing, digits)) continue;
    held.add(value);
    const name = `number${held.size}`;
    recipe.inputs[name] = {
      type: "number",
      description: `The number of ${next || "things"} asked about.`,
      required: true,
    };
    inputs[name] = value;
  }
  return { ...compiled, inputs, recipe };
}

/** What still ties a recipe to the one request, in words for the proposer. They quote the request's values. */
export function leftoversIn(recipe: Recipe, { inputs, strays }: Compiled, task: Task): string[] {
  const writing = writingOf(recipe);
  // Any script has a 0 or a 1 of its own.
  const given = leavesOf(inputs).filter(([path, leaf]) => !path.includes("currency") && leaf !== 0 && leaf !== 1);
  const faults: [boolean, string][] = [
    ...given.map(([[name], leaf]): [boolean, string] => [
      holdsWords(writing, String(leaf)),
      `"${leaf}" is written down, and must be read from inputs.${name}.`,
    ]),
    ...strays.map((value): [boolean, string] => [
      holdsWords(writing, String(value)),
      `"${value}" is written down, and must be found or worked out by a step.`,
    ]),
    [/\b20\d\d-\d\d\b/.test(writing), "A date is written down, and must be worked out from the inputs or task.now."],
    ["month" in inputs && !READS_MONTH.test(writing), "The request names a month, and nothing reads inputs.month."],
    [
      task.audience !== TEAM && quotes(`${writing}\n${JSON.stringify(recipe.inputs)}`, task.text),
      "It quotes the request, which was made in private. Use other words.",
    ],
  ];
  return [...new Set(thoseThatHold(faults))];
}
