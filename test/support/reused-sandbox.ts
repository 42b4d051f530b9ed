import { createSandbox as startSandbox } from "../../src/sandbox/sandbox.ts";

export * from "../../src/sandbox/sandbox.ts";

const idle = [];

/**
 * The real sandbox, whose process is handed on to the next app when this one closes it. Starting that process costs
 * more than the rest of a typical test, and every script gets a fresh context anyway.
 */
export function createSandbox(options = {}) {
  const kind = JSON.stringify(options);
  const at = idle.findLastIndex((one) => one.kind === kind);
  const sandbox = at >= 0 ? idle.splice(at, 1)[0].sandbox : startSandbox(options);
  let running = 0;
  let isClosed = false;
  return {
    ...sandbox,
    async run(call) {
      if (isClosed) throw new Error("A script was run after its sandbox was closed.");
      running++;
      return sandbox.run(call).finally(() => running--);
    },
    async close() {
      if (isClosed) return;
      isClosed = true;
      if (running > 0) await sandbox.close();
      else idle.push({ kind, sandbox });
    },
  };
}
