// Searching runs in the console: the time of the whole page among many runs, against the same among 1,000.
import { parseArgs } from "node:util";
import { serveConsole } from "../src/app/server.ts";
import { HOUR_MS } from "../src/base/clock.ts";
import { startStandIns } from "../src/demo/stage.ts";
import { signInLink } from "../src/inbox/passes.ts";
import type { Run } from "../src/store/run-records.ts";
import type { Store } from "../src/store/store.ts";
import { indexRuns } from "../src/work/search.ts";
import { type Postgres, startPostgres } from "../test/support/postgres.ts";
import { browserAt } from "../test/web/support.ts";
import { atMost, type Figure } from "./figure.ts";
import { plainCustomers } from "./support/customers.ts";
import { openLibrary, runEach } from "./support/library.ts";
import { noted, wholeNumber } from "./support/options.ts";
import { median, medianRatio, tell, timed } from "./support/rounds.ts";

const FEW = 1000;
const REAL_RUNS = 5;
const RUNS_A_CUSTOMER = 10;
const STORED_AT_ONCE = 1000;
const PAGES_A_ROUND = 11;
const FIRST_HOUR = Date.parse("2015-01-01T12:00:00Z");

/** Each with the number of runs that its page must show, which is the same in both stores. */
const SEARCHES: [name: string, query: string, shown: number][] = [
  ["no filter", "", 25],
  ["a customer", "customer=firm500007", RUNS_A_CUSTOMER],
  ["a word that every run has", "words=invoice", 25],
  [
    "a customer, words, a method and a standing",
    "customer=firm500007&words=invoice&method=billing-support&standing=answered",
    RUNS_A_CUSTOMER - 1,
  ],
  ["a rare standing, on the oldest runs", "standing=disputed", 10],
  ["one of the oldest days", "from=2015-01-03&to=2015-01-03", 24],
  ["a word that no run has", "words=zebra", 0],
  ["two words, each in half the runs and never together", "words=monthly+yearly", 0],
];

/** Copies of real runs, an hour apart. Each customer's runs are spread over the whole time. */
async function fill(store: Store, real: Run[], count: number): Promise<void> {
  const originals = await Promise.all(
    real.map(async (run) => JSON.stringify([run, await store.tasks.require(run.taskId)])),
  );
  await store.runs.removeMany(real.map(({ id }) => id));
  for (let start = 0; start < count; start += STORED_AT_ONCE) {
    await store.transaction(async ({ runs, tasks }) => {
      for (let at = start; at < Math.min(count, start + STORED_AT_ONCE); at++) {
        const number = String(500_000 + (at % Math.floor(count / RUNS_A_CUSTOMER)));
        const text = originals[at % originals.length].replaceAll(/(?<=bench|firm ?|contact |f2a9d0)\d{6}/gi, number);
        const [run, task] = JSON.parse(text);
        const [id, startedAt] = [`run_${at}`, new Date(FIRST_HOUR + at * HOUR_MS).toISOString()];
        await tasks.add(id, { ...task, id, text: `${task.text} They pay ${at % 2 === 0 ? "monthly" : "yearly"}.` });
        await runs.add(id, { ...run, id, taskId: id, startedAt, standing: at < 10 ? "disputed" : "unreviewed" });
      }
    });
  }
}

async function consoleWith(count: number, resources: AsyncDisposableStack, postgres: Postgres | undefined) {
  const { data, customers } = plainCustomers(REAL_RUNS);
  const { env } = resources.use(await startStandIns(data));
  const database = postgres && { KNACK_DATABASE_URL: await postgres.createDatabase() };
  const app = resources.use(await openLibrary({ ...env, ...database }));
  const { store } = app.knack;
  await fill(store, await runEach(app.knack, customers), count);
  const indexingMs = await timed(() => indexRuns(store));
  tell(`Indexed ${await store.runs.count()} runs in ${(indexingMs / 1000).toFixed(1)} s`);
  const browser = browserAt(resources.use(await serveConsole(app)).url);
  await browser.get(await signInLink(app.knack, await app.members.person(customers[0].asker)));
  await browser.press("Continue");

  async function time(query: string, shown: number): Promise<number> {
    const ms = await timed(() => browser.get(`/runs?${query}`));
    const found = browser.page.markup.match(/<h3>/g)?.length ?? 0;
    if (browser.page.status !== 200 || found !== shown)
      throw new Error(`"${query}" showed ${found} of ${count} runs, and not ${shown}.`);
    return ms;
  }
  return { time, indexingMs };
}

export default async function search(args: string[]): Promise<Figure[]> {
  const options = { runs: { type: "string", default: "100000" }, postgres: { type: "boolean" } } as const;
  const { values } = parseArgs({ args, options });
  const count = Math.max(FEW, wholeNumber("runs", values.runs));
  await using resources = new AsyncDisposableStack();
  const postgres = values.postgres ? resources.adopt(await startPostgres(), (server) => server.stop()) : undefined;
  const [few, many] = [await consoleWith(FEW, resources, postgres), await consoleWith(count, resources, postgres)];

  const figures: Figure[] = [];
  for (const [what, query, shown] of SEARCHES) {
    async function round(): Promise<{ baseline: number; measured: number }> {
      const [small, large]: number[][] = [[], []];
      for (let page = 0; page < PAGES_A_ROUND; page++) {
        small.push(await few.time(query, shown));
        large.push(await many.time(query, shown));
      }
      return { baseline: median(small), measured: median(large) };
    }
    await round();
    const name = `A search among ${count.toLocaleString("en")} runs, against 1,000: ${what}`;
    figures.push(atMost(name, await medianRatio(name, round), 2));
  }
  return [...figures, noted("ms to index a run, in the background", many.indexingMs / count)];
}
