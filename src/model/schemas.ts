// Brings the schemas of replies and tools within what a server accepts.
import { z } from "zod";
import { hashOf, isObject, type Json, JsonObject, toJson, tryJson } from "../base/json.ts";
import { shorten } from "../base/text.ts";
import type { Dialect } from "./dialects.ts";
import type { OfferedTool, RequestedCall } from "./types.ts";

const MAPS_OF_SCHEMAS = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const INNER_SCHEMAS = new Set(["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"]);

/** Applies a change to a schema and to each schema inside it. */
function mapSchemas(schema: Json, change: (schema: JsonObject) => JsonObject): Json {
  if (Array.isArray(schema)) return schema.map((inner) => mapSchemas(inner, change));
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).map(([keyword, value]): [string, Json] => {
    if (INNER_SCHEMAS.has(keyword)) return [keyword, mapSchemas(value, change)];
    if (!MAPS_OF_SCHEMAS.has(keyword) || !isObject(value)) return [keyword, value];
    const named = Object.entries(value).map(([name, inner]) => [name, mapSchemas(inner, change)]);
    return [keyword, Object.fromEntries(named)];
  });
  return change(Object.fromEntries(entries));
}

/** Some servers refuse these. zod checks the reply against them afterwards. */
const UNPORTABLE =
  /^(\$schema|default|format|pattern|multipleOf|minimum|maximum|exclusive(Min|Max)imum|(min|max)(Length|Items))$/;

export async function replySchema(name: string, reply: z.ZodType): Promise<JsonObject> {
  const { zodResponseFormat } = await import("openai/helpers/zod");
  const portable = mapSchemas(toJson(zodResponseFormat(reply, name).json_schema.schema), (schema) => {
    const keywords = Object.entries(schema);
    if (keywords.length === 0) throw new TypeError("Strict structured output cannot hold a value of any type.");
    return Object.fromEntries(keywords.filter(([keyword]) => !UNPORTABLE.test(keyword)));
  });
  return JsonObject.parse(portable);
}

/** The schema and the alternatives or parts that it is made of, however deeply they are combined. */
function branchesOf(schema: Json | undefined, root: JsonObject, seen: Set<Json> = new Set()): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const [, group = "", name = ""] = typeof schema.$ref === "string" ? schema.$ref.split("/") : [];
  const definitions = root[group];
  const inner = [schema.allOf, schema.anyOf, schema.oneOf, isObject(definitions) ? definitions[name] : null].flat();
  return [schema, ...inner.flatMap((branch) => branchesOf(branch, root, seen))];
}

/**
 * A tool's parameters must be a plain object at the root. So the properties of every branch are offered together, and
 * the rule that ties them goes into words. The tool itself still checks the arguments against its whole schema.
 */
function flattenRoot(tool: OfferedTool): OfferedTool {
  const { allOf, anyOf, oneOf, not, enum: choices, $ref, ...plain } = tool.parameters;
  const rule = JSON.stringify({ allOf, anyOf, oneOf, not, enum: choices, $ref });
  if (rule === "{}") return tool;
  const declared = branchesOf(tool.parameters, tool.parameters).flatMap(({ properties }) =>
    isObject(properties) ? Object.entries(properties) : [],
  );
  const properties = [...Map.groupBy(declared, ([name]) => name)].map(([name, entries]) => {
    const schemas = [...new Map(entries.map(([, schema]) => [hashOf(schema), schema])).values()];
    return [name, schemas.length === 1 ? schemas[0] : { anyOf: schemas }];
  });
  return {
    ...tool,
    description: `${tool.description}\nIts arguments must also fit this JSON Schema: ${rule}`,
    parameters: { ...plain, type: "object", properties: Object.fromEntries(properties) },
  };
}

/** OpenAI refuses a list that says nothing of its items. */
function withItems(tool: OfferedTool): OfferedTool {
  const parameters = mapSchemas(tool.parameters, (schema) =>
    [schema.type].flat().includes("array") && !("items" in schema) ? { ...schema, items: {} } : schema,
  );
  return { ...tool, parameters: JsonObject.parse(parameters) };
}

