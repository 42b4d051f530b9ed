import nock from "nock";
import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { KnackError } from "../../src/base/errors.ts";
import { createEmbedder, createModel } from "../../src/model/openai.ts";
import { completion } from "../support/scripted-model.ts";

const origin = "http://127.0.0.1:48611";
const options = {
  apiKey: "sk-secret",
  baseUrl: `${origin}/v1`,
  model: "some-model",
  timeoutMs: 60_000,
  backoff: { retries: 2, firstDelayMs: 1, longestWaitMs: 1000 },
};
const Seats = z.object({ seats: z.int().min(0) });
const ask = (overrides = {}, reply = Seats) =>
  createModel({ ...options, ...overrides }).ask({
    purpose: "count_seats",
    instructions: "Count.",
    turns: [{ role: "user", content: "Two seats." }],
    reply,
  });
const says = (content) => [200, completion({ content })];
const two = says('{"seats":2}');

/** Serves the replies in order, repeating the last, and returns the requests as they come. */
function serve(replies, path = "/v1/chat/completions") {
  const seen = [];
  nock(origin)
    .persist()
    .post(path)
    .reply(async (request) => {
      seen.push({ headers: Object.fromEntries(request.headers), body: await request.json() });
      const reply = replies[Math.min(seen.length, replies.length) - 1];
      return typeof reply === "function" ? reply(seen.at(-1).body) : reply;
    });
  return seen;
}

afterEach(() => {
  nock.cleanAll();
  vi.unstubAllEnvs();
});

describe("a question", () => {
  it("asks for strict, unstored output with a plain schema and no sampling parameters", async () => {
    const seen = serve([says('{"seats":2,"format":"https://a.example"}')]);
    const reply = await ask({}, Seats.extend({ format: z.url() }));

    expect(reply).toMatchObject({ value: { seats: 2 }, usage: { inputTokens: 100, outputTokens: 20 } });
    expect(seen[0].headers.authorization).toBe("Bearer sk-secret");
    const properties = { seats: { type: "integer" }, format: { type: "string" } };
    const schema = { type: "object", properties, required: ["seats", "format"], additionalProperties: false };
    expect(seen[0].body).toEqual({
      model: "some-model",
      store: false,
      messages: [
        { role: "system", content: "Count." },
        { role: "user", content: "Two seats." },
      ],
      response_format: { type: "json_schema", json_schema: { name: "count_seats", strict: true, schema } },
    });
  });

  it.each([z.any(), z.string().optional(), z.record(z.string(), z.string())])(
    "is never sent with a schema that strict output refuses (%#)",
    async (field) => {
      const seen = serve([two]);
      await expect(ask({}, z.object({ field }))).rejects.toThrow();
      expect(seen).toEqual([]);
    },
  );

  it("takes no key, header or address from the environment", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "leaked");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Extra: leaked");
    vi.stubEnv("OPENAI_BASE_URL", `${origin}/leaked`);
    const seen = serve([two]);
    await ask({ apiKey: undefined });
    expect(seen[0].headers.authorization).toBeUndefined();
    expect(JSON.stringify(seen)).not.toContain("leaked");
  });

  it.each([
    '```json\n{"seats":2}\n```',
    'Here it is:\n```\n{"seats":2}\n```\nAnything else?',
    '<think>Maybe {"seats":4}?</think>\n{"seats":2}',
  ])("finds the JSON in %j", async (content) => {
    serve([says(content)]);
    expect((await ask()).value).toEqual({ seats: 2 });
  });

  it.each([
    [completion({ content: '{"seats":2}' }, "length"), /cut off/],
    [completion({}, "content_filter"), /content filter/],
    [completion({ refusal: "I cannot help." }), /refusal: "I cannot help\."/],
    [completion({ content: "" }), /was empty/],
    [completion({ content: "Two." }), /not valid JSON/],
    [completion({ content: '```\n{"seats":4}\n```\nor\n```\n{"seats":2}\n```' }), /not valid JSON/],
    [completion({ content: '{"seats":"2"}' }), /wrong shape: seats/],
    [completion({ content: '{"seats":-1}' }), /wrong shape: seats/],
  ])("names what is wrong with an unusable reply, and still counts its cost (%#)", async (body, message) => {
    const seen = serve([[200, body]]);
    const onUsage = vi.fn();
    await expect(ask({ onUsage })).rejects.toMatchObject({ fault: "model", message: expect.stringMatching(message) });
    expect(seen).toHaveLength(1);
    expect(onUsage.mock.calls).toEqual([[{ inputTokens: 100, outputTokens: 20 }, "count_seats"]]);
  });

  it("is not sent once the spend limit says no", async () => {
    const seen = serve([two]);
    const beforeCall = () => Promise.reject(new KnackError("limit", "Today's tokens are spent."));
    await expect(ask({ beforeCall })).rejects.toThrow("Today's tokens are spent.");
    expect(seen).toEqual([]);
  });
});

