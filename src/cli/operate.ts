import { once } from "node:events";
import type { Command } from "commander";
import { assertCanServe } from "../app/settings.ts";
import { createLog } from "../base/log.ts";
import { plural } from "../base/text.ts";
import type { AreaFinding } from "../doctor/doctor.ts";
import { LINK_MINUTES, signInLink } from "../inbox/passes.ts";
import { OPERATOR, OPERATOR_AS_OWNER } from "../library/scope.ts";
import type { Migrated } from "../ops/migrate.ts";
import type { Backup } from "../store/backup.ts";
import { HANDED_BACK_FOR_MS } from "../store/queue.ts";
import { columns, type JsonOption, openInstalled, print, printing, readSettings, withProgress } from "./command.ts";

export function untilStopped(): Promise<unknown> {
  return Promise.race(["SIGTERM", "SIGINT"].map((signal) => once(process, signal)));
}

async function runBot(): Promise<void> {
  const settings = readSettings();
  assertCanServe(settings);
  // Listening for the signals comes first, so that one that arrives during start-up still ends it in good order.
  const stopping = untilStopped();
  const { serve } = await import("../app/serve.ts");
  const { requireWritableFiles } = await import("../store/database.ts");
  await requireWritableFiles(settings);
  await using app = await openInstalled(settings);
  await using serving = await serve(app);
  const { log, store, model } = app.knack;
  log.info(
    {
      url: serving.url,
      console: serving.consoleUrl ?? null,
      model: model?.name ?? null,
      keyFile: store.database.keyFile,
    },
    "serving",
  );
  await stopping;
  log.info("stopping");
}

const MARKS: Record<AreaFinding["status"], string> = { ok: "ok", skipped: "-", warning: "warn", failed: "FAIL" };

function rowsOf(finding: AreaFinding): string[][] {
  const [first = "", ...rest] = [...finding.text.split("\n"), ...("fix" in finding ? [`Fix: ${finding.fix}`] : [])];
  return [[MARKS[finding.status], finding.area, first], ...rest.map((line) => ["", "", line])];
}

async function runDoctor(options: JsonOption): Promise<void> {
  const findings = await withProgress("Testing the set-up", async () =>
    (await import("../doctor/doctor.ts")).examine(readSettings),
  );
  const count = (wanted: string): number => findings.filter(({ status }) => status === wanted).length;
  const summary = `${plural(count("failed"), "failure")}, ${plural(count("warning"), "warning")}.`;
  print(options, { ok: count("failed") === 0, findings }, `${columns(findings.flatMap(rowsOf))}\n\n${summary}`);
  if (count("failed") > 0) process.exitCode = 1;
}

interface ConsoleOptions extends JsonOption {
  approve?: boolean;
  serve?: boolean;
}

async function runConsole(options: ConsoleOptions): Promise<void> {
  const stopping = options.serve ? untilStopped() : undefined;
  await using app = await openInstalled();
  await using served = stopping && (await (await import("../app/server.ts")).serveConsole(app));
  // An approval is a job, so somebody has to work the queue.
  if (served) await app.knack.store.queue.start({ withSchedules: false });
  const url = await signInLink(app.knack, options.approve ? OPERATOR_AS_OWNER : OPERATOR);
  print(options, { url, expiresInMinutes: LINK_MINUTES }, `${url}\nIt works once, within ${LINK_MINUTES} minutes.`);
  await stopping;
}

function describeBackup({ file, key, includesKey }: Backup): string {
  const aboutKey = includesKey
    ? "The key is beside it, so anyone who has this folder can read your customers' data."
    : `It is encrypted, and useless without the key in ${key}. Keep a copy of that key somewhere else.`;
  return `Wrote ${file}.\n${aboutKey}`;
}

function describeMigration({ source, rows, jobs, keyFile, otherWorkspaces }: Migrated): string {
  const counts = Object.entries(rows).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  return [
    `Copied ${plural(total, "record")} and ${plural(jobs, "waiting job")} to PostgreSQL.`,
    ...counts.map(([table, count]) => `  ${table}: ${count}`),
    `${source} is no longer used. Keep it until you have seen Knack work on PostgreSQL.`,
    ...(keyFile ? [`On every other machine, set KNACK_ENCRYPTION_KEY to the line in ${keyFile}.`] : []),
    ...otherWorkspaces.map(
      (name) => `The file also holds the workspace "${name}". Run this again with KNACK_WORKSPACE set to it.`,
    ),
  ].join("\n");
}

export function addOperatorCommands(program: Command): void {
  program
    .command("serve")
    .description("run the bot")
    .action(async () => {
      await runBot();
      // Work that was handed back may still be waiting on a service, and must be gone before another process takes it up.
      setTimeout(() => process.exit(), HANDED_BACK_FOR_MS / 2).unref();
    });
  printing(program, "doctor", "test the set-up, and name each fix").action(runDoctor);
  printing(program, "console", "print a link that signs you in to the web console")
    .option("--approve", "sign in as an owner of every method")
    .option("--serve", "also run the console, without the bot, until stopped")
    .action(runConsole);
  printing(program, "backup <dir>", "copy the store into a new folder, also while it is in use")
    .option("--with-key", "put the generated encryption key beside it")
    .action(async (dir: string, options: JsonOption & { withKey?: boolean }) => {
      const { backUp } = await import("../store/backup.ts");
      const backup = await backUp(readSettings(), dir, options.withKey ?? false);
      print(options, backup, describeBackup(backup));
    });
  printing(program, "migrate", "move the SQLite store to the PostgreSQL database in KNACK_DATABASE_URL").action(
    async (options: JsonOption) => {
      const { migrateStore } = await import("../ops/migrate.ts");
      const migrated = await migrateStore(readSettings(), createLog("warn"));
      print(options, migrated, describeMigration(migrated));
    },
  );
}
