import type { z } from "zod";
import { type Backoff, KnackError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { DialectName } from "./dialects.ts";

export interface ModelOptions {
  apiKey?: string | undefined;
  baseUrl?: string | undefined;
  /** By default it follows from the base URL. */
  dialect?: DialectName | undefined;
  model: string;
  contextTokens?: number | undefined;
  /** For one attempt, from the request to the last byte of the reply. */
  timeoutMs: number;
  /** Hears of every attempt that may have been paid for, usable or not. */
  onUsage?: (usage: Usage, purpose: string) => void | Promise<void>;
  /** Throw here to stop an attempt before anything is sent. */
  beforeCall?: (purpose: string) => void | Promise<void>;
  backoff?: Backoff;
}

export interface Turn {
  role: "user" | "assistant";
  content: string;
}

export interface Question<T> {
  /** Names the kind of call, such as "read_correction". It is also the name of the reply's schema. */
  purpose: string;
  instructions: string;
  turns: Turn[];
  /** An object schema that strict structured output accepts: no optional fields, records or bounds. */
  reply: z.ZodType<T>;
  /** The reply holds code, which takes minutes to write, so it gets several times the usual time. */
  isLong?: boolean;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface Reply<T> {
  value: T;
  usage: Usage;
}

export interface OfferedTool {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
  /** With this, it is one line of the instructions, which is a third of the length of a tool of its own. */
  signature?: string | undefined;
}

export interface RequestedCall {
  id: string;
  name: string;
  /** As the model wrote it, so that the caller can hand a parse error back. */
  argumentsText: string;
  echo?: Echo;
}

/** What a server wants back unread with the next turn, such as its signed or encrypted reasoning. */
type Echo = JsonObject;

export interface AssistantTurn {
  content: string | null;
  calls: RequestedCall[];
  echo?: Echo;
}

export type ToolTurn =
  | { role: "user"; content: string }
  | ({ role: "assistant" } & AssistantTurn)
  | { role: "tool"; callId: string; content: string };

export interface ToolQuestion {
  instructions: string;
  turns: ToolTurn[];
  tools: OfferedTool[];
  signal?: AbortSignal;
}

/** Both calls retry outages themselves. They throw a `ServiceError`, or a "model" `KnackError` for an unusable reply. */
export interface Model {
  readonly name: string;
  ask<T>(question: Question<T>): Promise<Reply<T>>;
  chooseTools(question: ToolQuestion): Promise<Reply<AssistantTurn>>;
}

export interface Embedder {
  readonly name: string;
  /** Unit vectors, in the order of the texts. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** Unlike other unusable replies, the model can do better once it is told. */
export class ReplyTooLong extends KnackError {}
