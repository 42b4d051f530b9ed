// Rewrites the billing method's cases from the scenarios. A run supplies the fixture's reads, and never an expectation.
// Usage: node scripts/launch.mjs test/billing/build-cases.ts && npm run format
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { stringify } from "yaml";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { expectationsOf, play, scenarios } from "./scenarios/index.ts";
import { METHOD_DIR } from "./world.ts";

const checks = join(METHOD_DIR, "checks");
const fixtures = join(checks, "fixtures");

await mkdir(fixtures, { recursive: true });
for (const file of await readdir(fixtures)) {
  await rm(join(checks, `${basename(file, ".json")}.yaml`), { force: true });
  await rm(join(fixtures, file));
}

const sandbox = createSandbox();
for (const [name, scenario] of Object.entries(scenarios).filter(([, { isTestOnly }]) => !isTestOnly)) {
  const { fixture } = await play(sandbox, scenario);
  const check = {
    kind: "case",
    title: scenario.title,
    fixture: `fixtures/${name}.json`,
    expect: expectationsOf(scenario),
  };
  await writeFile(join(fixtures, `${name}.json`), `${JSON.stringify(fixture)}\n`);
  await writeFile(join(checks, `${name}.yaml`), stringify(check, { lineWidth: 120 }));
}
await sandbox.close();
