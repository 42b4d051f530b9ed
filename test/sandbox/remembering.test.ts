import { expect, it, onTestFinished } from "vitest";
import { remembering } from "../../src/sandbox/remembering.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";

it("evaluates a call once, and again when its input, its clock or a file that it imports has changed", async () => {
  const real = createSandbox();
  let runs = 0;
  const sandbox = remembering({ ...real, run: (call) => (runs++, real.run(call)) });
  onTestFinished(() => sandbox.close());
  const run = ({ rate = 2, path = "./rate.js", other = "", input = 5, now = "2026-11-05T10:00:00Z" }) => {
    const main = `import rate from "${path}"; export default (n) => [n * rate, new Date().getUTCFullYear()];`;
    const files = { "main.js": main, "rate.js": `export default ${rate};`, "other.js": other };
    return sandbox.run({ files, entry: "main.js", input, now });
  };

  (await run({})).pop();
  expect([await run({ other: "// Changed." }), runs]).toEqual([[10, 2026], 1]);
  expect(await run({ rate: 3 })).toEqual([15, 2026]);
  expect(await run({ input: 6, now: "2027-01-01T00:00:00Z" })).toEqual([12, 2027]);
  const path = String.raw`./r\x61te.js`;
  expect([await run({ path }), await run({ path, rate: 4 })].map(([product]) => product)).toEqual([10, 20]);
});
