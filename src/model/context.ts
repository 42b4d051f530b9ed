// Some servers cut a prompt that is too long and answer the rest, without a word. Such an answer must never be used.
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { dialectOf, OPENAI_URL } from "./dialects.ts";
import type { ModelOptions } from "./types.ts";

/** Prose has about 4 bytes to a token, and JSON fewer. Erring high leaves room for the reply. */
const BYTES_PER_TOKEN = 3;
const SMALLEST_CUT = 2048;
/** A server that cuts adds a few tokens of its own. */
const CUT_SLACK = 8;
const LISTING_TIMEOUT_MS = 5000;

const Loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })) });

export function estimateTokens(sent: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(sent)) / BYTES_PER_TOKEN);
}

/** From the settings, or else from a server that tells. Undefined too while that server has not loaded the model. */
export async function contextTokensOf(options: ModelOptions): Promise<number | undefined> {
  const { model, apiKey, baseUrl = OPENAI_URL, contextTokens } = options;
  const { context } = dialectOf(options);
  if (contextTokens || !context) return contextTokens;
  const listing: unknown = await fetch(new URL(context.path, `${baseUrl}/`), {
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    signal: AbortSignal.timeout(LISTING_TIMEOUT_MS),
  })
    .then((response) => response.text().then((text) => (response.ok ? JSON.parse(text) : {})))
    .catch(() => undefined);
  // A server that is down is reported by the call itself.
  if (listing === undefined) return undefined;
  const models = Loaded.safeParse(listing).data?.models;
  if (!models) return context.usualTokens;
  const loaded = models.find(({ name }) => [model, `${model}:latest`].includes(name));
  return loaded && (loaded.context_length ?? context.usualTokens);
}

export function tooLong(options: ModelOptions, detail: string = ""): KnackError {
  const advice = dialectOf(options).moreContext;
  const setting = options.contextTokens ? " Then raise KNACK_MODEL_CONTEXT_TOKENS." : "";
  return new KnackError(
    "model",
    `The request is too long for the model ${options.model}${detail}. ${advice}${setting}`,
  );
}

export function assertFits(options: ModelOptions, estimate: number, contextTokens: number | undefined): void {
  if (contextTokens !== undefined && estimate > contextTokens)
    throw tooLong(options, `: about ${estimate} tokens, and its context holds ${contextTokens}`);
}

/**
 * For a server whose context is unknown. It cuts to that context or to half of it, which is a power of two, and counts
 * only what it kept. No whole prompt has so few tokens for its size.
 */
export function assertWasNotCut(options: ModelOptions, estimate: number, counted: number): void {
  const isAtPowerOfTwo = Math.abs(counted - 2 ** Math.round(Math.log2(counted))) <= CUT_SLACK;
  if (counted >= SMALLEST_CUT - CUT_SLACK && isAtPowerOfTwo && counted < estimate * 0.6)
    throw tooLong(options, `: the server read only ${counted} of about ${estimate} tokens`);
}
