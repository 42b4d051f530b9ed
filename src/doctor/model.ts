import { z } from "zod";
import { createEmbedder, createModel, type ModelOptions } from "../model/openai.ts";
import type { Settings } from "../app/settings.ts";
import { errorOf, failure, type Finding, ok, skipped } from "./finding.ts";

/** The answer's shape is in the schema alone, so a server that drops the schema cannot pass. */
const Proof = z.object({ self_test: z.enum(["schema_was_followed"]) });
const ONCE = { retries: 0, firstDelayMs: 0, longestWaitMs: 0 };
const HELLO = { instructions: "Answer in one word.", turns: [{ role: "user" as const, content: "Are you ready?" }] };

const modelFailure = (error: unknown, fix: string): Finding => failure(error, fix, "OPENAI_BASE_URL");

async function examineChat(options: ModelOptions): Promise<Finding[]> {
  const model = createModel(options);
  const silence = await errorOf(model.chooseTools({ ...HELLO, tools: [] }));
  if (silence) return [modelFailure(silence, "Check OPENAI_API_KEY, OPENAI_BASE_URL and KNACK_MODEL.")];
  const misshapen = await errorOf(model.ask({ ...HELLO, purpose: "doctor", reply: Proof }));
  return [
    ok(`The model ${model.name} answers.`),
    misshapen
      ? modelFailure(misshapen, "Set KNACK_MODEL to a model that has structured output (json_schema) on this server.")
      : ok("It follows a JSON Schema."),
  ];
}

async function examineEmbeddings(options: ModelOptions): Promise<Finding> {
  return createEmbedder(options)
    .embed(["Are you ready?"])
    .then(([vector]) => ok(`The embedding model ${options.model} gives vectors of ${vector?.length} numbers.`))
    .catch((error: unknown) =>
      modelFailure(error, "Set KNACK_EMBEDDING_MODEL to an embedding model of this server, or unset it."),
    );
}

export async function examineModel({ model }: Settings): Promise<Finding[]> {
  if (!model)
    return [skipped("OPENAI_API_KEY and OPENAI_BASE_URL are not set. Methods run, but no model revises them.")];
  const options = { ...model, backoff: ONCE };
  const { embeddingModel } = model;
  return [
    ...(await examineChat(options)),
    embeddingModel
      ? await examineEmbeddings({ ...options, model: embeddingModel })
      : skipped("KNACK_EMBEDDING_MODEL is not set, so memory recalls by words alone."),
  ];
}
