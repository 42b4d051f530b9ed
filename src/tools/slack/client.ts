import { type Logger, LogLevel, WebClient, type WebClientOptions } from "@slack/web-api";
import { z } from "zod";
import { cached } from "./cached.ts";
import { toSlackError } from "./errors.ts";

interface SlackOptions {
  botToken: string;
  apiUrl?: string | undefined;
  timeoutMs?: number;
}

const Identity = z.object({
  team_id: z.string(),
  user_id: z.string(),
  bot_id: z.string().optional(),
  enterprise_id: z.string().nullish(),
});
export type Identity = z.infer<typeof Identity>;

const ChannelReply = z.object({
  channel: z.object({
    is_private: z.boolean().optional(),
    is_mpim: z.boolean().optional(),
    is_im: z.boolean().optional(),
    is_ext_shared: z.boolean().optional(),
    is_pending_ext_shared: z.boolean().optional(),
  }),
});

export interface Channel {
  isPrivate: boolean;
  /** With another organisation, or about to be. */
  isShared: boolean;
}

export interface Slack {
  botToken: string;
  /** A fresh object each time, since Bolt writes into the one that it is given. */
  clientOptions(): WebClientOptions;
  /** One attempt, with a checked reply. Throws a `ServiceError` that starts "Could not `doing`". */
  call<T>(doing: string, reply: z.ZodType<T>, request: (web: WebClient) => Promise<unknown>): Promise<T>;
  identity(): Promise<Identity>;
  channel(id: string): Promise<Channel>;
  /** The conversation that a Place's channel stands for: a user's id stands for Knack's DM with them. */
  conversation(channelOrUser: string): Promise<string>;
}

const FOR_GOOD = 0;
const CHANNEL_TTL_MS = 60_000;

/** The SDKs print to standard output and quote payloads. Their failures reach us as errors anyway. */
export const SILENT: Logger = {
  debug: () => {},
  info: () => {},
  warn: () => {},
  error: () => {},
  setLevel: () => {},
  setName: () => {},
  getLevel: () => LogLevel.ERROR,
};

export function isDm(channel: string): boolean {
  return channel.startsWith("D");
}

export function connectSlack({ botToken, apiUrl = "https://slack.com/api/", timeoutMs = 15_000 }: SlackOptions): Slack {
  // Left alone, the SDK waits for ever, resends posts for half an hour, and holds up every call after one 429.
  const clientOptions = (): WebClientOptions => ({
    slackApiUrl: apiUrl,
    timeout: timeoutMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: SILENT,
  });
  const client = new WebClient(botToken, clientOptions());

  const call: Slack["call"] = async (doing, reply, request) => {
    try {
      return reply.parse(await request(client));
    } catch (error) {
      throw toSlackError(doing, error);
    }
  };
  const openDm = cached(FOR_GOOD, async (users) => {
    const Opened = z.object({ channel: z.object({ id: z.string() }) });
    return (await call("open a direct message", Opened, (web) => web.conversations.open({ users }))).channel.id;
  });

  return {
    botToken,
    clientOptions,
    call,
    identity: cached(FOR_GOOD, () => call("sign in to Slack", Identity, (web) => web.auth.test())),
    channel: cached(CHANNEL_TTL_MS, async (id) => {
      const { channel } = await call("see who can read the channel", ChannelReply, (web) =>
        web.conversations.info({ channel: id }),
      );
      return {
        isPrivate: Boolean(channel.is_private || channel.is_mpim || channel.is_im),
        isShared: Boolean(channel.is_ext_shared || channel.is_pending_ext_shared),
      };
    }),
    conversation: async (id) => (/^[UW]/.test(id) ? openDm(id) : id),
  };
}
