import type { Readable } from "node:stream";

// One line each way for an evaluation. JSON holds no raw tab or line feed, so neither needs escaping.
//   to the child:    Request as JSON, a tab, the input as JSON
//   to the parent:   "ready" once, then "ok" and the result, or "failed" and a Failure, with a tab between

export interface Limits {
  /** Wall-clock time for one evaluation. Time spent waiting for a turn does not count. */
  timeoutMs: number;
  memoryMb: number;
  mostResultBytes: number;
  mostResultDepth: number;
}

export interface Request {
  entry: string;
  nowMs: number;
  /** File names, each with the number of its source. */
  files: [string, number][];
  /** Sources that this child has not seen. A number that is used again replaces the older source. */
  sources: [number, string][];
}

export type Failure =
  | { kind: "time" | "memory" | "size" | "depth" }
  /** `at` is a file and a line, as in "lines.js:12". */
  | { kind: "error"; message: string; at: string | null };

/** `readline` will not do: it also breaks at U+2028, which JSON leaves unescaped. */
export function onLines(stream: Readable, handle: (head: string, rest: string) => void): void {
  let parts: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      const last = chunk.subarray(start, end);
      const line = parts.length > 0 ? Buffer.concat([...parts, last]) : last;
      parts = [];
      start = end + 1;
      const tab = line.indexOf("\t");
      handle(line.toString("utf8", 0, tab), line.toString("utf8", tab + 1));
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
  });
}
