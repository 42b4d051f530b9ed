import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { shippedPath } from "../base/paths.ts";
import { editionOf } from "../library/methods.ts";
import { loadFolder } from "../method/folder.ts";
import type { Recipe } from "../method/recipe.ts";
import { createSandbox } from "../sandbox/sandbox.ts";
import { DATABASE_FILE } from "../store/database.ts";
import { openBare, readSettings } from "./open.ts";
import { type JsonOption, print, printing } from "./output.ts";
import { describeReconciliation, reconcileFiles } from "./reconcile.ts";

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
