import type { App } from "../app/app.ts";
import { loadSettings, type Settings } from "../app/settings.ts";
import { warn } from "./output.ts";
import { withProgress } from "./progress.ts";

export function readSettings(): Settings {
  return loadSettings(process.env, { envFile: ".env" });
}

/** A command says what it did itself, so it logs only trouble unless a level is set. */
function quietly(settings: Settings): Settings {
  return settings.logLevel === "info" && !process.env.KNACK_LOG_LEVEL ? { ...settings, logLevel: "warn" } : settings;
}

/** Loaded late, so that `--help` and a usage error do not wait for the SDKs. */
export async function openBare(settings: Settings): Promise<App> {
  const { openApp } = await import("../app/app.ts");
  return openApp(settings);
}

/** The app, with the methods directory installed. */
export async function openInstalled(settings?: Settings): Promise<App> {
  await using resources = new AsyncDisposableStack();
  const app = resources.use(await openBare(settings ?? quietly(readSettings())));
  // A server brings its own settings, and its standard error is a log of JSON lines.
  const isFirstWait = !settings && (await app.knack.store.methods.list()).length === 0;
  const problems = await (isFirstWait
    ? withProgress("Installing the methods and replaying their checks, which happens once", app.install)
    : app.install());
  for (const problem of problems) warn(problem);
  resources.move();
  return app;
}
