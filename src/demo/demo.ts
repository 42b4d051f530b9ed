import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { shippedPath } from "../base/paths.ts";
import { closeWith } from "../base/resources.ts";
import type { Settings } from "../app/settings.ts";
import { type RecordedModel, startRecordedModel, startRecorder } from "./model/recorded-model.ts";
import { FIRST_ATTEMPT, type Running, type StandIns, startOn, startStandIns } from "./stage.ts";

export const RECORDINGS = shippedPath("fixtures", "demo", "recordings");
const RECORDING_TIMEOUT_MS = HOUR_MS;

interface DemoOptions {
  isSelfReview: boolean;
  /** A real model, in place of the recorded replies. */
  live?: Settings["model"];
  /** The base URL of a server whose replies are added to the recordings. */
  recordFrom?: string | undefined;
}

export interface Demo extends Running {
  standIns: StandIns;
  /** Undefined with a live model. */
  recorded: RecordedModel | undefined;
  /** Says on screen what is real and what is not. */
  preface: string;
}

export function requireLiveModel({ model }: Settings): Settings["model"] {
  if (!model) throw new KnackError("usage", "--live needs a model. Set OPENAI_API_KEY or OPENAI_BASE_URL.");
  return model;
}

function playRecordings(upstreamUrl: string | undefined): Promise<RecordedModel> {
  return upstreamUrl ? startRecorder({ dir: RECORDINGS, upstreamUrl }) : startRecordedModel(RECORDINGS);
}

export async function startDemo({ isSelfReview, live, recordFrom }: DemoOptions): Promise<Demo> {
  await using resources = new AsyncDisposableStack();
  const standIns = resources.use(await startStandIns());
  const recorded = live ? undefined : closeWith(resources, await playRecordings(recordFrom));
  const model = live ?? { baseUrl: recorded?.url, model: "recorded", timeoutMs: RECORDING_TIMEOUT_MS };
  const settings = { model, modelReview: isSelfReview, methodsDir: FIRST_ATTEMPT };
  const { app, url } = resources.use(await startOn(standIns, { settings }));

  const replies = live
    ? `The model is ${live.model}, live.`
    : "The model's replies are recorded: a model gave them having seen only Knack's requests, and each answers only its own request.";
  const review = isSelfReview
    ? ""
    : " The model's review of runs is off (KNACK_MODEL_REVIEW), so that the teammate gets there first; --self-review turns it on.";
  const preface = `This is the app that "knack serve" runs. Slack, Intercom and Stripe are stand-ins on this machine, and every figure is computed now. ${replies}${review}`;
  const owned = resources.move();
  return { app, url, standIns, recorded, preface, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
