// The times that a request names and that no input has taken. An answer that passed over them would be about another time.
import type { JsonObject } from "../../base/json.ts";
import type { Input } from "../../method/recipe.ts";
import { proseOf } from "./english.ts";
import { findDay, isBaseOfComparison, monthsNamed, type Today } from "./month.ts";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const weekday = new Intl.DateTimeFormat("en", { weekday: "long", timeZone: "UTC" });
const spans = (step: number): string[] => (["day", "week", "year"] as const).map((unit) => relative.format(step, unit));

/** "Yesterday", "last week", "Monday". A method looks at the present anyway, so "today" is never passed over. */
const PAST = [...spans(-1), ...Array.from({ length: 7 }, (_, day) => weekday.format(Date.UTC(2000, 0, day)))];
const EARLIER = new RegExp(
  String.raw`\b(?:${PAST.join("|")}|previous (?!month)\p{L}+|(?<!month )before last|(?<year>20\d\d))\b`,
  "giu",
);

/** Whether an input's value says when. */
export const isTime = ({ type }: Input, value: unknown): boolean =>
  type === "month" || type === "day" || [...PAST, ...spans(0)].some((words) => words === value);

export const isYear = (digits: string, { now }: Today): boolean =>
  /^20\d\d$/.test(digits) && Number(digits) <= now.getUTCFullYear() + 1;

/** Only a method that takes a month chooses its records by time. `taken` is what its phrases have accounted for. */
export function timesLeftOut(
  text: string,
  declared: Record<string, Input>,
  inputs: JsonObject,
  taken: string[],
  today: Today,
): string[] {
  const has = (type: Input["type"]): boolean =>
    Object.entries(declared).some(([name, input]) => input.type === type && inputs[name]);
  if (!Object.values(declared).some(({ type }) => type === "month")) return [];
  const prose = proseOf(text);
  const months = monthsNamed(prose);
  const read = [...taken, ...months].join("\n").toLowerCase();
  const others = [...prose.matchAll(EARLIER)].filter(
    ({ 0: words, index, groups }) =>
      !read.includes(words.toLowerCase()) &&
      !isBaseOfComparison(prose, index) &&
      (!groups?.year || isYear(words, today)),
  );
  return [
    ...(has("month") || has("baseMonth") ? [] : months),
    ...(findDay(text, today) && !has("day") ? ["the day"] : []),
    ...others.map(([words]) => words),
  ];
}
