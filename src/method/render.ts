import type { Block } from "../base/task.ts";
import { stripControls } from "../base/text.ts";
import { formatFinding } from "./findings.ts";
import { type Recipe, Section } from "./recipe.ts";
import { formatAmount, type Report } from "./report.ts";

/** The two sides of a comparison, each under its heading. */
export function sidesOf({
  before,
  after,
}: Extract<Block, { kind: "comparison" }>): [heading: string, lines: string[]][] {
  const orNothing = (lines: string[]): string[] => (lines.length > 0 ? lines : ["(nothing)"]);
  return [
    ["Before", orNothing(before)],
    ["After", orNothing(after)],
  ];
}

function linesOf(block: Block): string[] {
  switch (block.kind) {
    case "list":
      return [...(block.title ? [`${block.title}:`] : []), ...block.items.map((item) => `  - ${item}`)];
    case "links":
      return [`${block.title}:`, ...block.items.map(({ label, url }) => `  - ${label}${url ? `  ${url}` : ""}`)];
    case "figures": {
      const width = (column: "value" | "name"): number => Math.max(...block.rows.map((row) => row[column].length));
      const [values, names] = [width("value"), width("name")];
      return block.rows.map((row) =>
        `  ${row.value.padStart(values)}  ${row.name.padEnd(names)}  ${row.detail}`.trimEnd(),
      );
    }
    case "comparison":
      return [
        "",
        block.title,
        ...sidesOf(block).flatMap(([heading, lines]) =>
          lines.map((line, at) => `  ${(at === 0 ? heading : "").padEnd(8)}${line}`),
        ),
      ];
    default:
      return [block.text];
  }
}

export function toText(blocks: Block[]): string {
  return stripControls(blocks.flatMap(linesOf).join("\n"));
}

/** Replaced in this order, so "&" comes first. */
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export function escapeHtml(text: string): string {
  return Object.entries(ENTITIES).reduce((escaped, [mark, entity]) => escaped.replaceAll(mark, entity), text);
}

function htmlOf(block: Block): string {
  const text = (value: string): string => escapeHtml(value).replaceAll("\n", "<br>");
  const list = (title: string | undefined, items: string[]): string =>
    `${title ? `<p><b>${text(title)}</b></p>` : ""}<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
  switch (block.kind) {
    case "text":
      return block.isStrong ? `<p><b>${text(block.text)}</b></p>` : `<p>${text(block.text)}</p>`;
    case "list":
      return list(block.title, block.items.map(text));
    case "figures":
      return list(
        undefined,
        block.rows.map((row) => `<b>${text(row.value)}</b> ${text(row.name)}${row.detail && `: ${text(row.detail)}`}`),
      );
    case "links":
      return list(
        block.title,
        block.items.map(({ label, url }) =>
          url && /^https?:\/\//.test(url) ? `<a href="${escapeHtml(url)}">${text(label)}</a>` : text(label),
        ),
      );
    case "comparison":
      return sidesOf(block)
        .map(([heading, lines]) => list(`${block.title}: ${heading}`, lines.map(text)))
        .join("");
    case "code":
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case "footnote":
      return `<p><i>${text(block.text)}</i></p>`;
  }
}

/** Only plain tags, since Intercom publishes no list of those that a note may hold. */
export function toHtml(blocks: Block[]): string {
  return stripControls(blocks.map(htmlOf).join(""));
}

type Presentation = Partial<Pick<Recipe, "figures" | "findings" | "layout" | "hide">> & { asTable?: boolean };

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

/** Each finding as "Can be cancelled: No". */
export function findingLines({ findings = [] }: Report, { findings: declared }: Presentation): string[] {
  return findings.map(
    ({ key, value, currency }) => `${declared?.[key]?.name ?? key}: ${formatFinding(value, currency)}`,
  );
}

/** The sections that are shown, in their order. Only a method that declares findings has that section. */
export function sectionsOf({ layout = [], hide = [], findings }: Presentation): Section[] {
  const ordered = [...new Set([...layout, ...Section.options])];
  return ordered.filter((section) => !hide.includes(section) && (section !== "findings" || findings));
}

/** The one layout behind every surface, so that confirmed facts and open questions are apart wherever a report goes. */
export function layOutReport(report: Report, presentation: Presentation = {}): Block[] {
  const list = (title: string, items: string[]): Block[] => (items.length > 0 ? [{ kind: "list", title, items }] : []);
  const links = report.sources.map(({ label, url }) => ({ label, url }));
  const sections = {
    figures: figureBlocks(report, presentation),
    findings: list("Findings", findingLines(report, presentation)),
    facts: list("Confirmed", report.facts),
    openQuestions: list("Open questions", report.openQuestions),
    sources: links.length > 0 ? [{ kind: "links", title: "Sources", items: links } satisfies Block] : [],
  };
  return [
    { kind: "text", text: report.summary },
    ...sectionsOf(presentation).flatMap((section): Block[] => sections[section]),
  ];
}

/** Figures alone: the summary, facts and open questions are written for teammates, and may name internal matters. */
export function draftForCustomer({ figures, total, reply }: Report, names: Recipe["figures"]): string {
  if (reply) return reply;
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
