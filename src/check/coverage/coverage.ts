// Equal answers say nothing of code that no replay runs. This finds what an edit changes beyond the replays' reach.
// What it adds is looked for in the candidate's replays, and what it removes in the parent's.
import { canonical } from "../../base/json.ts";
import { namesUnder } from "../../method/mapping.ts";
import { mappingsOf, type Recipe } from "../../method/recipe.ts";
import { type Replayed, replay, type ReplayContext } from "../replay.ts";
import { inParallel, type Subject, type Trial } from "../trial.ts";
import { listenToMappings, mappingProbes, quoteMapping, stepTrees } from "./mappings.ts";
import {
  type Alteration,
  branchAround,
  droppedReads,
  listeningSandbox,
  quoteScript,
  scriptAlterations,
  scriptProbes,
  scriptTrees,
  withAlteration,
  withProbes,
} from "./scripts.ts";
import { type Change, changesBetween, type Probe, type Syntax, type Value } from "./syntax.ts";

const MOST_ALTERED_REPLAYS = 2000;

/** One of the two versions, with what it has that the other lacks. */
interface Side {
  context: ReplayContext;
  recipe: Recipe;
  steps: Syntax[];
  inSteps: Change[];
  inScripts: Change[];
  replayOn(subject: Subject): Replayed | undefined;
}

/** What each piece of code gave, and on which replays. */
type Sightings = Map<Syntax, { values: Set<Value>; subjects: Set<Subject> }>;

async function watch(side: Side, subjects: Subject[], probed: Syntax[]): Promise<Sightings> {
  const { context, recipe } = side;
  const sightings: Sightings = new Map();
  const probing = { ...recipe, scripts: withProbes(recipe.scripts, probed) };
  await inParallel(subjects, async (subject) => {
    const note = (syntax: Syntax | undefined, value: Value): void => {
      if (!syntax) return;
      const { values, subjects: reaching } = sightings.get(syntax) ?? { values: new Set(), subjects: new Set() };
      sightings.set(syntax, { values: values.add(value), subjects: reaching.add(subject) });
    };
    const plain = side.replayOn(subject);
    if (plain && side.inSteps.length > 0) listenToMappings(side.steps, plain, note);
    if (probed.length === 0) return;
    const sandbox = listeningSandbox(context.sandbox, (id, value) => note(probed[id], value));
    await replay({ ...context, sandbox }, probing, subject.stored.fixture);
  });
  return sightings;
}

function unmet(probes: Probe[], sightings: Sightings, quote: (syntax: Syntax) => string): string[] {
  return probes.flatMap(({ syntax, needs }) => {
    const need = needs.find(({ anyOf }) => !anyOf.some((value) => sightings.get(syntax)?.values.has(value)));
    return need ? [`${quote(syntax)} ${need.lack}`] : [];
  });
}

function outcomeOf({ ending, evidence }: Replayed): string {
  return canonical([ending.kind === "failed" ? null : ending, evidence.calls.map(({ tool, args }) => [tool, args])]);
}

/** The first alteration that changes no answer. Each is tried only on the replays that reach it. */
async function firstWithoutEffect(side: Side, alterations: Alteration[], sightings: Sightings): Promise<string[]> {
  const { context, recipe } = side;
  let replays = 0;
  async function hasEffect(alteration: Alteration): Promise<boolean> {
    const altered = { ...recipe, scripts: withAlteration(recipe.scripts, alteration) };
    for (const subject of sightings.get(branchAround(alteration.syntax) ?? alteration.syntax)?.subjects ?? []) {
      replays++;
      const [plain, other] = [side.replayOn(subject), await replay(context, altered, subject.stored.fixture)];
      if (plain && outcomeOf(plain) !== outcomeOf(other)) return true;
    }
    return false;
  }
  for (const alteration of alterations) {
    if (replays > MOST_ALTERED_REPLAYS) return ["the edit is too large to try each of its parts"];
    if (!(await hasEffect(alteration)))
      return [`${quoteScript(alteration.syntax, recipe.scripts)} could be otherwise, and no answer would show it`];
  }
  return [];
}

