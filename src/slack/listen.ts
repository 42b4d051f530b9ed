import { App, HTTPReceiver, type Receiver, type ReceiverEvent, SocketModeReceiver } from "@slack/bolt";
import type { Logger } from "@slack/web-api";
import { messageOf, withBackoff } from "../base/errors.ts";
import { MOST_BODY_BYTES, type Route } from "../base/http.ts";
import { causeOf, type Log } from "../base/log.ts";
import { SILENT, type Slack, toSlackError } from "../tools/slack/client.ts";
import { listenForButtons } from "./buttons.ts";
import { listenForForms } from "./form.ts";
import { createWorkingReaction, listenForMessages } from "./messages.ts";
import type { Reception } from "./reception.ts";

export interface ListenOptions extends Reception {
  signingSecret?: string | undefined;
  appToken?: string | undefined;
}

export interface SlackListener {
  /** Set when there is a signing secret. */
  route: Route | undefined;
  app: App;
  /** Opens the socket, when there is an app token. */
  start(): Promise<void>;
  stop(): Promise<void>;
  isConnected(): boolean;
}

const PATH = "/slack/events";
/** Bolt answers 404 once this has passed. At its default of 3 s, a slow store would look like a wrong URL. */
const LONGEST_ACK_MS = 30_000;

/** Bolt acknowledges an event before any listener runs, so a crash would lose it. This waits until it is stored. */
class StoringApp extends App {
  override async processEvent(event: ReceiverEvent): Promise<void> {
    if (!["message", "app_mention"].includes(event.body.event?.type)) return super.processEvent(event);
    await super.processEvent({ ...event, ack: async () => {} });
    await event.ack();
  }
}

/** Only warnings, and only their first part: the rest quotes payloads. */
function toSdkLogger(log: Log): Logger {
  const warn = (first: unknown): void => log.warn({ cause: messageOf(first) }, "Slack's SDK reported a problem");
  return { ...SILENT, warn, error: warn };
}

function createHttpReceiver(signingSecret: string, logger: Logger): HTTPReceiver {
  return new HTTPReceiver({
    signingSecret,
    logger,
    endpoints: PATH,
    bodyLimit: MOST_BODY_BYTES,
    unhandledRequestTimeoutMillis: LONGEST_ACK_MS,
    async processEventErrorHandler({ response }) {
      if (!response.headersSent) response.writeHead(500).end();
      return true;
    },
  });
}

function createSocketReceiver(slack: Slack, appToken: string, logger: Logger): SocketModeReceiver {
  // This client only opens connections, and the SDK ends the process once it runs out of retries.
  const retryConfig = { forever: true, factor: 1.5, maxTimeout: 30_000, unref: true };
  const clientOptions = { ...slack.clientOptions(), retryConfig, rejectRateLimitedCalls: false };
  return new SocketModeReceiver({
    appToken,
    logger,
    installerOptions: { clientOptions },
    processEventErrorHandler: async () => false,
  });
}

/** Registers the jobs' handlers too, so call it before the queue starts. It opens no port: the caller serves `route`. */
export async function listenToSlack({ signingSecret, appToken, ...reception }: ListenOptions): Promise<SlackListener> {
  const { slack, log } = reception;
  const self = await withBackoff(() => slack.identity());
  const logger = toSdkLogger(log);
  const http = signingSecret ? createHttpReceiver(signingSecret, logger) : undefined;
  const socket = appToken ? createSocketReceiver(slack, appToken, logger) : undefined;
  const receiver: Receiver = {
    init(bolt): void {
      http?.init(bolt);
      socket?.init(bolt);
    },
    start: async () => socket?.start(),
    stop: async () => socket?.stop(),
  };
  const app = new StoringApp({
    receiver,
    logger,
    clientOptions: slack.clientOptions(),
    convoStore: false,
    authorize: async () => ({ botToken: slack.botToken, botUserId: self.user_id, botId: self.bot_id }),
  });
  app.error(async (error) => {
    log.error({ cause: causeOf(error.original ?? error) }, "a Slack event was not handled");
    // The receiver then withholds its acknowledgement, and Slack sends the event again.
    throw error;
  });

  const reaction = createWorkingReaction(slack, log);
  listenForMessages(app, reception, self, reaction);
  listenForButtons(app, reception);
  listenForForms(app, reception);

  return {
    app,
    route: http && { path: PATH, methods: ["POST"], handle: http.requestListener },
    async start(): Promise<void> {
      await app.start().catch((error: unknown) => {
        throw toSlackError("connect in Socket Mode", error, "SLACK_APP_TOKEN");
      });
    },
    async stop(): Promise<void> {
      await app.stop();
      await reaction.stop();
    },
    isConnected: () => (socket ? Boolean(socket.client.websocket?.isActive()) : http !== undefined),
  };
}
