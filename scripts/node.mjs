import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isSupported, WRONG_NODE } from "../bin/node-version.js";
import { condaInstall, CONDAS } from "./conda.mjs";
import { alone, HOME, readIfPresent, runAloud, SetupError } from "./setup.mjs";

/** Written last, so that an install that was cut short is not mistaken for a finished one. */
const POINTER = join(HOME, "path");
const PREFIX = join(HOME, "runtime");

const MANAGERS = [
  ...CONDAS.map((conda) => ({ ...conda, install: condaInstall(PREFIX, "nodejs=24") })),
  { name: "fnm", command: "fnm", env: { FNM_DIR: PREFIX }, install: ["install", "24"], exec: ["exec", "--using=24"] },
  {
    name: "mise",
    command: "mise",
    env: { MISE_DATA_DIR: PREFIX },
    install: ["install", "node@24"],
    exec: ["exec", "node@24", "--"],
  },
];

function installed() {
  const pointer = readIfPresent(POINTER);
  return pointer && existsSync(join(HOME, pointer)) ? join(HOME, pointer) : undefined;
}

function installWith({ command, install, exec }, env) {
  rmSync(PREFIX, { recursive: true, force: true });
  if (runAloud(command, install, { env }).status !== 0) return undefined;
  const inPrefix = join(PREFIX, process.platform === "win32" ? "node.exe" : "bin/node");
  const [program, ...args] = exec ? [command, ...exec, "node"] : [inPrefix];
  const asked = spawnSync(program, [...args, "-p", "process.versions.node + '|' + process.execPath"], { env });
  const [version, path] = String(asked.stdout).trim().split("|");
  return isSupported(version) ? path : undefined;
}

function install() {
  const failed = [];
  for (const manager of MANAGERS) {
    const env = { ...process.env, ...manager.env };
    if (spawnSync(manager.command, ["--version"], { env }).status !== 0) continue;
    console.error(`Getting Node 24 into ${HOME} with ${manager.name}. This happens once.`);
    const node = installWith(manager, env);
    if (node) {
      writeFileSync(POINTER, relative(HOME, node));
      return node;
    }
    failed.push(manager.name);
  }
  throw new SetupError(
    [
      WRONG_NODE,
      ...(failed.length > 0 ? [`Getting it with ${failed.join(" and ")} failed; the reason is above.`] : []),
      "Install Node 24 from https://nodejs.org/en/download, or one of micromamba, mamba, conda, fnm and mise,",
      "and run the command again.",
    ].join("\n"),
  );
}

/** The path of a Node that can run Knack. */
export async function ensureNode() {
  if (isSupported(process.versions.node)) return process.execPath;
  return installed() ?? alone(() => installed() ?? install());
}
