import { z } from "zod";
import { describeIssues } from "../../base/errors.ts";
import { JsonObject } from "../../base/json.ts";
import { type Loopback, type StandInReply, startLoopback } from "../loopback.ts";

export const ChatRequest = z.looseObject({
  model: z.string(),
  messages: z.array(z.looseObject({ role: z.string(), content: z.string().nullish() })),
  tools: z.array(JsonObject).optional(),
  response_format: z.looseObject({ json_schema: z.looseObject({ name: z.string() }) }).optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

/** The name of the reply's schema, or "tools" for a call that has none. */
export function purposeOf(request: ChatRequest): string {
  return request.response_format?.json_schema.name ?? "tools";
}

/** A 400, which no client retries. */
export function refuse(message: string, code?: string): StandInReply {
  return { status: 400, body: { error: { message, code, type: "invalid_request_error" } } };
}

/** A Chat Completions server on loopback. Its `url` is the base URL, with or without "/v1". */
export function startChatServer(
  answer: (request: ChatRequest) => StandInReply | Promise<StandInReply>,
): Promise<Loopback> {
  return startLoopback(({ method, url, body }) => {
    if (method !== "POST" || !url.pathname.endsWith("/chat/completions")) {
      return refuse("This stand-in serves only chat completions; anything else needs a model.");
    }
    const request = ChatRequest.safeParse(JSON.parse(body));
    return request.success ? answer(request.data) : refuse(describeIssues(request.error));
  });
}