/** The API takes up to 64 letters, digits, `_` and `-`. A name that does not map cleanly is kept apart by a hash. */
export function wireName(name: string): string {
  const mapped = name.replaceAll(".", "__");
  if (mapped.length <= 64 && /^[a-z\d]+([._-][a-z\d]+)*$/i.test(name)) return mapped;
  return `${mapped.replaceAll(/[^\w-]/g, "_").slice(0, 55)}_${hashOf(name).slice(0, 8)}`;
}

/** Stands for every tool that is given by its signature, and for those past the server's limit. */
const OTHER_TOOL: OfferedTool = {
  name: "call_other_tool",
  description: 'Call one of the tools that the instructions list under "Other tools".',
  parameters: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "string", description: "A JSON object, as text" } },
    required: ["name", "arguments"],
  },
};
const OtherCall = z.object({ name: z.string(), arguments: z.unknown().optional() });

/** Some servers send the arguments already parsed. */
export function argumentsAsText(given: unknown): string {
  return (typeof given === "string" ? given : JSON.stringify(given ?? {})) || "{}";
}

/** The tools of the largest services give way first. */
function beyondLimit(tools: OfferedTool[], mostTools: number, hasOthers: boolean): Set<OfferedTool> {
  if (tools.length + Number(hasOthers) <= mostTools) return new Set();
  const services = [...Map.groupBy(tools, ({ name }) => name.split(".")[0]).values()];
  const smallestFirst = services.sort((a, b) => a.length - b.length).flat();
  return new Set(smallestFirst.slice(mostTools - 1));
}

export interface FittedTools {
  /** Under their names on the wire. */
  tools: OfferedTool[];
  /** Paragraphs for the instructions, with whatever did not fit into the tools. */
  overflow: string[];
  toWire(call: RequestedCall): RequestedCall;
  fromWire(call: RequestedCall): RequestedCall;
}

export function fitTools(all: OfferedTool[], { mostTools, longestToolDescription: longest }: Dialect): FittedTools {
  const { listed = [], whole = [] } = Object.groupBy(all, ({ signature }) => (signature ? "listed" : "whole"));
  const others = new Set([...listed, ...beyondLimit(whole, mostTools, listed.length > 0)]);
  const otherNames = new Set([...others].map(({ name }) => name));
  const offered = all.filter((tool) => !others.has(tool)).map((tool) => withItems(flattenRoot(tool)));
  const names = new Map(all.map(({ name }) => [wireName(name), name]));

  const overflow = offered
    .filter(({ description }) => description.length > longest)
    .map(({ name, description }) => `The whole description of ${wireName(name)}:\n${description}`);
  if (others.size > 0) {
    offered.push(OTHER_TOOL);
    const lines = [...others].map((tool) =>
      tool.signature ? `${tool.signature}: ${tool.description}` : JSON.stringify(tool),
    );
    overflow.push(["Other tools:", ...lines].join("\n"));
  }

  return {
    tools: offered.map((tool) => ({
      ...tool,
      name: wireName(tool.name),
      description: shorten(tool.description, longest),
    })),
    overflow,
    toWire(call) {
      const { name, argumentsText } = call;
      if (!otherNames.has(name)) return { ...call, name: wireName(name) };
      return { ...call, name: OTHER_TOOL.name, argumentsText: JSON.stringify({ name, arguments: argumentsText }) };
    },
    fromWire(call) {
      const inner = call.name === OTHER_TOOL.name ? OtherCall.safeParse(tryJson(call.argumentsText)).data : undefined;
      const { name } = inner ?? call;
      const argumentsText = inner ? argumentsAsText(inner.arguments) : call.argumentsText;
      return { ...call, name: names.get(name) ?? name, argumentsText };
    },
  };
}
