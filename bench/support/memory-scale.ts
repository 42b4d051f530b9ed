import { sql } from "kysely";
import { guarded } from "../../src/memory/guard.ts";
import { findNotes, inspect, knowledgeAbout, type Memory, remember } from "../../src/memory/index.ts";
import { addNotes } from "../../src/memory/notes/add.ts";
import type { Fact, Note } from "../../src/memory/records.ts";
import { pack } from "../../src/memory/search/engine.ts";
import { factColumns } from "../../src/memory/tables.ts";
import { namedEntity, keywordsOf } from "../../src/memory/words.ts";
import type { Embedder } from "../../src/model/types.ts";
import { draftOf, openKnack, READER } from "./knack-memory.ts";
import type { Conversation, Turn } from "./locomo.ts";
import { openMem0 } from "./mem0.ts";

const BATCH = 5000;
const PASSAGES_IN_A_ROW = 20;
const FACTS_A_SUBJECT = 5;
/** mem0 takes seconds for each. */
const QUESTIONS = 7;
const KNACK_QUESTIONS = 200;
const LOOK_UPS = 1000;

function quantile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? NaN;
}

/** A search that finds nothing would be quick for the wrong reason. */
async function timed(find: () => Promise<unknown[]>): Promise<number> {
  const start = performance.now();
  if ((await find()).length === 0) throw new Error("A timed search found nothing.");
  return performance.now() - start;
}

const spread = <T>(items: T[], count: number): T[] =>
  items.filter((_, at) => at % Math.ceil(items.length / count) === 0);

/** Half of one real turn and half of another, with the mean of their embeddings: embedding them all would take too long. */
function splice(turns: Turn[], vectors: Float32Array[], number: number): { turn: Turn; vector: Float32Array } {
  const first = number % turns.length;
  const second = (first + 1 + Math.floor(number / turns.length) * 37) % turns.length;
  const [head, tail] = [turns[first].text.split(" "), turns[second].text.split(" ")];
  const text = [...head.slice(0, Math.ceil(head.length / 2)), ...tail.slice(Math.ceil(tail.length / 2))].join(" ");
  const sum = vectors[first].map((value, at) => value + vectors[second][at]);
  const length = Math.hypot(...sum);
  return { turn: { ...turns[first], id: `spliced-${number}`, text }, vector: sum.map((value) => value / length) };
}

/** Milliseconds for a search of the same notes, with the questions embedded beforehand. */
export async function timeSearch(dir: string, conversations: Conversation[], embedder: Embedder, count: number) {
  await using closing = new AsyncDisposableStack();
  const turns = conversations.flatMap(({ sessions }) => sessions.flat());
  const questions = conversations.flatMap((conversation) => conversation.questions.map(({ text }) => text));
  const vectors = await embedder.embed(turns.map(({ text }) => text));
  let spliced = new Map<string, Float32Array>();
  const embed = async (texts: string[]) =>
    Promise.all(texts.map(async (text) => spliced.get(text) ?? (await embedder.embed([text]))[0]));
  const [knack, mem0] = [await openKnack(dir, closing, embedder), await openMem0(dir, closing, { ...embedder, embed })];

  const [template] = await guarded(knack, READER, { action: "import" }, (guard) =>
    addNotes(guard, [draftOf(turns[0])]),
  );
  const idOf = (number: number): string => (number === 0 ? template.id : `note_${number}`);
  for (let start = 0; start < count; start += BATCH) {
    const batch = Array.from({ length: Math.min(BATCH, count - start) }, (_, at) => splice(turns, vectors, start + at));
    spliced = new Map(batch.map(({ turn, vector }) => [turn.text, vector]));
    await mem0.add(batch.map(({ turn }) => turn.text));
    const notes = batch.map(({ turn, vector }, at): Note => {
      const number = start + at;
      const isNear = (other: number) =>
        Math.floor(other / PASSAGES_IN_A_ROW) === Math.floor(number / PASSAGES_IN_A_ROW);
      const { text, source } = draftOf(turn);
      const [before, after] = [
        [number - 1, number - 2],
        [number + 1, number + 2],
      ].map((near) => near.filter(isNear).map(idOf));
      const embedding = { model: embedder.name, vector: pack(vector) };
      return {
        ...template,
        id: idOf(number),
        text,
        source,
        learnedAt: turn.saidAt,
        keywords: keywordsOf(text),
        before,
        after,
        embedding,
      };
    });
    await guarded(knack, READER, { action: "import" }, (guard) => guard.add(notes));
  }

  const searchKnack = (question: string) => timed(() => findNotes(knack, READER, question, 10));
  const many: number[] = [];
  for (const question of spread(questions, KNACK_QUESTIONS)) many.push(await searchKnack(question));
  const [ours, theirs]: number[][] = [[], []];
  const shared = spread(questions, QUESTIONS);
  for (const question of shared) ours.push(await searchKnack(question));
  for (const question of shared) {
    // Untimed, so that the names which mem0 picks out of a question are embedded beforehand too.
    await (await openMem0(dir, closing, embedder)).search(question);
    theirs.push(await timed(() => mem0.search(question)));
  }
  return {
    knack: quantile(ours, 0.5),
    mem0: quantile(theirs, 0.5),
    knackWide: quantile(many, 0.5),
    knackSlow: quantile(many, 0.95),
  };
}

