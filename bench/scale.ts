import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { SANDBOX_RESTS_AFTER_MS } from "../src/app/app.ts";
import { startStandIns } from "../src/demo/stage.ts";
import { keepUp } from "../src/manage/upkeep.ts";
import { spawnServe, untilIdle } from "../test/ops/served.ts";
import { atMost, type Figure } from "./figure.ts";
import { type Customer, customersWith, plainCustomers } from "./support/customers.ts";
import { watchAnswers } from "./support/desk.ts";
import { diceFor } from "./support/dice.ts";
import { hasGateDecided, METHOD, multiply, openLibrary, queueGateRun, runEach } from "./support/library.ts";
import { watchMemory } from "./support/memory-watch.ts";
import { median, medianRatio, ROUNDS, tell, timed } from "./support/rounds.ts";

const TASKS_A_ROUND = 30;
const WARM_UP_TASKS = 30;

async function longInvoice(): Promise<Figure[]> {
  const { data, customers } = customersWith([250, 2500]);
  await using standIns = await startStandIns(data);
  await using served = await spawnServe(standIns.env);
  using memory = watchMemory(served.pid);
  const desk = watchAnswers(standIns);
  async function time({ asker, request }: Customer): Promise<number> {
    const ms = await desk.timeAnswer(served.url, asker, request);
    await untilIdle(served);
    return ms;
  }
  const round = async () => ({ baseline: await time(customers[0]), measured: await time(customers[1]) });
  await round();
  const name = "An invoice of 2,500 lines, against one of 250";
  return [
    atMost(name, await medianRatio(name, round), 13),
    atMost("MB in all processes on that invoice", memory.resident, 600),
  ];
}

async function afterRuns(count: number, resources: AsyncDisposableStack): Promise<() => Promise<number>> {
  const { data, customers } = plainCustomers(20 + WARM_UP_TASKS + ROUNDS * TASKS_A_ROUND);
  const standIns = resources.use(await startStandIns(data));
  {
    await using app = await openLibrary(standIns.env);
    const runs = await runEach(app.knack, customers.splice(0, 20));
    await multiply(app.knack, runs, ["tasks", "runs", "traces", "fixtures", "outbox"], count - runs.length);
    tell(`Stored ${await app.knack.store.runs.count()} runs`);
  }
  const served = resources.use(await spawnServe(standIns.env));
  const desk = watchAnswers(standIns);
  return async () => {
    const [{ asker, request }] = customers.splice(0, 1);
    const ms = await desk.timeAnswer(served.url, asker, request);
    await untilIdle(served);
    return ms;
  };
}

async function longHistory(): Promise<Figure[]> {
  await using resources = new AsyncDisposableStack();
  const [afterFew, afterMany] = [await afterRuns(100, resources), await afterRuns(100_000, resources)];
  async function round(tasks: number = TASKS_A_ROUND) {
    const [few, many] = [[], []] as number[][];
    for (let task = 0; task < tasks; task++) {
      few.push(await afterFew());
      many.push(await afterMany());
    }
    return { measured: median(many), baseline: median(few) };
  }
  await round(WARM_UP_TASKS);
  const name = "A task after 100,000 stored runs, against one after 100";
  return [atMost(name, await medianRatio(name, round), 1.2)];
}

/** 300 tasks, four at a time. Then more of them, while a change to the billing method takes the gate. */
async function ordinaryLoad(): Promise<Figure[]> {
  const { data, customers } = customersWith(Array.from({ length: 300 }, (_, index) => 1 + (index % 10)));
  await using standIns = await startStandIns(data);
  await using app = await openLibrary(standIns.env);
  await using served = await spawnServe(standIns.env);
  // The daily upkeep runs at the start. It is a replay, which the second figure stands for, and its sandbox lingers.
  await untilIdle(served);
  await sleep(SANDBOX_RESTS_AFTER_MS + 2000);
  using memory = watchMemory(served.pid);
  const desk = watchAnswers(standIns);
  const askAll = (some: Customer[]) =>
    pLimit(4).map(some, ({ asker, request }) => desk.timeAnswer(served.url, asker, request));
  await askAll(customers);
  await untilIdle(served);
  const answering = atMost("MB in all processes in ordinary load", memory.resident, 400);

  await queueGateRun(app.knack);
  while (!hasGateDecided(served)) await askAll(customers.slice(0, 4));
  tell(`While the gate replays too, the resident sizes add up to ${memory.resident.toFixed(0)} MB`);
  return [answering, atMost("MB while the gate replays too, with Node's program counted once", memory.held, 400)];
}

/** Copies of the billing method, each with a subject of its own in its examples. */
async function dailyRoundOf(count: number): Promise<{ ms: number; longestStallMs: number }> {
  await using standIns = await startStandIns();
  await using app = await openLibrary(standIns.env);
  const { methods } = app.knack.store;
  const billing = await methods.require(METHOD);
  const dice = diceFor(count);
  const word = (): string => Array.from({ length: 7 }, () => dice.pick([..."abdegiklmnoprtu"])).join("");
  for (let copy = await methods.count(); copy < count; copy++) {
    const [id, thing] = [`copy-${copy}`, word()];
    const examples = Array.from({ length: 8 }, () => `How many of their ${thing} are ${word()} or ${word()}?`);
    await methods.put(id, { ...billing, profile: { ...billing.profile, id, routing: { examples, declines: [] } } });
  }
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(5);
  const ms = await timed(() => keepUp(app.knack));
  await sleep(5);
  delays.disable();
  return { ms, longestStallMs: delays.max / 1e6 };
}

async function dailyRound(): Promise<Figure[]> {
  const [few, many] = [await dailyRoundOf(100), await dailyRoundOf(1000)];
  tell(`The daily round: ${many.ms.toFixed(0)} ms against ${few.ms.toFixed(0)} ms`);
  return [
    atMost("The daily round over 1,000 methods, against 100", many.ms / few.ms, 13),
    atMost("The longest that it holds up other work, in ms", many.longestStallMs, 100),
  ];
}

const PARTS = { invoice: longInvoice, history: longHistory, methods: dailyRound, memory: ordinaryLoad };

/** `invoice`, `history`, `methods` or `memory` runs only that part. */
export default async function scale(args: string[]): Promise<Figure[]> {
  const figures = [];
  for (const [name, measure] of Object.entries(PARTS))
    if (args.length === 0 || args.includes(name)) figures.push(...(await measure()));
  return figures;
}
