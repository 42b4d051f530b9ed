import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { type StandIns, startStandIns } from "../src/demo/stage.ts";
import { spawnServe } from "../test/ops/served.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { ACME, MAYA } from "../test/support/team.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { plainCustomers } from "./support/customers.ts";
import { watchAnswers } from "./support/desk.ts";
import { fillSuite, hasGateDecided, openLibrary, queueGateRun } from "./support/library.ts";
import { noted, wholeNumber } from "./support/options.ts";
import { median, medianRatio, percentile, tell, timed } from "./support/rounds.ts";
import { addRules, rulesApplied } from "./support/rules.ts";

const SERVICE_MS = 50;
const RULES = 30;
/** Long enough for the background work that follows an answer. */
const PAUSE_MS = 150;
const WARM_UP_TASKS = 5;
const BURST = 500;
const BURST_SENDERS = 50;

function slowDown({ slack, intercom, stripe }: StandIns): void {
  for (const service of [slack, intercom, stripe]) service.latencyMs = SERVICE_MS;
}

/** Knack keeps prices between tasks and the usual script does not, so `keepsPrices` shows what that is worth. */
async function mentionToAnswer(tasksARound: number, rules: number, keepsPrices: boolean = false): Promise<Figure[]> {
  await using resources = new AsyncDisposableStack();
  const standIns = resources.use(await startStandIns());
  if (rules > 0) await addRules(standIns.env, rules);
  // A model is there to be called. Its review of a run comes after the answer, and is off so as not to be counted.
  const model = resources.use(await startScriptedModel());
  const served = resources.use(
    await spawnServe({ ...standIns.env, OPENAI_BASE_URL: model.url, KNACK_MODEL_REVIEW: "off" }),
  );
  const bot = join(import.meta.dirname, "support", "bare-bot.ts");
  const bare = resources.adopt(
    spawn(process.execPath, [bot, ...(keepsPrices ? ["--keep-prices"] : [])], {
      env: standIns.env,
      stdio: ["ignore", "pipe", "inherit"],
    }),
    (child) => void child.kill(),
  );
  const urls = { measured: served.url, baseline: String(await once(bare.stdout, "data")).trim() };
  slowDown(standIns);
  const desk = watchAnswers(standIns);

  async function round() {
    const times = { measured: [] as number[], baseline: [] as number[] };
    for (let task = 0; task < tasksARound; task++) {
      for (const side of ["measured", "baseline"] as const) {
        times[side].push(await desk.timeAnswer(urls[side], MAYA, ACME));
        await sleep(PAUSE_MS);
      }
    }
    return { measured: median(times.measured), baseline: median(times.baseline) };
  }
  await round();
  if (keepsPrices) {
    const name = "Mention to answer, against a bare script that keeps prices too";
    return [noted(name, await medianRatio(name, round))];
  }
  const withRules = rules > 0 ? ` with ${rules} rules` : "";
  const name = `Mention to answer${withRules}, against a bare script`;
  return [
    atMost(name, await medianRatio(name, round), rules > 0 ? 1.25 : 1.15),
    atMost(`Model calls${withRules}`, model.requests.length, 0),
    ...(rules > 0
      ? [atLeast("Rules that held on each of those answers", await rulesApplied(standIns.env), rules)]
      : []),
  ];
}

async function burst(): Promise<Figure[]> {
  const { data, customers } = plainCustomers(20 + WARM_UP_TASKS + BURST);
  await using standIns = await startStandIns(data);
  {
    await using app = await openLibrary(standIns.env);
    await fillSuite(app.knack, customers.splice(0, 20), 1000);
    await queueGateRun(app.knack);
  }
  await using served = await spawnServe(standIns.env);
  slowDown(standIns);
  const { slack } = standIns;
  const desk = watchAnswers(standIns);
  for (const { asker, request } of customers.splice(0, WARM_UP_TASKS))
    await desk.timeAnswer(served.url, asker, request);

  // Slack sends each mention as two events, and the slower acknowledgement counts.
  const started = performance.now();
  const waits = await pLimit(BURST_SENDERS).map(customers, ({ asker, request }) =>
    timed(() => slack.mention(asker, "C0SUPPORT", request)),
  );
  const seconds = (performance.now() - started) / 1000;
  if (hasGateDecided(served)) throw new Error("The gate was done before the burst was, so this measured nothing.");
  tell(
    `${BURST} mentions in ${seconds.toFixed(1)} s, ${BURST_SENDERS} at a time; median acknowledgement ${median(waits).toFixed(0)} ms`,
  );
  while (!hasGateDecided(served)) await sleep(100);
  return [atMost("Acknowledgement in a burst while the gate replays, p99 in ms", percentile(waits, 0.99), 500)];
}

/** `answer`, `rules`, `kept` or `burst` runs only that part. `--tasks` is the number in each round. */
export default async function latency(args: string[]): Promise<Figure[]> {
  const options = { tasks: { type: "string", default: "15" } } as const;
  const { values, positionals: only } = parseArgs({ args, options, allowPositionals: true });
  const tasks = wholeNumber("tasks", values.tasks);
  const parts = {
    answer: () => mentionToAnswer(tasks, 0),
    rules: () => mentionToAnswer(tasks, RULES),
    kept: () => mentionToAnswer(tasks, 0, true),
    burst,
  };
  const figures = [];
  for (const [name, measure] of Object.entries(parts))
    if (only.length === 0 || only.includes(name)) figures.push(...(await measure()));
  return figures;
}
