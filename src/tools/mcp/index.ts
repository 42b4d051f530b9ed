import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import type { Tool } from "../../method/tool.ts";
import { createConnection, type Surroundings } from "./connection.ts";
import { readToolsFile } from "./file.ts";
import { Listed, listTools, type Source, toTool } from "./tools.ts";

/** Small named values that outlive the process. */
interface Marks {
  get(id: string): Promise<Json | undefined>;
  put(id: string, value: Json): Promise<void>;
  add(id: string, value: Json): Promise<boolean>;
}

export interface McpServers {
  tools: Tool[];
  /** Servers that did not answer, and tools that the file names in vain. */
  problems: string[];
  close(): Promise<void>;
}

/** A server that is down keeps the tools that it last listed, so that its methods can still be read and replayed. */
async function discover(source: Source, marks: Marks): Promise<Omit<McpServers, "close">> {
  const { name, server } = source;
  const key = `mcp-tools:${name}`;
  const problems: string[] = [];
  const fresh = await listTools(source).catch((error: unknown) => void problems.push(messageOf(error)));
  if (fresh) await marks.put(key, fresh);
  const listed = fresh ?? z.array(Listed).parse((await marks.get(key)) ?? []);
  const names = listed.map((tool) => tool.name);
  for (const named of fresh ? new Set([...server.reads, ...(server.only ?? [])]) : []) {
    if (!names.includes(named))
      problems.push(`The MCP server ${name} has no tool ${named}. It has: ${names.join(", ")}.`);
  }
  const wanted = listed.filter((tool) => server.only?.includes(tool.name) ?? true);
  return { tools: wanted.map((tool) => toTool(source, tool)), problems };
}

/** Throws only if the file itself is at fault. */
export async function openMcpServers(file: string, marks: Marks, env: Surroundings["env"]): Promise<McpServers> {
  const sources = Object.entries(await readToolsFile(file)).map(([name, server]): Source => ({
    name,
    server,
    connection: createConnection(name, server, { dir: dirname(resolve(file)), env }),
    claim: (marker) => marks.add(`mcp-write:${marker}`, true),
  }));
  const found = await Promise.all(sources.map((source) => discover(source, marks)));
  return {
    tools: found.flatMap(({ tools }) => tools),
    problems: found.flatMap(({ problems }) => problems),
    close: async () => void (await Promise.all(sources.map(({ connection }) => connection.close()))),
  };
}
