import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../../base/errors.ts";
import { hashOf, JsonObject } from "../../base/json.ts";
import { readText } from "../../base/text.ts";
import { NOT_RECORDED, postWithoutTimeout } from "../../model/connection.ts";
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

const RecordedReply = z.looseObject({ choices: z.array(JsonObject).min(1) });
const Recording = z.object({ request: ChatRequest, reply: RecordedReply });
export type Recording = z.infer<typeof Recording> & { file: string };

/** Everything that the model reads. Its name is left out, so that any setting replays the same. */
function keyOf({ messages, tools, response_format }: ChatRequest): string {
  return hashOf({ messages, tools, response_format });
}

/** By the key of each file's request, never by its name: a recording cannot be pointed at another task by renaming it. */
export async function readRecordings(dir: string): Promise<Map<string, Recording>> {
  const files = await readdir(dir).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  const recordings = new Map<string, Recording>();
  for (const file of files.filter((name) => /\.json(\.gz)?$/.test(name)).sort()) {
    try {
      const path = join(dir, file);
      const text = file.endsWith(".gz") ? gunzipSync(await readFile(path)).toString() : await readText(path);
      const recording = Recording.parse(JSON.parse(text));
      const key = keyOf(recording.request);
      const twin = recordings.get(key);
      if (twin) throw new Error(`${twin.file} holds the same request`);
      recordings.set(key, { ...recording, file });
    } catch (error) {
      const cause = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
      throw new KnackError("usage", `The recording ${join(dir, file)} cannot be used: ${cause}.`);
    }
  }
  return recordings;
}

function nameOf(request: ChatRequest): string {
  return `${purposeOf(request).replaceAll(/[^\w-]/g, "_")}-${keyOf(request).slice(0, 10)}`;
}

async function saveRecording(
  { dir, isCompressed }: RecorderOptions,
  request: ChatRequest,
  reply: Recording["reply"],
): Promise<Recording> {
  const file = `${nameOf(request)}.json${isCompressed ? ".gz" : ""}`;
  const text = `${JSON.stringify({ request, reply }, null, 2)}\n`;
  const path = join(dir, file);
  await mkdir(dir, { recursive: true });
  await writeFile(`${path}.part`, isCompressed ? gzipSync(text) : text);
  await rename(`${path}.part`, path);
  return { request, reply, file };
}

export interface RecordedModel extends Loopback {
  /** Requests that a recording answered, and requests that had none. */
  counts: { hits: number; misses: number };
  /** The files that have answered no request, and were not just recorded. */
  unused(): string[];
  /** Each request that had no recording, by the name that its file would have. */
  missing(): string[];
}

interface RecorderOptions {
  dir: string;
  /** The base URL of a compatible server. */
  upstreamUrl: string;
  apiKey?: string | undefined;
  /** For requests that each hold a whole method. */
  isCompressed?: boolean | undefined;
}

type OnMiss = (request: ChatRequest) => Promise<Recording | StandInReply>;

async function startPlayer(dir: string, onMiss: OnMiss): Promise<RecordedModel> {
  const recordings = await readRecordings(dir);
  const unused = new Set(recordings.values().map(({ file }) => file));
  const missing = new Set<string>();
  const counts = { hits: 0, misses: 0 };
  // A client that times out asks again, and must join the first wait rather than start a second.
  const pending = new Map<string, ReturnType<OnMiss>>();

  const server = await startChatServer(async (request) => {
    const key = keyOf(request);
    const known = recordings.get(key);
    if (known) {
      counts.hits++;
      unused.delete(known.file);
      return { body: known.reply };
    }
    counts.misses++;
    missing.add(nameOf(request));
    const fetching = pending.get(key) ?? onMiss(request).finally(() => pending.delete(key));
    pending.set(key, fetching);
    const fetched = await fetching;
    if (!("file" in fetched)) return fetched;
    recordings.set(key, fetched);
    return { body: fetched.reply };
  });
  return Object.assign(server, { counts, unused: () => [...unused], missing: () => [...missing] });
}

/** Replays the recordings in a folder. Each answers only the very request that it was made for. */
export function startRecordedModel(dir: string): Promise<RecordedModel> {
  return startPlayer(dir, async (request) =>
    refuse(`There is no recorded reply to this request (${purposeOf(request)}); this needs a model.`, NOT_RECORDED),
  );
}

/** Replays like `startRecordedModel`, but asks the upstream server what it lacks and saves the reply. */
export async function startRecorder(options: RecorderOptions): Promise<RecordedModel> {
  const { dir, upstreamUrl, apiKey } = options;
  const url = `${upstreamUrl.replace(/\/+$/, "")}/chat/completions`;
  const closing = new AbortController();
  const recorder = await startPlayer(dir, async (request) => {
    const response = await postWithoutTimeout(url, { body: JSON.stringify(request), apiKey, signal: closing.signal });
    const body: unknown = await response.json().catch(() => "");
    const reply = RecordedReply.safeParse(body);
    return response.ok && reply.success
      ? saveRecording(options, request, reply.data)
      : { status: response.status, body };
  });
  recorder.server.on("close", () => closing.abort());
  return recorder;
}
