// The proposer that needs no model. It sees only data flow: which values a run went looking for, and already had.
import { type Json, type Leaf, leavesOf, type Path, valueAt } from "../base/json.ts";
import { plural } from "../base/text.ts";
import type { Expectations, Fixture } from "../method/checks.ts";
import { toMapping } from "../method/mapping.ts";
import { ancestorsOf, mappingsOf, type Recipe, recipeProblems, type Step, type ToolStep } from "../method/recipe.ts";
import { matchesField, type Toolbox } from "../method/tool.ts";
import type { TraceEntry } from "../store/run-records.ts";

const SHORTEST_DECLARED = 4;
const SHORTEST_UNDECLARED = 8;

interface Shortcut {
  /** The same for the same idea, whichever run or version showed it. */
  signature: string;
  /** The field that had the value, without any value. */
  field: string;
  source: ToolStep;
  target: ToolStep;
  /** The boldest first. Replay decides among them. */
  recipes: Recipe[];
}

/** Each step's result, as later mappings saw it. */
function resultOf(step: Step, trace: TraceEntry[]): Json {
  const results = trace.filter((entry) => entry.step === step.id).map(({ result }) => result);
  if (step.each) return results;
  return (step.confirms ? valueAt(results[0], ["matches", 0]) : results[0]) ?? null;
}

/** "active", 3 and "2026-11-01" turn up twice by chance. An id, an address or a long code does not. */
export function isTelling(value: Leaf, isDeclared: boolean): boolean {
  const text = String(value);
  if (typeof value === "number") return isDeclared && text.length >= SHORTEST_DECLARED;
  if (typeof value !== "string" || /^\d{4}-\d\d/.test(text)) return false;
  const looksLikeCode =
    text.length >= SHORTEST_UNDECLARED &&
    /^\S+$/.test(text) &&
    (/@/.test(text) || (/\d/.test(text) && /\p{L}/u.test(text)));
  return looksLikeCode || (isDeclared && text.length >= SHORTEST_DECLARED);
}

/** A mapping for the field. It passes through a list only where that has one item, since any other pick is a guess. */
function mappingFor(source: Step, result: Json, path: Path): string | undefined {
  const lists = path.flatMap((key, index) => (typeof key === "number" ? [path.slice(0, index)] : []));
  if (lists.some((list) => valueAt(result, [...list, 1]) !== undefined)) return undefined;
  const at = (inner: Path): string => toMapping(["steps", source.id, ...inner]);
  const guards = lists.map((list) => `length(${at(list)} || \`[]\`) == \`1\``);
  return guards.length > 0 ? `(${[...guards, at(path)].join(" && ")})` : at(path);
}

interface Rewiring {
  /** The mapping that is demoted to a fallback. */
  old: string;
  rewired: ToolStep;
  /** The step as it would be with no fallback, to tell which steps only the fallback needs. */
  direct: ToolStep;
}

function rewire(step: ToolStep, argument: string, mapping: string): Rewiring | undefined {
  const old = step.args[argument] ?? "";
  const itemPath = step.each ? /^item((?:\.[A-Za-z_]\w*)*)$/.exec(old.trim())?.[1] : undefined;
  if (step.each && itemPath !== undefined) {
    const item = itemPath
      .split(".")
      .slice(1)
      .reduceRight((inner, key) => `{${key}: ${inner}}`, mapping);
    const each = `(${mapping} && [${item}])`;
    return { old: step.each, rewired: { ...step, each: `${each} || (${step.each})` }, direct: { ...step, each } };
  }
  if (/\bitem\b/.test(old)) return undefined;
  const withArgument = (value: string): ToolStep => ({ ...step, args: { ...step.args, [argument]: value } });
  return { old, rewired: withArgument(`${mapping} || (${old})`), direct: withArgument(mapping) };
}

