import type { Command } from "commander";
import type { App } from "../app/app.ts";
import { loadSettings, type Settings } from "../app/settings.ts";
import { KnackError } from "../base/errors.ts";
import type { Message } from "../base/task.ts";
import { stripControls } from "../base/text.ts";
import { toText } from "../method/render.ts";

export interface JsonOption {
  json?: boolean;
}

/** Adds a command that prints, and so takes `--json`. */
export function printing(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}

export function print({ json }: JsonOption, value: unknown, text: string): void {
  if (json || text) console.log(json ? JSON.stringify(value, null, 2) : stripControls(text));
}

export function warn(text: string): void {
  console.error(stripControls(text));
}

export function describeMessages(messages: Message[]): string {
  return messages.map(({ blocks }) => toText(blocks)).join("\n\n");
}

export function columns(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function readCount(option: string, text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new KnackError("usage", `${option} must be a whole number above 0.`);
  return Number(text);
}

const CLEAR_LINE = "\r\u001B[K";
const TICK_MS = 1000;

/**
 * Says on standard error what is being waited for. A terminal gets a line that counts the seconds and is then erased.
 * Anything else gets the line once, unless the log level asks for trouble only.
 */
export async function withProgress<T>(doing: string, work: () => Promise<T>): Promise<T> {
  const { stderr, env } = process;
  const text = `${stripControls(doing)}…`;
  if (!stderr.isTTY || env.TERM === "dumb") {
    if (!/^(warn|error|fatal|silent)$/i.test(env.KNACK_LOG_LEVEL ?? "")) stderr.write(`${text}\n`);
    return work();
  }
  const started = performance.now();
  const draw = (): void => {
    const line = `${text} ${Math.floor((performance.now() - started) / 1000)} s`;
    // A line that wraps could not be erased.
    stderr.write(`${CLEAR_LINE}${line.slice(0, (stderr.columns || Infinity) - 1)}`);
  };
  draw();
  const timer = setInterval(draw, TICK_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}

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
