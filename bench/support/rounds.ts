import { loadavg } from "node:os";

export const ROUNDS = 5;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** What lies behind a figure goes to standard error, with the machine's load. */
export function tell(text: string): void {
  console.error(`${text} (load ${loadavg()[0].toFixed(1)})`);
}

/** The median over the rounds of `measured` divided by `baseline`. Each round gives one time for each. */
export async function medianRatio(
  name: string,
  round: () => Promise<{ measured: number; baseline: number }>,
  times: number = ROUNDS,
): Promise<number> {
  const rounds = [];
  for (let count = 0; count < times; count++) rounds.push(await round());
  const ms = (side: "measured" | "baseline"): string => median(rounds.map((one) => one[side])).toFixed(1);
  const ratios = rounds.map(({ measured, baseline }) => measured / baseline);
  tell(
    `${name}: ${ms("measured")} ms against ${ms("baseline")} ms; rounds ${ratios.map((ratio) => ratio.toFixed(2)).join(", ")}`,
  );
  return median(ratios);
}
