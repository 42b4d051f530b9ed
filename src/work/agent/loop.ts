import type { z } from "zod";
import { isOutage, KnackError } from "../../base/errors.ts";
import { canonical, isObject, type Json, JsonObject, tryJson } from "../../base/json.ts";
import type { Task } from "../../base/task.ts";
import { shorten } from "../../base/text.ts";
import { toolsOpenTo } from "../../library/scope.ts";
import { exampleReport } from "../../method/guide.ts";
import { isWrite } from "../../method/recipe.ts";
import { parseArguments } from "../../method/tool.ts";
import type { Model, RequestedCall, ToolTurn } from "../../model/types.ts";
import type { Run } from "../../store/run-records.ts";
import { exampleCitation } from "../citations.ts";
import { compact, createUnrepeated, outline } from "../compact.ts";
import { callsIn } from "../expectations.ts";
import { describeGaps } from "../gaps.ts";
import { executeAndJudge, problemsOf } from "../invariants.ts";
import { livePort, type Port } from "../port.ts";
import { earlierForModel } from "../route.ts";
import { type Attempt, blankAttempt, costOf, factsFor } from "../run-method.ts";
import type { AgentBounds, Workplace } from "../workplace.ts";
import { groundingProblems, statesMoney } from "./grounding.ts";
import { INSTRUCTIONS, offer, OWN_TOOLS, type OwnArgs } from "./offer.ts";
import {
  addStep,
  ANSWER,
  eachStep,
  jobFor,
  readingStep,
  recipeWith,
  record,
  scriptStep,
  startWorksheet,
  toolStep,
  type Worksheet,
} from "./worksheet.ts";

const BOUNDS: AgentBounds = { turns: 12, steps: 30, tokens: 250_000, timeMs: 300_000 };

const LONGEST_WHOLE_RESULT = 2500;
const LONGEST_RESULT = 12_000;
/** The trace's name for one turn of the model. */
const TURN = "agent";

const gaveUp = (limit: string): KnackError =>
  new KnackError("limit", `I did not reach an answer within my limit of ${limit}. A narrower request may work.`);

function opening({ task, facts, inputs }: Worksheet): ToolTurn {
  const earlier = earlierForModel(task);
  return {
    role: "user",
    content: JSON.stringify({ ...facts, earlier, links: task.links, inputs, request: task.text }),
  };
}

/** A slip goes back to the model. An outage ends the run, since an answer without those records could be wrong. */
async function tryMove(sheet: Worksheet, call: RequestedCall): Promise<Move> {
  try {
    return await makeMove(sheet, call);
  } catch (error) {
    if (!(error instanceof KnackError) || isOutage(error)) throw error;
    return { reply: { error: error.message } };
  }
}

function shown(reply: Json): string {
  const text = compact(reply);
  return text.length > LONGEST_RESULT
    ? `${shorten(text, LONGEST_RESULT)}\n(Cut short. A script gets all of it.)`
    : text;
}

/** The result comes with the notes on the tool that gave it, and with that tool's name as it is cited. */
function withNotes(sheet: Worksheet, reply: Json, unrepeated: (notes: string) => string): Json {
  const step = isObject(reply) ? sheet.steps.find(({ id }) => id === reply.step) : undefined;
  if (!isObject(reply) || !step || !("tool" in step)) return reply;
  const notes = unrepeated(sheet.tools.get(step.tool)?.notes ?? "") || null;
  if (compact(reply).length <= LONGEST_WHOLE_RESULT) return { tool: step.tool, notes, ...reply };
  return { tool: step.tool, notes, ...reply, result: outline(reply.result ?? null), "…": "Left out. Scripts get it." };
}

