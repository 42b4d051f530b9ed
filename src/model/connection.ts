import type { OpenAI } from "openai";
import { z } from "zod";
import { isOutage, ServiceError, withBackoff, KnackError } from "../base/errors.ts";
import { isTransientStatus, parseRetryAfter } from "../base/http.ts";
import { tryJson } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import { tooLong } from "./context.ts";
import { OPENAI_URL } from "./dialects.ts";
import type { ModelOptions, Usage } from "./types.ts";

const LONG_REPLY_FACTOR = 5;
const NOT_THE_API = "sent a reply that is not the OpenAI API's; check OPENAI_BASE_URL";

export interface Call<T> {
  purpose: string;
  /** The size of what is sent, in tokens. It stands in where the server gives no count. */
  estimate: number;
  isLong?: boolean | undefined;
  send(client: OpenAI, request: OpenAI.RequestOptions): Promise<unknown>;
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

const Failure = z.object({
  error: z.object({ message: z.string().optional(), code: z.unknown().optional(), type: z.unknown().optional() }),
});
type Failure = z.infer<typeof Failure>["error"];

/** Gemini wraps its error in a list, where the SDK does not look. */
async function withPlainError(response: Response): Promise<Response> {
  if (response.ok) return response;
  const text = await response.text();
  const body = tryJson(text);
  const { status, headers } = response;
  return new Response(Array.isArray(body) ? JSON.stringify(body[0]) : text || null, { status, headers: [...headers] });
}

class Timeout extends ServiceError {}
class RateLimit extends ServiceError {}

export function connect(options: ModelOptions): Connection {
  const { apiKey, baseUrl = OPENAI_URL } = options;
  let client: OpenAI | undefined;

  async function attempt<T>({ send, read, signal, isLong }: Call<T>): Promise<T> {
    // Loaded at the first call, since most commands make none.
    const sdk = await import("openai");
    client ??= new sdk.OpenAI({
      baseURL: baseUrl,
      maxRetries: 0,
      logLevel: "off",
      // The SDK insists on a key, and adds headers from the environment. Neither is sent: ours replace them.
      apiKey: "unused",
      fetch: (url, init) =>
        postWithoutTimeout(String(url), { body: String(init?.body), apiKey, signal: init?.signal }).then(
          withPlainError,
        ),
    });
    const timeout = options.timeoutMs * (isLong ? LONG_REPLY_FACTOR : 1);
    // The SDK's own time-out ends at the headers.
    const deadline = AbortSignal.timeout(timeout);
    let body: unknown;
    try {
      body = await send(client, { timeout, signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.aborted || error instanceof sdk.APIConnectionTimeoutError) {
        const message = `The model's server did not answer within ${timeout} ms (KNACK_MODEL_TIMEOUT_MS).`;
        throw new Timeout(message, { isTransient: true, cause: error });
      }
      if (error instanceof sdk.APIError && error.status !== undefined) throw refusal(error, options);
      if (error instanceof sdk.APIConnectionError) throw outage("could not be reached", error);
      throw outage(error instanceof SyntaxError ? "sent a reply that is not JSON" : NOT_THE_API, error);
    }
    const value = read(body);
    if (value) return value;
    const failure = Failure.safeParse(body).data?.error;
    if (failure && isTooLong(failure)) throw tooLong(options);
    throw outage(failure?.message ? `reported an error: ${quote(failure.message, options)}` : NOT_THE_API);
  }

  /** The budget is asked before each attempt. It hears of each one that the server may have worked on, and so billed. */
  async function countedAttempt<T extends { usage: Usage }>(call: Call<T>): Promise<T> {
    const { purpose, signal } = call;
    const estimated = { inputTokens: call.estimate, outputTokens: 0 };
    await options.beforeCall?.(purpose);
    const reply = await attempt(call).catch(async (error: unknown) => {
      if (signal?.aborted || (isOutage(error) && !(error instanceof RateLimit)))
        await options.onUsage?.(estimated, purpose);
      throw error;
    });
    await options.onUsage?.(reply.usage.inputTokens > 0 ? reply.usage : estimated, purpose);
    return reply;
  }

  return async (call) => {
    // A time-out is not tried again here: somebody has waited long enough, and a job is retried by its queue.
    const result = await withBackoff(
      () => countedAttempt(call).catch((error: unknown) => (error instanceof Timeout ? error : Promise.reject(error))),
      options.backoff,
    );
    if (result instanceof Timeout) throw result;
    return result;
  };
}

/** OpenAI says so in a code, llama.cpp in a type, and the others only in words. */
function isTooLong({ code, type, message = "" }: Failure): boolean {
  if (code === "context_length_exceeded" || type === "exceed_context_size_error") return true;
  return /prompt is too long|maximum context length|exceeds the (available context|maximum number of tokens)/i.test(
    message,
  );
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
  if (isTooLong(error)) return tooLong(options);
  if (code === NOT_RECORDED) return permanent("There is no recorded reply to that, so this needs a model.");
  if (status === 401) return permanent("The model's server did not accept the key. Check OPENAI_API_KEY.");
  if (status === 404) {
    return permanent(`The model's server does not know ${options.model}. Check the model's name and OPENAI_BASE_URL.`);
  }
  // Without a JSON error the message is some proxy's page.
  const said = error.error ? `: ${quote(error.message.replace(/^\d+ /, ""), options)}` : "";
  const Kind = status === 429 ? RateLimit : ServiceError;
  return new Kind(`The model's server answered ${status}${said}.`, {
    isTransient: isTransientStatus(status),
    retryAfterMs: Number(headers?.get("retry-after-ms")) || parseRetryAfter(headers?.get("retry-after")),
  });
}
