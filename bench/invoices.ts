// Reconciles every ordered pair of public invoices that share a currency, and explains simulated account histories.
// Usage: npm run bench -- invoices DATA_DIR [--histories 1000] [--seed 1] [--only pairs|histories] [--verbose]
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { KnackError } from "../src/base/errors.ts";
import { isObject } from "../src/base/json.ts";
import { reconcileFiles } from "../src/cli/reconcile.ts";
import { loadFolder } from "../src/method/folder.ts";
import { createSandbox } from "../src/sandbox/sandbox.ts";
import { readSavedInvoice } from "../src/tools/stripe/saved-invoice.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { scoreHistories } from "./invoices/score.ts";
import { wholeNumber } from "./support/options.ts";

interface Saved {
  path: string;
  currency: unknown;
  due: number;
  isCut: boolean;
}

async function readInvoices(dataDir: string | undefined): Promise<Saved[]> {
  if (!dataDir) throw new KnackError("usage", "Name the folder that holds stripe-invoices/.");
  const dir = join(dataDir, "stripe-invoices");
  const names = await readdir(dir).catch(() => {
    throw new KnackError("usage", `There is no folder ${dir}. It should hold Stripe invoices, one in each JSON file.`);
  });
  const paths = names.filter((name) => name.endsWith(".json")).map((name) => join(dir, name));
  return Promise.all(
    paths.map(async (path) => {
      const { currency, amount_due, lines } = await readSavedInvoice(path);
      return { path, currency, due: Number(amount_due), isCut: isObject(lines) && lines.has_more === true };
    }),
  );
}

async function scorePairs(dataDir: string | undefined): Promise<Figure[]> {
  const saved = await readInvoices(dataDir);
  const { recipe } = await loadFolder(join(import.meta.dirname, "../methods/billing-support"));
  const pairs = saved.flatMap((previous) =>
    saved
      .filter((current) => current !== previous && current.currency === previous.currency)
      .map((current) => ({ previous, current })),
  );
  const counts = { whole: 0, unexplained: 0, wrongSum: 0, cut: 0, calledIncomplete: 0 };
  const sandbox = createSandbox();
  try {
    for (const { previous, current } of pairs) {
      const paths = { previousPath: previous.path, currentPath: current.path };
      const { delta, parts, unexplained, openQuestions } = await reconcileFiles({ ...paths, recipe, sandbox });
      const sum = parts.reduce((total, { amount }) => total + amount, unexplained);
      if (sum !== delta || delta !== current.due - previous.due) counts.wrongSum++;
      if (previous.isCut || current.isCut) {
        counts.cut++;
        if (unexplained !== 0 && openQuestions.some((text) => text.includes("incomplete"))) counts.calledIncomplete++;
      } else {
        counts.whole++;
        if (unexplained !== 0) counts.unexplained++;
      }
    }
  } finally {
    await sandbox.close();
  }
  return [
    atLeast(`Pairs of whole invoices, from ${saved.length} files`, counts.whole, 1),
    atMost("Of those, with anything unexplained", counts.unexplained, 0),
    atLeast("Pairs with a truncated invoice, reported as incomplete", counts.calledIncomplete, counts.cut),
    atMost("Pairs whose parts miss the change in the amount due", counts.wrongSum, 0),
  ];
}

export default async function invoices(args: string[]): Promise<Figure[]> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      histories: { type: "string", default: "1000" },
      seed: { type: "string", default: "1" },
      only: { type: "string" },
      verbose: { type: "boolean", default: false },
    },
  });
  const { only, verbose } = values;
  if (only !== undefined && only !== "pairs" && only !== "histories")
    throw new KnackError("usage", '--only must be "pairs" or "histories".');
  const size = wholeNumber("histories", values.histories);
  const seed = wholeNumber("seed", values.seed, Number.MAX_SAFE_INTEGER);
  const onMiss = verbose ? console.error : undefined;
  return [
    ...(only === "histories" ? [] : await scorePairs(positionals[0])),
    ...(only === "pairs" ? [] : await scoreHistories({ seed, size, onMiss })),
  ];
}
