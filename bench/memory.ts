import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { KnackError } from "../src/base/errors.ts";
import type { Embedder } from "../src/model/types.ts";
import { atLeast, atMost, type Figure } from "./figure.ts";
import { loadKnack, openKnack } from "./support/knack-memory.ts";
import { type Conversation, readConversations, recallAtTen } from "./support/locomo.ts";
import { openMem0 } from "./support/mem0.ts";
import { timeLookUps, timeSearch } from "./support/memory-scale.ts";
import { loadMiniLm } from "./support/minilm.ts";

export const needsBenchDependencies = true;

const PARTS = ["recall", "search", "facts"];

const measured = (name: string, value: number): Figure => ({ name, value, target: "none", met: true });

async function recallFigures(dir: string, conversations: Conversation[], embedder: Embedder): Promise<Figure[]> {
  await using closing = new AsyncDisposableStack();
  const knack = (withEmbedder: Embedder | undefined, of = conversations) =>
    recallAtTen(of, async (conversation) => loadKnack(await openKnack(dir, closing, withEmbedder), conversation));
  const mem0 = (reach: number) =>
    recallAtTen(conversations, async ({ sessions }) => {
      const texts = sessions.flatMap((turns) =>
        turns.map((_, at) =>
          turns
            .slice(Math.max(0, at - reach), at + reach + 1)
            .map(({ text }) => text)
            .join("\n"),
        ),
      );
      await embedder.embed(texts);
      const memory = await openMem0(dir, closing, embedder);
      const turns = sessions.flat();
      const turnOf = new Map((await memory.add(texts)).map((id, at) => [id, turns[at].id]));
      return async (question) => (await memory.search(question)).map((id) => turnOf.get(id) ?? "");
    });
  // mem0 does not rank by who spoke or when, so this shows how much of the lead is owed to those.
  const anonymous = conversations.map(({ sessions, questions }) => ({
    questions,
    sessions: sessions.map((turns) =>
      turns.map((turn) => ({ ...turn, speaker: "Unnamed", saidAt: "2000-01-01T00:00:00.000Z" })),
    ),
  }));

  const [plain, embedded] = [await knack(undefined), await knack(embedder)];
  const [alone, withNeighbours] = [await mem0(0), await mem0(1)];
  const lead = embedded - Math.max(alone, withNeighbours);
  return [
    measured("Questions", conversations.flatMap(({ questions }) => questions).length),
    atLeast("Recall@10, Knack with no embeddings (%)", plain, 70),
    atLeast("Recall@10, Knack with embeddings (%)", embedded, 76),
    measured("Recall@10, the same without speakers' and dates' fields (%)", await knack(embedder, anonymous)),
    measured("Recall@10, mem0 (%)", alone),
    measured("Recall@10, mem0 with neighbouring turns (%)", withNeighbours),
    { name: "Lead over mem0's better figure (points)", value: lead, target: "above 0", met: lead > 0 },
  ];
}

async function searchFigures(dir: string, conversations: Conversation[], embedder: Embedder): Promise<Figure[]> {
  const { knack, mem0, knackWide, knackSlow } = await timeSearch(dir, conversations, embedder, 100_000);
  return [
    measured("Search of 100,000 notes, Knack (median ms)", knack),
    measured("Search of 100,000 notes, mem0, same questions (median ms)", mem0),
    atLeast("Times faster than mem0", mem0 / knack, 50),
    measured("Knack over about 200 questions (median ms)", knackWide),
    measured("Knack over about 200 questions (95th percentile ms)", knackSlow),
  ];
}

async function factFigures(dir: string): Promise<Figure[]> {
  const [few, many] = await timeLookUps(dir, [10_000, 1_000_000]);
  return [
    measured("Fact look-up among 10,000 (median ms)", few),
    measured("Fact look-up among 1,000,000 (median ms)", many),
    atMost("Slowdown from 10,000 to 1,000,000 facts", many / few, 2),
  ];
}

/** `memory DATA [--only recall|search|facts]` */
export default async function memory(args: string[]): Promise<Figure[]> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { only: { type: "string" } } });
  if (values.only && !PARTS.includes(values.only))
    throw new KnackError("usage", `--only takes one of ${PARTS.join(", ")}.`);
  const isWanted = (part: string): boolean => (values.only ?? part) === part;
  const dir = mkdtempSync(join(tmpdir(), "knack-bench-"));
  const figures: Figure[] = [];
  try {
    if (isWanted("recall") || isWanted("search")) {
      const conversations = readConversations(positionals[0]);
      const embedder = await loadMiniLm();
      // The embedder keeps what it has embedded, so no timed search waits for it.
      await embedder.embed(
        conversations.flatMap(({ sessions, questions }) => [...sessions.flat(), ...questions].map(({ text }) => text)),
      );
      if (isWanted("recall")) figures.push(...(await recallFigures(dir, conversations, embedder)));
      if (isWanted("search")) figures.push(...(await searchFigures(dir, conversations, embedder)));
    }
    if (isWanted("facts")) figures.push(...(await factFigures(dir)));
    return figures;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
