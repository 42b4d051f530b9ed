import { join } from "node:path";
import { alone, envWith, readIfPresent, runAloud, SetupError } from "./setup.mjs";

function lockedPackages(dir) {
  const path = join(dir, "package-lock.json");
  try {
    return JSON.parse(readIfPresent(path) ?? "").packages;
  } catch {
    throw new SetupError(`${path} is missing or is not valid JSON. Restore it from git.`);
  }
}

/** npm writes this file last, so an install that was cut short has none. */
function installedPackages(dir) {
  try {
    return JSON.parse(readIfPresent(join(dir, "node_modules", ".package-lock.json"))).packages;
  } catch {
    return {};
  }
}

export function matchesLock(dir) {
  const locked = lockedPackages(dir);
  const installed = installedPackages(dir);
  return Object.entries(locked).every(([path, wanted]) => {
    if (path === "") return true;
    if (!installed[path]) return wanted.optional === true;
    // An older Node's npm skips the native half of a package without a word, when its `engines` rule that Node out.
    const nativeHalves = Object.keys(wanted.optionalDependencies ?? {})
      .map((name) => `node_modules/${name}`)
      .filter((half) => locked[half]?.os?.includes(process.platform) && locked[half].cpu?.includes(process.arch));
    const isWhole = nativeHalves.length === 0 || nativeHalves.some((half) => installed[half]);
    return isWhole && installed[path].version === wanted.version;
  });
}

export async function ensureDependencies(dir, node = process.execPath) {
  if (matchesLock(dir)) return;
  await alone(() => {
    if (matchesLock(dir)) return;
    console.error(`Installing the packages of ${join(dir, "package-lock.json")}…`);
    const args = ["ci", "--include=dev", "--include=optional", "--no-audit", "--no-fund", "--loglevel=error"];
    const options = { cwd: dir, env: envWith(node) };
    // The npm that the user ran has their registry settings, but it has to run on the Node that will load the packages.
    const npm = process.env.npm_execpath;
    const { status, error } = npm?.endsWith("npm-cli.js")
      ? runAloud(node, [npm, ...args, `--prefix=${dir}`], options)
      : runAloud("npm", args, { ...options, shell: process.platform === "win32" });
    if (status !== 0) throw new SetupError(`npm ci failed in ${dir}: ${error?.message ?? "the reason is above"}.`);
  });
}

/** The script behind a dependency's command. */
export function findCommand(dir, name) {
  const [path, found] = Object.entries(lockedPackages(dir)).find(([path, { bin }]) => path && bin?.[name]) ?? [];
  if (!found) throw new SetupError(`"${name}" is neither a .ts file nor a command of an installed package.`, 2);
  return join(dir, path, found.bin[name]);
}
