import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { Person, Task } from "../../src/base/task.ts";
import { memoryCommand } from "../../src/inbox/memory-commands.ts";
import { openMemory } from "../../src/memory/index.ts";
import { toText } from "../../src/method/render.ts";
import type { Embedder, Model } from "../../src/model/types.ts";
import { openStore } from "../../src/store/store.ts";
import { createRecollection } from "../../src/work/recollection.ts";

export const kim = Person.parse({ id: "U0KIM", name: "Kim Okafor", email: "kim@team.example" });
export const raj = Person.parse({ id: "U0RAJ", name: "Raj Patel", userGroups: ["S0LEGAL"] });
export const ada = Person.parse({ id: "U0ADA", name: "Ada Moreau", isAdmin: true });
export const inPublic = { person: kim, audience: "team" };

export interface Where {
  as?: Person;
  in?: "public" | "private" | "dm";
  thread?: string;
  earlier?: Task["earlier"];
}

export interface Setup {
  model?: Model;
  embedder?: Embedder;
  vocabulary?: string | Buffer;
  workspace?: string;
  dataDir?: string;
  databaseUrl?: string;
}

const TOPICS = [
  /refund|money back|reimburs/i,
  /holiday|vacation|time off/i,
  /password|sign in|log in/i,
  /shipping|parcel|delivery/i,
];

/** A stand-in that knows four topics. Any other text points its own way. */
export function topicEmbedder() {
  const seen: string[] = [];
  const embed = async (texts: string[]) =>
    texts.map((text) => {
      const topic = TOPICS.findIndex((pattern) => pattern.test(text));
      const vector = new Float32Array(256);
      vector[topic >= 0 ? topic : TOPICS.length + (seen.length % 250)] = 1;
      seen.push(text);
      return vector;
    });
  return { name: "topics", embed, seen };
}

let taskCount = 0;

/** Memory on the real store, with a clock that the test moves. */
export async function startMemory(setup: Setup = {}) {
  const { workspace = "default", databaseUrl, dataDir = mkdtempSync(join(tmpdir(), "knack-memory-")) } = setup;
  let now = new Date("2026-11-05T10:00:00Z");
  const clock = () => now;
  const logged: string[] = [];
  const log = pino({ level: "trace" }, { write: (line) => void logged.push(line) });
  const store = await openStore({ dataDir, workspace, databaseUrl, clock, log });

  function open({ model, embedder, vocabulary }: Setup) {
    const vocabularyFile = vocabulary === undefined ? undefined : join(dataDir, "vocabulary.yaml");
    if (vocabularyFile) writeFileSync(vocabularyFile, vocabulary);
    return openMemory({ store, model, embedder, clock, log, vocabularyFile });
  }

  function task(text: string, { as = kim, in: place = "public", thread, earlier }: Where = {}) {
    const id = `task_${++taskCount}`;
    const [channel, audience] = {
      public: ["C0OPEN", "team"],
      private: ["C0SECRET", "channel:C0SECRET"],
      dm: [`D${as.id}`, `person:${as.id}`],
    }[place];
    const at = { surface: "slack", channel, thread: thread ?? id };
    return Task.parse({ id, asker: as, place: at, audience, text, earlier, createdAt: now.toISOString() });
  }

  const knack = {
    store,
    dataDir,
    logged,
    task,
    memory: await open(setup),
    get loop() {
      return createRecollection(knack.memory);
    },
    /** The reply as text, or undefined if the message is not for memory. */
    async say(text: string, where?: Where) {
      const message = await memoryCommand(knack.memory)(task(text, where));
      return message && toText(message.blocks);
    },
    recall: (text: string, where?: Where) => knack.loop.beforeRun(task(text, where)),
    setTime: (time: string) => void (now = new Date(time)),
    passDays: (days: number) => void (now = new Date(now.getTime() + days * 86_400_000)),
    async restart(changed: Setup = {}, meanwhile?: () => unknown) {
      await knack.memory.close();
      await meanwhile?.();
      knack.memory = await open(changed);
    },
    async [Symbol.asyncDispose]() {
      await store.close();
      await knack.memory.close();
      if (!setup.dataDir) rmSync(dataDir, { recursive: true, force: true });
    },
  };
  return knack;
}

export const changeIn = (reply: string | undefined) => /chg_\w+/.exec(reply ?? "")?.[0] ?? "no change";
