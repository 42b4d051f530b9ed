// What an edit changes, found in syntax trees, so that comments and formatting count for nothing.
// Scripts and mappings both parse to objects with a `type`, and one comparison serves for both.
import { hash } from "node:crypto";
import { diffArrays } from "diff";
import { isObject } from "../../base/json.ts";

export type ParsedNode = { type: string } & Record<string, unknown>;

export interface Syntax {
  node: ParsedNode;
  parent: Syntax | undefined;
  /** The parent's field that holds it, such as `test` or `left`. */
  role: string;
  children: Syntax[];
  /** The node without its children. */
  label: string;
  /** The node with all that is inside it. */
  hash: string;
}

export interface Change {
  syntax: Syntax;
  /** Whether the other version has the same code in another place. */
  isMoved: boolean;
}

const FORMATTING = new Set(["start", "end", "loc", "raw", "shorthand"]);
/** An entry of a table means something else under another key, so moved data counts as changed throughout. */
const DATA = new Set(["ObjectExpression", "ArrayExpression", "Property"]);
const JUNCTIONS = new Set(["LogicalExpression", "AndExpression", "OrExpression"]);
const COMPARISON = /^(?:[<>]=?|[=!]==?|!|in|instanceof)$/;

const isNode = (value: unknown): value is ParsedNode => isObject(value) && typeof value.type === "string";

/** `!a ? x : y` is `a ? y : x` for any `a`, so turning one into the other is no change. */
function withoutNegatedTest(node: ParsedNode): ParsedNode {
  const { type, test, consequent, alternate } = node;
  if (type !== "ConditionalExpression" || !isNode(test) || test.operator !== "!") return node;
  return withoutNegatedTest({ ...node, test: test.argument, consequent: alternate, alternate: consequent });
}

export function treeOf(parsed: ParsedNode, parent?: Syntax, role: string = ""): Syntax {
  const node = withoutNegatedTest(parsed);
  const syntax: Syntax = { node, parent, role, children: [], label: "", hash: "" };
  const own: unknown[] = [];
  for (const [field, value] of Object.entries(node)) {
    if (FORMATTING.has(field)) continue;
    const items = [value].flat();
    // A constant's value is data, whatever its shape, and a property's plain key is no code either.
    if (node.type === "Literal") own.push(value);
    else if (field === "key" && !node.computed && isNode(value)) own.push(value.name ?? value.value);
    else if (items.some(isNode))
      syntax.children.push(...items.filter(isNode).map((child) => treeOf(child, syntax, field)));
    else own.push(...items.filter((item) => item !== null));
  }
  syntax.label = JSON.stringify(own, (_key, value: unknown) => (typeof value === "bigint" ? `${value}n` : value));
  syntax.hash = hash("sha1", syntax.label + syntax.children.map((child) => child.role + child.hash).join());
  return syntax;
}

export function descendantsOf(syntax: Syntax): Syntax[] {
  return [syntax, ...syntax.children.flatMap(descendantsOf)];
}

/** The node itself, then each one around it. */
export function ancestryOf(syntax: Syntax | undefined): Syntax[] {
  return syntax ? [syntax, ...ancestryOf(syntax.parent)] : [];
}

/** Whether its value decides which code runs next. */
export function decides({ role, parent }: Syntax): boolean {
  if (!parent) return false;
  if (JUNCTIONS.has(parent.node.type)) return role === "left" || decides(parent);
  return ["test", "condition", "when"].includes(role) && parent.node.type !== "SwitchCase";
}

export function isJunction({ node }: Syntax): boolean {
  return JUNCTIONS.has(node.type);
}

/** Whether it is true or false by its nature, wherever it stands. */
export function compares({ node }: Syntax): boolean {
  return node.type === "Comparator" || node.type === "NotExpression" || COMPARISON.test(String(node.operator));
}

interface Unmatched {
  removed: Syntax[];
  added: Syntax[];
}

/** Pairs the items that have the same key, in order, and gives each run of the others. */
function align(
  before: Syntax[],
  after: Syntax[],
  key: "hash" | "label",
): { pairs: [Syntax, Syntax][]; runs: Unmatched[] } {
  const [olds, news] = [[...before], [...after]];
  const pairs: [Syntax, Syntax][] = [];
  let run: Unmatched = { removed: [], added: [] };
  const runs = [run];
  const keysOf = (items: Syntax[]): string[] => items.map((item) => item[key]);
  for (const { added, removed, count } of diffArrays(keysOf(before), keysOf(after))) {
    if (added) run.added.push(...news.splice(0, count));
    else if (removed) run.removed.push(...olds.splice(0, count));
    else {
      for (const old of olds.splice(0, count)) pairs.push([old, news.shift() ?? old]);
      runs.push((run = { removed: [], added: [] }));
    }
  }
  return { pairs, runs };
}

/** The largest subtrees that have no counterpart in the other version. */
function unmatchedIn(before: Syntax[], after: Syntax[]): Unmatched[] {
  return align(before, after, "hash").runs.flatMap(({ removed, added }) => {
    const { pairs, runs } = align(removed, added, "label");
    return [...runs, ...pairs.flatMap(unmatchedInside)];
  });
}

function unmatchedInside([before, after]: [Syntax, Syntax]): Unmatched[] {
  const roles = new Set([...before.children, ...after.children].map(({ role }) => role));
  const childrenOf = ({ children }: Syntax, wanted: string): Syntax[] => children.filter(({ role }) => role === wanted);
  return [...roles].flatMap((role) => unmatchedIn(childrenOf(before, role), childrenOf(after, role)));
}

/** Of code that has only moved, the top alone is changed. */
function changesIn(unmatched: Syntax[], ofOther: Syntax[]): Change[] {
  const known = new Set(ofOther.flatMap(descendantsOf).map((syntax) => syntax.hash));
  const visit = (syntax: Syntax): Change[] => {
    const isMoved = known.has(syntax.hash);
    const inner = isMoved && !DATA.has(syntax.node.type) ? [] : syntax.children.flatMap(visit);
    return [{ syntax, isMoved }, ...inner];
  };
  return unmatched.flatMap(visit);
}

export function changesBetween(before: Syntax[], after: Syntax[]): { removed: Change[]; added: Change[] } {
  const runs = unmatchedIn(before, after);
  const [removed, added] = [runs.flatMap((run) => run.removed), runs.flatMap((run) => run.added)];
  return { removed: changesIn(removed, added), added: changesIn(added, removed) };
}

/** What a piece of code gave when a replay reached it. `absent` is null or undefined. */
export type Value = "true" | "false" | "absent";

/** A piece of code, and what the replays have to make it give. */
export interface Probe {
  syntax: Syntax;
  /** Each entry is met by any one of its values. `lack` says what is wrong if it is not. */
  needs: { anyOf: Value[]; lack: string }[];
}

export const REACHED: Probe["needs"] = [{ anyOf: ["true", "false", "absent"], lack: "is never reached" }];
export const GIVEN: Probe["needs"] = [...REACHED, { anyOf: ["true", "false"], lack: "never has a value" }];
export const GIVEN_AND_ABSENT: Probe["needs"] = [...GIVEN, { anyOf: ["absent"], lack: "is never missing" }];
export const BOTH_WAYS: Probe["needs"] = [
  ...REACHED,
  { anyOf: ["true"], lack: "is never true" },
  { anyOf: ["false", "absent"], lack: "is never false" },
];
