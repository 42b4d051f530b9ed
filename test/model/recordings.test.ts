import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { startRecordedModel, startRecorder } from "../../src/demo/model/recorded-model.ts";
import { createModel } from "../../src/model/openai.ts";
import { rawReply, startScriptedModel, toolCalls } from "../support/scripted-model.ts";

let dir;
beforeEach(async () => void (dir = await mkdtemp(join(tmpdir(), "knack-recordings-"))));
afterEach(() => rm(dir, { recursive: true }));

const question = {
  purpose: "count_seats",
  instructions: "Count.",
  turns: [{ role: "user", content: "Two seats." }],
  reply: z.object({ seats: z.number() }),
};

async function open(starting, name = "any") {
  const server = await starting;
  onTestFinished(() => server.close());
  return { server, model: createModel({ baseUrl: server.url, model: name, timeoutMs: 60_000 }) };
}

async function record(replies) {
  const upstream = await startScriptedModel(replies);
  onTestFinished(() => upstream.close());
  return { upstream, ...(await open(startRecorder({ dir, upstreamUrl: upstream.url, apiKey: "sk-secret" }))) };
}

it("saves a reply with its request and without the key, and replays it under any model's name", async () => {
  const recorder = await record({ count_seats: [{ seats: 2 }] });
  await recorder.model.ask(question);
  const [file] = await readdir(dir);
  const saved = await readFile(join(dir, file), "utf8");
  expect(file).toMatch(/^count_seats-[\da-f]{10}\.json$/);
  expect(saved).toContain("Two seats.");
  expect(saved).not.toContain("sk-secret");
  expect(recorder.upstream.requests[0].headers.authorization).toBe("Bearer sk-secret");

  const { server, model } = await open(startRecordedModel(dir), "another");
  expect(server.unused()).toEqual([file]);
  expect((await model.ask(question)).value).toEqual({ seats: 2 });
  expect([server.counts, server.unused()]).toEqual([{ hits: 1, misses: 0 }, []]);
});

it.each([
  { instructions: "Count!" },
  { turns: [{ role: "user", content: "Three seats." }] },
  { reply: z.object({ seats: z.number().nullable() }) },
])("says once that a model is needed when anything in the request differs (%#)", async (change) => {
  await (await record({ count_seats: [{ seats: 2 }] })).model.ask(question);
  const { server, model } = await open(startRecordedModel(dir));
  await expect(model.ask({ ...question, ...change })).rejects.toThrow(/no recorded reply.*this needs a model/);
  expect(server.counts).toEqual({ hits: 0, misses: 1 });
});

it("replays a choice of tools only for the same tools", async () => {
  const offer = (description) => ({
    instructions: "Look it up.",
    turns: [],
    tools: [{ name: "wiki.search", description, parameters: { type: "object" } }],
  });
  const recorder = await record({ tools: [toolCalls({ name: "wiki.search", arguments: { query: "tax" } })] });
  await recorder.model.chooseTools(offer("Search."));

  const { model } = await open(startRecordedModel(dir));
  const { value } = await model.chooseTools(offer("Search."));
  expect(value.calls).toMatchObject([{ name: "wiki.search", argumentsText: '{"query":"tax"}' }]);
  await expect(model.chooseTools(offer("Find."))).rejects.toThrow(/no recorded reply/);
});

it("asks a slow upstream once, however often the request comes", async () => {
  const slow = Promise.withResolvers();
  const { upstream, server, model } = await record({ count_seats: () => slow.promise });
  const both = Promise.all([model.ask(question), model.ask(question)]);
  await vi.waitFor(() => expect(server.counts.misses).toBe(2), 60_000);
  slow.resolve({ seats: 2 });
  await both;
  await model.ask(question);
  expect(upstream.asked).toHaveLength(1);
});

it("passes an upstream error on and saves nothing", async () => {
  const { model } = await record({ count_seats: [rawReply({ status: 401, body: { error: { message: "No." } } })] });
  await expect(model.ask(question)).rejects.toThrow(/did not accept the key/);
  expect(await readdir(dir)).toEqual([]);
});

it("names a recording that is broken", async () => {
  await writeFile(join(dir, "route-1.json"), '{"reply":{}}');
  await expect(startRecordedModel(dir)).rejects.toThrow(/route-1\.json cannot be used: request/);
});
