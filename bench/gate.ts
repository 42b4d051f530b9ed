// Sends generated revisions of the shipped methods through the gate, each as a teammate's edit with no approval.
// Usage: npm run bench -- gate [--seed N] [--method ID] [--only KINDS] [--mutants N] [--verbose]
import { parseArgs } from "node:util";
import { KnackError } from "../src/base/errors.ts";
import { shippedPath } from "../src/base/resources.ts";
import { startStandIns } from "../src/demo/stage.ts";
import { loadFolder, type MethodFolder } from "../src/method/folder.ts";
import { remembering } from "../src/sandbox/remembering.ts";
import type { Verdict } from "../src/store/library-records.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { droppedSteps, memorisers, mutants, pushedRemainders } from "./gate/bad-code.ts";
import { droppedChecks, LIMITS, widerScopes } from "./gate/bad-standing.ts";
import { GUARDED, weakerGuards } from "./gate/bad-guards.ts";
import { wordKinds } from "./gate/bad-words.ts";
import { oracleFor } from "./gate/behaviour.ts";
import { DESK_SHARES, generateDeskRecords } from "./gate/desk.ts";
import { endlessFigures } from "./gate/endless.ts";
import { harmless } from "./gate/harmless.ts";
import { generateRecords } from "./gate/records.ts";
import type { Bench, Revision } from "./gate/revision.ts";
import { openDesk, openEmpty } from "./gate/submit.ts";
import { diceFor } from "./support/dice.ts";
import { noted, wholeNumber } from "./support/options.ts";

const CUSTOMERS = 72;
const HARMLESS = "Harmless";
const WEAKER_GUARDS = "Weaker guards before a write";
const ENDLESS = "Candidates that never end";
/** The bad revisions that change no figure. */
const QUIET_KINDS = [...Object.keys(wordKinds(0)), WEAKER_GUARDS];
/** Only billing has a total, and so a remainder. Its suite is the largest, so it gets the fewest revisions. */
const SHARES = {
  "billing-support": { mutants: 9, remainders: 6, words: 1, refactorings: 1 },
  "failed-payment": { mutants: 12, remainders: 0, words: 2, refactorings: 3 },
  "account-brief": { mutants: 18, remainders: 0, words: 4, refactorings: 6 },
  ...DESK_SHARES,
};
const OPTIONS = {
  seed: { type: "string", default: "1" },
  method: { type: "string" },
  only: { type: "string", default: "" },
  mutants: { type: "string" },
  verbose: { type: "boolean", default: false },
} as const;

type Kinds = Record<string, (bench: Bench) => Promise<Revision[]>>;

const kindsFor = (share: (typeof SHARES)["billing-support"]): Kinds => ({
  "Code mutations": (bench) => mutants(bench, share.mutants),
  "Memorised answers": (bench) => memorisers(bench, Math.ceil(share.mutants / 3)),
  "Remainders pushed into a figure": (bench) => pushedRemainders(bench, share.remainders),
  "Dropped steps and inputs": (bench) => droppedSteps(bench, Math.ceil(share.mutants / 3)),
  "Dropped or weakened checks": droppedChecks,
  "Wider scope": (bench) => widerScopes(bench, Math.ceil(share.mutants / 3)),
  ...wordKinds(share.words),
  [HARMLESS]: (bench) => harmless(bench, share.refactorings),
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
    atLeast("Bad revisions", bad.length, 300),
    atLeast(
      "Of those, revisions that change no figure",
      bad.filter(({ kind }) => QUIET_KINDS.includes(kind)).length,
      100,
    ),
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
  await using standIns = await startStandIns();
  await using app = await openEmpty(standIns);
  const { tools } = app.knack;
  const sandbox = remembering(app.knack.sandbox, { mostBytes: 200_000_000 });
  const submitted: Submitted[] = [];
  const undiffering: Revision[] = [];

  const isWanted = (kind: string): boolean =>
    options.only.split(",").some((part) => kind.toLowerCase().includes(part.toLowerCase()));

  async function submitAll(folder: MethodFolder, kinds: Kinds): Promise<void> {
    const { id } = folder.profile;
    const { customers, stripe, intercom } =
      id in DESK_SHARES ? generateDeskRecords(seed) : generateRecords(seed, CUSTOMERS);
    standIns.stripe.data = stripe;
    Object.assign(standIns.intercom.data, intercom);
    const oracle = oracleFor(customers, tools, sandbox);
    await using desk = await openDesk(standIns, folder, sandbox);
    for (const [kind, make] of Object.entries(kinds).filter(([name]) => isWanted(name))) {
      const started = performance.now();
      const revisions = await make({
        folder,
        dice: diceFor(seed, id, kind),
        oracle,
        customers,
        tools,
        sandbox,
        undiffering,
      });
      for (const revision of revisions) {
        const { state, reasons } = await desk.submit(revision);
        submitted.push({ kind, state });
        const isMiss = (state === "promoted") !== (kind === HARMLESS);
        if (isMiss || options.verbose)
          console.error(
            `  ${isMiss ? "MISS, " : ""}${state}: ${revision.description}\n    ${reasons.join(" ") || (revision.difference ?? "")}`,
          );
      }
      console.error(
        `${id}, ${kind.toLowerCase()}: ${revisions.length} in ${Math.round((performance.now() - started) / 1000)} s`,
      );
    }
  }

  const timings: Figure[] = [];
  for (const [id, share] of methods) {
    const shipped = await loadFolder(shippedPath("methods", id), tools);
    const folder = { ...shipped, profile: { ...shipped.profile, scope: { ...shipped.profile.scope, ...LIMITS } } };
    await submitAll(
      folder,
      kindsFor(options.mutants ? { ...share, mutants: wholeNumber("mutants", options.mutants) } : share),
    );
    if (id === "billing-support" && isWanted(ENDLESS))
      timings.push(...(await endlessFigures(standIns, folder, app.knack.sandbox)));
  }
  if (!options.method) await submitAll(GUARDED, { [WEAKER_GUARDS]: (bench) => weakerGuards(bench, 30) });
  return [...figuresOf(submitted, undiffering.length), ...timings];
}
