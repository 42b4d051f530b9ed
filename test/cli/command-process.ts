// Runs the `knack` command once for each message from knack.ts, so that its modules are loaded only once.
import "../support/loopback-only.ts";
import "../support/reuse-hooks.ts";

process.on("message", async ({ args, env, cwd, endMark }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [process.execPath, "knack", ...args];
  process.stdout.removeAllListeners("error");

  // A new query makes Node evaluate the entry point again. What it throws ends this process, as it would end the command.
  await import(`../../src/cli/main.ts?${crypto.randomUUID()}`);
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  for (const stream of [process.stdout, process.stderr]) stream.write(endMark);
  process.send(status);
});
process.on("disconnect", () => process.exit());
