import type { OpenAI } from "openai";
import { z } from "zod";
import { describeIssues, KnackError } from "../base/errors.ts";
import { hashOf, isObject, type Json, type JsonObject, toJson, tryJson } from "../base/json.ts";
import { batchesOf } from "../base/lists.ts";
import { shorten } from "../base/text.ts";
import { connect, type ModelOptions } from "./connection.ts";
import type { Embedder, Model, Question, Reply, ToolQuestion, ToolTurn, Usage } from "./types.ts";

export type { ModelOptions } from "./connection.ts";

const TEXTS_PER_REQUEST = 32;
/** Embedding models refuse a text of more than about 8,000 tokens, so a long one is represented by its start. */
const MOST_EMBEDDED_CHARACTERS = 8000;

const WireUsage = z
  .object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() })
  .nullish()
  .transform((usage): Usage => ({
    inputTokens: usage?.prompt_tokens ?? 0,
    outputTokens: usage?.completion_tokens ?? 0,
  }));

const ToolCall = z.object({
  id: z.string().nullish(),
  // Some compatible servers send the arguments already parsed.
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});
const Choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(ToolCall).nullish(),
  }),
});
const Completion = z.object({ choices: z.tuple([Choice], Choice), usage: WireUsage });
const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()) })),
  usage: WireUsage,
});

type ChatRequest = Pick<OpenAI.ChatCompletionCreateParams, "messages" | "response_format" | "tools">;
type Message = z.infer<typeof Choice>["message"];

function unusable(purpose: string, why: string): KnackError {
  return new KnackError("model", `The model's reply (${purpose}) ${why}.`);
}

/** A server that ignores the schema often wraps the JSON in a fence, or thinks aloud before it. */
function parseContent(purpose: string, content: string): unknown {
  const text = content.replace(/^\s*<think>.*?<\/think>/s, "").trim();
  const fenced = /^```(?:json)?(.*)```$/ims.exec(text)?.[1];
  const value = [text, fenced ?? ""]
    .map((part) => tryJson(part, "The model's reply"))
    .find((parsed) => parsed !== undefined);
  if (value !== undefined) return value;
  throw unusable(purpose, text ? "is not valid JSON" : "was empty");
}

export function createModel(options: ModelOptions): Model {
  const call = connect(options);

  // No sampling or length parameters: reasoning models refuse the former, and servers disagree on the latter's name.
  async function complete(purpose: string, request: ChatRequest, signal?: AbortSignal): Promise<Reply<Message>> {
    const { choices, usage } = await call({
      purpose,
      signal,
      send: (client, signal) =>
        client.chat.completions.create(
          { model: options.model, store: false, ...routing(options.baseUrl), ...request },
          { signal },
        ),
      read: (body) => Completion.safeParse(body).data,
    });
    const [{ message, finish_reason: ending }] = choices;
    if (ending === "length") throw unusable(purpose, "was cut off at the model's length limit");
    if (ending === "content_filter") throw unusable(purpose, "was stopped by the server's content filter");
    if (message.refusal) throw unusable(purpose, `was a refusal: "${shorten(message.refusal, 200)}"`);
    return { value: message, usage };
  }

  return {
    name: options.model,

    async ask<T>({ purpose, instructions, turns, reply }: Question<T>): Promise<Reply<T>> {
      const { value: message, usage } = await complete(purpose, {
        messages: [{ role: "system", content: instructions }, ...turns],
        response_format: await responseFormat(purpose, reply),
      });
      const parsed = reply.safeParse(parseContent(purpose, message.content ?? ""));
      if (parsed.success) return { value: parsed.data, usage };
      throw unusable(purpose, `has the wrong shape: ${shorten(describeIssues(parsed.error), 500)}`);
    },

    async chooseTools({ instructions, turns, tools, signal }: ToolQuestion): ReturnType<Model["chooseTools"]> {
      const names = new Map(tools.map(({ name }) => [wireName(name), name]));
      const offered = tools.map(({ name, description, parameters }) => ({
        type: "function" as const,
        function: { name: wireName(name), description, parameters },
      }));
      const request: ChatRequest = {
        messages: [{ role: "system", content: instructions }, ...turns.map(wireTurn)],
        ...(offered.length > 0 ? { tools: offered } : {}),
      };
      const { value: message, usage } = await complete("tools", request, signal);
      const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: given } }, index) => ({
        id: id || `call_${turns.length}_${index}`,
        name: names.get(name) ?? name,
        argumentsText: (typeof given === "string" ? given : JSON.stringify(given ?? {})) || "{}",
      }));
      if (calls.length === 0 && !message.content?.trim()) throw unusable("tools", "was empty");
      return { value: { content: message.content ?? null, calls }, usage };
    },
  };
}

