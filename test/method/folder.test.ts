import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { folderFiles, writeFiles } from "../../src/method/files.ts";
import { loadFolder, parseFolder } from "../../src/method/folder.ts";
import { scriptProblems } from "../../src/sandbox/loading.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { folderWith, HEAD, tools } from "./support.ts";

const GET = "  - { id: a, tool: shop.get, args: { id: inputs.order } }\n";
const FIXTURE = '{ "inputs": {}, "task": { "now": "2026-11-05T10:00:00Z" }, "reads": [] }';
const CASE = "kind: case\ntitle: A\nfixture: a.json\n";
const scratch = await mkdtemp(join(tmpdir(), "knack-folder-"));
const sandbox = createSandbox();
afterAll(() => Promise.all([sandbox.close(), rm(scratch, { recursive: true })]));

describe("a broken step is refused with its line and cause", () => {
  it.each([
    ["  - id: b\n\ttool: shop.get", "method.yaml:10: Tabs are not allowed"],
    ["  - id: b\n    id: c", "method.yaml:10: Map keys must be unique"],
    ["  - id: b\n    tool: shop.get\n    arg: {}", "method.yaml:11: steps[1].arg: unknown key"],
    ["  - { id: b }", "method.yaml:9: steps[1].tool: is missing"],
    ["  - { id: b, prompt: Say }", "method.yaml:9: steps[1].result: is missing"],
    ["  - { id: b, prompt: Say, result: { n: number } }", "method.yaml:9: steps[1].result.n: Invalid option"],
    ["  - { id: b-2, script: b.js }", "method.yaml:9: steps[1].id: Use letters, digits and _"],
    [GET, 'method.yaml:9: steps[1].id: another step is called "a"'],
    ["  - { id: b, script: c.js }", "method.yaml:9: steps[1].script: there is no file c.js"],
    ["  - { id: b, script: ../b.js }", "method.yaml:9: steps[1].script: Name a .js file in the same folder"],
    ["  - { id: b, tool: shop.gett }", 'method.yaml:9: steps[1].tool: unknown tool "shop.gett"; there are shop.get,'],
    ["  - { id: b, tool: shop.get }", 'method.yaml:9: steps[1].args: shop.get needs "id"'],
    ["  - { id: b, tool: shop.get, args: { id: steps.a, x: steps.a } }", "args.x: shop.get takes only id, status"],
    ["  - { id: b, script: b.js, args: { n: 5 } }", "method.yaml:9: steps[1].args.n: Expected a JMESPath expression"],
    ["  - { id: b, script: b.js, when: steps.a. }", 'method.yaml:9: steps[1].when: "steps.a." is not valid JMESPath'],
    ['  - { id: b, script: b.js, when: "!steps.a" }', 'method.yaml:9: steps[1].when: in "!steps.a", write !(a.b)'],
    ["  - id: b\n    script: b.js\n    when: ! steps.a", 'method.yaml:11: YAML takes "!" for a tag'],
    ["  - id: b\n    script: b.js\n    when: !(steps.a)", 'method.yaml:11: YAML takes "!" for a tag'],
    ["  - { id: b, script: b.js, when: steps.b }", 'method.yaml:9: steps[1].when: no step "b" comes before this'],
    ["  - { id: b, script: b.js, when: inputs.who }", 'method.yaml:9: steps[1].when: there is no input "who"'],
    ["  - { id: b, script: b.js, confirms: who }", 'method.yaml:9: steps[1].confirms: there is no input "who"'],
    ["  - { id: b, script: b.js, confirms: order, each: steps.a }", "a step under `each` cannot confirm an input"],
    ["  - { id: b, script: b.js, each: steps.a, limit: 101 }", "method.yaml:9: steps[1].limit: Too big"],
    ["  - { id: b, script: b.js, limit: 5 }", "method.yaml:9: steps[1].limit: it bounds `each`"],
    ["  - { id: b, tool: shop.get, args: { id: steps.a, status: 'open' } }", 'args.status: there is no "open"'],
    ["  - { id: b, script: b.js, args: { x: step.a } }", 'method.yaml:9: steps[1].args.x: there is no "step"'],
    ["  - { id: b, script: b.js, args: { x: item.id } }", 'method.yaml:9: steps[1].args.x: there is no "item"'],
    ["  - { id: b, script: b.js, each: steps.a, when: item.id }", 'steps[1].when: there is no "item"'],
    ["  - { id: b, script: b.js, when: steps.a.isPaid == true }", 'steps[1].when: there is no "true"'],
    [
      "  - { id: b, tool: shop.note, args: { id: steps.a } }\n  - { id: c, script: b.js, when: steps.b }",
      'method.yaml:10: steps[2].when: "b" is a write, and writes come last',
    ],
  ])("%j", (step, message) => {
    expect(() => folderWith(GET + step, { "b.js": "" })).toThrow(message);
  });
});

