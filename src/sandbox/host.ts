import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ScriptCall } from "./types.ts";
import { type Failure, type Limits, onLines, type Request } from "./wire.ts";

export interface Evaluation extends Pick<ScriptCall, "files" | "entry" | "input"> {
  nowMs: number;
  timeoutMs: number;
  signal: AbortSignal | undefined;
  settle(outcome: Outcome): void;
}

export type Outcome = Failure | { kind: "ok"; text: string } | { kind: "down"; reason: string };

/** One child process, from its start to its death. */
export interface Host {
  hasRoom(): boolean;
  send(evaluation: Evaluation): void;
  stop(): Promise<void>;
}

interface HostEvents {
  onRoom(): void;
  /** `unrun` were sent to the child and are not to blame for its death. */
  onDeath(unrun: Evaluation[]): void;
}

/** Enough that the child never waits for the parent, and few enough that little is sent again after a crash. */
const MOST_IN_FLIGHT = 32;
const MOST_BUFFERED_BYTES = 1024 * 1024;
const MOST_KEPT_SOURCES = 256;
const START_TIMEOUT_MS = 60_000;

export function startHost(limits: Limits, events: HostEvents): Host {
  const child = spawnChild(limits);
  const handles = [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])];
  const inFlight: { evaluation: Evaluation; isDelivered: boolean }[] = [];
  const sourceIds = new Map<string, number>();
  let isReady = false;
  let isStopping = false;
  let isOverdue = false;
  let errorOutput = "";
  let timer: NodeJS.Timeout | undefined;

  /** Times the evaluation at the head of the line, and keeps the process alive only while there is one. */
  function watch(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const handle of handles) handle[inFlight.length > 0 || isStopping ? "ref" : "unref"]();
    if (!inFlight[0] || (isReady && !inFlight[0].isDelivered)) return;
    // After a pause of this process the reply may already be in the pipe, so it gets one turn of the loop to arrive.
    const own = setTimeout(() => setImmediate(expire), isReady ? inFlight[0].evaluation.timeoutMs : START_TIMEOUT_MS);
    timer = own;
    function expire(): void {
      if (timer !== own) return;
      isOverdue = true;
      child.kill("SIGKILL");
    }
  }

  function requestFor({ files, entry, nowMs }: Evaluation): Request {
    if (sourceIds.size > MOST_KEPT_SOURCES) sourceIds.clear();
    const request: Request = { entry, nowMs, files: [], sources: [] };
    for (const [name, source] of Object.entries(files)) {
      const id = sourceIds.get(source) ?? sourceIds.size;
      if (id === sourceIds.size) request.sources.push([id, source]);
      sourceIds.set(source, id);
      request.files.push([name, id]);
    }
    return request;
  }

  function causeOfDeath(ending: string): Outcome {
    if (isStopping) return { kind: "down", reason: "the sandbox was closed" };
    if (!isReady) {
      const cause = /^.*Error.*$/m.exec(errorOutput)?.[0] ?? ending;
      return { kind: "down", reason: `the sandbox could not start (${cause})` };
    }
    if (isOverdue) return { kind: "time" };
    // V8 aborts when it cannot allocate, and does not always get to say so.
    const isStarved = /out of memory|\bOOM\b|invalid (size|array length|table size)/i.test(errorOutput);
    if (isStarved || ending === "SIGABRT") return { kind: "memory" };
    return { kind: "down", reason: `the sandbox's process ended (${ending})` };
  }

  onLines(child.stdout, (status, text) => {
    if (isOverdue) return;
    if (status === "ready") isReady = true;
    else inFlight.shift()?.evaluation.settle(status === "ok" ? { kind: "ok", text } : (JSON.parse(text) as Failure));
    events.onRoom();
  });
  // Any output is progress: only a reply's bytes travel here, and a long one takes several reads.
  child.stdout.on("data", watch);
  child.stderr.on("data", (chunk: Buffer) => (errorOutput = (errorOutput + chunk.toString()).slice(0, 10_000)));
  // A broken pipe means that the child has died, which "close" reports.
  child.stdin.on("error", () => {});
  child.on("error", (error) => (errorOutput += `Error: ${error.message}`));

  const closed = new Promise<void>((resolve) => {
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      const unanswered = inFlight.splice(0).map(({ evaluation }) => evaluation);
      const outcome = causeOfDeath(signal ?? `exit status ${code}`);
      for (const evaluation of unanswered.splice(0, isReady && !isStopping ? 1 : Infinity)) evaluation.settle(outcome);
      events.onDeath(unanswered);
      resolve();
    });
  });
  watch();

  return {
    hasRoom: () => inFlight.length < MOST_IN_FLIGHT && child.stdin.writableLength < MOST_BUFFERED_BYTES,
    send(evaluation: Evaluation): void {
      const inputText = JSON.stringify(evaluation.input) ?? "null";
      const flight = { evaluation, isDelivered: false };
      inFlight.push(flight);
      child.stdin.write(`${JSON.stringify(requestFor(evaluation))}\t${inputText}\n`, () => {
        flight.isDelivered = true;
        if (inFlight[0] === flight) watch();
      });
      if (inFlight.length === 1) watch();
    },
    stop(): Promise<void> {
      isStopping = true;
      watch();
      child.kill("SIGKILL");
      return closed;
    },
  };
}

/** Starts a child that has none of our environment, and cannot write files, start processes or read anything but its own code. */
function spawnChild(limits: Limits): ChildProcessWithoutNullStreams {
  const here = fileURLToPath(import.meta.url);
  // ".ts" in a checkout, and ".js" once compiled.
  const extension = extname(here);
  const formatPath = join(dirname(here), "..", "method", `format${extension}`);
  const addonPath = createRequire(here).resolve("isolated-vm");
  const readable = [
    dirname(here),
    formatPath,
    dirname(addonPath),
    dirname(createRequire(addonPath).resolve("node-gyp-build")),
    // The addon's loader looks here to choose between glibc and musl.
    "/etc/alpine-release",
  ];
  const flags = [
    "--no-node-snapshot",
    "--no-warnings",
    // Each evaluation leaves a dead context behind. Left to itself, V8 lets 50 MB of them pile up.
    "--initial-old-space-size=8",
    "--max-semi-space-size=1",
    "--permission",
    "--allow-addons",
    ...readable.map((path) => `--allow-fs-read=${path}`),
  ];
  const args = [join(dirname(here), `child${extension}`), addonPath, formatPath, JSON.stringify(limits)];
  // glibc would keep a heap for each of V8's threads, which costs 25 MB.
  const env = { MALLOC_ARENA_MAX: "1" };
  // Its own process group keeps a Ctrl-C from ending scripts that the parent means to finish.
  return spawn(process.execPath, [...flags, ...args], { env, detached: true, windowsHide: true });
}
