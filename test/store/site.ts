import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pino } from "pino";
import { onTestFinished, vi } from "vitest";
import { z } from "zod";
import { Task } from "../../src/base/task.ts";
import { openStore, type StoreOptions } from "../../src/store/store.ts";

/** Resolves to a new database's URL, or to nothing for SQLite. */
export type NewDatabase = () => Promise<string | undefined>;
export const onSqlite: NewDatabase = async () => undefined;

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "knack-store-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** One installation, which a test can open as often as it likes, here or in other processes. */
export async function newSite(newDatabase: NewDatabase = onSqlite) {
  const options = { dataDir: tempDir(), databaseUrl: await newDatabase(), workspace: "default" };
  const logged: string[] = [];
  const log = pino({}, { write: (line) => void logged.push(line) });
  return {
    ...options,
    logged,
    async open(changes: Partial<StoreOptions> = {}) {
      const patience = { retryDelaysMs: [1, 1], overtimeDelayMs: 1, suspectPauseMs: 1 };
      const store = await openStore({ ...options, clock: () => new Date(), log, patience, ...changes });
      onTestFinished(() => store.close());
      return store;
    },
    /** Runs one of the parts in other-process.ts. */
    spawn(part: string) {
      const args = [join(import.meta.dirname, "other-process.ts"), part, JSON.stringify(options)];
      const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
      const lines: string[] = [];
      createInterface(child.stdout).on("line", (line) => lines.push(line));
      const exited = once(child, "close").then(([code]) => code);
      const kill = () => (child.kill("SIGKILL"), exited);
      onTestFinished(kill);
      return { lines, exited, kill };
    },
  };
}

export const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });

export const kindOf = (name: string, lane: "work" | "learn" = "work") => ({ name, lane, payload: z.string() });

export function taskOf(id: string, text = "Why did the invoice change?", thread = "1") {
  const [asker, place] = [
    { id: "U0MAYA", name: "Maya" },
    { surface: "slack", channel: "C0SUPPORT", thread },
  ];
  return Task.parse({ id, asker, place, audience: "team", text, createdAt: "2026-11-05T10:00:00.000Z" });
}
