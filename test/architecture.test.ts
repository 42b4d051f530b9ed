import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";

const SRC = join(import.meta.dirname, "..", "src");
const ROWS = [
  "base",
  "method",
  "store sandbox model tools",
  "library memory",
  "work",
  "check",
  "observe improve",
  "learn",
  "manage",
  "inbox",
  "slack intercom web ops",
  "app",
  "doctor demo",
  "cli",
];

const folderOf = (file) => (file.includes("/") ? file.split("/")[0] : ".");
const rowOf = (file) => ROWS.findIndex((row) => row.split(" ").includes(folderOf(file)));

const files = readdirSync(SRC, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => {
    const text = readFileSync(join(SRC, file), "utf8");
    return { file, text, imports: [...text.matchAll(/(?:from |import |import\()"([^"]+)"/g)].map(([, name]) => name) };
  });
const loop = files.filter(
  ({ file }) => rowOf(file) >= ROWS.indexOf("library memory") && rowOf(file) <= ROWS.indexOf("inbox"),
);

const localImports = new Map(
  files.map(({ file, imports }) => [
    file,
    imports
      .filter((name) => name.startsWith(".") && name.endsWith(".ts"))
      .map((name) => relative(SRC, join(SRC, dirname(file), name))),
  ]),
);

it("imports only from the rows above", () => {
  const upward = [...localImports].flatMap(([file, targets]) =>
    targets.filter((target) => rowOf(file) < 0 || rowOf(target) > rowOf(file)).map((target) => `${file} → ${target}`),
  );
  expect(upward).toEqual([]);
});

it("has no import cycle, not even one of types alone", () => {
  const [cycles, visited] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of localImports.get(file) ?? []) visit(target, [...path, file]);
  };
  for (const file of localImports.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

it("keeps vendors' SDKs and tools out of the loop", () => {
  const isVendors = (name) =>
    /^(@slack\/|stripe$|intercom-client|openai|@modelcontextprotocol\/)|\.\.\/tools\//.test(name);
  expect(loop.filter(({ imports }) => imports.some(isVendors)).map(({ file }) => file)).toEqual([]);
});

it("knows the demo's customers only in the demo's folder", () => {
  const code = (text) => text.replaceAll(/\/\*.*?\*\/|\/\/ .*?$/gms, "");
  const knowing = files.filter(
    ({ file, text }) => folderOf(file) !== "demo" && /acme|harbor|juniper/i.test(code(text)),
  );
  expect(knowing.map(({ file }) => file)).toEqual([]);
});

it("sets the state of a lesson, a check or a verdict in one place", () => {
  const writing = files.filter(({ text }) => /\b(observations|checks|verdicts)\.(add|put|update)\(/.test(text));
  expect(writing.map(({ file }) => file).sort()).toEqual(["library/change.ts", "library/upgrade.ts"]);
});
