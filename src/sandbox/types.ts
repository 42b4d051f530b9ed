import type { Json } from "../base/json.ts";

export interface ScriptCall {
  /** ES modules by file name. They may import each other as `./name.js`, and `method/format.ts` as "knack". */
  files: Record<string, string>;
  /** The file whose default export is called. */
  entry: string;
  input: Json;
  /** What `Date` reads inside the script, as an ISO time. */
  now: string;
  /** In place of the sandbox's own time limit, which must be no shorter. */
  timeoutMs?: number;
  /** Shared by calls that are pointless once one of them overruns its time or memory. That aborts it, and the rest fail at once. */
  batch?: AbortController | undefined;
}

export interface Sandbox {
  /** Throws a `KnackError` that names the script and the cause. The sandbox stays usable afterwards. */
  run(call: ScriptCall): Promise<Json>;
  close(): Promise<void>;
}
