import { type App, openApp } from "../../src/app/app.ts";
import { hashOf } from "../../src/base/json.ts";
import { Task } from "../../src/base/task.ts";
import { confirmRun } from "../../src/learn/confirm.ts";
import { approve } from "../../src/learn/decisions.ts";
import { loadEdition } from "../../src/library/methods.ts";
import { OPERATOR_AS_OWNER } from "../../src/library/scope.ts";
import { loadSettings } from "../../src/app/settings.ts";
import type { Candidate } from "../../src/store/library-records.ts";
import type { Run } from "../../src/store/run-records.ts";
import type { Tables } from "../../src/store/store.ts";
import { takeTask } from "../../src/work/take-task.ts";
import type { Workplace } from "../../src/work/workplace.ts";
import type { Served } from "../../test/ops/served.ts";
import type { Customer } from "./customers.ts";

export const METHOD = "billing-support";
const AT_ONCE = 1000;

export async function openLibrary(env: Record<string, string>): Promise<App> {
  const app = await openApp(loadSettings(env));
  const [problem] = await app.install();
  if (problem) throw new Error(problem);
  return app;
}

/** Real runs, which leave no message and no note. */
export async function runEach(knack: Workplace, customers: Customer[]): Promise<Run[]> {
  const runs = [];
  for (const { asker, request, email, delta } of customers) {
    const place = { surface: "terminal", channel: "terminal", thread: email };
    const fields = { id: email, asker: { id: asker, name: asker }, place, audience: "team", text: request };
    const run = await takeTask(
      { ...knack, policy: { ...knack.policy, writes: "ask" } },
      Task.parse({ ...fields, createdAt: "2026-01-01T00:00:00Z" }),
    );
    if (run.report?.total?.amount !== delta) throw new Error(`A run went wrong: ${run.problems.join(" ")}`);
    runs.push(run);
  }
  return runs;
}

/** Stores `count` copies of the runs' records in these tables, each under new ids and as another customer's. */
export async function multiply(
  { store }: Workplace,
  runs: Run[],
  tables: (keyof Tables)[],
  count: number,
): Promise<void> {
  const checks = await store.checks.list({ method_id: METHOD, kind: "case" });
  const originals = await Promise.all(
    runs.map(async (run) => {
      const check = checks.find(({ definition }) => definition.kind === "case" && definition.fixtureId === run.id);
      const idIn = (table: keyof Tables): string =>
        table === "tasks" ? run.taskId : table === "checks" ? (check?.id ?? "") : run.id;
      const records = await Promise.all(
        tables.map(async (table) => [table, idIn(table), await store[table].require(idIn(table))]),
      );
      return { text: JSON.stringify(records), tag: /\d{6}/.exec(run.taskId)?.[0] ?? "" };
    }),
  );
  for (let start = 0; start < count; start += AT_ONCE) {
    await store.transaction(async (inside) => {
      for (let copy = start; copy < Math.min(count, start + AT_ONCE); copy++) {
        const { text, tag } = originals[copy % originals.length];
        const renamed = text
          .replaceAll(new RegExp(`(?<=bench|firm ?|contact |f2a9d0)${tag}`, "gi"), String(500_000 + copy))
          .replaceAll(/\b(run|chk)_(\w{12})/g, `$1_$2${copy}`);
        for (const [table, id, record] of JSON.parse(renamed)) await inside[table as keyof Tables].put(id, record);
      }
    });
  }
}

/** Fills the billing method's suite up to this many cases, with confirmed runs and copies of them. */
export async function fillSuite(knack: Workplace, customers: Customer[], size: number): Promise<void> {
  const runs = await runEach(knack, customers);
  for (const run of runs) await confirmRun(knack, run, run.asker);
  const cases = (): Promise<number> => knack.store.checks.count({ method_id: METHOD, kind: "case" });
  await multiply(knack, runs, ["fixtures", "checks"], size - (await cases()));
  if ((await cases()) !== size) throw new Error(`The suite has ${await cases()} cases, not ${size}.`);
}

/** An edit that changes every script's text and no answer, so that it takes every stage of the gate and passes. */
export async function harmlessEdit({ store }: Workplace): Promise<Candidate> {
  const { id: parentId, recipe } = (await loadEdition(store, METHOD)).version;
  const scripts = Object.fromEntries(
    Object.entries(recipe.scripts).map(([name, source]) => [name, `${source}// Edited.\n`]),
  );
  const nothingElse = { observationId: null, targetCheckId: null, profile: null, checks: null, shipped: null };
  return {
    ...nothingElse,
    methodId: METHOD,
    kind: "edit",
    recipe: { ...recipe, scripts },
    parentId,
    author: "bench",
    reason: "A comment.",
    audience: "team",
  };
}

/** Leaves an owner's approval of such an edit in the queue, so that the next server to start puts it through the gate. */
export async function queueGateRun(knack: Workplace): Promise<void> {
  const candidate = await harmlessEdit(knack);
  const nothingYet = {
    reasons: [],
    rows: [],
    changedAnswers: [],
    supportingCases: 0,
    adds: [],
    retires: [],
    approvedBy: null,
  };
  const hashes = { candidate: hashOf(candidate), parent: null, suite: "" };
  const createdAt = knack.clock().toISOString();
  await knack.store.verdicts.put("vrd_bench", {
    ...nothingYet,
    id: "vrd_bench",
    candidate,
    hashes,
    state: "waiting",
    createdAt,
  });
  await approve(knack, "vrd_bench", OPERATOR_AS_OWNER);
}

export const hasGateDecided = ({ lines }: Served): boolean =>
  lines.some((line) => /"kind":"edit".*"gate decided"/.test(line));
