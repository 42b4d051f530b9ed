// What the replays must show of a changed script, and a copy of the script that tells whether they do.
import { parse, type Program } from "acorn";
import { z } from "zod";
import { Json } from "../../base/json.ts";
import { shorten } from "../../base/text.ts";
import type { Files } from "../../method/folder.ts";
import type { Sandbox } from "../../sandbox/types.ts";
import {
  ancestryOf,
  BOTH_WAYS,
  type Change,
  compares,
  decides,
  GIVEN_AND_ABSENT,
  isJunction,
  type Probe,
  REACHED,
  type Syntax,
  treeOf,
  type Value,
} from "./syntax.ts";

const CONSTANTS = new Set(["Literal", "TemplateLiteral", "ObjectExpression", "ArrayExpression"]);
const LONGEST_QUOTE = 70;

// No method's own file can begin with a dot.
const PROBES_FILE = ".probes.js";
const ENTRY_FILE = ".entry.js";
const PROBES_SOURCE = `export const seen = new Map();
export function probe(id, value) {
  const kind = value ? "true" : value === null || value === undefined ? "absent" : "false";
  seen.set(id + kind, [id, kind]);
  return value;
}`;
const ProbedResult = z.object({ result: Json, seen: z.array(z.tuple([z.int(), z.enum(["true", "false", "absent"])])) });

/** A parent may hold a script that does not parse, and then all of the mended one is new. */
function programOf(source: string): Program | null {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType: "module" });
  } catch {
    return null;
  }
}

export function scriptTrees(scripts: Files): Syntax[] {
  return Object.entries(scripts)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, source]) => treeOf({ type: "File", name, program: programOf(source) }));
}

function placeOf(syntax: Syntax): { file: string; start: number; end: number } {
  const file = String(ancestryOf(syntax).at(-1)?.node.name);
  return { file, start: Number(syntax.node.start), end: Number(syntax.node.end) };
}

/** Such as `lines.js:12: amount > 0`. */
export function quoteScript(syntax: Syntax, scripts: Files): string {
  const { file, start, end } = placeOf(syntax);
  const source = scripts[file] ?? "";
  const line = source.slice(0, start).split("\n").length;
  return `${file}:${line}: ${shorten(source.slice(start, end).replaceAll(/\s+/g, " "), LONGEST_QUOTE)}`;
}

const isFunction = ({ node }: Syntax): boolean => node.type.includes("Function");
const isListed = ({ parent }: Syntax): boolean => /^(Program|BlockStatement|SwitchCase)$/.test(parent?.node.type ?? "");

function isStatement(syntax: Syntax): boolean {
  const { role, parent } = syntax;
  const isBody = /^(If|For|While|DoWhile)/.test(parent?.node.type ?? "") || isListed(syntax);
  return isBody && ["body", "consequent", "alternate"].includes(role);
}

/** A statement, or an expression that may be passed over when its statement runs. */
function isBranch(syntax: Syntax): boolean {
  const { role, parent, node } = syntax;
  const around = parent?.node.type;
  if (around === "ArrowFunctionExpression") return role === "body" && node.type !== "BlockStatement";
  if (around === "AssignmentPattern" || around === "LogicalExpression") return role === "right";
  return around === "ConditionalExpression" || isStatement(syntax);
}

/** The node and the expressions around it, as far as its own statement or function. */
function expressionsAround(syntax: Syntax): Syntax[] {
  const ancestry = ancestryOf(syntax);
  return ancestry.slice(
    0,
    Math.max(
      0,
      ancestry.findIndex((one) => isStatement(one) || isFunction(one)),
    ),
  );
}

function conditionAround({ syntax, isMoved }: Change): Syntax | undefined {
  const isCondition = (one: Syntax): boolean => decides(one) || (compares(one) && !(isMoved && one === syntax));
  return expressionsAround(syntax).find((one) => isCondition(one) && !CONSTANTS.has(one.node.type));
}

export function branchAround(syntax: Syntax): Syntax | undefined {
  return ancestryOf(syntax).find(isBranch);
}

export function scriptProbes(change: Change): Probe[] {
  const { node, children } = change.syntax;
  const [branch, condition] = [branchAround(change.syntax), conditionAround(change)];
  const isDefaulted = condition?.role === "left" && condition.parent?.node.operator === "??";
  const isOptional = node.type === "MemberExpression" && node.optional && !change.isMoved;
  const optional = isOptional ? children.find(({ role }) => role === "object") : undefined;
  return [
    ...(branch ? [{ syntax: branch, needs: REACHED }] : []),
    ...(condition ? [{ syntax: condition, needs: isDefaulted ? GIVEN_AND_ABSENT : BOTH_WAYS }] : []),
    ...(optional ? [{ syntax: optional, needs: GIVEN_AND_ABSENT }] : []),
  ];
}

