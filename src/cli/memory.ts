import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import { KnackError, messageOf } from "../base/errors.ts";
import { readText } from "../base/text.ts";
import type { Labels } from "../memory/keep.ts";
import type { Imported } from "../memory/notes/add.ts";
import { readCount } from "./command.ts";
import { addMemoryCareCommands } from "./memory-care.ts";
import { addressed, type MemoryOptions, readList, readScopes, withMemory } from "./memory-open.ts";

const MARKDOWN = /\.(md|markdown)$/i;
const DOCUMENT = /\.(md|markdown|txt|text)$/i;

type LabelOptions = MemoryOptions & { tag?: string; consent?: string };

function labelsOf({ tag, consent }: LabelOptions): Labels {
  return { tags: readList(tag), consent: consent === undefined ? undefined : ["keep", ...readScopes(consent)] };
}

function remember(words: string[], options: LabelOptions): Promise<void> {
  return withMemory(options, async ({ app, api, viewer }) => {
    const text = words.join(" ").replace(/^that /i, "");
    const kept = await api.remember(app.memory, viewer, text, labelsOf(options));
    return [kept, kept.receipt];
  });
}

function about(
  words: string[],
  options: MemoryOptions & { during?: string; knownOn?: string; tokens?: string },
): Promise<void> {
  return withMemory(options, async ({ app: { memory }, api, viewer }) => {
    const during =
      options.during === undefined ? undefined : api.readPeriod(options.during, memory.clock(), { isPast: true });
    const knownAt = options.knownOn === undefined ? undefined : api.readKnownAt(options.knownOn, memory.clock());
    if ((options.during !== undefined && !during) || (options.knownOn !== undefined && !knownAt))
      throw new KnackError("usage", "Give a day, a month, a quarter or a year, such as 2026-11-01 or Q3.");
    const tokens = options.tokens === undefined ? undefined : readCount("--tokens", options.tokens);
    const knowledge = await api.knowledgeAbout(memory, viewer, words.join(" ") || undefined, {
      during,
      knownAt,
      tokens,
    });
    return [knowledge, api.knowledgeBlocks(knowledge)];
  });
}

function forget(words: string[], options: MemoryOptions): Promise<void> {
  return withMemory(options, async ({ app, api, viewer }) => {
    const result = await api.forget(app.memory, viewer, words.join(" "));
    if (result.kind !== "forgotten") process.exitCode = 1;
    return [result, api.forgettingBlocks(result, "knack memory")];
  });
}

function show(id: string, options: MemoryOptions): Promise<void> {
  return withMemory(options, async ({ app, api, viewer }) => {
    const item = await api.inspect(app.memory, viewer, id);
    if (!item) throw new KnackError("refused", `There is no ${id} that this audience may read.`);
    const shown = item.kind === "note" ? { ...item, embedding: item.embedding?.model ?? null } : item;
    return [shown, JSON.stringify(shown, null, 2)];
  });
}

/** A document is named by its path from the folder that was given, so that it is the same one from anywhere. */
async function documentsAt(path: string): Promise<{ name: string; path: string }[]> {
  const name = basename(resolve(path));
  if (!(await stat(path)).isDirectory()) {
    if (!DOCUMENT.test(path)) throw new Error("only .md and .txt files can be imported");
    return [{ name, path }];
  }
  const inside = (await readdir(path, { recursive: true })).map((file) => file.replaceAll("\\", "/"));
  const files = inside.filter((file) => DOCUMENT.test(file) && !/(^|\/)(\.|node_modules\/)/.test(file)).sort();
  if (files.length === 0) throw new Error("it holds no .md or .txt file");
  return files.map((file) => ({ name: `${name}/${file}`, path: join(path, file) }));
}

async function importPaths(paths: string[], options: LabelOptions): Promise<void> {
  // Everything is read first, so that one bad path imports nothing.
  const documents = new Map<string, string>();
  for (const given of paths) {
    try {
      for (const { name, path } of await documentsAt(given)) {
        const text = await readText(path);
        if (text.includes("\0")) throw new Error(`${name} is not a text file`);
        if (documents.has(name)) throw new Error(`another file is also named ${name}; give the folder above both`);
        documents.set(name, text);
      }
    } catch (error) {
      throw new KnackError("usage", `${given} cannot be imported: ${messageOf(error)}.`, { cause: error });
    }
  }
  await withMemory(options, async ({ app, api, viewer }) => {
    const results: Imported[] = [];
    for (const [name, text] of documents) {
      const format = MARKDOWN.test(name) ? "markdown" : "text";
      results.push(await api.importDocument(app.memory, viewer, { name, text, format, ...labelsOf(options) }));
    }
    const lines = results.map(
      ({ name, added, unchanged, removed }) => `${name}: ${added} added, ${unchanged} unchanged, ${removed} removed`,
    );
    return [results, lines.join("\n")];
  });
}

export function addMemoryCommands(program: Command): void {
  const memory = program.command("memory").description("facts and notes");
  const labelled = (command: Command): Command =>
    command
      .option("--tag <tags>", "tags, with commas between them")
      .option("--consent <scopes>", "only these of work, share and model");
  labelled(addressed(memory, "remember <words...>", "keep a fact or a note")).action(remember);
  addressed(memory, "about [words...]", "tell what is known about a name or a topic, with sources")
    .alias("search")
    .option("--during <period>", "what was true then, such as Q3")
    .option("--known-on <day>", "what had been learned by then")
    .option("--tokens <count>", "the budget for the answer")
    .action(about);
  addressed(memory, "forget <words...>", 'forget one thing, or "everything about NAME"').action(forget);
  addressed(memory, "show <id>", "show every field of a fact or a note").action(show);
  labelled(addressed(memory, "import <paths...>", "turn Markdown and text files into notes")).action(importPaths);
  addMemoryCareCommands(memory);
}
