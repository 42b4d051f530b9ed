import type { StandInReply } from "../../src/demo/loopback.ts";
import { type ChatRequest, purposeOf, refuse, startChatServer } from "../../src/demo/model/recorded-model.ts";
import { createModel, wireName } from "../../src/model/openai.ts";

/** A request as the server got it, with every message's text joined for easy matching. */
export type Asked = ChatRequest & { purpose: string; text: string };

/**
 * An object is the structured reply. A string is the message's text as it is, so it may be malformed.
 * `toolCalls(…)` and `rawReply(…)` make the other kinds.
 */
export type ScriptedReply = object | string;

/** By purpose ("tools" for tool-choosing calls). A list is used up in order; a request past its end is refused. */
export type ScriptedReplies = Record<
  string,
  ScriptedReply[] | ((request: Asked) => ScriptedReply | Promise<ScriptedReply>)
>;

class RawReply {
  readonly reply: StandInReply;
  constructor(reply: StandInReply) {
    this.reply = reply;
  }
}

/** Any HTTP reply, such as `{ status: 500, body: "Bad gateway" }`. */
export const rawReply = (reply: StandInReply) => new RawReply(reply);

export function completion(message: object, finishReason = "stop") {
  return {
    choices: [{ index: 0, message: { role: "assistant", content: null, ...message }, finish_reason: finishReason }],
    usage: { prompt_tokens: 100, completion_tokens: 20 },
  };
}

let callCount = 0;

/** Names are Knack's own, with dots. Arguments given as a string are sent as they are. */
export function toolCalls(...calls: { name: string; arguments: object | string }[]) {
  const wired = calls.map(({ name, arguments: given }) => ({
    id: `call_${++callCount}`,
    type: "function",
    function: { name: wireName(name), arguments: typeof given === "string" ? given : JSON.stringify(given) },
  }));
  return rawReply({ body: completion({ tool_calls: wired }, "tool_calls") });
}

export async function startScriptedModel(replies: ScriptedReplies = {}) {
  const asked: Asked[] = [];
  const askedFor = (purpose: string) => asked.filter((request) => request.purpose === purpose);

  const server = await startChatServer(async (body) => {
    const purpose = purposeOf(body);
    const request = { ...body, purpose, text: body.messages.map(({ content }) => content ?? "").join("\n") };
    asked.push(request);
    const script = replies[purpose];
    const reply = typeof script === "function" ? await script(request) : script?.[askedFor(purpose).length - 1];
    if (reply === undefined) return refuse(`The test has no scripted reply left for "${purpose}".`);
    if (reply instanceof RawReply) return reply.reply;
    return { body: completion({ content: typeof reply === "string" ? reply : JSON.stringify(reply) }) };
  });

  const backoff = { retries: 2, firstDelayMs: 1, longestWaitMs: 1000 };
  return Object.assign(server, {
    /** May be changed while the server runs. */
    replies,
    asked,
    askedFor,
    /** The real client, pointed at this server. */
    model: createModel({ baseUrl: server.url, model: "scripted", timeoutMs: 60_000, backoff }),
    [Symbol.asyncDispose]: () => server.close(),
  });
}
