// Which of the agent loop's arguments came from the request, and so become inputs.
import {
  canonical,
  isObject,
  type Json,
  type JsonObject,
  leavesOf,
  nodesOf,
  type Path,
  valueAt,
} from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { freeName, holdsWords } from "../base/text.ts";
import { evaluate, namesUnder, toConstant, toMapping } from "../method/mapping.ts";
import {
  type Input,
  isWrite,
  mappingsOf,
  type Recipe,
  type Step,
  type ToolStep,
  withoutDeadEnds,
} from "../method/recipe.ts";
import { matchesField, type Toolbox } from "../method/tool.ts";
import { ANSWER, isSaid } from "../work/agent/worksheet.ts";
import { findCandidates } from "../work/inputs/extract.ts";
import { isTelling } from "./shortcut.ts";

const KINDS = ["email", "link", "id", "code", "name"] as const;
/** Argument names that say nothing of what is looked for. */
const VAGUE = /^(candidates|name|q|query|search|term|text)$/i;

interface InputBinder {
  declared: Recipe["inputs"];
  values: JsonObject;
  /** A mapping for a value that the teammate gave, or undefined if they did not. */
  bind(argument: string, value: Json): string | undefined;
}

/** `passed` is every argument of the run, to tell whether a value is the only one of its kind. */
function createInputBinder(draft: Recipe, given: JsonObject, task: Task, passed: Json[]): InputBinder {
  const known = Object.keys(draft.inputs);
  const declared = { ...draft.inputs };
  const values = Object.fromEntries(known.map((name) => [name, given[name] ?? null]));
  const wording = [...Object.values(draft.scripts), ...Object.values(draft.figures)].join("\n");
  const offered = new Map(
    KINDS.map((kind) => [
      kind,
      findCandidates({ type: "candidates", from: [kind], description: "", required: true }, task, []),
    ]),
  );
  const kindOf = (value: Json): (typeof KINDS)[number] | undefined =>
    KINDS.find((kind) => offered.get(kind)?.some((candidate) => candidate === value));

  /** With two names in one request, only a model can tell which is which. */
  function plainKindOf(value: Json): ReturnType<typeof kindOf> {
    const kind = kindOf(value);
    const isAlone = passed.every((other) => other === value || kindOf(other) !== kind);
    return kind && isAlone && offered.get(kind)?.[0] === value ? kind : undefined;
  }

  function inputFor(argument: string, value: Json, input: Pick<Input, "type" | "from">): string {
    const isOpenEnded = input.type === "candidates";
    const same = Object.keys(values).find((name) => canonical(values[name]) === canonical(value));
    const name = same ?? freeName(isOpenEnded && VAGUE.test(argument) ? "customer" : argument, Object.keys(values));
    const words = name.replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    declared[name] ??= {
      ...input,
      description: `The ${words}.`,
      required: true,
      question: `Which ${words} do you mean?`,
    };
    values[name] = value;
    return toMapping(["inputs", name]);
  }

  function bindText(argument: string, value: string): string | undefined {
    const isDeclared = known.some((name) => values[name] === value);
    const kind = plainKindOf(value);
    // In "open tickets", "open" is part of the kind of task: the script's own wording says so too.
    const isPartOfTask = /^[\p{Ll}_ ]+$/u.test(value) && holdsWords(wording, value);
    if (isDeclared) return inputFor(argument, value, { type: "text" });
    if (isPartOfTask || !isSaid(task, value)) return undefined;
    return kind
      ? `${inputFor(argument, [value], { type: "candidates", from: [kind] })}[0]`
      : inputFor(argument, value, { type: "text" });
  }

  return {
    declared,
    values,
    bind(argument: string, value: Json): string | undefined {
      if (typeof value === "string") return bindText(argument, value);
      if (typeof value === "number") {
        if (valueAt(values, ["amount", "value"]) === value) return "inputs.amount.value";
        return isSaid({ ...task, earlier: [] }, value) ? inputFor(argument, value, { type: "number" }) : undefined;
      }
      const items = Array.isArray(value) ? value : [];
      const kinds = items.flatMap((item) => kindOf(item) ?? []);
      const isSearch = VAGUE.test(argument) && items.some((item) => typeof item === "string" && isSaid(task, item));
      if (kinds.length === 0 && !isSearch) return undefined;
      const from = VAGUE.test(argument) ? KINDS.filter((kind) => kind !== "code" || kinds.includes(kind)) : kinds;
      return inputFor(argument, value, { type: "candidates", from: [...new Set(from)] });
    },
  };
}

