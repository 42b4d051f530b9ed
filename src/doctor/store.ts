// Opening the store would create it, migrate it and bind it to a key. This only looks.
import { existsSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { sql } from "kysely";
import { messageOf } from "../base/errors.ts";
import type { Settings } from "../app/settings.ts";
import { damageToIndex } from "../memory/search/sqlite.ts";
import type { Link } from "../store/connection.ts";
import { connect, DATABASE_FILE, INDEX_FILE, requireWritableFiles } from "../store/database.ts";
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

/** A write that matches no row changes nothing, and is refused as any other would be. */
async function examineRightToWrite({ db }: Link): Promise<Finding> {
  const tables = (await db.introspection.getTables()).filter(({ isView }) => !isView);
  const home = tables.find(({ name }) => name === "keys")?.schema;
  try {
    for (const { name } of tables.filter(({ schema }) => schema === home))
      await sql`delete from ${sql.table(name)} where 1 = 0`.execute(db);
    return ok("Knack may write to it.");
  } catch (error) {
    return failure(explainFailure(error), "Give Knack a database, and a user, that can write to all its tables.");
  }
}

function examineIndex({ databaseUrl, dataDir }: Settings): Finding[] {
  // On PostgreSQL the index is in the database.
  if (databaseUrl) return [];
  const damage = damageToIndex(dataDir);
  if (damage === undefined) return [ok("Memory's search index is sound.")];
  const text = `Memory's search index, ${INDEX_FILE}, is damaged (${damage.replaceAll(/\s+/g, " ")}).`;
  return [failed(text, "Run: knack memory reindex. Nothing is lost, since it is rebuilt from the store.")];
}

async function examineDatabase(settings: Settings, place: string, keyFile: string): Promise<Finding[]> {
  try {
    await requireWritableFiles(settings);
  } catch (error) {
    return [failure(error, `Run chown or chmod on ${resolve(settings.dataDir)} and the files in it.`)];
  }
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
    return [state, await examineRightToWrite(link), await describeKey(settings, keyFile), ...examineIndex(settings)];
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
