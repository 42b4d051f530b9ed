import { once } from "node:events";
import type { Command } from "commander";
import { assertCanServe } from "../settings.ts";
import { openInstalled, readSettings } from "./open.ts";

async function run(): Promise<void> {
  const settings = readSettings();
  assertCanServe(settings);
  // Listening for the signals comes first, so that one that arrives during start-up still ends it in good order.
  const stopping = Promise.race(["SIGTERM", "SIGINT"].map((signal) => once(process, signal)));
  const { serve } = await import("../serve.ts");
  await using app = await openInstalled(settings);
  await using serving = await serve(app);
  const { log, store, model } = app.knack;
  log.info({ url: serving.url, model: model?.name ?? null, keyFile: store.database.keyFile }, "serving");
  await stopping;
  log.info("stopping");
}

export function addServeCommand(program: Command): void {
  program.command("serve").description("run the bot").action(run);
}
