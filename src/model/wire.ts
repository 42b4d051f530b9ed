import type { OpenAI } from "openai";
import type { z } from "zod";
import { hashOf, isObject, type Json, type JsonObject, toJson } from "../base/json.ts";
import type { ToolTurn } from "./types.ts";

/** Some compatible servers refuse these. The reply is held to them afterwards, by zod. */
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
      const holdsNames = ["properties", "$defs", "definitions"].includes(keyword) && isObject(value);
      if (!holdsNames) return [keyword, plain(value)];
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
