// OpenAI's two APIs, each as the same exchange. Neither is sent sampling or length parameters: reasoning models refuse
// the former, and servers disagree on the latter's name.
import type { OpenAI } from "openai";
import { z } from "zod";
import { Json, JsonObject } from "../base/json.ts";
import type { Dialect } from "./dialects.ts";
import { argumentsAsText } from "./schemas.ts";
import type { AssistantTurn, OfferedTool, ToolTurn, Usage } from "./types.ts";

export interface Prompt {
  instructions: string;
  turns: ToolTurn[];
  tools: OfferedTool[];
  format?: { name: string; strict: true; schema: JsonObject };
}

export interface Completion {
  turn: AssistantTurn;
  /** Why the model did not finish, if it did not. */
  stoppedBy: string | undefined;
  refusal: string | undefined;
  usage: Usage;
}

interface Api {
  send(client: OpenAI, fields: { model: string }, prompt: Prompt, options: OpenAI.RequestOptions): Promise<unknown>;
  /** Returns nothing for a body that is not this API's. */
  read(body: unknown): Completion | undefined;
}

const count = z.number().nullish();
export const WireUsage = z
  .object({ prompt_tokens: count, completion_tokens: count, input_tokens: count, output_tokens: count })
  .nullish()
  .transform((usage): Usage => ({
    inputTokens: usage?.prompt_tokens ?? usage?.input_tokens ?? 0,
    outputTokens: usage?.completion_tokens ?? usage?.output_tokens ?? 0,
  }));

const STOPS: Record<string, string> = {
  length: "was cut off at the model's length limit",
  max_output_tokens: "was cut off at the model's length limit",
  content_filter: "was stopped by the server's content filter",
};

const ChatCall = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
  /** Gemini's thought signature. It refuses the next turn without it. */
  extra_content: Json.optional(),
});
const Choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(ChatCall).nullish(),
    /** Where OpenRouter puts that signature. */
    reasoning_details: Json.optional(),
  }),
});
const ChatReply = z.object({ choices: z.tuple([Choice], Choice), usage: WireUsage });

function toChatMessage(turn: ToolTurn): OpenAI.ChatCompletionMessageParam {
  if (turn.role === "user") return { role: "user", content: turn.content };
  if (turn.role === "tool") return { role: "tool", tool_call_id: turn.callId, content: turn.content };
  // The API refuses an empty list of calls, and a turn with neither calls nor text.
  if (turn.calls.length === 0) return { role: "assistant", content: turn.content ?? "" };
  const calls = turn.calls.map(({ id, name, argumentsText, echo }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: argumentsText },
    ...echo,
  }));
  return { role: "assistant", content: turn.content, tool_calls: calls, ...turn.echo };
}

const chat: Api = {
  send: (client, fields, { instructions, turns, tools, format }, options) =>
    client.chat.completions.create(
      {
        ...fields,
        messages: [{ role: "system", content: instructions }, ...turns.map(toChatMessage)],
        ...(format && { response_format: { type: "json_schema", json_schema: format } }),
        ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
      },
      options,
    ),
  read(body) {
    const reply = ChatReply.safeParse(body).data;
    if (!reply) return undefined;
    const [{ message, finish_reason }] = reply.choices;
    const { content = null, reasoning_details } = message;
    const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: given }, extra_content }) => ({
      id: id ?? "",
      name,
      argumentsText: argumentsAsText(given),
      ...(extra_content ? { echo: { extra_content } } : {}),
    }));
    const turn = { content, calls, ...(reasoning_details ? { echo: { reasoning_details } } : {}) };
    return { turn, stoppedBy: STOPS[finish_reason ?? ""], refusal: message.refusal ?? undefined, usage: reply.usage };
  },
};

const OutputMessage = z.object({
  type: z.literal("message"),
  phase: z.string().nullish(),
  content: z.array(z.object({ text: z.string().optional(), refusal: z.string().optional() })),
});
const FunctionCall = z.object({
  type: z.literal("function_call"),
  call_id: z.string(),
  name: z.string(),
  arguments: z.unknown(),
});
const ResponsesReply = z.object({
  status: z.enum(["completed", "incomplete"]).optional(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(JsonObject),
  usage: WireUsage,
});

function toInputItems(turn: ToolTurn): OpenAI.Responses.ResponseInputItem[] {
  if (turn.role === "user") return [{ role: "user", content: turn.content }];
  if (turn.role === "tool") return [{ type: "function_call_output", call_id: turn.callId, output: turn.content }];
  if (turn.echo) return turn.echo.output as unknown as OpenAI.Responses.ResponseInputItem[];
  const calls = turn.calls.map(({ id, name, argumentsText }) => ({
    type: "function_call" as const,
    call_id: id,
    name,
    arguments: argumentsText,
  }));
  return turn.content ? [{ role: "assistant", content: turn.content }, ...calls] : calls;
}

const responses: Api = {
  send: (client, fields, { instructions, turns, tools, format }, options) =>
    client.responses.create(
      {
        ...fields,
        instructions,
        input: turns.flatMap(toInputItems),
        ...(format && { text: { format: { type: "json_schema", ...format } } }),
        // Here tools are strict unless told otherwise, which would make every optional argument required.
        ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", ...tool, strict: false })) }),
      },
      options,
    ),
  read(body) {
    const reply = ResponsesReply.safeParse(body).data;
    if (!reply) return undefined;
    const { output, status, incomplete_details, usage } = reply;
    const messages = output.flatMap((item) => OutputMessage.safeParse(item).data ?? []);
    const parts = (messages.findLast(({ phase }) => phase !== "commentary") ?? messages.at(-1))?.content ?? [];
    const calls = output
      .flatMap((item) => FunctionCall.safeParse(item).data ?? [])
      .map((call) => ({ id: call.call_id, name: call.name, argumentsText: argumentsAsText(call.arguments) }));
    // Nothing is stored, so reasoning can go back only where it came with its encrypted content.
    const canEcho = output.every((item) => item.type !== "reasoning" || item.encrypted_content);
    const content = parts.map(({ text }) => text ?? "").join("") || null;
    return {
      turn: { content, calls, ...(canEcho && { echo: { output } }) },
      stoppedBy: status === "incomplete" ? (STOPS[incomplete_details?.reason ?? ""] ?? "was incomplete") : undefined,
      refusal: parts.find(({ refusal }) => refusal)?.refusal,
      usage,
    };
  },
};

export const APIS: Record<Dialect["api"], Api> = { chat, responses };
