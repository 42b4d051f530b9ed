// From a confirmed or corrected answer of the agent loop to a new method.
import { hashOf } from "../base/json.ts";
import { notice, TEAM } from "../base/task.ts";
import { holdsWords } from "../base/text.ts";
import { submit } from "../check/gate.ts";
import { isField } from "../check/identities.ts";
import { evaluateCase, replay, whyEnded } from "../check/replay.ts";
import { generalise, leftoversIn, profileFor } from "../improve/generalise.ts";
import { describeRejection } from "../improve/revise.ts";
import { liftClickAction } from "../library/overview.ts";
import { toolsOpenTo } from "../library/scope.ts";
import type { Read } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Report } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import { isMethodRun, type MethodRun } from "../observe/record.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import { locateCitations } from "../work/citations.ts";
import { findNames } from "../work/inputs/names.ts";
import { predecessorsOf } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";
import { gaveUp, type Result, reviseUntilPassed, type Trying } from "./attempts.ts";
import { showLessons } from "./rules.ts";
import { tellOwners } from "./tell.ts";

async function methodIdFor(store: Store, run: Run, name: string): Promise<string> {
  for (const { id } of [run, ...(await predecessorsOf(store, run)).filter(({ taskId }) => taskId === run.taskId)]) {
    const earlier = (await store.observations.list({ run_id: id })).at(-1);
    if (earlier && !(await store.methods.get(earlier.methodId))?.isRetired) return earlier.methodId;
  }
  const { text } = await store.tasks.require(run.taskId);
  const names = findNames(text).flatMap((found) => (/\p{Lu}/u.test(found.text) ? [found.text] : []));
  const words = name.split("-").filter((word) => word && !holdsWords(names.join(" "), word));
  const base = words.join("-") || "taught";
  for (let round = 0; ; round++) {
    const id = round === 0 ? base : `${base}-${hashOf([run.id, round]).slice(0, 4)}`;
    if (!(await store.methods.get(id)) && (await store.observations.count({ method_id: id })) === 0) return id;
  }
}

/**
 * A run as the answer of a method. The agent loop's answer stands for version 0 of the method that it would become, so
 * that confirming and correcting it make checks and observations like any other.
 */
export async function asMethodRun(store: Store, run: Run): Promise<MethodRun | undefined> {
  if (isMethodRun(run)) return run;
  if (!run.draft || !run.report) return undefined;
  const method = { id: await methodIdFor(store, run, run.draft.name), versionId: "", version: 0 };
  return { ...run, report: run.report, method };
}

/** The gate multiplies a record's money, so it has to know which fields that is. No revision can make up for it. */
function undeclaredMoney({ figures }: Report, reads: Read[], tools: Toolbox): string | undefined {
  const locate = locateCitations(reads, tools);
  for (const { currency, cites } of figures) {
    const fields = cites.flatMap(locate).map(({ read, path }) => ({ tool: reads[read]?.tool ?? "", path }));
    const [first] = fields;
    if (currency && first && !fields.some(({ tool, path }) => isField(tools, tool, "money", path)))
      return `I cannot check its amounts until "${first.path.at(-1)}" of ${first.tool} is listed under fields.money in the tools file.`;
  }
  return undefined;
}

/** The host compiles the trace. A model is asked only for what that leaves: a correction, or a pick made by judgement. */
export async function tryNewMethod(knack: Workplace, observation: Observation): Promise<Result> {
  const { store, sandbox, model } = knack;
  const { id, methodId, runId, checkId, audience, by, kind, expect, reading } = observation;
  const run = await store.runs.require(runId);
  if (!run.draft || !run.report) return gaveUp("That answer has no steps to keep.");
  const task = await store.tasks.require(run.taskId);
  const stored = await store.fixtures.require(runId);
  const unknown = undeclaredMoney(run.report, stored.fixture.reads, knack.tools);
  if (unknown) return gaveUp(unknown);

  const tools = toolsOpenTo(task, knack.tools);
  const context = { tools, sandbox, invariants: [] };
  const compiled = await generalise(knack, run.draft.recipe, task, stored.fixture);
  const { inputs, recipe } = compiled;
  const fixture = { ...stored.fixture, inputs };
  await store.transaction(async (tables) => {
    await tables.fixtures.update(runId, (old) => ({ ...old, fixture: { ...old.fixture, inputs } }));
    await tables.runs.update(runId, (old) => ({ ...old, inputs }));
  });

  const profile = await profileFor(model, methodId, compiled, task);
  const tryOut: Trying = async (candidate: Recipe) => {
    const leftovers = leftoversIn(candidate, compiled, task);
    if (leftovers.length > 0) return { state: "rejected", reasons: leftovers, rows: [] };
    return submit(knack, {
      methodId,
      kind: "new",
      recipe: candidate,
      parentId: null,
      author: `Knack, taught by ${by?.name}`,
      reason: `${profile.title}: ${profile.description}`,
      observationId: id,
      audience,
      targetCheckId: checkId,
      fixtureId: runId,
      ...(reading?.commitsCompany && { commitsCompany: true }),
      profile,
      checks: null,
      shipped: null,
    });
  };

  const plain = await replay(context, recipe, fixture);
  const { outcome, problems } = evaluateCase(expect, plain);
  const asksForChange = kind === "working" && reading?.proof !== "never-failed";
  const first = outcome === "pass" && !asksForChange ? await tryOut(recipe, "") : undefined;
  if (first && first.state !== "rejected") return { kind: "decided" };
  const faults = first
    ? [describeRejection(first)]
    : [...problems, ...whyEnded(plain), ...leftoversIn(recipe, compiled, task)];
  const edition = {
    method: { profile: { ...profile, scope: { ...profile.scope, tools: [...tools.keys()] } } },
    version: { recipe },
  };
  const brief = {
    edition,
    observation,
    fixture,
    report: plain.evidence.report,
    problems: [...new Set(faults)],
    invariants: [],
    lessons: await showLessons(store, observation),
  };
  return reviseUntilPassed({ model, tools }, brief, tryOut);
}

/** Safe to repeat. */
export async function welcome(
  knack: Workplace,
  { runId, by, kind }: Observation,
  { id, candidate, clickFor }: Verdict,
): Promise<void> {
  const { store } = knack;
  const { methodId, audience, profile } = candidate;
  const { text } = await store.tasks.require((await store.runs.require(runId)).taskId);
  await store.methods.update(methodId, (method) => {
    const isStillThere = method.audience === audience;
    const examples = [...new Set([...method.taughtRouting.examples, ...(isStillThere ? [text] : [])])];
    // A teammate has vouched for these figures, so no model needs to review the next answers.
    const history = method.history.map((entry, at) =>
      at === 0 && kind !== "working" ? { ...entry, isConfirmed: true } : entry,
    );
    return { ...method, history, taughtRouting: { ...method.taughtRouting, examples } };
  });
  const privacy =
    audience === TEAM ? "" : " It was taught in private. Its request and its case stay private if you open it.";
  await tellOwners(knack, methodId, `${id}:taught`, () =>
    notice(
      `${by?.name} taught me a new method, ${methodId}. ${profile?.description}\nIt works only where it was taught.${privacy}`,
      [
        { name: "widen", target: methodId, label: "Open to the team" },
        ...(clickFor ? [liftClickAction(methodId)] : []),
      ],
    ),
  );
}
