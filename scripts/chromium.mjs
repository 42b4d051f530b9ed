// Finds a Chromium for the console's test, and prints its path. As root on Debian, it installs one if there is none.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { runAloud, SetupError } from "./setup.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function find() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

function install() {
  if (process.getuid?.() !== 0 || spawnSync("apt-get", ["--version"]).status !== 0) return undefined;
  console.error("Getting Chromium with apt-get. This happens once.");
  process.env.DEBIAN_FRONTEND = "noninteractive";
  runAloud("apt-get", ["update", "-qq"]);
  runAloud("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"]);
  return find();
}

export function ensureChromium() {
  const path = process.env.CHROMIUM_BIN || find() || install();
  if (!path) throw new SetupError("This needs Chromium. Install it, or set CHROMIUM_BIN to its program.");
  return path;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(ensureChromium());
