import { z } from "zod";
import { canonical } from "../base/json.ts";
import { Arithmetic, Currency, Finding, findingsByKey } from "./findings.ts";
import { oneLine } from "../base/text.ts";
import { formatMoney } from "./format.ts";

/** Scripts build these from records, and each is shown as one item of a list. */
const Line = z.string().overwrite(oneLine);

const Amount = z.strictObject({
  label: Line,
  /** Minor units of `currency`, or a plain count when there is no currency. */
  amount: z.int(),
  currency: Currency.nullable().default(null),
  /** The numeric fields that the amount was worked out from, each as `<record id>.<path>`: `il_123.amount`. */
  cites: z.array(z.string()).default([]),
  arithmetic: Arithmetic.optional(),
});

export const Figure = Amount.extend({ key: z.string() });
export type Figure = z.infer<typeof Figure>;

export const Source = z.strictObject({
  label: Line,
  id: z.string().nullable().default(null),
  url: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .default(null),
});

export const Report = z.strictObject({
  summary: z.string().min(1),
  /** Where the figures are parts of one whole: total = Σ figures + unexplained. */
  total: Amount.nullable().default(null),
  figures: z.array(Figure).default([]),
  unexplained: z.int().default(0),
  findings: z.array(Finding).optional(),
  facts: z.array(Line).default([]),
  openQuestions: z.array(Line).default([]),
  sources: z.array(Source).default([]),
  /** What a teammate may send to the customer. Knack never sends it. */
  reply: z.string().nullish(),
});
export type Report = z.infer<typeof Report>;

/** Amounts by figure key. */
export const Sums = z.record(z.string(), z.int());
export type Sums = z.infer<typeof Sums>;

/** The total, under the key "total", and the figures. */
export function amountsOf({ total, figures }: Report): Figure[] {
  return [...(total ? [{ ...total, key: "total" }] : []), ...figures];
}

export function sumsByKey(report: Pick<Report, "figures">): Sums {
  const sums: Sums = {};
  for (const { key, amount } of report.figures) sums[key] = (sums[key] ?? 0) + amount;
  return sums;
}

export function sumOf(sums: Sums): number {
  return Object.values(sums).reduce((total, amount) => total + amount, 0);
}

export function haveSameAmounts(a: Report, b: Report): boolean {
  const [first, second] = [sumsByKey(a), sumsByKey(b)];
  const keys = Object.keys({ ...first, ...second });
  const isSameWhole = a.total?.amount === b.total?.amount && a.unexplained === b.unexplained;
  return isSameWhole && keys.every((key) => (first[key] ?? 0) === (second[key] ?? 0));
}

/** Whether two reports would put the same figures and findings in front of a customer, whatever their wording. */
export function haveSameFigures(a: Report, b: Report): boolean {
  return haveSameAmounts(a, b) && canonical(findingsByKey(a)) === canonical(findingsByKey(b));
}

/** Whether all that the earlier report concluded is still so. One more finding does not make it wrong. */
export function stillStands(earlier: Report, later: Report): boolean {
  const now = findingsByKey(later);
  return haveSameAmounts(earlier, later) && (earlier.findings ?? []).every(({ key, value }) => now[key] === value);
}

export function currencyOf(report: Report): string | null {
  return report.total?.currency ?? report.figures.find((figure) => figure.currency)?.currency ?? null;
}

/** A figure that the report lacks has the currency of the whole. */
export function currencyFor(report: Report, key: string): string | null {
  return (report.figures.find((figure) => figure.key === key) ?? { currency: currencyOf(report) }).currency;
}

export function formatAmount(amount: number, currency: string | null, signed: boolean = true): string {
  return currency ? formatMoney(amount, currency, { signed }) : String(amount);
}
