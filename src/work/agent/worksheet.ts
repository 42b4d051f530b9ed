// The agent's work is kept as the steps of a recipe, with its arguments written out, and is run by the one runner.
import { KnackError } from "../../base/errors.ts";
import { type Json, type JsonObject, leavesOf } from "../../base/json.ts";
import type { Task } from "../../base/task.ts";
import { freeName, holdsWords } from "../../base/text.ts";
import type { TaskFacts } from "../../method/checks.ts";
import { toConstant } from "../../method/mapping.ts";
import {
  isWrite,
  MOST_ITEMS,
  type Recipe,
  type Step,
  type ToolStep,
  withoutDeadEnds,
  recipeProblems,
} from "../../method/recipe.ts";
import { parseArguments, type Tool, type Toolbox } from "../../method/tool.ts";
import type { TraceEntry } from "../../store/run-records.ts";
import { isCustomersPointer, trustedText } from "../inputs/customer-text.ts";
import { extractInputs } from "../inputs/extract.ts";
import { execute, type Job } from "../runner.ts";
import { type Declared, offeredInput, type OwnArgs } from "./offer.ts";

export const ANSWER = "answer";
const RESERVED = [ANSWER, "inputs", "task"];

const PLAIN_INPUTS = {
  month: { type: "month", description: "The month that is asked about.", required: true },
  amount: { type: "amount", description: "The amount of money that is named.", required: true },
} satisfies Recipe["inputs"];

export interface Worksheet extends Pick<Job, "port" | "sandbox" | "inputs"> {
  task: Task;
  facts: TaskFacts;
  /** Those in scope here. */
  tools: Toolbox;
  declared: Recipe["inputs"];
  /** Every step that worked, and every write that was planned. */
  steps: Step[];
  scripts: Recipe["scripts"];
  trace: TraceEntry[];
  startedAt: number;
}

export function startWorksheet(basis: Pick<Worksheet, "task" | "facts" | "tools" | "port" | "sandbox">): Worksheet {
  const { task, facts } = basis;
  const options = { now: new Date(facts.now), timeZone: facts.timeZone, vocabulary: [] };
  const found = extractInputs(PLAIN_INPUTS, { ...task, earlier: [] }, options);
  const isNamed = ([name]: [string, unknown]): boolean => found[name] !== null;
  return {
    ...basis,
    declared: Object.fromEntries(Object.entries(PLAIN_INPUTS).filter(isNamed)),
    inputs: Object.fromEntries(Object.entries(found).filter(isNamed)),
    steps: [],
    scripts: {},
    trace: [],
    startedAt: performance.now(),
  };
}

function freeId({ steps }: Worksheet, name: string): string {
  return freeName(name.replace(/^[^.]+\./, ""), [...RESERVED, ...steps.map(({ id }) => id)]);
}

/** All the work so far, ending in these steps. */
export function recipeWith(
  sheet: Worksheet,
  last: Step[],
  fields: Pick<Recipe, "report" | "figures" | "findings">,
): Recipe {
  // A planned note reads the answer, so it has no place before one.
  const steps = [...sheet.steps.filter((step) => !last.includes(step) && !isWrite(step, sheet.tools)), ...last];
  const recipe = { ...fields, inputs: sheet.declared, guidance: "", steps, scripts: sheet.scripts };
  const [problem] = recipeProblems(recipe, sheet.tools);
  if (problem) throw new KnackError("method", problem.message);
  return recipe;
}

export function jobFor({ inputs, facts, port, sandbox, tools }: Worksheet, recipe: Recipe, wanted: Step[]): Job {
  return { recipe: withoutDeadEnds(recipe, wanted), inputs, task: facts, port, sandbox, tools };
}

/** Adds one step's entries to the trace. `since` is when the execution that made them began. */
export function record(sheet: Worksheet, step: string, trace: TraceEntry[], since: number): void {
  const entries = trace.filter((entry) => entry.step === step);
  sheet.trace.push(...entries.map((entry) => ({ ...entry, startMs: entry.startMs + since - sheet.startedAt })));
}

