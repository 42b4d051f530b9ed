import { KnackError, messageOf } from "../base/errors.ts";
import { closeWith } from "../base/resources.ts";
import { loadVocabulary } from "../memory/vocabulary.ts";
import { createSandbox } from "../sandbox/sandbox.ts";
import type { Sandbox } from "../sandbox/types.ts";
import { assertCanServe, type Settings } from "../app/settings.ts";
import { failed, failure, type Finding, ok, skipped } from "./finding.ts";
import { examineIntercom } from "./intercom.ts";
import { examineMethods, examineTools } from "./methods.ts";
import { examineModel } from "./model.ts";
import { examineSlack } from "./slack.ts";
import { examineStore } from "./store.ts";
import { examineStripe } from "./stripe.ts";

export type AreaFinding = { area: string } & Finding;

const MEND_SETTING = "Correct it in the environment or in .env. docs/settings.md lists the settings.";
const PROBE = `import { formatMoney } from "knack";
export default (amount) => [formatMoney(amount, "usd"), typeof process, typeof fetch].join(" ");`;

const within = (area: string, findings: Finding[]): AreaFinding[] => findings.map((found) => ({ area, ...found }));

function settingsFailures(error: unknown): Finding[] {
  if (!(error instanceof KnackError)) throw error;
  const [, ...problems] = error.message.split("\n- ");
  return problems.map((problem) => failed(`${problem}.`, MEND_SETTING));
}

async function examineSettings(settings: Settings): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    assertCanServe(settings);
  } catch (error) {
    findings.push(...settingsFailures(error));
  }
  await loadVocabulary(settings.memoryFile).catch((error: unknown) =>
    findings.push(failure(error, "Correct the file in KNACK_MEMORY_FILE.")),
  );
  return findings.length > 0 ? findings : [ok("They are valid, and give requests a way in.")];
}

export async function examineSandbox(sandbox: Sandbox): Promise<Finding> {
  const fix = `Reinstall Knack's packages with this Node (${process.versions.node}). isolated-vm has no binary for Intel Macs or Windows on ARM: docs/install.md says what to do there.`;
  const result = await sandbox
    .run({ files: { "probe.js": PROBE }, entry: "probe.js", input: 48_000, now: new Date().toISOString() })
    .catch(messageOf);
  return result === "$480.00 undefined undefined"
    ? ok("A script runs, and has neither the process nor the network.")
    : failed(`A test script gave: ${String(result)}`, fix);
}

/** Tests the whole set-up. It writes nothing, to a service or to the store. */
export async function examine(readSettings: () => Settings): Promise<AreaFinding[]> {
  await using resources = new AsyncDisposableStack();
  const sandbox = closeWith(resources, createSandbox({ isLazy: true }));
  const sandboxFinding = await examineSandbox(sandbox);
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    // Going on without a bad setting could send a key to the default address, when it was meant for a proxy.
    const waiting = skipped("The services, the store and the methods are tested once these are mended.");
    return [...within("settings", [...settingsFailures(error), waiting]), ...within("sandbox", [sandboxFinding])];
  }
  // Loading a package can change how the others behave: undici replaces the dispatcher behind `fetch`.
  await Promise.all([import("../app/app.ts"), import("../app/serve.ts"), import("undici")]);
  const examined = await examineTools(settings);
  const areas = {
    settings: examineSettings(settings),
    slack: examineSlack(settings),
    intercom: examineIntercom(settings),
    stripe: examineStripe(settings),
    model: examineModel(settings, examined.tools),
    sandbox: [sandboxFinding],
    store: examineStore(settings),
    methods: examineMethods(settings, examined, sandboxFinding.status === "ok" ? sandbox : undefined),
  };
  return (await Promise.all(Object.entries(areas).map(async ([area, found]) => within(area, await found)))).flat();
}
