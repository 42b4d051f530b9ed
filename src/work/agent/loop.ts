import { isOutage, KnackError } from "../../base/errors.ts";
import type { Task } from "../../base/task.ts";
import { shorten } from "../../base/text.ts";
import { toolsOpenTo } from "../../library/scope.ts";
import type { Model, RequestedCall, ToolTurn } from "../../model/types.ts";
import type { Run } from "../../store/run-records.ts";
import { earlierForModel } from "../choose-method.ts";
import { callsIn } from "../expectations.ts";
import { livePort, type Port } from "../port.ts";
import { type Attempt, blankAttempt, costOf, factsFor } from "../run-method.ts";
import type { AgentBounds, Workplace } from "../workplace.ts";
import { makeMove, type Move } from "./moves.ts";
import { INSTRUCTIONS, offer } from "./offer.ts";
import { record, startWorksheet, type Worksheet } from "./worksheet.ts";

const BOUNDS: AgentBounds = { turns: 12, steps: 30, tokens: 250_000, timeMs: 300_000 };

const LONGEST_RESULT = 24_000;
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

function shown(reply: unknown): string {
  const text = JSON.stringify(reply);
  return text.length > LONGEST_RESULT
    ? `${shorten(text, LONGEST_RESULT)}\n(Cut short. A script gets all of it.)`
    : text;
}

async function converse(
  model: Model,
  sheet: Worksheet,
  bounds: AgentBounds,
  signal: AbortSignal,
): Promise<Partial<Run>> {
  const tools = offer(sheet.tools.values());
  const turns = [opening(sheet)];
  let made = 0;
  for (let turn = 0; turn < bounds.turns; turn++) {
    const { inputTokens, outputTokens } = costOf(sheet.trace);
    if (inputTokens + outputTokens >= bounds.tokens) throw gaveUp(`${bounds.tokens} tokens`);
    const since = performance.now();
    const { value, usage } = await model.chooseTools({ instructions: INSTRUCTIONS, turns, tools, signal });
    const entry = { step: TURN, name: TURN, args: {}, result: value.calls.map(({ name }) => name), usage };
    record(sheet, [{ ...entry, kind: "model", startMs: 0, durationMs: performance.now() - since }], since);

    turns.push({ role: "assistant", ...value });
    if (value.calls.length === 0)
      turns.push({ role: "user", content: "Nobody sees that. End with knack.answer, knack.ask or knack.decline." });
    for (const call of value.calls) {
      signal.throwIfAborted();
      if (++made > bounds.steps) throw gaveUp(`${bounds.steps} steps`);
      const move = await tryMove(sheet, call);
      if ("ending" in move) return move.ending;
      turns.push({ role: "tool", callId: call.id, content: shown(move.reply) });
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
  const remarks = recalled.doubts;
  const spent = { cost: costOf(trace), durationMs: performance.now() - startedAt };
  return {
    run: { ...run, ...ending, ...spent, remarks, asTable: recalled.prefersTables },
    trace,
    fixture: ending.report ? { inputs, task: facts, audience: task.audience, reads } : undefined,
  };
}
