// The least that evaluating a script in a fresh context can cost: one isolate in this process, no limits, no pipe.
// It reads the calls from a file, and prints how many milliseconds they took.
import { readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import ivm from "isolated-vm";

const [filesPath, callsPath] = process.argv.slice(2);
const fileSets: Record<string, string>[] = JSON.parse(readFileSync(filesPath, "utf8"));
const format = stripTypeScriptTypes(readFileSync(join(import.meta.dirname, "../../src/method/format.ts"), "utf8"));
const isolate = new ivm.Isolate({ memoryLimit: 128 });
const caller = isolate.compileScriptSync("(main, text) => JSON.stringify(main(JSON.parse(text)))");

function evaluate(files: Record<string, string>, entry: string, inputText: string): void {
  const modules = new Map<string, ivm.Module>();
  const load = (specifier: string): ivm.Module => {
    const source = specifier === "knack" ? format : files[specifier.slice(2)];
    const module = modules.get(specifier) ?? isolate.compileModuleSync(source, { filename: specifier });
    modules.set(specifier, module);
    return module;
  };
  const context = isolate.createContextSync();
  const module = load(`./${entry}`);
  module.instantiateSync(context, load);
  module.evaluateSync();
  const { namespace } = module;
  const main = namespace.getSync("default", { reference: true });
  const call = caller.runSync(context, { reference: true });
  call.applySync(undefined, [main.derefInto(), inputText]);
  for (const handle of [call, main, namespace, ...modules.values(), context]) handle.release();
}

let total = 0;
for await (const line of (await open(callsPath)).readLines()) {
  const [set, entry, inputText] = line.split("\t");
  const started = performance.now();
  evaluate(fileSets[Number(set)], entry, inputText);
  total += performance.now() - started;
}
console.log(total);
