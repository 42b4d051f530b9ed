import { z } from "zod";
import { describeIssues, KnackError } from "../base/errors.ts";
import { tryJson, batchesOf } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import { APIS, type Prompt, WireUsage } from "./apis.ts";
import { type Call, connect } from "./connection.ts";
import { assertFits, assertWasNotCut, contextTokensOf, estimateTokens } from "./context.ts";
import { dialectOf } from "./dialects.ts";
import { fitTools, replySchema } from "./schemas.ts";
import {
  type AssistantTurn,
  type Embedder,
  type Model,
  type ModelOptions,
  type Question,
  type Reply,
  ReplyTooLong,
  type ToolQuestion,
  type ToolTurn,
} from "./types.ts";

export type { ModelOptions } from "./types.ts";
export { wireName } from "./schemas.ts";

const FENCE = "```";
/** Words that a model writes end up in messages and in the store. A reply with code has limits of its own as well. */
const LONGEST_REPLY = 50_000;
const LONGEST_REPLY_WITH_CODE = 500_000;
const TEXTS_PER_REQUEST = 32;
/** Embedding models refuse a text of more than about 8,000 tokens, so a long one is represented by its start. */
const MOST_EMBEDDED_CHARACTERS = 8000;

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()) })),
  usage: WireUsage,
});

function unusable(purpose: string, why: string): KnackError {
  return new KnackError("model", `The model's reply (${purpose}) ${why}.`);
}

/** A server that ignores the schema often wraps the JSON in a fence, or thinks aloud before it. */
export function parseContent(purpose: string, content: string): unknown {
  const text = content.replace(/^\s*<think>.*?<\/think>/s, "").trim();
  const fenced = text.slice(text.search(/^```/m) + FENCE.length, text.lastIndexOf(FENCE)).replace(/^json/i, "");
  const value = [text, ...(text.includes(FENCE) ? [fenced] : [])]
    .map((part) => tryJson(part, "The model's reply"))
    .find((parsed) => parsed !== undefined);
  if (value !== undefined) return value;
  throw unusable(purpose, text ? "is not valid JSON" : "was empty");
}

export function createModel(options: ModelOptions): Model {
  const call = connect(options);
  const dialect = dialectOf(options);
  const api = APIS[dialect.api];
  const fields = { model: options.model, ...dialect.fields };

  async function complete(
    prompt: Prompt,
    how: Pick<Call<unknown>, "purpose" | "isLong" | "signal">,
  ): Promise<Reply<AssistantTurn>> {
    const estimate = estimateTokens(prompt);
    const contextTokens = await contextTokensOf(options);
    assertFits(options, estimate, contextTokens);
    const { turn, stoppedBy, refusal, usage } = await call({
      ...how,
      estimate,
      send: (client, request) => api.send(client, fields, prompt, request),
      read: (body) => api.read(body),
    });
    // The call has loaded the model, so its server may now know the context.
    if (contextTokens === undefined) assertFits(options, estimate, await contextTokensOf(options));
    assertWasNotCut(options, estimate, usage.inputTokens);
    if (stoppedBy) throw unusable(how.purpose, stoppedBy);
    if (refusal) throw unusable(how.purpose, `was a refusal: "${shorten(refusal, 200)}"`);
    const size = turn.calls.reduce((sum, each) => sum + each.argumentsText.length, turn.content?.length ?? 0);
    const most = how.isLong || prompt.tools.length > 0 ? LONGEST_REPLY_WITH_CODE : LONGEST_REPLY;
    if (size > most)
      throw new ReplyTooLong("model", `The model's reply (${how.purpose}) may have ${most} characters at most.`);
    return { value: turn, usage };
  }

  return {
    name: options.model,

    async ask<T>({ purpose, instructions, turns, reply, isLong }: Question<T>): Promise<Reply<T>> {
      const schema = await replySchema(purpose, reply);
      const shape = `\n\nReply with nothing but JSON that fits this JSON Schema:\n${JSON.stringify(schema)}`;
      const prompt: Prompt = {
        instructions: dialect.needsSchemaInPrompt ? instructions + shape : instructions,
        turns: turns.map(({ role, content }) => (role === "user" ? { role, content } : { role, content, calls: [] })),
        tools: [],
        format: { name: purpose, strict: true, schema },
      };
      const { value: turn, usage } = await complete(prompt, { purpose, isLong });
      const parsed = reply.safeParse(parseContent(purpose, turn.content ?? ""));
      if (parsed.success) return { value: parsed.data, usage };
      throw unusable(purpose, `has the wrong shape: ${shorten(describeIssues(parsed.error), 500)}`);
    },

    async chooseTools({ instructions, turns, tools, signal }: ToolQuestion): Promise<Reply<AssistantTurn>> {
      const fitted = fitTools(tools, dialect);
      const onWire = (turn: ToolTurn): ToolTurn =>
        turn.role === "assistant" ? { ...turn, calls: turn.calls.map((each) => fitted.toWire(each)) } : turn;
      const prompt: Prompt = {
        instructions: [instructions, ...fitted.overflow].join("\n\n"),
        turns: turns.map(onWire),
        tools: fitted.tools,
      };
      const { value: turn, usage } = await complete(prompt, { purpose: "tools", signal });
      const calls = turn.calls.map((each, index) =>
        fitted.fromWire({ ...each, id: each.id || `call_${turns.length}_${index}` }),
      );
      if (calls.length === 0 && !turn.content?.trim()) throw unusable("tools", "was empty");
      return { value: { ...turn, calls }, usage };
    },
  };
}

export function createEmbedder(options: ModelOptions): Embedder {
  const call = connect(options);

  async function embedBatch(texts: string[]): Promise<Float32Array[]> {
    // The API refuses an empty text.
    const input = texts.map((text) => shorten(text, MOST_EMBEDDED_CHARACTERS) || " ");
    const { data } = await call({
      purpose: "embed",
      estimate: estimateTokens(input),
      // The SDK's default is base64, which not every compatible server speaks.
      send: (client, request) =>
        client.embeddings.create({ model: options.model, input, encoding_format: "float" }, request),
      read: (body) => Embeddings.safeParse(body).data,
    });
    const vectors = new Map(data.map(({ index, embedding }, position) => [index ?? position, embedding]));
    return texts.map((_text, index) => {
      const vector = vectors.get(index) ?? [];
      const length = Math.hypot(...vector);
      if (length === 0) throw unusable("embed", `has no vector for text ${index + 1} of ${texts.length}`);
      return Float32Array.from(vector, (value) => value / length);
    });
  }

  return {
    name: options.model,
    async embed(texts: string[]): Promise<Float32Array[]> {
      const vectors: Float32Array[] = [];
      for (const batch of batchesOf(texts, TEXTS_PER_REQUEST)) vectors.push(...(await embedBatch(batch)));
      if (new Set(vectors.map(({ length }) => length)).size > 1)
        throw unusable("embed", "mixes vectors of several sizes");
      return vectors;
    },
  };
}
