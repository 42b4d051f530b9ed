import { messageOf } from "../../base/errors.ts";
import type { Guard } from "../guard.ts";
import { pack } from "../search/vectors.ts";
import { hasConsent } from "../policy.ts";
import { headingOf, type Note } from "../records.ts";
import type { Memory } from "../types.ts";

/** Null where there is no embedding model, or it is down: memory works on the rest, and catches up as it tidies. */
export async function embedTexts({ embedder, log }: Memory, texts: string[]): Promise<Note["embedding"][]> {
  if (!embedder || texts.length === 0) return texts.map(() => null);
  try {
    return (await embedder.embed(texts)).map((vector) => ({ model: embedder.name, vector: pack(vector) }));
  } catch (error) {
    log.warn({ cause: messageOf(error) }, "Memory goes on without embeddings");
    return texts.map(() => null);
  }
}

export function lacksEmbedding({ memory: { embedder }, policy }: Guard, note: Note): boolean {
  return embedder !== undefined && note.embedding?.model !== embedder.name && hasConsent(policy, note, "model");
}

export async function withEmbeddings(guard: Guard, notes: Note[]): Promise<Note[]> {
  const wanting = notes.filter((note) => lacksEmbedding(guard, note));
  const texts = wanting.map((note) => `${headingOf(note)}\n${note.text}`.trim());
  const embeddings = await embedTexts(guard.memory, texts);
  const found = new Map(wanting.map(({ id }, at) => [id, embeddings[at]]));
  return notes.map((note) => ({ ...note, embedding: found.get(note.id) ?? note.embedding }));
}
