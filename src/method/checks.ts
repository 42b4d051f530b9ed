import { z } from "zod";
import { Json, JsonObject } from "../base/json.ts";
import { Audience, TEAM } from "../base/task.ts";
import { FindingValues } from "./findings.ts";
import { Mapping } from "./mapping.ts";
import { Part, RunStatus } from "./parts.ts";
import { ScriptName } from "./recipe.ts";
import { Sums } from "./report.ts";

/** The tool name under which a model step's reply is recorded. */
export const MODEL_CALL = "model";

export const Read = z.strictObject({
  tool: z.string(),
  args: JsonObject,
  result: Json,
  /** Fetched after the run, for a version that needed it. */
  isLate: z.boolean().optional(),
});
export type Read = z.infer<typeof Read>;

/** What mappings see as `task`. `now` is also the scripts' clock. */
export const TaskFacts = z.strictObject({
  now: z.iso.datetime(),
  timeZone: z.string().default("UTC"),
  /** What memory recalled for this task, as sentences. */
  recalled: z.array(z.string()).default([]),
});
export type TaskFacts = z.infer<typeof TaskFacts>;

export const Fixture = z.strictObject({
  inputs: JsonObject,
  task: TaskFacts,
  audience: Audience.default(TEAM),
  reads: z.array(Read),
});
export type Fixture = z.infer<typeof Fixture>;

export const Expectations = z.strictObject({
  /** A case expects `answered` unless it says otherwise. */
  status: RunStatus.optional(),
  /** The sum for each key that is named. */
  figures: Sums.optional(),
  /** Whether every key that is not named must come to 0. */
  noOtherFigures: z.boolean().optional(),
  total: z.int().optional(),
  unexplained: z.int().optional(),
  findings: FindingValues.optional(),
  calls: z
    .strictObject({
      required: z.array(z.string()).optional(),
      forbidden: z.array(z.string()).optional(),
      /** The first call of each tool, in this order. */
      inOrder: z.array(z.string()).optional(),
      atMost: z.int().optional(),
    })
    .optional(),
  /** Every write, in order, with the arguments that name its target. */
  writes: z.array(z.strictObject({ tool: z.string(), args: JsonObject.default({}) })).optional(),
  /** Mappings over `inputs`, `task`, `report`, `calls`, `writes` and `sections` that must be true. */
  assert: z.array(z.strictObject({ that: Mapping, otherwise: z.string() })).optional(),
});
export type Expectations = z.infer<typeof Expectations>;

/** Whether a check binds what an answer concludes, and not only how it is reached or worded. */
export function bindsValues({ figures, findings }: Expectations): boolean {
  return figures !== undefined || findings !== undefined;
}

export const invariantFields = {
  kind: z.literal("invariant"),
  title: z.string(),
  expect: Expectations.default({}),
  /** A script in `checks/`. It gets what `assert` sees, and returns a list of problems as sentences. */
  script: ScriptName.optional(),
};
export const caseFields = { kind: z.literal("case"), title: z.string(), expect: Expectations };

/** Holds on every run that ends in a report. `scripts` is its script with those that it may import. */
export const Invariant = z.strictObject({
  ...invariantFields,
  name: z.string(),
  scripts: z.record(ScriptName, z.string()).default({}),
});
export type Invariant = z.infer<typeof Invariant>;

export const Case = z.strictObject({ ...caseFields, name: z.string(), fixture: Fixture });
export type Case = z.infer<typeof Case>;

export const ruleFields = {
  kind: z.literal("rule"),
  /** The lesson in one plain sentence. */
  title: z.string(),
  /** The lesson as it was given. */
  words: z.string(),
  teacher: z.string().optional(),
  /** What a revision may change in order to follow the rule. */
  parts: z.array(Part),
  /** A live answer that breaks such a rule has its writes held back. */
  guardsWrite: z.boolean().default(false),
  /** Such a rule means something else once money is multiplied, so a disguise only renames. */
  statesAmount: z.boolean().default(false),
  /** The names of the rules that are exceptions to this one. It does not apply where one of them does. */
  unless: z.array(z.string()).default([]),
};

/**
 * A lesson as a check on every answer. `applies` and `holds` are the texts of its two scripts.
 * `fixture` is its example: the records on which it was seen to fail.
 */
export const Rule = z.strictObject({
  ...ruleFields,
  name: z.string(),
  applies: z.string(),
  holds: z.string(),
  fixture: Fixture.optional(),
});
export type Rule = z.infer<typeof Rule>;

export const Check = z.discriminatedUnion("kind", [Invariant, Case, Rule]);
export type Check = z.infer<typeof Check>;
