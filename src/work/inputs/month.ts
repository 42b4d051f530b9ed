import { z } from "zod";
import { isoDate } from "../../method/format.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const NAME = [...MONTHS, "sept", ...MONTHS.map((month) => month.slice(0, 3))].join("|");
const WHOLE_NAME = new RegExp(`^(?:${NAME})$`);
const MENTION = new RegExp(
  String.raw`(?<![\p{L}\d$€£¥])(?:(?<isoYear>20\d\d)[-/](?<isoMonth>0[1-9]|1[0-2])(?:[-/]\d\d)?` +
    String.raw`|(?<![/\d])(?<slashMonth>0?[1-9]|1[0-2])/(?<slashYear>20\d\d)` +
    String.raw`|(?<twoBack>month before last|(?:two|2) months ago)` +
    String.raw`|(?<relative>last|previous|prior|this|current) month` +
    String.raw`|(?<name>${NAME})(?:\.?(?: \d\d?(?:st|nd|rd|th)?)?,?(?: of)?[ -](?<year>20\d\d|'\d\d|last year))?)(?![\p{L}\d])`,
  "giu",
);
const BASE_LEAD =
  /\b(?:than|since|compared? (?:to|with)|relative to|versus|vs\.?|against|unlike|over|after|before|(?:up|down|differs?|different|changed?|increased?|decreased?|jump(?:ed)?|rose|dropped|fell) from)(?: (?:it|they|what|was|were|did|paid|in|for|on|the|their|our|back|last))* $/i;
/** Leads that only say when: "a customer since March", but not "gone up since March". */
const MERE_TIME =
  /\b(?:after|before|over|(?<!\b(?:up|down|changed?|increased?|decreased?|risen|grown|dropped|jumped|doubled)(?: so much| by \S+)? )since)(?: \w+){0,2} $/i;
