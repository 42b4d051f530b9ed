// A mapping runs in the server's own process, and JMESPath can double a value at every step. So the library's
// interpreter is watched, node by node, and stopped at the limits below.
import { type compile, TreeInterpreter } from "@jmespath-community/jmespath";
import { KnackError } from "../base/errors.ts";
import { type Json, type JsonObject, MOST_JSON_DEPTH } from "../base/json.ts";

export type Tree = ReturnType<typeof compile>;
type Interpreter = typeof TreeInterpreter;

/** As for a script's result. It counts about one for each character of the value as JSON. */
const MOST_SIZE = 16 * 1024 * 1024;
/** Processor time, so that a busy machine fails no mapping. */
const MOST_CPU_MS = 500;
/** Reading the processor's clock costs far more than a node does. */
const WORK_BETWEEN_CLOCK_READS = 2000;
/** A smaller value is quicker to measure again than to remember. */
const SMALLEST_REMEMBERED = 500;

/** The nodes that can give more than they were given. */
const BUILDING = new Set([
  "MultiSelectList",
  "MultiSelectHash",
  "Function",
  "Projection",
  "FilterProjection",
  "ValueProjection",
]);

/** The time and memory that several mappings share, such as those of one step. */
export interface Allowance {
  work: number;
  /** The characters of all the texts that functions have returned, whether or not they were kept. */
  written: number;
  /** Set at the first reading of the clock, which most mappings never get to. */
  deadlineMs?: number;
}

export const newAllowance = (): Allowance => ({ work: 0, written: 0 });

interface Extent {
  size: number;
  depth: number;
}

const extents = new WeakMap<object, Extent>();

/** `[@, @]` holds one value twice, so it is measured once and counted twice, as it would be written out. */
function extentOf(value: unknown): Extent {
  if (typeof value === "string") return { size: value.length + 3, depth: 0 };
  if (typeof value !== "object" || value === null) return { size: 2, depth: 0 };
  const known = extents.get(value);
  if (known) return known;
  const extent = { size: Array.isArray(value) ? 2 : Object.keys(value).join('"":').length + 2, depth: 1 };
  for (const item of Object.values(value)) {
    const inner = extentOf(item);
    extent.size += inner.size;
    extent.depth = Math.max(extent.depth, inner.depth + 1);
    if (extent.size > MOST_SIZE) break;
  }
  if (extent.size >= SMALLEST_REMEMBERED) extents.set(value, extent);
  return extent;
}

/** The characters that a function may write or compare, for those whose one call can cost more than its arguments. */
function worstCostOf(name: string, [first, second, third, fourth]: unknown[]): number {
  const lengthOf = (value: unknown): number => (typeof value === "string" || Array.isArray(value) ? value.length : 0);
  switch (name) {
    case "join":
    case "find_last":
      return lengthOf(first) * lengthOf(second);
    case "pad_left":
    case "pad_right":
      return Number(second);
    case "replace":
      if (!fourth) return String(first).split(String(second)).length * lengthOf(third);
      // With a count, the library lets $` and $' copy the text around each match.
      if (/\$[`'&]/.test(String(third))) return Infinity;
      return Number(fourth) * (lengthOf(first) + Number(fourth) * lengthOf(third) + 100);
    case "sort":
      return extentOf(first).size * Math.log2(lengthOf(first) + 1);
    case "trim":
    case "trim_right":
      return lengthOf(first) ** 2 / 16;
    default:
      return 0;
  }
}

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** That of the mapping under way. Evaluation is synchronous, so there is only ever one. */
let allowance = newAllowance();

function spend(work: number): void {
  allowance.work += work;
  if (allowance.work < WORK_BETWEEN_CLOCK_READS) return;
  allowance.work = 0;
  const now = cpuMs();
  allowance.deadlineMs ??= now + MOST_CPU_MS;
  if (now > allowance.deadlineMs) throw new KnackError("limit", `it ran longer than its limit of ${MOST_CPU_MS} ms`);
}

function checkResult(node: Tree, result: unknown): void {
  if (typeof result === "string") spend(result.length);
  // A comparison walks both of its sides, whatever their size.
  else if (node.type === "Comparator") spend(WORK_BETWEEN_CLOCK_READS / 4);
  else spend(Array.isArray(result) ? result.length + 1 : 1);
  if (!BUILDING.has(node.type)) return;
  const { size, depth } = extentOf(result);
  if (typeof result === "string") allowance.written += size;
  if (size > MOST_SIZE || allowance.written > 4 * MOST_SIZE)
    throw new KnackError("limit", `it builds more than the limit of ${MOST_SIZE} bytes`);
  if (depth > MOST_JSON_DEPTH) throw new KnackError("limit", `it nests deeper than ${MOST_JSON_DEPTH} levels`);
}

/** The library has no hook for this, so three of an interpreter's methods are wrapped. */
function withLimits(interpreter: Interpreter): Interpreter {
  const { runtime } = interpreter;
  const visit = interpreter.visit.bind(interpreter);
  const withScope = interpreter.withScope.bind(interpreter);
  const callFunction = runtime.callFunction.bind(runtime);
  interpreter.visit = (node, value) => {
    const result = visit(node, value);
    checkResult(node, result);
    return result;
  };
  // Each `let` gets an interpreter of its own.
  interpreter.withScope = (scope) => withLimits(withScope(scope));
  runtime.callFunction = (name, args) => {
    if (worstCostOf(name, args) > MOST_SIZE) throw new KnackError("limit", `${name}() was given too much to work on`);
    spend(WORK_BETWEEN_CLOCK_READS / 2);
    return callFunction(name, args);
  };
  return interpreter;
}

const limited = withLimits(TreeInterpreter);

export function searchWithinLimits(tree: Tree, data: JsonObject, shared: Allowance): Json {
  allowance = shared;
  return limited.search(tree, data) ?? null;
}
