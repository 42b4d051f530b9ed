// Random sequences of what a team does to one method. SEQUENCES and SEED play more of them, or others.
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { GIVES_UP, GOOD } from "../../support/revisions.ts";
import { startTeam } from "../../support/team.ts";
import { movesFor, requireApproval } from "./moves.ts";
import { changesAreInHistory, decisionsStand, failingChecksAreOpen, snapshotOf, surfacesAgree } from "./promises.ts";

const { SEQUENCES = 5, SEED = 1 } = process.env;
const MOVES = 24;

const dice = fc.noBias(fc.nat(9999));
const sequences = fc.record({
  needsApproval: fc.boolean(),
  canRevise: fc.boolean(),
  rolls: fc.array(fc.tuple(dice, dice), { minLength: MOVES, maxLength: MOVES }),
});

async function play({ needsApproval, canRevise, rolls }, kindsPlayed) {
  const model = { canRevise };
  await using team = await startTeam({ replies: { revise_method: () => (model.canRevise ? GOOD : GIVES_UP) } });
  if (needsApproval) await requireApproval(team);
  const world = { team, model, threads: [], browsers: {}, outcomes: new Map(), seen: new Map() };
  const story = [];
  let before = await snapshotOf(team);
  for (const [kindRoll, moveRoll] of rolls) {
    const possible = Object.entries(movesFor(world, before)).filter(([, moves]) => moves.length > 0);
    // Nothing much can happen before there is an answer. A move that is seldom possible is taken when it first is.
    const unplayed = possible.filter(([kind]) => story.length > MOVES / 2 && !kindsPlayed.has(kind));
    const among = unplayed.length > 0 ? unplayed : possible;
    const [kind, moves] = among[story.length === 0 ? 0 : kindRoll % among.length];
    const move = { kind, ...moves[story.length === 0 ? 0 : moveRoll % moves.length] };
    story.push([move.by, kind, move.target].filter(Boolean).join(" "));
    kindsPlayed.add(kind);
    try {
      await move.play();
      if (kind === "restart") world.browsers = {};
      const after = await snapshotOf(team);
      await failingChecksAreOpen(world, after);
      decisionsStand(world, before, move, after);
      changesAreInHistory(before, move, after);
      await surfacesAgree(world, after);
      before = after;
    } catch (cause) {
      throw new Error(`After these moves:\n${story.join("\n")}\n\n${cause.message}`, { cause });
    }
  }
  return Object.keys(movesFor(world, before));
}

it("keeps checks, decisions, the history and standings true, whatever people do", { timeout: 0 }, async () => {
  const kindsPlayed = new Set();
  let kinds = [];
  const property = fc.asyncProperty(sequences, async (sequence) => void (kinds = await play(sequence, kindsPlayed)));
  // A failure tells its moves. Shrinking it would start the app hundreds of times.
  await fc.assert(property, { seed: Number(SEED), numRuns: Number(SEQUENCES), endOnFailure: true });
  expect([...kindsPlayed].sort()).toEqual(kinds.sort());
});
