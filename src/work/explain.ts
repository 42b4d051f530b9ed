// "How did you get that?": the arithmetic behind an answer, in words, with links to the records.
import { type Block, textBlock } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { type Arithmetic, formatFinding } from "../method/findings.ts";
import type { Recipe } from "../method/recipe.ts";
import { sectionsOf } from "../method/render.ts";
import { amountsOf, type Figure, formatAmount, type Report } from "../method/report.ts";
import type { Run, TraceEntry } from "../store/run-records.ts";
import { asNumber } from "./citations.ts";
import {
  type CitedField,
  citedFields,
  keyInWords,
  type LinkedLine,
  quoteFields,
  type Records,
  termsInWords,
} from "./quote-records.ts";
import { recipeBehind } from "./run-method.ts";
import type { Workplace } from "./workplace.ts";

/** Every choice of signs is tried, so the number of terms is bounded. */
const MOST_TERMS = 6;

type Explaining = Pick<Workplace, "store" | "tools">;

/** How one figure or finding came about. */
export interface Working {
  key: string;
  name: string;
  /** "+$240.00, 2 seats added" */
  result: string;
  steps: LinkedLine[];
}

const stepsOf = (arithmetic: Arithmetic): LinkedLine[] =>
  arithmetic.map(({ text, url }) => ({ label: text, url: url ?? null }));

function sumInWords(terms: number[], currency: string | null): string {
  const money = (amount: number): string => formatAmount(amount, currency, false);
  const signed = terms.map((term, at) => (at === 0 ? money(term) : `${term < 0 ? "−" : "+"} ${money(Math.abs(term))}`));
  return `${signed.join(" ")} = ${money(terms.reduce((sum, term) => sum + term, 0))}`;
}

/** For a method that gives no arithmetic: a sum or a product of all the cited numbers, if one comes to the figure. */
function equationFor({ amount, currency }: Figure, fields: CitedField[]): string | undefined {
  const numbers = fields.map(({ value }) => asNumber(value) ?? Number.NaN);
  if (numbers.length < 2 || numbers.length > MOST_TERMS || !numbers.every(Number.isInteger)) return undefined;
  if (fields.every(({ isMoney }) => isMoney === (currency !== null))) {
    const terms = Array.from({ length: 2 ** numbers.length }, (_, signs) =>
      numbers.map((number, at) => (signs & (1 << at) ? -number : number)),
    ).find((signed) => signed.reduce((sum, term) => sum + term, 0) === amount);
    return (
      terms &&
      sumInWords(
        terms.toSorted((a, b) => Number(a < 0) - Number(b < 0)),
        currency,
      )
    );
  }
  const isProduct = fields.filter(({ isMoney }) => isMoney).length === 1 && numbers.reduce((a, b) => a * b) === amount;
  return isProduct
    ? `${fields.map(({ shown }) => shown).join(" × ")} = ${formatAmount(amount, currency, false)}`
    : undefined;
}

function figureSteps(figure: Figure, records: Records): LinkedLine[] {
  if (figure.arithmetic?.length) return stepsOf(figure.arithmetic);
  const fields = citedFields(figure.cites, records);
  const equation = equationFor(figure, fields);
  return [...quoteFields(fields), ...(equation ? [{ label: equation, url: null }] : [])];
}

/** The total, each figure, and then each finding. */
export function workingsOf(report: Report, recipe: Recipe | undefined, records: Records): Working[] {
  const figures = amountsOf(report).map((figure) => {
    const { key, label, amount, currency } = figure;
    const name = key === "total" ? "Total" : (recipe?.figures[key] ?? key);
    const value = formatAmount(amount, currency, report.total !== null);
    return { key, name, result: `${value}${label === name ? "" : `, ${label}`}`, steps: figureSteps(figure, records) };
  });
  const findings = (report.findings ?? []).map(({ key, value, currency, cites, arithmetic }) => ({
    key,
    name: recipe?.findings?.[key]?.name ?? keyInWords(key),
    result: formatFinding(value, currency),
    steps: arithmetic?.length ? stepsOf(arithmetic) : quoteFields(citedFields(cites, records)),
  }));
  return [...figures, ...findings];
}

