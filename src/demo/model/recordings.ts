import { mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../../base/errors.ts";
import { hashOf, JsonObject } from "../../base/json.ts";
import { readText } from "../../base/text.ts";
import { ChatRequest, purposeOf } from "./chat-server.ts";

export const RecordedReply = z.looseObject({ choices: z.array(JsonObject).min(1) });
const Recording = z.object({ request: ChatRequest, reply: RecordedReply });
export type Recording = z.infer<typeof Recording> & { file: string };

/** Everything that the model reads. Its name is left out, so that any setting replays the same. */
export function keyOf({ messages, tools, response_format }: ChatRequest): string {
  return hashOf({ messages, tools, response_format });
}

/** By the key of each file's request, never by its name: a recording cannot be pointed at another task by renaming it. */
export async function readRecordings(dir: string): Promise<Map<string, Recording>> {
  const files = await readdir(dir).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  const recordings = new Map<string, Recording>();
  for (const file of files.filter((name) => name.endsWith(".json")).sort()) {
    try {
      const recording = Recording.parse(JSON.parse(await readText(join(dir, file))));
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

export async function saveRecording(dir: string, request: ChatRequest, reply: Recording["reply"]): Promise<Recording> {
  const file = `${purposeOf(request).replaceAll(/[^\w-]/g, "_")}-${keyOf(request).slice(0, 10)}.json`;
  const path = join(dir, file);
  await mkdir(dir, { recursive: true });
  await writeFile(`${path}.part`, `${JSON.stringify({ request, reply }, null, 2)}\n`);
  await rename(`${path}.part`, path);
  return { request, reply, file };
}
