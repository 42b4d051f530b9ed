// Scripts are pure, and learning replays the same ones on the same records again and again: the parent in every trial,
// and each step that a revision leaves alone. So each distinct call is evaluated once.
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { KnackError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import { scriptsUsedBy } from "../method/recipe.ts";
import type { Sandbox, ScriptCall } from "./types.ts";

type Files = ScriptCall["files"];

export interface RememberingOptions {
  mostBytes?: number;
  /** Results quote customers' records, so they are not kept for long. */
  keepForMs?: number;
}

interface Program {
  files: Files;
  hash: string;
}

function programOf(all: Files, entry: string): Program {
  const files = scriptsUsedBy([entry], all);
  return { files, hash: hash("sha256", JSON.stringify([entry, files])) };
}

export function remembering(sandbox: Sandbox, options: RememberingOptions = {}): Sandbox {
  const { mostBytes = 16_000_000, keepForMs = 120_000 } = options;
  // As bytes, since one "€" doubles the size of a string.
  const results = new LRUCache<string, Buffer>({
    maxSize: mostBytes,
    sizeCalculation: (bytes, key) => bytes.length + key.length,
    ttl: keepForMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  const programs = new WeakMap<Files, Map<string, Program>>();

  function programFor({ files, entry }: ScriptCall): Program {
    const known = programs.get(files) ?? new Map<string, Program>();
    const program = known.get(entry) ?? programOf(files, entry);
    programs.set(files, known.set(entry, program));
    return program;
  }

  return {
    async run(call: ScriptCall): Promise<Json> {
      const { files, hash: programHash } = programFor(call);
      const key = hash("sha256", JSON.stringify([programHash, call.input, call.now]));
      const known = results.get(key);
      if (known !== undefined) return JSON.parse(known.toString()) as Json;
      try {
        // Only the files in the key are given, so no other can have had a part in a result that is kept.
        const result = await sandbox.run({ ...call, files });
        results.set(key, Buffer.from(JSON.stringify(result)));
        return result;
      } catch (error) {
        // An import may spell a name in a way that was not found above.
        const mayLackFile = Object.keys(files).length < Object.keys(call.files).length;
        if (mayLackFile && error instanceof KnackError && error.fault === "method") return sandbox.run(call);
        throw error;
      }
    },
    close(): Promise<void> {
      results.clear();
      return sandbox.close();
    },
  };
}
