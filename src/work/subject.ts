// Whom a request or a thread is about, as the look-up with which a method confirms a name sees it.
import { z } from "zod";
import type { JsonObject } from "../base/json.ts";
import { placeKey, type Task } from "../base/task.ts";
import type { Edition } from "../library/methods.ts";
import { requesterOf, requireTools } from "../library/scope.ts";
import { TaskFacts } from "../method/checks.ts";
import { type Input, type Recipe, type Step, toolsOf, withoutDeadEnds } from "../method/recipe.ts";
import { type Report, Source } from "../method/report.ts";
import { Choice, type Run, type TraceEntry } from "../store/run-records.ts";
import { findNames } from "./inputs/names.ts";
import { findReferences } from "./inputs/references.ts";
import { livePort } from "./port.ts";
import { recipeBehind } from "./run-method.ts";
import { execute } from "./runner.ts";
import type { Workplace } from "./workplace.ts";

const Match = Choice.extend({ sources: z.array(Source).catch([]) }).loose();
export type Match = z.infer<typeof Match>;
const OneMatch = z.object({ matches: z.tuple([Match]) });

const MOST_LOOKED_BACK = 10;

export interface Finder {
  name: string;
  input: Input;
  step: Step;
}

export const takesNames = ({ type, from }: Input): boolean => type === "candidates" && (from?.includes("name") ?? true);

/** The input that says whose records a method reads, and the step that confirms it. */
export function finderOf({ inputs, steps }: Recipe): Finder | undefined {
  for (const step of steps) {
    const input = inputs[step.confirms ?? ""];
    if (step.confirms && input && takesNames(input)) return { name: step.confirms, input, step };
  }
  return undefined;
}

export function matchIn(recipe: Recipe, trace: TraceEntry[]): Match | undefined {
  const id = finderOf(recipe)?.step.id;
  return OneMatch.safeParse(trace.findLast(({ step }) => step === id)?.result).data?.matches[0];
}

export interface Identified {
  match: Match | undefined;
  /** Whom a person could choose from, where there is no single match. */
  choices: Choice[];
  trace: TraceEntry[];
}

/** Runs a method only as far as its look-up. */
export async function identify(
  knack: Workplace,
  task: Task,
  edition: Edition,
  candidates: string[],
): Promise<Identified> {
  const { recipe: whole } = edition.version;
  const finder = finderOf(whole);
  if (!finder || candidates.length === 0) return { match: undefined, choices: [], trace: [] };
  const recipe = {
    ...withoutDeadEnds(whole, [finder.step]),
    inputs: { [finder.name]: finder.input },
    report: "{summary: 'none'}",
  };
  requireTools(toolsOf(recipe), knack.tools, requesterOf(task));
  const facts = TaskFacts.parse({ now: task.createdAt });
  const inputs = { [finder.name]: candidates };
  const { ending, trace } = await execute({ ...knack, recipe, inputs, task: facts, port: livePort(knack, task) });
  if (ending.kind === "failed") throw ending.error;
  return { match: matchIn(recipe, trace), choices: ending.kind === "asked" ? ending.question.choices : [], trace };
}

/** What the thread's last answer was about. */
export interface Subject {
  methodId: string;
  match: Match;
  /** The tool that found the match. Only the same one knows its value again. */
  tool: string | undefined;
  report: Report | null;
}

const toolOf = (finder: Finder | undefined): string | undefined =>
  finder && "tool" in finder.step ? finder.step.tool : undefined;

async function subjectOfRun({ store }: Workplace, run: Run): Promise<Subject | undefined> {
  const [recipe, trace] = await Promise.all([recipeBehind(store, run), store.traces.get(run.id)]);
  const match = recipe && trace && matchIn(recipe, trace.entries);
  return match && run.method
    ? { methodId: run.method.id, match, tool: toolOf(finderOf(recipe)), report: run.report }
    : undefined;
}

/** Undefined after answers about two customers, and once a teammate has turned to someone else. */
export async function subjectOf(knack: Workplace, task: Task): Promise<Subject | undefined> {
  if (task.place.thread === null) return undefined;
  const runs = await knack.store.runs.list(
    { place: placeKey(task.place) },
    { limit: MOST_LOOKED_BACK, newestFirst: true },
  );
  const last = runs.find(({ method }) => method);
  if (!last) return undefined;
  const together = runs.filter(({ taskId, method, supersededBy }) => taskId === last.taskId && method && !supersededBy);
  const [subject, ...others] = await Promise.all(together.map((run) => subjectOfRun(knack, run)));
  if (!subject || others.some((other) => other && other.match.value !== subject.match.value)) return undefined;
  const asked = await knack.store.tasks.get(last.taskId);
  const since = task.earlier.slice(task.earlier.findLastIndex(({ text }) => text === asked?.text) + 1);
  const turnsAway = since.some(
    ({ from, text }) =>
      from === "teammate" &&
      findNames(text).some(
        (name) => name.strength === "firm" && /\p{Lu}/u.test(name.text) && !answersTo(subject.match, name.text),
      ),
  );
  return turnsAway ? undefined : subject;
}

/** Whether each word of the name is somewhere in the record that was found. */
export function answersTo(match: Match, name: string): boolean {
  const plain = (text: string): string => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
  const record = plain(JSON.stringify(match, (key, value: unknown) => (key === "sources" ? undefined : value)));
  return plain(name)
    .split(/[^\p{L}\p{N}]+/u)
    .every((word) => record.includes(word));
}

/** The inputs that point a method at the thread's subject. `isSameRecord` adds the invoice, or the like, that was explained. */
export function inputsFrom({ match, tool, report }: Subject, recipe: Recipe, isSameRecord: boolean): JsonObject {
  const finder = finderOf(recipe);
  if (!finder || tool === undefined || toolOf(finder) !== tool) return {};
  const records = Object.entries(isSameRecord ? recipe.inputs : {}).flatMap(([name, { type }]) => {
    const found = report?.findings?.find(({ key }) => key === name)?.value;
    const isOne = typeof found === "string" && findReferences(found).references.length === 1;
    return type === "candidates" && isOne ? [[name, [found]] as const] : [];
  });
  return { ...Object.fromEntries(records.map(([name, [value]]) => [name, [value]])), [finder.name]: [match.value] };
}
