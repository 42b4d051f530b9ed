import { z } from "zod";
import { DAY_MS } from "../../base/clock.ts";
import { readPeriod } from "../dates.ts";
import { fullName } from "../words.ts";
import type { Predicate } from "../vocabulary.ts";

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
