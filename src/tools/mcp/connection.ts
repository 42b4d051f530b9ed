import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { KnackError, messageOf, ServiceError } from "../../base/errors.ts";
import { thoseThatHold } from "../../base/json.ts";
import { readText, shorten } from "../../base/text.ts";
import { parseDocumentAs, type Problem } from "../../method/document.ts";
import { Scope } from "../../method/profile.ts";

const BUILT_IN = ["stripe", "intercom", "slack", "knack"];

const text = z.string();
const patterns = (...usual: string[]): z.ZodDefault<z.ZodArray<z.ZodString>> => z.array(z.string()).default(usual);

const Server = z.strictObject({
  command: z.string().min(1).optional(),
  args: z.array(text).default([]),
  env: z.record(z.string(), text).default({}),
  url: z
    .string()
    .regex(/^(https?:\/\/|\$\{)/, "must start with http:// or https://")
    .optional(),
  headers: z.record(z.string(), text).default({}),
  scope: Scope.omit({ owners: true, tools: true }).prefault({}),
  /** Every other tool counts as a write, whatever the server says of it. */
  reads: z.array(z.string()).default([]),
  /** With a list, the server's other tools are left out. */
  only: z.array(z.string()).optional(),
  fields: z
    .strictObject({
      ids: patterns("id"),
      personal: patterns("name", "email"),
      money: patterns("amount"),
      links: patterns(),
      team: patterns("status", "state", "type"),
    })
    .prefault({}),
  notes: z.string().default(""),
  timeoutMs: z.int().min(1).default(30_000),
});
export type Server = z.infer<typeof Server>;

const ToolsFile = z.strictObject({
  servers: z.record(z.string().regex(/^[a-z][a-z\d_-]*$/i, "Use letters, digits, - and _"), Server),
});

function problemsOf({ servers }: z.infer<typeof ToolsFile>): Problem[] {
  return Object.entries(servers).flatMap(([name, { command, url, env, args, headers }]) => {
    const faults: [boolean, string][] = [
      [BUILT_IN.includes(name.toLowerCase()), "that name is taken by Knack's own tools"],
      [(command === undefined) === (url === undefined), "give either a command or a url"],
      [!command && Object.keys({ ...env, ...args }).length > 0, "env and args go with a command"],
      [!url && Object.keys(headers).length > 0, "headers go with a url"],
    ];
    return thoseThatHold(faults).map((message) => ({ path: ["servers", name], message }));
  });
}

export async function readToolsFile(path: string): Promise<Record<string, Server>> {
  try {
    return parseDocumentAs(ToolsFile, path, await readText(path), problemsOf, (key) => key !== "timeoutMs").servers;
  } catch (error) {
    throw new KnackError("usage", `KNACK_TOOLS_FILE cannot be used:\n${messageOf(error)}`, { cause: error });
  }
}

const LONGEST_HANDSHAKE_MS = 15_000;
const LONGEST_CAUSE = 300;
/** A shorter value is no secret, and hiding it would garble the message. */
const SHORTEST_SECRET = 6;

export interface LaunchContext {
  /** Where a command starts: the folder of the settings file. */
  dir: string;
  /** Only the variables that the file names as `${NAME}` are read. */
  env: Record<string, string | undefined>;
}

export interface Connection {
  /** Connects if need be. Any failure is a `KnackError` that names the server. */
  use<T>(work: (client: Client) => Promise<T>): Promise<T>;
  /** A server's own words, made fit to show. */
  quote(text: string): string;
  close(): Promise<void>;
}

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError ||
  error instanceof UnauthorizedError ||
  (error instanceof SdkHttpError && [401, 403].includes(error.status));

export function createConnection(name: string, server: Server, { dir, env }: LaunchContext): Connection {
  const secrets = new Set<string>();
  let opening: Promise<Client> | undefined;

  function expand(text: string): string {
    return text.replaceAll(/\$\{(\w+)\}/g, (_whole, variable: string) => {
      const value = env[variable];
      if (!value) throw new KnackError("refused", `The MCP server "${name}" needs ${variable} in the environment.`);
      if (value.length >= SHORTEST_SECRET) secrets.add(value);
      return value;
    });
  }
  const expandAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(value)]));
  const quote = (text: string): string =>
    shorten(
      [...secrets].reduce((rest, secret) => rest.replaceAll(secret, "…"), text),
      LONGEST_CAUSE,
    );

  function transport(): Transport {
    const { command, args, url = "", headers } = server;
    if (!command)
      return new StreamableHTTPClientTransport(new URL(expand(url)), { requestInit: { headers: expandAll(headers) } });
    // The SDK adds PATH, HOME and the like, and nothing else of Knack's environment. A server's log may quote records.
    const start = { command: expand(command), args: args.map(expand), env: expandAll(server.env) };
    return new StdioClientTransport({ ...start, cwd: dir, stderr: "ignore" });
  }

  async function open(): Promise<Client> {
    const client = new Client({ name: "knack", version: "1" }, { logger: {}, versionNegotiation: { mode: "auto" } });
    try {
      await client.connect(transport(), { timeout: Math.min(server.timeoutMs, LONGEST_HANDSHAKE_MS) });
      return client;
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  async function drop(which: Promise<Client> | undefined): Promise<void> {
    if (opening === which) opening = undefined;
    await which?.then((client) => client.close()).catch(() => undefined);
  }

  return {
    async use<T>(work: (client: Client) => Promise<T>): Promise<T> {
      const current = (opening ??= open());
      let isOpen = false;
      try {
        const client = await current;
        isOpen = true;
        return await work(client);
      } catch (error) {
        const isTransient = !(error instanceof KnackError) && !isRefusal(error);
        // The next call starts afresh, so that a server which has come back is found again.
        if (isTransient || !isOpen) await drop(current);
        if (error instanceof KnackError) throw error;
        const what = isTransient ? "did not answer" : "refused";
        throw new ServiceError(`The MCP server ${name} ${what}: "${quote(messageOf(error))}"`, { isTransient });
      }
    },
    quote,
    close: () => drop(opening),
  };
}