async function converse(
  model: Model,
  sheet: Worksheet,
  bounds: AgentBounds,
  signal: AbortSignal,
): Promise<Partial<Run>> {
  const unrepeated = createUnrepeated();
  const tools = offer(sheet.tools.values(), unrepeated);
  const turns = [opening(sheet)];
  let made = 0;
  for (let turn = 0; turn < bounds.turns; turn++) {
    const { inputTokens, outputTokens } = costOf(sheet.trace);
    if (inputTokens + outputTokens >= bounds.tokens) throw gaveUp(`${bounds.tokens} tokens`);
    const since = performance.now();
    const { value, usage } = await model.chooseTools({ instructions: INSTRUCTIONS, turns, tools, signal });
    const entry = { step: TURN, name: TURN, args: {}, result: value.calls.map(({ name }) => name), usage };
    record(sheet, TURN, [{ ...entry, kind: "model", startMs: 0, durationMs: performance.now() - since }], since);

    turns.push({ role: "assistant", ...value });
    if (value.calls.length === 0)
      turns.push({ role: "user", content: "Nobody sees that. End with knack.answer, knack.ask or knack.decline." });
    for (const call of value.calls) {
      signal.throwIfAborted();
      if (++made > bounds.steps) throw gaveUp(`${bounds.steps} steps`);
      const move = await tryMove(sheet, call);
      if ("ending" in move) return move.ending;
      turns.push({ role: "tool", callId: call.id, content: shown(withNotes(sheet, move.reply, unrepeated)) });
    }
  }
  throw gaveUp(`${bounds.turns} turns`);
}

/** Does a task that no method fits. It reads, runs scripts and plans writes, and has no means of sending one. */
export async function attemptByAgent(knack: Workplace, model: Model, id: string, task: Task): Promise<Attempt> {
  const { run } = blankAttempt(knack, id, task, {});
  const bounds = { ...BOUNDS, ...knack.policy.agentBounds };
  const signal = AbortSignal.timeout(bounds.timeMs);
  const recalled = await knack.memory.beforeRun(task);
  const facts = factsFor(run, task, recalled);
  const tools = toolsOpenTo(task, knack.tools);
  const live = livePort({ tools, model }, task);
  const port: Port = async (tool, args) => {
    signal.throwIfAborted();
    return live(tool, args);
  };
  const sheet = startWorksheet({ task, facts, tools, port, sandbox: knack.sandbox });

  const ending = await converse(model, sheet, bounds, signal).catch((error: unknown): Partial<Run> => {
    const cause = signal.aborted ? gaveUp(`${bounds.timeMs / 1000} seconds`) : error;
    if (!(cause instanceof KnackError)) throw cause;
    return { problems: [cause.message] };
  });
  const { trace, inputs, startedAt } = sheet;
  const reads = callsIn(trace.filter(({ name }) => name !== TURN));
  const remarks = [...recalled.doubts, ...(ending.draft ? describeGaps(task, ending.draft.recipe, trace) : [])];
  const spent = { cost: costOf(trace), durationMs: performance.now() - startedAt };
  return {
    run: { ...run, ...ending, ...spent, remarks, asTable: recalled.prefersTables },
    trace,
    fixture: ending.report ? { inputs, task: facts, audience: task.audience, reads } : undefined,
  };
}

/** The `input` of the agent loop's question. No real input can have this name. */
export const MORE_DETAIL = "$detail";

const MOST_WRITES = 5;

/** Something to tell the model, or how the run ends. */
type Move = { reply: Json } | { ending: Partial<Run> };

async function answer(sheet: Worksheet, given: OwnArgs<"knack.answer">): Promise<Move> {
  const since = performance.now();
  const writes = sheet.steps.filter((step) => isWrite(step, sheet.tools));
  const last = [scriptStep(sheet, given, ANSWER), ...writes];
  const { figures, findings } = given;
  const declared = { figures, ...(Object.keys(findings).length > 0 && { findings }) };
  const recipe = recipeWith(sheet, last, { report: `steps.${ANSWER}`, ...declared });
  const job = jobFor(sheet, recipe, last);
  if (!job.recipe.steps.some((step) => "tool" in step))
    throw new KnackError("method", "The answer rests on no record. Use a step that read one, or decline.");
  if (job.recipe.steps.filter((step) => "prompt" in step).length > 1)
    throw new KnackError("method", "An answer may use knack.read once. Ask for all that you need in one.");

  const judged = await executeAndJudge(job, []);
  const { report, calls } = judged.evidence;
  record(sheet, ANSWER, judged.trace, since);
  if (judged.ending.kind === "stopped") return { ending: { problems: [judged.ending.reason] } };
  const problems =
    report && judged.status === "answered"
      ? await groundingProblems(job, calls, report, sheet.task.text)
      : problemsOf(judged);
  if (problems.length > 0) {
    const example = exampleReport(exampleCitation(calls, sheet.tools));
    throw new KnackError("method", `The answer was not accepted. ${problems.join(" ")} ${example}`);
  }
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

async function makeMove(sheet: Worksheet, call: RequestedCall): Promise<Move> {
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
