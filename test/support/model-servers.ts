// Stand-ins for model servers, each refusing what its original refuses. docs/models.md gives the sources.
// The model behind them is scripted: it calls one tool, and fills a schema with the first value that fits.
import { nodesOf } from "../../src/base/json.ts";
import { startLoopback } from "../../src/demo/loopback.ts";
import { completion } from "./scripted-model.ts";

const refuse = (message, rest = {}, status = 400) => ({ status, body: { error: { message, ...rest } } });
const tokensIn = (body) => Math.ceil(JSON.stringify(body).length / 4);
const functionsOf = ({ tools = [] }) => tools.map((tool) => tool.function ?? tool);
const callsIn = ({ messages = [] }) => messages.flatMap((message) => message.tool_calls ?? []);

function toolRefusal(body) {
  const tools = functionsOf(body);
  if (tools.length > 128) return refuse("'tools' is too long: 128 at most.", { code: "array_above_max_length" });
  for (const { name, parameters } of tools) {
    if (!/^[\w-]{1,64}$/.test(name)) return refuse(`The name ${name} does not match the pattern.`);
    if (parameters.type !== "object" || ["oneOf", "anyOf", "allOf", "enum", "not"].some((key) => key in parameters))
      return refuse(`The schema of ${name} is no plain object at the top level.`);
    if (nodesOf(parameters).some(([, node]) => node?.type === "array" && !node.items))
      return refuse(`The schema of ${name} has an array with no items.`);
  }
}

function openAiRefusal(body) {
  if (body.messages && body.tools) return refuse("Function tools need /v1/responses with this model.");
  const lost = body.input?.find((item) => item.type === "reasoning" && !item.encrypted_content);
  if (lost && !body.store) return refuse(`There is no item ${lost.id}, since nothing is stored.`, {}, 404);
  return toolRefusal(body);
}

function azureRefusal(body) {
  const isLong = functionsOf(body).some(({ description }) => description.length > 1024);
  return isLong ? refuse("A description is too long.", { code: "string_above_max_length" }) : toolRefusal(body);
}

function geminiRefusal(body) {
  const inList = (message) => ({ status: 400, body: [refuse(message, { status: "INVALID_ARGUMENT" }).body] });
  if ("store" in body) return inList("Unknown name store.");
  if (callsIn(body).some((call) => call.extra_content?.google.thought_signature !== "signed"))
    return inList("A function call lacks its thought_signature.");
}

const tooLongForLlamaCpp = (body, { context }) =>
  tokensIn(body) > context ? refuse("No room.", { type: "exceed_context_size_error" }, 500) : undefined;

const KINDS = {
  openai: { refusal: openAiRefusal },
  azure: { refusal: azureRefusal },
  gemini: { refusal: geminiRefusal, onCall: { extra_content: { google: { thought_signature: "signed" } } } },
  anthropic: { ignoresFormat: true },
  ollama: { cuts: true },
  "llama.cpp": { refusal: tooLongForLlamaCpp },
};
export const SERVER_KINDS = Object.keys(KINDS);

function fill(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.type !== "object") return schema.type === "string" ? "text" : 2;
  return Object.fromEntries(Object.entries(schema.properties).map(([name, inner]) => [name, fill(inner)]));
}

function decide(body, kind, { call }) {
  const turns = body.messages ?? body.input;
  const hasResult = turns.some((turn) => turn.role === "tool" || turn.type === "function_call_output");
  if (body.tools && !hasResult && call) return { call };
  const inPrompt = /JSON Schema:\n(.*)$/.exec(body.instructions ?? turns[0].content)?.[1];
  const inFormat = kind.ignoresFormat ? undefined : (body.response_format?.json_schema ?? body.text?.format)?.schema;
  const schema = inFormat ?? (inPrompt && JSON.parse(inPrompt));
  return { text: schema ? JSON.stringify(fill(schema)) : "Done." };
}

function asResponse({ call, text }, tokens, { encryptsReasoning }) {
  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: encryptsReasoning ? "x" : null };
  const item = call
    ? { type: "function_call", id: "fc_1", call_id: "call_1", ...call }
    : { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  const usage = { input_tokens: tokens, output_tokens: 20 };
  return { object: "response", status: "completed", output: [reasoning, item], usage };
}

function asCompletion({ call, text }, tokens, kind) {
  const message = call ? { tool_calls: [{ id: "call_1", function: call, ...kind.onCall }] } : { content: text };
  return { ...completion(message), usage: { prompt_tokens: tokens, completion_tokens: 20 } };
}

/** `call` is the tool call that the model makes, and `context` the tokens that a local server has room for. */
export async function startModelServer(name, changes = {}) {
  const kind = KINDS[name];
  const call = { name: "doctor__self_test", arguments: "{}" };
  const state = { call, context: 65_536, isLoaded: true, encryptsReasoning: true, ...changes };
  const sent = [];
  const server = await startLoopback(({ url, body: text }) => {
    if (url.pathname === "/api/ps")
      return { body: { models: state.isLoaded ? [{ name: "small:latest", context_length: state.context }] : [] } };
    if (url.pathname === "/v1/embeddings") return { body: { data: [{ embedding: [3, 4] }] } };
    const isResponses = url.pathname === "/v1/responses";
    if (isResponses && name !== "openai") return refuse("Not found.", {}, 404);
    const body = JSON.parse(text);
    sent.push(body);
    const refusal = kind.refusal?.(body, state);
    if (refusal) return refusal;
    state.isLoaded = true;
    // Ollama keeps half of its context, and counts only that.
    const tokens = kind.cuts && tokensIn(body) > state.context ? state.context / 2 + 2 : tokensIn(body);
    const move = decide(body, kind, state);
    return { body: isResponses ? asResponse(move, tokens, state) : asCompletion(move, tokens, kind) };
  });
  return Object.assign(server, { sent, baseUrl: `${server.url}/v1`, [Symbol.asyncDispose]: () => server.close() });
}