async function workingsBehind({ store, tools }: Explaining, run: Run, recipe: Recipe | undefined): Promise<Working[]> {
  const { fixture } = (await store.fixtures.get(run.id)) ?? {};
  const records = { reads: fixture?.reads ?? [], tools, report: run.report, timeZone: fixture?.task.timeZone };
  return run.report ? workingsOf(run.report, recipe, records) : [];
}

const blockOf = ({ name, result, steps }: Working): Block =>
  steps.length > 0 ? { kind: "links", title: `${name}: ${result}`, items: steps } : textBlock(`${name}: ${result}`);

function sumOfParts({ total, figures, unexplained }: Report): Block[] {
  const terms = [...figures.map(({ amount }) => amount), unexplained].filter((amount) => amount !== 0);
  if (!total || terms.length < 2) return [];
  const rest = unexplained === 0 ? "" : `, of which ${formatAmount(unexplained, total.currency, false)} is unexplained`;
  return [textBlock(`Together: ${sumInWords(terms, total.currency)}${rest}.`)];
}

function describeSteps(entries: TraceEntry[], recipe: Recipe | undefined, { tools }: Explaining): string[] {
  return Array.from(Map.groupBy(entries, ({ step }) => step)).flatMap(([id, calls]) => {
    const { kind, name = "" } = calls[0] ?? {};
    const own = recipe?.steps.find((step) => step.id === id)?.about?.trim();
    const about = own ?? (kind === "tool" ? (tools.get(name)?.description ?? keyInWords(name)) : undefined);
    const failures = calls.flatMap(({ args, error }) => {
      const terms = kind === "tool" && termsInWords(args);
      return error ? `It failed${terms ? ` for ${terms}` : ""}: ${error}` : [];
    });
    const times = calls.length > 1 && `(${calls.length} times)`;
    return about ? [about, times, ...failures].filter(Boolean).join(" ") : [];
  });
}

export async function explainRun(knack: Explaining, run: Run): Promise<Block[]> {
  const { report, method, cost } = run;
  const [trace, recipe] = await Promise.all([knack.store.traces.get(run.id), recipeBehind(knack.store, run)]);
  const workings = await workingsBehind(knack, run, recipe);
  const amounts = workings.slice(0, report ? amountsOf(report).length : 0);
  const told = new Set(amounts.flatMap(({ steps }) => steps.map(({ label }) => label)));
  // A finding that the answer hides is told only if it brings arithmetic that no figure has.
  const findings = workings.slice(amounts.length).filter(({ key, steps }) => {
    if (sectionsOf(recipe ?? {}).includes("findings")) return true;
    return (
      report?.findings?.some((one) => one.key === key && one.arithmetic) && steps.some(({ label }) => !told.has(label))
    );
  });
  const by = method ? `${method.id} v${method.version}` : "no method";
  const blocks: Block[] = [
    ...amounts.map(blockOf),
    ...(report ? sumOfParts(report) : []),
    ...findings.map(blockOf),
    {
      kind: "list",
      title: "What I did",
      items: trace ? describeSteps(trace.entries, recipe, knack) : ["The records of this run have expired."],
    },
    { kind: "links", title: "Sources", items: report?.sources.map(({ label, url }) => ({ label, url })) ?? [] },
    {
      kind: "footnote",
      text: `${run.id} ran ${by}, with ${plural(cost.toolCalls, "look-up")} and ${plural(cost.modelCalls, "model call")}.`,
    },
  ];
  return blocks.filter((block) => !("items" in block) || block.items.length > 0);
}

/** The arithmetic of the figures and findings that a teammate asks about. With none of them in the answer, all of it. */
export async function explainFigures(knack: Explaining, run: Run, keys: string[]): Promise<Block[]> {
  const recipe = await recipeBehind(knack.store, run);
  const asked = (await workingsBehind(knack, run, recipe)).filter(({ key }) => keys.includes(key));
  if (asked.length > 0) return asked.map(blockOf);
  const names = keys.flatMap((key) => recipe?.figures[key] ?? recipe?.findings?.[key]?.name ?? []);
  const absent = names.map((name) => textBlock(`This answer has nothing under “${name}”. Here is all that it has.`));
  return [...absent, ...(await explainRun(knack, run))];
}
