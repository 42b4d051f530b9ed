import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { shippedPath } from "../../src/base/resources.ts";
import { readFiles } from "../../src/method/folder.ts";
import { CHECK_HELP, METHOD_HELP, schemaFiles } from "../../src/method/schema.ts";

const files = schemaFiles();
const validatorOf = (name) => new Ajv({ strict: false }).compile(JSON.parse(files[name]));

function descriptionsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  const own = Object.values(node.properties ?? {}).map(({ description }) => description);
  return [...own, ...Object.values(node).flatMap(descriptionsIn)];
}

// After a change to the format: npm test -- test/method/schema --update
it.each(Object.keys(files))("keeps schema/%s in step with the format", async (name) => {
  await expect(files[name]).toMatchFileSnapshot(shippedPath("schema", name));
});

it.each([
  ["method.schema.json", METHOD_HELP],
  ["check.schema.json", CHECK_HELP],
])("describes every key of %s, and no key that is gone", (name, help) => {
  expect(new Set(descriptionsIn(JSON.parse(files[name])))).toEqual(new Set(Object.values(help)));
});

it("accepts every shipped file, and each method.yaml refers to it", async () => {
  const [isMethod, isCheck] = [validatorOf("method.schema.json"), validatorOf("check.schema.json")];
  for (const id of await readdir(shippedPath("methods"))) {
    const dir = shippedPath("methods", id);
    for (const [path, text] of Object.entries(await readFiles(dir)).filter(([path]) => path.endsWith(".yaml"))) {
      const isValid = path === "method.yaml" ? isMethod : isCheck;
      expect(isValid(parse(text)) || isValid.errors, `${id}/${path}`).toBe(true);
      if (path !== "method.yaml") continue;
      const [, reference = ""] = /^# yaml-language-server: \$schema=(.*)/.exec(text) ?? [];
      expect(join(dirname(join(dir, path)), reference)).toBe(shippedPath("schema", "method.schema.json"));
    }
  }
});

it("lets an editor mark a misspelt key and a step that does nothing", () => {
  const isMethod = validatorOf("method.schema.json");
  const method = { id: "a", title: "A", description: "A", steps: [{ id: "a", tool: "t" }], report: "steps.a" };
  expect(isMethod(method)).toBe(true);
  expect(isMethod({ ...method, guidence: "" })).toBe(false);
  expect(isMethod({ ...method, steps: [{ id: "a" }] })).toBe(false);
});
