import { describe, expect, it } from "vitest";
import { z } from "zod";
import { connectServices } from "../../src/app/services.ts";
import { KnackError } from "../../src/base/errors.ts";
import { dialectOf } from "../../src/model/dialects.ts";
import { createModel } from "../../src/model/openai.ts";
import { offer } from "../../src/work/agent/offer.ts";
import { SERVER_KINDS, startModelServer } from "../support/model-servers.ts";

const backoff = { retries: 2, firstDelayMs: 1, longestWaitMs: 1000 };
const modelAt = ({ baseUrl }, dialect, rest = {}) =>
  createModel({ baseUrl, dialect, model: "small", timeoutMs: 60_000, backoff, ...rest });
const Seats = z.object({ seats: z.int() });
const ask = (model, content = "Two seats.", rest = {}) =>
  model.ask({ purpose: "count", instructions: "Count.", turns: [{ role: "user", content }], reply: Seats, ...rest });

const KNACKS = offer(connectServices({}).tools);
const GET_INVOICE = { name: "stripe__invoices__get", arguments: '{"id":"in_1"}' };

/** A call, its result, and the model's next turn. */
async function converse(model, tools = KNACKS) {
  const turns = [{ role: "user", content: "Look." }];
  const { value } = await model.chooseTools({ instructions: "Work.", turns, tools });
  turns.push({ role: "assistant", ...value }, { role: "tool", callId: value.calls[0].id, content: "{}" });
  const next = await model.chooseTools({ instructions: "Work.", turns, tools });
  return { call: value.calls[0], ending: next.value.content };
}

it.each([
  [undefined, "openai", "responses"],
  ["https://eu.api.openai.com/v1", "openai", "responses"],
  ["https://ours.openai.azure.com/openai/v1", "azure", "chat"],
  ["https://generativelanguage.googleapis.com/v1beta/openai", "gemini", "chat"],
  ["https://api.anthropic.com/v1", "anthropic", "chat"],
  ["https://openrouter.ai/api/v1", "openrouter", "chat"],
  ["http://gpu-box:11434/v1", "ollama", "chat"],
  ["http://127.0.0.1:8080/v1", "compatible", "chat"],
  ["https://api.openai.com.proxy.example/v1", "compatible", "chat"],
])("takes %s for %s", (baseUrl, name, api) => {
  expect(dialectOf({ baseUrl })).toMatchObject({ name, api });
});

it.each(SERVER_KINDS)("gets a structured reply and a tool call from %s", async (kind) => {
  await using server = await startModelServer(kind, { call: GET_INVOICE });
  const model = modelAt(server, kind);
  expect(await ask(model)).toMatchObject({ value: { seats: 2 }, usage: { outputTokens: 20 } });
  expect(await converse(model)).toMatchObject({
    call: { name: "stripe.invoices.get", argumentsText: '{"id":"in_1"}' },
    ending: "Done.",
  });
});

it.each([
  ["openai", converse, "need /v1/responses"],
  [
    "azure",
    (model) => converse(model, [{ ...KNACKS[0], description: "word ".repeat(400) }]),
    "description is too long",
  ],
  ["gemini", ask, "Unknown name store"],
  ["anthropic", ask, "not valid JSON"],
])("needs its dialect for %s, and otherwise passes on why", async (kind, use, words) => {
  await using server = await startModelServer(kind);
  await expect(use(modelAt(server, "compatible"))).rejects.toThrow(words);
});

