// Small mechanical edits of a script, found in its syntax tree.
import { type AnyNode, parse } from "acorn";
import { full } from "acorn-walk";
import type { Recipe } from "../../src/method/recipe.ts";
import type { Revision } from "./revision.ts";

export interface Edit {
  file: string;
  /** Such as `lines.js:12: "a && b" → "a || b"`. */
  description: string;
  source: string;
  /** The code that it replaces. */
  node: AnyNode;
}

/** The texts that could stand in a node's place. */
export type Rewriter = (node: AnyNode, textOf: (node: AnyNode) => string) => string[];

const OPERATORS: Record<string, string[]> = {
  "+": ["-"],
  "-": ["+"],
  "*": ["/"],
  "/": ["*"],
  "<": ["<=", ">"],
  "<=": ["<", ">"],
  ">": [">=", "<"],
  ">=": [">", "<"],
  "===": ["!=="],
  "!==": ["==="],
  "==": ["!="],
  "!=": ["=="],
  "&&": ["||"],
  "||": ["&&"],
  "??": ["&&"],
};
const METHODS = new Map(
  Object.entries({
    some: "every",
    every: "some",
    find: "findLast",
    findLast: "find",
    min: "max",
    max: "min",
    round: "floor",
    pop: "shift",
  }),
);
const OPTIONAL_CALLS = new Set(["filter", "sort", "toSorted", "slice", "reverse", "toLowerCase", "toUpperCase"]);

export const mutate: Rewriter = (node, textOf) => {
  switch (node.type) {
    case "BinaryExpression":
    case "LogicalExpression": {
      const [left, right] = [`(${textOf(node.left)})`, `(${textOf(node.right)})`];
      const swapped = (OPERATORS[node.operator] ?? []).map((operator) => `(${left} ${operator} ${right})`);
      return node.type === "LogicalExpression" ? [...swapped, left, right] : swapped;
    }
    case "UnaryExpression":
      return ["!", "-"].includes(node.operator) ? [`(${textOf(node.argument)})`] : [];
    case "ConditionalExpression":
      return [node.consequent, node.alternate].map((branch) => `(${textOf(branch)})`);
    case "IfStatement":
      return [node.alternate ? textOf(node.alternate) : ";", textOf(node.consequent)];
    case "Literal":
      if (typeof node.value === "number") return [`(${node.value + 1})`, `(${node.value - 1})`];
      return typeof node.value === "string" && /^[a-z_]+$/.test(node.value) ? [`"${node.value}x"`] : [];
    case "ArrayExpression":
      return node.elements.map(
        (gone) => `[${node.elements.flatMap((one) => (one && one !== gone ? textOf(one) : [])).join(", ")}]`,
      );
    case "CallExpression": {
      const { callee } = node;
      if (callee.type !== "MemberExpression" || callee.property.type !== "Identifier") return [];
      const [object, { name }, args] = [
        `(${textOf(callee.object)})`,
        callee.property,
        node.arguments.map(textOf).join(", "),
      ];
      if (name === "abs") return [`(${args})`];
      if (METHODS.has(name)) return [`${object}${callee.optional ? "?." : "."}${METHODS.get(name)}(${args})`];
      return OPTIONAL_CALLS.has(name) ? [object] : [];
    }
    default:
      return [];
  }
};

const MIRRORED: Record<string, string> = { "===": "===", "!==": "!==", "<": ">", ">": "<", "<=": ">=", ">=": "<=" };

/** Each keeps the script's meaning. */
export const refactor: Rewriter = (node, textOf) => {
  if (node.type === "BinaryExpression" && MIRRORED[node.operator])
    return [`((${textOf(node.right)}) ${MIRRORED[node.operator]} (${textOf(node.left)}))`];
  if (node.type === "ConditionalExpression")
    return [`(!(${textOf(node.test)}) ? ${textOf(node.alternate)} : ${textOf(node.consequent)})`];
  if (node.type === "ArrowFunctionExpression" && node.expression)
    return [`(${node.params.map(textOf).join(", ")}) => { const result = ${textOf(node.body)}; return result; }`];
  return [];
};

const brief = (text: string): string => JSON.stringify(text.replaceAll(/\s+/g, " ").slice(0, 120));

export function editsOf({ scripts }: Recipe, rewrite: Rewriter): Edit[] {
  const edits: Edit[] = [];
  for (const [file, source] of Object.entries(scripts)) {
    const textOf = ({ start, end }: AnyNode): string => source.slice(start, end);
    full(parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true }), (node) => {
      // A script that cannot be loaded would be too easy to catch.
      if (node.type === "Literal" && node.value === "knack") return;
      for (const text of rewrite(node, textOf)) {
        const description = `${file}:${node.loc?.start.line}: ${brief(textOf(node))} → ${brief(text)}`;
        edits.push({ file, description, node, source: source.slice(0, node.start) + text + source.slice(node.end) });
      }
    });
  }
  return edits;
}

export function withScripts(recipe: Recipe, scripts: Record<string, string>): Recipe {
  return { ...recipe, scripts: { ...recipe.scripts, ...scripts } };
}

export const asRevision = (recipe: Recipe, { file, source, description }: Edit): Revision => ({
  description,
  change: { recipe: withScripts(recipe, { [file]: source }) },
});
