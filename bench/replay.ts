import { execFile } from "node:child_process";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { judge } from "../src/check/gate.ts";
import { startStandIns } from "../src/demo/stage.ts";
import type { Sandbox } from "../src/sandbox/types.ts";
import type { Workplace } from "../src/work/workplace.ts";
import { atMost, type Figure } from "./figure.ts";
import { customersWith } from "./support/customers.ts";
import { fillSuite, harmlessEdit, openLibrary } from "./support/library.ts";
import { wholeNumber } from "./support/options.ts";
import { medianRatio, ROUNDS, tell, timed } from "./support/rounds.ts";

/** Invoices of one to five lines. */
const LINE_COUNTS = Array.from({ length: 35 }, (_, index) => 1 + (index % 5));

async function suiteOf(size: number, resources: AsyncDisposableStack): Promise<Workplace> {
  const { data, customers } = customersWith(LINE_COUNTS);
  const { env } = resources.use(await startStandIns(data));
  const { knack } = resources.use(await openLibrary(env));
  await fillSuite(knack, customers, size);
  return knack;
}

/** The whole of a verdict: both versions on every case, every case in disguise, and the probes. */
async function passGate(knack: Workplace): Promise<void> {
  const { state, reasons } = await judge(knack, await harmlessEdit(knack));
  if (state !== "passed") throw new Error(`The gate did not pass a harmless edit: ${reasons.join(" ")}`);
}

/** Writes down every evaluation that the gate makes. Resolves to a function that times the same ones bare. */
async function recordEvaluations(knack: Workplace): Promise<() => Promise<number>> {
  const paths = ["files.json", "calls.tsv"].map((name) => join(knack.store.database.dataDir, name));
  const calls = openSync(paths[1], "w");
  const fileSets: Record<string, string>[] = [];
  let count = 0;
  const run: Sandbox["run"] = (call) => {
    if (!fileSets.includes(call.files)) fileSets.push(call.files);
    writeSync(calls, `${fileSets.indexOf(call.files)}\t${call.entry}\t${JSON.stringify(call.input)}\n`);
    count++;
    return knack.sandbox.run(call);
  };
  await passGate({ ...knack, sandbox: { ...knack.sandbox, run } });
  closeSync(calls);
  writeFileSync(paths[0], JSON.stringify(fileSets));
  tell(`The gate makes ${count} script evaluations`);
  const args = [
    "--no-node-snapshot",
    "--no-warnings",
    join(import.meta.dirname, "support", "bare-contexts.ts"),
    ...paths,
  ];
  return async () => Number((await promisify(execFile)(process.execPath, args)).stdout);
}

/** `bare` or `growth` measures only that figure. A round of `growth` takes many minutes, so `--rounds` sets how many. */
export default async function replay(args: string[]): Promise<Figure[]> {
  const options = { rounds: { type: "string", default: String(ROUNDS) } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [[only], rounds] = [positionals, wholeNumber("rounds", values.rounds)];
  await using resources = new AsyncDisposableStack();
  const thousand = await suiteOf(1000, resources);
  const figures = [];
  if (only !== "growth") {
    const timeBare = await recordEvaluations(thousand);
    const name = "The gate on 1,000 cases, against its evaluations in bare contexts";
    const round = async () => ({ measured: await timed(() => passGate(thousand)), baseline: await timeBare() });
    figures.push(atMost(name, await medianRatio(name, round, rounds), 2));
  }
  if (only !== "bare") {
    const tenThousand = await suiteOf(10_000, resources);
    const name = "The gate on 10,000 cases, against 1,000";
    const round = async () => ({
      measured: await timed(() => passGate(tenThousand)),
      baseline: await timed(() => passGate(thousand)),
    });
    figures.push(atMost(name, await medianRatio(name, round, rounds), 13));
  }
  return figures;
}
