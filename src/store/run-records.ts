import { z } from "zod";
import { Json, JsonObject } from "../base/json.ts";
import { Audience, Block, Message, Person, Place } from "../base/task.ts";
import { Fixture } from "../method/checks.ts";
import { RunStatus } from "../method/parts.ts";
import { Recipe } from "../method/recipe.ts";
import { Report } from "../method/report.ts";

export const Write = z.object({ step: z.string(), tool: z.string(), args: JsonObject });
export type Write = z.infer<typeof Write>;

export const Choice = z.object({ label: z.string(), value: z.string() });
export type Choice = z.infer<typeof Choice>;

export const Question = z.object({ input: z.string(), text: z.string(), choices: z.array(Choice) });
export type Question = z.infer<typeof Question>;

export const Cost = z.object({ toolCalls: z.int(), modelCalls: z.int(), inputTokens: z.int(), outputTokens: z.int() });
export type Cost = z.infer<typeof Cost>;

/** How an answer stands to a rule that applies to it. With `error`, one of the rule's scripts failed. */
export const RuleOutcome = z.object({
  checkId: z.string(),
  outcome: z.enum(["held", "broken", "error"]),
  /** The rule guards a write, and the run's writes were dropped for it. */
  holdsWrites: z.boolean().optional(),
});
export type RuleOutcome = z.infer<typeof RuleOutcome>;

export const Run = z.object({
  id: z.string(),
  taskId: z.string(),
  asker: Person,
  place: Place,
  audience: Audience,
  /** Null when no method did the work. */
  method: z.object({ id: z.string(), versionId: z.string(), version: z.int() }).nullable(),
  /** The agent loop's steps, with their arguments written out, and its name for this kind of task. */
  draft: z.object({ name: z.string(), recipe: Recipe }).optional(),
  inputs: JsonObject,
  /** Whom it was about, as a look-up confirmed. Null if none did. */
  subject: z.string().nullable().optional(),
  status: RunStatus,
  report: Report.nullable(),
  question: Question.nullable(),
  /** The whole message of a run that has no report, and only quotes the team's notes or points to a page. */
  said: z.array(Block).optional(),
  /** The runs for the request's other customers or questions, which are delivered first. */
  after: z.array(z.string()).optional(),
  /** Why it failed, or the invariants that it broke. */
  problems: z.array(z.string()),
  rules: z.array(RuleOutcome).optional(),
  /** What the asker should know about how the request was taken, such as a remembered choice. */
  remarks: z.array(z.string()),
  /** Planned. The outbox knows which of them were sent. */
  writes: z.array(Write),
  wantsNote: z.boolean(),
  asTable: z.boolean(),
  /** Set when the figures are a teammate's own, because no revision could produce them. */
  attributedTo: z.string().nullable(),
  standing: z.enum(["unreviewed", "confirmed", "disputed"]),
  supersedes: z.string().nullable(),
  supersededBy: z.string().nullable(),
  cost: Cost,
  startedAt: z.string(),
  durationMs: z.number(),
});
export type Run = z.infer<typeof Run>;

export const TraceEntry = z.object({
  step: z.string(),
  kind: z.enum(["tool", "script", "model", "memory"]),
  name: z.string(),
  /** Empty for a script, whose arguments are earlier results over again. */
  args: JsonObject,
  result: Json,
  error: z.string().optional(),
  /** From the start of the run. */
  startMs: z.number(),
  durationMs: z.number(),
  usage: z.object({ inputTokens: z.int(), outputTokens: z.int() }).optional(),
});
export type TraceEntry = z.infer<typeof TraceEntry>;

export const Trace = z.object({ runId: z.string(), entries: z.array(TraceEntry) });
export type Trace = z.infer<typeof Trace>;

/** `runId` is null for a fixture that came in a folder, which never fetches a read that it lacks. */
export const StoredFixture = z.object({ id: z.string(), runId: z.string().nullable(), fixture: Fixture });
export type StoredFixture = z.infer<typeof StoredFixture>;

export const OutboxEntry = z.object({
  marker: z.string(),
  place: Place,
  content: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("message"), message: Message }),
    z.object({ kind: z.literal("write"), runId: z.string(), write: Write }),
  ]),
  state: z.enum(["sending", "sent", "failed"]),
  /** The service's id for a message, or a tool's result. */
  result: Json,
  createdAt: z.string(),
});
export type OutboxEntry = z.infer<typeof OutboxEntry>;
