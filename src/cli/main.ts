import { readFileSync } from "node:fs";
import { z } from "zod";
import "../ops/small-heap.ts";
import { Command, CommanderError } from "commander";
import { KnackError } from "../base/errors.ts";
import { shippedPath } from "../base/paths.ts";
import { addBackupCommand } from "./backup.ts";
import { addCheckCommands } from "./check.ts";
import { addConsoleCommand } from "./console.ts";
import { addDemoCommand } from "./demo.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addMemoryCommands } from "./memory.ts";
import { addMethodCommands } from "./methods.ts";
import { addMigrateCommand } from "./migrate.ts";
import { warn } from "./output.ts";
import { addReconcileCommand } from "./reconcile-command.ts";
import { addRunCommands } from "./runs.ts";
import { addServeCommand } from "./serve.ts";
import { addTalkCommands } from "./talk.ts";

const { version } = z
  .object({ version: z.string() })
  .parse(JSON.parse(readFileSync(shippedPath("package.json"), "utf8")));

const program = new Command("knack")
  .description("A Slack and Intercom agent that learns from corrections, and reuses only what passes its checks.")
  .version(version)
  .showHelpAfterError("Add --help to see how it is used.")
  .exitOverride();
addDemoCommand(program);
addServeCommand(program);
addDoctorCommand(program);
addConsoleCommand(program);
addTalkCommands(program);
addReconcileCommand(program);
addMethodCommands(program);
addRunCommands(program);
addCheckCommands(program);
addMemoryCommands(program);
addBackupCommand(program);
addMigrateCommand(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof KnackError) {
    warn(error.message);
    process.exitCode = error.fault === "usage" ? 2 : 1;
  } else {
    throw error;
  }
}
