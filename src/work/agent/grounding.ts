// A script that only repeats the model's own sums would pass for arithmetic done in the sandbox. These tests tell them apart.
import { KnackError } from "../../base/errors.ts";
import { nodesOf } from "../../base/json.ts";
import { holdsWords } from "../../base/text.ts";
import { MODEL_CALL, type Read } from "../../method/checks.ts";
import { amountsOf, type Figure, type Report } from "../../method/report.ts";
import { locateCitations, withAltered } from "../citations.ts";
import { followsCitedFields } from "../finding-probe.ts";
import { type Port, recordedFirst } from "../port.ts";
import { execute, type Execution, type Job } from "../runner.ts";

const MOST_LISTS_PROBED = 30;
const NUMBER = String.raw`(?<!\d|\d[.,])\d+(?:[.,]\d+)*`;
/** A number as prose has it, with the sign or the word beside it. */
const IN_PROSE = new RegExp(String.raw`(?:\p{Sc} ?|(?<!\p{L})\p{L}+:? )(${NUMBER})|(${NUMBER})(?:%| \p{L}+)`, "gu");

const CURRENCY = String.raw`(?:\p{Sc}|\b(?:${Intl.supportedValuesOf("currency").join("|")})\b)`;
const MONEY = new RegExp(
  String.raw`${CURRENCY} ?(${NUMBER})|(${NUMBER}) ?(?:${CURRENCY}|(?:dollar|euro|pound|cent|franc|rupee|peso)s?\b|yen\b|usd\b|eur\b|gbp\b)`,
  "gu",
);

function runOn(job: Job, reads: Read[]): Promise<Execution> {
  const reply = reads.find(({ tool }) => tool === MODEL_CALL);
  const missing: Port = async (tool) => {
    if (tool === MODEL_CALL && reply) return reply;
    throw new KnackError("method", "It is not in the records.");
  };
  return execute({ ...job, port: recordedFirst(reads, missing) });
}

/** Resolves to undefined where the altered records give no report. */
async function amountsOn(job: Job, reads: Read[]): Promise<Figure[] | undefined> {
  const { ending } = await runOn(job, reads);
  return ending.kind === "reported" ? amountsOf(ending.report) : undefined;
}

const lacks = (amounts: Figure[], { key, amount }: Figure): boolean =>
  !amounts.some((other) => other.key === key && other.amount === amount);

async function followsCites(job: Job, reads: Read[], figure: Figure): Promise<boolean> {
  const locate = locateCitations(reads, job.tools);
  // Each field gets its own factor, so that a difference of two does not stay as it was.
  const altered = figure.cites
    .flatMap((cite, index) => locate(cite).map((spot) => ({ ...spot, value: spot.value * (index + 2) + 1 })))
    .reduce((all, spot) => withAltered(all, spot, spot.value), reads);
  const after = await amountsOn(job, altered);
  return !after || lacks(after, figure);
}

async function followsLists(job: Job, reads: Read[], figure: Figure): Promise<boolean> {
  const lists = reads.flatMap(({ result }, read) =>
    [...nodesOf(result)].flatMap(([path, node]) => (Array.isArray(node) && node.length > 0 ? [{ read, path }] : [])),
  );
  for (const list of lists.sort((a, b) => a.path.length - b.path.length).slice(0, MOST_LISTS_PROBED)) {
    const after = await amountsOn(job, withAltered(reads, list, []));
    if (after && lacks(after, figure)) return true;
  }
  return false;
}

async function amountProblem(job: Job, reads: Read[], figure: Figure, code: string): Promise<string[]> {
  const { label, amount, currency, cites } = figure;
  if (amount === 0) return [];
  if (cites.length > 0)
    return (await followsCites(job, reads, figure)) ? [] : [`"${label}" stays the same when its cited fields change.`];
  if (currency) return [`"${label}" is money, and cites no field.`];
  const isTyped = holdsWords(code, String(Math.abs(amount))) && !(await followsLists(job, reads, figure));
  return isTyped ? [`"${label}" is written into the script, and not counted from the records.`] : [];
}

/** The numbers in this prose that stand word for word in what the model wrote, and that the teammate did not give. */
function typedNumbers(prose: string, written: string, request: string): string[] {
  return [...prose.matchAll(IN_PROSE)]
    .filter(([phrase, first, second]) => written.includes(phrase) && !holdsWords(request, first ?? second ?? ""))
    .map(([phrase]) => phrase);
}

/** Whether the text gives an amount of money that the teammate did not. */
export function statesMoney(text: string, request: string): boolean {
  return text.matchAll(MONEY).some(([, first, second]) => !holdsWords(request, first ?? second ?? ""));
}

/** Each way in which the report rests on the model's word. */
export async function groundingProblems(job: Job, reads: Read[], report: Report, request: string): Promise<string[]> {
  const code = Object.values(job.recipe.scripts).join("\n");
  const amounts = amountsOf(report);
  const labels = amounts.map(({ label }) => label);
  const prose = [report.summary, ...report.facts, ...report.openQuestions, ...labels, report.reply ?? ""];
  const problems = typedNumbers(prose.join("\n"), code, request).map(
    (phrase) => `"${phrase}" is written into the script's text. Work the number out, and put it in from there.`,
  );
  for (const figure of amounts) problems.push(...(await amountProblem(job, reads, figure, code)));
  for (const finding of report.findings ?? []) {
    if (!(await followsCitedFields(finding, reads, job, (altered) => runOn(job, altered))))
      problems.push(`The finding "${finding.key}" stays the same when its cited fields change.`);
  }
  return problems;
}