/** The recipe with the detour's steps kept as the fallback. One variant skips them all; one only those that nothing else reads. */
function variantsOf(
  recipe: Recipe,
  { old, rewired, direct }: Rewiring,
  mapping: string,
  savesCalls: (skipped: Set<string>) => boolean,
): Recipe[] {
  const withStep = (replacement: Step): Step[] =>
    recipe.steps.map((step) => (step.id === replacement.id ? replacement : step));
  const kept = ancestorsOf([mapping], recipe.steps);
  const detour = ancestorsOf([old], recipe.steps).difference(kept);
  const others = withStep(direct).filter(({ id }) => !detour.has(id));
  const unread = detour.difference(ancestorsOf([recipe.report, ...others.flatMap(mappingsOf)], withStep(direct)));
  const skipping = (skipped: Set<string>): Recipe => ({
    ...recipe,
    steps: withStep(rewired).map((step) =>
      skipped.has(step.id) ? { ...step, when: step.when ? `!(${mapping}) && (${step.when})` : `!(${mapping})` } : step,
    ),
  });
  return [detour, ...(unread.size < detour.size ? [unread] : [])].filter(savesCalls).map(skipping);
}

/** A value that a step was given, and where an earlier result had it. */
interface Match {
  source: ToolStep;
  path: Path;
  mapping: string;
  target: ToolStep;
  argument: string;
}

function* matchesIn(reads: ToolStep[], calls: TraceEntry[], tools: Toolbox): Generator<Match> {
  for (const [index, source] of reads.slice(0, -1).entries()) {
    const result = resultOf(source, calls);
    const { ids = [], personal = [] } = tools.get(source.tool)?.fields ?? {};
    const passed = reads
      .slice(index + 1)
      .flatMap((target) =>
        calls
          .filter(({ step }) => step === target.id)
          .flatMap(({ args }) => Object.entries(args).map(([argument, value]) => ({ target, argument, value }))),
      );
    // Only a value's first use can have been searched for. By the second, the run plainly had it.
    const firstUses = new Map(passed.toReversed().map((use) => [use.value, use]));
    for (const [path, leaf] of leavesOf(result)) {
      const use = firstUses.get(leaf);
      if (!use || !isTelling(leaf, matchesField([...ids, ...personal], source.confirms ? ["matches", ...path] : path)))
        continue;
      const mapping = mappingFor(source, result, path);
      if (mapping && !mappingsOf(use.target).some((one) => one.includes(mapping)))
        yield { source, path, mapping, ...use };
    }
  }
}

export function findShortcuts(recipe: Recipe, trace: TraceEntry[], tools: Toolbox): Shortcut[] {
  const calls = trace.filter(({ kind }) => kind === "tool" || kind === "model");
  const calling = new Set(calls.map(({ step }) => step));
  const reads = recipe.steps.filter((step): step is ToolStep => "tool" in step && calling.has(step.id));
  const found = new Map<string, Shortcut>();
  for (const { source, path, mapping, target, argument } of matchesIn(reads, calls, tools)) {
    const rewiring = rewire(target, argument, mapping);
    if (!rewiring) continue;
    const narrows = calls.filter(({ step }) => step === target.id).length > 1;
    const variants = variantsOf(recipe, rewiring, mapping, (skipped) => narrows || !skipped.isDisjointFrom(calling));
    const recipes = variants.filter((variant) => recipeProblems(variant, tools).length === 0);
    const field = toMapping(path.filter((key) => typeof key === "string"));
    const signature = `${source.tool} ${field} ${target.tool} ${argument}`;
    if (recipes.length > 0) found.set(signature, { signature, field, source, target, recipes });
  }
  return [...found.values()];
}

/** The check that a shortcut leaves, so that no later change brings the saved calls back. */
export function callsCheck(
  { source, target }: Shortcut,
  before: Fixture["reads"],
  after: Fixture["reads"],
): Expectations {
  const count = (reads: Fixture["reads"], tool: string): number => reads.filter((read) => read.tool === tool).length;
  const saved = [...new Set(before.map(({ tool }) => tool))].filter((tool) => count(after, tool) < count(before, tool));
  const fewer = saved.filter((tool) => count(after, tool) > 0);
  return {
    calls: {
      forbidden: saved.filter((tool) => !fewer.includes(tool)),
      inOrder: [...new Set([source.tool, target.tool])],
    },
    assert: fewer.map((tool) => ({
      that: `length(calls[?tool == '${tool}']) <= \`${count(after, tool)}\``,
      otherwise: `expected at most ${plural(count(after, tool), "call")} to ${tool}`,
    })),
  };
}
