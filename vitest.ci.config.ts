import { defineConfig } from "vitest/config";
import { common } from "./vitest.config.ts";

export default defineConfig({
  test: {
    ...common,
    include: ["test/ci/**/*.ci.ts"],
    // These start browsers and servers, and some install them first.
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
