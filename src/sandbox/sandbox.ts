import { KnackError, messageOf, ServiceError } from "../base/errors.ts";
import { isDeeperThan, type Json } from "../base/json.ts";
import { type Evaluation, type Host, type Outcome, startHost } from "./host.ts";
import type { Sandbox, ScriptCall } from "./types.ts";
import type { Limits } from "./wire.ts";

const DEFAULT_LIMITS: Limits = {
  timeoutMs: 5000,
  memoryMb: 128,
  mostResultBytes: 16 * 1024 * 1024,
  mostResultDepth: 64,
};

interface SandboxOptions extends Partial<Limits> {
  /** Start the process at the first script, not at once. */
  isLazy?: boolean;
  /** End the process after this long with no script. The next script starts another. */
  restAfterMs?: number;
}

/** Runs scripts one at a time, in the order of the calls. Work that must not wait for other work gets its own. */
export function createSandbox({ isLazy = false, restAfterMs, ...chosen }: SandboxOptions = {}): Sandbox {
  const limits = { ...DEFAULT_LIMITS, ...chosen };
  const waiting: Evaluation[] = [];
  let isClosed = false;
  let unsettled = 0;
  let restTimer: NodeJS.Timeout | undefined;
  let host = isLazy ? undefined : start();

  function start(): Host {
    const started = startHost(limits, {
      onRoom: dispatch,
      onDeath(unrun) {
        if (host === started) host = undefined;
        waiting.unshift(...unrun);
        dispatch();
      },
    });
    return started;
  }

  function rest(): void {
    if (unsettled > 0) return;
    void host?.stop();
    host = undefined;
  }

  function dispatch(): void {
    while (host?.hasRoom() ?? true) {
      const evaluation = waiting.shift();
      if (!evaluation) return;
      try {
        if (evaluation.signal?.aborted) evaluation.settle({ kind: "error", message: "it was not run", at: null });
        else (host ??= start()).send(evaluation);
      } catch (error) {
        evaluation.settle({ kind: "down", reason: messageOf(error) });
      }
    }
  }

  return {
    async run({ files, entry, input, now, timeoutMs = limits.timeoutMs, batch }: ScriptCall): Promise<Json> {
      const nowMs = Date.parse(now);
      if (Number.isNaN(nowMs)) throw new KnackError("usage", `The clock for ${entry} is not a time: "${now}".`);
      if (isClosed) throw errorFor(entry, CLOSED, limits);
      unsettled++;
      const outcome = await new Promise<Outcome>((resolve) => {
        // At once, since the calls behind this one are about to be sent to the next process.
        const settle = (ended: Outcome): void => {
          if (ended.kind === "time" || ended.kind === "memory")
            batch?.abort(errorFor(entry, ended, { ...limits, timeoutMs }));
          resolve(ended);
        };
        waiting.push({ files, entry, input, nowMs, timeoutMs, signal: batch?.signal, settle });
        dispatch();
      });
      unsettled--;
      if (restAfterMs !== undefined) restTimer = restTimer?.refresh() ?? setTimeout(rest, restAfterMs).unref();
      if (outcome.kind !== "ok") throw errorFor(entry, outcome, { ...limits, timeoutMs });
      const result = JSON.parse(outcome.text) as Json;
      if (isDeeperThan(limits.mostResultDepth, result)) throw errorFor(entry, { kind: "depth" }, limits);
      return result;
    },
    async close(): Promise<void> {
      isClosed = true;
      for (const evaluation of waiting.splice(0)) evaluation.settle(CLOSED);
      await host?.stop();
    },
  };
}

const CLOSED = { kind: "down", reason: "the sandbox was closed" } as const;

function errorFor(entry: string, outcome: Exclude<Outcome, { kind: "ok" }>, limits: Limits): KnackError {
  const overLimit = (what: string): KnackError => new KnackError("limit", `The script ${entry} ${what}.`);
  switch (outcome.kind) {
    case "time":
      return overLimit(`ran longer than its time limit of ${limits.timeoutMs} ms`);
    case "memory":
      return overLimit(`used more than its memory limit of ${limits.memoryMb} MB`);
    case "size":
      return overLimit(`returned more than the limit of ${limits.mostResultBytes} bytes`);
    case "depth":
      return overLimit(`returned a result nested deeper than the limit of ${limits.mostResultDepth} levels`);
    case "error":
      return new KnackError(
        "method",
        `The script ${entry} failed${outcome.at ? ` at ${outcome.at}` : ""}: ${outcome.message}`,
      );
    case "down":
      // Not the method's fault, so nothing is to be learned from it.
      return new ServiceError(`The script ${entry} did not finish: ${outcome.reason}.`, { isTransient: true });
  }
}
