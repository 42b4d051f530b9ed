import { globSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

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
    // By default one core is left to the reporter, which on two cores would halve the speed.
    maxWorkers: "100%",
    experimental: common.experimental,
    projects: [
      // Loading and warming up the app takes longer than most files' tests, so a worker does it once.
      { test: { ...common, name: "shared", include: [ALL], exclude: withNock, isolate: false } },
      { test: { ...common, name: "nock", include: withNock } },
    ],
  },
});
