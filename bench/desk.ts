// A support desk's requests on generated workspaces, with no model and on a model's recorded replies.
// Usage: npm run bench -- desk [--half seen|unseen|both] [--mode none|model|both] [--record URL] [--recordings DIR]
//          [--wordings DIR] [--kinds A,B] [--seed N] [--verbose]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../src/base/errors.ts";
import { shippedPath } from "../src/base/resources.ts";
import { readText, splitList } from "../src/base/text.ts";
import { play, type Result } from "./desk/play.ts";
import { generate, Wordings } from "./desk/requests.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { chooseModel, tellUnused } from "./learning/model.ts";
import { diceFor } from "./support/dice.ts";
import { noted, wholeNumber } from "./support/options.ts";

const OPTIONS = {
  half: { type: "string", default: "both" },
  mode: { type: "string", default: "both" },
  record: { type: "string" },
  recordings: { type: "string", default: shippedPath("fixtures", "desk", "recordings") },
  wordings: { type: "string", default: shippedPath("fixtures", "desk") },
  kinds: { type: "string" },
  seed: { type: "string", default: "1" },
  verbose: { type: "boolean", default: false },
} as const;

const LEAST_RIGHT = { none: 70, model: 90 };

function oneOrBoth<const Name extends string>(option: string, given: string, names: Name[]): Name[] {
  const chosen = names.filter((name) => given === name || given === "both");
  if (chosen.length === 0) throw new KnackError("usage", `--${option} must be ${names.join(", ")} or both.`);
  return chosen;
}

async function readWordings(path: string): Promise<z.infer<typeof Wordings>> {
  try {
    return Wordings.parse(JSON.parse(await readText(path)));
  } catch (error) {
    const cause = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
    throw new KnackError("usage", `Could not read the wordings in ${path}: ${cause}.`, { cause: error });
  }
}

function figuresOf(label: string, mode: keyof typeof LEAST_RIGHT, results: Result[]): Figure[] {
  const count = (wanted: Result["outcome"]): number => results.filter(({ outcome }) => outcome === wanted).length;
  const calls = Math.max(...results.map(({ modelCalls }) => modelCalls));
  return [
    atLeast(`${label}: right, % of ${results.length}`, (100 * count("right")) / results.length, LEAST_RIGHT[mode]),
    noted(`${label}: asked, declined or partly answered instead`, count("missed")),
    atMost(`${label}: confident and wrong`, count("wrong"), 0),
    ...(mode === "model"
      ? [
          atMost(`${label}: most model calls for a request that a shipped method answers`, calls, 1),
          atMost(`${label}: requests that lacked a model's reply`, count("no model reply"), 0),
        ]
      : []),
  ];
}

export default async function desk(args: string[]): Promise<Figure[]> {
  const { values: options } = parseArgs({ args, options: OPTIONS });
  const seed = wholeNumber("seed", options.seed);
  const modes = oneOrBoth("mode", options.mode, ["none", "model"]);
  const kinds = options.kinds === undefined ? undefined : splitList(options.kinds);
  const halves = await Promise.all(
    oneOrBoth("half", options.half, ["seen", "unseen"]).map(async (half) => ({
      half,
      wordings: await readWordings(join(options.wordings, `${half}.json`)),
    })),
  );
  await using model = await chooseModel({ ...options, live: false, isCompressed: true });
  const figures: Figure[] = [];
  for (const { half, wordings } of halves) {
    for (const mode of modes) {
      // The whole workspace is made even for a few kinds, so that their requests to the model stay the same.
      const { space, requests } = generate(wordings, diceFor("desk", half, seed));
      const chosen = requests.filter(({ kind }) => kinds?.includes(kind) ?? true);
      if (chosen.length === 0) throw new KnackError("usage", `No wording is of the kinds ${options.kinds}.`);
      const results = await play(space, chosen, mode === "model" ? model.settings : undefined);
      const label = `${half}, ${mode === "model" ? "model" : "no model"}`;
      for (const { request, outcome, said } of results.filter((result) => result.outcome !== "right")) {
        const asked = request.turns.map(({ text }) => text).join(" / ");
        console.error(`${label}: ${outcome}: ${request.kind}: ${asked}${options.verbose ? `\n${said}` : ""}`);
      }
      figures.push(...figuresOf(label, mode, results));
    }
  }
  const missing = options.record ? [] : (model.player?.missing() ?? []);
  if (missing.length > 0) console.error(`There is no recording for: ${missing.join(", ")}.`);
  if (modes.includes("model") && halves.length > 1 && !kinds) tellUnused(model);
  if (modes.includes("model")) console.error(`Model: ${await model.describe()}. Seed ${seed}.`);
  return figures;
}
