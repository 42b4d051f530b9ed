// Gets PostgreSQL with pgvector for the tests and benchmarks that need a server, and prints its folder of programs.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { condaInstall, CONDAS } from "./conda.mjs";
import { alone, runAloud, SetupError } from "./setup.mjs";

/** Not in the checkout: under root the server runs as another user, who may not be able to read it there. */
const PREFIX = join(tmpdir(), `knack-postgresql-${userInfo().username}`);
const FINISHED = join(PREFIX, "finished");

function install() {
  const manager = CONDAS.find(({ command }) => spawnSync(command, ["--version"]).status === 0);
  const remedy = "Install micromamba, or set POSTGRES_BIN to the programs' folder of a PostgreSQL that has pgvector.";
  if (!manager) throw new SetupError(`This needs PostgreSQL. ${remedy}`);
  console.error(`Getting PostgreSQL and pgvector into ${PREFIX} with ${manager.name}. This happens once.`);
  rmSync(PREFIX, { recursive: true, force: true });
  const { status } = runAloud(manager.command, condaInstall(PREFIX, "postgresql", "pgvector"));
  if (status !== 0) throw new SetupError(`Getting PostgreSQL failed; the reason is above. ${remedy}`);
  writeFileSync(FINISHED, "");
}

export async function ensurePostgres() {
  if (process.env.POSTGRES_BIN) return process.env.POSTGRES_BIN;
  if (!existsSync(FINISHED)) await alone(() => existsSync(FINISHED) || install());
  if (process.getuid && lstatSync(PREFIX).uid !== process.getuid()) {
    throw new SetupError(`${PREFIX} belongs to another user, so its programs will not be run. Set POSTGRES_BIN.`);
  }
  return join(PREFIX, "bin");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await ensurePostgres());
