import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { knackIn } from "../cli/knack.ts";

const MAIN = join(import.meta.dirname, "..", "..", "src", "cli", "main.ts");

type Env = Record<string, string | undefined>;

/** Only these settings reach it: no variable of this shell, and no `.env` of this checkout. */
function placeFor(env: Env) {
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  return { cwd: env.KNACK_DATA_DIR ?? tmpdir(), env: { PATH, NODE_COMPILE_CACHE, ...env } };
}

export interface Served extends AsyncDisposable {
  url: string;
  pid: number;
  /** The log, a line each. */
  lines: string[];
  /** Resolves to the exit status. */
  exited: Promise<number | null>;
  end(signal: NodeJS.Signals): Promise<number | null>;
}

/** `knack serve` in a process of its own. Resolves once it is serving. */
export async function spawnServe(env: Env, nodeFlags: string[] = []): Promise<Served> {
  const options = placeFor({ ...env, KNACK_LOG_LEVEL: "info" });
  const child = spawn(process.execPath, [...nodeFlags, MAIN, "serve"], {
    ...options,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const abandon = () => child.kill("SIGKILL");
  process.setMaxListeners(0).on("exit", abandon);
  const exited = once(child, "close").then(([status]) => (process.off("exit", abandon), status));
  const lines: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      lines.push(line);
      if (line.includes('"msg":"serving"')) resolve(JSON.parse(line).url);
    });
    void exited.then(() => reject(new Error(`knack serve ended at its start:\n${lines.join("\n")}`)));
  });
  const end = (signal: NodeJS.Signals) => (child.kill(signal), exited);
  return {
    url,
    pid: child.pid ?? 0,
    lines,
    exited,
    end,
    [Symbol.asyncDispose]: async () => void (await end("SIGKILL")),
  };
}

export const runKnack = (env: Env, ...args: string[]) => knackIn(placeFor(env).cwd, env, args);

/** Resolves when no job is left, in any process on the same store. */
export async function untilIdle({ url }: Served): Promise<void> {
  while (/^knack_jobs_unfinished\S* [1-9]/m.test(await (await fetch(`${url}/metrics`)).text())) await sleep(100);
}
