import { z } from "zod";
import { hashOf, type Path } from "../base/json.ts";
import type { Problem } from "./document.ts";
import { FindingDeclaration } from "./findings.ts";
import { Mapping, namesUnder, rootsOf } from "./mapping.ts";
import type { Toolbox } from "./tool.ts";

export const MOST_ITEMS = 100;

export const Name = z.string().regex(/^[a-zA-Z]\w*$/, "Use letters, digits and _, starting with a letter");
export const ScriptName = z.string().regex(/^\w[\w.-]*\.js$/, "Name a .js file in the same folder");

export const Input = z.strictObject({
  description: z.string(),
  /**
   * `candidates` is a list of texts, best first, of the kinds in `from`. `month` and `baseMonth` are "2026-11", and `day` is "2026-11-30".
   * `amount` is `{ value, currency }` in major units, as typed. `text` and `number` need a model, or an answer to a question.
   */
  type: z.enum(["candidates", "month", "baseMonth", "day", "amount", "text", "number"]),
  from: z.array(z.enum(["name", "email", "id", "link", "code"])).optional(),
  /** How a `text` or a `number` is worded, so that it needs no model. `{}` stands for the value, and `#` for digits. */
  phrases: z
    .array(
      z
        .string()
        .regex(/^(?=.*\p{L})[^{}#]*(?:\{\}|#)?[^{}#]*$/u, "Give words, with one {} or # at most")
        .max(100),
    )
    .max(100)
    .optional(),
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
   * With none, the result may also give `offers`, which are choices too, and a `reason` to show.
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

function mappingProblems(
  recipe: Recipe,
  mapping: string,
  readable: Step[],
  tools?: Toolbox,
  hasItem?: boolean,
): string[] {
  // A bare word is a field, so `status: open` would be null, and the argument would be left out without a word.
  const known = ["inputs", "task", "steps", ...(hasItem ? ["item"] : [])];
  const remedy = `start from ${known.join(", ")}. Text is written "'like this'", and other constants as "\`true\`"`;
  const messages = rootsOf(mapping)
    .filter((name) => ![...known, "*", "null"].includes(name))
    .map((name) => `there is no "${name}" to read here; ${remedy}`);
  for (const name of namesUnder("inputs", mapping)) {
    if (name !== "*" && !Object.hasOwn(recipe.inputs, name)) messages.push(`there is no input "${name}"`);
  }
  for (const id of namesUnder("steps", mapping).filter((name) => name !== "*")) {
    const step = readable.find((earlier) => earlier.id === id);
    if (!step) messages.push(`no step "${id}" comes before this`);
    else if (tools && isWrite(step, tools)) messages.push(`"${id}" is a write, and writes come last`);
  }
  return messages;
}

function toolProblems(step: ToolStep, path: Path, tools: Toolbox): Problem[] {
  const tool = tools.get(step.tool);
  if (!tool)
    return [
      { path: [...path, "tool"], message: `unknown tool "${step.tool}"; there are ${[...tools.keys()].join(", ")}` },
    ];
  if (!(tool.input instanceof z.ZodObject)) return [];
  const shape: Record<string, z.ZodType> = tool.input.shape;
  const unknown = Object.keys(step.args).filter((name) => !Object.hasOwn(shape, name));
  const missing = Object.keys(shape).filter(
    (name) => !(name in step.args) && !shape[name]?.safeParse(undefined).success,
  );
  return [
    ...unknown.map((name) => ({
      path: [...path, "args", name],
      message: `${tool.name} takes only ${Object.keys(shape).join(", ")}`,
    })),
    ...missing.map((name) => ({ path: [...path, "args"], message: `${tool.name} needs "${name}"` })),
  ];
}

/** What the schema cannot see: references to steps, inputs, scripts and tools. */
export function recipeProblems(recipe: Recipe, tools?: Toolbox): Problem[] {
  const problems = recipe.steps.flatMap((step, index) => {
    const path = ["steps", index];
    const earlier = recipe.steps.slice(0, index);
    const found: Problem[] = [];
    const add = (key: string, message: string): number => found.push({ path: [...path, key], message });
    if (earlier.some(({ id }) => id === step.id)) add("id", `another step is called "${step.id}"`);
    if ("script" in step && !(step.script in recipe.scripts)) add("script", `there is no file ${step.script}`);
    if (step.confirms && !Object.hasOwn(recipe.inputs, step.confirms))
      add("confirms", `there is no input "${step.confirms}"`);
    if (step.confirms && step.each) add("confirms", "a step under `each` cannot confirm an input");
    if (step.limit && !step.each)
      add("limit", "it bounds `each`, which this step lacks; a tool's own limit goes under `args`");
    if ("tool" in step && tools) found.push(...toolProblems(step, path, tools));
    const mappings = [
      ...Object.entries(step.args).map(([name, mapping]) => ({ at: ["args", name], mapping })),
      { at: ["when"], mapping: step.when },
      { at: ["each"], mapping: step.each },
    ];
    for (const { at, mapping } of mappings) {
      if (mapping === undefined) continue;
      const messages = mappingProblems(recipe, mapping, earlier, tools, at[0] === "args" && step.each !== undefined);
      found.push(...messages.map((message) => ({ path: [...path, ...at], message })));
    }
    return found;
  });
  for (const key of Object.keys(recipe.findings ?? {}).filter((name) => Object.hasOwn(recipe.figures, name)))
    problems.push({ path: ["findings", key], message: "a figure has that key too" });
  const inReport = mappingProblems(recipe, recipe.report, recipe.steps, tools);
  return [...problems, ...inReport.map((message) => ({ path: ["report"], message }))];
}