describe("the Responses API", () => {
  it("stores nothing, keeps optional arguments optional, and gets its reasoning back", async () => {
    await using server = await startModelServer("openai", { call: GET_INVOICE });
    await converse(modelAt(server, "openai"));
    const { store, tools, input } = server.sent[1];
    expect([store, ...new Set(tools.map(({ strict }) => strict))]).toEqual([false, false]);
    expect(input.map(({ type, role }) => type ?? role)).toEqual([
      "user",
      "reasoning",
      "function_call",
      "function_call_output",
    ]);
  });

  it("goes on without reasoning that did not come encrypted", async () => {
    await using server = await startModelServer("openai", { call: GET_INVOICE, encryptsReasoning: false });
    expect((await converse(modelAt(server, "openai"))).ending).toBe("Done.");
  });

  const says = (part) => [{ type: "message", content: [part] }];
  const TWO = says({ type: "output_text", text: '{"seats":2}' });
  it.each([
    [{ status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: TWO }, /cut off/],
    [{ status: "incomplete", incomplete_details: { reason: "content_filter" }, output: [] }, /content filter/],
    [{ status: "completed", output: says({ type: "refusal", refusal: "No." }) }, /refusal: "No\."/],
    [{ status: "failed", error: { message: "Broke." }, output: TWO }, /reported an error: "Broke/],
    ["<html>Sign in</html>", /check OPENAI_BASE_URL/],
  ])("names what is wrong with a reply (%#)", async (body, message) => {
    await using server = await startModelServer("openai");
    server.mishap = () => ({ reply: { body } });
    await expect(ask(modelAt(server, "openai"))).rejects.toThrow(message);
  });
});

describe("a server's limits on tools", () => {
  it("cost no word of a long description", async () => {
    await using server = await startModelServer("azure");
    await converse(modelAt(server, "azure"), [{ ...KNACKS[0], description: `${"word ".repeat(400)}last` }]);
    expect(server.sent[0].messages[0].content).toContain(`${"word ".repeat(400)}last`);
  });

  it("leave each of 200 tools within reach, and Knack's own in plain sight", async () => {
    const many = Array.from({ length: 200 }, (_, index) => ({
      name: `crm.tool${index}`,
      description: `Does thing ${index}.`,
      parameters: { type: "object", properties: { tags: { type: "array" } } },
    }));
    const call = { name: "call_other_tool", arguments: JSON.stringify({ name: "crm.tool199", arguments: '{"a":1}' }) };
    await using server = await startModelServer("azure", { call });
    const { call: made } = await converse(modelAt(server, "azure"), [...many, ...KNACKS]);

    expect(made).toMatchObject({ name: "crm.tool199", argumentsText: '{"a":1}' });
    const { tools, messages } = server.sent[1];
    expect(tools.map((tool) => tool.function.name)).toContain("knack__answer");
    expect(messages[0].content).toContain("Does thing 199.");
    expect(messages[2].tool_calls[0].function).toEqual(call);
  });
});

describe("a prompt that would be cut", () => {
  const LONG = "seats ".repeat(4000);

  it("is not sent to Ollama, which says what its context holds", async () => {
    await using server = await startModelServer("ollama", { context: 4096 });
    await expect(ask(modelAt(server, "ollama"), LONG)).rejects.toThrow(/holds 4096.*OLLAMA_CONTEXT_LENGTH/);
    expect(server.sent).toEqual([]);
  });

  it("is sent once that context is large enough", async () => {
    await using server = await startModelServer("ollama");
    expect((await ask(modelAt(server, "ollama"), LONG)).value).toEqual({ seats: 2 });
  });

  it("has its answer thrown away where the context is known only afterwards", async () => {
    await using server = await startModelServer("ollama", { context: 5000, isLoaded: false });
    await expect(ask(modelAt(server, "ollama"), LONG)).rejects.toThrow("holds 5000");
  });

  it("is noticed by its count, at an address that does not show the server", async () => {
    await using server = await startModelServer("ollama", { context: 4096 });
    await expect(ask(modelAt(server), LONG)).rejects.toThrow("read only 2050 of about");
  });

  it("is not sent past the limit in the settings", async () => {
    await using server = await startModelServer("azure");
    const refused = ask(modelAt(server, "azure", { contextTokens: 2000 }), LONG);
    await expect(refused).rejects.toThrow("KNACK_MODEL_CONTEXT_TOKENS");
    expect(server.sent).toEqual([]);
  });

  it("is not tried again when llama.cpp refuses it with a 500", async () => {
    await using server = await startModelServer("llama.cpp", { context: 4096 });
    await expect(ask(modelAt(server, "llama.cpp"), LONG)).rejects.toThrow(/too long.*--ctx-size/);
    expect(server.sent).toHaveLength(1);
  });
});

it("refuses a reply past its size, which is larger for one that holds code", async () => {
  await using server = await startModelServer("azure");
  const content = JSON.stringify({ seats: 2, padding: "x".repeat(60_000) });
  server.mishap = () => ({ reply: { body: { choices: [{ message: { content } }] } } });
  const model = modelAt(server, "azure");
  await expect(ask(model)).rejects.toThrow("50000 characters at most");
  expect((await ask(model, "Two seats.", { isLong: true })).value).toEqual({ seats: 2 });
});

describe("the budget", () => {
  async function spend(mishap, rest = {}, question = {}) {
    await using server = await startModelServer("azure");
    server.mishap = () => mishap;
    const counted = [];
    const onUsage = ({ inputTokens }) => void counted.push(inputTokens);
    const beforeCall = () => {
      if (counted.length >= (rest.allowed ?? Infinity)) throw new KnackError("limit", "Spent.");
    };
    const model = modelAt(server, "azure", { onUsage, beforeCall, ...rest });
    const { message } = await ask(model, "seats ".repeat(500), question).catch((error) => error);
    return { message, attempts: server.requests.length, counted };
  }
  const ABOUT_1000 = expect.closeTo(1050, -3);
  const failing = (status) => ({ reply: { status, body: {} } });

  it("counts a time-out, which is not tried again", async () => {
    expect(await spend("hang", { timeoutMs: 40 })).toMatchObject({
      counted: [ABOUT_1000],
      message: expect.stringContaining("within 40 ms"),
    });
  });

  it("gives a long reply five times as long", async () => {
    expect((await spend("hang", { timeoutMs: 10 }, { isLong: true })).message).toContain("within 50 ms");
  });

  it("counts each retry, and ends them once it is spent", async () => {
    expect((await spend(failing(502))).counted).toEqual([ABOUT_1000, ABOUT_1000, ABOUT_1000]);
    expect(await spend(failing(502), { allowed: 2 })).toMatchObject({ attempts: 2, message: "Spent." });
  });

  it("is not drained by a rate limit", async () => {
    expect(await spend(failing(429))).toMatchObject({ attempts: 3, counted: [] });
  });

  it("counts a reply that gives no count", async () => {
    const body = { choices: [{ message: { content: '{"seats":2}' } }] };
    expect((await spend({ reply: { body } })).counted).toEqual([ABOUT_1000]);
  });
});
