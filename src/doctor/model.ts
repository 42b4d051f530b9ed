import { z } from "zod";
import type { Settings } from "../app/settings.ts";
import type { Tool } from "../method/tool.ts";
import { contextTokensOf } from "../model/context.ts";
import { dialectOf } from "../model/dialects.ts";
import { createEmbedder, createModel } from "../model/openai.ts";
import type { Model, ModelOptions, OfferedTool, ToolTurn } from "../model/types.ts";
import { offer } from "../work/agent/offer.ts";
import { failed, type Finding, ok, probe, skipped, warning } from "./finding.ts";

/** The answer's shape is in the schema alone, so a server that drops the schema cannot pass. */
const Proof = z.object({ self_test: z.enum(["schema_was_followed"]) });
const SELF_TEST: OfferedTool = {
  name: "doctor.self_test",
  description: "Says whether all is well.",
  parameters: { type: "object", properties: {} },
};
const ONCE = { retries: 0, firstDelayMs: 0, longestWaitMs: 0 };
const HELLO = { instructions: "Answer in one word.", turns: [{ role: "user" as const, content: "Are you ready?" }] };
/** A revision is sent a whole method with its records. */
const TOKENS_FOR_A_REVISION = 64_000;
/** Well over the 4,096 tokens that local servers start with. */
const LONG_TEXT = "Seats, tax and credit are on line 12. ".repeat(650);
const URL_SETTING = "OPENAI_BASE_URL";
const CHOOSE_FOR_TOOLS =
  "Set KNACK_MODEL to a model that can call tools on this server, and check KNACK_MODEL_DIALECT against docs/models.md.";

/** Offers all of Knack's tools, since one schema can spoil a request, and sends a result back, which can fail apart. */
async function callTool(model: Model, tools: Tool[]): Promise<Finding> {
  const turns: ToolTurn[] = [{ role: "user", content: "Call the self_test tool, and then say what it gave." }];
  const question = {
    instructions: "This is a test of your tools.",
    turns,
    tools: [...offer(tools), SELF_TEST],
  };
  const { value } = await model.chooseTools(question);
  if (!value.calls.some(({ name }) => name === SELF_TEST.name))
    return failed("The model did not call the tool that it was asked to.", CHOOSE_FOR_TOOLS);
  turns.push({ role: "assistant", ...value });
  for (const { id } of value.calls) turns.push({ role: "tool", callId: id, content: "All is well." });
  await model.chooseTools(question);
  return ok(`It calls a tool out of ${question.tools.length}, and takes its result.`);
}

/** A server that does not tell its context shows a small one only by refusing a long prompt, or by cutting it. */
function sendLongPrompt(model: Model): Promise<Finding> {
  const turns: ToolTurn[] = [{ role: "user", content: `${LONG_TEXT}\nAre you ready?` }];
  const read = model.chooseTools({ ...HELLO, turns, tools: [] }).then(() => ok("It reads a long prompt whole."));
  return probe(read, "Give the model a larger context, and set KNACK_MODEL_CONTEXT_TOKENS to it.", URL_SETTING);
}

async function examineContext(model: Model, options: ModelOptions): Promise<Finding[]> {
  const tokens = await contextTokensOf(options);
  if (tokens === undefined) return dialectOf(options).host ? [] : [await sendLongPrompt(model)];
  const text = `Its context holds ${tokens} tokens`;
  return tokens < TOKENS_FOR_A_REVISION
    ? [warning(`${text}, which may be too few to revise a method.`, dialectOf(options).moreContext)]
    : [ok(`${text}.`)];
}

async function examineChat(options: ModelOptions, tools: Tool[]): Promise<Finding[]> {
  const model = createModel(options);
  const greeted = ok(`The model ${model.name} answers, in the dialect "${dialectOf(options).name}".`);
  const hello = model.chooseTools({ ...HELLO, tools: [] }).then(() => greeted);
  const answers = await probe(hello, "Check OPENAI_API_KEY, OPENAI_BASE_URL and KNACK_MODEL.", URL_SETTING);
  if (answers.status !== "ok") return [answers];
  const proof = model.ask({ ...HELLO, purpose: "doctor", reply: Proof }).then(() => ok("It follows a JSON Schema."));
  const chooseForSchema =
    "Set KNACK_MODEL to a model that has structured output (json_schema) on this server, or KNACK_MODEL_DIALECT=anthropic to put the schema in the prompt.";
  return [
    answers,
    await probe(proof, chooseForSchema, URL_SETTING),
    await probe(callTool(model, tools), CHOOSE_FOR_TOOLS, URL_SETTING),
    ...(await examineContext(model, options)),
  ];
}

function examineEmbeddings(options: ModelOptions): Promise<Finding> {
  const found = createEmbedder(options)
    .embed(["Are you ready?"])
    .then(([vector]) => ok(`The embedding model ${options.model} gives vectors of ${vector?.length} numbers.`));
  return probe(found, "Set KNACK_EMBEDDING_MODEL to an embedding model of this server, or unset it.", URL_SETTING);
}

export async function examineModel({ model }: Settings, tools: Tool[]): Promise<Finding[]> {
  if (!model)
    return [skipped("OPENAI_API_KEY and OPENAI_BASE_URL are not set. Methods run, but no model revises them.")];
  const options = { ...model, backoff: ONCE };
  const { embeddingModel } = model;
  return [
    ...(await examineChat(options, tools)),
    embeddingModel
      ? await examineEmbeddings({ ...options, model: embeddingModel })
      : skipped("KNACK_EMBEDDING_MODEL is not set, so memory recalls by words alone."),
  ];
}
