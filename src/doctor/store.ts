// Opening the store would create it, migrate it and bind it to a key. This only looks.
import { existsSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Settings } from "../app/settings.ts";
import type { Link } from "../store/connection.ts";
import { connect, DATABASE_FILE } from "../store/database.ts";
import { explainFailure } from "../store/failures.ts";
import { KEY_FILE, unlock } from "../store/encryption.ts";
import { pendingMigrations } from "../store/migrations.ts";
import { failed, failure, type Finding, ok, warning } from "./finding.ts";

const READABLE_BY_OTHERS = 0o044;

async function folderProblem(dir: string): Promise<string | undefined> {
  if (!existsSync(dir) && dirname(dir) !== dir) return folderProblem(dirname(dir));
  if (!(await stat(dir)).isDirectory()) return `${dir} is not a folder`;
  return access(dir, constants.W_OK).then(() => undefined, messageOf);
}

async function isBound({ db }: Link, workspace: string): Promise<boolean> {
  const tables = await db.introspection.getTables();
  if (!tables.some(({ name }) => name === "keys")) return false;
  const keys = db.withTables<{ keys: { workspace: string } }>().selectFrom("keys");
  return (await keys.select("workspace").where("workspace", "=", workspace).execute()).length > 0;
}

async function describeKey({ encryptionKey, databaseUrl }: Settings, keyFile: string): Promise<Finding> {
  if (encryptionKey) return ok("The key is in KNACK_ENCRYPTION_KEY.");
  const mode = existsSync(keyFile) ? (await stat(keyFile)).mode : undefined;
  const where = `The key ${mode === undefined ? "will be generated" : "is"} in ${keyFile}`;
  if (mode !== undefined && (mode & READABLE_BY_OTHERS) !== 0 && process.platform !== "win32")
    return warning(`${where}, which other users can read.`, `Run: chmod 600 ${keyFile}`);
  if (databaseUrl)
    return warning(`${where}, which another machine will not have.`, "Put that key in KNACK_ENCRYPTION_KEY.");
  return ok(`${where}. Keep a copy elsewhere: the store is useless without it.`);
}

async function examineDatabase(settings: Settings, place: string, keyFile: string): Promise<Finding[]> {
  const link = await connect(settings);
  try {
    const pending = await pendingMigrations(link);
    const state = ok(`The store is in ${place}.${pending.length > 0 ? " The next start will migrate it." : ""}`);
    try {
      if (await isBound(link, settings.workspace))
        await unlock(link.db, { ...settings, encryptionKey: settings.encryptionKey, keyFile });
    } catch (error) {
      return [state, failure(error, "Give Knack the key that the store was written with.")];
    }
    return [state, await describeKey(settings, keyFile)];
  } finally {
    await link.db.destroy();
  }
}

export async function examineStore(settings: Settings): Promise<Finding[]> {
  const { databaseUrl, encryptionKey } = settings;
  const dataDir = resolve(settings.dataDir);
  const [file, keyFile] = [join(dataDir, DATABASE_FILE), join(dataDir, KEY_FILE)];
  const needsFolder = !databaseUrl || (!encryptionKey && !existsSync(keyFile));
  const problem = needsFolder ? await folderProblem(dataDir) : undefined;
  if (problem)
    return [
      failed(`The data folder cannot be used: ${problem}.`, "Set KNACK_DATA_DIR to a folder that Knack may write to."),
    ];
  if (!databaseUrl && !existsSync(file))
    return [ok(`The first start will create the store in ${file}.`), await describeKey(settings, keyFile)];
  const fix = databaseUrl
    ? "Check KNACK_DATABASE_URL, and that the server is running."
    : "Check KNACK_DATA_DIR, or restore the store from a backup.";
  return examineDatabase(settings, databaseUrl ? "PostgreSQL" : file, keyFile).catch((error: unknown) => [
    failure(explainFailure(error), fix),
  ]);
}
