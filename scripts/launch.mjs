// Runs a TypeScript file, or a dependency's command, on a Node that Knack supports and with its packages installed.
// Everything in this folder has to work on Node 20 with nothing installed.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { ensureDependencies, findCommand } from "./dependencies.mjs";
import { ensureNode } from "./node.mjs";
import { envWith, HOME, ROOT, SetupError } from "./setup.mjs";

async function launch([target, ...args]) {
  if (!target) throw new SetupError("Usage: node scripts/launch.mjs FILE.ts|COMMAND [ARGUMENTS]", 2);
  const node = await ensureNode();
  await ensureDependencies(ROOT, node);

  // npm moves to the checkout's root. Knack's own commands move back, so that a relative path means what was typed.
  const { INIT_CWD, ...env } = envWith(node);
  const isFile = target.endsWith(".ts");
  const cwd = isFile && INIT_CWD && process.cwd() === ROOT ? INIT_CWD : process.cwd();
  if (cwd !== process.cwd()) env.KNACK_HOME ??= ROOT;
  env.NODE_COMPILE_CACHE ??= join(HOME, "compile-cache");
  const script = isFile ? join(ROOT, target) : findCommand(ROOT, target);
  const child = spawn(node, [script, ...args], { cwd, env, stdio: "inherit" });

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // A terminal sends Ctrl-C to the child too, and a second one would read as "stop at once".
    process.on(signal, () => (signal === "SIGINT" && isatty(0)) || child.kill(signal));
  }
  child.on("error", (error) => fail(new SetupError(`${node} did not start: ${error.message}`)));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

function fail(error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exit(error.status);
}

await launch(process.argv.slice(2)).catch(fail);