async function unreachedOn(side: Side, other: Side, subjects: Subject[], isThorough: boolean): Promise<string[]> {
  const inScripts = side.inScripts.flatMap(scriptProbes);
  const alterations = isThorough ? scriptAlterations(side.inScripts, other.inScripts) : [];
  const probed = [
    ...inScripts.map(({ syntax }) => syntax),
    ...alterations.flatMap(({ syntax }) => branchAround(syntax) ?? []),
  ];
  const sightings = await watch(side, subjects, [...new Set(probed)]);
  const found = [
    ...unmet(side.inSteps.flatMap(mappingProbes), sightings, quoteMapping),
    ...unmet(inScripts, sightings, (syntax) => quoteScript(syntax, side.recipe.scripts)),
  ];
  return found.length > 0 ? [...new Set(found)] : firstWithoutEffect(side, alterations, sightings);
}

/** Settings of `method.yaml` have no other way of being written, so a changed one changes some answer. */
function changedSettings(parent: Recipe, recipe: Recipe): string[] {
  const settingsOf = ({
    figures,
    findings = {},
    inputs,
    steps,
    layout = [],
    hide = [],
  }: Recipe): [string, unknown][] => [
    ...Object.entries(figures).map(([key, name]): [string, unknown] => [`the figure ${key}`, name]),
    ...Object.entries(findings).map(([key, declared]): [string, unknown] => [`the finding ${key}`, declared]),
    ...Object.entries(inputs).map(([name, input]): [string, unknown] => [
      `the input ${name}`,
      [input.required, input.question ?? input.description, input.phrases],
    ]),
    ...steps.map(({ id, limit, confirms }): [string, unknown] => [`the step ${id}`, [limit, confirms]]),
    ["the layout", [layout, hide]],
  ];
  const now = new Map(settingsOf(recipe));
  // A script that is given all the inputs can read one that no mapping names.
  const passesAllInputs = recipe.steps
    .flatMap(mappingsOf)
    .some((mapping) => namesUnder("inputs", mapping).includes("*"));
  const isUsedByName = (name: string): boolean =>
    /^the (figure|finding) /.test(name) || (passesAllInputs && name.startsWith("the input "));
  return settingsOf(parent)
    .filter(([name, was]) => (now.has(name) ? canonical(now.get(name)) !== canonical(was) : isUsedByName(name)))
    .map(([name]) => `method.yaml: the change to ${name} shows in no answer`);
}

/**
 * Each part of an edit that the replays do not put to the test, in words. Where answers differ an owner is asked anyway,
 * so then only the code that is not reached is listed.
 */
export async function unreachedChanges(trial: Trial, hasSameAnswers: boolean): Promise<string[]> {
  const { parent, recipe, subjects } = trial;
  if (!parent) return [];
  const [oldSteps, newSteps] = [stepTrees(parent), stepTrees(recipe)];
  const differing = (own: Recipe, other: Recipe): Syntax[] =>
    scriptTrees(
      Object.fromEntries(Object.entries(own.scripts).filter(([name, source]) => other.scripts[name] !== source)),
    );
  const inSteps = changesBetween(oldSteps, newSteps);
  const inScripts = changesBetween(differing(parent, recipe), differing(recipe, parent));
  // An altered script may run away, and that is no fault of the candidate's.
  const context = { ...trial.parentContext, invariants: [] };
  const added: Side = {
    context,
    recipe,
    steps: newSteps,
    inSteps: inSteps.added,
    inScripts: inScripts.added,
    replayOn: ({ after }) => after,
  };
  const removed: Side = {
    context,
    recipe: parent,
    steps: oldSteps,
    inSteps: inSteps.removed,
    inScripts: inScripts.removed,
    replayOn: ({ before }) => before,
  };

  const inCandidate = [
    ...(hasSameAnswers ? changedSettings(parent, recipe) : []),
    ...(await unreachedOn(added, removed, subjects, hasSameAnswers)),
  ];
  if (inCandidate.length > 0) return inCandidate;
  const inParent = await unreachedOn(removed, added, subjects, hasSameAnswers);
  if (inParent.length > 0 || !hasSameAnswers) return inParent.map((place) => `before the edit, ${place}`);
  return droppedReads(inScripts.removed, inScripts.added).map(
    (syntax) => `${quoteScript(syntax, parent.scripts)} is no longer used, and no answer shows the difference`,
  );
}
