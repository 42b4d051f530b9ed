import { dirname, resolve } from "node:path";
import { type CallToolResult, fromJsonSchema } from "@modelcontextprotocol/client";
import { z } from "zod";
import { messageOf, ServiceError } from "../../base/errors.ts";
import { type Json, JsonObject, requireShallow, toJson, tryJson } from "../../base/json.ts";
import { defineTool, type Tool } from "../../method/tool.ts";
import type { Table } from "../../store/table.ts";
import { type Connection, createConnection, type LaunchContext, readToolsFile, type Server } from "./connection.ts";

/** What a server says of one of its tools. */
const Listed = z.object({ name: z.string(), description: z.string().default(""), inputSchema: JsonObject });
type Listed = z.infer<typeof Listed>;

interface Source {
  name: string;
  server: Server;
  connection: Connection;
  /** Records that a write is about to be sent. Resolves to false if it has been before. */
  claim(marker: string): Promise<boolean>;
}

function listTools({ connection, server }: Source): Promise<Listed[]> {
  return connection.use(async (client) => {
    const { tools } = await client.listTools(undefined, { timeout: server.timeoutMs, cacheMode: "refresh" });
    return z.array(Listed).parse(tools);
  });
}

/** zod loses what these require, and then refuses valid arguments or passes invalid ones. */
function isBeyondZod(schema: JsonObject): boolean {
  return ["anyOf", "allOf", "$ref"].some((key) => key in schema) || /"(oneOf|not|if)":/.test(JSON.stringify(schema));
}

const Issues = z.object({ issues: z.array(z.object({ message: z.string() })) });

/** The model is shown the server's own schema, and the SDK's validator checks the arguments against it. */
function checkedBySdk(inputSchema: JsonObject): z.ZodType {
  const { $id: _id, id: _oldId, ...shown } = inputSchema;
  let validate: ((args: unknown) => unknown) | undefined;
  try {
    validate = fromJsonSchema(inputSchema)["~standard"].validate;
  } catch {
    // The server still checks what no validator here can read.
  }
  return z
    .unknown()
    .superRefine((args, context) => {
      for (const { message } of Issues.safeParse(validate?.(args)).data?.issues ?? []) context.addIssue(message);
    })
    .meta({ ...shown, type: "object" });
}

function inputOf({ inputSchema }: Listed): z.ZodType {
  if (isBeyondZod(inputSchema)) return checkedBySdk(inputSchema);
  try {
    return z.fromJSONSchema(inputSchema);
  } catch {
    return checkedBySdk(inputSchema);
  }
}

function textOf({ content }: CallToolResult): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

function dataOf(result: CallToolResult): Json {
  if (result.structuredContent !== undefined)
    return toJson(requireShallow("The tool's result", result.structuredContent));
  const text = textOf(result);
  const data = tryJson(text, "The tool's result");
  return data === undefined ? { text } : toJson(data);
}

async function call({ name, server, connection }: Source, tool: string, args: unknown): Promise<Json> {
  const result = await connection.use((client) =>
    client.callTool({ name: tool, arguments: JsonObject.parse(args) }, { timeout: server.timeoutMs }),
  );
  // As a result it could be read as "there are none", and give a confident 0.
  if (result.isError)
    throw new ServiceError(`${name}.${tool} failed: "${connection.quote(textOf(result))}"`, { isTransient: false });
  return dataOf(result);
}

/** Such a write carries no marker to look for, so once it has left it is never sent again. */
async function writeOnce(source: Source, tool: string, args: unknown, marker: string): Promise<Json> {
  const inDoubt = (cause: string): ServiceError =>
    new ServiceError(`${cause} It may have gone through, so I will not send it again. Look in ${source.name}.`, {
      isTransient: false,
    });
  // A server that is plainly down is found out first, while trying again is still safe.
  await listTools(source);
  if (!(await source.claim(marker))) throw inDoubt("It was sent once already.");
  return call(source, tool, args).catch((error: unknown) => {
    throw inDoubt(`${messageOf(error)}.`);
  });
}

function toTool(source: Source, listed: Listed): Tool {
  const { reads, notes, fields, scope } = source.server;
  const isRead = reads.includes(listed.name);
  return defineTool({
    name: `${source.name}.${listed.name}`,
    description: listed.description,
    effect: isRead ? "read" : "write",
    input: inputOf(listed),
    notes,
    hasNotesOnCalling: true,
    fields,
    scope,
    run: (args, { marker }) =>
      isRead ? call(source, listed.name, args) : writeOnce(source, listed.name, args, marker),
  });
}

/** Small named values that outlive the process. */
type Marks = Pick<Table<Json>, "get" | "put" | "add">;

export interface McpServers {
  tools: Tool[];
  /** Servers that did not answer, and tools that the file names but no server has. */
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
export async function openMcpServers(file: string, marks: Marks, env: LaunchContext["env"]): Promise<McpServers> {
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
