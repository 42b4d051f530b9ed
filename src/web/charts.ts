// Charts are SVG with positions in per cent, since the content security policy allows no inline style.
import { html } from "hono/html";
import { formatAmount, type Report } from "../method/report.ts";
import type { Html } from "./parts.ts";

const THINNEST = 0.5;
const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

/** A bar from one share of the width to another. */
export function span(from: number, to: number, kind: string): Html {
  const width = Math.max(Math.abs(to - from), THINNEST / 100);
  const left = Math.min(from, to, 1 - width);
  return html`<svg class="span" aria-hidden="true">
    <rect class="${kind}" x="${percent(left)}" width="${percent(width)}" height="100%" rx="3" />
  </svg>`;
}

interface Bar {
  name: string;
  detail: string;
  from: number;
  to: number;
  kind: "level" | "rise" | "fall" | "unknown";
  value: string;
}

/** From the amount before to the amount after, a part at a time. With no amount before, it starts at zero. */
export function waterfall(report: Report, names: Record<string, string>, before: number | undefined): Html | undefined {
  const { total, figures, unexplained } = report;
  if (!total) return undefined;
  const level = (name: string, to: number): Bar => {
    const value = formatAmount(to, total.currency, before === undefined);
    return { name, detail: "", from: 0, to, kind: "level", value };
  };
  const bars = before === undefined ? [] : [level("Before", before)];
  const addPart = (name: string, label: string, amount: number, kind: Bar["kind"]): void => {
    const from = bars.at(-1)?.to ?? 0;
    const detail = label.toLowerCase() === name.toLowerCase() ? "" : label;
    bars.push({ name, detail, from, to: from + amount, kind, value: formatAmount(amount, total.currency) });
  };
  for (const { key, label, amount } of figures) addPart(names[key] ?? key, label, amount, amount < 0 ? "fall" : "rise");
  if (unexplained !== 0) addPart("Unexplained", "", unexplained, "unknown");
  bars.push(before === undefined ? level("Total change", total.amount) : level("After", before + total.amount));

  const ends = bars.map(({ to }) => to);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const at = (amount: number): number => (amount - least) / (most - least || 1);
  const rows = bars.map(
    ({ name, detail, from, to, kind, value }) =>
      html`<li>
        <div><b>${name}</b><small>${detail}</small></div>
        ${span(at(from), at(to), kind)}
        <span class="number">${value}</span>
      </li>`,
  );
  return html`<ol class="card waterfall">
    ${rows}
  </ol>`;
}

export interface Column {
  value: number;
  href: string;
  title: string;
  /** Written under the column. */
  mark: string;
}

const FEWEST_SLOTS = 8;
const MOST_NUMBERED = FEWEST_SLOTS;

export function columnChart(heading: string, columns: Column[], kind: string): Html {
  const most = Math.max(1, ...columns.map(({ value }) => value));
  const tallest = columns.findLastIndex(({ value }) => value === most);
  const slot = 1 / Math.max(columns.length, FEWEST_SLOTS);
  const bars = columns.map(({ value, href, title, mark }, index) => {
    const height = Math.max(2, Math.round((value / most) * 76));
    const middle = percent((index + 0.5) * slot);
    return html`<a href="${href}">
      <title>${title}: ${value}</title>
      <rect
        class="${value > 0 ? kind : "none"}"
        x="${percent((index + 0.15) * slot)}"
        width="${percent(slot * 0.7)}"
        y="${96 - height}"
        height="${height}"
        rx="2"
      />
      ${(columns.length <= MOST_NUMBERED || index === tallest) && html`<text x="${middle}" y="${91 - height}">${value}</text>`}
      <text x="${middle}" y="113">${mark}</text>
    </a>`;
  });
  return html`<figure class="card">
    <figcaption>${heading}</figcaption>
    <svg class="columns">${bars}</svg>
  </figure>`;
}
