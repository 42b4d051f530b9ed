import { expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { startStandIns } from "../../src/demo/stage.ts";
import { knack } from "./knack.ts";

it("exits 0 in spite of warnings, and prints JSON", async () => {
  await using standIns = await startStandIns();
  const result = await knack(
    { ...standIns.env, KNACK_METHODS_DIR: shippedPath("fixtures", "starter") },
    "doctor",
    "--json",
  );
  expect(result.status).toBe(0);
  expect(result.json().ok).toBe(true);
  expect(result.json().findings).toContainEqual(expect.objectContaining({ area: "stripe", status: "warning" }));
});

it("shows a bad setting as a failure with its fix, and exits 1", async () => {
  const { status, stdout } = await knack({ PORT: "eighty" }, "doctor");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^FAIL +settings +PORT must be a whole number.*\n +Fix: /);
  expect(stdout).toContain("1 failure, 0 warnings.");
});
