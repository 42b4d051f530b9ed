import type { Expectations } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import { currencyFor, formatAmount, type Report, sumOf, type Sums, sumsByKey } from "../method/report.ts";
import { parseAmount } from "../work/inputs/amount.ts";

export type TypedFigures = { figures: Sums } | { problems: Record<string, string> };

const plain = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, "")
    .replace(/s$/, "");

/** People type a key, or the name that they saw, in the singular or the plural. */
export function figureKeyFor(typed: string, names: Recipe["figures"]): string | undefined {
  return Object.entries(names).find(([key, name]) => [plain(key), plain(name)].includes(plain(typed)))?.[0];
}

/** Reads amounts as typed, in major units. Problems are keyed as the amounts were. */
export function readFigures(
  typed: [name: string, amount: string][],
  names: Recipe["figures"],
  report: Report,
): TypedFigures {
  const figures: Sums = {};
  const problems: [string, string][] = [];
  for (const [name, text] of typed) {
    const key = figureKeyFor(name, names);
    if (key === undefined) {
      problems.push([name, `There is no figure "${name}". There are: ${Object.keys(names).join(", ") || "none"}.`]);
      continue;
    }
    const amount = parseAmount(text, currencyFor(report, key));
    if ("problem" in amount) problems.push([name, amount.problem]);
    else figures[key] = (figures[key] ?? 0) + amount.minorUnits;
  }
  return problems.length > 0 ? { problems: Object.fromEntries(problems) } : { figures };
}

/** Named keys bind. When they make up the whole total, so does the absence of anything else. */
export function expectationsFor(figures: Sums, { total }: Report): Expectations {
  const isWhole = total !== null && sumOf(figures) === total.amount;
  return isWhole ? { figures, noOtherFigures: true, total: total.amount, unexplained: 0 } : { figures };
}

/** The report with a teammate's figures in it. The others stay only where they still fit the total. */
export function withFigures(report: Report, given: Sums, names: Recipe["figures"]): Report {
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

export function describeFigures(figures: Sums, report: Report): string {
  const entries = Object.entries(figures);
  const shown = entries.length > 3 ? entries.filter(([, amount]) => amount !== 0) : entries;
  const described = shown.map(
    ([key, amount]) => `${key} ${formatAmount(amount, currencyFor(report, key), report.total !== null)}`,
  );
  return described.join(", ") || "every figure 0";
}
