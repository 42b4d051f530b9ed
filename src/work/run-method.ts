import { isObject, type Json, type JsonObject } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import type { Edition } from "../library/methods.ts";
import { activeInvariants, liveRules } from "../library/suite.ts";
import { type Fixture, TaskFacts } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Cost, Run, TraceEntry } from "../store/run-records.ts";
import type { Store, Tables } from "../store/store.ts";
import { describeGaps } from "./gaps.ts";
import { giveHeadStart } from "./head-start.ts";
import { asksForNote } from "./inputs/note.ts";
import { executeAndJudge, problemsOf } from "./invariants.ts";
import { countRules, ruleOutcomes } from "./live-rules.ts";
import { livePort, recordedFirst, type Port } from "./port.ts";
import type { Recalled } from "./recollection.ts";
import type { Workplace } from "./workplace.ts";

/** A run that is not stored yet. */
export interface Attempt {
  run: Run;
  trace: TraceEntry[];
  fixture: Fixture | undefined;
}

export function costOf(trace: TraceEntry[]): Cost {
  const count = (kind: TraceEntry["kind"]): number => trace.filter((entry) => entry.kind === kind).length;
  const tokens = (side: "inputTokens" | "outputTokens"): number =>
    trace.reduce((sum, { usage }) => sum + (usage?.[side] ?? 0), 0);
  return {
    toolCalls: count("tool"),
    modelCalls: count("model"),
    inputTokens: tokens("inputTokens"),
    outputTokens: tokens("outputTokens"),
  };
}

/** An attempt that has done nothing, with these fields laid over it. */
export function blankAttempt({ clock }: Workplace, id: string, task: Task, fields: Partial<Run>): Attempt {
  const { asker, place, audience } = task;
  const run: Run = {
    id,
    taskId: task.id,
    asker,
    place,
    audience,
    method: null,
    inputs: {},
    status: "failed",
    report: null,
    question: null,
    problems: [],
    remarks: [],
    writes: [],
    wantsNote: asksForNote(task.text),
    asTable: false,
    attributedTo: null,
    standing: "unreviewed",
    supersedes: null,
    supersededBy: null,
    cost: costOf([]),
    startedAt: clock().toISOString(),
    durationMs: 0,
    ...fields,
  };
  return { run, trace: [], fixture: undefined };
}

/** A look-up's match as its label, and then in brackets the other names, addresses and ids that it goes by. */
export function subjectOf(match: Json | undefined): string | null {
  if (!isObject(match) || typeof match.label !== "string") return null;
  const { label } = match;
  const others = [match, ...Object.values(match).filter(isObject)]
    .flatMap(({ name, email, id }) => [name, email, id])
    .filter((text) => typeof text === "string" && !label.includes(text));
  return others.length > 0 ? `${label} (${[...new Set(others)].join(", ")})` : label;
}

export function referenceTo({ method, version, number }: Edition): Run["method"] {
  return { id: method.profile.id, versionId: version.id, version: number };
}

export interface Order {
  id: string;
  task: Task;
  edition: Edition;
  inputs: JsonObject;
  /** A corrected answer is about the same records as the one that it corrects, and reads only what they lack. */
  records?: Fixture | undefined;
}

