import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const END_MARK = "\0end of the command\0";

/** Processes that have finished a command and wait for the next. */
const idle = [];

function startProcess() {
  const env = { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE };
  const stdio = ["ignore", "pipe", "pipe", "ipc"];
  const child = fork(join(import.meta.dirname, "command-process.ts"), { env, stdio, execArgv: [] });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8");
  return child;
}

async function outputOf(stream) {
  let text = "";
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    text += chunk;
    if (text.includes(END_MARK)) break;
  }
  return text.replace(END_MARK, "");
}

async function statusOf(child) {
  const over = new AbortController();
  const [status] = await Promise.race(["message", "exit"].map((event) => once(child, event, over)));
  over.abort();
  return status;
}

/** Runs the real command in another process, in this folder and with only these settings. */
export async function knackIn(cwd, env, args) {
  const child = idle.pop() ?? startProcess();
  const handles = [child, child.channel, child.stdout, child.stderr];
  for (const handle of handles) handle.ref();
  child.send({ args, env: { PATH: process.env.PATH, ...env }, cwd, endMark: END_MARK });
  const [status, stdout, stderr] = await Promise.all([statusOf(child), outputOf(child.stdout), outputOf(child.stderr)]);
  if (child.connected) {
    for (const handle of handles) handle.unref();
    idle.push(child);
  }
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** Runs it away from any .env file. */
export const knack = (env, ...args) => knackIn(import.meta.dirname, env, args);
