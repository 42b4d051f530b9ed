import type { Command } from "commander";
import type { App } from "../app/app.ts";
import { KnackError } from "../base/errors.ts";
import { Audience, type Block } from "../base/task.ts";
import { OPERATOR_AS_OWNER } from "../library/scope.ts";
import type { Viewer } from "../memory/index.ts";
import { Scope } from "../memory/records.ts";
import { toText } from "../method/render.ts";
import { type JsonOption, openBare, print, printing, readSettings } from "./command.ts";

export interface MemoryOptions extends JsonOption {
  audience: string;
}

/** `api` is memory's own module, loaded late so that `--help` does not wait for it. */
export interface Session {
  app: App;
  api: typeof import("../memory/index.ts");
  viewer: Viewer;
}

/** Adds a command that reads or writes for one audience. */
export function addressed(parent: Command, usage: string, description: string): Command {
  return printing(parent, usage, description).option("--audience <who>", "team, channel:ID or person:ID", "team");
}

/** Runs one command as the operator, and prints its value or its text. */
export async function withMemory(
  options: JsonOption & Partial<MemoryOptions>,
  work: (session: Session) => Promise<[value: unknown, shown: string | Block[]]>,
): Promise<void> {
  const audience = Audience.safeParse(options.audience ?? "team").data;
  if (!audience) throw new KnackError("usage", "--audience must be team, channel:ID or person:ID.");
  await using app = await openBare(readSettings());
  const api = await import("../memory/index.ts");
  const [value, shown] = await work({ app, api, viewer: { person: OPERATOR_AS_OWNER, audience } });
  print(options, value, typeof shown === "string" ? shown : toText(shown));
}

export function readList(text: string | undefined): string[] {
  return (text ?? "")
    .toLowerCase()
    .split(/[\s,#]+/)
    .filter(Boolean);
}

export function readScopes(text: string): Scope[] {
  const scopes = text === "all" ? Scope.options : Scope.array().min(1).safeParse(readList(text)).data;
  if (!scopes) throw new KnackError("usage", `The scopes are ${Scope.options.join(", ")} and all.`);
  return scopes;
}
