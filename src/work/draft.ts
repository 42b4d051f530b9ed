import type { Recipe } from "../method/recipe.ts";
import { formatAmount, type Report } from "../method/report.ts";
import type { Run } from "../store/run-records.ts";

/** Why this run's figures are not fit for a customer's eyes, if they are not. */
export function whyNoDraft({ report, status, standing, supersededBy, attributedTo, method }: Run): string | undefined {
  if (!report || status !== "answered" || !method) return "its figures are not confirmed";
  if (supersededBy) return "a newer answer replaces it";
  if (standing === "disputed") return "it is disputed";
  if (attributedTo) return "its figures have not been reproduced from the records";
  if (report.unexplained !== 0)
    return `${formatAmount(report.unexplained, report.total?.currency ?? null)} is unexplained`;
  return report.figures.length === 0 ? "it has no figures" : undefined;
}

/** Figures alone: the summary, facts and open questions are written for teammates, and may name internal matters. */
export function draftForCustomer({ figures, total }: Report, names: Recipe["figures"]): string {
  const lines = figures
    .filter(({ amount }) => amount !== 0)
    .map(({ key, label, amount, currency }) => {
      const name = names[key] ?? key;
      return `- ${label === name ? name : `${name} (${label})`}: ${formatAmount(amount, currency, total !== null)}`;
    });
  const sum = total ? ["", `Together that comes to ${formatAmount(total.amount, total.currency)}.`] : [];
  const opening = total ? "Here is what makes up the difference:" : "Here are the figures:";
  return ["Hello,", "", `Thanks for asking. ${opening}`, "", ...lines, ...sum].join("\n");
}
