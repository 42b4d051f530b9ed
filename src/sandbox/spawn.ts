import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Limits } from "./wire.ts";

/** Starts a child that has none of our environment, and cannot write files, start processes or read anything but its own code. */
export function spawnChild(limits: Limits): ChildProcessWithoutNullStreams {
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
    "--max-semi-space-size=4",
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
