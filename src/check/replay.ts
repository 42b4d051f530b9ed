import { isOutage, KnackError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { Edition } from "../library/methods.ts";
import { activeInvariants, fixtureIdOf, expectationsIn } from "../library/suite.ts";
import { type Expectations, type Fixture, type Invariant, MODEL_CALL, type Read } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { ScriptCall } from "../sandbox/types.ts";
import type { Outcome, StoredCheck } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import { unmetExpectations } from "../work/expectations.ts";
import { executeAndJudge, type Judged, problemsOf } from "../work/invariants.ts";
import { askModelStep, livePort, type Port, readKey, recordedFirst } from "../work/port.ts";
import type { Workplace } from "../work/workplace.ts";

/** One version against one check. */
export interface Result {
  outcome: Outcome;
  problems: string[];
}

export const SKIPPED: Result = { outcome: "skipped", problems: [] };

export function resultOf(problems: string[], replayed?: Pick<Replayed, "unavailable">): Result {
  const unavailable = replayed?.unavailable ?? [];
  const missing = [...new Set(unavailable)].map((tool) =>
    tool === MODEL_CALL ? "a changed prompt could not be run with a model" : `the records lack a read of ${tool}`,
  );
  // A prompt that was never run has shown nothing, even if the figures came out right.
  const isInDoubt = unavailable.includes(MODEL_CALL) || (problems.length > 0 && missing.length > 0);
  if (isInDoubt) return { outcome: "inconclusive", problems: [...missing, ...problems] };
  return { outcome: problems.length > 0 ? "fail" : "pass", problems };
}

export function whyEnded(replayed: Replayed): string[] {
  return replayed.ending.kind === "asked" ? [`it asked: ${replayed.ending.question.text}`] : problemsOf(replayed);
}

export function evaluateCase(expect: Expectations, replayed: Replayed): Result {
  const { status = "answered" } = expect;
  const ending =
    replayed.status === status ? [] : [`expected ${status}, got ${replayed.status}`, ...whyEnded(replayed)];
  // A method that stops with its reason has failed on purpose. One that crashes has not.
  const crash = status === "failed" && replayed.ending.kind === "failed" ? whyEnded(replayed) : [];
  return resultOf([...unmetExpectations(expect, replayed.evidence), ...ending, ...crash], replayed);
}

/** Whether a version, or another recipe in its place, passes a stored case. An invariant is no case, and passes. */
export async function passesCase(
  knack: Workplace,
  edition: Edition,
  check: StoredCheck,
  recipe?: Recipe,
): Promise<boolean> {
  const stored = await knack.store.fixtures.get(fixtureIdOf(check) ?? "");
  return (
    !stored ||
    evaluateCase(expectationsIn(check), await replayEdition(knack, edition, stored, recipe)).outcome === "pass"
  );
}

const MOST_LATE_READS = 50;

/** What a replay needs besides a version and its records. */
export interface ReplayContext extends Pick<Workplace, "tools" | "sandbox"> {
  invariants: Invariant[];
  /** Those of the invariants that are evaluated and shown, but leave the run's status alone. */
  advisory?: Invariant[];
  /** Aborted by the first script that overruns its time or memory. Later replays then run none. */
  batch?: AbortController | undefined;
  /** Awaited before each replay and each script, so that a long trial holds up no acknowledgement. */
  giveWay?(): Promise<void>;
}

export interface Replayed extends Judged {
  /** The tools whose reads were not in the records. Each gave null. */
  unavailable: string[];
}

/** Resolves to undefined where the read cannot be had. */
export type LateFetch = (tool: string, args: Read["args"]) => Promise<Read | undefined>;

/** The host's own result comes first, before those of the context's invariants. */
function statusOf({ status, results }: Judged, { invariants, advisory = [] }: ReplayContext): Judged["status"] {
  const waived = new Set(advisory.map((invariant) => invariants.indexOf(invariant) + 1));
  const isSound = results.every(({ problems }, index) => problems.length === 0 || waived.has(index));
  return status === "unconfirmed" && isSound ? "answered" : status;
}

/** The live runner on recorded reads. It plans writes and has no means of sending them. */
export async function replay(
  context: ReplayContext,
  recipe: Recipe,
  fixture: Fixture,
  fetchLate?: LateFetch,
): Promise<Replayed> {
  await context.giveWay?.();
  const unavailable: string[] = [];
  let outage: unknown;
  const missing: Port = async (tool, args) => {
    const read = await fetchLate?.(tool, args).catch((error: unknown) => {
      if (isOutage(error)) outage = error;
      else if (!(error instanceof KnackError)) throw error;
    });
    if (!read) unavailable.push(tool);
    return { result: read ? read.result : null };
  };
  const { sandbox, batch } = context;
  const run = async (call: ScriptCall): Promise<Json> => {
    await context.giveWay?.();
    return sandbox.run({ ...call, batch });
  };
  const job = {
    ...context,
    sandbox: { ...sandbox, run },
    recipe,
    // A live run would get no value for an input that the version does not declare.
    inputs: Object.fromEntries(Object.entries(fixture.inputs).filter(([name]) => Object.hasOwn(recipe.inputs, name))),
    task: fixture.task,
    port: recordedFirst(fixture.reads, missing),
  };
  const judged = await executeAndJudge(job, context.invariants);
  // An outage says nothing about the version, so it must not become a verdict.
  if (outage) throw outage;
  // A look-up that is first made late sees today's records, in which the case's customer may be gone or have a namesake.
  const last = judged.ending.kind === "asked" ? judged.evidence.calls.at(-1)?.tool : undefined;
  const reads = fixture.reads.filter(({ tool }) => tool === last);
  if (last && reads.length > 0 && reads.every(({ isLate }) => isLate)) unavailable.push(last);
  return { ...judged, status: statusOf(judged, context), unavailable };
}

/**
 * Fetches a read that a fixture lacks, once, and keeps it. Only a fixture recorded in this workspace reaches a service,
 * and only through the tools in scope. A changed prompt goes to the model for any fixture.
 */
export function lateFetchFor(knack: Workplace, stored: StoredFixture, toolsInScope: string[]): LateFetch {
  const fetched = new Map<string, Promise<Read | undefined>>();

  async function read(tool: string, args: Read["args"]): Promise<Read | undefined> {
    if (tool === MODEL_CALL)
      return { tool, args, result: (await askModelStep(knack.model, args)).result, isLate: true };
    const run = stored.runId && toolsInScope.includes(tool) ? await knack.store.runs.get(stored.runId) : undefined;
    const task = run && (await knack.store.tasks.get(run.taskId));
    return task && { tool, args, result: (await livePort(knack, task)(tool, args)).result, isLate: true };
  }

  async function readAndKeep(tool: string, args: Read["args"]): Promise<Read | undefined> {
    const late = await read(tool, args);
    if (!late) return undefined;
    stored.fixture.reads.push(late);
    if (stored.runId) {
      await knack.store.fixtures.update(stored.id, (old) => ({
        ...old,
        fixture: { ...old.fixture, reads: [...old.fixture.reads, late] },
      }));
    }
    return late;
  }

  return async (tool, args) => {
    const key = readKey(tool, args);
    if (!fetched.has(key) && fetched.size < MOST_LATE_READS) fetched.set(key, readAndKeep(tool, args));
    return fetched.get(key);
  };
}

/** Gives a replay on altered records the replies that its prompts had on the real ones. */
export function sameReplies(calls: Read[]): LateFetch {
  const replies = calls.filter(({ tool }) => tool === MODEL_CALL);
  return async (tool, args) =>
    tool === MODEL_CALL ? replies.find((reply) => reply.args.prompt === args.prompt) : undefined;
}

/** A method's version on stored records, under the method's own invariants and with its own tools for late reads. */
export async function replayEdition(
  knack: Workplace,
  { method, version }: Edition,
  stored: StoredFixture,
  recipe: Recipe = version.recipe,
): Promise<Replayed> {
  const { id, scope } = method.profile;
  const context = { ...knack, invariants: await activeInvariants(knack.store, id) };
  return replay(context, recipe, stored.fixture, lateFetchFor(knack, stored, scope.tools));
}