describe("a failing server", () => {
  it.each([
    [[429, { error: { message: "Slow down." } }, { "retry-after-ms": "1" }], /answered 429: "Slow down/],
    [[502, "<html>Bad gateway</html>"], /answered 502\.$/],
    [[200, { error: { message: "Provider is down." } }], /reported an error: "Provider is down/],
    [[200, "<html>Sign in</html>"], /check OPENAI_BASE_URL/],
    [[200, '{"choi', { "content-type": "application/json" }], /not JSON/],
  ])("is tried again, a bounded number of times (%#)", async (reply, message) => {
    const seen = serve([reply, two, reply]);
    expect((await ask()).value).toEqual({ seats: 2 });
    await expect(ask()).rejects.toMatchObject({ isTransient: true, message: expect.stringMatching(message) });
    expect(seen).toHaveLength(2 + 3);
  });

  it.each([
    [[429, { error: { message: "Pay.", code: "insufficient_quota" } }], /run out of quota/],
    [[429, { error: { message: "Later." } }, { "retry-after": "3600" }], /429: "Later/],
    [[401, { error: { message: "Incorrect key sk-secret" } }], /^[^-]*Check OPENAI_API_KEY/],
    [[403, { error: { message: "Not for sk-secret" } }], /403: "Not for \[key\]/],
    [[404, { error: { message: "No." } }], /does not know some-model/],
    [[400, { error: { message: "Long.", code: "context_length_exceeded" } }], /too long for the model/],
  ])("is not tried again when that cannot help (%#)", async (reply, message) => {
    const seen = serve([reply]);
    await expect(ask()).rejects.toThrow(message);
    expect(seen).toHaveLength(1);
  });

  it("is given up on when it never answers", async () => {
    serve([() => new Promise(() => {})]);
    await expect(ask({ timeoutMs: 50 })).rejects.toThrow(/did not answer within 50 ms/);
  });
});

describe("choosing tools", () => {
  const names = ["stripe.customers.search", "a.b", "a__b", "a_.b", "a._b", "wiki/läs sida", `long.${"x".repeat(80)}`];
  const tools = names.map((name) => ({ name, description: "", parameters: { type: "object" } }));
  const choose = (question) => createModel(options).chooseTools({ instructions: "", turns: [], tools, ...question });

  it("sends names that the API accepts, and hands back Knack's own", async () => {
    const callAll = (body) => {
      const calls = body.tools.map(({ function: { name } }) => ({ function: { name, arguments: { id: 1 } } }));
      return [200, completion({ tool_calls: calls }, "tool_calls")];
    };
    const seen = serve([callAll, says("Done.")]);
    const { value } = await choose();
    expect(value.calls.map(({ name, argumentsText }) => [name, argumentsText])).toEqual(
      names.map((name) => [name, '{"id":1}']),
    );

    const result = { role: "tool", callId: value.calls[0].id, content: "[]" };
    const next = await choose({ turns: [{ role: "assistant", ...value }, result] });
    expect(next.value).toEqual({ content: "Done.", calls: [] });
    const [, assistant, tool] = seen[1].body.messages;
    for (const call of assistant.tool_calls) expect(call.function.name).toMatch(/^[\w-]{1,64}$/);
    expect(tool).toEqual({ role: "tool", tool_call_id: assistant.tool_calls[0].id, content: "[]" });
  });

  it("stops at once when the caller aborts", async () => {
    const caller = new AbortController();
    const seen = serve([() => new Promise(() => caller.abort(new Error("Out of time.")))]);
    await expect(choose({ signal: caller.signal })).rejects.toThrow("Out of time.");
    expect(seen).toHaveLength(1);
  });
});

describe("embedding", () => {
  it("returns unit vectors in the order of the texts, however many", async () => {
    const reversed = ({ input }) => [
      200,
      { data: input.map((text, index) => ({ index, embedding: [Number(text), 2] })).reverse() },
    ];
    serve([reversed], "/v1/embeddings");
    const numbers = Array.from({ length: 70 }, (_, index) => index);
    const vectors = await createEmbedder(options).embed(numbers.map(String));
    expect(vectors.map(([x, y]) => Math.round((2 * x) / y))).toEqual(numbers);
    for (const vector of vectors) expect(Math.hypot(...vector)).toBeCloseTo(1);
  });

  it("refuses a reply that lacks a vector", async () => {
    serve([[200, { data: [{ index: 0, embedding: [1, 0] }] }]], "/v1/embeddings");
    await expect(createEmbedder(options).embed(["a", "b"])).rejects.toThrow(/no vector for text 2 of 2/);
  });
});
