import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { shippedPath } from "../base/resources.ts";
import { editionOf } from "../library/methods.ts";
import { loadFolder } from "../method/folder.ts";
import { formatMoney } from "../method/format.ts";
import type { Recipe } from "../method/recipe.ts";
import { toText } from "../method/render.ts";
import { Report } from "../method/report.ts";
import { createSandbox } from "../sandbox/sandbox.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { DATABASE_FILE } from "../store/database.ts";
import { readSavedInvoice } from "../tools/stripe/saved-invoice.ts";
import { type JsonOption, openBare, print, printing, readSettings } from "./command.ts";

const ENTRY = "reconcile.js";
const Reconciled = Report.extend({ total: z.object({ amount: z.int(), currency: z.string() }) });

interface Reconciliation {
  currency: string;
  /** The change in the amount due: the sum of the parts and `unexplained`. */
  delta: number;
  /** `sources` are the ids of the invoices and lines that a part was read from. */
  parts: { kind: string; amount: number; label: string; sources: string[] }[];
  unexplained: number;
  openQuestions: string[];
}

interface Request {
  previousPath: string;
  currentPath: string;
  recipe: Recipe;
  sandbox: Sandbox;
}

/** Runs the billing method's reconciler on two saved invoices. */
export async function reconcileFiles({ previousPath, currentPath, recipe, sandbox }: Request): Promise<Reconciliation> {
  if (!(ENTRY in recipe.scripts)) throw new KnackError("method", `This version of the method has no ${ENTRY}.`);
  const previous = await readSavedInvoice(previousPath);
  const current = await readSavedInvoice(currentPath);
  const now = new Date().toISOString();
  const result = await sandbox.run({ files: recipe.scripts, entry: ENTRY, input: { previous, current }, now });
  if (isObject(result) && typeof result.stop === "string") throw new KnackError("refused", result.stop);

  const report = Reconciled.safeParse(result);
  if (!report.success) throw new KnackError("method", `${ENTRY} did not return a report with a total.`);
  const { total, figures, unexplained, openQuestions } = report.data;
  const parts = figures.map(({ key, amount, label, cites }) => ({
    kind: key,
    amount,
    label,
    sources: [...new Set(cites.map((cite) => cite.replace(/\..*/, "")))],
  }));
  return { currency: total.currency, delta: total.amount, parts, unexplained, openQuestions };
}

export function describeReconciliation({ currency, delta, parts, unexplained, openQuestions }: Reconciliation): string {
  const row = (amount: number, name: string, detail: string = ""): { value: string; name: string; detail: string } => ({
    value: formatMoney(amount, currency, { signed: true }),
    name,
    detail: detail.replaceAll(/\s+/g, " "),
  });
  const rows = [
    ...parts.map(({ amount, kind, label }) => row(amount, kind, label)),
    row(unexplained, "unexplained"),
    row(delta, "total", "the change in the amount due"),
  ];
  const questions = { kind: "list", title: "Open questions", items: openQuestions } as const;
  return toText([{ kind: "figures", rows }, ...(openQuestions.length > 0 ? [questions] : [])]);
}

const METHOD = "billing-support";

/** The team's current version where there is a library, so that it answers as the bot would. It never creates one. */
async function billingRecipe(): Promise<Recipe> {
  const settings = readSettings();
  if (settings.databaseUrl || existsSync(join(settings.dataDir, DATABASE_FILE))) {
    await using app = await openBare(settings);
    const method = await app.knack.store.methods.get(METHOD);
    const version = method && (await editionOf(app.knack.store, method)).version;
    if (version && version.kind !== "shipped" && "reconcile.js" in version.recipe.scripts) return version.recipe;
  }
  return (await loadFolder(shippedPath("methods", METHOD))).recipe;
}

export function addReconcileCommand(program: Command): void {
  printing(
    program,
    "reconcile <previous.json> <current.json>",
    "explain the change between two saved Stripe invoices",
  ).action(async (previousPath: string, currentPath: string, options: JsonOption) => {
    const sandbox = createSandbox();
    try {
      const result = await reconcileFiles({ previousPath, currentPath, recipe: await billingRecipe(), sandbox });
      print(options, result, describeReconciliation(result));
    } finally {
      await sandbox.close();
    }
  });
}