describe("a broken folder is refused with file, line and cause", () => {
  it.each([
    [{ "method.yaml": undefined }, "method.yaml: the file is missing"],
    [{ "method.yaml": `\`\`\`yaml\n${HEAD}${GET}\`\`\`\n` }, "method.yaml:1: the text is inside a code fence"],
    [{ "method.yaml": "" }, "method.yaml:1: is empty"],
    [{ "method.yaml": HEAD.replace(" Orders", "") + GET }, "method.yaml:2: title: is empty"],
    [{ "method.yaml": HEAD.replace("id: ", "id:\u00A0") + GET }, "this line has a no-break space"],
    [{ "method.yaml": `format: 2\n${HEAD}${GET}` }, "method.yaml:1: format: This release reads format 1"],
    [{ "method.yaml": HEAD.replace("orders", "My Orders") + GET }, "method.yaml:1: id: Use lower-case letters"],
    [{ "method.yaml": HEAD.replace("title: Orders\n", "") + GET }, "method.yaml:1: title: is missing"],
    [{ "checks/a.yaml": "kind: wish\ntitle: A" }, "checks/a.yaml:1: kind: "],
    [{ "checks/a.yaml": "kind: invariant\ntitle: A" }, "checks/a.yaml:1: expect: a check has to be able to fail"],
    [{ "checks/a.yaml": "kind: invariant\ntitle: A\nscript: a.js" }, "checks/a.yaml:3: script: there is no file"],
    [{ "checks/a.yaml": `${CASE}expect: { total: 1.5 }` }, "checks/a.yaml:4: expect.total: "],
    [
      { "checks/a.yaml": `${CASE}expect: { calls: { forbidden: [shop.gett] } }` },
      'checks/a.yaml:4: expect.calls.forbidden[0]: there is no tool "shop.gett", so this could never fail',
    ],
    [
      { "checks/a.yaml": `${CASE.replace("a.json", "b.json")}expect: { total: 1 }` },
      "checks/a.yaml:3: fixture: there is no file checks/b.json",
    ],
    [
      {
        "checks/a.yaml": `${CASE}expect: { total: 1 }`,
        "checks/a.json": '{\n"inputs": {},\n"task": { "now": "today" }}',
      },
      "checks/a.json:3: task.now: ",
    ],
  ])("%j", (files, message) => {
    expect(() => folderWith(GET, { "checks/a.json": FIXTURE, ...files })).toThrow(message);
  });

  it("names every fault at once, each with its folder", async () => {
    const dir = join(scratch, "two-faults");
    await writeFiles(dir, { "method.yaml": `${HEAD}  - { id: a, script: a.js }\n  - { id: b, script: b.js }` });
    await expect(loadFolder(dir)).rejects.toThrow(
      `${dir}/method.yaml:8: steps[0].script: there is no file a.js\n${dir}/method.yaml:9: steps[1].script`,
    );
  });

  it("names a file that cannot be read", async () => {
    await mkdir(join(scratch, "odd", "a.js"), { recursive: true });
    await expect(loadFolder(join(scratch, "odd"))).rejects.toThrow(`Cannot read ${join(scratch, "odd", "a.js")}`);
  });
});

describe("scripts that no case reaches", () => {
  it.each([
    [{ "a.js": "export default () => {\n  return 1 +;\n};" }, /^a\.js:2: SyntaxError/],
    [{ "a.js": 'import "./b.js"; export default () => 1;', "b.js": "\n\nconst = 1;" }, /^b\.js:3: SyntaxError/],
    [{ "a.js": 'import fs from "node:fs"; export default () => fs;' }, /^a\.js: .*imports "node:fs"/],
    [{ "a.js": "export const main = () => 1;" }, /^a\.js: its default export is not a function/],
    [
      {
        "a.js": "export default () => 1;",
        "checks/r.yaml": "kind: invariant\ntitle: R\nscript: r.js",
        "checks/r.js": "}",
      },
      /^checks\/r\.js:1: SyntaxError/,
    ],
  ])("are still loaded: %j", async (files, problem) => {
    const folder = folderWith("  - { id: a, script: a.js }", files);
    expect(await scriptProblems(sandbox, folder)).toEqual([expect.stringMatching(problem)]);
  });

  it("are not called", async () => {
    const folder = folderWith("  - { id: a, script: a.js }", { "a.js": "export default ({ a }) => a.b;" });
    expect(await scriptProblems(sandbox, folder)).toEqual([]);
  });
});

describe("a sound folder", () => {
  it("may name any field inside a filter, a projection or a sort", () => {
    const mapping = "sort_by(steps.a.lines[?kind == 'seat'], &amount)[].{ id: id } | [0].id || null";
    expect(folderWith(`${GET}  - { id: b, tool: shop.get, args: { id: "${mapping}" } }`).recipe.steps).toHaveLength(2);
  });

  it("is the same method after it is written out and read back", async () => {
    const folder = await loadFolder(shippedPath("fixtures", "starter"));
    expect(parseFolder(folderFiles(folder))).toEqual(folder);
  });

  it.each(["utf8", "utf16le"])("is the same method when Windows saved it as %s", async (encoding) => {
    const dir = join(scratch, encoding);
    await writeFiles(dir, { ".git/notes.yaml": ":", "README.md": "Ours." });
    await writeFile(join(dir, "method.yaml"), `\uFEFF${HEAD}${GET}`.replaceAll("\n", "\r\n"), encoding);
    expect(await loadFolder(dir, tools)).toEqual(folderWith(GET));
  });
});