// From the agent loop's steps to a method, with no model: each written-out argument becomes a mapping to where it came from.

export interface Taught {
  draft: Recipe;
  task: Task;
  inputs: JsonObject;
  /** Each step's result, on the run's records. */
  results: JsonObject;
}

export interface Compiled {
  recipe: Recipe;
  /** The taught run's values for the recipe's inputs. */
  inputs: JsonObject;
  /** Ids and dates that came from nowhere that the host can name, and so are still written out. */
  strays: (string | number)[];
}

/** An earlier step, as later ones can read it. */
interface Origin {
  step: Step;
  mapping: string;
  result: Json;
  /** A list in which a guard has already left one item. */
  settled?: Path;
}

const isIdName = (name: unknown): boolean => /(^|_)ids?$|Ids?$/.test(String(name));
const isDate = (value: Json): boolean => /^\d{4}-\d\d|^1\d{9}(\d{3})?$/.test(String(value));
const isConstant = (mapping: string): boolean => /^('[^']*'|`[^`]*`)$/.test(mapping.trim());

/** A path passes through a list only where that has one item, since any other pick was the model's own judgement. */
function pathTo({ step, result }: Origin, argument: string, value: Json, tools: Toolbox): Path | undefined {
  const { ids = [], personal = [] } = ("tool" in step && tools.get(step.tool)?.fields) || {};
  const wanted = canonical(value);
  return nodesOf(result).find(([path, node]) => {
    if (typeof node !== typeof value || canonical(node) !== wanted) return false;
    if (path.some((key, at) => typeof key === "number" && valueAt(result, [...path.slice(0, at), 1]) !== undefined))
      return false;
    // A script's result was worked out for a purpose. A record's field may match by chance.
    if (!("tool" in step) || (isIdName(argument) && isIdName(path.at(-1)))) return true;
    const isDeclared = matchesField([...ids, ...personal], path);
    return leavesOf(value).some(([, leaf]) => isTelling(leaf, isDeclared) || isDate(leaf));
  })?.[0];
}

/** Only the inputs that something reads stay, and the month, so that a method which ignores it is found out. */
function usedInputs({ inputs, steps, scripts }: Recipe): Recipe["inputs"] {
  const mapped = steps.flatMap(mappingsOf).flatMap((mapping) => namesUnder("inputs", mapping));
  const code = steps
    .flatMap((step) => ("script" in step && step.args.inputs ? (scripts[step.script] ?? []) : []))
    .join("\n");
  const isRead = (name: string): boolean => /\binputs\b/.test(code) && holdsWords(code, name);
  return Object.fromEntries(
    Object.entries(inputs).filter(([name]) => name === "month" || mapped.includes(name) || isRead(name)),
  );
}