/** The port remembers its reads, so running the earlier steps again calls no service. */
export async function addStep(sheet: Worksheet, step: Step): Promise<Json> {
  const since = performance.now();
  const recipe = recipeWith(sheet, [step], { report: "{summary: 'none'}", figures: {} });
  const { ending, steps, trace } = await execute(jobFor(sheet, recipe, [step]));
  record(sheet, step.id, trace, since);
  if (ending.kind === "failed") throw ending.error;
  if (ending.kind === "stopped") throw new KnackError("method", `The script stopped: ${ending.reason}`);
  sheet.steps.push(step);
  return { step: step.id, result: steps[step.id] ?? null };
}

/** A value that a record holds in a field of its own is the service's, even if the customer has quoted it. */
function refuseCustomersPointers({ task, trace }: Worksheet, args: Json): void {
  for (const [, value] of leavesOf(args)) {
    if (typeof value !== "string" || !isCustomersPointer(task, value)) continue;
    const reads = trace.filter(({ kind }) => kind === "tool");
    if (reads.some(({ result }) => leavesOf(result).some(([, leaf]) => leaf === value))) continue;
    const remedy = "Use what a teammate wrote or what a record holds, or ask the teammate.";
    throw new KnackError("method", `Only the customer gave "${value}", so it cannot pick any records. ${remedy}`);
  }
}

export function toolStep(sheet: Worksheet, tool: Tool, args: JsonObject): ToolStep {
  parseArguments(tool.name, offeredInput(tool), args);
  refuseCustomersPointers(sheet, args);
  const written = Object.entries(args).map(([name, value]) => [name, toConstant(value)]);
  const report = tool.isNote ? { report: `steps.${ANSWER}` } : {};
  return { id: freeId(sheet, tool.name), tool: tool.name, args: { ...Object.fromEntries(written), ...report } };
}

export function eachStep(sheet: Worksheet, { tool: named, each, args }: OwnArgs<"knack.each">): ToolStep {
  // The model knows a tool by the name that it was offered under, which has "__" for each dot.
  const tool = sheet.tools.has(named) ? named : named.replaceAll("__", ".");
  if (sheet.tools.get(tool)?.effect !== "read")
    throw new KnackError("method", `There is no tool "${tool}" that reads.`);
  refuseCustomersPointers(
    sheet,
    [each, ...Object.values(args)].flatMap((mapping) => mapping.split(/['"`]/).slice(1)),
  );
  return { id: freeId(sheet, tool), tool, each, limit: MOST_ITEMS, args };
}

function argsFrom({ steps }: Worksheet, uses: string[]): Step["args"] {
  const unknown = uses.find((id) => !steps.some((step) => step.id === id));
  if (unknown !== undefined)
    throw new KnackError(
      "method",
      `There is no step "${unknown}". There are: ${steps.map(({ id }) => id).join(", ")}.`,
    );
  return Object.fromEntries(uses.map((id) => [id, `steps.${id}`]));
}

export function readingStep(sheet: Worksheet, { prompt, uses, result }: OwnArgs<"knack.read">): Step {
  return { id: freeId(sheet, "read"), prompt, result, args: argsFrom(sheet, uses) };
}

function declare(sheet: Worksheet, { name, description, value }: Declared): void {
  if (Object.hasOwn(sheet.inputs, name)) return;
  if (!isSaid(sheet.task, value)) throw new KnackError("method", `The input ${name} is not in the request as written.`);
  sheet.declared[name] = { description, type: typeof value === "number" ? "number" : "text", required: true };
  sheet.inputs[name] = value;
}

export function scriptStep(sheet: Worksheet, { script, uses, inputs }: OwnArgs<"knack.calculate">, id?: string): Step {
  const step = { id: id ?? freeId(sheet, "calculation"), args: argsFrom(sheet, uses) };
  for (const input of inputs) declare(sheet, input);
  sheet.scripts[`${step.id}.js`] = script;
  return { ...step, script: `${step.id}.js`, args: { ...step.args, inputs: "inputs", task: "task" } };
}

/** Whether a teammate wrote this value, as whole words. What a customer wrote never counts. */
export function isSaid(task: Task, value: string | number): boolean {
  return holdsWords(trustedText(task), String(value));
}