/** The scripts, with each of these pieces reporting its value under its place in the list. */
export function withProbes(scripts: Files, probed: Syntax[]): Files {
  const insertions = probed.flatMap((syntax, id) => {
    const { file, start, end } = placeOf(syntax);
    const depth = ancestryOf(syntax).length;
    const [open, close] = wrapping(syntax, id);
    // Where several meet, those that close come first, from the inside out.
    return [
      { file, at: start, order: depth, text: open },
      { file, at: end, order: -depth, text: close },
    ];
  });
  insertions.sort((a, b) => b.at - a.at || b.order - a.order);
  const copy = { ...scripts };
  for (const { file, at, text } of insertions)
    copy[file] = `${copy[file]?.slice(0, at)}${text}${copy[file]?.slice(at)}`;
  for (const file of new Set(insertions.map((one) => one.file)))
    copy[file] += `\nimport { probe as $probe } from "./${PROBES_FILE}";`;
  return { ...copy, [PROBES_FILE]: PROBES_SOURCE };
}

function wrapping(syntax: Syntax, id: number): [open: string, close: string] {
  if (!isStatement(syntax)) return [` $probe(${id}, (`, "))"];
  return isListed(syntax) ? [`$probe(${id}); `, ""] : [`{ $probe(${id}); `, " }"];
}

/** Runs scripts that have probes, and hands on what those saw. A script that throws reports nothing. */
export function listeningSandbox(sandbox: Sandbox, onSeen: (id: number, value: Value) => void): Sandbox {
  return {
    ...sandbox,
    async run(call) {
      const entry = `import main from "./${call.entry}";
import { seen } from "./${PROBES_FILE}";
export default (input) => ({ result: main(input), seen: [...seen.values()] });`;
      const files = { ...call.files, [ENTRY_FILE]: entry };
      const { result, seen } = ProbedResult.parse(await sandbox.run({ ...call, files, entry: ENTRY_FILE }));
      for (const [id, value] of seen) onSeen(id, value);
      return result;
    },
  };
}

/**
 * Code can be reached while nothing comes of it, as a label does whose figure is 0 and left out. So each changed text,
 * number, list item and added or dropped condition is put in other ways, and each way has to change an answer.
 */
export interface Alteration {
  syntax: Syntax;
  /** `$&` stands for the code as it is. */
  replacement: string;
}

const isText = ({ node, parent }: Syntax): boolean =>
  (node.type === "TemplateLiteral" || (node.type === "Literal" && typeof node.value === "string")) &&
  !/^(Import|Export|Tagged)/.test(parent?.node.type ?? "");

function alterationsOf(change: Change): Alteration[] {
  const { syntax, isMoved } = change;
  const as = (...replacements: string[]): Alteration[] => replacements.map((replacement) => ({ syntax, replacement }));
  const text = expressionsAround(syntax).find((one) => isText(one) || decides(one));
  if (text && isText(text))
    return isMoved && conditionAround(change) ? [] : [{ syntax: text, replacement: '($& + "~")' }];
  if (isMoved) return [];
  const { type, value, regex } = syntax.node;
  if (type === "Literal" && typeof value === "number" && value !== 0) return as("($& + 1)", "($& - 1)");
  if (type === "Literal" && typeof value === "boolean") return as("(!$&)");
  // No replay can show which texts a pattern would match, so this one never changes an answer.
  if (regex) return as("$&");
  return syntax.parent?.node.type === "ArrayExpression" ? as("...[]") : [];
}

/** Loops are left out, since one whose condition is forced may never end. */
const isSimpleCondition = ({ syntax }: Change): boolean =>
  decides(syntax) && !isJunction(syntax) && !/^(For|While|DoWhile)/.test(syntax.parent?.node.type ?? "");

export function scriptAlterations(changes: Change[], ofOther: Change[]): Alteration[] {
  const conditions = changes.filter(isSimpleCondition);
  const hasMore = conditions.length > ofOther.filter(isSimpleCondition).length;
  const forced = conditions
    .filter(({ syntax, isMoved }) => hasMore && !isMoved && !CONSTANTS.has(syntax.node.type))
    .flatMap(({ syntax }) => {
      const ways = syntax.parent?.node.operator === "??" ? ["($& ?? 0)", "(null)"] : ["($& || true)", "($& && null)"];
      return ways.map((replacement) => ({ syntax, replacement }));
    });
  return [...forced, ...changes.flatMap(alterationsOf)];
}

/**
 * What the edit no longer reads: a field or a method that its code has lost, or a name that became a constant. Equal
 * answers then show only that the cases are alike there, as when all are in dollars, or no list has a second match.
 */
export function droppedReads(removed: Change[], added: Change[]): Syntax[] {
  const positionOf = ({ role, parent }: Syntax): string => `${parent?.label} ${role}`;
  const constants = added.flatMap(({ syntax, isMoved }) =>
    !isMoved && syntax.node.type === "Literal" ? [positionOf(syntax)] : [],
  );
  return removed.flatMap(({ syntax, isMoved }) => {
    if (isMoved || syntax.node.type !== "Identifier") return [];
    return syntax.role === "property" || constants.includes(positionOf(syntax)) ? [syntax] : [];
  });
}

export function withAlteration(scripts: Files, { syntax, replacement }: Alteration): Files {
  const { file, start, end } = placeOf(syntax);
  const source = scripts[file] ?? "";
  const altered = replacement.replace("$&", () => `(${source.slice(start, end)})`);
  return { ...scripts, [file]: `${source.slice(0, start)} ${altered}${source.slice(end)}` };
}
