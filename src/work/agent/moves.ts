// What each of the model's calls does.
import type { z } from "zod";
import { KnackError } from "../../base/errors.ts";
import { canonical, type Json, JsonObject, tryJson } from "../../base/json.ts";
import { isWrite } from "../../method/recipe.ts";
import { parseArguments } from "../../method/tool.ts";
import type { RequestedCall } from "../../model/types.ts";
import type { Run } from "../../store/run-records.ts";
import { executeAndJudge, problemsOf } from "../invariants.ts";
import { groundingProblems, statesMoney } from "./grounding.ts";
import { OWN_TOOLS, type OwnArgs } from "./offer.ts";
import {
  addStep,
  ANSWER,
  eachStep,
  jobFor,
  readingStep,
  recipeWith,
  record,
  scriptStep,
  toolStep,
  type Worksheet,
} from "./worksheet.ts";

/** The `input` of the agent loop's question. No real input can have this name. */
export const MORE_DETAIL = "$detail";

const MOST_WRITES = 5;

/** Something to tell the model, or how the run ends. */
export type Move = { reply: Json } | { ending: Partial<Run> };

async function answer(sheet: Worksheet, given: OwnArgs<"knack.answer">): Promise<Move> {
  const since = performance.now();
  const writes = sheet.steps.filter((step) => isWrite(step, sheet.tools));
  const last = [scriptStep(sheet, given, ANSWER), ...writes];
  const recipe = recipeWith(sheet, last, { report: `steps.${ANSWER}`, figures: given.figures });
  const job = jobFor(sheet, recipe, last);
  if (!job.recipe.steps.some((step) => "tool" in step))
    throw new KnackError("method", "The answer rests on no record. Use a step that read one, or decline.");
  if (job.recipe.steps.filter((step) => "prompt" in step).length > 1)
    throw new KnackError("method", "An answer may use knack.read once. Ask for all that you need in one.");

  const judged = await executeAndJudge(job, []);
  const { report, calls } = judged.evidence;
  record(
    sheet,
    judged.trace.filter(({ step }) => step === ANSWER),
    since,
  );
  if (judged.ending.kind === "stopped") return { ending: { problems: [judged.ending.reason] } };
  const problems =
    report && judged.status === "answered"
      ? await groundingProblems(job, calls, report, sheet.task.text)
      : problemsOf(judged);
  if (problems.length > 0) throw new KnackError("method", `The answer was not accepted. ${problems.join(" ")}`);
  const draft = { name: given.name, recipe };
  return { ending: { status: "answered", report, inputs: job.inputs, writes: judged.evidence.writes, draft } };
}

/** A question or a refusal reaches the teammate as the model wrote it, so it must not be a way to state amounts. */
function withoutAmounts({ task }: Worksheet, text: string): string {
  if (statesMoney(text, task.text)) throw new KnackError("method", "Give amounts only through knack.answer.");
  return text;
}

function parse<T>(schema: z.ZodType<T>, { name, argumentsText }: RequestedCall): T {
  const value = tryJson(argumentsText);
  if (value === undefined) throw new KnackError("method", `The arguments of ${name} are not valid JSON.`);
  return parseArguments(name, schema, value);
}

async function callTool(sheet: Worksheet, call: RequestedCall): Promise<Json> {
  const tool = sheet.tools.get(call.name);
  if (!tool) throw new KnackError("method", `There is no tool "${call.name}" here.`);
  const step = toolStep(sheet, tool, parse(JsonObject, call));
  if (tool.effect === "read") return addStep(sheet, step);
  const writes = sheet.steps.filter((other) => isWrite(other, sheet.tools));
  const isPlanned = writes.some((other) => canonical({ ...other, id: step.id }) === canonical(step));
  if (writes.length >= MOST_WRITES) throw new KnackError("limit", `One task may plan ${MOST_WRITES} writes at most.`);
  if (!isPlanned) sheet.steps.push(step);
  return { planned: "Not done. A teammate is asked after your answer, so do not say that it is done." };
}

export async function makeMove(sheet: Worksheet, call: RequestedCall): Promise<Move> {
  const { name } = call;
  switch (name) {
    case "knack.answer":
      return answer(sheet, parse(OWN_TOOLS[name], call));
    case "knack.ask": {
      const text = withoutAmounts(sheet, parse(OWN_TOOLS[name], call).question);
      return { ending: { status: "asked", question: { input: MORE_DETAIL, text, choices: [] } } };
    }
    case "knack.decline":
      return { ending: { problems: [withoutAmounts(sheet, parse(OWN_TOOLS[name], call).reason)] } };
    case "knack.calculate":
      return { reply: await addStep(sheet, scriptStep(sheet, parse(OWN_TOOLS[name], call))) };
    case "knack.each":
      return { reply: await addStep(sheet, eachStep(sheet, parse(OWN_TOOLS[name], call))) };
    case "knack.read":
      return { reply: await addStep(sheet, readingStep(sheet, parse(OWN_TOOLS[name], call))) };
    default:
      return { reply: await callTool(sheet, call) };
  }
}
