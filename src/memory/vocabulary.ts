import { parse } from "yaml";
import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../base/errors.ts";
import { readText } from "../base/text.ts";
import { Mapping } from "../method/mapping.ts";
import { Level } from "./records.ts";
import shipped from "./shipped.json" with { type: "json" };

const Key = z.string().regex(/^[a-z][a-z\d_-]*$/, "Use lower-case letters, digits, _ and -");
const Phrase = z.string().refine((text) => ["{subject}", "{value}"].every((slot) => text.split(slot).length === 2), {
  error: "A phrase needs {subject} and {value}, once each",
});

const Predicate = z
  .strictObject({
    label: z.string().trim().min(1),
    type: z.enum(["text", "longText", "number", "date", "timeZone", "choice", "entity"]).default("text"),
    /** For a choice: each value, with other words for it. */
    values: z.record(z.string(), z.array(z.string())).default({}),
    /** Whether a new value replaces the old one. */
    single: z.boolean().default(true),
    /** Whether each teammate has a value of their own. */
    perSpeaker: z.boolean().default(false),
    level: Level.exclude(["session"]).default("domain"),
    /** Null for what does not go out of date. */
    halfLifeDays: z.number().positive().nullable().default(365),
    /** Whether the value is another name for the subject. */
    names: z.boolean().default(false),
    /** A teammate's own choice of how Knack works for them. Nobody else can set it. */
    setting: z.boolean().default(false),
    /** False where only Knack writes it. */
    told: z.boolean().default(true),
    /** Ways to say it, with `(one|other)` for alternatives. The first is how Knack says it. */
    phrases: z.array(Phrase).default([]),
    /** Reads the value from a run: a mapping over `match` and `sources`. */
    record: Mapping.optional(),
    /** Earlier keys, whose facts move here. */
    was: z.array(Key).default([]),
  })
  .refine(({ type, values }) => type !== "choice" || Object.keys(values).length > 0, "A choice needs values");
export type Predicate = z.infer<typeof Predicate>;

const TagRule = z.strictObject({
  /** Slack ids of people or user groups, or "admins". They see it in their own DM only. */
  readers: z.array(z.string()).optional(),
  model: z.boolean().default(true),
});

const Vocabulary = z.strictObject({
  predicates: z.record(Key, Predicate).default({}),
  tags: z.record(Key, TagRule).default({}),
});

export interface Vocabulary {
  predicates: ReadonlyMap<string, Predicate>;
  tags: ReadonlyMap<string, z.infer<typeof TagRule>>;
}

async function readOwn(path: string): Promise<z.infer<typeof Vocabulary>> {
  try {
    return Vocabulary.parse(parse(await readText(path)) ?? {});
  } catch (error) {
    const problem = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
    throw new KnackError("usage", `The memory vocabulary ${path} cannot be used: ${problem}`, { cause: error });
  }
}

/** The shipped predicates and tags, with a team's own laid over them. */
export async function loadVocabulary(path: string | undefined): Promise<Vocabulary> {
  const layers = [Vocabulary.parse(shipped), ...(path ? [await readOwn(path)] : [])];
  const predicates = new Map(layers.flatMap((layer) => Object.entries(layer.predicates)));
  for (const [key, { was }] of predicates) for (const old of was) if (old !== key) predicates.delete(old);
  return { predicates, tags: new Map(layers.flatMap((layer) => Object.entries(layer.tags))) };
}

export function phrasesOf({ phrases, label }: Predicate): string[] {
  return [...phrases, `{subject}'s ${label} is {value}`, `the ${label} (of|for|at) {subject} is {value}`];
}
