import { escapeHtml } from "../../src/method/render.ts";
import type { Point } from "./play.ts";

const WINDOW = 10;
const [WIDTH, LEFT, RIGHT, PANEL_HEIGHT] = [760, 60, 735, 150];
const COLOURS = { on: "#0b6bcb", off: "#8a8f98", corrected: "#c2410c" };

interface Panel {
  title: string;
  top: number;
  ticks: number[];
  unit: string;
  valueOf(point: Point): number;
}

function movingMean(values: number[]): number[] {
  return values.map((_, index) => {
    const recent = values.slice(Math.max(0, index + 1 - WINDOW), index + 1);
    return recent.reduce((sum, value) => sum + value, 0) / recent.length;
  });
}

const text = (x: number, y: number, content: string | number, attributes = ""): string =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${attributes}>${escapeHtml(String(content))}</text>`;

function drawPanel({ title, top, ticks, unit, valueOf }: Panel, on: Point[], off: Point[]): string[] {
  const bottom = top + PANEL_HEIGHT;
  const xOf = (task: number): number => LEFT + ((RIGHT - LEFT) * task) / on.length;
  const yOf = (value: number): number => bottom - (PANEL_HEIGHT * value) / Math.max(...ticks);
  const curve = (points: Point[], style: string): string => {
    const places = movingMean(points.map(valueOf)).map(
      (mean, index) => `${xOf(index + 1).toFixed(1)},${yOf(mean).toFixed(1)}`,
    );
    return `<polyline fill="none" stroke-width="2" ${style} points="${places.join(" ")}"/>`;
  };
  const taskTicks = new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((on.length * quarter) / 4)));
  return [
    text(LEFT, top - 12, `${title}, over the last ${WINDOW} tasks`, 'font-weight="bold"'),
    ...ticks.flatMap((tick) => [
      `<path d="M${LEFT} ${yOf(tick).toFixed(1)}H${RIGHT}" stroke="#e3e5e8"/>`,
      text(LEFT - 8, yOf(tick) + 4, tick + unit, 'text-anchor="end"'),
    ]),
    ...[...taskTicks].map((task) => text(xOf(task), bottom + 18, task, 'text-anchor="middle"')),
    curve(off, `stroke="${COLOURS.off}" stroke-dasharray="5 3"`),
    curve(on, `stroke="${COLOURS.on}"`),
    ...on.flatMap(({ isCorrected }, index) =>
      isCorrected
        ? [`<circle cx="${xOf(index + 1).toFixed(1)}" cy="${bottom}" r="3" fill="${COLOURS.corrected}"/>`]
        : [],
    ),
  ];
}

/** Accuracy and calls against tasks, with learning on and off. */
export function plot(on: Point[], off: Point[], caption: string): string {
  const mostCalls = Math.max(1, ...[...on, ...off].map(({ calls }) => calls));
  const callTicks = Array.from({ length: mostCalls + 1 }, (_, calls) => calls);
  const panels: Panel[] = [
    {
      title: "First answers that were right",
      top: 70,
      ticks: [0, 25, 50, 75, 100],
      unit: "%",
      valueOf: ({ isRight }) => (isRight ? 100 : 0),
    },
    { title: "Calls for a task", top: 290, ticks: callTicks, unit: "", valueOf: ({ calls }) => calls },
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} 510" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    "<title>Accuracy and calls against tasks, with learning on and off</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 24, "── learning on", `fill="${COLOURS.on}"`),
    text(LEFT + 130, 24, "- - learning off", `fill="${COLOURS.off}"`),
    text(LEFT + 260, 24, "● a teammate's correction", `fill="${COLOURS.corrected}"`),
    ...panels.flatMap((panel) => drawPanel(panel, on, off)),
    text((LEFT + RIGHT) / 2, 476, "Tasks", 'text-anchor="middle"'),
    text(LEFT, 498, caption, 'font-size="11"'),
    "</svg>\n",
  ].join("\n");
}
