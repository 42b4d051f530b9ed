import { z } from "zod";
import { createEmbedder, createModel, type ModelOptions } from "../model/openai.ts";
import type { Settings } from "../app/settings.ts";
import { type Finding, ok, probe, skipped } from "./finding.ts";

/** The answer's shape is in the schema alone, so a server that drops the schema cannot pass. */
const Proof = z.object({ self_test: z.enum(["schema_was_followed"]) });
const ONCE = { retries: 0, firstDelayMs: 0, longestWaitMs: 0 };
const HELLO = { instructions: "Answer in one word.", turns: [{ role: "user" as const, content: "Are you ready?" }] };

async function examineChat(options: ModelOptions): Promise<Finding[]> {
  const model = createModel(options);
  const hello = model.chooseTools({ ...HELLO, tools: [] }).then(() => ok(`The model ${model.name} answers.`));
  const answers = await probe(hello, "Check OPENAI_API_KEY, OPENAI_BASE_URL and KNACK_MODEL.", "OPENAI_BASE_URL");
  if (answers.status !== "ok") return [answers];
  const proof = model.ask({ ...HELLO, purpose: "doctor", reply: Proof }).then(() => ok("It follows a JSON Schema."));
  const fix = "Set KNACK_MODEL to a model that has structured output (json_schema) on this server.";
  return [answers, await probe(proof, fix, "OPENAI_BASE_URL")];
}

function examineEmbeddings(options: ModelOptions): Promise<Finding> {
  const found = createEmbedder(options)
    .embed(["Are you ready?"])
    .then(([vector]) => ok(`The embedding model ${options.model} gives vectors of ${vector?.length} numbers.`));
  return probe(
    found,
    "Set KNACK_EMBEDDING_MODEL to an embedding model of this server, or unset it.",
    "OPENAI_BASE_URL",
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
