import type { OpenAI } from "openai";
import { type Backoff, KnackError, ServiceError, withBackoff } from "../base/errors.ts";
import { isTransientStatus, parseRetryAfter } from "../base/http.ts";
import { shorten } from "../base/text.ts";
import type { Usage } from "./types.ts";

const OPENAI_URL = "https://api.openai.com/v1";

export interface ModelOptions {
  apiKey?: string | undefined;
  baseUrl?: string | undefined;
  model: string;
  /** For one attempt, from the request to the last byte of the reply. */
  timeoutMs: number;
  /** Hears of every reply that was paid for, usable or not. */
  onUsage?: (usage: Usage, purpose: string) => void | Promise<void>;
  /** Throw here to stop a call before anything is sent. */
  beforeCall?: (purpose: string) => void | Promise<void>;
  backoff?: Backoff;
}

export interface Call<T> {
  purpose: string;
  send(client: OpenAI, signal: AbortSignal): Promise<unknown>;
  /** Returns nothing for a body that is not this API's. */
  read(body: unknown): T | undefined;
  signal?: AbortSignal | undefined;
}

export type Connection = <T extends { usage: Usage }>(call: Call<T>) => Promise<T>;

/** Posts JSON and waits as long as it takes: plain `fetch` gives up after five minutes, which a slow model can pass. */
export async function postWithoutTimeout(
  url: string,
  { body, apiKey, signal }: { body: string; apiKey?: string | undefined; signal?: AbortSignal | null | undefined },
): Promise<Response> {
  const { fetch, getGlobalDispatcher } = await import("undici");
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  const headers = { "content-type": "application/json", ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}) };
  return (await fetch(url, { method: "POST", headers, body, signal, dispatcher })) as unknown as Response;
}

export function connect(options: ModelOptions): Connection {
  let client: OpenAI | undefined;

  return async ({ purpose, send, read, signal }) => {
    await options.beforeCall?.(purpose);
    // Loaded at the first call, since most commands make none.
    const sdk = await import("openai");
    const ready = (client ??= new sdk.OpenAI({
      baseURL: options.baseUrl ?? OPENAI_URL,
      maxRetries: 0,
      timeout: options.timeoutMs,
      logLevel: "off",
      // The SDK insists on a key, and adds headers from the environment. Neither is sent: ours replace them.
      apiKey: "unused",
      fetch: (url, init) =>
        postWithoutTimeout(String(url), { body: String(init?.body), apiKey: options.apiKey, signal: init?.signal }),
    }));

    const reply = await withBackoff(async () => {
      // The SDK's own time-out ends at the headers.
      const deadline = AbortSignal.timeout(options.timeoutMs);
      const body = await send(ready, signal ? AbortSignal.any([signal, deadline]) : deadline).catch(
        (error: unknown) => {
          signal?.throwIfAborted();
          if (deadline.aborted || error instanceof sdk.APIConnectionTimeoutError) {
            throw outage(`did not answer within ${options.timeoutMs} ms (KNACK_MODEL_TIMEOUT_MS)`, error);
          }
          if (error instanceof sdk.APIError && error.status !== undefined) throw refusal(error, options);
          throw outage(error instanceof SyntaxError ? "sent a reply that is not JSON" : "could not be reached", error);
        },
      );
      const value = read(body);
      if (value) return value;
      const said = (body as { error?: { message?: unknown } } | null | undefined)?.error?.message;
      throw outage(
        typeof said === "string"
          ? `reported an error: ${quote(said, options)}`
          : "sent a reply that is not the OpenAI API's; check OPENAI_BASE_URL",
      );
    }, options.backoff);
    await options.onUsage?.(reply.usage, purpose);
    return reply;
  };
}

function outage(what: string, cause?: unknown): ServiceError {
  return new ServiceError(`The model's server ${what}.`, { isTransient: true, cause });
}

/** The quotes keep these words, which may repeat the prompt, out of the log. */
function quote(text: string, { apiKey }: ModelOptions): string {
  return `"${shorten(apiKey ? text.replaceAll(apiKey, "[key]") : text, 300).replace(/\.$/, "")}"`;
}

/** The error code of a server that only plays recordings. */
export const NOT_RECORDED = "not_recorded";

function refusal(error: InstanceType<typeof OpenAI.APIError>, options: ModelOptions): KnackError {
  const { status = 0, code, type, headers } = error;
  const permanent = (message: string): ServiceError => new ServiceError(message, { isTransient: false });
  if (code === "insufficient_quota" || type === "insufficient_quota") {
    return permanent("The model's account has run out of quota. Check its plan and billing.");
  }
  if (code === "context_length_exceeded") {
    return new KnackError("model", `The request is too long for the model ${options.model}.`);
  }
  if (code === NOT_RECORDED) return permanent("There is no recorded reply to that, so this needs a model.");
  if (status === 401) return permanent("The model's server did not accept the key. Check OPENAI_API_KEY.");
  if (status === 404) {
    return permanent(`The model's server does not know ${options.model}. Check the model's name and OPENAI_BASE_URL.`);
  }
  // Without a JSON error the message is some proxy's page.
  const said = error.error ? `: ${quote(error.message.replace(/^\d+ /, ""), options)}` : "";
  return new ServiceError(`The model's server answered ${status}${said}.`, {
    isTransient: isTransientStatus(status),
    retryAfterMs: Number(headers?.get("retry-after-ms")) || parseRetryAfter(headers?.get("retry-after")),
  });
}
