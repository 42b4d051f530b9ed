import type { z } from "zod";
import { describeIssues, KnackError } from "../base/errors.ts";
import { type Json, type JsonObject, type Path } from "../base/json.ts";
import { memoize } from "../base/memoize.ts";
import type { Block, Delivery, Task } from "../base/task.ts";
import { oneLine } from "../base/text.ts";
import type { Scope } from "./profile.ts";
import type { Report } from "./report.ts";

/**
 * What a result's fields mean, for replaying in disguise. Each entry is the end of a dotted path without list indexes:
 * `amount` matches at any depth, `lines.id` only the id of a line, and `^id` only at the top. `*` stands for one key.
 */
export interface FieldKinds {
  /** Ids of a customer or of their records. Not product, price or coupon ids, which a lesson may fairly name. */
  ids: string[];
  /** Names, addresses and the like. */
  personal: string[];
  /** Every amount of money, as a number or a decimal string. */
  money: string[];
  /** Text that the team or the service wrote. Any other may be a customer's, and is hidden from a model that learns. */
  team?: string[];
  /** The addresses of the service's own pages, where `{id}` stands for any of the `ids`. A revision may link to them. */
  links?: string[];
}

interface ToolContext extends Delivery {
  task: Task;
  /** Lays a report out as a note, with the method's version and any word on what it corrects. */
  layOut(report: Report): Block[];
  /** Tells what a read will probably give, so that the reads that depend on it can be sent while it makes sure. */
  foresee?(result: Json): void;
}

interface ToolFacts {
  name: string;
  description: string;
  effect: "read" | "write";
  /** A write that only leaves an internal note. It is sent when a note was asked for, and offered otherwise. */
  isNote?: boolean;
  /** What a model needs to know to read the result rightly. */
  notes: string;
  /** The notes are a team's own, and may also say how to call it. */
  hasNotesOnCalling?: boolean;
  fields: FieldKinds;
  /** Who may call it, and where, whatever the scope of the method that does. */
  scope?: Omit<Scope, "owners" | "tools">;
}

/**
 * One attempt at one call; the host retries. A record that does not exist is a result, not an error, so that it can
 * be replayed. An outage is a `ServiceError`. A result that is a part of what there is has `hasMore`, or sentences in
 * `notRead`, which name nobody and go into the answer.
 */
export interface Tool extends ToolFacts {
  input: z.ZodType;
  run(args: JsonObject, context: ToolContext): Promise<Json>;
}

export type Toolbox = ReadonlyMap<string, Tool>;

export function parseArguments<Schema extends z.ZodType>(
  tool: string,
  schema: Schema,
  args: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(args);
  if (!parsed.success) throw new KnackError("method", `${tool} was given ${describeIssues(parsed.error)}`);
  return parsed.data;
}

const NAME_KEY = /name|email|label|title|subject|author/i;

/** Customers choose their own names. `personal` is a tool's list of such fields, whose messages keep their lines. */
export function withOneLineNames(result: unknown, personal: string[] = []): Json {
  const isName = (key: string): boolean =>
    NAME_KEY.test(key) || (!/^(text|body)$/.test(key) && personal.some((field) => field.endsWith(key)));
  const flatten = (key: string, value: unknown): unknown =>
    typeof value === "string" && isName(key) ? oneLine(value) : value;
  return JSON.parse(JSON.stringify(result, flatten) ?? "null") as Json;
}

export function defineTool<Input extends z.ZodType>(
  tool: ToolFacts & { input: Input; run(args: z.output<Input>, context: ToolContext): Promise<unknown> },
): Tool {
  return {
    ...tool,
    async run(args: JsonObject, context: ToolContext): Promise<Json> {
      const result = await tool.run(parseArguments(tool.name, tool.input, args), context);
      return withOneLineNames(result, tool.fields.personal);
    },
  };
}

/** The gate asks about every field of every case, so each list of patterns is split once. */
const splitPatterns = memoize((patterns: string[]) =>
  patterns.map((pattern) => ({ wanted: pattern.replace("^", "").split("."), isAtTop: pattern.startsWith("^") })),
);

export function matchesField(patterns: string[], path: Path): boolean {
  const keys = path.filter((key) => typeof key === "string");
  return splitPatterns(patterns).some(({ wanted, isAtTop }) => {
    const offset = keys.length - wanted.length;
    if (offset < 0 || (offset > 0 && isAtTop)) return false;
    return wanted.every((key, index) => key === "*" || key === keys[offset + index]);
  });
}
