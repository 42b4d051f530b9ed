import { parse } from "yaml";
import { z } from "zod";
import { DAY_MS } from "../base/clock.ts";
import { describeIssues, KnackError, messageOf } from "../base/errors.ts";
import { readText } from "../base/text.ts";
import { Mapping } from "../method/mapping.ts";
import { readPeriod } from "./dates.ts";
import { Level } from "./records.ts";
import { fullName } from "./words.ts";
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

function readWith(read: (text: string) => string | undefined, expected: string): z.ZodType<string, string> {
  return z
    .string()
    .trim()
    .transform(read)
    .pipe(z.string({ error: `expected ${expected}` }));
}

function readDay(text: string, now: Date): string | undefined {
  const period = readPeriod(text, now);
  return period && Date.parse(period.to) - Date.parse(period.from) === DAY_MS ? period.from.slice(0, 10) : undefined;
}

function readNumber(text: string): string | undefined {
  return /^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : undefined;
}

/** Checks a value as someone wrote it, and gives the one form in which it is stored. */
export function valueSchema({ type, values }: Predicate, now: Date): z.ZodType<string, string> {
  switch (type) {
    case "text":
    case "entity":
      return z.string().trim().min(1).max(200);
    case "longText":
      return z.string().trim().min(1).max(2000);
    case "number":
      return readWith(readNumber, "a number");
    case "date":
      return readWith((text) => readDay(text, now), "a day such as 31 October 2026");
    case "timeZone":
      return readWith(readTimeZone, "a time zone such as Europe/Berlin or UTC+2");
    case "choice": {
      const choices = Object.keys(values);
      const read = (text: string): string | undefined =>
        choices.find((choice) => [choice, ...(values[choice] ?? [])].map(fullName).includes(fullName(text)));
      return readWith(read, `one of ${choices.join(", ")}`);
    }
  }
}

/** CST, IST and their like are left out, since each names several zones. */
const COMMON_NAMES: Record<string, string[]> = {
  UTC: ["utc", "gmt"],
  "America/Los_Angeles": ["pacific", "us pacific", "pt", "pst", "pdt", "san francisco", "seattle"],
  "America/Denver": ["mountain", "us mountain", "mt", "mdt"],
  "America/Chicago": ["central", "us central", "ct", "cdt"],
  "America/New_York": ["eastern", "us eastern", "et", "est", "edt", "nyc", "boston"],
  "Europe/London": ["uk", "bst"],
  "Europe/Berlin": ["cet", "cest", "central european"],
  "Europe/Kyiv": ["kyiv"],
  "Asia/Kolkata": ["india", "kolkata"],
  "Asia/Tokyo": ["japan", "jst"],
};

function knownAs(zone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Reads "Europe/Berlin", "Berlin", "Pacific time" or "UTC+5:30". */
function readTimeZone(text: string): string | undefined {
  const [, sign, hours = "", minutes = "00"] = /^(?:utc|gmt)? ?([+−-])(\d\d?)(?::?(\d\d))?$/i.exec(text) ?? [];
  if (sign) return knownAs(`${sign === "+" ? "+" : "-"}${hours.padStart(2, "0")}:${minutes}`);
  if (text.includes("/")) return knownAs(text.replaceAll(" ", "_"));
  const place = fullName(text).replace(/( standard| daylight)?( time)?$/, "");
  return (
    Object.keys(COMMON_NAMES).find((zone) => COMMON_NAMES[zone]?.includes(place)) ??
    Intl.supportedValuesOf("timeZone").find((zone) => zone.toLowerCase().endsWith(`/${place.replaceAll(" ", "_")}`))
  );
}
