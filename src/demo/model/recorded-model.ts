import { NOT_RECORDED, postPatiently } from "../../model/connection.ts";
import type { Loopback, StandInReply } from "../loopback.ts";
import { type ChatRequest, purposeOf, refuse, startChatServer } from "./chat-server.ts";
import { keyOf, readRecordings, RecordedReply, type Recording, saveRecording } from "./recordings.ts";

export interface RecordedModel extends Loopback {
  /** Requests that a recording answered, and requests that had none. */
  counts: { hits: number; misses: number };
  /** The files that have answered no request, and were not just recorded. */
  unused(): string[];
}

interface RecorderOptions {
  dir: string;
  /** The base URL of a compatible server. */
  upstreamUrl: string;
  apiKey?: string | undefined;
}

type OnMiss = (request: ChatRequest) => Promise<Recording | StandInReply>;

async function startPlayer(dir: string, onMiss: OnMiss): Promise<RecordedModel> {
  const recordings = await readRecordings(dir);
  const unused = new Set(recordings.values().map(({ file }) => file));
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
    const fetching = pending.get(key) ?? onMiss(request).finally(() => pending.delete(key));
    pending.set(key, fetching);
    const fetched = await fetching;
    if (!("file" in fetched)) return fetched;
    recordings.set(key, fetched);
    return { body: fetched.reply };
  });
  return Object.assign(server, { counts, unused: () => [...unused] });
}

/** Replays the recordings in a folder. Each answers only the very request that it was made for. */
export function startRecordedModel(dir: string): Promise<RecordedModel> {
  return startPlayer(dir, async (request) =>
    refuse(`There is no recorded reply to this request (${purposeOf(request)}); this needs a model.`, NOT_RECORDED),
  );
}

/** Replays like `startRecordedModel`, but asks the upstream server what it lacks and saves the reply. */
export async function startRecorder({ dir, upstreamUrl, apiKey }: RecorderOptions): Promise<RecordedModel> {
  const url = `${upstreamUrl.replace(/\/+$/, "")}/chat/completions`;
  const closing = new AbortController();
  const recorder = await startPlayer(dir, async (request) => {
    const response = await postPatiently(url, { body: JSON.stringify(request), apiKey, signal: closing.signal });
    const body: unknown = await response.json().catch(() => "");
    const reply = RecordedReply.safeParse(body);
    return response.ok && reply.success ? saveRecording(dir, request, reply.data) : { status: response.status, body };
  });
  recorder.server.on("close", () => closing.abort());
  return recorder;
}
