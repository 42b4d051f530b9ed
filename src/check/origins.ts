// A new amount, date or link in an answer's words has to come from somewhere: the records, the lesson, a cited figure
// or finding, or a tool's own pattern for links.
import { strict } from "chrono-node/en";
import { type Json, leavesOf } from "../base/json.ts";
import { MODEL_CALL } from "../method/checks.ts";
import { currencyDecimals, formatMoney, isoDate } from "../method/format.ts";
import { amountsOf, type Report, sumsByKey } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import { asNumber } from "../work/citations.ts";
import type { Evidence } from "../work/expectations.ts";
import { isField } from "./identities.ts";

const NUMBER = String.raw`\d+(?:,\d{3})*(?:\.\d+)?`;
const CODE = Intl.supportedValuesOf("currency").join("|");
const AMOUNT = new RegExp(
  String.raw`(?:[A-Z]{0,2}\p{Sc}|\b(?:${CODE})) ?${NUMBER}|\b${NUMBER} ?(?:\p{Sc}|(?:${CODE}|dollars?|euros?|pounds?)\b)`,
  "gu",
);
/** With a scheme, with "www.", with a path, or as an e-mail address. */
const LINK = /(?<![\w.+-])(?:https?:\/\/|www\.|[\w.+-]+@[\w-]+\.|[\w.-]+\.[a-z]{2,}\/)[^\s<>"]*[^\s<>".,;:!?)']/gi;
/** Unix times from 2001 to 2286, in seconds. */
const [EARLIEST_TIME, LATEST_TIME] = [1e9, 1e10];

/** Something that a text states. Two that have the same `key` state the same. */
interface Mention {
  text: string;
  key: string;
}

const amountKey = (major: number): string => `amount ${Math.abs(major)}`;
const majorIn = (text: string): number => Number(new RegExp(NUMBER).exec(text)?.[0].replaceAll(",", ""));

/** A day is known with its year and without, since "30 Nov" may stand for either. */
const dayKeys = (day: string): string[] => [`day ${day}`, `day ${day.slice(5)}`];

function daysIn(text: string): Mention[] {
  return strict.parse(text, { instant: new Date(0), timezone: 0 }).flatMap((found) => {
    // "Within 5 days" is no date, and "1/2" more likely a half.
    if (found.tags().has("result/relativeDate") || /^\d+\/\d+$/.test(found.text)) return [];
    const days = [found.start, found.end].flatMap((one) => (one?.isCertain("day") ? [one] : []));
    return days.map((one) => {
      const units = one.isCertain("year") ? (["year", "month", "day"] as const) : (["month", "day"] as const);
      return {
        text: found.text.replace(/^on /i, ""),
        key: `day ${units.map((unit) => String(one.get(unit)).padStart(2, "0")).join("-")}`,
      };
    });
  });
}

function mentionsIn(text: string): Mention[] {
  const prose = text.replaceAll(LINK, " ");
  return [
    ...(text.match(LINK) ?? []).map((link) => ({ text: link, key: `link ${link}` })),
    ...(prose.match(AMOUNT) ?? []).map((amount) => ({ text: amount, key: amountKey(majorIn(amount)) })),
    ...(/\d/.test(prose) ? daysIn(prose) : []),
  ];
}

function keysInText(text: string): string[] {
  return mentionsIn(text).flatMap(({ key }) => (/^day \d{4}/.test(key) ? dayKeys(key.slice("day ".length)) : key));
}

function keysInReport(report: Report): string[] {
  const figures = amountsOf(report).filter(({ cites }) => cites.length > 0);
  const sums = sumsByKey({ figures });
  const findings = (report.findings ?? []).filter(({ cites }) => cites.length > 0);
  const money = (amount: number, currency: string | null | undefined): string[] =>
    currency ? [amountKey(majorIn(formatMoney(amount, currency)))] : [];
  return [
    ...figures.flatMap(({ key, amount, currency }) =>
      [amount, sums[key] ?? 0, report.unexplained].flatMap((one) => money(one, currency)),
    ),
    ...findings.flatMap(({ value, currency }) =>
      typeof value === "number" ? money(value, currency) : keysInText(String(value)),
    ),
  ];
}

function keysOfTime(seconds: number, timeZone: string): string[] {
  const isTime = seconds >= EARLIEST_TIME && seconds < LATEST_TIME;
  return isTime ? [isoDate(seconds), isoDate(seconds, timeZone)].flatMap(dayKeys) : [];
}

/** A tool's amounts are in minor units, unless one of its money fields has a fraction. */
function keysInRecords(tool: string, result: Json, tools: Toolbox, timeZone: string, decimals: number[]): string[] {
  const leaves = [...leavesOf(result)];
  const isInMajorUnits = leaves.some(
    ([path, leaf]) => typeof leaf === "number" && !Number.isInteger(leaf) && isField(tools, tool, "money", path),
  );
  const patterns = tools.get(tool)?.fields.links ?? [];
  return leaves.flatMap(([path, leaf]) => {
    const number = asNumber(leaf);
    const isMajor = isInMajorUnits || String(leaf).includes(".") || !tool;
    const scales = isMajor ? [0, ...decimals] : decimals;
    const ofNumber =
      number === undefined
        ? []
        : [
            ...scales.map((places) => amountKey(Number(`${number}e-${places}`))),
            ...[number, number / 1000].flatMap((seconds) => keysOfTime(seconds, timeZone)),
          ];
    const ofText =
      typeof leaf === "string"
        ? [...keysInText(leaf), ...(/^\d{4}-.*T/.test(leaf) ? keysOfTime(Date.parse(leaf) / 1000, timeZone) : [])]
        : [];
    const ofId = isField(tools, tool, "ids", path)
      ? patterns.map((pattern) => `link ${pattern.replace("{id}", () => String(leaf))}`)
      : [];
    return [...ofNumber, ...ofText, ...ofId];
  });
}

function keysInEvidence({ calls, inputs, task, report }: Evidence, tools: Toolbox): string[] {
  // A model step's reply is no record: it may have made the amount up.
  const reads = calls.filter(({ tool }) => tool !== MODEL_CALL);
  const named = [...leavesOf([report, ...reads.map(({ result }) => result)] as Json)].flatMap(([path, leaf]) =>
    path.at(-1) === "currency" && typeof leaf === "string" ? [leaf] : [],
  );
  const decimals = [...new Set(named.length > 0 ? named.map(currencyDecimals) : [2])];
  return [{ tool: "", result: [inputs, task] }, ...reads].flatMap(({ tool, result }) =>
    keysInRecords(tool, result, tools, task.timeZone, decimals),
  );
}

export interface Origins {
  /** The parent's answer on the same records, and the lesson. */
  texts: string[];
  evidence: Evidence;
  tools: Toolbox;
}

/** The amounts, dates and links in these texts that come from none of the origins. */
export function unfoundedIn(added: string[], { texts, evidence, tools }: Origins): string[] {
  let mentions = added.flatMap(mentionsIn);
  // The records are by far the longest, so they are read last, and only if something is still unaccounted for.
  const sources = [
    () => (evidence.report ? keysInReport(evidence.report) : []),
    () => texts.flatMap(keysInText),
    () => keysInEvidence(evidence, tools),
  ];
  for (const keysOf of sources) {
    const known = new Set(mentions.length > 0 ? keysOf() : []);
    mentions = mentions.filter(({ key }) => !known.has(key));
  }
  return [...new Set(mentions.map(({ text }) => text))];
}
