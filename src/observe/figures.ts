// The figures and findings that a teammate gives: reading them, binding them, and saying them back.
import { diffChars } from "diff";
import { z } from "zod";
import { holdsWords } from "../base/text.ts";
import type { Expectations } from "../method/checks.ts";
import {
  type FindingDeclaration,
  findingsByKey,
  type FindingValue,
  type FindingValues,
  formatFinding,
} from "../method/findings.ts";
import { Name, type Recipe } from "../method/recipe.ts";
import {
  currencyFor,
  currencyOf,
  formatAmount,
  haveSameAmounts,
  type Report,
  sumOf,
  type Sums,
  sumsByKey,
} from "../method/report.ts";
import { parseAmount } from "../work/inputs/amount.ts";

/** A name with no more letters changed than this is a slip of the finger, and no new figure. */
const MOST_SLIPS = 2;

/** What an answer concludes, or should. */
export interface Values {
  figures?: Sums | undefined;
  findings?: FindingValues | undefined;
}

export type Declared = Pick<Recipe, "figures" | "findings">;
export type TypedValues = { values: Values } | { problems: Record<string, string> };
type Typed = [name: string, value: string][];

export const valuesOf = (report: Report): Values => ({ figures: sumsByKey(report), findings: findingsByKey(report) });

const plain = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, "")
    .replace(/s$/, "");

/** Each key of a figure or a finding, with the name that people see. */
export function namesOf({ figures, findings = {} }: Declared): Record<string, string> {
  return { ...figures, ...Object.fromEntries(Object.entries(findings).map(([key, { name }]) => [key, name])) };
}

/** People type a key, or the name that they saw, in the singular or the plural. */
export function figureKeyFor(typed: string, names: Record<string, string>): string | undefined {
  return Object.entries(names).find(([key, name]) => [plain(key), plain(name)].includes(plain(typed)))?.[0];
}

/** A finding that the report lacks has the currency of the whole. */
export function findingCurrency(report: Report, key: string): string | null {
  const finding = report.findings?.find((one) => one.key === key);
  return finding ? (finding.currency ?? null) : currencyOf(report);
}

/** "2026-11-30", or the month in words as Knack shows it. "3/4/2026" could be either of two days. */
function readDate(text: string): string | undefined {
  if (z.iso.date().safeParse(text).success) return text;
  const time = /\p{L}{3}/u.test(text) && /\b\d{4}\b/.test(text) ? Date.parse(`${text} UTC`) : Number.NaN;
  if (Number.isNaN(time)) return undefined;
  // The 31st of a short month would otherwise become a day of the next.
  const day = new Date(time).getUTCDate();
  return holdsWords(text, String(day)) || holdsWords(text, `0${day}`)
    ? new Date(time).toISOString().slice(0, 10)
    : undefined;
}

export function readFinding(
  text: string,
  { name, type, choices = [] }: FindingDeclaration,
  currency: string | null,
): { value: FindingValue | null } | { problem: string } {
  const orElse = (value: FindingValue | undefined, wanted: string): ReturnType<typeof readFinding> =>
    value === undefined ? { problem: `For "${name}", give ${wanted}.` } : { value };
  const choice = choices.find((one) => one === text) ?? choices.find((one) => plain(one) === plain(text));
  if (choice === undefined && plain(text) === "none") return { value: null };
  switch (type) {
    case "yesNo":
      return orElse(z.stringbool().safeParse(text).data, "yes or no");
    case "choice":
      return orElse(choice, `one of: ${choices.join(", ")}`);
    case "date":
      return orElse(readDate(text), "a date such as 2026-11-30");
    case "id":
      return orElse(/^\S+$/.test(text) ? text : undefined, "one id");
    case "amount": {
      const amount = parseAmount(text, currency);
      return "problem" in amount ? amount : { value: amount.minorUnits };
    }
  }
}

function isSlipFor(typed: string, names: Record<string, string>): boolean {
  const slips = (name: string): number =>
    diffChars(plain(name), plain(typed)).reduce(
      (sum, { added, removed, count }) => sum + (added || removed ? count : 0),
      0,
    );
  return Object.entries(names)
    .flat()
    .some((name) => slips(name) <= MOST_SLIPS);
}

/** "Add-ons" gives `add_ons`. */
function newKeyFor(typed: string, names: Record<string, string>): string | undefined {
  const key = typed.toLowerCase().replaceAll(/[\s-]+/g, "_");
  const isAllowed = Name.max(40).safeParse(key).success && !["total", "unexplained"].includes(key);
  return isAllowed && !isSlipFor(typed, names) ? key : undefined;
}

/**
 * Reads values as typed, with amounts in major units. Problems are keyed as the values were. A name that the method
 * lacks is a new figure if the amounts make up the whole total, or if a model has read it so (`isInWords`).
 */
