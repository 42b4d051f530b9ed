import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../base/errors.ts";
import { isObject, type Json, type JsonObject } from "../base/json.ts";
import { MODEL_CALL, type TaskFacts } from "../method/checks.ts";
import { evaluate, isTruthy } from "../method/mapping.ts";
import { newAllowance } from "../method/mapping-limits.ts";
import {
  type Input,
  isWrite,
  mappingsOf,
  type Recipe,
  type Step,
  stepsReadBy,
  type ToolStep,
} from "../method/recipe.ts";
import { Report } from "../method/report.ts";
import { parseArguments, type Toolbox } from "../method/tool.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { Choice, type Question, type TraceEntry, type Write } from "../store/run-records.ts";
import type { Port, PortResult } from "./port.ts";
import { quoteTexts } from "./quote-records.ts";
import pLimit from "p-limit";

const DEFAULT_ITEMS = 10;
const ITEMS_AT_ONCE = 5;

export interface Job {
  recipe: Recipe;
  inputs: JsonObject;
  task: TaskFacts;
  port: Port;
  sandbox: Sandbox;
  tools: Toolbox;
}

type Ending =
  | { kind: "reported"; report: Report; writes: Write[] }
  | { kind: "asked"; question: Question }
  /** The method itself says that there is no answer. */
  | { kind: "stopped"; reason: string }
  | { kind: "failed"; error: KnackError };

export interface Execution {
  ending: Ending;
  /** In the order of the steps, whichever finished first. */
  trace: TraceEntry[];
  /** Each finished step's result. */
  steps: JsonObject;
}

class Interruption extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.kind);
    this.ending = ending;
  }
}

function endingOf(error: unknown, step: string): Ending {
  if (error instanceof Interruption) return error.ending;
  if (error instanceof KnackError && error.fault !== "method" && error.fault !== "limit")
    return { kind: "failed", error };
  const fault = error instanceof KnackError ? error.fault : "method";
  const named = new KnackError(fault, `Step "${step}" failed: ${messageOf(error)}`, { cause: error });
  return { kind: "failed", error: named };
}

/** The arguments of each call that a step makes: none if it is skipped, and one set for each item under `each`. */
export function argumentsOf(step: Step, data: JsonObject): JsonObject[] | undefined {
  const allowance = newAllowance();
  if (step.when && !isTruthy(evaluate(step.when, data, allowance))) return undefined;
  const argsFor = (scope: JsonObject): JsonObject => {
    const entries = Object.entries(step.args).map(
      ([name, mapping]) => [name, evaluate(mapping, scope, allowance)] as const,
    );
    return Object.fromEntries(entries.filter(([, value]) => value !== null || !("tool" in step)));
  };
  if (!step.each) return [argsFor(data)];
  const items = evaluate(step.each, data, allowance) ?? [];
  if (!Array.isArray(items)) throw new KnackError("method", `"each" must give a list`);
  const limit = step.limit ?? DEFAULT_ITEMS;
  if (items.length > limit)
    throw new KnackError("limit", `"each" gave ${items.length} items, and its limit is ${limit}`);
  return items.map((item) => argsFor({ ...data, item }));
}

function describeCall(step: Step, args: JsonObject, { guidance }: Recipe): Pick<TraceEntry, "kind" | "name" | "args"> {
  if ("tool" in step) return { kind: "tool", name: step.tool, args };
  if ("script" in step) return { kind: "script", name: step.script, args: {} };
  return { kind: "model", name: MODEL_CALL, args: { prompt: step.prompt, guidance, result: step.result, input: args } };
}

function perform(step: Step, args: JsonObject, { recipe, port, sandbox, task }: Job): Promise<PortResult> {
  if ("tool" in step) return port(step.tool, args);
  if ("prompt" in step) return port(MODEL_CALL, args);
  return sandbox
    .run({ files: recipe.scripts, entry: step.script, input: args, now: task.now })
    .then((result) => ({ result }));
}

/** After a failure no call starts and those under way finish, so that the earliest item decides and the trace is whole. */
async function forEachItem(calls: JsonObject[], call: (args: JsonObject) => Promise<Json>): Promise<Json[]> {
  const failures = new Map<number, unknown>();
  const results = await pLimit(ITEMS_AT_ONCE).map(calls, (args, index) =>
    failures.size > 0
      ? null
      : call(args).catch((error: unknown) => {
          failures.set(index, error);
          return null;
        }),
  );
  if (failures.size > 0) throw failures.get(Math.min(...failures.keys()));
  return results;
}

function planWrites(step: ToolStep, data: JsonObject, tools: Toolbox): Write[] {
  return (argumentsOf(step, data) ?? []).map((args) => {
    const tool = tools.get(step.tool);
    if (tool) parseArguments(step.tool, tool.input, args);
    return { step: step.id, tool: step.tool, args };
  });
}

