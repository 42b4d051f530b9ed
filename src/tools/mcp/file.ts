import { z } from "zod";
import { KnackError, messageOf } from "../../base/errors.ts";
import { thoseThatHold } from "../../base/lists.ts";
import { readText } from "../../base/text.ts";
import { parseDocumentAs, type Problem } from "../../method/document.ts";
import { Scope } from "../../method/profile.ts";

const BUILT_IN = ["stripe", "intercom", "slack", "knack"];

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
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
    .strictObject({ ids: patterns("id"), personal: patterns("name", "email"), money: patterns("amount") })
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
    return parseDocumentAs(ToolsFile, path, await readText(path), problemsOf).servers;
  } catch (error) {
    throw new KnackError("usage", `KNACK_TOOLS_FILE cannot be used:\n${messageOf(error)}`, { cause: error });
  }
}
