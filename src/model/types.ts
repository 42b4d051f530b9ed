import type { z } from "zod";
import type { JsonObject } from "../base/json.ts";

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
}

export interface RequestedCall {
  id: string;
  name: string;
  /** As the model wrote it, so that the caller can hand a parse error back. */
  argumentsText: string;
}

export type ToolTurn =
  | { role: "user"; content: string }
  | { role: "assistant"; content: string | null; calls: RequestedCall[] }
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
  chooseTools(question: ToolQuestion): Promise<Reply<{ content: string | null; calls: RequestedCall[] }>>;
}

export interface Embedder {
  readonly name: string;
  /** Unit vectors, in the order of the texts. */
  embed(texts: string[]): Promise<Float32Array[]>;
}