export function readValues(typed: Typed, declared: Declared, report: Report, isInWords: boolean = false): TypedValues {
  const names = namesOf(declared);
  const figures = new Map<string, number>();
  const findings: FindingValues = {};
  const problems = new Map<string, string>();
  const unknown: string[] = [];
  for (const [name, text] of typed) {
    const known = figureKeyFor(name, names);
    const key = known ?? newKeyFor(name, names);
    if (known === undefined) unknown.push(name);
    if (key === undefined) continue;
    const finding = known === undefined ? undefined : declared.findings?.[known];
    const read = finding
      ? readFinding(text.trim(), finding, findingCurrency(report, key))
      : parseAmount(text, currencyFor(report, key));
    if ("problem" in read) problems.set(name, read.problem);
    else if ("value" in read) findings[key] = read.value;
    else figures.set(key, (figures.get(key) ?? 0) + read.minorUnits);
  }
  const sums = Object.fromEntries(figures);
  const mayAdd = isInWords || (figures.size > 1 && sumOf(sums) === report.total?.amount);
  for (const name of unknown.filter((one) => !mayAdd || newKeyFor(one, names) === undefined))
    problems.set(name, `There is no figure "${name}". There are: ${Object.keys(names).join(", ") || "none"}.`);
  if (problems.size > 0) return { problems: Object.fromEntries(problems) };
  return {
    values: { ...(figures.size > 0 && { figures: sums }), ...(Object.keys(findings).length > 0 && { findings }) },
  };
}

export function newKeysIn({ figures = {} }: Values, declared: Declared): string[] {
  return Object.keys(figures).filter((key) => !Object.hasOwn(declared.figures, key));
}

/** Named keys bind. When the figures make up the whole total, so does the absence of any other. */
export function expectationsFor(values: Values, { total }: Report): Expectations {
  const isWhole = values.figures && total !== null && sumOf(values.figures) === total.amount;
  return isWhole ? { ...values, noOtherFigures: true, total: total.amount, unexplained: 0 } : values;
}

/** Whether the report already concludes all this. */
export function givesValues(report: Report, { figures = {}, findings = {} }: Values): boolean {
  const found = findingsByKey(report);
  return (
    Object.entries(findings).every(([key, value]) => (found[key] ?? null) === value) &&
    haveSameAmounts(withFigures(report, figures, {}), report)
  );
}

/** The others stay only where they still fit the total. */
function withFigures(report: Report, given: Sums, names: Recipe["figures"]): Report {
  if (Object.keys(given).length === 0) return report;
  const theirs = Object.entries(given)
    .filter(([, amount]) => amount !== 0 || !report.total)
    .map(([key, amount]) => ({ key, label: names[key] ?? key, amount, currency: currencyFor(report, key), cites: [] }));
  const others = report.figures.filter(({ key }) => !Object.hasOwn(given, key));
  if (!report.total) return { ...report, figures: [...theirs, ...others] };
  const alone = report.total.amount - sumOf(given);
  const together = alone - sumOf(sumsByKey({ figures: others }));
  const fits = alone !== 0 && Math.abs(together) <= Math.abs(report.unexplained);
  return { ...report, figures: fits ? [...theirs, ...others] : theirs, unexplained: fits ? together : alone };
}

/** The report with a teammate's values in it, and without the reply, which was written for the old ones. */
export function withValues({ reply: _reply, ...report }: Report, given: Values, declared: Declared): Report {
  const corrected = withFigures(report, given.figures ?? {}, declared.figures);
  const { findings } = given;
  if (!findings) return corrected;
  const theirs = Object.entries(findings).flatMap(([key, value]) => {
    const currency = typeof value === "number" ? findingCurrency(report, key) : null;
    return value === null ? [] : [{ key, value, currency, cites: [] }];
  });
  const others = (report.findings ?? []).filter(({ key }) => !Object.hasOwn(findings, key));
  return { ...corrected, findings: [...theirs, ...others] };
}

/** "seats +$240.00, Can be cancelled: Yes". Without `declared`, a finding goes by its key. */
export function describeValues({ figures = {}, findings = {} }: Values, report: Report, declared?: Declared): string {
  const entries = Object.entries(figures);
  const shown = entries.length > 3 ? entries.filter(([, amount]) => amount !== 0) : entries;
  const amounts = shown.map(
    ([key, amount]) => `${key} ${formatAmount(amount, currencyFor(report, key), report.total !== null)}`,
  );
  const conclusions = Object.entries(findings).map(
    ([key, value]) =>
      `${declared?.findings?.[key]?.name ?? key}: ${formatFinding(value, findingCurrency(report, key))}`,
  );
  return [...amounts, ...conclusions].join(", ") || "every figure 0";
}
