import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { play } from "../../bench/learning/play.ts";
import { causesMissingFrom, streamOf } from "../../bench/learning/stream.ts";
import { startRecordedModel, startRecorder } from "../../src/demo/model/recorded-model.ts";
import { scriptsUsedBy } from "../../src/method/recipe.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { METHOD_DIR } from "../billing/world.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const reconciler = scriptsUsedBy(["reconcile.js"], (await loadFolder(METHOD_DIR)).recipe.scripts);
const revision = (explain) => ({
  outcome: "revised",
  files: Object.entries({ ...reconciler, "explain.js": explain }).map(([path, content]) => ({ path, content })),
  cites: [],
  explanation: "It reconciles the whole invoice.",
});
const WHOLE = 'import reconcile from "./reconcile.js"; export default reconcile;';
const UNCITED = `import reconcile from "./reconcile.js";
export default (args) => { const report = reconcile(args); return { ...report, figures: report.figures.map((one) => ({ ...one, cites: [] })) }; };`;

function playWith({ url }, count) {
  const settings = { model: { baseUrl: url, model: "scripted", timeoutMs: 60_000 }, modelReview: false };
  return play({ ...streamOf(1, count), isLearning: true, settings, tell: () => {} });
}

it("draws every cause in both halves of the stream", () => {
  const { tasks } = streamOf(1, 200);
  expect([causesMissingFrom(tasks.slice(0, 100)), causesMissingFrom(tasks.slice(100))]).toEqual([[], []]);
});

it("asks the model the very same things twice, a rejection included, so that its replies can be recorded", async () => {
  const dir = await mkdtemp(join(tmpdir(), "knack-recordings-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  await using model = await startScriptedModel({ revise_method: [revision(UNCITED), revision(WHOLE)] });
  const recorder = await startRecorder({ dir, upstreamUrl: model.url });
  onTestFinished(() => recorder.close());
  const first = await playWith(recorder, 4);
  const player = await startRecordedModel(dir);
  onTestFinished(() => player.close());

  expect((await playWith(player, 4)).points).toEqual(first.points);
  expect(player.counts).toEqual({ hits: 2, misses: 0 });
  expect(first.points.map(({ isRight }) => isRight)).toEqual([false, true, true, true]);
  expect(first.verdicts.map(({ state }) => state)).toEqual(["promoted", "rejected", "promoted"]);
  expect(first).toMatchObject({ confirmed: 2, broken: 0 });
}, 60_000);