export async function attemptMethod(knack: Workplace, { id, task, edition, inputs, records }: Order): Promise<Attempt> {
  const { method, version } = edition;
  const { run } = blankAttempt(knack, id, task, {});
  const started = performance.now();
  const start = { recipe: version.recipe, inputs, tools: knack.tools };
  const live: Port = livePort(knack, task, records ? undefined : (likely) => void giveHeadStart(start, live, likely));
  if (!records) await giveHeadStart(start, live);
  const [recalled, invariants, rules] = await Promise.all([
    knack.memory.beforeRun(task),
    activeInvariants(knack.store, method.profile.id),
    liveRules(knack.store, method.profile.id),
  ]);
  const facts = records?.task ?? factsFor(run, task, recalled);
  const port = records ? recordedFirst(records.reads, live) : live;
  const judged = await executeAndJudge({ ...knack, recipe: version.recipe, inputs, task: facts, port }, invariants);
  const outcomes = await ruleOutcomes(knack.sandbox, rules, judged, edition);
  const mayWrite = judged.status === "answered" && !outcomes.some(({ holdsWrites }) => holdsWrites);

  const recall: TraceEntry = {
    step: "recall",
    kind: "memory",
    name: "recall",
    args: {},
    result: facts.recalled,
    startMs: 0,
    durationMs: 0,
  };
  const trace = [...(facts.recalled.length > 0 ? [recall] : []), ...judged.trace];
  const { ending, evidence, status } = judged;
  return {
    run: {
      ...run,
      method: referenceTo(edition),
      inputs,
      subject: subjectOf(judged.steps[version.recipe.steps.find(({ confirms }) => confirms)?.id ?? ""]),
      status,
      report: evidence.report,
      question: ending.kind === "asked" ? ending.question : null,
      problems: problemsOf(judged),
      writes: mayWrite ? evidence.writes : [],
      ...(outcomes.length > 0 && { rules: outcomes }),
      remarks: [...recalled.doubts, ...describeGaps(task, version.recipe, trace)],
      asTable: recalled.prefersTables,
      cost: costOf(trace),
      durationMs: performance.now() - started,
    },
    trace,
    fixture: { inputs, task: facts, audience: task.audience, reads: evidence.calls },
  };
}

/** Puts work that came before an attempt, such as a routing call, at the head of its trace. */
export function precededBy(earlier: TraceEntry[], attempt: Attempt): Attempt {
  const offset = Math.max(0, ...earlier.map(({ startMs, durationMs }) => startMs + durationMs));
  const trace = [...earlier, ...attempt.trace.map((entry) => ({ ...entry, startMs: entry.startMs + offset }))];
  return {
    ...attempt,
    trace,
    run: { ...attempt.run, cost: costOf(trace), durationMs: attempt.run.durationMs + offset },
  };
}

/** The first attempt that is stored under an id is the run; a later one gives way to it. */
export function saveAttempt(store: Store, { run, trace, fixture }: Attempt): Promise<Run> {
  return store.transaction(async (tables) => {
    if (!(await tables.runs.add(run.id, run))) return tables.runs.require(run.id);
    await countRules(tables, run);
    await tables.traces.put(run.id, { runId: run.id, entries: trace });
    if (fixture) await tables.fixtures.put(run.id, { id: run.id, runId: run.id, fixture });
    if (run.supersedes) await tables.runs.update(run.supersedes, (old) => ({ ...old, supersededBy: run.id }));
    return run;
  });
}

/** The answer that stands in this one's place, which may be itself. */
export async function latestOf(store: Store, run: Run): Promise<Run> {
  const next = run.supersededBy ? await store.runs.get(run.supersededBy) : undefined;
  return next ? latestOf(store, next) : run;
}

/** The runs that this one replaced, newest first. */
export async function predecessorsOf(store: Store, run: Run): Promise<Run[]> {
  const previous = run.supersedes ? await store.runs.get(run.supersedes) : undefined;
  return previous ? [previous, ...(await predecessorsOf(store, previous))] : [];
}

export function factsFor({ startedAt: now }: Run, { asker }: Task, { timeZone, facts }: Recalled): TaskFacts {
  return TaskFacts.parse({ now, timeZone: timeZone ?? asker.timeZone ?? undefined, recalled: facts });
}

/** The steps that made a run: the agent loop's own, or its version's. */
export async function recipeBehind(store: Tables, { draft, method }: Run): Promise<Recipe | undefined> {
  return draft?.recipe ?? (method ? (await store.versions.require(method.versionId)).recipe : undefined);
}