/** Runs a recipe's reads and scripts, each as soon as those that it reads are done. Writes are planned, never sent. */
export async function execute(job: Job): Promise<Execution> {
  const { recipe, inputs, task, tools } = job;
  const steps: JsonObject = {};
  const data: JsonObject = { inputs, task, steps };
  const entries = new Map<string, TraceEntry[]>(recipe.steps.map(({ id }) => [id, []]));
  const finish = (ending: Ending): Execution => ({ ending, steps, trace: [...entries.values()].flat() });
  const started = performance.now();

  const missing = Object.entries(recipe.inputs).find(
    ([name, { required }]) => required && !isTruthy(inputs[name] ?? null),
  );
  if (missing) return finish({ kind: "asked", question: questionFor(...missing) });

  async function call(step: Step, args: JsonObject): Promise<Json> {
    const what = describeCall(step, args, recipe);
    const startMs = performance.now() - started;
    const entry: TraceEntry = { step: step.id, ...what, result: null, startMs, durationMs: 0 };
    entries.get(step.id)?.push(entry);
    try {
      return Object.assign(entry, await perform(step, what.kind === "model" ? what.args : args, job)).result;
    } catch (error) {
      entry.error = messageOf(error);
      throw error;
    } finally {
      entry.durationMs = performance.now() - started - entry.startMs;
    }
  }

  async function resultOf(step: Step): Promise<Json> {
    const calls = argumentsOf(step, data);
    if (!calls) return null;
    const callOrStop = async (args: JsonObject): Promise<Json> => {
      const result = await call(step, args);
      if ("script" in step && isObject(result) && typeof result.stop === "string")
        throw new Interruption({ kind: "stopped", reason: result.stop });
      return result;
    };
    if (step.each) return forEachItem(calls, callOrStop);
    const result = await callOrStop(calls[0] ?? {});
    if (!step.confirms) return result;
    const confirmed = confirmInput(result, step.confirms, recipe.inputs[step.confirms], inputs[step.confirms]);
    if ("question" in confirmed) throw new Interruption({ kind: "asked", ...confirmed });
    return confirmed.match;
  }

  const isWriteStep = (step: Step): step is ToolStep => isWrite(step, tools);
  const pending = new Map<string, Promise<Ending | undefined>>();
  for (const [index, step] of recipe.steps.entries()) {
    if (isWriteStep(step)) continue;
    const needs = stepsReadBy(mappingsOf(step), recipe.steps.slice(0, index)).map((id) => pending.get(id));
    const work = Promise.all(needs).then(async (endings) => {
      const earlier = endings.find(Boolean);
      if (!earlier) steps[step.id] = await resultOf(step);
      return earlier;
    });
    pending.set(
      step.id,
      work.catch((error: unknown) => endingOf(error, step.id)),
    );
  }
  // The earliest step decides, so that the ending does not depend on which service was slower.
  const interrupted = (await Promise.all(pending.values())).find(Boolean);
  if (interrupted) return finish(interrupted);

  let current = "report";
  try {
    const report = Report.safeParse(evaluate(recipe.report, data));
    if (!report.success) throw new KnackError("method", `it is not a Report: ${describeIssues(report.error)}`);
    const writes = recipe.steps.filter(isWriteStep).flatMap((step) => {
      current = step.id;
      return planWrites(step, data, tools);
    });
    return finish({ kind: "reported", report: report.data, writes });
  } catch (error) {
    return finish(endingOf(error, current));
  }
}

const MOST_CHOICES = 10;
const Matches = z.object({
  matches: z.array(Choice.loose()),
  /** With no match: who may be meant, and what was looked for. */
  offers: z.array(Choice).default([]),
  reason: z.string().optional(),
});

export function questionFor(name: string, input: Input | undefined): Question {
  return { input: name, text: input?.question ?? `I need one more thing: ${input?.description ?? name}`, choices: [] };
}

/** A look-up confirms an input only with exactly one match. Anything else is a question, never a guess. */
export function confirmInput(
  result: Json,
  name: string,
  input: Input | undefined,
  given: Json = null,
): { match: Json } | { question: Question } {
  const parsed = Matches.safeParse(result);
  if (!parsed.success)
    throw new KnackError("method", `A step that confirms "${name}" must return { matches: [{ label, value }] }.`);
  const sought = quoteTexts(given);
  const {
    matches,
    offers,
    reason = `I could not find that ${name}.${sought && ` I looked for ${sought}.`}`,
  } = parsed.data;
  const [only] = matches;
  if (only && matches.length === 1) return { match: only as Json };
  if (!only) {
    const question = questionFor(name, input);
    const offer = offers.length === 1 ? "Do you mean this one?" : "Do you mean one of these?";
    const text = `${reason} ${offers.length > 0 ? offer : question.text}`;
    return { question: { ...question, text, choices: offers.slice(0, MOST_CHOICES) } };
  }
  const more = matches.length > MOST_CHOICES ? ` Here are the first ${MOST_CHOICES}.` : "";
  const choices = matches.slice(0, MOST_CHOICES).map(({ label, value }) => ({ label, value }));
  const text = `I found ${matches.length} matches for the ${name}. Which one do you mean?${more}`;
  return { question: { input: name, text, choices } };
}
