import "../ops/small-heap.ts";
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { shippedPath } from "../base/resources.ts";
import { addCheckCommands } from "./check.ts";
import { warn } from "./command.ts";
import { addDemoCommand } from "./demo.ts";
import { addLessonCommands } from "./lessons.ts";
import { addMemoryCommands } from "./memory.ts";
import { addMethodCommands } from "./methods.ts";
import { addReconcileCommand } from "./reconcile.ts";
import { addRunCommands } from "./runs.ts";
import { addOperatorCommands } from "./operate.ts";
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
addOperatorCommands(program);
addTalkCommands(program);
addReconcileCommand(program);
addMethodCommands(program);
addLessonCommands(program);
addRunCommands(program);
addCheckCommands(program);
addMemoryCommands(program);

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
