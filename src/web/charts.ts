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

export interface Point {
  value: number;
  /** Written under the axis, for the first point, the last, and one between. */
  date: string;
  /** Read out, and shown under the pointer. */
  title: string;
  /** The version that took over here, or "". */
  mark: string;
}

const [PLOT_TOP, PLOT_BOTTOM] = [22, 132];
/** As shares of the width. The numbers of the axis stand to the left. */
const [PLOT_LEFT, PLOT_RIGHT] = [0.15, 0.96];
/** Labels that are closer than this share of the width would overlap. */
const LEAST_LABEL_GAP = 0.09;

/** 2, 4, 6, 10, 20…: its half is a round number too. */
function axisTop(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return ([1, 2, 4, 6, 8, 10].find((step) => step * power >= most) ?? 10) * power;
}

export function lineChart(heading: string, points: Point[], kind: string): Html {
  const top = axisTop(Math.max(...points.map(({ value }) => value)));
  const last = points.length - 1;
  const shareOf = (index: number): number => PLOT_LEFT + (last === 0 ? 0.5 : index / last) * (PLOT_RIGHT - PLOT_LEFT);
  const xOf = (index: number): string => percent(shareOf(index));
  const yOf = (value: number): number => Math.round(PLOT_BOTTOM - (value / top) * (PLOT_BOTTOM - PLOT_TOP));
  const grid = [0, top / 2, top].map(
    (value) =>
      html`<line class="grid" x1="${percent(PLOT_LEFT - 0.02)}" x2="100%" y1="${yOf(value)}" y2="${yOf(value)}" />
        <text class="end" x="${percent(PLOT_LEFT - 0.04)}" y="${yOf(value) + 4}">
          ${value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })}
        </text>`,
  );
  const dates = [...new Set([0, last, Math.floor(last / 2)])].map((index) => {
    const side = last === 0 ? "" : index === 0 ? "start" : index === last && "end";
    return html`<text class="${side}" x="${xOf(index)}" y="${PLOT_BOTTOM + 20}">${points[index]?.date}</text>`;
  });
  let labelledAt = -Infinity;
  const marks = points.map(({ mark }, index) => {
    if (!mark) return "";
    const hasRoom = shareOf(index) - labelledAt >= LEAST_LABEL_GAP;
    if (hasRoom) labelledAt = shareOf(index);
    return html`<line class="mark" x1="${xOf(index)}" x2="${xOf(index)}" y1="${PLOT_TOP - 6}" y2="${PLOT_BOTTOM}" />
      ${hasRoom && html`<text x="${xOf(index)}" y="${PLOT_TOP - 10}">${mark}</text>`}`;
  });
  const line = points.map(({ value, title }, index) => {
    const [x, y, next] = [xOf(index), yOf(value), points[index + 1]];
    return html`${next && html`<line x1="${x}" y1="${y}" x2="${xOf(index + 1)}" y2="${yOf(next.value)}" />`}
      <circle cx="${x}" cy="${y}" r="3"><title>${title}</title></circle>`;
  });
  return html`<figure class="card">
    <figcaption>${heading}</figcaption>
    <svg class="chart" role="img" aria-label="${heading}. First, ${points[0]?.title}. Last, ${points[last]?.title}.">
      ${grid}${dates}${marks}
      <g class="${kind}">${line}</g>
    </svg>
  </figure>`;
}
