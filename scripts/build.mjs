// Compiles src/ into dist/ for a package, since Node runs no TypeScript under node_modules.
import { existsSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, runAloud } from "./setup.mjs";

/** npm also runs `prepare` after each install in a checkout, which runs its sources and needs no build. */
function isInstallInCheckout({ npm_lifecycle_event: event, npm_command: command, npm_config_local_prefix: project }) {
  return event === "prepare" && !["pack", "publish"].includes(command) && project === ROOT;
}

/** To prepare a git URL for a global install, npm links its temporary clone in place of the package, and then deletes it. */
function isDoomedGlobalInstall({ npm_config_global_prefix: prefix = "" }) {
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "knack");
  return basename(ROOT).startsWith("git-clone") && existsSync(installed) && realpathSync(installed) === ROOT;
}

if (isDoomedGlobalInstall(process.env)) {
  console.error(
    'npm cannot build a git URL during a global install. Pack it first: npm install -g "./$(npm pack -s URL)"',
  );
  process.exitCode = 1;
} else if (!isInstallInCheckout(process.env)) {
  // These describe the install that asked for the package, and would misdirect the launcher's own `npm ci`.
  const inherited = /^npm_config_(global|location|prefix|dry_run|omit)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  const launcher = join(ROOT, "scripts", "launch.mjs");
  process.exitCode = runAloud(process.execPath, [launcher, "tsc", "--noCheck"], { cwd: ROOT, env }).status ?? 1;
}
