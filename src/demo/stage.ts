import { type App, type AppOptions, openApp } from "../app/app.ts";
import { KnackError } from "../base/errors.ts";
import { shippedPath } from "../base/paths.ts";
import { closeWith, temporaryFolder } from "../base/resources.ts";
import { serve } from "../app/serve.ts";
import { loadSettings, type Settings } from "../app/settings.ts";
import { demoIntercomData, type IntercomData, type IntercomStandIn, startIntercom } from "./intercom/index.ts";
import { demoSlackData, type SlackData, type SlackStandIn, startSlack } from "./slack/index.ts";
import { demoStripeData, startStripe, type StripeData } from "./stripe/index.ts";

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
