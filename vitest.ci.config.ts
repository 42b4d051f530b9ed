import { defineConfig } from "vitest/config";
import { common, maxWorkers } from "./vitest.config.ts";

export default defineConfig({
  test: {
    ...common,
    maxWorkers,
    include: ["test/ci/**/*.ci.ts"],
    // These start browsers and servers, and some install them first.
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
