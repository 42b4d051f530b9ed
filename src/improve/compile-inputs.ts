// Which of the agent loop's arguments came from the request, and so become inputs.
import { canonical, type Json, type JsonObject, valueAt } from "../base/json.ts";
import type { Task } from "../base/task.ts";
import { freeName, holdsWords } from "../base/text.ts";
import { toMapping } from "../method/mapping.ts";
import type { Input, Recipe } from "../method/recipe.ts";
import { isSaid } from "../work/agent/worksheet.ts";
import { findCandidates } from "../work/inputs/candidates.ts";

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
export function createInputBinder(draft: Recipe, given: JsonObject, task: Task, passed: Json[]): InputBinder {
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
