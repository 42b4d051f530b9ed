import { KnackError, messageOf } from "../../src/base/errors.ts";
import type { Embedder } from "../../src/model/types.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const BATCH_SIZE = 32;

/** all-MiniLM-L6-v2 on the CPU. The first call downloads it (90 MB) from Hugging Face into bench/node_modules. */
export async function loadMiniLm(): Promise<Embedder> {
  const { pipeline } = await import("@huggingface/transformers").catch((error: unknown) => {
    const remedy = "Run `npm install --prefix bench --ignore-scripts`.";
    throw new KnackError("usage", `The embedding runtime is not installed. ${remedy}`, { cause: error });
  });
  const extract = await pipeline("feature-extraction", MODEL, { dtype: "fp32" }).catch((error: unknown) => {
    throw new KnackError("service", `Could not load ${MODEL}: ${messageOf(error)}`, { cause: error });
  });
  const known = new Map<string, Float32Array>();
  return {
    name: "all-MiniLM-L6-v2",
    async embed(texts) {
      // A batch is padded to its longest text, so texts of like length go together.
      const missing = [...new Set(texts)].filter((text) => !known.has(text)).sort((a, b) => a.length - b.length);
      for (let start = 0; start < missing.length; start += BATCH_SIZE) {
        const batch = missing.slice(start, start + BATCH_SIZE);
        const rows: number[][] = (await extract(batch, { pooling: "mean", normalize: true })).tolist();
        for (const [index, text] of batch.entries()) known.set(text, Float32Array.from(rows[index] ?? []));
      }
      return texts.map((text) => known.get(text) ?? new Float32Array());
    },
  };
}
