import type { Command } from "commander";
import { LINK_MINUTES, signInLink } from "../inbox/passes.ts";
import { OPERATOR, OPERATOR_AS_OWNER } from "../library/scope.ts";
import { openInstalled } from "./open.ts";
import { type JsonOption, print, printing } from "./output.ts";
import { untilStopped } from "./serve.ts";

interface Options extends JsonOption {
  approve?: boolean;
  serve?: boolean;
}

async function run(options: Options): Promise<void> {
  const stopping = options.serve ? untilStopped() : undefined;
  await using app = await openInstalled();
  await using served = stopping && (await (await import("../app/serve-console.ts")).serveConsole(app));
  // An approval is a job, so somebody has to work the queue.
  if (served) await app.knack.store.queue.start({ withSchedules: false });
  const url = await signInLink(app.knack, options.approve ? OPERATOR_AS_OWNER : OPERATOR);
  print(options, { url, expiresInMinutes: LINK_MINUTES }, `${url}\nIt works once, within ${LINK_MINUTES} minutes.`);
  await stopping;
}

export function addConsoleCommand(program: Command): void {
  printing(program, "console", "print a link that signs you in to the web console")
    .option("--approve", "sign in as an owner of every method")
    .option("--serve", "also run the console, without the bot, until stopped")
    .action(run);
}
