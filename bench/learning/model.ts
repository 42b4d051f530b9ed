import type { Settings } from "../../src/app/settings.ts";
import { DAY_MS } from "../../src/base/clock.ts";
import { KnackError } from "../../src/base/errors.ts";
import { readSettings } from "../../src/cli/command.ts";
import {
  readRecordings,
  type RecordedModel,
  startRecordedModel,
  startRecorder,
} from "../../src/demo/model/recorded-model.ts";

export interface ModelChoice {
  live: boolean;
  record?: string | undefined;
  recordings: string;
  isCompressed?: boolean;
}

export interface ChosenModel extends AsyncDisposable {
  settings: NonNullable<Settings["model"]>;
  /** Set unless the model is live. */
  player?: RecordedModel;
  /** The model's name, and whether its replies were recorded. */
  describe(): Promise<string>;
}

async function namesIn(dir: string): Promise<string> {
  const recordings = [...(await readRecordings(dir)).values()];
  return [...new Set(recordings.map(({ request, reply }) => reply.model ?? request.model))].join(", ") || "none";
}

export function tellUnused({ player }: ChosenModel): void {
  const unused = player?.unused() ?? [];
  if (unused.length > 0) console.error(`Recordings that no request needed: ${unused.join(", ")}.`);
}

export async function chooseModel({ live, record, recordings: dir, isCompressed }: ModelChoice): Promise<ChosenModel> {
  if (live && record) throw new KnackError("usage", "Give --live or --record, not both.");
  if (live) {
    const settings = readSettings().model;
    if (!settings) throw new KnackError("usage", "--live needs a model: set OPENAI_API_KEY or OPENAI_BASE_URL.");
    return { settings, describe: async () => `${settings.model}, live`, [Symbol.asyncDispose]: async () => {} };
  }
  const { KNACK_MODEL: model, OPENAI_API_KEY: apiKey } = process.env;
  if (record && !model)
    throw new KnackError("usage", "--record needs KNACK_MODEL, so that the recordings name their model.");
  const player = await (record
    ? startRecorder({ dir, upstreamUrl: record, apiKey, isCompressed })
    : startRecordedModel(dir));
  return {
    settings: { baseUrl: player.url, model: model ?? "recorded", timeoutMs: DAY_MS },
    player,
    describe: async () => `${await namesIn(dir)}, from recorded replies`,
    [Symbol.asyncDispose]: () => player.close(),
  };
}
