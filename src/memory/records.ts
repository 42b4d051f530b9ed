import { z } from "zod";
import { Audience } from "../base/task.ts";

/** What a person lets Knack do: keep things, use them in runs, show them to others, and send them to a model. */
export const Scope = z.enum(["keep", "work", "share", "model"]);
export type Scope = z.infer<typeof Scope>;

export const Level = z.enum(["session", "profile", "domain", "tool"]);
export type Level = z.infer<typeof Level>;

/** `id` is `person:…` for a teammate, `record:…` for what a look-up confirmed, and `name:…` for a bare name. */
export const Entity = z.object({ id: z.string(), name: z.string() });
export type Entity = z.infer<typeof Entity>;

export const Source = z.object({
  kind: z.enum(["told", "extracted", "record", "document"]),
  by: z.object({ id: z.string(), name: z.string() }).nullable(),
  thread: z.string().nullable(),
  /** The id of the task that carried the words, or of the run that read the record. */
  message: z.string().nullable(),
  document: z.string().nullable(),
  promptVersion: z.string().nullable(),
});
export type Source = z.infer<typeof Source>;

/** Only `active` is recalled. `held` waits for a person, and `parked` for a vocabulary that it fits. */
export const State = z.enum(["active", "held", "retired", "parked"]);
export type State = z.infer<typeof State>;

const itemFields = {
  id: z.string(),
  workspace: z.string(),
  audience: Audience,
  consent: z.array(Scope),
  tags: z.array(z.string()),
  source: Source,
  state: State,
  learnedAt: z.string(),
};

export type Labels = Partial<Pick<Item, "tags" | "consent">>;

/** From `from` up to but not including `to`. Null leaves that end open. */
export const Period = z.object({ from: z.string().nullable(), to: z.string().nullable() });
export type Period = z.infer<typeof Period>;

export const Fact = z.object({
  ...itemFields,
  kind: z.literal("fact"),
  subject: Entity,
  predicate: z.string(),
  object: z.string(),
  /** For a relation or a choice: the id of what `object` names. */
  objectId: z.string().nullable(),
  /** Whether `object` is another name for the subject. */
  isAlias: z.boolean(),
  level: Level,
  /** As of `confirmedAt`. It falls by the factor e^-decayRate each day. */
  confidence: z.number(),
  decayRate: z.number(),
  confirmedAt: z.string(),
  /** When it was true. `learnedAt` is the other clock. */
  valid: Period,
  /** What replaced it, when Knack learned that, and for which period. */
  supersededBy: z.array(z.object({ id: z.string(), at: z.string(), during: Period })),
  expiresAt: z.string().nullable(),
});
export type Fact = z.infer<typeof Fact>;

export const Note = z.object({
  ...itemFields,
  kind: z.literal("note"),
  text: z.string(),
  /** Where the text stands, such as the headings above it. */
  context: z.string(),
  /** Earlier context lines, each with the note that changed it. */
  history: z.array(z.object({ at: z.string(), context: z.string(), causeId: z.string() })),
  keywords: z.array(z.string()),
  entities: z.array(Entity),
  /** The notes around it in its document or conversation, nearest first. */
  before: z.array(z.string()),
  after: z.array(z.string()),
  links: z.array(z.string()),
  /** Later notes that seem to say otherwise, until a person decides. */
  disputedBy: z.array(z.string()),
  embedding: z.object({ model: z.string(), vector: z.string() }).nullable(),
  /** Whether it has been compared with its neighbours since it was last embedded. */
  isTended: z.boolean(),
});
export type Note = z.infer<typeof Note>;

/** The context that a note came with, before any link added to it. */
export function headingOf({ history, context }: Note): string {
  return history[0]?.context ?? context;
}

export type Item = Fact | Note;

/** Whom or what an item is about. */
export function entitiesOf(item: Item): Entity[] {
  return item.kind === "fact" ? [item.subject, { id: item.objectId ?? "", name: item.object }] : item.entities;
}

/** One step of curation. It holds ids alone, so whatever shows it has to pass the guard. */
export const Change = z.object({
  id: z.string(),
  kind: z.enum(["forget", "fade", "merge", "split", "contradiction", "stale"]),
  state: z.enum(["waiting", "applied", "declined", "undone"]),
  retires: z.array(z.string()),
  activates: z.array(z.string()),
  /** What stays as it is: the other side of a merge or a contradiction. */
  keeps: z.array(z.string()),
  decidedBy: z.string().nullable(),
  at: z.string(),
});
export type Change = z.infer<typeof Change>;

export const Consent = z.object({ personId: z.string(), withdrawn: z.array(Scope) });
export type Consent = z.infer<typeof Consent>;

export const AuditEntry = z.object({
  id: z.string(),
  at: z.string(),
  personId: z.string(),
  audience: Audience,
  taskId: z.string().nullable(),
  action: z.string(),
  disclosed: z.array(z.string()),
  written: z.array(z.string()),
  withheld: z.int(),
  isRefused: z.boolean(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;
