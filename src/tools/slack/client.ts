import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import { z } from "zod";
import { ServiceError, type ServiceFailure } from "../../base/errors.ts";
import { isTransientStatus } from "../../base/http.ts";
import { cached, FOREVER } from "../cached.ts";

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
  const openDm = cached(FOREVER, async (users) => {
    const Opened = z.object({ channel: z.object({ id: z.string() }) });
    return (await call("open a direct message", Opened, (web) => web.conversations.open({ users }))).channel.id;
  });

  return {
    botToken,
    clientOptions,
    call,
    identity: cached(FOREVER, () => call("sign in to Slack", Identity, (web) => web.auth.test())),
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

export const Paged = z.object({ response_metadata: z.object({ next_cursor: z.string().nullish() }).optional() });

export async function* pagesOf<Page extends z.infer<typeof Paged>>(
  read: (cursor?: string) => Promise<Page>,
  most: number = Infinity,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  for (let count = 0; count < most; count++) {
    const page = await read(cursor);
    yield page;
    cursor = page.response_metadata?.next_cursor || undefined;
    if (cursor === undefined) return;
  }
}

/** Keeps Slack's own code, such as `user_not_found`, for callers to whom it is an answer. */
export class SlackError extends ServiceError {
  readonly code: string | undefined;

  constructor(message: string, failure: ServiceFailure, code?: string) {
    super(message, failure);
    this.code = code;
  }
}

const TRANSIENT = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;
const REVOKED = /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/;

function reasonFor(code: string): ServiceFailure["reason"] {
  if (REVOKED.test(code)) return "revoked";
  return code === "missing_scope" ? "permission" : undefined;
}

const MissingScope = z.object({ error: z.literal("missing_scope"), needed: z.string().regex(/^[\w:.,]+$/) });

function remedyFor(code: string, tokenName: string): string {
  if (REVOKED.test(code) || code === "not_allowed_token_type") return `. Check ${tokenName}`;
  if (code === "missing_scope") return ". Give the app the scopes in manifest.yml and install it again";
  if (code === "not_in_channel" || code === "channel_not_found") return ". Invite Knack to the channel";
  return "";
}

/** Leaves out the SDK's error, which can quote a whole reply. */
export function toSlackError(doing: string, error: unknown, tokenName: string = "SLACK_BOT_TOKEN"): SlackError {
  const fail = (cause: string, failure: ServiceFailure, code?: string): SlackError =>
    new SlackError(`Could not ${doing}: ${cause}.`, failure, code);
  if (error instanceof WebAPIRateLimitedError)
    return fail("Slack's rate limit was reached", { isTransient: true, retryAfterMs: error.retryAfter * 1000 });
  if (error instanceof WebAPIHTTPError)
    return fail(`Slack answered ${error.statusCode}`, { isTransient: isTransientStatus(error.statusCode) });
  if (error instanceof WebAPIRequestError) {
    const isLate = /^(Timeout|Abort)Error$/.test(error.original.name);
    return fail(isLate ? "Slack did not answer in time" : "Slack could not be reached", { isTransient: true });
  }
  // The SDK passes off a body that is not JSON as an error code.
  const code = error instanceof WebAPIPlatformError ? error.data.error : undefined;
  if (code === undefined || !/^\w{1,80}$/.test(code)) return fail("Slack's reply was garbled", { isTransient: true });
  const needed = error instanceof WebAPIPlatformError ? MissingScope.safeParse(error.data).data?.needed : undefined;
  if (needed) {
    const cause = `the app lacks the scope ${needed}. Give it the scopes in manifest.yml and install it again`;
    return fail(cause, { isTransient: false, reason: "permission" }, code);
  }
  const failure = { isTransient: TRANSIENT.test(code), reason: reasonFor(code) };
  return fail(`Slack said ${code}${remedyFor(code, tokenName)}`, failure, code);
}

/** Whether Slack turned the call down, so that trying again is of no use. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ServiceError && !error.isTransient;
}
