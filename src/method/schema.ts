import { z } from "zod";
import { CheckFile, type Files, METHOD_FILE, MethodFile } from "./folder.ts";
import { CHECK_HELP, METHOD_HELP } from "./schema-help.ts";

/** Hidden, so that it is no part of the method. */
const SCHEMA_FOLDER = ".schema";

function toSchema(format: z.ZodType, title: string, help: Record<string, string>): string {
  const schema = z.toJSONSchema(format, { io: "input", target: "draft-7", unrepresentable: "any" });
  const describe = (node: unknown, path: string[]): void => {
    if (typeof node !== "object" || node === null) return;
    const { properties = {}, ...rest } = node as { properties?: Record<string, object> };
    for (const [name, property] of Object.entries(properties)) {
      Object.assign(property, { description: help[[...path, name].join(".")] });
      describe(property, [...path, name]);
    }
    for (const inner of Object.values(rest)) describe(inner, path);
  };
  describe(schema, []);
  return `${JSON.stringify({ title, ...schema }, null, 2)}\n`;
}

/** The JSON Schemas that editors complete from. They cannot see what the loader checks beyond the shape. */
export function schemaFiles(): Files {
  return {
    "method.schema.json": toSchema(MethodFile, "A Knack method", METHOD_HELP),
    "check.schema.json": toSchema(CheckFile, "A check of a Knack method", CHECK_HELP),
  };
}

function schemaFor(path: string): string | undefined {
  if (path === METHOD_FILE) return `${SCHEMA_FOLDER}/method.schema.json`;
  return /^checks\/[^/]+\.yaml$/.test(path) ? `../${SCHEMA_FOLDER}/check.schema.json` : undefined;
}

/** A folder carries its own copy of the schemas, since it may live in any repository, on any machine. */
export function withSchemas(files: Files): Files {
  const referring = Object.entries(files).map(([path, text]) => {
    const schema = schemaFor(path);
    return [path, schema ? `# yaml-language-server: $schema=${schema}\n${text}` : text];
  });
  const schemas = Object.entries(schemaFiles()).map(([name, text]) => [`${SCHEMA_FOLDER}/${name}`, text]);
  return Object.fromEntries([...referring, ...schemas]);
}
