import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Embedder } from "../../src/model/types.ts";

const USER = "bench";
/** It insists on a chat model, which `infer: false` never calls. */
const NO_MODEL = {
  provider: "langchain",
  config: { model: { invoke: () => Promise.reject(new Error("mem0 called a chat model.")) } },
};

export interface Mem0 {
  /** Resolves to their ids. */
  add(texts: string[]): Promise<string[]>;
  search(question: string): Promise<string[]>;
}

/** mem0's open-source build with its own local store, on disk, and the embedder that Knack gets. */
export async function openMem0(parent: string, closing: AsyncDisposableStack, embedder: Embedder): Promise<Mem0> {
  const dir = mkdtempSync(join(parent, "mem0-"));
  Object.assign(process.env, { MEM0_TELEMETRY: "false", MEM0_DIR: dir });
  // From here on, nothing in this process can connect beyond loopback.
  await import("../../test/support/loopback-only.ts");
  // Its ES module build cannot find its stemmer, and goes on without it.
  const { Memory } = createRequire(import.meta.url)("mem0ai/oss");
  const embedDocuments = async (texts: string[]) => (await embedder.embed(texts)).map((vector) => Array.from(vector));
  const embedQuery = async (text: string) => (await embedDocuments([text]))[0];
  const memory = new Memory({
    embedder: { provider: "langchain", config: { model: { embedQuery, embedDocuments } } },
    vectorStore: { provider: "memory", config: { collectionName: "bench", dbPath: join(dir, "vectors.db") } },
    llm: NO_MODEL,
    disableHistory: true,
  });
  await memory.getAll({ filters: { user_id: USER } });
  const { db } = memory.vectorStore;
  closing.defer(() => db.close());
  const idsIn = ({ results }: { results: { id: string }[] }): string[] => results.map(({ id }) => id);

  return {
    async add(texts) {
      // One transaction, or loading would spend its time syncing the disk.
      db.exec("begin");
      const added = await memory.add(
        texts.map((content) => ({ role: "user", content })),
        { userId: USER, infer: false },
      );
      db.exec("commit");
      return idsIn(added);
    },
    search: async (question) =>
      idsIn(await memory.search(question, { filters: { user_id: USER }, topK: 10, threshold: 0 })),
  };
}
