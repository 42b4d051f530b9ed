import { compile } from "@jmespath-community/jmespath";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { KnackError, messageOf } from "../base/errors.ts";
import { isDeeperThan, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import { type Allowance, newAllowance, searchWithinLimits, type Tree } from "./mapping-limits.ts";

/** The nodes whose right side is evaluated on what their left side found. */
const LOOKS_INSIDE = /^(Subexpression|IndexExpression|.*Projection)$/;
const MOST_CACHED_TREES = 5000;
/** Whatever reads a mapping walks its tree by recursion. */
const MOST_TREE_DEPTH = 500;
const MOST_QUOTED_CHARS = 300;
const trees = new LRUCache<string, Tree>({ max: MOST_CACHED_TREES, memoMethod: (expression) => compile(expression) });

const parse = (expression: string): Tree => trees.memo(expression);
const quoted = (expression: string): string => `"${shorten(expression, MOST_QUOTED_CHARS)}"`;

function negatesTooLittle(node: unknown): boolean {
  if (Array.isArray(node)) return node.some(negatesTooLittle);
  if (!isObject(node) || node.type === "Literal") return false;
  const looksInside = LOOKS_INSIDE.test(String(node.type));
  return (
    (looksInside && isObject(node.left) && node.left.type === "NotExpression") ||
    Object.values(node).some(negatesTooLittle)
  );
}

/** A JMESPath expression. Text is written `'like this'`, and other constants between backticks. */
export const Mapping = z
  .string("Expected a JMESPath expression, written as text")
  .superRefine((expression, context) => {
    try {
      if (isDeeperThan(MOST_TREE_DEPTH, parse(expression))) throw new Error("it has too many parts inside one another");
      if (negatesTooLittle(parse(expression)))
        context.addIssue({
          code: "custom",
          message: `in ${quoted(expression)}, write !(a.b): !a.b means (!a).b, which is always null`,
        });
    } catch (error) {
      context.addIssue({ code: "custom", message: `${quoted(expression)} is not valid JMESPath: ${messageOf(error)}` });
    }
  });

export function evaluate(expression: string, data: JsonObject, allowance: Allowance = newAllowance()): Json {
  try {
    return searchWithinLimits(parse(expression), data, allowance);
  } catch (error) {
    const fault = error instanceof KnackError ? error.fault : "method";
    throw new KnackError(fault, `The mapping ${quoted(expression)} failed: ${messageOf(error)}`, { cause: error });
  }
}

/** JMESPath's own rule: empty text, lists and objects are false, and 0 is true. */
export function isTruthy(value: Json): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return value !== null && value !== false && value !== "";
}

function firstField(node: unknown): string | undefined {
  if (!isObject(node)) return undefined;
  return node.type === "Field" && typeof node.name === "string" ? node.name : firstField(node.left);
}

/** The names that a mapping looks up in the data itself, not in something that it has found. `*` is all of the data. */
export function rootsOf(expression: string): string[] {
  const visit = (node: unknown): string[] => {
    if (Array.isArray(node)) return node.flatMap(visit);
    if (!isObject(node) || node.type === "Literal" || node.type === "ExpressionReference") return [];
    if (node.type === "Field") return [String(node.name)];
    if (isRootOfData(node)) return ["*"];
    if (node.type === "Subexpression" && isRootOfData(node.left)) return visit(node.right);
    const looksInside = LOOKS_INSIDE.test(String(node.type)) || node.type === "Pipe";
    return visit(looksInside ? node.left : Object.values(node));
  };
  return [...new Set(visit(parse(expression)))];
}

/** The names read under a root, such as the step ids in `steps.a.x || steps.b`. `*` means that all of it is read. */
export function namesUnder(root: string, expression: string): string[] {
  const names = new Set<string>(rootsOf(expression).filter((name) => name === "*"));
  const isRoot = (node: unknown): boolean =>
    isObject(node) &&
    (node.type === "Field"
      ? node.name === root
      : node.type === "Subexpression" && isRootOfData(node.left) && isRoot(node.right));
  const visit = (node: unknown): void => {
    if (Array.isArray(node)) return node.forEach(visit);
    if (!isObject(node) || node.type === "Literal") return;
    if (isRoot(node)) return void names.add("*");
    if (node.type !== "Subexpression") return Object.values(node).forEach(visit);
    if (isRoot(node.left)) names.add(firstField(node.right) ?? "*");
    else visit(node.left);
    // A field to the right of a dot belongs to what stands on the left, whatever it is called.
    if (!isObject(node.right) || node.right.type !== "Field") visit(node.right);
  };
  visit(parse(expression));
  return [...names];
}

function isRootOfData(node: unknown): boolean {
  return isObject(node) && (node.type === "Root" || node.type === "Current");
}

export function toMapping(path: Path): string {
  return path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${/^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key)}`))
    .join("")
    .replace(/^\./, "");
}

/** A mapping that always gives this value. */
export function toConstant(value: Json): string {
  const isPlainText = typeof value === "string" && !/['\\]/.test(value);
  return isPlainText ? `'${value}'` : `\`${JSON.stringify(value).replaceAll("`", "\\u0060")}\``;
}
