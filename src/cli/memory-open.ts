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

type Outcome = Promise<[value: unknown, shown: string | Block[]]>;
type Action<Args extends unknown[]> = (this: Command, ...args: Args) => Promise<void>;

/** Runs one command as the operator, and prints its value or its text. */
export async function withMemory(
  options: JsonOption & Partial<MemoryOptions>,
  work: (session: Session) => Outcome,
): Promise<void> {
  const audience = Audience.safeParse(options.audience ?? "team").data;
  if (!audience) throw new KnackError("usage", "--audience must be team, channel:ID or person:ID.");
  await using app = await openBare(readSettings());
  const api = await import("../memory/index.ts");
  const [value, shown] = await work({ app, api, viewer: { person: OPERATOR_AS_OWNER, audience } });
  print(options, value, typeof shown === "string" ? shown : toText(shown));
}

/** A command's action. `work` gets the session, and then what Commander gives: the arguments and the options. */
export function onMemory<Args extends unknown[]>(work: (session: Session, ...args: Args) => Outcome): Action<Args> {
  return function (...args) {
    return withMemory(this.opts(), (session) => work(session, ...args));
  };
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
