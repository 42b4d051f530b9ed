// The process that hosts the isolate. It may read only this folder, the "knack" module and isolated-vm.
import { readFileSync, writeSync } from "node:fs";
import { createRequire, stripTypeScriptTypes } from "node:module";
import type IsolatedVm from "isolated-vm";
import { prelude } from "./prelude.ts";
import { type Failure, type Limits, onLines, type Request } from "./wire.ts";

const [addonPath = "", formatPath = "", limitsText = ""] = process.argv.slice(2);
const limits = JSON.parse(limitsText) as Limits;
process.env.TZ = "UTC";
const ivm = createRequire(import.meta.url)(addonPath) as typeof IsolatedVm;

const formatText = readFileSync(formatPath, "utf8");
const formatSource = formatPath.endsWith(".ts") ? stripTypeScriptTypes(formatText) : formatText;
const sources = new Map<number, string>();

interface Engine {
  isolate: IsolatedVm.Isolate;
  prelude: IsolatedVm.Script;
  /** Contexts in which nothing has run. */
  spares: IsolatedVm.Context[];
}

function startEngine(): Engine {
  const isolate = new ivm.Isolate({ memoryLimit: limits.memoryMb });
  return {
    isolate,
    prelude: isolate.compileScriptSync(`"use strict"; (${prelude})`, { filename: "sandbox" }),
    spares: [],
  };
}

let engine = startEngine();

/** Making a context is half of a small script's cost, so a run's worth is made while nothing else is to be done. */
const SPARE_CONTEXTS = 6;
const IDLE_AFTER_MS = 5;
const restock = setTimeout(() => {
  if (engine.spares.length >= SPARE_CONTEXTS) return;
  engine.spares.push(engine.isolate.createContextSync());
  restock.refresh();
}, IDLE_AFTER_MS).unref();

function defaultExport(namespace: IsolatedVm.Reference): IsolatedVm.Reference {
  try {
    return namespace.getSync("default", { reference: true });
  } catch {
    throw new Error("it never finished loading; a script has nothing to await");
  }
}

function evaluate(request: Request, inputText: string): string {
  const { isolate } = engine;
  // The parent enforces the limit. This one ends a loop whose parent has died.
  const timeout = limits.timeoutMs * 2;
  const files = new Map(request.files);
  const modules = new Map<string, IsolatedVm.Module>();
  const handles: { release(): void }[] = [];
  const keep = <T extends { release(): void }>(handle: T): T => {
    handles.push(handle);
    return handle;
  };

  // A module belongs to one context, so it is compiled each time. V8 finds the same text in the isolate's code cache.
  function load(name: string, source: string): IsolatedVm.Module {
    const module = modules.get(name) ?? keep(isolate.compileModuleSync(source, { filename: name }));
    modules.set(name, module);
    return module;
  }

  function resolve(specifier: string, importer?: IsolatedVm.Module): IsolatedVm.Module {
    if (specifier === "knack") return load("knack", formatSource);
    const source = specifier.startsWith("./") ? sources.get(files.get(specifier.slice(2)) ?? -1) : undefined;
    if (source !== undefined) return load(specifier.slice(2), source);
    const from = [...modules].find(([, module]) => module === importer)?.[0];
    if (!from) throw new Error("the method has no such file");
    throw new Error(`${from} imports "${specifier}", but a script can import only "knack" and its method's own files`);
  }

  try {
    const context = keep(engine.spares.pop() ?? isolate.createContextSync());
    const prepare = keep(engine.prelude.runSync(context, { reference: true }));
    const invoke = keep(prepare.applySync(undefined, [request.nowMs], { result: { reference: true } }));
    const entry = resolve(`./${request.entry}`);
    entry.instantiateSync(context, resolve);
    entry.evaluateSync({ timeout });
    const main = keep(defaultExport(keep(entry.namespace)));
    return String(invoke.applySync(undefined, [main.derefInto(), inputText], { timeout }));
  } finally {
    if (!isolate.isDisposed) for (const handle of handles) handle.release();
  }
}

function describe(error: unknown, request: Request): Failure {
  if (engine.isolate.isDisposed) return { kind: "memory" };
  if (!(error instanceof Error)) return { kind: "error", message: String(error).slice(0, 1000), at: null };
  if (error.message === "Script execution timed out.") return { kind: "time" };
  if (/^(Array buffer allocation failed|Invalid string length)/.test(error.message)) return { kind: "memory" };

  // A syntax error carries its place at the end of its message, and any other error in its stack.
  const [, text = error.message, place] = /^(.*) \[(.+:\d+):\d+\]$/s.exec(error.message.slice(0, 1000)) ?? [];
  const names = new Set(request.files.map(([name]) => name));
  const frames = String(error.stack).matchAll(/^ +at (?:.* \()?(.+):(\d+):\d+\)?$/gm);
  const frame = frames.find(([, file = ""]) => names.has(file));
  const message = `${error.name === "Error" ? "" : `${error.name}: `}${text}`.slice(0, 1000);
  return { kind: "error", message, at: place ?? (frame ? `${frame[1]}:${frame[2]}` : null) };
}

function answer(request: Request, inputText: string): string {
  for (const [id, source] of request.sources) sources.set(id, source);
  try {
    const result = evaluate(request, inputText);
    if (Buffer.byteLength(result) <= limits.mostResultBytes) return `ok\t${result}`;
    return `failed\t${JSON.stringify({ kind: "size" } satisfies Failure)}`;
  } catch (error) {
    const failure = describe(error, request);
    // A script that failed may have left promise jobs behind, which must not run in the next one's time.
    if (!engine.isolate.isDisposed) engine.isolate.dispose();
    engine = startEngine();
    return `failed\t${JSON.stringify(failure)}`;
  }
}

/** Blocks until the line is out, so that a crash can only belong to the first request that has no reply. */
function send(line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let sent = 0; sent < bytes.length;) sent += writeSync(1, bytes, sent);
}

onLines(process.stdin, (request, inputText) => {
  send(answer(JSON.parse(request) as Request, inputText));
  restock.refresh();
});
send("ready\t");
