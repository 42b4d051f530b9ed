// Cited fields in words, for any tool's records: "Invoice A-0011, 13 × Team seat: amount $1,560.00".
import { isObject, type Json, type JsonObject, valueAt } from "../base/json.ts";
import { oneLine, plural, shorten } from "../base/text.ts";
import type { Read } from "../method/checks.ts";
import { formatDate } from "../method/format.ts";
import { currencyOf, formatAmount, type Report } from "../method/report.ts";
import { matchesField, type Toolbox } from "../method/tool.ts";
import { asNumber, locateFields, type Spot } from "./citations.ts";

const MOST_RECORDS = 8;
const LONGEST_TEXT = 80;
const LONGEST_LIST = 160;
/** The years 2001 to 2096 in Unix seconds. */
const UNIX_TIMES = { from: 1e9, to: 4e9 };
const NAMING_FIELDS = ["number", "name", "title", "description"];

export interface LinkedLine {
  label: string;
  url: string | null;
}

export interface Records {
  reads: Read[];
  tools: Toolbox;
  /** Its sources name the records, and link to them. */
  report: Report | null | undefined;
  timeZone?: string;
}

export interface CitedField {
  record: LinkedLine;
  field: string;
  value: Json;
  isMoney: boolean;
  /** The value as people read it. */
  shown: string;
}

/** `amount_due` and `amountDue` are "amount due". */
export function keyInWords(key: string): string {
  return key
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])|[_.-]+/g, " ")
    .toLowerCase()
    .trim();
}

/** A text, or the texts in a list: `“Acme” or “Acme Inc”`. Empty for anything else. */
export function quoteTexts(value: Json): string {
  const texts = (Array.isArray(value) ? value : [value]).filter((one) => typeof one === "string");
  return shorten(texts.map((text) => `“${oneLine(text)}”`).join(" or "), LONGEST_LIST);
}

/** A run's inputs or a call's arguments: `customer “Acme”, month “2026-11”`. */
export function termsInWords(terms: JsonObject): string {
  return Object.entries(terms)
    .flatMap(([name, value]) => (quoteTexts(value) ? `${keyInWords(name)} ${quoteTexts(value)}` : []))
    .join(", ");
}

function nameOf(record: JsonObject): string | undefined {
  const name = NAMING_FIELDS.map((field) => record[field]).find((value) => typeof value === "string" && value !== "");
  return name === undefined ? undefined : shorten(oneLine(String(name)), LONGEST_TEXT);
}

function valueInWords(value: Json, timeZone: string | undefined): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return plural(value.length, "item");
  if (isObject(value)) return nameOf(value) ?? "present";
  if (typeof value === "string") return shorten(oneLine(value), LONGEST_TEXT);
  const isTime = Number.isInteger(value) && value >= UNIX_TIMES.from && value < UNIX_TIMES.to;
  return isTime ? formatDate(value, timeZone) : value.toLocaleString("en-US", { maximumFractionDigits: 12 });
}

function describeSpot({ read, path, value }: Spot, { reads, tools, report, timeZone }: Records): CitedField {
  const { tool = "", result } = reads[read] ?? {};
  const around = path.flatMap((_, depth) => {
    const object = valueAt(result, path.slice(0, depth));
    if (!isObject(object)) return [];
    return { object, depth, source: report?.sources.find(({ id }) => id !== null && id === String(object.id)) };
  });
  const records = around.filter(({ object }) => object.id !== undefined || nameOf(object) !== undefined);
  const inner = records.at(-1);
  const outer = records.findLast(({ source }) => source) ?? records[0];
  const names = [
    outer ? (outer.source?.label ?? nameOf(outer.object) ?? `Record ${outer.object.id}`) : "The look-up",
    inner && inner !== outer ? nameOf(inner.object) : undefined,
  ];
  const keys = path.slice(inner?.depth ?? 0).filter((key) => typeof key === "string");
  // "total_discount_amounts[0].amount" says "amount" once.
  const telling = keys.filter((key, at) => !keys[at - 1]?.includes(key));
  const own = around.map(({ object }) => object.currency).findLast((code) => typeof code === "string");
  const currency = own ?? (report ? currencyOf(report) : null);
  const number = asNumber(value);
  const isMoney = number !== undefined && matchesField(tools.get(tool)?.fields.money ?? [], path);
  return {
    record: { label: names.filter(Boolean).join(", "), url: outer?.source?.url ?? null },
    field: telling.map(keyInWords).join(" "),
    value,
    isMoney,
    // A unit price can be a fraction of the smallest coin, which money's usual form would round away.
    shown: isMoney && Number.isInteger(number) ? formatAmount(number, currency, false) : valueInWords(value, timeZone),
  };
}

/** A citation that is not in the records is left out. */
export function citedFields(cites: string[], records: Records): CitedField[] {
  const locate = locateFields(records.reads, records.tools);
  return [...new Set(cites)].flatMap((cite) => locate(cite).slice(0, 1)).map((spot) => describeSpot(spot, records));
}

/** One line for each record. */
export function quoteFields(fields: CitedField[]): LinkedLine[] {
  const lines = Array.from(Map.groupBy(fields, ({ record }) => record.label).values(), (own) => ({
    label: `${own[0]?.record.label}: ${own.map(({ field, shown }) => `${field} ${shown}`).join(", ")}`,
    url: own[0]?.record.url ?? null,
  }));
  const more = lines.length - MOST_RECORDS;
  return more > 0
    ? [...lines.slice(0, MOST_RECORDS), { label: `And ${plural(more, "more record")}`, url: null }]
    : lines;
}

export function quoteRecords(cites: string[], records: Records): LinkedLine[] {
  return quoteFields(citedFields(cites, records));
}