const subjectName = (number: number): string => `Firm ${number}`;

/** Rows as the store writes them, but many to a statement. Each subject has a plan and four contacts. */
async function fillWithFacts(memory: Memory, count: number): Promise<void> {
  const { database } = memory.store;
  const { ids } = await remember(memory, READER, `${subjectName(0)} is on the Growth plan`);
  const template = (await inspect(memory, READER, ids[0])) as Fact;
  const { sqlite, workspace, cipher } = database;
  if (!sqlite) throw new Error("The benchmark runs on SQLite.");
  const cacheSize = sqlite.pragma("cache_size", { simple: true });
  sqlite.pragma("cache_size = -1000000");
  const insert = sqlite.prepare(`
    insert into memory_facts (workspace, id, revision, created_at, body, subject, name, first_word, alias, thread, audience)
    values (@workspace, @id, 1, @at, @body, @subject, @name, @first_word, @alias, @thread, @audience)`);
  const subjects = count / FACTS_A_SUBJECT;
  sqlite.transaction(() => {
    // A subject's facts lie far apart, as they would after years of use.
    for (let number = 1; number < count; number++) {
      const id = `fact_${(Math.imul(number, 2_654_435_761) >>> 0).toString(16)}`;
      const contact = number >= subjects && { predicate: "contact", object: `Person ${number}` };
      const fact = { ...template, id, subject: namedEntity(subjectName(number % subjects)), ...contact };
      insert.run({
        ...factColumns(database, fact),
        workspace,
        id,
        at: fact.learnedAt,
        body: cipher.seal(JSON.stringify(fact)),
      });
    }
  })();
  sqlite.pragma(`cache_size = ${cacheSize}`);
  await sql`pragma wal_checkpoint(truncate)`.execute(database.db);
}

/** Median milliseconds to look up one subject's plan by name, for each size of store. The sizes take turns. */
export async function timeLookUps(dir: string, sizes: number[]): Promise<number[]> {
  await using closing = new AsyncDisposableStack();
  const stores: { memory: Memory; size: number; times: number[] }[] = [];
  for (const size of sizes) {
    const memory = await openKnack(dir, closing);
    await fillWithFacts(memory, size);
    stores.push({ memory, size, times: [] });
  }
  for (let turn = 0; turn < LOOK_UPS; turn++) {
    for (const { memory, size, times } of stores) {
      const name = subjectName((turn * 7919) % (size / FACTS_A_SUBJECT));
      times.push(await timed(async () => (await knowledgeAbout(memory, READER, name, { predicate: "plan" })).items));
    }
  }
  return stores.map(({ times }) => quantile(times, 0.5));
}
