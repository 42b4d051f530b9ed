import { z } from "zod";
import type { Path } from "../base/json.ts";
import type { Problem } from "./document.ts";
import { namesUnder, rootsOf } from "./mapping.ts";
import { isWrite, type Recipe, type Step, type ToolStep } from "./recipe.ts";
import type { Toolbox } from "./tool.ts";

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
