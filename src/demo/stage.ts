import { type App, type AppOptions, openApp } from "../app/app.ts";
import { serve } from "../app/serve.ts";
import { loadSettings, type Settings } from "../app/settings.ts";
import { HOUR_MS } from "../base/clock.ts";
import { KnackError } from "../base/errors.ts";
import { closeWith, shippedPath, temporaryFolder } from "../base/resources.ts";
import {
  demoIntercomData,
  deskIntercomData,
  type IntercomData,
  type IntercomStandIn,
  startIntercom,
} from "./intercom/index.ts";
import { type RecordedModel, startRecordedModel, startRecorder } from "./model/recorded-model.ts";
import { demoSlackData, type SlackData, type SlackStandIn, startSlack } from "./slack/index.ts";
import { demoStripeData, deskStripeData, startStripe, type StripeData } from "./stripe/index.ts";

export const DEMO_NOW = "2026-11-05T10:00:00.000Z";
export const FIRST_ATTEMPT = shippedPath("fixtures", "demo", "methods");

export interface WorkspaceData {
  slack?: SlackData;
  intercom?: IntercomData;
  stripe?: StripeData;
}

/** The three services on loopback, an empty data folder, and the settings that point Knack at them. */
export interface StandIns extends AsyncDisposable {
  slack: SlackStandIn;
  intercom: IntercomStandIn;
  stripe: Awaited<ReturnType<typeof startStripe>>;
  env: Record<string, string>;
}

export async function startStandIns(data: WorkspaceData = {}): Promise<StandIns> {
  await using resources = new AsyncDisposableStack();

  const dataDir = await temporaryFolder(resources, "knack-");
  const slack = closeWith(resources, await startSlack(data.slack ?? demoSlackData()));
  const intercom = closeWith(resources, await startIntercom(data.intercom ?? demoIntercomData()));
  const stripe = closeWith(resources, await startStripe(data.stripe ?? demoStripeData()));
  const env = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_SIGNING_SECRET: slack.signingSecret,
    INTERCOM_API_URL: intercom.url,
    INTERCOM_ACCESS_TOKEN: "stand-in-token",
    INTERCOM_CLIENT_SECRET: intercom.data.clientSecret,
    STRIPE_API_URL: stripe.url,
    STRIPE_API_KEY: "rk_test_standin",
    KNACK_DATA_DIR: dataDir,
    KNACK_LOG_LEVEL: "error",
    PORT: "0",
    KNACK_CONSOLE_PORT: "0",
  };
  const owned = resources.move();
  return { slack, intercom, stripe, env, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export interface Running extends AsyncDisposable {
  app: App;
  url: string;
}

interface StartOptions extends AppOptions {
  env?: Record<string, string | undefined>;
  settings?: Partial<Settings>;
}

/** The same app that `knack serve` starts, on the stand-ins and with the demo's clock. */
export async function startOn(standIns: StandIns, { env, settings, ...options }: StartOptions = {}): Promise<Running> {
  await using resources = new AsyncDisposableStack();
  const chosen = { ...loadSettings({ ...standIns.env, ...env }), ...settings };
  const app = resources.use(await openApp(chosen, { clock: () => new Date(DEMO_NOW), ...options }));
  const [problem] = await app.install();
  if (problem && (await app.knack.store.methods.list()).length === 0) throw new KnackError("method", problem);
  const { url } = resources.use(await serve(app));
  if (!chosen.slack?.appToken) standIns.slack.sendEventsTo(`${url}/slack/events`);
  const owned = resources.move();
  return { app, url, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export const RECORDINGS = shippedPath("fixtures", "demo", "recordings");
const RECORDING_TIMEOUT_MS = HOUR_MS;

interface DemoOptions {
  isSelfReview: boolean;
  /** A real model, in place of the recorded replies. */
  live?: Settings["model"];
  /** The base URL of a server whose replies are added to the recordings. */
  recordFrom?: string | undefined;
  /** The folder of the recordings. */
  recordings?: string;
}

export interface Stage {
  app: App;
  standIns: StandIns;
}

export interface Demo extends Running, Stage {
  /** Undefined with a live model, or with none. */
  recorded: RecordedModel | undefined;
  /** Says on screen what is real and what is not. */
  preface: string;
  /** Starts another, from the beginning. */
  again(): Promise<Demo>;
  /** Starts another that has the shipped methods in place of the first attempt, and no recorded replies. */
  withShippedMethods(): Promise<Demo>;
}

export function requireLiveModel({ model }: Settings): Settings["model"] {
  if (!model) throw new KnackError("usage", "--live needs a model. Set OPENAI_API_KEY or OPENAI_BASE_URL.");
  return model;
}

function playRecordings({ recordFrom, recordings: dir = RECORDINGS }: DemoOptions): Promise<RecordedModel> {
  return recordFrom ? startRecorder({ dir, upstreamUrl: recordFrom }) : startRecordedModel(dir);
}

function prefaceFor({ live, isSelfReview }: DemoOptions, isStory: boolean): string {
  const replies = isStory
    ? "The model's replies are recorded: a model gave them having seen only Knack's requests, and each answers only its own request."
    : "No model is set here, so whatever needs one says so; with --live, it uses yours.";
  const review =
    " The model's review of runs is off (KNACK_MODEL_REVIEW), so that the teammate gets there first; --self-review turns it on.";
  return `This is the app that "knack serve" runs. Slack, Intercom and Stripe are stand-ins on this machine, and every figure is computed now. ${live ? `The model is ${live.model}, live.` : replies}${isStory && !isSelfReview ? review : ""}`;
}

export async function startDemo(options: DemoOptions, isStory: boolean = true): Promise<Demo> {
  const { isSelfReview, live } = options;
  await using resources = new AsyncDisposableStack();
  const data = isStory ? {} : { stripe: deskStripeData(), intercom: deskIntercomData() };
  const standIns = resources.use(await startStandIns(data));
  const recorded = live || !isStory ? undefined : closeWith(resources, await playRecordings(options));
  const model = live ?? (recorded && { baseUrl: recorded.url, model: "recorded", timeoutMs: RECORDING_TIMEOUT_MS });
  const settings = { model, modelReview: isSelfReview, ...(isStory && { methodsDir: FIRST_ATTEMPT }) };
  const { app, url } = resources.use(await startOn(standIns, { settings }));

  const owned = resources.move();
  return {
    app,
    url,
    standIns,
    recorded,
    preface: prefaceFor(options, isStory),
    again: () => startDemo(options),
    withShippedMethods: () => startDemo(options, false),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