const JOINT = /^(?:'s)?(?: (?:invoice|bill))? (?:and|to|with|&)(?: (?:the|their))? $/i;
const CONTRASTS = /\b(?:compar|between|differ|reconcile)/i;
const COMPARES = new RegExp(String.raw`${CONTRASTS.source}|\bfrom\b`, "i");

export interface Today {
  now: Date;
  timeZone: string;
}

export function isMonthName(word: string): boolean {
  return WHOLE_NAME.test(word);
}

/** Months are counted from the year 0, so that they compare and subtract as numbers. */
function currentMonth({ now, timeZone }: Today): number {
  const [year, month] = isoDate(now.getTime() / 1000, timeZone).split("-");
  return Number(year) * 12 + Number(month) - 1;
}

/** "May" is also a verb, and "Jan", "April" and "May Mobility" are names. */
function meansMonth(name: string, before: string, after: string): boolean {
  if (/^ (?:is |was |has )?(?:ask|say|said|want|wrote|think|wonder|email|complain|(?:from|at) [A-Z])/.test(after)) {
    if (!/\b(?:in|for|of|on|about|to|than|since) $/i.test(before)) return false;
  }
  if (/\b(?:hi|hey|hello|thanks|dear|cc),? $|@$/i.test(before)) return false;
  if (/^[A-Z]/.test(name) && /^ (?:& )?\p{Lu}\p{Ll}+/u.test(after) && !/^ (?:Invoice|Bill|Stripe)/.test(after))
    return false;
  if (name.toLowerCase() !== "may") return true;
  if (/^ (?:i|we|you|be|have|not|need|want|also|well|know|get)\b/i.test(after)) return false;
  if (
    /(?:\b(?:in|for|of|on|from|to|since|than|vs\.?|versus|and|the|their|our|last|mid|early|late)|'s)[ -]$/i.test(before)
  )
    return true;
  if (/^(?:'s| \d| (?:vs|versus|and|to)\b|\W*$)/i.test(after)) return !/\b(?:i|we|you|they|it) $/i.test(before);
  return name === "May";
}

function resolve(groups: Record<string, string | undefined>, current: number): number {
  const { isoYear, isoMonth, slashYear, slashMonth, twoBack, relative, name, year } = groups;
  if (twoBack) return current - 2;
  if (relative) return /this|current/i.test(relative) ? current : current - 1;
  if (!name) return Number(isoYear ?? slashYear) * 12 + Number(isoMonth ?? slashMonth) - 1;
  const month = MONTHS.findIndex((full) => full.startsWith(name.toLowerCase()));
  if (!year) return current - ((current - month) % 12);
  return (/last/i.test(year) ? Math.floor(current / 12) - 1 : 2000 + Number(year.slice(-2))) * 12 + month;
}

interface Mention {
  month: number;
  /** It is not what the text asks about: "after October". */
  isBase: boolean;
  /** It is one side of a comparison: "higher than October". */
  isCompared: boolean;
  isRelative: boolean;
}

const leadOf = (text: string, index: number): string => text.slice(Math.max(0, index - 60), index);

/** Whether the words at this place are what the text compares with: "than last year". */
export function isBaseOfComparison(text: string, index: number): boolean {
  const before = leadOf(text, index);
  return (BASE_LEAD.test(before) && !MERE_TIME.test(before)) || CONTRASTS.test(before);
}

/** The months that a text gives by name, as it writes them. */
export function monthsNamed(text: string): string[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: whole, index, groups: { name, year, relative } = {} }) => {
    const isMonth = !name || year || meansMonth(name, leadOf(text, index), text.slice(index + whole.length));
    return isMonth && !relative ? [whole] : [];
  });
}

/** With no year, a month is the latest such one that has begun. */
function mentionsIn(text: string, today: Today): Mention[] {
  const current = currentMonth(today);
  let lastEnd: number | undefined;
  const mentions = [...text.matchAll(MENTION)].flatMap(({ 0: whole, index, groups = {} }) => {
    const [before, after] = [leadOf(text, index), text.slice(index + whole.length)];
    if (groups.name && !groups.year && !meansMonth(groups.name, before, after)) return [];
    const joint = lastEnd === undefined ? "" : text.slice(lastEnd, index);
    lastEnd = index + whole.length;
    const isBase = BASE_LEAD.test(before);
    const isCompared = (isBase && !MERE_TIME.test(before)) || (JOINT.test(joint) && COMPARES.test(text));
    const lacksYear = Boolean(groups.name && !groups.year);
    const kind = { isBase, isCompared, isRelative: Boolean(groups.relative) };
    return [{ ...kind, month: resolve(groups, current), lacksYear, hasYear: /\d/.test(whole) }];
  });
  // "October vs November 2025": a month with no year lies next to the one that has it.
  const anchor = mentions.find((mention) => mention.hasYear)?.month;
  return mentions.map(({ month, lacksYear, ...mention }) => {
    if (!lacksYear || anchor === undefined || (month - anchor) % 12 === 0) return { ...mention, month };
    return { ...mention, month: Math.min(month, month - 12 * Math.round((month - anchor) / 12)) };
  });
}

const written = (month: number): string => `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, "0")}`;

/** The month that a text asks about, as "2026-11". Of several, the latest. */
export function findMonth(text: string, today: Today): string | null {
  const mentions = mentionsIn(text, today);
  if (mentions.every(({ isBase }) => isBase)) return null;
  return written(Math.max(...mentions.map(({ month }) => month)));
}

/** The month that a text compares with. Of two that are compared with each other, the earlier. */
export function findBaseMonth(text: string, today: Today): string | null {
  const mentions = mentionsIn(text, today);
  const compared = mentions.find(({ isCompared }) => isCompared);
  if (!compared) return null;
  // On its own, "than last month" means than the time before, whenever that was.
  if (mentions.every(({ isBase }) => isBase)) return compared.isRelative ? null : written(compared.month);
  const other = mentions[mentions.indexOf(compared) - 1] ?? compared;
  const earlier = Math.min(compared.month, other.month);
  return mentions.some(({ month }) => month > earlier) ? written(earlier) : null;
}

const DAY_NUMBER = String.raw`(?<![\d.,$€£¥])(\d\d?)(?:st|nd|rd|th)?(?![\p{L}\d]|[.,]\d)`;

/** The day that a text names in the month that it asks about, as "2026-10-20". Two days leave it open. */
export function findDay(text: string, today: Today): string | null {
  const month = findMonth(text, today);
  if (!month) return null;
  const full = MONTHS[Number(month.slice(5)) - 1] ?? "";
  const name = String.raw`(?:${full}|${full.slice(0, 4)}|${full.slice(0, 3)})(?!\p{L})`;
  const mention = new RegExp(
    String.raw`${DAY_NUMBER} (?:of )?${name}|(?<!\p{L})${name}\.? (?:the )?${DAY_NUMBER}|${month}-(\d\d)`,
    "giu",
  );
  const days = Array.from(text.matchAll(mention), ([, before, after, iso]) =>
    (before ?? after ?? iso)?.padStart(2, "0"),
  );
  const [day, another] = new Set(days);
  return day && !another && z.iso.date().safeParse(`${month}-${day}`).success ? `${month}-${day}` : null;
}
