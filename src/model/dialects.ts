// How the servers that speak OpenAI's APIs differ. docs/models.md gives the source of each entry.
import type { JsonObject } from "../base/json.ts";

export interface Dialect {
  /** Tried on the base URL's host and port, unless a dialect is named in the settings. */
  host?: RegExp;
  api: "responses" | "chat";
  /** Added to each request. */
  fields: JsonObject;
  mostTools: number;
  longestToolDescription: number;
  /** The server ignores the reply's schema, or enforces it without showing it to the model. */
  needsSchemaInPrompt: boolean;
  /** Where it lists the context of each loaded model, and what that is unless somebody has changed it. */
  context?: { path: string; usualTokens: number };
  /** What to do about a prompt that is too long. */
  moreContext: string;
}

const COMPATIBLE: Dialect = {
  api: "chat",
  fields: { store: false },
  mostTools: 128,
  longestToolDescription: Infinity,
  needsSchemaInPrompt: false,
  moreContext: "Choose a model with a larger context, or give this one more.",
};

const DIALECTS = {
  // Newer models refuse tools in Chat Completions. The short descriptions let this entry serve Azure's Responses API too.
  openai: { ...COMPATIBLE, host: /(^|\.)api\.openai\.com$/, api: "responses", longestToolDescription: 1024 },
  azure: { ...COMPATIBLE, host: /\.azure\.(com|us|cn)$/, longestToolDescription: 1024 },
  // It refuses a field that it does not know, and `store` is one.
  gemini: { ...COMPATIBLE, host: /\.googleapis\.com$/, fields: {} },
  anthropic: { ...COMPATIBLE, host: /^api\.anthropic\.com$/, needsSchemaInPrompt: true },
  // Unless told otherwise, it may pick a provider that ignores the schema.
  openrouter: {
    ...COMPATIBLE,
    host: /^openrouter\.ai$/,
    fields: { store: false, provider: { require_parameters: true } },
  },
  ollama: {
    ...COMPATIBLE,
    host: /:11434$/,
    needsSchemaInPrompt: true,
    context: { path: "../api/ps", usualTokens: 4096 },
    moreContext: "Start Ollama with OLLAMA_CONTEXT_LENGTH=64000.",
  },
  "llama.cpp": {
    ...COMPATIBLE,
    needsSchemaInPrompt: true,
    moreContext: "Start llama-server with a larger --ctx-size.",
  },
  compatible: COMPATIBLE,
} satisfies Record<string, Dialect>;

export type DialectName = keyof typeof DIALECTS;
export const DIALECT_NAMES = Object.keys(DIALECTS) as DialectName[];

export const OPENAI_URL = "https://api.openai.com/v1";

interface Server {
  baseUrl?: string | undefined;
  dialect?: DialectName | undefined;
}

export function dialectOf({ baseUrl = OPENAI_URL, dialect }: Server): Dialect & { name: DialectName } {
  const table: Record<DialectName, Dialect> = DIALECTS;
  const { host } = new URL(baseUrl);
  const name = dialect ?? DIALECT_NAMES.find((each) => table[each].host?.test(host)) ?? "compatible";
  return { ...table[name], name };
}
