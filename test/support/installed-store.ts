import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openApp } from "../../src/app/app.ts";
import { loadSettings } from "../../src/app/settings.ts";
import { DEMO_NOW, FIRST_ATTEMPT, startStandIns } from "../../src/demo/stage.ts";
import { DATABASE_FILE } from "../../src/store/database.ts";
import { KEY_FILE } from "../../src/store/encryption.ts";

/** Settings that choose another store, or that could change what gets installed. */
const AFFECTS_INSTALLING = /^(STRIPE_|INTERCOM_|SLACK_BOT|KNACK_(DATA|ENCRYPTION_KEY|WORKSPACE|MEMORY))/;

const stores = new Map();

async function install(methodsDir) {
  await using standIns = await startStandIns();
  const settings = loadSettings({ ...standIns.env, KNACK_METHODS_DIR: methodsDir });
  {
    await using app = await openApp(settings, { clock: () => new Date(DEMO_NOW) });
    const problems = await app.install();
    if (problems.length > 0) throw new Error(problems.join("\n"));
  }
  const read = async (name) => [name, await readFile(join(settings.dataDir, name))];
  return await Promise.all([DATABASE_FILE, KEY_FILE].map(read));
}

/**
 * Installing a method replays all its cases. A process does that once for the shipped methods and once for the first
 * attempt, and each app starts on a copy of the result. With any other methods or store, the app installs them itself.
 */
export async function copyInstalledStore(standIns, settings) {
  const methodsDir = settings.KNACK_METHODS_DIR;
  if (![undefined, FIRST_ATTEMPT].includes(methodsDir)) return;
  if (Object.keys(settings).some((name) => AFFECTS_INSTALLING.test(name))) return;
  if (!stores.has(methodsDir)) stores.set(methodsDir, install(methodsDir));
  for (const [name, bytes] of await stores.get(methodsDir))
    await writeFile(join(standIns.env.KNACK_DATA_DIR, name), bytes, { mode: 0o600 });
}
