import { z } from "zod";
import { hashOf } from "../base/json.ts";
import { FindingDeclaration } from "./findings.ts";
import { Mapping, namesUnder } from "./mapping.ts";
import type { Toolbox } from "./tool.ts";

export const MOST_ITEMS = 100;

export const Name = z.string().regex(/^[a-zA-Z]\w*$/, "Use letters, digits and _, starting with a letter");
export const ScriptName = z.string().regex(/^\w[\w.-]*\.js$/, "Name a .js file in the same folder");

export const Input = z.strictObject({
  description: z.string(),
  /**
   * `candidates` is a list of texts, best first, of the kinds in `from`. `month` and `baseMonth` are "2026-11".
   * `amount` is `{ value, currency }` in major units, as typed. `text` and `number` need a model, or an answer to a question.
   */
  type: z.enum(["candidates", "month", "baseMonth", "amount", "text", "number"]),
  from: z.array(z.enum(["name", "email", "id", "link", "code"])).optional(),
  required: z.boolean().default(false),
  /** What Knack asks when the input is missing. */
  question: z.string().optional(),
});
export type Input = z.infer<typeof Input>;

const stepFields = {
  id: Name,
  about: z.string().optional(),
  /** Mappings over `inputs`, `task`, `steps` and, under `each`, `item`. A null leaves a tool's argument out. */
  args: z.record(z.string(), Mapping).default({}),
  /** A skipped step's result is null. */
  when: Mapping.optional(),
  /** Runs once for each item of a list, and gives the list of results. */
  each: Mapping.optional(),
  limit: z.int().min(1).max(MOST_ITEMS).optional(),
  /**
   * Names the input that this look-up confirms. The step returns `{ matches: [{ label, value, … }] }`. A single match
   * becomes the step's result. With none or several Knack asks, and the chosen `value` is the input of the next run.
   */
  confirms: Name.optional(),
};

export const ToolStep = z.strictObject({ ...stepFields, tool: z.string() });
/** A script gets `args` as one object. It may end the run by returning `{ stop: "the reason" }`. */
const ScriptStep = z.strictObject({ ...stepFields, script: ScriptName });
export const ModelStep = z.strictObject({
  ...stepFields,
  prompt: z.string(),
  /** The fields of the reply. There is no number among them, since no model does arithmetic. */
  result: z.record(Name, z.enum(["text", "texts", "boolean"])),
});
export type ToolStep = z.infer<typeof ToolStep>;
export type ModelStep = z.infer<typeof ModelStep>;

export const Step = z.union([ToolStep, ScriptStep, ModelStep]);
export type Step = z.infer<typeof Step>;

export const Section = z.enum(["figures", "findings", "facts", "openQuestions", "sources"]);
export type Section = z.infer<typeof Section>;

/** The part of `method.yaml` that belongs to a version. */
export const recipeFields = {
  inputs: z.record(Name, Input).default({}),
  /** Each figure key with the name that people see. */
  figures: z.record(Name, z.string()).default({}),
  findings: z.record(Name, FindingDeclaration).optional(),
  /** Reaches this method's model calls, and no others. */
  guidance: z.string().default(""),
  steps: z.array(Step).min(1).max(50),
  report: Mapping,
  /** The sections to show first; the others follow in their usual order. */
  layout: z.array(Section).optional(),
  /** The sections that people are not shown. Checks still see them in the report. */
  hide: z.array(Section).optional(),
};

export const Recipe = z.strictObject({ ...recipeFields, scripts: z.record(ScriptName, z.string()) });
export type Recipe = z.infer<typeof Recipe>;

export function recipeHash(recipe: Recipe): string {
  return hashOf(recipe);
}

export function mappingsOf(step: Step): string[] {
  return [...Object.values(step.args), step.when, step.each].filter((mapping) => mapping !== undefined);
}

/** The ids of the steps that these mappings read, out of those that stand before them. */
export function stepsReadBy(mappings: string[], earlier: Step[]): string[] {
  const names = mappings.flatMap((mapping) => namesUnder("steps", mapping));
  return earlier.map((step) => step.id).filter((id) => names.includes(id) || names.includes("*"));
}

export function toolsOf(recipe: Recipe): string[] {
  return [...new Set(recipe.steps.flatMap((step) => ("tool" in step ? [step.tool] : [])))];
}

/** The scripts that steps name, without those that they import. */
export function entryScriptsOf(steps: Step[]): string[] {
  return steps.flatMap((step) => ("script" in step ? [step.script] : []));
}

export function isWrite(step: Step, tools: Toolbox): boolean {
  return "tool" in step && tools.get(step.tool)?.effect === "write";
}

/** The entries with every script that they import, directly or not. */
export function scriptsUsedBy(entries: string[], scripts: Record<string, string>): Record<string, string> {
  const used = new Set(entries);
  for (const name of used) {
    for (const [, imported = ""] of scripts[name]?.matchAll(/["'`]\.\/([\w.-]+\.js)["'`]/g) ?? []) used.add(imported);
  }
  return Object.fromEntries(Object.entries(scripts).filter(([name]) => used.has(name)));
}

/** The ids of the steps that these mappings read, directly or through other steps. */
export function ancestorsOf(mappings: string[], steps: Step[]): Set<string> {
  const found = new Set(stepsReadBy(mappings, steps));
  for (const [index, step] of [...steps.entries()].reverse()) {
    if (found.has(step.id)) for (const id of stepsReadBy(mappingsOf(step), steps.slice(0, index))) found.add(id);
  }
  return found;
}

/** The recipe with only these steps and what they read. */
export function withoutDeadEnds(recipe: Recipe, kept: Step[]): Recipe {
  const needed = ancestorsOf(kept.flatMap(mappingsOf), recipe.steps);
  const steps = recipe.steps.filter((step) => kept.includes(step) || needed.has(step.id));

  return { ...recipe, steps, scripts: scriptsUsedBy(entryScriptsOf(steps), recipe.scripts) };
}
