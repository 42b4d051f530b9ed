import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** One more than there are cores, since tests wait for servers and retries. Each loads the app, so eight are enough. */
export const maxWorkers = Math.min(availableParallelism() + 1, 8);

export const common = {
  setupFiles: ["test/support/loopback-only.ts"],
  execArgv: ["--import", `${import.meta.dirname}/test/support/reuse-hooks.ts`],
  // Node runs the TypeScript itself, as it does for `npm run knack`, and its compile cache keeps the result.
  experimental: { viteModuleRunner: false, nodeLoader: false },
  // Tests start real processes, so the limit only has to catch a hang.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const ALL = "test/**/*.test.ts";
// nock patches Node's HTTP for the whole process as it is imported.
const withNock = globSync(ALL).filter((file) => readFileSync(file, "utf8").includes('from "nock"'));

export default defineConfig({
  test: {
    maxWorkers,
    experimental: common.experimental,
    projects: [
      // Loading and warming up the app takes longer than most files' tests, so a worker does it once.
      { test: { ...common, name: "shared", include: [ALL], exclude: withNock, isolate: false } },
      { test: { ...common, name: "nock", include: withNock } },
    ],
  },
});
