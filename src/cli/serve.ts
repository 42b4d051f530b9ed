import { once } from "node:events";
import type { Command } from "commander";
import { assertCanServe } from "../app/settings.ts";
import { HANDED_BACK_FOR_MS } from "../store/queue.ts";
import { openInstalled, readSettings } from "./open.ts";

export function untilStopped(): Promise<unknown> {
  return Promise.race(["SIGTERM", "SIGINT"].map((signal) => once(process, signal)));
}

async function run(): Promise<void> {
  const settings = readSettings();
  assertCanServe(settings);
  // Listening for the signals comes first, so that one that arrives during start-up still ends it in good order.
  const stopping = untilStopped();
  const { serve } = await import("../app/serve.ts");
  const { requireWritableFiles } = await import("../store/database.ts");
  await requireWritableFiles(settings);
  await using app = await openInstalled(settings);
  await using serving = await serve(app);
  const { log, store, model } = app.knack;
  log.info(
    {
      url: serving.url,
      console: serving.consoleUrl ?? null,
      model: model?.name ?? null,
      keyFile: store.database.keyFile,
    },
    "serving",
  );
  await stopping;
  log.info("stopping");
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the bot")
    .action(async () => {
      await run();
      // Work that was handed back may still be waiting on a service, and must be gone before another process takes it up.
      setTimeout(() => process.exit(), HANDED_BACK_FOR_MS / 2).unref();
    });
}
