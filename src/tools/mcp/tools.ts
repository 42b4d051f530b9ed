import type { CallToolResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import { messageOf, ServiceError } from "../../base/errors.ts";
import { type Json, JsonObject, toJson, tryJson } from "../../base/json.ts";
import { defineTool, type Tool } from "../../method/tool.ts";
import type { Connection } from "./connection.ts";
import type { Server } from "./file.ts";

/** What a server says of one of its tools. */
export const Listed = z.object({ name: z.string(), description: z.string().default(""), inputSchema: JsonObject });
export type Listed = z.infer<typeof Listed>;

export interface Source {
  name: string;
  server: Server;
  connection: Connection;
  /** Records that a write is about to be sent. Resolves to false if it has been before. */
  claim(marker: string): Promise<boolean>;
}

export function listTools({ connection, server }: Source): Promise<Listed[]> {
  return connection.use(async (client) => {
    const { tools } = await client.listTools(undefined, { timeout: server.timeoutMs, cacheMode: "refresh" });
    return z.array(Listed).parse(tools);
  });
}

function inputOf({ inputSchema }: Listed): z.ZodType {
  try {
    return z.fromJSONSchema(inputSchema);
  } catch {
    // The model is still shown the schema, and the server holds the arguments to it.
    return z.looseObject({}).meta(inputSchema);
  }
}

function textOf({ content }: CallToolResult): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

function dataOf(result: CallToolResult): Json {
  if (result.structuredContent !== undefined) return toJson(result.structuredContent);
  const text = textOf(result);
  const data = tryJson(text);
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

export function toTool(source: Source, listed: Listed): Tool {
  const { reads, notes, fields, scope } = source.server;
  const isRead = reads.includes(listed.name);
  return defineTool({
    name: `${source.name}.${listed.name}`,
    description: listed.description,
    effect: isRead ? "read" : "write",
    input: inputOf(listed),
    notes,
    fields,
    scope,
    run: (args, { marker }) =>
      isRead ? call(source, listed.name, args) : writeOnce(source, listed.name, args, marker),
  });
}