export function compile({ draft, task, inputs, results }: Taught, tools: Toolbox): Compiled {
  const constants = draft.steps.flatMap(({ args }) => Object.values(args).filter(isConstant));
  const passed = constants.map((mapping) => evaluate(mapping, {}));
  const binder = createInputBinder(draft, inputs, task, passed);
  const steps: Step[] = [];
  const origins: Origin[] = [];
  const strays: Compiled["strays"] = [];
  const takenIds = (): string[] => [...draft.steps, ...steps].map(({ id }) => id);

  function onlyItemOf(items: string, what: string): string {
    const known = steps.find((step) => "script" in step && step.script === ONLY && step.args.items === items);
    const id = known?.id ?? freeName(`only ${what}`, takenIds());
    const about = "Go on only if there is exactly one.";
    if (!known) steps.push({ id, about, script: ONLY, args: { items, what: toConstant(what) } });
    return toMapping(["steps", id]);
  }

  function mappingAlong({ mapping: root, settled }: Origin, path: Path): string {
    return path.reduce<string>((mapping, key, at) => {
      const isOpenList = typeof key === "number" && canonical(path.slice(0, at)) !== canonical(settled ?? null);
      if (isOpenList) return onlyItemOf(mapping, String(path[at - 1] ?? "results"));
      return `${mapping}${typeof key === "number" ? "" : "."}${toMapping([key])}`;
    }, root);
  }

  function fromEarlier(argument: string, value: Json): string | undefined {
    if (value === null || typeof value === "boolean") return undefined;
    const scriptsFirst = origins.toSorted((a, b) => Number("tool" in a.step) - Number("tool" in b.step));
    for (const origin of scriptsFirst) {
      const path = pathTo(origin, argument, value, tools);
      if (path) return mappingAlong(origin, path);
    }
    return undefined;
  }

  function bind(argument: string, value: Json): string {
    const whole = binder.bind(argument, value) ?? fromEarlier(argument, value);
    if (whole) return whole;
    if (Array.isArray(value) && value.length > 0) return `[${value.map((item) => bind(argument, item)).join(", ")}]`;
    const fields = isObject(value) ? Object.entries(value) : [];
    if (fields.length > 0)
      return `{${fields.map(([key, item]) => `${toMapping([key])}: ${bind(key, item)}`).join(", ")}}`;
    const isLeaf = typeof value === "string" || typeof value === "number";
    if (isLeaf && (isIdName(argument) || isDate(value) || isTelling(value, false))) strays.push(value);
    return toConstant(value);
  }

  /** A search by name is followed by a step that asks when it finds none, or several. */
  function confirmed(step: ToolStep, origin: Origin): Origin {
    const [input] = mappingsOf(step).flatMap((mapping) => namesUnder("inputs", mapping));
    const settled = input && !step.each ? matchListIn(origin.result, binder.values[input] ?? null) : undefined;
    if (!input || !settled) return origin;
    const id = freeName(`${step.id} match`, takenIds());
    const args = { found: origin.mapping, list: toConstant(settled[0] ?? null), asked: toMapping(["inputs", input]) };
    steps.push({ id, about: "Settle on one match, or ask.", script: CONFIRM, args, confirms: input });
    return { ...origin, mapping: toMapping(["steps", id, "result"]), settled };
  }

  const redirected = (mapping: string): string =>
    mapping.replaceAll(/\bsteps\.(\w+)/g, (whole, id) => origins.find(({ step }) => step.id === id)?.mapping ?? whole);

  for (const written of draft.steps) {
    const args = Object.entries(written.args).map(([name, mapping]) => [
      name,
      isConstant(mapping) ? bind(name, evaluate(mapping, {})) : redirected(mapping),
    ]);
    const step = {
      ...written,
      args: Object.fromEntries(args),
      ...(written.each && { each: redirected(written.each) }),
    };
    steps.push(step);
    const origin = { step, mapping: toMapping(["steps", step.id]), result: results[step.id] ?? null };
    if (step.id !== ANSWER && !isWrite(step, tools)) origins.push("tool" in step ? confirmed(step, origin) : origin);
  }

  const ends = steps.filter((step) => step.id === ANSWER || isWrite(step, tools));
  const scripts = { ...draft.scripts, ...GUARD_SCRIPTS };
  const recipe = withoutDeadEnds({ ...draft, inputs: binder.declared, steps, scripts }, ends);
  return { recipe: { ...recipe, inputs: usedInputs(recipe) }, inputs: binder.values, strays };
}

// The taught run found one record, and the next may find none or several. These steps keep the method from guessing.

const ONLY = "only.js";
const CONFIRM = "confirm.js";

const GUARD_SCRIPTS = {
  [ONLY]: `export default function only({ items, what }) {
  if (items?.length === 1) return items[0];
  return { stop: \`I expected one of the \${what} and found \${items?.length ?? 0}, so I will not guess.\` };
}
`,
  [CONFIRM]: `// Each match carries the look-up's result as it would be if it had found that one alone.
export default function confirm({ found, list, asked }) {
  const matches = ((list ? found?.[list] : found) ?? []).map((item) => {
    const label = String(item.label ?? item.name ?? item.email ?? item.id);
    const value = String(item.label ? (item.value ?? label) : label);
    return { label, value, result: list ? { ...found, [list]: [item] } : [item] };
  });
  const wanted = [asked].flat().map((text) => String(text).toLowerCase());
  const exact = matches.filter(({ value }) => wanted.includes(value.toLowerCase()));
  return { matches: exact.length === 1 ? exact : matches };
}
`,
};

const NAMING_FIELDS = ["label", "name", "email", "id"];

/** Where a search's result lists the one record that bears the name which was asked for. */
function matchListIn(result: Json, asked: Json): Path | undefined {
  const lists: [Path, Json][] = isObject(result)
    ? Object.entries(result).map(([key, inner]) => [[key], inner])
    : [[[], result]];
  const names = [asked].flat().filter((text) => typeof text === "string");
  return lists.find(([[key], list]) => {
    const [item] = Array.isArray(list) && list.length === 1 ? list : [];
    if (!isObject(item)) return false;
    const own = NAMING_FIELDS.flatMap((field) => item[field] ?? []).join("\n");
    return key === "matches" || names.some((name) => holdsWords(own, name));
  })?.[0];
}
