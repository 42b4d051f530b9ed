import type { Command } from "commander";
import type { Backup } from "../store/backup.ts";
import { readSettings } from "./open.ts";
import { type JsonOption, print, printing } from "./output.ts";

function describeBackup({ file, key, includesKey }: Backup): string {
  const aboutKey = includesKey
    ? "The key is beside it, so anyone who has this folder can read your customers' data."
    : `It is encrypted, and useless without the key in ${key}. Keep a copy of that key somewhere else.`;
  return `Wrote ${file}.\n${aboutKey}`;
}

export function addBackupCommand(program: Command): void {
  printing(program, "backup <dir>", "copy the store into a new folder, also while it is in use")
    .option("--with-key", "put the generated encryption key beside it")
    .action(async (dir: string, options: JsonOption & { withKey?: boolean }) => {
      const { backUp } = await import("../store/backup.ts");
      const backup = await backUp(readSettings(), dir, options.withKey ?? false);
      print(options, backup, describeBackup(backup));
    });
}
