import type { Backup } from "../store/backup.ts";

export function describeBackup({ file, key, includesKey }: Backup): string {
  const aboutKey = includesKey
    ? "The key is beside it, so anyone who has this folder can read your customers' data."
    : `It is encrypted, and useless without the key in ${key}. Keep a copy of that key somewhere else.`;
  return `Wrote ${file}.\n${aboutKey}`;
}