/** Unless told otherwise, OpenRouter may pick a provider that ignores the schema. Other servers refuse this field. */
function routing(baseUrl: string | undefined): { provider?: { require_parameters: true } } {
  return URL.parse(baseUrl ?? "")?.hostname === "openrouter.ai" ? { provider: { require_parameters: true } } : {};
}

export function createEmbedder(options: ModelOptions): Embedder {
  const call = connect(options);

  async function embedBatch(texts: string[]): Promise<Float32Array[]> {
    // The API refuses an empty text.
    const input = texts.map((text) => shorten(text, MOST_EMBEDDED_CHARACTERS) || " ");
    const { data } = await call({
      purpose: "embed",
      // The SDK's default is base64, which not every compatible server speaks.
      send: (client, signal) =>
        client.embeddings.create({ model: options.model, input, encoding_format: "float" }, { signal }),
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

/** Some compatible servers refuse these. zod checks the reply against them afterwards. */
const UNPORTABLE =
  /^(\$schema|default|format|pattern|multipleOf|minimum|maximum|exclusive(Min|Max)imum|(min|max)(Length|Items))$/;

function plain(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(plain);
  if (!isObject(schema)) return schema;
  if (Object.keys(schema).length === 0)
    throw new TypeError("Strict structured output cannot hold a value of any type.");
  const kept = Object.entries(schema).filter(([keyword]) => !UNPORTABLE.test(keyword));
  return Object.fromEntries(
    kept.map(([keyword, value]) => {
      const isMapOfNames = ["properties", "$defs", "definitions"].includes(keyword) && isObject(value);
      if (!isMapOfNames) return [keyword, plain(value)];
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, plain(inner)]))];
    }),
  );
}

export async function responseFormat(name: string, reply: z.ZodType): Promise<OpenAI.ResponseFormatJSONSchema> {
  const { zodResponseFormat } = await import("openai/helpers/zod");
  const schema = plain(toJson(zodResponseFormat(reply, name).json_schema.schema)) as JsonObject;
  return { type: "json_schema", json_schema: { name, strict: true, schema } };
}

/** The API takes up to 64 letters, digits, `_` and `-`. A name that does not map cleanly is kept apart by a hash. */
export function wireName(name: string): string {
  const mapped = name.replaceAll(".", "__");
  if (mapped.length <= 64 && /^[a-z\d]+([._-][a-z\d]+)*$/i.test(name)) return mapped;
  return `${mapped.replaceAll(/[^\w-]/g, "_").slice(0, 55)}_${hashOf(name).slice(0, 8)}`;
}

export function wireTurn(turn: ToolTurn): OpenAI.ChatCompletionMessageParam {
  if (turn.role === "user") return { role: "user", content: turn.content };
  if (turn.role === "tool") return { role: "tool", tool_call_id: turn.callId, content: turn.content };
  // The API refuses an empty list of calls, and a turn with neither calls nor text.
  if (turn.calls.length === 0) return { role: "assistant", content: turn.content ?? "" };
  return {
    role: "assistant",
    content: turn.content,
    tool_calls: turn.calls.map(({ id, name, argumentsText }) => ({
      id,
      type: "function",
      function: { name: wireName(name), arguments: argumentsText },
    })),
  };
}
