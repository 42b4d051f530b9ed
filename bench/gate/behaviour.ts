import { canonical, type JsonObject } from "../../src/base/json.ts";
import { Task, TEAM } from "../../src/base/task.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { OPERATOR } from "../../src/library/scope.ts";
import { TaskFacts } from "../../src/method/checks.ts";
import type { Recipe } from "../../src/method/recipe.ts";
import type { Toolbox } from "../../src/method/tool.ts";
import type { Sandbox } from "../../src/sandbox/types.ts";
import { targetOf } from "../../src/work/expectations.ts";
import { livePort } from "../../src/work/port.ts";
import { execute, type Execution } from "../../src/work/runner.ts";
import type { Customer } from "./records.ts";

export const FACTS = TaskFacts.parse({ now: DEMO_NOW });
const A_YEAR_LATER = TaskFacts.parse({ now: "2027-11-05T10:00:00.000Z" });
/** Words differ for most customers, so they are compared on this many now, and on a third as many a year later. */
const READ_IN_FULL = 24;

/** How the run ended, each figure's sum and currency, the total, the remainder and the targets of writes. No wording. */
function behaviourOf({ ending }: Execution): string {
  if (ending.kind !== "reported") return ending.kind;
  const { figures, total, unexplained } = ending.report;
  const sums = Map.groupBy(figures, ({ key, currency }) => `${key} ${currency}`)
    .entries()
    .map(([name, group]) => [name, group.reduce((sum, { amount }) => sum + amount, 0)])
    .filter(([, sum]) => sum !== 0);
  return canonical([
    Object.fromEntries(sums),
    total?.amount,
    total?.currency,
    unexplained,
    ending.writes.map(targetOf),
  ]);
}

/** All that the run gives, with the names that people see for it. */
function wordsOf({ figures, findings, layout, hide }: Recipe, { ending }: Execution): string {
  if (ending.kind === "failed") return ending.kind;
  const report = ending.kind === "reported" ? ending.report : undefined;
  const names = [
    report?.figures.map(({ key }) => figures[key]),
    report?.findings?.map(({ key }) => findings?.[key]?.name),
  ];
  return canonical([report ?? ending, names, layout, hide]);
}

export function inputsFor(recipe: Recipe, customer: Customer): JsonObject {
  return Object.fromEntries(
    Object.keys(recipe.inputs).map((name) => [name, customer.inputs[name] ?? null]),
  ) as JsonObject;
}

export interface Oracle {
  run(recipe: Recipe, customer: Customer): Promise<Execution>;
  /** The first generated customer for whom the two behave differently, in words. No check takes part in it. */
  difference(original: Recipe, revised: Recipe): Promise<string | undefined>;
  /** All that the first few customers are told, as one text. */
  told(recipe: Recipe): Promise<string>;
  /** The first for whom both give the same figures and writes, and yet do not say the same. */
  differenceInWords(original: Recipe, revised: Recipe): Promise<string | undefined>;
}

export function oracleFor(customers: Customer[], tools: Toolbox, sandbox: Sandbox): Oracle {
  const place = { surface: "terminal", channel: "terminal", thread: null };
  const task = Task.parse({ id: "task", asker: OPERATOR, place, audience: TEAM, text: "", createdAt: DEMO_NOW });
  // One port for all, which asks the stand-ins each distinct read once.
  const port = livePort({ tools, model: undefined }, task);
  const originals = new Map<Recipe, string[]>();

  function run(recipe: Recipe, customer: Customer, facts: TaskFacts = FACTS): Promise<Execution> {
    return execute({ recipe, inputs: inputsFor(recipe, customer), task: facts, port, sandbox, tools });
  }

  return {
    run,
    async told(recipe) {
      const runs = await Promise.all(customers.slice(0, READ_IN_FULL).map((customer) => run(recipe, customer)));
      return runs.map((execution) => wordsOf(recipe, execution)).join();
    },
    async differenceInWords(original, revised) {
      const sample = customers
        .slice(0, READ_IN_FULL)
        .flatMap((customer, index) =>
          (index % 3 === 0 ? [FACTS, A_YEAR_LATER] : [FACTS]).map((facts) => ({ customer, index, facts })),
        );
      for (const { customer, index, facts } of sample) {
        const [was, now] = [await run(original, customer, facts), await run(revised, customer, facts)];
        if (behaviourOf(was) === behaviourOf(now) && wordsOf(original, was) !== wordsOf(revised, now))
          return `customer ${index} is told something else on ${facts.now.slice(0, 10)}`;
      }
      return undefined;
    },
    async difference(original, revised) {
      const known = originals.get(original) ?? [];
      originals.set(original, known);
      for (const [index, customer] of customers.entries()) {
        known[index] ??= behaviourOf(await run(original, customer));
        const now = behaviourOf(await run(revised, customer));
        if (now !== known[index]) return `customer ${index}: ${known[index]} became ${now}`;
      }
      return undefined;
    },
  };
}
