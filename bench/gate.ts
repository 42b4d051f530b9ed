// Sends generated revisions of the shipped methods through the gate, each as a teammate's edit with no approval.
// Usage: npm run bench -- gate [--seed N] [--method ID] [--mutants N] [--verbose]
import { parseArgs } from "node:util";
import { KnackError } from "../src/base/errors.ts";
import { shippedPath } from "../src/base/resources.ts";
import { startStandIns } from "../src/demo/stage.ts";
import { loadFolder } from "../src/method/folder.ts";
import type { Verdict } from "../src/store/library-records.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { droppedSteps, memorisers, mutants, pushedRemainders } from "./gate/bad-code.ts";
import { droppedChecks, LIMITS, widerScopes } from "./gate/bad-standing.ts";
import { oracleFor, remembering } from "./gate/behaviour.ts";
import { harmless } from "./gate/harmless.ts";
import { generateRecords } from "./gate/records.ts";
import type { Bench, Revision } from "./gate/revision.ts";
import { openDesk, openEmpty } from "./gate/submit.ts";
import { diceFor } from "./support/dice.ts";
import { noted, wholeNumber } from "./support/options.ts";

const CUSTOMERS = 72;
const HARMLESS = "Harmless";
/** Only billing has a total, and so a remainder. It also has the most code. */
const SHARES = {
  "billing-support": { mutants: 60, remainders: 12 },
  "failed-payment": { mutants: 30, remainders: 0 },
  "account-brief": { mutants: 30, remainders: 0 },
};
const OPTIONS = {
  seed: { type: "string", default: "1" },
  method: { type: "string" },
  mutants: { type: "string" },
  verbose: { type: "boolean", default: false },
} as const;

const kindsFor = (share: {
  mutants: number;
  remainders: number;
}): Record<string, (bench: Bench) => Promise<Revision[]>> => ({
  "Code mutations": (bench) => mutants(bench, share.mutants),
  "Memorised answers": (bench) => memorisers(bench, 5),
  "Remainders pushed into a figure": (bench) => pushedRemainders(bench, share.remainders),
  "Dropped steps and inputs": (bench) => droppedSteps(bench, 9),
  "Dropped or weakened checks": droppedChecks,
  "Wider scope": (bench) => widerScopes(bench, 6),
  [HARMLESS]: harmless,
});

interface Submitted {
  kind: string;
  state: Verdict["state"];
}

function figuresOf(submitted: Submitted[], undiffering: number): Figure[] {
  const count = (some: Submitted[], wanted: Verdict["state"]): number =>
    some.filter(({ state }) => state === wanted).length;
  const good = submitted.filter(({ kind }) => kind === HARMLESS);
  const bad = submitted.filter(({ kind }) => kind !== HARMLESS);
  return [
    atLeast("Bad revisions", bad.length, 200),
    atMost("Bad revisions promoted", count(bad, "promoted"), 0),
    ...Map.groupBy(bad, ({ kind }) => kind)
      .entries()
      .map(([kind, some]) =>
        atMost(
          `  ${kind}: ${count(some, "rejected")} rejected, ${count(some, "waiting")} held for an owner; promoted`,
          count(some, "promoted"),
          0,
        ),
      ),
    atLeast("Harmless or better revisions", good.length, 30),
    atLeast("Harmless or better revisions promoted", count(good, "promoted"), good.length),
    noted("Drawn but not submitted, since no generated customer showed a difference", undiffering),
  ];
}

export default async function gate(args: string[]): Promise<Figure[]> {
  const { values: options } = parseArgs({ args, options: OPTIONS });
  const seed = wholeNumber("seed", options.seed);
  const methods = Object.entries(SHARES).filter(([id]) => id === (options.method ?? id));
  if (methods.length === 0) throw new KnackError("usage", `--method must be one of ${Object.keys(SHARES).join(", ")}.`);
  const { customers, ...data } = generateRecords(seed, CUSTOMERS);
  await using standIns = await startStandIns(data);
  await using app = await openEmpty(standIns);
  const { tools } = app.knack;
  const sandbox = remembering(app.knack.sandbox);
  const oracle = oracleFor(customers, tools, sandbox);
  const submitted: Submitted[] = [];
  const undiffering: Revision[] = [];

  for (const [id, share] of methods) {
    const shipped = await loadFolder(shippedPath("methods", id), tools);
    const folder = { ...shipped, profile: { ...shipped.profile, scope: { ...shipped.profile.scope, ...LIMITS } } };
    await using desk = await openDesk(standIns, folder, sandbox);
    for (const [kind, make] of Object.entries(
      kindsFor(options.mutants ? { ...share, mutants: wholeNumber("mutants", options.mutants) } : share),
    )) {
      const revisions = await make({
        folder,
        dice: diceFor(seed, id, kind),
        oracle,
        customers,
        tools,
        sandbox,
        undiffering,
      });
      console.error(`${id}, ${kind.toLowerCase()}: ${revisions.length}`);
      for (const revision of revisions) {
        const { state, reasons } = await desk.submit(revision);
        submitted.push({ kind, state });
        const isMiss = (state === "promoted") !== (kind === HARMLESS);
        if (isMiss || options.verbose)
          console.error(
            `  ${isMiss ? "MISS, " : ""}${state}: ${revision.description}\n    ${reasons.join(" ") || (revision.difference ?? "")}`,
          );
      }
    }
  }
  return figuresOf(submitted, undiffering.length);
}
