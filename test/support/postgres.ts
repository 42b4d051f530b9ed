import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "pg";
import { ensurePostgres } from "../../scripts/postgres.mjs";

export interface Postgres {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
  /** Ends the server as a crash would, runs `meanwhile`, and starts it again. */
  interrupt(meanwhile: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A throwaway server with pgvector, on loopback. It is installed first if need be. */
export async function startPostgres(): Promise<Postgres> {
  const bin = await ensurePostgres();
  const dir = mkdtempSync(join(tmpdir(), "knack-postgres-"));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY, cwd: dir } : {};
  if (user.uid) chownSync(dir, NOBODY, NOBODY);
  const initArgs = ["-D", dir, "-U", "knack", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  execFileSync(join(bin, "initdb"), initArgs, { ...user, stdio: "pipe" });
  const port = await freePort();
  const urlOf = (name: string) => `postgres://knack@127.0.0.1:${port}/${name}`;

  async function run(statement: string) {
    const client = new Client(urlOf("postgres"));
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }

  async function launch() {
    const args = ["-D", dir, "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    const child = spawn(join(bin, "postgres"), args, { ...user, stdio: ["ignore", "ignore", "pipe"] });
    let said = "";
    child.stderr.on("data", (chunk) => (said = (said + chunk).slice(-2000)));
    const exited = once(child, "exit");
    const quit = () => child.kill("SIGQUIT");
    process.on("exit", quit);
    while (await run("select 1").catch(() => true)) {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${said}`);
      await sleep(50);
    }
    return async () => {
      process.off("exit", quit);
      quit();
      await exited;
    };
  }

  let halt = await launch();
  return {
    async createDatabase() {
      const name = `knack_${randomUUID().replaceAll("-", "")}`;
      await run(`create database ${name}`);
      return urlOf(name);
    },
    async interrupt(meanwhile) {
      await halt();
      try {
        await meanwhile();
      } finally {
        halt = await launch();
      }
    },
    async stop() {
      await halt();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
