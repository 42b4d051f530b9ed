import type { Command } from "commander";
import { createLog } from "../base/log.ts";
import { plural } from "../base/text.ts";
import type { Migrated } from "../ops/migrate.ts";
import { readSettings } from "./open.ts";
import { type JsonOption, print, printing } from "./output.ts";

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

export function addMigrateCommand(program: Command): void {
  printing(program, "migrate", "move the SQLite store to the PostgreSQL database in KNACK_DATABASE_URL").action(
    async (options: JsonOption) => {
      const { migrateStore } = await import("../ops/migrate.ts");
      const migrated = await migrateStore(readSettings(), createLog("warn"));
      print(options, migrated, describeMigration(migrated));
    },
  );
}
