import type { Block } from "../base/message.ts";
import { type Recipe, Section } from "./recipe.ts";
import { formatAmount, type Report } from "./report.ts";

type Presentation = Partial<Pick<Recipe, "figures" | "layout">> & { asTable?: boolean };

function figureBlocks({ figures, total, unexplained }: Report, { figures: names, asTable }: Presentation): Block[] {
  // Parts of a whole are changes, and carry a sign. Figures that stand alone do not.
  const rows = figures.map(({ key, label, amount, currency }) => {
    const name = names?.[key] ?? key;
    return { value: formatAmount(amount, currency, total !== null), name, detail: label === name ? "" : label };
  });
  if (total) {
    rows.push({ value: formatAmount(unexplained, total.currency), name: "Unexplained", detail: "" });
    rows.push({ value: formatAmount(total.amount, total.currency), name: "Total", detail: total.label });
  }
  return rows.length > 0 ? [{ kind: "figures", rows, ...(asTable && { asTable }) }] : [];
}

export function sectionsOf({ layout = [] }: Presentation): (typeof Section.options)[number][] {
  return [...new Set([...layout, ...Section.options])];
}

/** The one layout behind every surface, so that confirmed facts and open questions are apart wherever a report goes. */
export function layOutReport(report: Report, presentation: Presentation = {}): Block[] {
  const list = (title: string, items: string[]): Block[] => (items.length > 0 ? [{ kind: "list", title, items }] : []);
  const links = report.sources.map(({ label, url }) => ({ label, url }));
  const sections = {
    figures: figureBlocks(report, presentation),
    facts: list("Confirmed", report.facts),
    openQuestions: list("Open questions", report.openQuestions),
    sources: links.length > 0 ? [{ kind: "links", title: "Sources", items: links } satisfies Block] : [],
  };
  return [
    { kind: "text", text: report.summary },
    ...sectionsOf(presentation).flatMap((section): Block[] => sections[section]),
  ];
}
