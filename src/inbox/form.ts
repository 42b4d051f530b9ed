import { KnackError } from "../base/errors.ts";
import { correctFigures, ownAnswer } from "../learn/correct.ts";
import { loadEdition } from "../library/methods.ts";
import { findingsByKey, formatFinding } from "../method/findings.ts";
import { currencyDecimals } from "../method/format.ts";
import type { Recipe } from "../method/recipe.ts";
import { currencyFor, formatAmount, type Report, sumsByKey } from "../method/report.ts";
import {
  type Declared,
  describeValues,
  findingCurrency,
  givesValues,
  readValues,
  type TypedValues,
} from "../observe/figures.ts";
import type { Run } from "../store/run-records.ts";
import { latestOf } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";
import { requireRun, taskFrom } from "./arrivals.ts";
import { askWhatIsWrong, replyTo, takeReply } from "./replies.ts";
import type { Arrival, CorrectionForm, FilledForm } from "./types.ts";

interface Subject {
  report: Report;
  declared: Declared & Pick<Recipe, "hide">;
}

/** The answer as it stands, and every key that its method declares. */
async function subjectOf(knack: Workplace, run: Run): Promise<Subject> {
  const own = await ownAnswer(knack, run);
  const { recipe } = own.draft ?? (await loadEdition(knack.store, own.method.id)).version;
  return { report: (await latestOf(knack.store, own)).report ?? own.report, declared: recipe };
}

function asTyped(amount: number, currency: string | null): string {
  const decimals = currency ? currencyDecimals(currency) : 0;
  return (amount / 10 ** decimals).toFixed(amount % 10 ** decimals === 0 ? 0 : decimals);
}

function findingFields({ report, declared }: Subject): CorrectionForm["fields"] {
  // People correct what they were shown.
  if (declared.hide?.includes("findings")) return [];
  const found = findingsByKey(report);
  return Object.entries(declared.findings ?? {}).map(([key, { name, type, choices }]) => {
    const value = found[key] ?? null;
    const hint = type === "yesNo" ? "yes or no" : choices?.join(", ");
    const typed = typeof value === "number" ? asTyped(value, findingCurrency(report, key)) : formatFinding(value);
    return { key, label: hint ? `${name} (${hint})` : name, value: typed };
  });
}

export async function correctionForm(knack: Workplace, runId: string, arrival: Arrival): Promise<CorrectionForm> {
  const subject = await subjectOf(knack, await requireRun(knack, runId, arrival));
  const { report, declared } = subject;
  const sums = sumsByKey(report);
  const { total } = report;
  const figures = Object.entries(declared.figures).map(([key, label]) => ({
    key,
    label,
    value: asTyped(sums[key] ?? 0, currencyFor(report, key)),
  }));
  return {
    runId,
    intro: total
      ? `Give each part as it should be, with a minus sign if it lowers the total. Together they come to ${formatAmount(total.amount, total.currency)}.`
      : `Give each ${declared.findings ? "value" : "figure"} as it should be.`,
    fields: [...figures, ...findingFields(subject)],
  };
}

/** A field that is left blank says nothing about its figure. */
function readForm(values: Record<string, string>, { report, declared }: Subject): TypedValues {
  const filled = Object.entries(values).filter(([, typed]) => typed.trim() !== "");
  return readValues(filled, declared, report);
}

export async function formProblems(
  knack: Workplace,
  runId: string,
  values: Record<string, string>,
): Promise<Record<string, string>> {
  const read = readForm(values, await subjectOf(knack, await knack.store.runs.require(runId)));
  return "problems" in read ? read.problems : {};
}

export async function submitForm(knack: Workplace, form: FilledForm): Promise<void> {
  const run = await requireRun(knack, form.runId, form);
  const subject = await subjectOf(knack, run);
  const read = readForm(form.values, subject);
  if ("problems" in read) throw new KnackError("usage", Object.values(read.problems).join(" "));
  const comment = form.comment.trim();
  const task = taskFrom(knack, {
    ...form,
    place: run.place,
    text: comment || describeValues(read.values, subject.report, subject.declared),
  });
  const sums = sumsByKey(subject.report);
  const isChanged =
    Object.entries(read.values.figures ?? {}).some(([key, amount]) => amount !== (sums[key] ?? 0)) ||
    !givesValues(subject.report, { findings: read.values.findings });
  if (isChanged) await correctFigures(knack, task, run, read.values);
  // Figures that were left as they stood are no confirmation: the comment holds the correction.
  const reply = await replyTo(knack, task, await latestOf(knack.store, run), true);
  if (comment) await takeReply(knack, reply, isChanged ? "form-with-figures" : "form");
  else if (!isChanged) await askWhatIsWrong(knack, reply);
}
