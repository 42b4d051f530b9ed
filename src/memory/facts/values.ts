import { z } from "zod";
import { DAY_MS } from "../../base/clock.ts";
import { readPeriod } from "../dates.ts";
import { fullName } from "../names.ts";
import type { Predicate } from "../vocabulary.ts";
import { readTimeZone } from "./time-zones.ts";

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
