import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const HOME = join(ROOT, ".node");
const LOCK = join(HOME, "setup.lock");
/** No set-up takes this long, so an older lock names a process id that has since been reused. */
const STALE_AFTER_MS = 30 * 60_000;

export class SetupError extends Error {
  constructor(message, status = 1) {
    super(message);
    this.status = status;
  }
}

export function readIfPresent(path) {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (error.code === "ENOENT") return undefined;
    throw error;
  }
}

export function envWith(node) {
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  return { ...process.env, [name]: [dirname(node), process.env[name]].join(delimiter) };
}

/** Standard output belongs to the command, which may be printing JSON, so set-up writes only to standard error. */
export function runAloud(command, args, options) {
  return spawnSync(command, args, { stdio: ["ignore", 2, 2], ...options });
}

function isLockAbandoned() {
  try {
    if (Date.now() - statSync(LOCK).mtimeMs > STALE_AFTER_MS) return true;
    // An empty file is a lock that is being written.
    const holder = Number(readFileSync(LOCK, "utf8"));
    if (holder > 0) process.kill(holder, 0);
    return holder === process.pid;
  } catch (error) {
    return error.code === "ESRCH";
  }
}

/** Lets one launch set up at a time. The work should first look whether another launch has done it meanwhile. */
export async function alone(work) {
  mkdirSync(HOME, { recursive: true });
  for (let tries = 0; ; tries++) {
    try {
      writeFileSync(LOCK, String(process.pid), { flag: "wx" });
      break;
    } catch (error) {
      if (error.code !== "EEXIST") throw new SetupError(`Set-up cannot write to ${HOME}: ${error.message}`);
      if (isLockAbandoned()) rmSync(LOCK, { force: true });
      else if (tries === 0) console.error("Waiting for another launch to finish setting up…");
      await sleep(100 + Math.random() * 200);
    }
  }
  try {
    return work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}
