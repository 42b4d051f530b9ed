// What the replays must show of changed steps and mappings. The runner keeps each step's result, so a replay's
// mappings can be evaluated again afterwards, by an interpreter that tells what each part gave.
import { compile, TreeInterpreter } from "@jmespath-community/jmespath";
import type { Json, JsonObject } from "../../base/json.ts";
import { isTruthy } from "../../method/mapping.ts";
import type { Recipe, Step } from "../../method/recipe.ts";
import type { Replayed } from "../replay.ts";
import {
  ancestryOf,
  BOTH_WAYS,
  type Change,
  compares,
  decides,
  descendantsOf,
  GIVEN,
  type ParsedNode,
  type Probe,
  REACHED,
  type Syntax,
  treeOf,
  type Value,
} from "./syntax.ts";

type Expression = ReturnType<typeof compile>;

/** The interpreter visits only what these hold. */
const UNPROBED = new Set(["Argument", "KeyValuePair"]);
/** The interpreter copies some nodes, and a copy keeps this. */
const SYNTAX = Symbol("syntax");
const REPORT = "the report";

function stepNode(step: Step): ParsedNode {
  const { when, each, args } = step;
  const kind = "tool" in step ? step.tool : "script" in step ? step.script : [step.prompt, step.result];
  return {
    type: "Step",
    does: JSON.stringify(kind),
    when: when ? [compile(when)] : [],
    each: each ? [compile(each)] : [],
    args: Object.entries(args).map(([name, mapping]) => ({ type: "Argument", name, value: compile(mapping) })),
  };
}

/** One tree for each step, in their order, and a last one for the report. */
export function stepTrees({ steps, report }: Recipe): Syntax[] {
  const nodes = [...steps.map(stepNode), { type: "Step", args: [{ type: "Argument", value: compile(report) }] }];
  const trees = nodes.map((node, index) => treeOf(node, undefined, steps[index]?.id ?? REPORT));
  for (const syntax of trees.flatMap(descendantsOf)) Object.assign(syntax.node, { [SYNTAX]: syntax });
  return trees;
}

/** Such as `method.yaml: part of "when" in the step search`. */
export function quoteMapping(syntax: Syntax): string {
  const [step, field, mapping] = ancestryOf(syntax).reverse();
  const place = step?.role === REPORT ? REPORT : `the step ${step?.role}`;
  if (!field) return `method.yaml: ${place}`;
  const isWhole = syntax === (field.role === "args" ? mapping : field);
  const name = field.role === "args" ? (field.node.name ?? "report") : field.role;
  return `method.yaml: ${isWhole ? "" : "a changed part of "}"${String(name)}" in ${place}`;
}

export function mappingProbes({ syntax }: Change): Probe[] {
  const around = ancestryOf(syntax).filter(({ node }) => node.type !== "Literal");
  const condition = around.find((one) => decides(one) || compares(one));
  const own = { syntax, needs: syntax.node.type === "Literal" ? REACHED : GIVEN };
  return [
    ...(UNPROBED.has(syntax.node.type) ? [] : [own]),
    ...(condition ? [{ syntax: condition, needs: BOTH_WAYS }] : []),
  ];
}

type Listener = (syntax: Syntax, value: Value) => void;

function listeningEvaluator(onSeen: Listener): (syntax: Syntax, data: JsonObject) => Json {
  const interpreter = TreeInterpreter.withScope({});
  const visit = interpreter.visit.bind(interpreter);
  interpreter.visit = (node: Expression & { [SYNTAX]?: Syntax }, current) => {
    const result = visit(node, current);
    const value = (result ?? null) as Json;
    if (node[SYNTAX]) onSeen(node[SYNTAX], value === null ? "absent" : isTruthy(value) ? "true" : "false");
    return result;
  };
  return (syntax, data) => interpreter.search(syntax.node as Expression, data) ?? null;
}

function evaluateStep(step: Syntax, data: JsonObject, onSeen: Listener): void {
  const evaluate = listeningEvaluator(onSeen);
  const { when: [when] = [], each: [each] = [], args = [] } = Object.groupBy(step.children, ({ role }) => role);
  if (when && !isTruthy(evaluate(when, data))) return;
  const items = each ? evaluate(each, data) : [null];
  for (const item of Array.isArray(items) ? items : []) {
    onSeen(step, "true");
    for (const mapping of args.flatMap(({ children }) => children)) evaluate(mapping, { ...data, item });
  }
}

/** Tells what each part of the mappings gave in this replay. */
export function listenToMappings(trees: Syntax[], replayed: Replayed, onSeen: Listener): void {
  const { steps, trace, ending, evidence } = replayed;
  // A mapping may be what failed, and a failure shows nothing of the code.
  if (ending.kind === "failed") return;
  const data = { inputs: evidence.inputs, task: evidence.task, steps };
  const wasStarted = ({ role: id }: Syntax): boolean =>
    ending.kind === "reported" || id in steps || trace.some(({ step }) => step === id);
  for (const step of trees.filter(wasStarted)) evaluateStep(step, data, onSeen);
}
