// A stream of billing tasks from the first-attempt method, with learning on and off.
// Usage: npm run bench -- learning [--live | --record URL] [--recordings DIR] [--review] [--tasks N] [--seed N] [--plot FILE]
import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { shippedPath } from "../src/base/resources.ts";
import { plural } from "../src/base/text.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { chooseModel, tellUnused } from "./learning/model.ts";
import { play, type Point } from "./learning/play.ts";
import { plot } from "./learning/plot.ts";
import { causesMissingFrom, MOST_TASKS, streamOf } from "./learning/stream.ts";
import { noted, wholeNumber } from "./support/options.ts";

const OPTIONS = {
  live: { type: "boolean", default: false },
  record: { type: "string" },
  recordings: { type: "string", default: shippedPath("fixtures", "learning", "recordings") },
  review: { type: "boolean", default: false },
  tasks: { type: "string", default: String(MOST_TASKS) },
  seed: { type: "string", default: "1" },
  plot: { type: "string" },
} as const;

const rightAmong = (points: Point[]): number => points.filter(({ isRight }) => isRight).length;
const meanCalls = (points: Point[]): number => points.reduce((sum, { calls }) => sum + calls, 0) / points.length;

export default async function learning(args: string[]): Promise<Figure[]> {
  const { values: options } = parseArgs({ args, options: OPTIONS });
  const [seed, count] = [wholeNumber("seed", options.seed), wholeNumber("tasks", options.tasks, MOST_TASKS)];
  const stream = { ...streamOf(seed, count), tell: console.error };
  await using model = await chooseModel(options);
  const on = await play({
    ...stream,
    isLearning: true,
    settings: { model: model.settings, modelReview: options.review },
  });
  const off = await play({ ...stream, isLearning: false, settings: { model: undefined, modelReview: false } });

  for (const { candidate, state, reasons } of on.verdicts)
    console.error(`The gate on a ${candidate.kind}: ${state}. ${reasons.join(" ")}`.trim());
  const missing = causesMissingFrom(stream.tasks);
  if (missing.length > 0) console.error(`No task has these causes: ${missing.join(", ")}.`);
  tellUnused(model);
  const caption = `Model: ${await model.describe()}. Its review of runs was ${options.review ? "on" : "off"}. Seed ${seed}, ${plural(count, "task")}.`;
  console.error(caption);
  if (options.plot) await writeFile(options.plot, plot(on.points, off.points, caption));

  const half = Math.ceil(count / 2);
  const [lateOn, lateOff] = [on.points.slice(-half), off.points.slice(-half)];
  const isReplay = model.player && !options.record;
  return [
    atLeast(`Right among the last ${half}, learning on`, rightAmong(lateOn), half),
    noted(`Right among the last ${half}, learning off`, rightAmong(lateOff)),
    atMost("Corrections", on.points.filter(({ isCorrected }) => isCorrected).length, 8),
    atMost(
      `Confirmed cases broken (${on.confirmed} confirmed; ${plural(on.reruns, "rerun")} on later versions)`,
      on.broken,
      0,
    ),
    noted(`Calls for a task among the last ${half}, learning on`, meanCalls(lateOn)),
    noted(`Calls for a task among the last ${half}, learning off`, meanCalls(lateOff)),
    noted("Revisions promoted", on.verdicts.filter(({ state }) => state === "promoted").length),
    noted("Revisions rejected", on.verdicts.filter(({ state }) => state === "rejected").length),
    ...(isReplay ? [atMost("Requests with no recorded reply", model.player?.counts.misses ?? 0, 0)] : []),
  ];
}
